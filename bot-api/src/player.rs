//! The trait that a competitor implements.

use games::Game;

use crate::{Decline, Setup, Turn};

/// A bot's way of playing one game.
///
/// [`load`](Player::load) runs once a process. Every game is then played by its own clone of that
/// value, dropped when the game ends. Put what is costly and unchanging, such as weights, behind
/// an [`Arc`](std::sync::Arc).
///
/// One process plays many games at once, so state in a `static` makes results depend on the batch.
pub trait Player<G: Game>: Clone + Send + 'static {
    /// Reads the options and loads what every game needs, or declines with a reason.
    fn load(setup: &mut Setup<G>) -> Result<Self, Decline>;

    /// Called on each fresh clone, before its game begins. Seats count from 0.
    fn start(&mut self, seat: usize) {
        let _ = seat;
    }

    /// Picks a move, as its index in [`Turn::moves`].
    ///
    /// It is called only when there are two or more: the referee plays forced moves and passes.
    fn choose(&mut self, turn: &mut Turn<G>) -> usize;
}
