//! Sowing and capturing in two colours.

use std::hint::select_unpredictable;

use super::{BLACK, Move, RED};
use crate::sowing::{Fingerprint, ROW, Row, Sowable, Spread};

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
    #[inline(always)]
    fn capture(&mut self, spread: &Spread, red_is_live: bool, black_is_live: bool) -> u8 {
        let hits = |plain: Row| spread.hits(plain + self.special);
        if !((red_is_live & hits(self.red)) | (black_is_live & hits(self.black))) {
            return 0;
        }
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

impl Sowable for Board {
    type Move = Move;

    fn after(mut self, sowing: Move) -> Self {
        self.sow(sowing);
        self.turned()
    }

    #[inline]
    fn fingerprint(self) -> Fingerprint {
        let Self { mine, theirs } = self;
        Row::fingerprint([mine.red, mine.black, theirs.red, theirs.black])
    }
}

impl Board {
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
        let (red, black) = (self.mine.red.take(pit), self.mine.black.take(pit));
        let red_first = sowing.colour == RED;
        let (first, plain) = (select_unpredictable(red_first, red, black), red + black);
        let red_last = red_first == (first == plain);
        if sowing.place == 0 {
            let whole = Spread::of(pit, plain);
            self.drop_plain(red_first, Spread::of(pit, first).rows(), whole.rows());
            return self.theirs.capture(whole, red_last, !red_last);
        }

        // Each colour falls in one stretch of the sowing, less the special seeds if they split it.
        let (special, before_special) = (self.mine.special.take(pit), sowing.place - 1);
        let whole = Spread::of(pit, plain + special);
        let fallen = |seeds| Spread::of(pit, seeds).rows();
        let specials = less(fallen(before_special + special), fallen(before_special));
        let firsts = match before_special < first {
            true => less(fallen(first + special), specials),
            false => fallen(first),
        };
        self.drop_plain(red_first, firsts, less(whole.rows(), specials));
        self.mine.special = self.mine.special + specials[0];
        self.theirs.special = self.theirs.special + specials[1];
        let special_last = before_special == plain;
        self.theirs
            .capture(whole, red_last | special_last, !red_last | special_last)
    }

    /// Adds the plain seeds of a sowing, of which `firsts` are of the colour that falls first.
    #[inline]
    fn drop_plain(&mut self, red_first: bool, firsts: [Row; 2], plain: [Row; 2]) {
        for (index, side) in [&mut self.mine, &mut self.theirs].into_iter().enumerate() {
            let (first, plain) = (firsts[index], plain[index]);
            let red = select_unpredictable(red_first, first, plain - first);
            side.red = side.red + red;
            side.black = side.black + (plain - red);
        }
    }

    /// Bit `n` is set if a sowing of the mover's pit `n` may leave the opponent no seed.
    #[inline]
    pub fn doubtful_pits(&self) -> u8 {
        const TOO_MANY: Row = Row::new([4; ROW]);
        let (mine, theirs) = (self.mine.all(), self.theirs.all());
        let Some(last) = theirs.occupied().checked_ilog2() else {
            return mine.occupied();
        };
        // A capture would have to start at or past the last seed, and meet no colour of 4 or more.
        let reaching = mine.at_least(Row::seeds_to_reach(last as u8));
        let safe = self.theirs.red.at_least(TOO_MANY) | self.theirs.black.at_least(TOO_MANY);
        select_unpredictable(safe == 0, reaching, 0)
    }

    /// Whether the opponent still has a seed after this sowing and its captures.
    #[inline]
    pub fn spares_opponent(&self, sowing: Move) -> bool {
        self.doubtful_pits() >> (usize::from(sowing.pit) % ROW) & 1 == 0
            || self.spares_after_capture(sowing)
    }

    /// Moves the legal sowings to the front, in order, and returns their number.
    #[inline]
    pub fn keep_legal(&self, sowings: &mut [Move]) -> usize {
        let doubtful = self.doubtful_pits();
        if doubtful == 0 {
            return sowings.len();
        }
        let mut kept = 0;
        for index in 0..sowings.len() {
            let sowing = sowings[index];
            let is_sure = doubtful >> (usize::from(sowing.pit) % ROW) & 1 == 0;
            sowings[kept] = sowing;
            kept += usize::from(is_sure || self.spares_after_capture(sowing));
        }
        kept
    }

    fn spares_after_capture(mut self, sowing: Move) -> bool {
        self.sow(sowing);
        !self.theirs.all().is_empty()
    }

    /// Writes every sowing, legal or not, in order. The mover's row starts at `first_pit`.
    #[inline]
    pub fn write_sowings(&self, first_pit: u8, out: &mut [Move]) -> usize {
        if self.mine.special.is_empty() {
            return self.write_plain_sowings(first_pit, out);
        }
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

    /// [`write_sowings`](Self::write_sowings) for a row with no special seed, from a table.
    #[inline]
    fn write_plain_sowings(&self, first_pit: u8, out: &mut [Move]) -> usize {
        let (red, black) = (self.mine.red.occupied(), self.mine.black.occupied());
        let mut count = 0;
        for start in [0, TRIPLE] {
            let colours = usize::from((red >> start) & 7 | ((black >> start) & 7) << TRIPLE);
            let (sowings, len) = &PLAIN_SOWINGS[usize::from((first_pit + start) / TRIPLE)][colours];
            out[count..][..sowings.len()].copy_from_slice(sowings);
            count += usize::from(*len);
        }
        count
    }
}

/// The pits in half a row.
const TRIPLE: u8 = 3;

/// The sowings of each half row and their number, by which pits hold red (bits 0 to 2) and black.
static PLAIN_SOWINGS: [[([Move; 6], u8); 64]; 4] = {
    let mut table = [[([Move::new(0, RED, 0); 6], 0); 64]; 4];
    let mut entry = 0;
    while entry < 4 * 64 * 6 {
        let (half, colours, sowing) = (entry / (64 * 6), entry / 6 % 64, (entry % 6) as u8);
        let (place, colour) = (sowing / 2, sowing % 2);
        if colours >> (TRIPLE * colour + place) & 1 != 0 {
            let (sowings, len) = &mut table[half][colours];
            sowings[*len as usize] = Move::new(TRIPLE * half as u8 + place, colour, 0);
            *len += 1;
        }
        entry += 1;
    }
    table
};

#[inline]
fn less([a, b]: [Row; 2], [c, d]: [Row; 2]) -> [Row; 2] {
    [a - c, b - d]
}
