//! A bot built today, called as arenas of other releases would call it. The structs here are the
//! first release's, written out so that they cannot follow `abi`.

use std::ffi::{c_char, c_void};
use std::mem::offset_of;
use std::ptr;

use bot_api::games::oware_abapa::OwareAbapa;
use bot_api::games::{Game, Options};
use bot_api::{Decline, Player, Setup, Turn, abi};

/// Answers with a digit for each thing that it was told.
#[derive(Clone)]
struct Echo(usize);

impl Player<OwareAbapa> for Echo {
    fn load(setup: &mut Setup<OwareAbapa>) -> Result<Self, Decline> {
        let has_folder = setup.folder() != std::path::Path::new(".");
        Ok(Self(digits([has_folder, setup.game_time().is_some()])))
    }

    fn start(&mut self, seat: usize) {
        self.0 = 10 * self.0 + seat;
    }

    fn choose(&mut self, turn: &mut Turn<OwareAbapa>) -> usize {
        100 * self.0 + digits([turn.move_time().is_some(), turn.time_left().is_some()])
    }
}

fn digits(facts: [bool; 2]) -> usize {
    10 * usize::from(facts[0]) + usize::from(facts[1])
}

bot_api::export!(OwareAbapa => Echo);

#[repr(C)]
struct FirstSetup {
    size: u32,
    seats: u32,
    options: [*const c_void; 2],
    option_counts: [u32; 2],
    folder: *const c_char,
    move_time: u64,
    game_time: u64,
}

#[repr(C)]
struct FirstStart {
    size: u32,
    seat: u32,
    seed: [u8; 32],
}

#[repr(C)]
struct FirstTurn {
    size: u32,
    seat: u32,
    view: *const c_void,
    moves: *const c_void,
    history: *const c_void,
    move_count: u32,
    history_count: u32,
    move_time: u64,
    time_left: u64,
}

type FirstFailure = [u32; 256];

#[repr(C)]
struct FirstTable {
    size: u32,
    game_version: u32,
    game: *const c_char,
    view_size: u32,
    move_size: u32,
    choose: unsafe extern "C" fn(*mut c_void, *const FirstTurn, *mut FirstFailure) -> u32,
    create: unsafe extern "C" fn(*mut c_void, *const FirstStart, *mut FirstFailure) -> *mut c_void,
    destroy: unsafe extern "C" fn(*mut c_void, *mut FirstFailure),
    load: unsafe extern "C" fn(*const FirstSetup, *mut FirstFailure) -> *mut c_void,
    layouts: [*const c_void; 3],
}

/// A struct, and bytes after it that only a later release would understand.
#[repr(C)]
struct Padded<T>(T, [u8; 64]);

fn padded<T>(value: T) -> Padded<T> {
    Padded(value, [0xff; 64])
}

/// Plays one decision with structs that claim these sizes, and gives the answer and the failure.
fn play([setup_size, start_size, turn_size]: [usize; 3]) -> (u32, u32) {
    let game = OwareAbapa::new(&Options::default()).unwrap();
    let (view, moves) = (game.view(), game.moves());
    let setup = padded(FirstSetup {
        size: setup_size as u32,
        seats: 2,
        options: [ptr::null(); 2],
        option_counts: [0; 2],
        folder: c"bots".as_ptr(),
        move_time: 5,
        game_time: 5,
    });
    let start = padded(FirstStart {
        size: start_size as u32,
        seat: 1,
        seed: [7; 32],
    });
    let turn = padded(FirstTurn {
        size: turn_size as u32,
        seat: 1,
        view: ptr::from_ref(&view).cast(),
        moves: moves.as_ptr().cast(),
        history: moves.as_ptr().cast(),
        move_count: moves.len() as u32,
        history_count: 0,
        move_time: 5,
        time_left: 5,
    });
    let mut failure = [0; 256];
    // SAFETY: a table begins with the first release's fields, and each struct is at least as long
    // as it claims.
    unsafe {
        let table = &*arena_bot_table(0).cast::<FirstTable>();
        assert!(table.size as usize > size_of::<FirstTable>());
        let bot = (table.load)(ptr::from_ref(&setup).cast(), &mut failure);
        let player = (table.create)(bot, ptr::from_ref(&start).cast(), &mut failure);
        let answer = (table.choose)(player, ptr::from_ref(&turn).cast(), &mut failure);
        let kind = std::mem::take(&mut failure[0]);
        (table.destroy)(player, &mut failure);
        (answer, kind)
    }
}

const FIRST: [usize; 3] = [
    size_of::<FirstSetup>(),
    size_of::<FirstStart>(),
    size_of::<FirstTurn>(),
];

#[test]
fn a_new_bot_plays_in_the_first_releases_arena() {
    assert_eq!(play(FIRST), (11111, abi::FAILURE_NONE));
}

#[test]
fn fields_of_a_later_release_are_ignored() {
    assert_eq!(
        play(FIRST.map(|size| size + 64)),
        (11111, abi::FAILURE_NONE)
    );
}

#[test]
fn nothing_past_a_structs_size_is_read() {
    let [setup, start, turn] = FIRST;
    for (sizes, answer) in [
        ([offset_of!(FirstSetup, game_time), start, turn], 10111),
        ([offset_of!(FirstSetup, folder) + 4, start, turn], 111),
        ([setup, offset_of!(FirstStart, seat), turn], 11011),
        ([setup, start, offset_of!(FirstTurn, time_left)], 11110),
        ([setup, start, offset_of!(FirstTurn, move_time)], 11100),
    ] {
        assert_eq!(play(sizes), (answer, abi::FAILURE_NONE), "{sizes:?}");
    }
    let no_view = [setup, start, offset_of!(FirstTurn, view)];
    assert_eq!(play(no_view), (u32::MAX, abi::FAILURE_PANIC));
}
