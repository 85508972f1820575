//! Requests as they lie in the memory that the referee shares with a seat.
//!
//! A page is a run of 8-byte words: a header for each request, and then their bodies. A start's body
//! is the player's seed. A decision's is the view and the legal moves, then in a game that shares
//! its history a count and the moves that this seat has not yet been told of. Each part is padded to
//! a word. A child can only read a page, so the referee may trust what it reads back.

pub mod config;
mod read;
pub mod reply;
mod write;

use arena_core::prefetch::AHEAD;
use bytemuck::{Pod, Zeroable};
use games::Game;
use serde::{Deserialize, Serialize};

pub use read::{Request, Requests};
pub use write::Page;

/// The most games that a seat plays at once.
pub const MAX_LIVE_GAMES: usize = 4096;

const WORD: usize = 8;
const SEED_WORDS: usize = 4;
/// The word at which the bodies begin. Spare headers let a reader look ahead of the last.
const BODIES: usize = MAX_LIVE_GAMES + AHEAD;
/// Room for untold moves, a request on average. Pages are sparse, so unused room costs nothing.
const NEW_MOVES_BYTES: usize = 16 << 10;
/// News is copied in a piece of this many bytes where it fits, which needs no call and no branch.
pub const SHORT_COPY_BYTES: usize = 8;
/// A multiple of every system's page size.
const MAP_ALIGNMENT: usize = 1 << 16;

/// The sizes of a game's types, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    view_size: usize,
    pub move_size: usize,
    max_moves: usize,
    pub shares_history: bool,
}

impl Shape {
    #[inline]
    pub const fn of<G: Game>() -> Self {
        const { assert!(align_of::<G::View>() <= WORD && align_of::<G::Move>() <= WORD) };
        const { assert!(G::MAX_MOVES <= u16::MAX as usize) };
        Self {
            view_size: size_of::<G::View>(),
            move_size: size_of::<G::Move>(),
            max_moves: G::MAX_MOVES,
            shares_history: G::SHARES_HISTORY,
        }
    }

    #[inline]
    const fn view_words(self) -> usize {
        self.view_size.div_ceil(WORD)
    }

    #[inline]
    const fn move_words(self, count: usize) -> usize {
        (count * self.move_size).div_ceil(WORD)
    }

    #[inline]
    const fn decision_words(self, move_count: usize, new_count: usize) -> usize {
        // The spare word is room for a short copy.
        let new_moves = if self.shares_history {
            2 + new_count * self.move_size / WORD
        } else {
            0
        };
        self.view_words() + self.move_words(move_count) + new_moves
    }

    fn page_bytes(self) -> usize {
        let body = self.decision_words(self.max_moves, 0).max(SEED_WORDS);
        let new_moves = if self.shares_history {
            NEW_MOVES_BYTES
        } else {
            0
        };
        (BODIES * WORD + (body * WORD + new_moves) * MAX_LIVE_GAMES).next_multiple_of(MAP_ALIGNMENT)
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    slot: u16,
    /// A decision has two or more moves, which leaves two values for [`START`] and [`END`].
    move_count: u16,
    /// The word at which its body begins.
    body: u32,
}

const START: u16 = 0;
const END: u16 = 1;

/// The moves that a seat has not yet been told.
#[derive(Clone, Copy, Default)]
pub struct NewMoves<'a> {
    /// The moves, and perhaps bytes past them that mean nothing.
    pub bytes: &'a [u8],
    pub count: usize,
}

impl NewMoves<'_> {
    /// May write past the moves, up to [`SHORT_COPY_BYTES`] bytes in all.
    #[inline(always)]
    pub fn copy_to(self, room: &mut [u8], move_size: usize) {
        let len = self.count * move_size;
        match self.bytes.first_chunk::<SHORT_COPY_BYTES>() {
            Some(&short) if len <= SHORT_COPY_BYTES => {
                // What lies past the moves may be another game's, which the seat must not see.
                let kept = !u64::MAX.unbounded_shl(8 * len as u32);
                let short = u64::from_le_bytes(short) & kept;
                room[..SHORT_COPY_BYTES].copy_from_slice(&short.to_le_bytes());
            }
            _ => room[..len].copy_from_slice(&self.bytes[..len]),
        }
    }
}
