//! Each game's evaluations, and how their values become chances to win.

use bot_api::games::quoridor::{Move, Quoridor};
use bot_api::games::{
    Game, connect_four::ConnectFour, kalah::Kalah, othello::Othello, oware::Oware,
    oware_abapa::OwareAbapa,
};
use search::negamax::Guide;

use super::quoridor::{Race, Reference};
use super::{kalah, othello, oware};

/// A guide that the option `eval` can choose.
pub trait Evaluation<G: Game>: Guide<G> + Clone + Send + 'static {
    const BEST: Self;
    const REFERENCE: Option<Self> = None;

    /// The value that multiplies the odds of winning by e, so that this lead wins 73 % of games.
    /// It is fitted to the bot's games against itself, by the example `calibrate` of `arena-house`.
    fn scale(&self, game: &G) -> f64;

    /// Whether every line must be searched to one depth.
    fn is_exhaustive(&self) -> bool {
        false
    }
}

/// A lead in seeds is surer, the fewer there are left to win.
fn spread(seeds_left: u8) -> f64 {
    f64::from(seeds_left.max(1)).sqrt()
}

impl Evaluation<Oware> for oware::Harvest {
    const BEST: Self = Self;

    fn scale(&self, game: &Oware) -> f64 {
        75.0 * spread(game.side(0) + game.side(1))
    }
}

impl Evaluation<OwareAbapa> for oware::Harvest {
    const BEST: Self = Self;

    fn scale(&self, game: &OwareAbapa) -> f64 {
        70.0 * spread(game.side(0) + game.side(1))
    }
}

impl Evaluation<Kalah> for kalah::Stores {
    const BEST: Self = Self;

    fn scale(&self, game: &Kalah) -> f64 {
        57.0 * spread(game.side(0) + game.side(1))
    }
}

impl Evaluation<ConnectFour> for solver::Threats {
    const BEST: Self = Self;

    fn scale(&self, _: &ConnectFour) -> f64 {
        Self::SCALE
    }
}

impl Evaluation<Othello> for othello::Mobility {
    const BEST: Self = Self;

    fn scale(&self, _: &Othello) -> f64 {
        460.0
    }
}

/// Either of Quoridor's two evaluations.
#[derive(Clone)]
pub enum ForQuoridor {
    Best,
    Reference,
}

impl Evaluation<Quoridor> for ForQuoridor {
    const BEST: Self = Self::Best;
    const REFERENCE: Option<Self> = Some(Self::Reference);

    fn scale(&self, _: &Quoridor) -> f64 {
        match self {
            Self::Best => 300.0,
            Self::Reference => 100.0,
        }
    }

    fn is_exhaustive(&self) -> bool {
        matches!(self, Self::Reference)
    }
}

impl Guide<Quoridor> for ForQuoridor {
    fn evaluate(&self, game: &Quoridor, seat: usize) -> i32 {
        match self {
            Self::Best => Race.evaluate(game, seat),
            Self::Reference => Reference.evaluate(game, seat),
        }
    }

    fn key(&self, game: &Quoridor) -> u64 {
        Race.key(game)
    }

    fn arrange(&self, game: &Quoridor, moves: &mut [Move]) -> usize {
        match self {
            Self::Best => Race.arrange(game, moves),
            Self::Reference => Reference.arrange(game, moves),
        }
    }
}
