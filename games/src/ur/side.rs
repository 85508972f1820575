//! One side's tokens, packed so that a turn needs no branch.

use super::{HOME, MAX_PIECES, Move, SAFE_TILE, WAITING, is_shared};

const TILES: u32 = (1 << HOME) - 1;
const ONES: u64 = 0x0001_0101_0101_0101;

/// A place as one bit. That of a waiting token is the highest, just before tile 0 in a rotation.
const fn bit(place: i8) -> u32 {
    1 << (place & 31)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(8))]
pub(super) struct Side {
    /// The place of each token, and then the number of pieces. Tokens past that number are home.
    places: [i8; 8],
    /// Bit `n` is set if a token is on tile `n`.
    tiles: u32,
}

impl Side {
    pub(super) fn new(tokens: &[i8]) -> Self {
        let mut places = [HOME; 8];
        places[..tokens.len()].copy_from_slice(tokens);
        places[MAX_PIECES] = tokens.len() as i8;
        let tiles = tokens.iter().fold(0, |tiles, &place| tiles | bit(place)) & TILES;
        Self { places, tiles }
    }

    #[inline]
    fn word(&self) -> u64 {
        u64::from_le_bytes(bytemuck::cast(self.places))
    }

    #[inline]
    fn set_word(&mut self, word: u64) {
        self.places = bytemuck::cast(word.to_le_bytes());
    }

    #[inline]
    pub(super) fn pieces(&self) -> u8 {
        self.places[MAX_PIECES] as u8
    }

    #[inline]
    pub(super) fn places(&self) -> [i8; MAX_PIECES] {
        std::array::from_fn(|token| self.places[token])
    }

    /// The seven places, followed by the number of pieces.
    #[inline]
    pub(super) fn places_and_pieces(&self) -> [u8; 8] {
        bytemuck::cast(self.places)
    }

    /// The seven places, followed by a roll.
    #[inline]
    pub(super) fn places_and(&self, roll: u8) -> [u8; 8] {
        (self.word() & (u64::MAX >> 8) | u64::from(roll) << 56).to_le_bytes()
    }

    #[inline]
    pub(super) fn tiles(&self) -> u16 {
        self.tiles as u16
    }

    #[inline]
    pub(super) fn is_all_home(&self) -> bool {
        self.word() << 8 == u64::from_le_bytes([HOME as u8; 8]) << 8
    }

    /// One move for each movable token, in the tokens' order.
    #[inline]
    pub(super) fn write_moves(&self, opponent: &Self, roll: u8, out: &mut [Move]) -> usize {
        let out = &mut out[..MAX_PIECES];
        let moves = &MOVES[usize::from(roll & 7)];
        let closed = self.tiles | opponent.tiles & bit(SAFE_TILE);
        let movable = !closed.rotate_right(roll.into()) & STARTS[usize::from(roll & 7)];
        let mut count = 0;
        for token in 0..MAX_PIECES {
            let from = self.places[token] as u8;
            let first_tokens = moves[usize::from(from)];
            out[count] = bytemuck::cast((first_tokens | token as u32).to_le_bytes());
            count += (movable >> (from & 31) & 1) as usize;
        }
        count
    }

    #[inline]
    pub(super) fn advance(&mut self, legal: Move) {
        let change = u64::from((legal.from ^ legal.to) as u8) << (8 * (legal.token & 7));
        self.set_word(self.word() ^ change);
        self.tiles = (self.tiles & !bit(legal.from) | bit(legal.to)) & TILES;
    }

    /// Sends back the token that an opponent landing on `place` captures, if there is one.
    #[inline]
    pub(super) fn lose_token_on(&mut self, place: i8) {
        let (prey, spared) = PREY[place as usize & 15];
        let differences = (self.word() ^ prey) & (0x0f * ONES);
        let equal = (0x10 * ONES - differences) & (0x10 * ONES);
        // Waiting is all ones.
        self.set_word(self.word() | ((equal << 4) - (equal >> 4)));
        self.tiles &= spared;
    }
}

/// By roll, the [`bit`] of each place from which it overshoots nothing. A 0 moves no token.
const STARTS: [u32; 8] = {
    let (mut starts, mut roll) = ([0; 8], 1);
    while roll <= 4 {
        starts[roll] = TILES >> (roll - 1) | bit(WAITING);
        roll += 1;
    }
    starts
};

/// By roll and the byte of a place, token 0's [`Move`] as a little-endian word.
static MOVES: [[u32; 256]; 8] = {
    let (mut moves, mut index) = ([[0; 256]; 8], 0);
    while index < 8 * 256 {
        let (roll, from) = ((index / 256) as u8, index as u8);
        moves[index / 256][index % 256] =
            u32::from_le_bytes([0, from, from.wrapping_add(roll), roll]);
        index += 1;
    }
    moves
};

/// By the place that an opponent lands on: the place at which each token is taken, and the tiles
/// that are spared. Outside the shared row it takes the waiting tokens, which changes nothing.
static PREY: [(u64, u32); 16] = {
    let mut prey = [(u64::MAX, TILES); 16];
    let mut place = 0;
    while place < HOME {
        if is_shared(place) {
            prey[place as usize] = (place as u64 * ONES, TILES ^ bit(place));
        }
        place += 1;
    }
    prey
};
