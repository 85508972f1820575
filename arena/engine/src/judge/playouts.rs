//! Values a position by finishing it many times with random moves.
//!
//! A bot sees one hand and speaks for one seat, so it cannot say what a hidden deal is worth to
//! each of several seats. Playouts can, and they need nothing but the rules.

use games::{Game, MoveList, Outcome, Phase, Random, Rng};

use super::LuckSource;

/// Playouts for one value. In dominoes, four times as many take out only 5 % more variance.
const PLAYOUTS: u32 = 400;
/// A playout that reaches this turn of its game counts as a draw among all seats.
const MAX_TURNS: u32 = 10_000;
/// The judge is asked about each result of a roll only if there are no more than this.
const MAX_RESULTS: usize = 64;

/// Each seat's mean score over random games from here. `turns` have been played so far.
#[inline(never)]
pub fn values<G: Game>(game: &G, turns: u32, rng: &mut Rng) -> Vec<f64> {
    let (mut totals, mut moves) = (vec![0.0; game.seats()], MoveList::new());
    if let Some(outcome) = game.outcome() {
        return scores(outcome, game.seats());
    }
    let mut playout = game.clone();
    for _ in 0..PLAYOUTS {
        playout.clone_from(game);
        let mut turns = turns;
        while turns < MAX_TURNS && playout.phase() != Phase::Over {
            turns += u32::from(matches!(playout.phase(), Phase::Move(_)));
            step_at_random(&mut playout, &mut moves, rng);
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

#[inline]
fn step_at_random<G: Game>(game: &mut G, moves: &mut MoveList<G>, rng: &mut impl Random) {
    match game.phase() {
        Phase::Chance(_) => game.resolve(game.sample_chance(rng)),
        Phase::Move(_) => match rng.pick(moves.fill(game)) {
            Some(&picked) => game.play(picked),
            None => game.pass(),
        },
        Phase::Over => {}
    }
}

/// The positions of one random game, which is always the same.
pub fn sample_game<G: Game>(start: &G) -> impl Iterator<Item = G> {
    let (mut rng, mut moves) = (Rng::from_number(0), MoveList::new());
    let positions = std::iter::successors(Some(start.clone()), move |game| {
        let mut next = (game.phase() != Phase::Over).then(|| game.clone())?;
        step_at_random(&mut next, &mut moves, &mut rng);
        Some(next)
    });
    positions.take(MAX_TURNS as usize)
}

/// How to value a game's luck when a bot judges. A sample game shows what kind of chance it has,
/// so a game need not declare that. Either way of valuing is free of bias in any game.
pub fn luck_source<G: Game>(start: &G) -> LuckSource {
    if !G::info().has_chance {
        return LuckSource::None;
    }
    if start.seats() == 2 && sample_game(start).all(|game| is_plain_roll_or_move(&game)) {
        LuckSource::Judge
    } else {
        LuckSource::Playouts
    }
}

/// Whether any roll here has few results, is seen by both seats, and is followed by no other.
fn is_plain_roll_or_move<G: Game>(game: &G) -> bool {
    if !matches!(game.phase(), Phase::Chance(_)) {
        return true;
    }
    let (mut results, mut is_plain) = (0, true);
    game.for_each_chance(|chance, _| {
        let mut after = game.clone();
        after.resolve(chance);
        let [first, second] = [0, 1].map(|seat| game.describe_chance(chance, Some(seat)));
        is_plain &= first == second && !matches!(after.phase(), Phase::Chance(_));
        results += 1;
    });
    is_plain && results <= MAX_RESULTS
}
