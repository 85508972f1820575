//! Which bots play, and what the standings make of their games.

use super::site::{FIRST_MOVE, GAMES, LAST_MOVE, STAFF_GAMES, Site, eventually};

#[test]
fn the_standings_are_those_of_the_rounds_as_ordinary_runs() {
    let site = Site::served(&["Red", "Blue"]);
    site.enter("Red", "bot.py", FIRST_MOVE);
    site.enter("Blue", "bot.py", LAST_MOVE);
    site.settled(2);
    let all = 4 * STAFF_GAMES + 2 * GAMES;
    let live = eventually("the staff's own games", || {
        let live = site.get("/api/standings", "").json();
        (live["games"].as_u64() >= Some(all)).then_some(live)
    });
    assert_eq!(live["games"], all);

    let rounds = site.dir.path("league/rounds").read_dir().unwrap();
    let rounds = rounds.map(|entry| entry.unwrap().path().display().to_string());
    let rounds: Vec<String> = rounds.collect();
    let stats = site
        .dir
        .arena(&format!("stats --json {}", rounds.join(" ")))
        .json();
    for line in live["standings"].as_array().unwrap() {
        let mut lines = stats["standings"].as_array().unwrap().iter();
        let same = lines.find(|same| same["bot"] == line["team"]).unwrap();
        let figure = |line: &serde_json::Value, name: &str| line[name].as_f64().unwrap();
        for (name, rounding) in [("games", 0.0), ("score", 1e-3), ("elo", 0.1)] {
            assert!(
                (figure(line, name) - figure(same, name)).abs() <= rounding,
                "{line} {same}"
            );
        }
        assert!(figure(line, "elo_low") < figure(line, "elo"));
        assert!(figure(line, "elo") < figure(line, "elo_high"));
    }
    let seed = |round: &String| {
        let manifest = std::fs::read_to_string(format!("{round}/run.json")).unwrap();
        serde_json::from_str::<serde_json::Value>(&manifest).unwrap()["seed"].to_string()
    };
    let seeds: std::collections::BTreeSet<_> = rounds.iter().map(seed).collect();
    assert_eq!(seeds.len(), rounds.len());
}

#[test]
fn a_new_version_starts_afresh_and_an_old_one_can_be_chosen_again() {
    let site = Site::served(&["Red"]);
    let first = site.enter("Red", "bot.py", FIRST_MOVE);
    let score = site.settled(1)["Red"]["score"].clone();
    site.pause();
    let second = site.enter("Red", "bot.py", LAST_MOVE);
    eventually("the old version to go", || {
        (!site.standings().contains_key("Red")).then_some(())
    });

    let (team, token) = (
        format!("/teams/{}", site.pseudonym("Red")),
        site.token("Red"),
    );
    site.get(&team, token).says("Version 2</a> plays");
    site.post(&format!("/uploads/{first}/choose"), token, "")
        .is(303);
    assert_eq!(site.standings()["Red"]["score"], score);
    site.post(
        &format!("/uploads/{first}/withdraw"),
        &site.staff,
        "withdrawn=true",
    )
    .is(303);
    site.get(&team, token).says("Version 2</a> plays");
    site.post(&format!("/uploads/{first}/choose"), token, "")
        .is(409);

    site.post(&format!("{team}/withdraw"), &site.staff, "withdrawn=true")
        .is(303);
    site.upload("Red", "bot.py", FIRST_MOVE)
        .is(403)
        .says("withdrawn");
    site.post(&format!("{team}/withdraw"), &site.staff, "withdrawn=false")
        .is(303);
    site.post("/staff/pause", &site.staff, "paused=false")
        .is(303);
    site.settled(1);
    site.get(&format!("/uploads/{second}"), token)
        .says("in 48 games");
}

#[test]
fn a_forfeit_is_a_loss_whose_cause_only_its_team_sees() {
    let site = Site::served(&["Red", "Blue"]);
    site.pause();
    // Its folder may be read, so the test can break it once it has passed its check.
    let breaks = "import os\nclass Bot:\n    def choose(self, turn):\n        \
        assert not os.path.exists(os.path.dirname(__file__) + '/broken'), '<i>private cause'\n        return 0\n";
    let id = site.enter("Red", "bot.py", breaks);
    site.enter("Blue", "bot.py", LAST_MOVE);
    site.dir.write(&format!("league/bots/{id}/broken"), "");
    site.post("/staff/pause", &site.staff, "paused=false")
        .is(303);
    let standings = site.settled(2);
    assert!(standings["Red"]["forfeits"].as_u64() > Some(STAFF_GAMES));
    assert!(standings["Red"]["score"].as_f64() < Some(0.5));
    assert_eq!(standings["Blue"]["forfeits"], 0);

    let page = site.get(&format!("/uploads/{id}"), site.token("Red")).text;
    let list = page.split_once("Latest forfeits").unwrap().1;
    let link = list
        .split_once("href=\"./..")
        .unwrap()
        .1
        .split('"')
        .next()
        .unwrap();
    for (token, is_told) in [
        (site.token("Red"), true),
        (&site.staff, true),
        (site.token("Blue"), false),
        ("", false),
    ] {
        let text = site.get(link, token).is(200).text;
        assert_eq!(text.contains("private cause"), is_told);
        assert!(!text.contains("<i>private"));
    }
}

#[test]
fn a_bot_that_stops_loading_sits_out_and_the_others_play_on() {
    let site = Site::served(&["Red", "Blue"]);
    site.pause();
    let id = site.enter("Red", "bot.py", FIRST_MOVE);
    site.enter("Blue", "bot.py", LAST_MOVE);
    site.dir.write(
        &format!("league/bots/{id}/bot.py"),
        format!("import gone\n{FIRST_MOVE}"),
    );
    site.post("/staff/pause", &site.staff, "paused=false")
        .is(303);
    assert!(!site.settled(1).contains_key("Red"));
    let team = format!("/teams/{}", site.pseudonym("Red"));
    eventually("the cause", || {
        site.get(&team, site.token("Red"))
            .text
            .find("No module named")
    });
    site.get("/staff", &site.staff)
        .says("The bot of Red cannot play");
}

#[test]
fn a_game_of_three_seats_is_rated() {
    let mut site = Site::of_game("dominoes --set players=3", &["Red", "Blue"]);
    site.serve();
    site.enter("Red", "bot.py", FIRST_MOVE);
    site.enter("Blue", "bot.py", LAST_MOVE);
    eventually("all games against the staff", || {
        let marks = site.staff_csv("marks.csv");
        let games = marks
            .iter()
            .flat_map(|row| [&row["random_games"], &row["simple_games"]]);
        let fewest = games.map(|games| games.parse::<u64>().unwrap()).min();
        (fewest >= Some(STAFF_GAMES)).then_some(())
    });
    for game in site.staff_csv("games.csv") {
        let scores = (1..=3).map(|place| game[&format!("score_{place}")].parse::<f64>().unwrap());
        assert!((scores.sum::<f64>() - 1.0).abs() < 1e-9, "{game:?}");
    }
}

#[test]
fn a_change_of_the_rules_starts_the_standings_afresh() {
    let site = Site::served(&["Red"]);
    site.enter("Red", "bot.py", FIRST_MOVE);
    site.settled(1);
    site.pause();
    site.set("\"pieces\" = \"2\"", "pieces = 99");
    eventually("the warning", || {
        site.get("/staff", &site.staff).text.find("is not in force")
    });
    assert!(site.standings().contains_key("Red"));
    site.set("pieces = 99", "pieces = 3");
    eventually("empty standings", || {
        site.standings().is_empty().then_some(())
    });
    site.get("/check.sh", "")
        .says("--game ur --set pieces=3 --memory 1G");
}

#[test]
fn the_demo_fills_itself_with_house_bots() {
    let mut site = Site::new(&[]);
    let demo = site
        .dir
        .command("league demo demo --listen 127.0.0.1:0 --json");
    site.staff = site.serve_with(demo)["token"].as_str().unwrap().to_owned();
    eventually("a house bot", || {
        site.standings().get("Rules of thumb").cloned()
    });
}

#[test]
fn a_game_plugin_is_kept_with_the_league_and_moves_with_it() {
    let games = crate::game_plugins::with_games(&["pig"]);
    let mut site = Site::of_game(&games.path("pig.so").to_string_lossy(), &["Red"]);
    drop(games);
    site.serve();
    site.get("/game.so", "").is(200);
    site.enter(
        "Red",
        "bot.py",
        site.get("/starter/bot.py", "").is(200).text,
    );
    eventually("a rating", || site.standings().get("Red").cloned());
    let game = site.staff_csv("games.csv").remove(0);

    site.kill();
    std::fs::rename(site.dir.path("league"), site.dir.path("moved")).unwrap();
    site.serve_with(site.dir.command("serve moved --listen 127.0.0.1:0 --json"));
    let round = game["run"].trim_start_matches("rounds/");
    site.get(&format!("/games/{round}/0"), "").is(200);
}

#[test]
fn a_replaced_game_plugin_stops_the_rounds_until_a_restart_and_then_starts_afresh() {
    let games = crate::game_plugins::with_games(&["pig"]);
    let mut site = Site::of_game(&games.path("pig.so").to_string_lossy(), &["Red"]);
    site.serve();
    eventually("the staff's own games", || {
        let games = site.get("/api/standings", "").json()["games"].as_u64();
        (games == Some(GAMES)).then_some(())
    });

    let mut rebuilt = std::fs::read(games.path("pig.so")).unwrap();
    rebuilt.push(0);
    site.dir.write("new.so", rebuilt);
    std::fs::rename(site.dir.path("new.so"), site.dir.path("league/game.so")).unwrap();
    let starter = site.get("/starter/bot.py", "").is(200).text;
    site.enter("Red", "bot.py", starter);
    eventually("the warning", || {
        let page = site.get("/staff", &site.staff).text;
        page.find("game.so has changed; restart the site")
    });
    site.pause();
    assert_eq!(site.get("/api/standings", "").json()["games"], GAMES);

    site.kill();
    site.serve();
    assert_eq!(site.get("/api/standings", "").json()["games"], 0);
}

#[test]
fn a_staff_program_whose_files_change_starts_afresh() {
    let mut site = Site::new(&[]);
    let script = std::fs::read(crate::support::repository().join("examples/first_move.sh"));
    site.dir.write("league/staff/first/bot.sh", script.unwrap());
    site.set(
        "simple = \"builtin:simple\"",
        "simple = \"exec:sh staff/first/bot.sh\"",
    );
    site.serve();
    eventually("a rating", || site.standings().get("simple").cloned());
    site.pause();

    site.kill();
    site.serve();
    assert!(site.standings().contains_key("simple"));

    site.kill();
    site.dir.write("league/staff/first/weights.bin", "1 2 3");
    site.serve();
    assert!(!site.standings().contains_key("simple"));
}

#[test]
fn a_game_in_python_is_kept_with_the_league_and_has_a_final() {
    let site = Site::new(&[]);
    site.dir.arena("new-game mine.py").ok();
    site.dir.arena("league init own --game mine.py").ok();
    std::fs::remove_file(site.dir.path("mine.py")).unwrap();
    let settings = site.dir.text("own/league.toml");
    site.dir.write(
        "own/league.toml",
        settings.replace("\ngames = 1000", "\ngames = 4"),
    );
    site.dir.write("export/Red/bot.py", LAST_MOVE);
    site.dir
        .arena("league import own export")
        .prints("accepted");
    site.dir.arena("league final own").ok().prints("Red");
}
