//! The C interface between the arena and a library. A Rust bot never needs it: [`export!`] does
//! all of this.
//!
//! A library exports one function, [`ENTRY_POINT`]. Every struct that may grow starts with its own
//! size and grows only at its end, so either side can be the newer one.
//!
//! [`export!`]: crate::export!

use std::ffi::{CStr, c_char, c_void};

/// The name of the one exported function, an [`EntryPoint`].
pub const ENTRY_POINT: &str = "arena_bot_table";

/// Gives the library's tables by their index from 0, and null past the last.
pub type EntryPoint = unsafe extern "C" fn(index: u32) -> *const Table;

/// The `layout_tag` of layouts that this version of `abi_stable` wrote.
pub const LAYOUT_TAG: &CStr = c"abi_stable 0.11";

/// Nothing went wrong.
pub const FAILURE_NONE: u32 = 0;
/// `load` refuses this game or these options.
pub const FAILURE_DECLINED: u32 = 1;
/// The bot met an error that it cannot go on from.
pub const FAILURE_PANIC: u32 = 2;
/// `load` leaves this game to others, and nothing is wrong.
pub const FAILURE_SITS_OUT: u32 = 3;
/// The room for a failure's message, in bytes.
pub const MESSAGE_CAPACITY: usize = 1020;

/// A seat moved.
pub const EVENT_MOVE: u32 = 0;
/// A seat had no legal move.
pub const EVENT_PASS: u32 = 1;
/// A seat rolled or drew.
pub const EVENT_CHANCE: u32 = 2;
/// The `chance` of an event that has none, or whose result this player may not know.
pub const CHANCE_UNKNOWN: u32 = 0xffff_ffff;

/// Where a callback says what went wrong. The arena passes it with `kind` 0.
#[repr(C)]
#[derive(Debug)]
pub struct Failure {
    /// One of the `FAILURE_` numbers.
    pub kind: u32,
    /// UTF-8, ended by a zero byte or by the end of the room.
    pub message: [c_char; MESSAGE_CAPACITY],
}

/// An option, as two UTF-8 strings.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KeyValue {
    /// The key.
    pub key: *const c_char,
    /// The value.
    pub value: *const c_char,
}

/// What `load` is told. Its pointers hold until `load` returns.
#[repr(C)]
#[derive(Debug)]
#[non_exhaustive]
pub struct Setup {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// The number of seats.
    pub seats: u32,
    /// Every option of the game, defaults included.
    pub game_options: *const KeyValue,
    /// The options that the user gave the bot.
    pub bot_options: *const KeyValue,
    /// The length of `game_options`.
    pub game_option_count: u32,
    /// The length of `bot_options`.
    pub bot_option_count: u32,
    /// The folder that holds the library.
    pub folder: *const c_char,
    /// The CPU time allowed for a move, in nanoseconds; 0 if the user set no such clock.
    pub move_time: u64,
    /// The CPU time allowed for a game, in nanoseconds; 0 if the user set no such clock.
    pub game_time: u64,
}

/// What `create` is told.
#[repr(C)]
#[derive(Debug)]
#[non_exhaustive]
pub struct Start {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// The player's seat, from 0.
    pub seat: u32,
    /// Random bytes for this player alone, the same whenever its game is played.
    pub seed: [u8; 32],
}

/// What `choose` and `win_chances` are told. Its pointers hold until the call returns.
#[repr(C)]
#[derive(Debug)]
#[non_exhaustive]
pub struct Turn {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// The player's seat, from 0.
    pub seat: u32,
    /// The game's view.
    pub view: *const c_void,
    /// The legal moves.
    pub moves: *const c_void,
    /// Every move so far, in the games that share them.
    pub history: *const c_void,
    /// The length of `moves`: two or more for `choose`, and one or more for `win_chances`.
    pub move_count: u32,
    /// The length of `history`.
    pub history_count: u32,
    /// The CPU time allowed for this move, in nanoseconds; 0 if the user set no such clock.
    pub move_time: u64,
    /// The CPU time left for this game, in nanoseconds; 0 if the user set no such clock.
    pub time_left: u64,
}

/// What `on_event` is told. Its pointers hold until the call returns.
#[repr(C)]
#[derive(Debug)]
#[non_exhaustive]
pub struct Event {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// One of the `EVENT_` numbers. Ignore an event of a kind that you do not know.
    pub kind: u32,
    /// The seat that moved, passed, rolled or drew, from 0.
    pub seat: u32,
    /// The game's number for what was rolled or drawn, or `CHANCE_UNKNOWN`.
    pub chance: u32,
    /// The game's move, or null if the event is no move.
    pub played: *const c_void,
    /// The move's text, `pass`, or words such as `rolls 3`.
    pub text: *const c_char,
}

/// What `on_game_over` is told. Its pointers hold until the call returns.
#[repr(C)]
#[derive(Debug)]
#[non_exhaustive]
pub struct GameOver {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// The length of `scores` and of `points`.
    pub seats: u32,
    /// Each seat's share of the win.
    pub scores: *const f64,
    /// The game's own count, by seat.
    pub points: *const i32,
    /// The rule that ended the game, such as `normal` or `move_limit`.
    pub ending: *const c_char,
}

/// How a library plays one game. It may end after `choose` or any later field; the arena takes
/// what is missing as null. A null callback is skipped.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Table {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// The version of the game's view and move.
    pub game_version: u32,
    /// The game's name.
    pub game: *const c_char,
    /// The size of the game's view, in bytes.
    pub view_size: u32,
    /// The size of the game's move, in bytes.
    pub move_size: u32,
    /// Returns the index of a legal move. Required.
    pub choose: Option<
        unsafe extern "C" fn(player: *mut c_void, turn: *const Turn, failure: *mut Failure) -> u32,
    >,
    /// Returns the player of one game. Without it, every player is what `load` returned.
    pub create: Option<
        unsafe extern "C" fn(
            bot: *mut c_void,
            start: *const Start,
            failure: *mut Failure,
        ) -> *mut c_void,
    >,
    /// Frees what `create` returned.
    pub destroy: Option<unsafe extern "C" fn(player: *mut c_void, failure: *mut Failure)>,
    /// Returns what all players share, which lives as long as the process.
    pub load:
        Option<unsafe extern "C" fn(setup: *const Setup, failure: *mut Failure) -> *mut c_void>,
    /// Names what wrote the two layouts. The arena checks them only if it knows the tag.
    pub layout_tag: *const c_char,
    /// The layout of the view.
    pub view_layout: *const c_void,
    /// The layout of the move.
    pub move_layout: *const c_void,
    /// Writes the mover's chance to win after each legal move and returns 1, or returns 0 if it has
    /// no opinion. `chances` has room for `turn->move_count` numbers.
    pub win_chances: Option<
        unsafe extern "C" fn(
            player: *mut c_void,
            turn: *const Turn,
            chances: *mut f64,
            failure: *mut Failure,
        ) -> u32,
    >,
    /// Is told of every move, pass, roll and draw, before the player's next decision or its end.
    pub on_event: Option<
        unsafe extern "C" fn(player: *mut c_void, event: *const Event, failure: *mut Failure),
    >,
    /// Is told how the game ended, just before `destroy`.
    pub on_game_over: Option<
        unsafe extern "C" fn(player: *mut c_void, result: *const GameOver, failure: *mut Failure),
    >,
}

/// Gives a struct a `Default` of its size followed by zeros, and a way to read the other side's.
macro_rules! sized_zeros {
    ($($name:ident),*) => {$(
        impl Default for $name {
            #[inline]
            fn default() -> Self {
                // SAFETY: every field is a number, a raw pointer or an optional function.
                let zeros = unsafe { std::mem::zeroed() };
                Self { size: size_of::<Self>() as u32, ..zeros }
            }
        }

        impl $name {
            /// Copies a struct that an older or a newer release wrote. Fields that it lacks are zero
            /// or null, and those that this release does not know are left out.
            ///
            /// # Safety
            ///
            /// `theirs` points at as many readable bytes as its first field says.
            #[inline(always)]
            pub unsafe fn read(theirs: *const Self) -> Self {
                // SAFETY: the caller's promise, and any bytes are valid for the fields.
                unsafe { read_sized(theirs) }
            }
        }
    )*};
}
sized_zeros!(Setup, Start, Turn, Event, GameOver, Table);

/// # Safety
///
/// `theirs` points at as many bytes as the `u32` at its start says, and any bytes are a valid `T`.
#[inline(always)]
unsafe fn read_sized<T: Default>(theirs: *const T) -> T {
    // SAFETY: the caller's promise. No branch reads more than `size` bytes.
    unsafe {
        let size = theirs.cast::<u32>().read_unaligned() as usize;
        if size >= size_of::<T>() {
            return theirs.read_unaligned();
        }
        let mut ours = T::default();
        // Half of a pointer must not pass for a pointer.
        let whole_fields = size - size % align_of::<T>();
        std::ptr::copy_nonoverlapping(theirs.cast(), (&raw mut ours).cast::<u8>(), whole_fields);
        ours
    }
}

impl Default for Failure {
    fn default() -> Self {
        Self {
            kind: FAILURE_NONE,
            message: [0; MESSAGE_CAPACITY],
        }
    }
}

impl Failure {
    /// Records a failure, with as much of the message as fits.
    pub fn set(&mut self, kind: u32, message: &str) {
        self.kind = kind;
        self.message = [0; MESSAGE_CAPACITY];
        for (room, byte) in self.message.iter_mut().zip(message.bytes()) {
            *room = byte as c_char;
        }
    }

    /// The message, with any bytes that are not UTF-8 replaced.
    pub fn text(&self) -> String {
        let bytes = self.message.map(|byte| byte.to_ne_bytes()[0]);
        let end = bytes.iter().position(|&byte| byte == 0);
        String::from_utf8_lossy(&bytes[..end.unwrap_or(MESSAGE_CAPACITY)]).into_owned()
    }
}
