//! The final and the marks.

use serde_json::Value;

use super::site::{FINAL_GAMES, FIRST_MOVE, LAST_MOVE, Site, csv_rows};
use crate::support::{Ran, Row};

/// A league with no server, whose teams `Red` and `=Blue` have a bot, and `Idle` has none.
pub fn imported() -> Site {
    let site = Site::new(&["Red", "=Blue", "Idle"]);
    site.dir.write("export/Red/bot.py", FIRST_MOVE);
    site.dir.write("export/Blue/bot.py", LAST_MOVE);
    site.dir
        .arena("league import league export")
        .ok()
        .prints("Blue (team =Blue): accepted");
    site
}

pub fn marks(site: &Site) -> Vec<Row> {
    csv_rows(
        &site
            .dir
            .arena("league marks league --gradescope grades")
            .ok()
            .stdout,
    )
}

#[test]
fn the_marks_follow_from_a_final_that_anyone_can_repeat() {
    let site = imported();
    site.set(
        "percent = 60, marks = 2",
        "percent = 0, marks = 0.5 }, { percent = 75, marks = 2",
    );
    assert_eq!(marks(&site)[2]["note"], "games are missing");
    let result = site.dir.arena("league final league --json").json();
    assert_eq!(result["ranking"].as_array().unwrap().len(), 4);

    let repeat = result["repeat"]
        .as_str()
        .unwrap()
        .strip_prefix("arena ")
        .unwrap();
    let mut again = site.dir.command(&format!("{repeat} --out ../again"));
    Ran::from(again.current_dir(site.dir.path("league"))).ok();
    assert_eq!(
        site.dir.text("again/games.csv"),
        site.dir.text("league/final/1/games.csv")
    );

    let (rows, games) = (marks(&site), site.dir.rows("again/games.csv"));
    let names: Vec<_> = rows.iter().map(|row| &row["team"]).collect();
    assert_eq!(names, ["'=Blue", "Idle", "Red"]);
    assert_eq!(
        [&rows[1]["marks"], &rows[1]["note"]],
        ["0", "no bot was accepted"]
    );
    for (row, folder) in [(&rows[0], "_Blue"), (&rows[2], "Red")] {
        let percent_against = |staff: &str| {
            let seats = |game: &&Row| game["bot_1"] == staff || game["bot_2"] == staff;
            let wins = games
                .iter()
                .filter(seats)
                .filter(|game| game["winner"] == row["pseudonym"]);
            100 * wins.count() as u64 / FINAL_GAMES
        };
        let against_random = if percent_against("random") >= 75 {
            2.0
        } else {
            0.5
        };
        let reached = [60, 70, 80, 87]
            .into_iter()
            .filter(|&p| percent_against("simple") >= p);
        let expected = against_random + 2.0 * reached.count() as f64;
        assert_eq!(
            [&row["marks"], &row["out_of"], &row["basis"]],
            [&expected.to_string(), "10", "final"]
        );
        let results = site.dir.text(&format!("grades/{folder}/results.json"));
        assert_eq!(
            serde_json::from_str::<Value>(&results).unwrap()["score"],
            expected
        );
    }

    // Asking twice changes no mark, unless that is what is asked.
    assert_eq!(site.dir.arena("league final league --json").json(), result);
    let fresh = site.dir.arena("league final league --json --again").json();
    assert_ne!(fresh["seed"], result["seed"]);
    assert!(site.dir.path("league/final/2/run.json").exists());
}

#[test]
fn a_knockout_ranks_the_teams_and_a_second_run_gives_the_marks() {
    assert_cup("format = \"knockout\"", "won the final");
}

#[test]
fn a_swiss_final_ranks_the_teams_and_a_second_run_gives_the_marks() {
    assert_cup("format = \"swiss\"\nrounds = 1", "Round 1");
}

fn assert_cup(setting: &str, on_its_page: &str) {
    let mut site = imported();
    site.set("format = \"round-robin\"", setting);
    let result = site.dir.arena("league final league --json").json();
    let ranks: Vec<_> = result["ranking"]
        .as_array()
        .unwrap()
        .iter()
        .map(|place| &place["rank"])
        .collect();
    assert_eq!(ranks, [1, 2]);
    let red = &marks(&site)[2];
    assert_eq!(
        [&red["basis"], &red["simple_games"]],
        ["final", &FINAL_GAMES.to_string()]
    );
    site.serve();
    let link = format!("games?team={0}\">{0}</a>", site.pseudonym("Red"));
    site.get("/final", "").is(200).says(&link).says(on_its_page);
}

#[test]
fn a_league_is_never_made_over_other_files_and_keeps_its_teams() {
    let site = Site::new(&["Red"]);
    let arena = |line| site.dir.arena(line);
    arena("league init league --game ur")
        .exits(2)
        .warns("is a league already");
    arena("league init . --game ur")
        .exits(2)
        .warns("is not empty");
    arena("league init other --game chess")
        .exits(2)
        .warns("chess");
    assert!(!site.dir.path("other").exists());
    arena("league marks other")
        .exits(2)
        .warns("is not a league");
    arena("league final league")
        .exits(2)
        .warns("no team has a bot");
    arena("league add league Green ' '")
        .exits(2)
        .warns("1 to 200 characters");
    let added = arena("league add league ' RED' Green --json").json();
    assert_eq!(added["teams"][0]["team"], "Red");
    assert!(added["teams"][0]["token"].is_null());
    assert!(added["teams"][1]["token"].is_string());
}

#[test]
fn the_starter_gets_the_lowest_step_of_the_default_marks() {
    for game in ["ur", "connect-four"] {
        let site = Site::of_game(game, &[]);
        let starter = site.dir.arena("league starter league --json").json();
        assert_eq!(
            [&starter["marks"], &starter["out_of"]],
            [2.0, 10.0],
            "{starter:#}"
        );
    }
}

#[test]
fn a_staff_bot_that_forfeits_gives_no_live_marks() {
    let mut site = Site::new(&["Red"]);
    site.dir.write(
        "league/staff/own/bot.py",
        FIRST_MOVE.replace("return 0", "return 99"),
    );
    site.set("\"builtin:simple\"", "\"staff/own/bot.py\"");
    site.set("percent = 87", "percent = 99");
    site.serve();
    site.enter("Red", "bot.py", FIRST_MOVE);
    site.settled(1);
    let red = &marks(&site)[0];
    assert_eq!(red["marks"], "");
    assert!(
        red["note"].starts_with("the staff bot simple forfeited"),
        "{red:?}"
    );
}

#[test]
fn each_team_s_row_says_where_it_stands_with_its_bot() {
    let mut site = Site::new(&["Essay", "Idle", "Late", "Wrong"]);
    site.set("# deadline = \"2030", "deadline = \"2020");
    site.dir.write("export/Essay/essay.pdf", "%PDF");
    site.dir.write("export/Wrong/bot.py", "class Bot\n");
    site.dir.arena("league import league export").ok();
    site.serve();
    site.pause();
    let extension = format!("/teams/{}/extension", site.pseudonym("Late"));
    site.post(&extension, &site.staff, "until=2999-01-01T10:00")
        .is(303);
    site.enter("Late", "bot.py", FIRST_MOVE);
    site.post(&extension, &site.staff, "until=").is(303);
    let rows = marks(&site);
    let entries: Vec<_> = rows.iter().map(|row| &row["hand_in"]).collect();
    assert_eq!(entries, ["rejected", "no hand-in", "late", "rejected"]);
    assert_eq!(rows[2]["note"], "its bot came after the deadline");
}
