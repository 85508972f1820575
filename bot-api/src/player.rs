//! The trait that a competitor implements.

use games::Game;

use crate::{Decline, Event, GameOver, Setup, Turn};

/// A bot's way of playing one game.
///
/// [`load`](Player::load) runs once a process. Every game is then played by its own clone of that
/// value, dropped when the game ends. Put what is costly and unchanging, such as weights, behind
/// an [`Arc`](std::sync::Arc).
///
/// One process plays many games at once, so state in a `static` makes results depend on the batch.
pub trait Player<G: Game>: Clone + Send + 'static {
    /// Set this to have [`on_event`](Player::on_event) and [`on_game_over`](Player::on_game_over)
    /// called. They cost the referee time, so they are off by default.
    const FOLLOWS_GAME: bool = false;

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

    /// This seat's chance to win after each of [`Turn::moves`], in order and from 0 to 1, or `None`
    /// if the bot has no opinion. A draw counts as its share of the win.
    ///
    /// Reviews and `arena analyse` call it, and a tournament never does. The turn may have a single
    /// legal move.
    // Not `evaluate`: that name would capture calls to a bot's own method of the same name.
    fn win_chances(&mut self, turn: &mut Turn<G>) -> Option<Vec<f64>> {
        let _ = turn;
        None
    }

    /// Called for every move, pass, roll and draw of every seat, in order, if
    /// [`FOLLOWS_GAME`](Player::FOLLOWS_GAME) is set. Events arrive just before the player's next
    /// decision, or before the end of the game.
    fn on_event(&mut self, event: Event<G>) {
        let _ = event;
    }

    /// Called after the last event, if [`FOLLOWS_GAME`](Player::FOLLOWS_GAME) is set. A game that
    /// ends in a forfeit has no such call.
    fn on_game_over(&mut self, result: GameOver) {
        let _ = result;
    }
}
