//! The C interface between the arena and a game's library. A game never needs it: [`export!`] does
//! all of this.
//!
//! A library exports one function, [`ENTRY_POINT`]. Its [`Table`] starts with its own size and grows
//! only at its end. What the referee does at every turn has a callback; all else is a
//! [question](crate::question) in JSON.
//!
//! A game in progress is a pointer that only the library looks behind. It may be read from several
//! threads at once. A move is its own bytes, followed by zeros, in a `u64`. A callback that
//! panicked returns [`PANICKED`], or null in place of a game.
//!
//! [`export!`]: crate::export!

use std::ffi::{CStr, c_char, c_void};

use games::Ending;

/// The name of the one exported function, an [`EntryPoint`].
pub const ENTRY_POINT: &str = "arena_game_table";

/// Gives the library's table.
pub type EntryPoint = unsafe extern "C" fn() -> *const Table;

/// The version of this interface. It changes only if a field changes its meaning.
pub const VERSION: u32 = 1;
/// The `layout_tag` of layouts that this version of `abi_stable` wrote.
pub const LAYOUT_TAG: &CStr = c"abi_stable 0.11";

/// The most bytes in a view.
pub const MAX_VIEW_SIZE: usize = 2048;
/// The most bytes in a move.
pub const MAX_MOVE_SIZE: usize = size_of::<u64>();
/// The most legal moves in a turn.
pub const MAX_MOVES: usize = 8192;

/// What a callback returns if the game panicked.
pub const PANICKED: u64 = u64::MAX;

/// For `read`: the phase, as one of the `PHASE_` numbers plus the seat.
pub const READ_PHASE: u32 = 0;
/// For `read`: the number of seats.
pub const READ_SEATS: u32 = 1;
/// For `read`: 0 while the game goes on. Then the winners' bits, and above those 32 bits the place
/// of the ending in [`ENDINGS`].
pub const READ_OUTCOME: u32 = 2;
/// For `read`: the points of the seat that is the argument, as the bits of an `i32`.
pub const READ_POINTS: u32 = 3;
/// For `read`: the seats that move at once. Only a game that says it has such rounds is asked.
pub const READ_SEATS_AT_ONCE: u32 = 4;

/// A seat is to move.
pub const PHASE_MOVE: u64 = 0;
/// A seat is to roll or draw.
pub const PHASE_CHANCE: u64 = 1 << 32;
/// The game is over.
pub const PHASE_OVER: u64 = 2 << 32;

/// For `step`: play the move that is the argument.
pub const STEP_PLAY: u32 = 0;
/// For `step`: pass.
pub const STEP_PASS: u32 = 1;
/// For `step`: apply the roll or draw that is the argument.
pub const STEP_RESOLVE: u32 = 2;

/// The endings, each at its number.
pub const ENDINGS: [Ending; 5] = [
    Ending::Normal,
    Ending::Blocked,
    Ending::Repetition,
    Ending::NoMove,
    Ending::MoveLimit,
];

/// The arena's random bits.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Dice {
    /// What `bits` is given.
    pub context: *mut c_void,
    /// Gives the next 1 to 32 bits.
    pub bits: unsafe extern "C" fn(context: *mut c_void, count: u32) -> u32,
}

/// A question, and the way to answer it. It holds until the callback returns.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Exchange {
    /// The question, as JSON.
    pub question: *const u8,
    /// The length of `question`.
    pub length: usize,
    /// What `answer` is given.
    pub context: *mut c_void,
    /// Takes a copy of the answer, as JSON.
    pub answer: unsafe extern "C" fn(context: *mut c_void, json: *const u8, length: usize),
}

/// A game's callbacks. None may be null.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Table {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// The [`VERSION`] that the library was built with.
    pub version: u32,
    /// Names what wrote the two layouts. The arena checks bots against them only if it knows the tag.
    pub layout_tag: *const c_char,
    /// The layout of the view.
    pub view_layout: *const c_void,
    /// The layout of the move.
    pub move_layout: *const c_void,
    /// Answers a question about `game`, which is null if the question needs none. It returns the
    /// game that the question made, if any. It gives no answer if the game panicked.
    pub ask: unsafe extern "C" fn(game: *const c_void, exchange: *const Exchange) -> *mut c_void,
    /// Returns a game in which `seat` is to move and sees `view`.
    pub from_view: unsafe extern "C" fn(
        view: *const u8,
        seat: u32,
        history: *const u64,
        history_count: usize,
        dice: Dice,
    ) -> *mut c_void,
    /// Copies `game` over `into`, or into a new game if that is null, and returns the copy.
    pub copy: unsafe extern "C" fn(game: *const c_void, into: *mut c_void) -> *mut c_void,
    /// Frees a game.
    pub destroy: unsafe extern "C" fn(game: *mut c_void),
    /// Returns the number that one of the `READ_` numbers names.
    pub read: unsafe extern "C" fn(game: *const c_void, what: u32, argument: u32) -> u64,
    /// Takes the step that one of the `STEP_` numbers names, and returns the new phase.
    pub step: unsafe extern "C" fn(game: *mut c_void, what: u32, argument: u64) -> u64,
    /// Writes the legal moves, or only those that differ in effect, and returns their number.
    /// `out` has room for the game's most moves.
    pub write_moves:
        unsafe extern "C" fn(game: *const c_void, out: *mut u64, distinct: bool) -> u64,
    /// Writes the view's bytes, and returns 0.
    pub write_view: unsafe extern "C" fn(game: *const c_void, out: *mut u8) -> u64,
    /// Returns a roll or draw.
    pub sample_chance: unsafe extern "C" fn(game: *const c_void, dice: Dice) -> u64,
    /// Returns a move's code.
    pub encode: unsafe extern "C" fn(legal: u64) -> u64,
}
