//! Requests as they lie in the memory that the referee shares with a seat.
//!
//! A page is a run of 8-byte words: a header for each request, and then their bodies. A start's body
//! is the player's seed. A decision's is the view and the legal moves, then in a game that shares
//! its history a count and the moves that this seat has not yet been told of. Each part is padded to
//! a word. Between the headers and the bodies are the page's [`Purpose`] and, for a bot that follows
//! its games, the place of each request's [`News`](news::News). A child can only read a page, so the referee may trust what it reads back.

mod abilities;
pub mod config;
pub mod job;
pub mod news;
mod read;
pub mod reply;
mod write;

use arena_core::prefetch::AHEAD;
use bytemuck::{Pod, Zeroable};
use game_api::position::State;
use serde::{Deserialize, Serialize};

pub use abilities::Abilities;
pub use read::{Choice, Request, Requests};
pub use write::Page;

/// The most games that a seat plays at once.
pub const MAX_LIVE_GAMES: usize = 4096;

/// The most long views on a page, whose spare room holds that many of the longest.
const MAX_LONG_VIEWS: usize = 256;

/// The most words that a seat answers with: two for each win chance, and one before them.
pub const MAX_ANSWER_WORDS: usize = 1 + 2 * END as usize;

const WORD: usize = 8;
const SEED_WORDS: usize = 4;
/// The word that holds the page's purpose. Spare headers before it let a reader look ahead of the last.
const PURPOSE: usize = MAX_LIVE_GAMES + AHEAD;
/// The words that give, by request, where its news begins and how many bytes it has.
const NEWS_PLACES: usize = PURPOSE + 1;
/// The word at which the bodies begin.
const BODIES: usize = NEWS_PLACES + MAX_LIVE_GAMES;
/// Room for new moves and news, a request on average. Pages are sparse, so unused room costs nothing.
const SPARE_BYTES: usize = 16 << 10;
/// New moves are copied in a piece of this many bytes where they fit, which needs no call and no branch.
pub const SHORT_COPY_BYTES: usize = 8;
/// A multiple of every system's page size.
const MAP_ALIGNMENT: usize = 1 << 16;

/// The sizes of a game's types, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    view_size: usize,
    pub move_size: usize,
    pub max_moves: usize,
    pub shares_history: bool,
    /// Whether a decision holds only the place of its view, which follows its body.
    pub has_long_views: bool,
}

impl Shape {
    #[inline(always)]
    pub fn of<S: State + ?Sized>(game: &S) -> Self {
        let info = game.info();
        Self {
            view_size: info.view_size,
            move_size: game.move_size(),
            max_moves: info.max_moves,
            shares_history: info.shares_history,
            has_long_views: game.has_long_views(),
        }
    }

    /// The whole shape as one number, which is quick to compare.
    #[inline(always)]
    const fn key(self) -> u64 {
        assert!(
            self.view_size < 1 << 16 && self.move_size < 1 << 8 && self.max_moves < END as usize
        );
        let sizes = self.view_size << 8 | self.move_size;
        (sizes as u64) << 17 | (self.max_moves as u64) << 1 | self.shares_history as u64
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
        (BODIES * WORD + (body * WORD + SPARE_BYTES) * MAX_LIVE_GAMES)
            .next_multiple_of(MAP_ALIGNMENT)
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    slot: u16,
    /// A decision's number of legal moves, or [`START`] or [`END`].
    move_count: u16,
    /// The word at which its body begins.
    body: u32,
}

const START: u16 = u16::MAX;
const END: u16 = START - 1;

/// What a seat is to do with a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Answer each request with a word: for a decision, the index of a move.
    Play,
    /// The same, after telling the bot each request's news.
    PlayWithNews,
    /// Give the win chances of the page's one decision. The answer is 0 if the bot offers none, and
    /// otherwise 1 and then the bits of an `f64` for each move.
    WinChances,
    /// End the process that has played, and keep what can load the bot again.
    Unload,
    /// Load the bot again, in this seat. Its options are where the first news would be.
    Reload(u32),
}

impl Purpose {
    fn to_word(self) -> u64 {
        match self {
            Self::Play => 0,
            Self::PlayWithNews => 1,
            Self::WinChances => 2,
            Self::Unload => 3,
            Self::Reload(seat) => 4 + u64::from(seat),
        }
    }

    fn from_word(word: u64) -> Self {
        match word {
            0 => Self::Play,
            1 => Self::PlayWithNews,
            2 => Self::WinChances,
            3 => Self::Unload,
            _ => Self::Reload((word - 4) as u32),
        }
    }
}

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
