//! How the games of a deal begin, in a game without chance.

use arena_core::retrace::retrace;
use arena_run::Run;
use game_api::position::Position;
use games::Phase;

use crate::support::Scratch;

/// The position after the opening of each game of a run.
fn openings(dir: &Scratch, run: &str) -> Vec<Position> {
    let run = Run::open(&dir.path(run)).unwrap();
    let (rules, mut games, mut found) = (
        run.manifest.rules().unwrap(),
        run.games().unwrap(),
        Vec::new(),
    );
    while let Some((game, record)) = games.read().unwrap() {
        let mut positions = Vec::new();
        retrace(&rules, game.deal, record, |before, _| {
            positions.push(before.clone())
        })
        .unwrap();
        found.push(positions.swap_remove(rules.opening_moves as usize));
    }
    found
}

fn wins_in_one(game: &Position) -> bool {
    let Phase::Move(mover) = game.phase() else {
        return false;
    };
    let winner_after = |&legal: &_| game.after(legal).outcome()?.winner();
    game.moves()
        .iter()
        .filter_map(winner_after)
        .any(|winner| winner == mover)
}

#[test]
fn no_opening_of_a_new_run_is_won_or_lost_at_a_glance() {
    let dir = Scratch::new();
    for (run, flags) in [
        ("usual", "--game connect-four"),
        ("long", "--game connect-four --opening-moves 13"),
        (
            "race",
            "--game quoridor --set size=5 --set walls=0 --opening-moves 6",
        ),
    ] {
        dir.arena(&format!("run {flags} --games 600 --seed 1 --out {run}"))
            .ok();
        let openings = openings(&dir, run);
        assert_eq!(openings.len(), 600);
        for opening in openings {
            let is_lost = opening
                .moves()
                .iter()
                .all(|&legal| wins_in_one(&opening.after(legal)));
            assert!(!wins_in_one(&opening) && !is_lost, "{}", opening.draw(None));
        }
    }
}

#[test]
fn a_game_that_is_played_again_has_the_opening_that_stood() {
    let dir = Scratch::new();
    dir.arena("run --game connect-four --opening-moves 16 --games 8 --seed 1 --out run")
        .ok();
    for game in 0..8 {
        let again = dir
            .arena(&format!("replay run {game} --rerun --no-judge --json"))
            .json();
        assert!(again["rerun"]["differs_from"].is_null());
        assert_eq!(
            again["turns"].as_array().unwrap().len(),
            again["result"]["turns"]
        );
    }
}

/// The text of each move of a stored game, and whether a bot chose it.
fn moves_of(dir: &Scratch, run: &str, game: u64) -> Vec<(String, bool)> {
    let replay = dir
        .arena(&format!("replay {run} {game} --rerun --no-judge --json"))
        .json();
    assert!(replay["rerun"]["differs_from"].is_null());
    let line = |turn: &serde_json::Value| {
        let is_given = turn["words"].as_str()?.contains("(given)");
        Some((turn["move"].as_str()?.to_owned(), !is_given))
    };
    replay["turns"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(line)
        .collect()
}

#[test]
fn each_line_of_a_file_of_openings_is_played_from_both_sides_in_turn() {
    let dir = Scratch::new();
    dir.write(
        "book.txt",
        "\u{feff}# Two openings\r\n4453\r\n\r\n\"1, 2\",,  # and a remark\r\n",
    );
    let flags = "--game connect-four --openings book.txt --games 6 --seed 1";
    dir.arena(&format!("run {flags} --out run")).ok();
    for (game, opening) in (0..).zip(["4453", "4453", "12", "12", "4453", "4453"]) {
        let given = moves_of(&dir, "run", game)
            .into_iter()
            .filter(|(_, is_chosen)| !is_chosen);
        assert_eq!(given.map(|(text, _)| text).collect::<String>(), opening);
    }
    let review = dir
        .arena("review run --judge builtin:negamax:depth=2 --worst 100 --json")
        .json();
    let bots = review["bots"].as_array().unwrap().iter();
    let mut worst = bots
        .flat_map(|bot| bot["worst_moves"].as_array().unwrap())
        .peekable();
    assert!(worst.peek().is_some());
    assert!(
        worst.all(|it| it["turn"].as_u64()
            > Some([4, 2, 4][it["game_id"].as_u64().unwrap() as usize / 2]))
    );
    dir.arena(&format!("compare simple random {flags}"))
        .prints("simple");

    dir.write("book.txt", "4453\n21\n");
    dir.arena(&format!("run {flags} --out run"))
        .exits(2)
        .warns("has --openings of 2 lines");
    assert_eq!(moves_of(&dir, "run", 2)[0].0, "1");
}

#[test]
fn an_opening_may_be_a_position_also_in_a_game_with_dice() {
    let dir = Scratch::new();
    dir.write("races.txt", "h,h,12/h,h,12\nh,h,12/h,h,0\n");
    dir.arena("run --game ur --set pieces=3 --openings races.txt --games 400 --seed 1 --out run")
        .ok();
    let games = dir.rows("run/games.csv");
    assert!(
        games
            .iter()
            .all(|game| game["points_1"].parse::<u8>().unwrap() >= 2)
    );
    assert!(
        games
            .iter()
            .skip(2)
            .step_by(4)
            .filter(|game| game["score_1"] == "1")
            .count()
            > 70
    );
    assert!(moves_of(&dir, "run", 2).len() < 12);
    dir.arena("solve ur --set pieces=3").ok();
    for command in [
        "report run",
        "review run",
        "analyse simple --run run --game-id 2 --turn 1",
    ] {
        dir.arena(command).ok();
    }
}

#[test]
fn a_file_of_openings_that_cannot_be_played_is_refused_at_its_line() {
    let dir = Scratch::new();
    for (content, words) in [
        ("44\n4449\n", "line 2, `4449`, is no opening"),
        ("My openings\n44\n", "begin a comment with #"),
        ("1212121\n", "the game is over after it"),
        ("\n# nothing\n", "lists no opening"),
    ] {
        dir.write("book.txt", content);
        dir.arena("run --game connect-four --openings book.txt --out run")
            .exits(2)
            .warns(words);
        assert!(!dir.path("run").exists());
    }
}
