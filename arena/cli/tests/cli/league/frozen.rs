//! The league that release b2b423e stored, which `scripts/freeze_league.py` recorded.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::site::{FIRST_MOVE, Site, csv_rows, eventually};
use crate::support::{Row, repository};

fn frozen(name: &str) -> PathBuf {
    let folder = repository().join("arena/cli/tests/releases/b2b423e/league");
    folder.join(name)
}

fn expected(name: &str) -> String {
    fs::read_to_string(frozen("expected").join(name)).unwrap()
}

fn thaw(from: &Path, to: &Path, league: &Path) {
    if from.is_dir() {
        fs::create_dir(to).unwrap();
        for name in from.read_dir().unwrap().map(|e| e.unwrap().file_name()) {
            thaw(&from.join(&name), &to.join(&name), league);
        }
    } else if let Ok(text) = fs::read_to_string(from) {
        fs::write(to, text.replace("@FOLDER@", league.to_str().unwrap())).unwrap();
    } else {
        fs::copy(from, to).unwrap();
    }
}

/// The league, and its tokens by team.
fn stored() -> (Site, Value) {
    let mut site = Site::new(&[]);
    let league = site.dir.path("league").canonicalize().unwrap();
    fs::remove_dir_all(&league).unwrap();
    thaw(&frozen("stored"), &league, &league);
    let tokens: Value = serde_json::from_str(&expected("tokens.json")).unwrap();
    site.staff = tokens["staff"].as_str().unwrap().to_owned();
    (site, tokens)
}

/// A later release may add columns.
#[track_caller]
fn assert_kept(rows: &[Row], name: &str) {
    let stored = csv_rows(&expected(name));
    assert_eq!(rows.len(), stored.len(), "{name}");
    for (row, stored) in rows.iter().zip(stored) {
        for (column, cell) in &stored {
            assert_eq!(row[column], *cell, "{column} of {stored:?}");
        }
    }
}

#[test]
fn a_stored_league_opens_whole_keeps_its_marks_and_takes_uploads() {
    let (mut site, tokens) = stored();
    let marks = site.dir.arena("league marks league").ok().stdout;
    assert_kept(&csv_rows(&marks), "marks.csv");
    site.serve();
    for name in ["marks.csv", "standings.csv", "uploads.csv", "games.csv"] {
        assert_kept(&site.staff_csv(name), name);
    }
    let result: Value = serde_json::from_str(&expected("final.json")).unwrap();
    let page = site.get("/final", "").is(200);
    page.says(result["seed"].as_str().unwrap());
    site.get("/games/1/0", "").is(200);

    let token = tokens["Idle"].as_str().unwrap();
    let receipt = site.post_file("/api/uploads", token, "bot.py", FIRST_MOVE.as_bytes());
    assert_eq!(site.verdict(&receipt.json()["id"])["state"], "accepted");
    site.post("/staff/pause", &site.staff, "paused=false")
        .is(303);
    let games = 2 * 10 + 4 * 4;
    eventually("its games against every stored bot", || {
        (site.standings().get("Idle")?["games"] == games).then_some(())
    });
    assert_eq!(site.standings()["Green"]["games"], games);
}

#[test]
fn a_stored_final_that_was_cut_short_goes_on_as_it_began() {
    let (site, _) = stored();
    site.dir.arena("league final league --early").ok();
    let games = site.dir.text("league/final/2/games.csv");
    assert_eq!(games, expected("knockout.csv"));
    let marks = csv_rows(&site.dir.arena("league marks league").ok().stdout);
    assert_eq!(marks[0]["simple_games"], "10");
}
