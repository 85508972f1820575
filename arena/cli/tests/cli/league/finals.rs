//! A final's budget, its estimate, and what can go wrong in it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use arena_league::store::{finals, teams, versions};
use serde_json::Value;

use super::marks::{imported, marks};
use super::site::{FINAL_GAMES, FIRST_MOVE, Site, eventually};
use crate::support::Ran;

/// A bot that passes its check, and does this at each move once its folder holds a file `broken`.
fn breaks_by(statement: &str) -> String {
    format!(
        "import os, time\nclass Bot:\n    def choose(self, turn):\n        \
        if os.path.exists(os.path.dirname(__file__) + '/broken'): {statement}\n        return 0\n"
    )
}

pub fn open(site: &Site) -> arena_league::League {
    let program = env!("CARGO_BIN_EXE_arena").as_ref();
    arena_league::League::open(
        &site.dir.path("league"),
        program,
        Default::default(),
        |_| {},
    )
    .unwrap()
}

/// Enters a house bot for each team in turn, as if its check had measured this cost.
fn enter_house_bots(site: &Site, bots: &[&str], seconds_a_game: f64) {
    let league = open(site);
    let entered = league.change(|db| {
        for (team, bot) in teams::list(db)?.iter().zip(bots.iter().cycle()) {
            versions::add_named(db, team.id, bot, "")?;
        }
        Ok(db.execute(
            "UPDATE versions SET seconds_a_game = ? WHERE hash = ''",
            [seconds_a_game],
        )?)
    });
    entered.unwrap();
}

fn estimate(site: &Site) -> Value {
    site.dir
        .arena("league final league --estimate --json")
        .json()
}

#[test]
fn a_long_final_stops_each_mark_once_it_is_clear_and_ranks_in_whole_passes() {
    let site = Site::of_game("ur", &["Strong", "Weak"]);
    enter_house_bots(&site, &["builtin:heuristic", "builtin:random"], 10.0);
    site.set(&format!("\ngames = {FINAL_GAMES}"), "\ngames = 200");
    site.set(
        "against = \"random\"\nthresholds = [{ percent = 60",
        "against = \"random\"\nthresholds = [{ percent = 1",
    );
    let expected = estimate(&site);
    assert!(expected["games"].as_u64() > Some(1200), "{expected}");
    assert!(!site.dir.path("league/final").exists());

    let result = site.dir.arena("league final league --json").json();
    assert_eq!(result["ranking"][0]["team"], "Strong");
    assert!(result["games"].as_u64() > Some(0));
    let last = result["ranking"].as_array().unwrap().last().unwrap();
    assert_eq!(last["tied_with_next"], false);
    let runs = result["runs"].as_array().unwrap();
    let games_of = |run: &Value| {
        site.dir
            .rows(&format!("{}/games.csv", run["folder"].as_str().unwrap()))
    };
    let (for_marks, ranking): (Vec<_>, Vec<_>) = runs
        .iter()
        .partition(|run| run["repeat"].as_str().unwrap().contains("--gauntlet"));
    let for_marks: Vec<_> = for_marks.into_iter().flat_map(games_of).collect();
    let is_of =
        |game: &&crate::support::Row, bot: &str| game["bot_1"] == bot || game["bot_2"] == bot;
    let clear = for_marks
        .iter()
        .filter(|game| is_of(game, site.pseudonym("Strong")) && is_of(game, "random"));
    assert_eq!(clear.count(), 40);
    assert_eq!(ranking.into_iter().flat_map(games_of).count(), 6 * 200);
    assert_eq!(marks(&site)[1]["marks"], "2");
}

#[test]
fn the_estimate_keeps_to_the_budget_for_any_class_or_says_that_it_cannot() {
    let names: Vec<String> = (0..499).map(|number| format!("T{number}")).collect();
    let site = Site::new(&names.iter().map(String::as_str).collect::<Vec<_>>());
    enter_house_bots(&site, &["builtin:random"], 5.0);
    let expected = estimate(&site);
    assert!(
        (30_000.0..43_200.0).contains(&expected["seconds"].as_f64().unwrap()),
        "{expected}"
    );
    assert!(expected["obstacle"].is_null());
    site.set("time = \"12h\"", "time = \"10m\"");
    site.dir
        .arena("league final league")
        .exits(2)
        .warns("raise `time`");
}

#[test]
fn a_bot_that_hangs_is_found_in_a_few_games_and_sits_out_of_the_ranking() {
    let site = Site::of_game("ur", &["Hangs", "Plays"]);
    site.set("memory = ", "move_time = \"20ms\"\nmemory = ");
    site.dir
        .write("export/Hangs/bot.py", breaks_by("time.sleep(999)"));
    site.dir.write("export/Plays/bot.py", FIRST_MOVE);
    let id =
        site.dir.arena("league import league export --json").json()["submissions"][0]["id"].clone();
    site.dir.write(&format!("league/bots/{id}/broken"), "");
    open(&site)
        .db()
        .unwrap()
        .execute("UPDATE versions SET seconds_a_game = 10", [])
        .unwrap();
    site.set(&format!("\ngames = {FINAL_GAMES}"), "\ngames = 60");
    let result = site.dir.arena("league final league --json").json();
    assert_eq!(result["ranking"][3]["team"], "Hangs");
    let hangs = &marks(&site)[0];
    let cells = ["marks", "simple_games", "hand_in"].map(|column| &*hangs[column]);
    assert_eq!(cells, ["0", "12", "forfeits most games"]);
}

#[test]
fn a_final_does_not_finish_while_a_staff_bot_forfeits_or_does_not_load() {
    let site = imported();
    site.set("\"builtin:simple\"", "\"staff/own/bot.py\"");
    for (bot, cause) in [
        (
            FIRST_MOVE.replace("return 0", "return 99"),
            "the staff bot simple forfeited",
        ),
        (
            format!("import missing\n{FIRST_MOVE}"),
            "the staff bot simple does not load",
        ),
    ] {
        site.dir.write("league/staff/own/bot.py", bot);
        site.dir.arena("league final league").exits(2).warns(cause);
        let red = &marks(&site)[2];
        assert_eq!([&red["marks"], &red["basis"]], ["", "live"]);
    }
    site.dir.write("league/staff/own/bot.py", FIRST_MOVE);
    site.dir.arena("league final league").ok();
    assert_eq!(marks(&site)[2]["basis"], "final");
    site.dir.arena("league final league --discard").ok();
    assert_eq!(marks(&site)[2]["basis"], "live");
}

#[test]
fn a_final_that_is_cancelled_or_killed_goes_on_with_the_same_seed() {
    let site = Site::new(&["Red"]);
    site.dir
        .write("export/Red/bot.py", breaks_by("time.sleep(0.1)"));
    let id =
        site.dir.arena("league import league export --json").json()["submissions"][0]["id"].clone();
    site.dir.write(&format!("league/bots/{id}/broken"), "");
    let start = || {
        let mut command = site.dir.command("league final league");
        let child = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        eventually("its run", || {
            fs::read_to_string(site.dir.path("league/final/1/run.json")).ok()
        });
        child
    };
    let mut playing = start();
    site.dir.arena("league final league --cancel").ok();
    assert_eq!(playing.wait().unwrap().code(), Some(2));
    let seed =
        serde_json::from_str::<Value>(&site.dir.text("league/final/1/run.json")).unwrap()["seed"]
            .clone();
    let league = open(&site);
    let seconds = || {
        let latest = finals::latest(&league.db().unwrap()).unwrap();
        latest.unwrap().seconds
    };
    let (before, mut playing) = (seconds(), start());
    eventually("more play", || (seconds() > before + 1.0).then_some(()));
    playing.kill().unwrap();
    playing.wait().unwrap();
    assert_eq!(marks(&site)[0]["basis"], "live");
    let resumed = site
        .dir
        .arena("league final league --json")
        .warns("The rest of the final");
    assert_eq!(resumed.json()["seed"], seed);
    assert_eq!(marks(&site)[0]["simple_games"], FINAL_GAMES.to_string());
}

#[test]
fn a_final_can_be_played_through_slurm() {
    let site = imported();
    site.set("# slurm = { shards = 32", "slurm = { shards = 2");
    // It plays the array's tasks, or the merge, before it answers.
    let sbatch = r#"#!/bin/sh
[ "$1" = --version ] && exit
echo "$@" >> "$(dirname "$0")/calls"
for script; do :; done
case "$*" in
    *--array=*) for task in 1 2; do SLURM_ARRAY_TASK_ID=$task sh "$script"; done ;;
    *) sh "$script" ;;
esac > /dev/null
echo 41
"#;
    site.dir.write("bin/sbatch", sbatch);
    fs::set_permissions(
        site.dir.path("bin/sbatch"),
        fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    let path = format!(
        "{}:{}",
        site.dir.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    Ran::from(site.dir.command("league final league").env("PATH", path)).ok();
    assert!(site.dir.text("bin/calls").contains("--partition=short"));
    let red = &marks(&site)[2];
    assert_eq!(
        [&red["basis"], &red["simple_games"]],
        ["final", &FINAL_GAMES.to_string()]
    );
}
