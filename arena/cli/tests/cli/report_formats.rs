//! What the report adds for a knockout, a Swiss tournament and tuning.

use serde_json::Value;

use crate::support::Scratch;

/// The report's section for the format, and the words in it.
fn section(dir: &Scratch) -> (String, String) {
    dir.arena("report run --no-judge").ok();
    let page = dir.text("run/report.html");
    let start = page.find("<section id=\"format\"").unwrap();
    let html = &page[start..start + page[start..].find("</section>").unwrap()];
    let texts = html
        .split('<')
        .filter_map(|piece| Some(piece.split_once('>')?.1));
    let words: Vec<_> = texts.flat_map(str::split_whitespace).collect();
    (html.into(), words.join(" "))
}

fn play(format: &str) -> (Scratch, Value) {
    let dir = Scratch::new();
    let bots = ["a", "b", "c", "d", "e"].map(|name| format!("builtin:random:name={name}"));
    let flags = "--game ur --set pieces=2 --games 6 --seed 1 --out run";
    dir.arena(&format!("run {} {flags} --format {format}", bots.join(" ")))
        .ok();
    let rounds = serde_json::from_str(&dir.text("run/rounds.json")).unwrap();
    (dir, rounds)
}

/// Each match that was played: its two bots, each with its score.
fn matches(rounds: &Value) -> Vec<[(&str, f64); 2]> {
    let rounds = rounds["rounds"].as_array().unwrap().iter();
    let all = rounds.flat_map(|round| round["matches"].as_array().unwrap());
    let played = all.filter_map(|each| {
        let side = |bot: &str| Some((each[bot].as_str()?, each[format!("score_{bot}")].as_f64()?));
        Some([side("a")?, side("b")?])
    });
    played.collect()
}

#[test]
fn a_bracket_has_every_match_its_byes_and_the_winner() {
    let (dir, rounds) = play("knockout");
    let (_, words) = section(&dir);
    let seed = |bot: &str| bot.as_bytes()[0] - b'a' + 1;
    assert_eq!(matches(&rounds).len(), 4);
    for [(a, x), (b, y)] in matches(&rounds) {
        let drawn = format!("{} {a} {x} {} {b} {y}", seed(a), seed(b));
        assert!(words.contains(&drawn), "{drawn} in {words}");
    }
    assert_eq!(words.matches("a bye").count(), 3);
    let winner = rounds["places"][0]["bot"].as_str().unwrap();
    assert!(words.contains(&format!("{winner} won the final")) && words.contains("Semi-finals"));
}

#[test]
fn a_swiss_table_gives_each_match_from_both_sides() {
    let (dir, rounds) = play("swiss --rounds 3");
    let (_, words) = section(&dir);
    assert_eq!(matches(&rounds).len(), 6);
    for [(a, x), (b, y)] in matches(&rounds) {
        for (own, theirs, opponent) in [(x, y, b), (y, x, a)] {
            let outcome = ["lost", "drew", "won"][(own.total_cmp(&theirs) as isize + 1) as usize];
            let cell = format!("{outcome} {own}–{theirs} v {opponent}");
            assert!(words.contains(&cell), "{cell} in {words}");
        }
    }
}

#[test]
fn tuning_draws_each_parameters_path_and_its_answer() {
    let dir = Scratch::new();
    let flags = "--game ur --set pieces=2 --games 200 --test-games 4 --seed 1 --out run --json";
    let tune = format!("tune builtin:expectimax --param depth=1..2 {flags}");
    let best = dir.arena(&tune).json()["best"]["depth"].as_f64().unwrap();
    let (html, words) = section(&dir);
    assert!(
        words.contains(&format!("depth = {best} within 1 to 2")),
        "{words}"
    );
    assert_eq!(html.matches("<polyline").count(), 2);
}
