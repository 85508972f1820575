//! Values a position by finishing it many times with random moves.
//!
//! A bot sees one hand and speaks for one seat, so it cannot say what a hidden deal is worth to
//! each of several seats. Playouts can, and they need nothing but the rules.

use arena_game_loader::{PythonGame, specialise};
use bytemuck::Zeroable;
use game_api::position::{Playable, Position};
use games::{Chance, Outcome, Phase, Random, Rng};

use super::LuckSource;

/// Playouts for one value. In dominoes, four times as many take out only 5 % more variance.
const PLAYOUTS: u32 = 400;
/// A playout that reaches this turn of its game counts as a draw among all seats.
const MAX_TURNS: u32 = 10_000;
/// The judge is asked about each result of a roll only if there are no more than this.
const MAX_RESULTS: usize = 64;

/// Each seat's mean score over random games from here. `turns` have been played so far.
pub fn values(game: &Position, turns: u32, rng: &mut Rng) -> Vec<f64> {
    match game.outcome() {
        Some(outcome) => scores(outcome, game.seats()),
        None => match game.downcast::<PythonGame>() {
            Some(in_python) => in_python.mean_scores(PLAYOUTS, rng),
            None => specialise!(game, typed => mean_scores(typed, turns, rng)),
        },
    }
}

fn mean_scores<P: Playable>(game: &P, turns: u32, rng: &mut Rng) -> Vec<f64> {
    let mut moves = vec![P::Packed::zeroed(); game.info().max_moves];
    let (mut totals, mut playout) = (vec![0.0; game.seats()], game.clone());
    for _ in 0..PLAYOUTS {
        playout.clone_from(game);
        let mut turns = turns;
        while turns < MAX_TURNS {
            match playout.phase() {
                Phase::Chance(_) => playout.resolve(playout.roll(rng)),
                Phase::Move(_) => {
                    let count = playout.write_packed(&mut moves);
                    match rng.pick(&moves[..count]) {
                        Some(&picked) => _ = playout.play_packed(picked),
                        None => playout.pass(),
                    }
                    turns += 1;
                }
                Phase::Over => break,
            }
        }
        let (outcome, equal) = (playout.outcome(), 1.0 / game.seats() as f64);
        for (seat, total) in totals.iter_mut().enumerate() {
            *total += outcome.map_or(equal, |outcome| outcome.score(seat));
        }
    }
    totals.iter().map(|sum| sum / f64::from(PLAYOUTS)).collect()
}

/// Each seat's score in a finished game.
pub fn scores(outcome: Outcome, seats: usize) -> Vec<f64> {
    (0..seats).map(|seat| outcome.score(seat)).collect()
}

/// The positions of one random game, which is always the same.
pub fn sample_game(start: &Position) -> impl Iterator<Item = Position> {
    let mut rng = Rng::from_number(0);
    let positions = std::iter::successors(Some(start.clone()), move |game| {
        let mut next = game.clone();
        match game.phase() {
            Phase::Chance(_) => next.resolve(game.sample_chance(&mut rng)),
            Phase::Move(_) => match rng.pick(&game.moves()) {
                Some(&picked) => next.play(picked),
                None => next.pass(),
            },
            Phase::Over => return None,
        }
        Some(next)
    });
    positions.take(MAX_TURNS as usize)
}

/// How to value a game's luck when a bot judges. A sample game shows what kind of chance it has,
/// so a game need not declare that. Either way of valuing is free of bias in any game.
pub fn luck_source(start: &Position) -> LuckSource {
    if !start.info().has_chance {
        return LuckSource::None;
    }
    if start.seats() == 2 && sample_game(start).all(|game| is_plain_roll_or_move(&game)) {
        LuckSource::Judge
    } else {
        LuckSource::Playouts
    }
}

/// Whether any roll here has few results, is seen by both seats, and is followed by no other.
fn is_plain_roll_or_move(game: &Position) -> bool {
    if !matches!(game.phase(), Phase::Chance(_)) {
        return true;
    }
    let is_plain = |&(chance, _): &(Chance, f64)| {
        let mut after = game.clone();
        after.resolve(chance);
        let [first, second] = [0, 1].map(|seat| game.describe_chance(chance, Some(seat)));
        first == second && !matches!(after.phase(), Phase::Chance(_))
    };
    let results = game.chances();
    results.len() <= MAX_RESULTS && results.iter().all(is_plain)
}
