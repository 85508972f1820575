//! Why a move of two-colour Oware is not legal.

use thiserror::Error;

use super::{BLACK, Move, Oware, RED, SPECIAL};
use crate::sowing::ROW;

/// The rule that a move breaks.
#[derive(Clone, Copy, Debug, Error)]
pub(super) enum Breach {
    #[error("the game is over")]
    Over,
    #[error("the pit is not on the mover's side")]
    Side,
    #[error("the first two moves place the special seeds, such as 4S and 9S")]
    MustPlace,
    #[error("both special seeds are placed, so name a colour, R or B")]
    MustSow,
    #[error("the pit is empty")]
    Empty,
    #[error("the pit holds no {0} seed")]
    Colour(&'static str),
    #[error("a pit of special seeds alone is sown as R1")]
    SpecialAlone,
    #[error("a move names a place only when it sows a special seed")]
    NeedlessPlace,
    #[error("the pit holds a special seed, so name its place in the fall, from 1 to {0}")]
    Place(u8),
    #[error("a move must leave the opponent a seed")]
    Starves,
}

impl Oware {
    /// Checks one move, without listing the others.
    #[inline]
    pub(super) fn check(&self, wanted: Move) -> Result<(), Breach> {
        let pit = usize::from(wanted.pit.wrapping_sub(self.first_pit()));
        match (self.now.unplaced != 0, wanted.colour, wanted.place) {
            _ if self.now.ending.is_some() => Err(Breach::Over),
            _ if pit >= ROW => Err(Breach::Side),
            (true, SPECIAL, 0) => Ok(()),
            (true, SPECIAL, _) => Err(Breach::NeedlessPlace),
            (true, ..) => Err(Breach::MustPlace),
            (false, RED | BLACK, _) => self.check_sowing(pit, wanted),
            (false, ..) => Err(Breach::MustSow),
        }
    }

    #[inline]
    fn check_sowing(&self, pit: usize, wanted: Move) -> Result<(), Breach> {
        let mine = self.now.board.mine;
        let colours = [mine.red.get(pit), mine.black.get(pit)];
        let (plain, colour) = (colours[0] + colours[1], usize::from(wanted.colour));
        match (plain, mine.special.get(pit), wanted.place) {
            (0, 0, _) => Err(Breach::Empty),
            (0, _, place) if (wanted.colour, place) != (RED, 1) => Err(Breach::SpecialAlone),
            (1.., ..) if colours[colour] == 0 => Err(Breach::Colour(["red", "black"][colour])),
            (_, 0, 1..) => Err(Breach::NeedlessPlace),
            (_, 1.., place) if !(1..=plain + 1).contains(&place) => Err(Breach::Place(plain + 1)),
            _ if !self.now.board.spares_opponent(wanted) => Err(Breach::Starves),
            _ => Ok(()),
        }
    }
}
