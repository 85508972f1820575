//! Each game's hook into the suite: its rules written plainly, and what it conserves.

pub mod backgammon;
mod connect_four;
mod dominoes;
mod kalah;
mod othello;
mod oware;
mod oware_abapa;
pub mod quoridor;
mod ur;

use games::Game;

use crate::playing::Step;

/// What the suite needs of a game. It does not compile while a listed game lacks this.
pub trait Checked: Game + PartialEq {
    /// The options to play with, each written `KEY=VALUE KEY=VALUE`.
    const VARIANTS: &[&str];
    /// How many games of each variant the plain rules follow.
    const PLAIN_GAMES: u32;
    /// Whether a view leaves something out.
    const HIDES: bool = false;
    /// Whether the order of the legal moves is promised.
    const ORDERS_MOVES: bool = true;
    /// The digest of its seeded games. The test in `frozen` prints a new game's.
    const DIGEST: u32;

    type Plain: Plain<Self>;

    /// Asserts that no piece or seed has appeared or vanished.
    fn assert_conserved(&self);
}

/// A game's rules with no tricks, sharing no code with the real ones.
pub trait Plain<G: Game> {
    fn new(start: &G) -> Self;

    /// Takes the same step, and asserts that the legal moves before it and the state after it are
    /// those of the real rules.
    fn follow(&mut self, before: &G, step: Step<G::Move>, after: &G);
}
