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
