//! Sowing and capturing in two colours.

use std::hint::select_unpredictable;

use super::{BLACK, Move, RED};
use crate::sowing::{ROW, Row, Spread};

/// The seeds on one side, by kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Side {
    pub red: Row,
    pub black: Row,
    pub special: Row,
}

impl Side {
    /// The seeds of every kind.
    #[inline]
    pub fn all(self) -> Row {
        self.red + self.black + self.special
    }

    /// Removes the chains that end where the last seed fell, and counts their seeds.
    #[inline]
    fn capture(&mut self, spread: &Spread, red_is_live: bool, black_is_live: bool) -> u8 {
        // A colour stays live exactly as long as it hits, so each has a chain of its own.
        let red = (self.red + self.special).chain(spread.reach.when(red_is_live));
        let black = (self.black + self.special).chain(spread.reach.when(black_is_live));
        let taken = Self {
            red: self.red.only(red),
            black: self.black.only(black),
            special: self.special.only(red | black),
        };
        self.red = self.red - taken.red;
        self.black = self.black - taken.black;
        self.special = self.special - taken.special;
        taken.all().total()
    }
}

/// The two sides, as the mover sees them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Board {
    pub mine: Side,
    pub theirs: Side,
}

/// A [`Board`] in less room.
pub(super) type Packed = [Row; 4];

impl Board {
    #[inline]
    pub fn packed(&self) -> Packed {
        let red_and_special = |side: Side| side.red + side.special.raised();
        let (mine, theirs) = (red_and_special(self.mine), red_and_special(self.theirs));
        [mine, self.mine.black, theirs, self.theirs.black]
    }

    /// The board as the opponent sees it.
    #[inline]
    pub fn turned(self) -> Self {
        Self {
            mine: self.theirs,
            theirs: self.mine,
        }
    }

    /// Sows one of the mover's pits, and returns the number of seeds that it captures.
    #[inline(always)]
    pub fn sow(&mut self, sowing: Move) -> u8 {
        let pit = usize::from(sowing.pit) % ROW;
        let Side {
            red,
            black,
            special,
        } = self.mine;
        let (red, black, special) = (red.get(pit), black.get(pit), special.get(pit));
        let red_first = sowing.colour == RED;
        let (first, plain) = (select_unpredictable(red_first, red, black), red + black);
        let before_special = sowing.place.saturating_sub(1);

        // Each kind falls in one stretch of the sowing, less the special seeds if they split it.
        let splits_first = before_special < first;
        let whole = Spread::of(pit, plain + special);
        let to_first_end = Spread::of(pit, first + special * u8::from(splits_first));
        let to_special = Spread::of(pit, before_special);
        let to_special_end = Spread::of(pit, before_special + special);
        let drop_on = |side: &mut Side, row: fn(&Spread) -> Row| {
            let special = row(to_special_end) - row(to_special);
            let first = row(to_first_end) - select_unpredictable(splits_first, special, Row::EMPTY);
            let second = row(whole) - first - special;
            side.red = side.red + select_unpredictable(red_first, first, second);
            side.black = side.black + select_unpredictable(red_first, second, first);
            side.special = side.special + special;
        };
        self.mine.red = self.mine.red - Row::single(pit, red);
        self.mine.black = self.mine.black - Row::single(pit, black);
        self.mine.special = self.mine.special - Row::single(pit, special);
        drop_on(&mut self.mine, |spread| spread.mine);
        drop_on(&mut self.theirs, |spread| spread.theirs);

        let special_last = before_special == plain;
        let red_last = red_first == (first == plain);
        self.theirs
            .capture(whole, red_last | special_last, !red_last | special_last)
    }

    /// Whether the opponent has a pit that no capture can empty, which makes every sowing legal.
    #[inline]
    pub fn spares_opponent_always(&self) -> bool {
        const TOO_MANY: Row = Row::new([4; ROW]);
        self.theirs.red.at_least(TOO_MANY) | self.theirs.black.at_least(TOO_MANY) != 0
    }

    /// Whether the opponent has a seed beyond any capture once this pit is sown, in any order.
    #[inline]
    pub fn spares_opponent_from(&self, pit: usize) -> bool {
        let seeds = self.mine.all().get(pit);
        let spread = Spread::of(pit, seeds);
        let theirs = self.theirs.all() + spread.theirs;
        (seeds != 0) & (theirs.only(spread.reach) != theirs)
    }

    /// Whether the opponent still has a seed after this sowing and its captures.
    #[inline]
    pub fn spares_opponent(&self, sowing: Move) -> bool {
        self.spares_opponent_from(usize::from(sowing.pit) % ROW)
            || self.spares_after_capture(sowing)
    }

    fn spares_after_capture(mut self, sowing: Move) -> bool {
        self.sow(sowing);
        !self.theirs.all().is_empty()
    }

    /// Writes every sowing, legal or not, in order. The mover's row starts at `first_pit`.
    #[inline]
    pub fn write_sowings(&self, first_pit: u8, out: &mut [Move]) -> usize {
        let mut count = 0;
        for (index, pit) in (0..ROW).zip(first_pit..) {
            let (red, black) = (self.mine.red.get(index), self.mine.black.get(index));
            if self.mine.special.get(index) == 0 {
                for (colour, seeds) in [(RED, red), (BLACK, black)] {
                    out[count] = Move::new(pit, colour, 0);
                    count += usize::from(seeds != 0);
                }
                continue;
            }
            // Special seeds alone are sown as red.
            for (colour, present) in [(RED, red != 0 || black == 0), (BLACK, black != 0)] {
                let places = usize::from(present) * usize::from(red + black + 1);
                for (slot, place) in out[count..count + places].iter_mut().zip(1..) {
                    *slot = Move::new(pit, colour, place);
                }
                count += places;
            }
        }
        count
    }
}
