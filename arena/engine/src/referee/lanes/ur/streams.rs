//! The rolls that come into each lane, and the codes of the moves that go out.
//!
//! Each lane is at its own place in these, and holds 16 items at a time, two to a byte.

use bytemuck::{Zeroable, cast};
use game_api::position::Typed;
use games::ur::Ur;
use games::{Game, Random};

use crate::referee::lanes::bytes::{Bytes, all};
use crate::referee::live_game::LiveGame;

const PAIRS: usize = 8;
const ITEMS: i8 = 2 * PAIRS as i8;

/// One seat's dice, four bits a roll.
#[derive(Clone, Copy, Zeroable)]
pub struct Rolls {
    pairs: [Bytes; PAIRS],
    used: Bytes,
}

impl Rolls {
    /// Each lane's next roll, which is used up where the mask is set.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn take(&mut self, mask: Bytes) -> Bytes {
        const SET_BITS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        let (place, is_second) = place_of(self.used);
        let mut pair = all(0);
        for (stored, index) in self.pairs.iter().zip(0..) {
            pair = pair.or(stored.and(place.is(index)));
        }
        self.used = self.used.minus(mask);
        let dice = is_second.select(pair.shift_right::<4>(), pair.and(all(15)));
        cast::<_, Bytes>([SET_BITS; 2]).look_up(dice)
    }

    /// A bit for each lane that needs a [`refill`](Self::refill).
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn used_up(&self) -> u32 {
        self.used.is(ITEMS).bits()
    }

    /// The rolls that a lane has taken since its refill.
    #[inline]
    pub fn used(&self, lane: usize) -> u32 {
        self.used.get(lane) as u32
    }

    #[inline]
    pub fn refill(&mut self, lane: usize, dice: &mut impl Random) {
        let bits = u64::from(dice.bits(32)) | u64::from(dice.bits(32)) << 32;
        for (pair, byte) in self.pairs.iter_mut().zip(bits.to_le_bytes()) {
            pair.set(lane, byte as i8);
        }
        self.used.set(lane, 0);
    }
}

/// The codes that are not yet in their games' records.
#[derive(Clone, Copy, Zeroable)]
pub struct Codes {
    pairs: [Bytes; PAIRS],
    count: Bytes,
}

impl Codes {
    /// Adds a code to each lane where the mask is set.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn push(&mut self, mask: Bytes, code: Bytes) {
        let (place, is_second) = place_of(self.count);
        let mut shifted = code;
        for _ in 0..Ur::CODE_BITS {
            shifted = shifted.plus(shifted);
        }
        let bits = is_second.select(shifted, code).and(mask);
        for (pair, index) in self.pairs.iter_mut().zip(0..) {
            *pair = pair.or(bits.and(place.is(index)));
        }
        self.count = self.count.minus(mask);
    }

    /// A bit for each lane that must be [drained](Self::drain).
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn full(&self) -> u32 {
        self.count.is(ITEMS).bits()
    }

    /// Moves a lane's codes to its game's record.
    #[inline]
    pub fn drain(&mut self, lane: usize, live: &mut LiveGame<Typed<Ur>>) {
        let mut packed = 0u64;
        for pair in self.pairs.iter_mut().rev() {
            packed = packed << (2 * Ur::CODE_BITS) | pair.get(lane) as u64;
            pair.set(lane, 0);
        }
        let bits = self.count.get(lane) as u32 * Ur::CODE_BITS;
        live.codes.push(packed as u32, bits.min(32));
        live.codes
            .push((packed >> 32) as u32, bits.saturating_sub(32));
        self.count.set(lane, 0);
    }
}

/// The pair that holds the item of this index, and a mask of whether it is the second in it.
#[inline]
#[target_feature(enable = "avx2")]
fn place_of(index: Bytes) -> (Bytes, Bytes) {
    (index.shift_right::<1>(), index.and(all(1)).is(1))
}
