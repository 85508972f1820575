//! Proves who wins a position, in a game of two seats with no chance and nothing hidden.

use games::{
    Game, Phase, connect_four::ConnectFour, kalah::Kalah, othello::Othello, oware::Oware,
    oware_abapa::OwareAbapa,
};
use search::{Budget, Meter};

use crate::connect_four::Standard;
use crate::endgame::Endgames;

/// A result that a seat may be able to force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// A draw or a win.
    Draw,
    /// A win.
    Win,
}

impl Goal {
    /// The least share of the win that meets it.
    pub fn score(self) -> f64 {
        match self {
            Self::Draw => 0.5,
            Self::Win => 1.0,
        }
    }
}

pub(crate) trait Engine<G>: Send {
    /// Whether the seat to move wins, or with `must_win` unset at least draws.
    fn mover_succeeds(&mut self, game: &G, must_win: bool, meter: &mut Meter) -> Option<bool>;

    fn budget(&self, game: &G) -> Budget;
}

/// Proves results under perfect play, for games with one set of options. It remembers what it has
/// proved, so a game is best judged from its last move backwards.
///
/// ```
/// use games::{Game, Options, connect_four::ConnectFour};
/// use solver::Provable;
///
/// let game = ConnectFour::new(&Options::default())?;
/// let mut prover = game.prover();
/// let mut meter = prover.budget(&game).start();
/// assert_eq!(prover.score(&game, 0, &mut meter), Some(1.0));
/// # Ok::<(), games::OptionError>(())
/// ```
pub struct Prover<G>(Box<dyn Engine<G>>);

impl<G: Game> Prover<G> {
    /// What is worth spending on a question about this position, or about one of its moves. It has
    /// no limit where the game is solved, and is small far from the end of any other.
    pub fn budget(&self, game: &G) -> Budget {
        self.0.budget(game)
    }

    /// Whether a seat can force its goal. `None` if the meter runs out first.
    pub fn can_force(
        &mut self,
        game: &G,
        seat: usize,
        goal: Goal,
        meter: &mut Meter,
    ) -> Option<bool> {
        let Phase::Move(mover) = game.phase() else {
            return Some(game.outcome()?.score(seat) >= goal.score());
        };
        // A seat wins just if the other cannot draw.
        let is_mover = mover == seat;
        let must_win = (goal == Goal::Win) == is_mover;
        Some(self.0.mover_succeeds(game, must_win, meter)? == is_mover)
    }

    /// A seat's share of the win: 0, 0.5 or 1. `None` if the meter runs out first.
    pub fn score(&mut self, game: &G, seat: usize, meter: &mut Meter) -> Option<f64> {
        if !self.can_force(game, seat, Goal::Draw, meter)? {
            return Some(0.0);
        }
        let wins = self.can_force(game, seat, Goal::Win, meter)?;
        Some(if wins { 1.0 } else { 0.5 })
    }
}

/// A game that has a [`Prover`].
pub trait Provable: Game {
    /// One that proves only what is near the end of a game, or is decided within a few moves.
    fn endgame_prover(&self) -> Prover<Self>;

    /// The best that there is for games with these options.
    fn prover(&self) -> Prover<Self> {
        self.endgame_prover()
    }

    /// Whether its [`prover`](Self::prover) settles every position.
    fn is_solved(&self) -> bool {
        false
    }
}

impl Provable for ConnectFour {
    #[inline(never)]
    fn endgame_prover(&self) -> Prover<Self> {
        Prover(Box::new(Endgames::new()))
    }

    fn prover(&self) -> Prover<Self> {
        match self.is_solved() {
            true => Prover(Box::new(Standard)),
            false => self.endgame_prover(),
        }
    }

    fn is_solved(&self) -> bool {
        Standard::fits(self)
    }
}

macro_rules! provable_endgames {
    ($($game:ty),*) => {$(
        impl Provable for $game {
            // Otherwise each caller would compile the search again, and perhaps not optimise it.
            #[inline(never)]
            fn endgame_prover(&self) -> Prover<Self> {
                Prover(Box::new(Endgames::new()))
            }
        }
    )*};
}
provable_endgames!(Othello, Kalah, Oware, OwareAbapa);
