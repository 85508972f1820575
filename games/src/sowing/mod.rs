//! What the two Owares share: a ring of twelve pits, sown, captured from and drawn the same way.

pub(crate) mod draw;
mod repetition;
mod row;

pub(crate) use repetition::{Fingerprint, Sowable, Trail};
pub(crate) use row::{Row, Spread};

use crate::Game;

/// The pits on one seat's side.
pub(crate) const ROW: usize = 6;
/// The pits in the ring.
pub(crate) const RING: usize = 2 * ROW;

/// The game that `history` leads to from `start`, if it is legal and ends in `view`.
pub(crate) fn replay<G: Game>(
    mut game: G,
    history: &[G::Move],
    view: &G::View,
    is_legal: impl Fn(&G, G::Move) -> bool,
) -> Option<G> {
    for &played in history {
        if !is_legal(&game, played) {
            return None;
        }
        game.play(played);
    }
    (game.view() == *view).then_some(game)
}

/// The pit, from 0, that a number from 1 names on the mover's side. An error is the rule broken.
pub(crate) fn parse_pit(number: &str, mover: usize) -> Result<u8, String> {
    let (first, last) = (ROW * mover + 1, ROW * mover + ROW);
    match number.parse() {
        Ok(number) if (first..=last).contains(&number) => Ok(number as u8 - 1),
        _ => Err(format!(
            "seat {} is to move, and its pits are {first} to {last}",
            mover + 1
        )),
    }
}
