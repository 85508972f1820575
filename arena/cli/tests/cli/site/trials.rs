//! Trials and comparisons, through their routes.

use serde_json::Value;

use crate::league::site::{
    Answer, FIRST_MOVE, LAST_MOVE, MULTIPART, Site, eventually, multipart, zip,
};
use crate::support::assert_holds;

const HANGS: &str =
    "import time\nclass Bot:\n    def choose(self, turn):\n        time.sleep(1000)\n";

pub fn set_comparison_games(site: &Site, games: u32) {
    site.set(
        "[students]\n",
        &format!("[students]\ncomparison_games = {games}\n"),
    );
}

fn start(site: &Site, team: &str, bot: &str, against: &str) -> Answer {
    let field = format!(
        "--BOUNDARY\r\nContent-Disposition: form-data; name=\"against\"\r\n\r\n{against}\r\n"
    );
    let body = [field.as_bytes(), &multipart("mine.py", bot.as_bytes())].concat();
    site.send_as(site.token(team), "POST", "/api/trials", MULTIPART, &body)
}

fn state(site: &Site, id: &Value) -> Value {
    site.get(&format!("/api/trials/{id}"), &site.staff).json()
}

fn result(site: &Site, team: &str, bot: &str, against: &str) -> Value {
    let id = &start(site, team, bot, against).is(202).json()["id"];
    eventually("a result", || {
        Some(state(site, id)).filter(|trial| trial["state"] != "waiting")
    })
}

#[test]
fn a_trial_gives_the_score_and_the_output_and_makes_no_version() {
    let site = Site::served(&["Red"]);
    let talker = format!("print('loaded')\n{FIRST_MOVE}");
    let trial = result(&site, "Red", &talker, "simple");
    assert_eq!(
        (&trial["state"], &trial["games"]),
        (&"done".into(), &4.into())
    );
    assert_eq!(trial["reason"], Value::Null);
    let scores = trial["scores"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(Value::as_f64);
    assert_eq!(trial["score"], scores.sum::<f64>() / 4.0);
    assert_holds(&trial["log"], "Game 1\nloaded\n");
    assert_eq!(site.staff_csv("uploads.csv"), []);

    let game = |trial: &Value| {
        site.get(&format!("/trials/{}/games/0", trial["id"]), &site.staff)
            .is(200)
            .text
    };
    let again = result(&site, "Red", &talker, "simple");
    assert_ne!(
        game(&trial),
        game(&again),
        "each trial has deals of its own"
    );
}

#[test]
fn a_trial_has_all_the_files_of_its_zip() {
    let site = Site::served(&["Red"]);
    let bot = format!("print(open('data/book.txt').read())\n{FIRST_MOVE}");
    let archive = zip(&[
        ("player.py", bot.as_bytes()),
        ("data/book.txt", b"An opening"),
    ]);
    let id = &site
        .post_file("/api/trials", site.token("Red"), "mine.zip", &archive)
        .json()["id"];
    eventually("a result", || {
        (state(&site, id)["state"] != "waiting").then_some(())
    });
    assert_holds(&state(&site, id)["log"], "An opening");
}

#[test]
fn a_failure_names_its_file_and_line_as_the_team_does() {
    let site = Site::served(&["Red"]);
    for (bot, games, cause) in [
        (
            "class Bot:\n    def choose(self turn):\n",
            0,
            "File \"bot.py\", line 2",
        ),
        (
            "class Bot:\n    def choose(self, turn):\n        1 / 0\n",
            1,
            "File \"bot.py\", line 3",
        ),
        ("", 0, "the file is empty"),
    ] {
        let trial = result(&site, "Red", bot, "");
        assert_eq!(trial["state"], "failed");
        assert!(trial["games"].as_u64() >= Some(games));
        assert_holds(&trial["reason"], cause);
        assert!(!trial.to_string().contains("work/trials"), "{trial}");
    }
}

#[test]
fn a_team_meets_only_the_bots_that_it_may_and_sees_nothing_of_their_own() {
    let mut site = Site::new(&["Red", "Blue"]);
    let secret = "print('Secret')\nclass Bot:\n    def choose(self, turn):\n        raise ValueError('Secret')\n";
    site.dir.write("league/staff/own/bot.py", secret);
    site.set("[staff_bots]", "[staff_bots]\nown = \"staff/own/bot.py\"");
    site.set("hidden = []", "hidden = [\"simple\"]");
    site.serve();
    site.pause();
    site.enter("Blue", "bot.py", LAST_MOVE);
    for against in [
        "simple",
        "builtin:simple",
        "version-1",
        site.pseudonym("Blue"),
        "staff/own/bot.py",
    ] {
        start(&site, "Red", FIRST_MOVE, against)
            .is(400)
            .says("must be one of");
    }
    assert_eq!(
        result(&site, "Blue", FIRST_MOVE, "1")["against"],
        "version-1"
    );

    let trial = result(&site, "Red", FIRST_MOVE, "own");
    let game = site
        .get(
            &format!("/trials/{}/games/0", trial["id"]),
            site.token("Red"),
        )
        .is(200);
    assert_eq!(trial["state"], "done");
    assert!(!format!("{trial}{}", game.text).contains("Secret"));
    site.post("/play", site.token("Red"), "against=simple&seat=1")
        .is(400);
    let id = &site
        .post("/play", site.token("Red"), "against=own&seat=2")
        .json()["id"];
    let table = site
        .get(&format!("/play/{id}?step=0"), site.token("Red"))
        .is(200);
    assert!(!table.text.contains("Secret"), "{}", table.text);
    site.get(&format!("/play/{id}?step=0"), site.token("Blue"))
        .is(404);
}

#[test]
fn trials_that_hang_or_flood_hold_up_no_other_team() {
    let mut site = Site::new(&["Red", "Green", "Grey", "Blue"]);
    site.set("memory = \"1G\"", "move_time = \"1h\"");
    site.serve();
    let mut hung = Vec::new();
    for team in ["Red", "Red", "Red", "Green", "Grey"] {
        hung.push(start(&site, team, HANGS, "").is(202).json()["id"].take());
    }
    start(&site, "Red", HANGS, "")
        .is(429)
        .says("3 trials in hand");

    let flood = "class Bot:\n    def choose(self, turn):\n        print('flood\\n' * 20000)\n        return 0\n";
    let trial = result(&site, "Blue", flood, "");
    assert_eq!(trial["state"], "done");
    assert_holds(&trial["log"], "output is dropped");
    assert!(trial["log"].as_str().unwrap().len() < 100_000);
    let places: Vec<Value> = hung
        .iter()
        .map(|id| state(&site, id)["place"].take())
        .collect();
    assert_eq!(
        Value::from(places),
        serde_json::json!([null, 1, 2, null, null])
    );
    assert!(hung.iter().all(|id| state(&site, id)["state"] == "waiting"));
}

#[test]
fn a_team_has_only_so_many_trials_and_games_an_hour() {
    let mut site = Site::new(&["Red", "Blue"]);
    site.set("trials_per_hour = 120", "trials_per_hour = 1");
    site.set("games_per_hour = 120", "games_per_hour = 1");
    site.serve();
    let play = |team| site.post("/play", site.token(team), "against=random&seat=1");
    for team in ["Red", "Blue"] {
        start(&site, team, FIRST_MOVE, "").is(202);
        start(&site, team, FIRST_MOVE, "")
            .is(429)
            .says("try again in 60 min");
        play(team).is(200);
        play(team).is(429);
    }
}

#[test]
fn a_version_is_called_worse_when_it_is_and_not_when_it_plays_alike() {
    let mut site = Site::of_game("kalah --set pits=4", &["Red"]);
    // The league draws its own deals. At this many, the loss of 30 points is over five standard
    // errors clear of what cannot be told.
    set_comparison_games(&site, 240);
    site.serve();
    site.pause();
    let greedy = "class Bot:\n    def choose(self, turn):
        return max(turn.moves, key=lambda move: turn.after(move).points[turn.seat])\n";
    let page = |bot: &str| {
        let path = format!("/uploads/{}", site.enter("Red", "bot.py", bot));
        let page = || site.get(&path, site.token("Red")).is(200);
        eventually("a comparison", || {
            Some(page()).filter(|page| !page.text.contains("the same games"))
        })
    };
    assert!(!page(greedy).text.contains("Is it better?"));
    page(&greedy.replace("max", "min")).says("It is worse than version 1.");
    site.set("comparison_games = 240", "comparison_games = 20");
    let alike = page(&format!("# The same.\n{}", greedy.replace("max", "min")));
    alike.says("It is too close to tell whether it is better than version 2.");
}

#[test]
fn a_trial_fails_a_bot_that_returns_a_column_as_the_check_does() {
    let mut site = Site::of_game("connect-four", &["Red"]);
    site.serve();
    let bot = "class Bot:\n    def choose(self, turn):\n        return turn.moves[-1].column\n";
    let trial = result(&site, "Red", bot, "");
    assert_eq!(trial["state"], "failed");
    assert_holds(&trial["reason"], "read as an index");
}
