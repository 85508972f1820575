//! One side's tokens, packed so that a turn needs no branch.

use super::{HOME, MAX_PIECES, Move, SAFE_TILE, is_shared};

const ONES: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = 0x80 * ONES;
const ALL_HOME: u64 = steps(HOME) as u64 * ONES;
/// The steps that lie on a tile.
const ON_BOARD: u32 = 0x7ffe;

/// How far a token at this place has come: 0 waiting, 15 home.
const fn steps(place: i8) -> u32 {
    (place + 1) as u32 & 15
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Side {
    /// Byte `n` holds the steps of token `n`. Tokens that the side does not have are home.
    tokens: u64,
    /// Bit `n` is set if a token on a tile has come `n` steps.
    held: u32,
}

impl Side {
    pub(super) fn new(places: &[i8]) -> Self {
        let (mut tokens, mut held) = (ALL_HOME.to_le_bytes(), 0);
        for (token, &place) in tokens.iter_mut().zip(places) {
            *token = steps(place) as u8;
            held |= 1 << steps(place);
        }
        Self {
            tokens: u64::from_le_bytes(tokens),
            held: held & ON_BOARD,
        }
    }

    /// The seven places, followed by one more byte.
    #[inline]
    pub(super) fn places_then(self, last: u8) -> [u8; 8] {
        let places = ((self.tokens | HIGH_BITS) - ONES) ^ HIGH_BITS;
        (places & (u64::MAX >> 8) | u64::from(last) << 56).to_le_bytes()
    }

    #[inline]
    pub(super) fn places(self) -> [i8; MAX_PIECES] {
        let places = self.places_then(0);
        std::array::from_fn(|token| places[token] as i8)
    }

    #[inline]
    pub(super) fn tiles(self) -> u16 {
        (self.held >> 1) as u16
    }

    #[inline]
    pub(super) fn is_all_home(self) -> bool {
        self.tokens == ALL_HOME
    }

    /// One move for each movable token, in the tokens' order.
    #[inline]
    pub(super) fn write_moves(self, opponent: Self, roll: u8, out: &mut [Move]) -> usize {
        let out = &mut out[..MAX_PIECES];
        let closed = self.held | opponent.held & 1 << steps(SAFE_TILE);
        // A roll of 0 needs no case of its own: every token's own place is closed or masked out.
        let movable = (0xfffe & !closed) >> (roll & 7) & 0x7fff;
        let moves = &MOVES[usize::from(roll & 7)];
        let mut count = 0;
        for token in 0..MAX_PIECES {
            let from = (self.tokens >> (8 * token)) as usize & 15;
            out[count] = bytemuck::cast((moves[from] | token as u32).to_le_bytes());
            count += (movable >> from & 1) as usize;
        }
        count
    }

    #[inline]
    pub(super) fn advance(&mut self, legal: Move) {
        self.tokens += u64::from(legal.roll) << (8 * (legal.token & 7));
        self.held = (self.held & !(1 << steps(legal.from)) | 1 << steps(legal.to)) & ON_BOARD;
    }

    /// Sends back the token that an opponent landing on `place` captures, if there is one.
    #[inline]
    pub(super) fn lose_token_on(&mut self, place: i8) {
        // Outside the shared row look for waiting tokens instead, which going back leaves as they are.
        let target = steps(place) * u32::from(is_shared(place));
        let differences = self.tokens ^ (u64::from(target) * ONES);
        let equal = (HIGH_BITS - differences) & HIGH_BITS;
        self.tokens &= !(equal - (equal >> 7));
        self.held &= !(1 << target);
    }
}

/// By roll and steps, the bytes of token 0's [`Move`] as a little-endian word.
static MOVES: [[u32; 16]; 8] = {
    let mut moves = [[0; 16]; 8];
    let mut index = 0;
    while index < 8 * 16 {
        let (roll, steps) = (index / 16, index % 16);
        let from = (steps as u8).wrapping_sub(1);
        moves[roll][steps] =
            u32::from_le_bytes([0, from, from.wrapping_add(roll as u8), roll as u8]);
        index += 1;
    }
    moves
};
