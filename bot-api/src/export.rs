//! The export macro, and the callbacks that put a [`Player`] behind the C interface.

use std::any::Any;
use std::cell::Cell;
use std::ffi::{CStr, CString, c_char, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, Once, PoisonError};
use std::{ptr, slice};

use games::{Chance, Game, Options, Rng};

use crate::turn::clock;
use crate::{Decline, Event, GameOver, Player, Setup, Turn, abi};

/// Makes a `cdylib` a bot. Use it once, naming the player of each game:
///
/// ```text
/// bot_api::export!(Ur => MyBot);
/// bot_api::export!(Oware => Sower, OwareAbapa => Sower, Quoridor => Builder);
/// bot_api::export!(every game => Generalist);
/// ```
#[macro_export]
macro_rules! export {
    (every game => $player:ty) => {
        $crate::export!(@tables
            $crate::games::each_game!(G => $crate::export::table::<G, $player>()));
    };
    (@tables $tables:expr) => {
        #[doc(hidden)]
        pub extern "C" fn arena_bot_table(index: u32) -> *const $crate::abi::Table {
            static TABLES: ::std::sync::LazyLock<$crate::export::Tables> =
                ::std::sync::LazyLock::new(|| $crate::export::Tables::new($tables));
            TABLES.get(index)
        }

        // A program can hold the symbol only once, and the arena compiles in several bots.
        #[allow(unexpected_cfgs)]
        const _: () = {
            #[cfg(not(feature = "compiled-into-arena"))]
            #[unsafe(export_name = "arena_bot_table")]
            extern "C" fn entry_point(index: u32) -> *const $crate::abi::Table {
                arena_bot_table(index)
            }
        };
    };
    ($($game:ty => $player:ty),+ $(,)?) => {
        $crate::export!(@tables ::std::vec![$($crate::export::table::<$game, $player>()),+]);
    };
}

/// A library's tables.
#[derive(Debug)]
pub struct Tables(Vec<abi::Table>);

// SAFETY: a table points only at code, and at data that never changes and is never freed.
unsafe impl Send for Tables {}
// SAFETY: as for `Send`.
unsafe impl Sync for Tables {}

impl Tables {
    /// Holds tables that [`table`] made.
    pub fn new(tables: Vec<abi::Table>) -> Self {
        Self(tables)
    }

    /// A table by its index, or null past the last.
    pub fn get(&self, index: u32) -> *const abi::Table {
        self.0
            .get(index as usize)
            .map_or(ptr::null(), ptr::from_ref)
    }
}

/// The table through which `P` plays `G`. It leaks the game's name, so make it once.
pub fn table<G: Game, P: Player<G>>() -> abi::Table {
    let name = CString::new(G::info().name).expect("a game's name has no zero byte");
    abi::Table {
        game_version: G::info().version,
        game: name.into_raw(),
        view_size: size_of::<G::View>() as u32,
        move_size: size_of::<G::Move>() as u32,
        choose: Some(choose::<G, P>),
        create: Some(create::<G, P>),
        destroy: Some(destroy::<P>),
        load: Some(load::<G, P>),
        win_chances: Some(win_chances::<G, P>),
        on_event: P::FOLLOWS_GAME.then_some(on_event::<G, P>),
        on_game_over: P::FOLLOWS_GAME.then_some(on_game_over::<G, P>),
        #[cfg(feature = "layout-check")]
        layout_tag: abi::LAYOUT_TAG.as_ptr(),
        #[cfg(feature = "layout-check")]
        view_layout: ptr::from_ref(<G::View as abi_stable::StableAbi>::LAYOUT).cast(),
        #[cfg(feature = "layout-check")]
        move_layout: ptr::from_ref(<G::Move as abi_stable::StableAbi>::LAYOUT).cast(),
        ..abi::Table::default()
    }
}

/// The player of one game, with its generator.
struct Seated<P> {
    player: P,
    rng: Rng,
}

thread_local! {
    /// Where this thread last panicked. A panic's payload does not say.
    static PANIC_PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

fn note_panic_places() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            PANIC_PLACE.set(info.location().map(ToString::to_string));
            print(info);
        }));
    });
}

#[cold]
fn report_panic(payload: Box<dyn Any + Send>, failure: &mut abi::Failure) {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref::<&str>().copied());
    let place = PANIC_PLACE.take().map(|place| format!(" at {place}"));
    let (text, place) = (text.unwrap_or("no message"), place.unwrap_or_default());
    failure.set(abi::FAILURE_PANIC, &format!("panicked{place}: {text}"));
}

/// Runs the bot's code, so that a panic never unwinds into the arena.
#[inline]
fn guarded<T>(failure: &mut abi::Failure, call: impl FnOnce() -> T) -> Option<T> {
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    result
        .map_err(|payload| report_panic(payload, failure))
        .ok()
}

/// # Safety
///
/// `text` is null or a C string.
unsafe fn string(text: *const c_char) -> String {
    if text.is_null() {
        return String::new();
    }
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into()
}

/// # Safety
///
/// `items` is null, or points at `count` aligned items that outlive `'a`.
#[inline(always)]
unsafe fn list<'a, T>(items: *const T, count: u32) -> &'a [T] {
    if items.is_null() {
        return &[];
    }
    // SAFETY: the caller's promise.
    unsafe { slice::from_raw_parts(items, count as usize) }
}

/// # Safety
///
/// `pairs` points at `count` pairs of C strings.
unsafe fn options(pairs: *const abi::KeyValue, count: u32) -> Options {
    (0..count as usize).fold(Options::default(), |options, index| {
        // SAFETY: the caller's promise.
        unsafe {
            let pair = *pairs.add(index);
            options.with(&string(pair.key), string(pair.value))
        }
    })
}

/// # Safety
///
/// The strings and lists of `raw` are as `abi` describes them.
#[inline(never)]
unsafe fn read_setup<G: Game>(raw: &abi::Setup) -> Result<Setup<G>, Decline> {
    // SAFETY: the caller's promise.
    let (game_options, bot_options, folder) = unsafe {
        (
            options(raw.game_options, raw.game_option_count),
            options(raw.bot_options, raw.bot_option_count),
            string(raw.folder),
        )
    };
    // A newer arena may list options that this build has never heard of.
    let known = |key: &str| G::info().options.iter().any(|spec| spec.key == key);
    let known = game_options.iter().filter(|(key, _)| known(key));
    let game = G::new(&known.fold(Options::default(), |all, (k, v)| all.with(k, v)))?;
    let mut setup = Setup::new(game, bot_options);
    if !folder.is_empty() {
        setup.folder = folder.into();
    }
    setup.move_time = clock(raw.move_time);
    setup.game_time = clock(raw.game_time);
    Ok(setup)
}

unsafe extern "C" fn load<G: Game, P: Player<G>>(
    raw: *const abi::Setup,
    failure: *mut abi::Failure,
) -> *mut c_void {
    note_panic_places();
    // SAFETY: the arena passes valid structs, whose strings and lists are as `abi` describes them.
    let (raw, failure) = unsafe { (abi::Setup::read(raw), &mut *failure) };
    let loaded = guarded(failure, || -> Result<P, Decline> {
        // SAFETY: as above.
        let mut setup = unsafe { read_setup::<G>(&raw) }?;
        let player = P::load(&mut setup)?;
        setup.refuse_unread()?;
        Ok(player)
    });
    match loaded {
        Some(Ok(player)) => return Box::into_raw(Box::new(Mutex::new(player))).cast(),
        Some(Err(reason)) => failure.set(reason.kind, &reason.to_string()),
        None => {}
    }
    ptr::null_mut()
}

unsafe extern "C" fn create<G: Game, P: Player<G>>(
    bot: *mut c_void,
    start: *const abi::Start,
    failure: *mut abi::Failure,
) -> *mut c_void {
    // SAFETY: `bot` is what `load` returned, and the arena passes valid structs.
    let (bot, start, failure) = unsafe {
        (
            &*bot.cast::<Mutex<P>>(),
            abi::Start::read(start),
            &mut *failure,
        )
    };
    let seated = guarded(failure, || {
        let mut player = bot.lock().unwrap_or_else(PoisonError::into_inner).clone();
        player.start(start.seat as usize);
        let rng = Rng::from_seed(start.seed);
        Box::new(Seated { player, rng })
    });
    seated.map_or(ptr::null_mut(), |seated| Box::into_raw(seated).cast())
}

/// Calls the player with a turn, unless it panics.
///
/// # Safety
///
/// `seated` is what `create` returned, and the rest is what the arena passed.
#[inline(always)]
unsafe fn with_turn<G: Game, P, T>(
    seated: *mut c_void,
    raw: *const abi::Turn,
    failure: *mut abi::Failure,
    call: impl FnOnce(&mut P, &mut Turn<G>) -> T,
) -> Option<T> {
    // SAFETY: the caller's promise.
    let (seated, raw, failure) = unsafe {
        (
            &mut *seated.cast::<Seated<P>>(),
            abi::Turn::read(raw),
            &mut *failure,
        )
    };
    // SAFETY: the arena has matched this table's game, version and sizes with its own, and its
    // pointers are aligned.
    let (view, moves, history) = unsafe {
        (
            raw.view.cast::<G::View>().as_ref(),
            list(raw.moves.cast(), raw.move_count),
            list(raw.history.cast(), raw.history_count),
        )
    };
    guarded(failure, || {
        let mut turn = Turn {
            seat: raw.seat as usize,
            view: view.expect("the arena passed a turn with no view"),
            moves,
            history,
            rng: &mut seated.rng,
            move_time: raw.move_time,
            time_left: raw.time_left,
        };
        call(&mut seated.player, &mut turn)
    })
}

unsafe extern "C" fn choose<G: Game, P: Player<G>>(
    seated: *mut c_void,
    raw: *const abi::Turn,
    failure: *mut abi::Failure,
) -> u32 {
    // SAFETY: the arena passes what `create` returned, and valid structs.
    let index = unsafe { with_turn(seated, raw, failure, P::choose) };
    // An index too large for the ABI must stay illegal rather than wrap.
    index.map_or(u32::MAX, |index| index.try_into().unwrap_or(u32::MAX))
}

unsafe extern "C" fn win_chances<G: Game, P: Player<G>>(
    seated: *mut c_void,
    raw: *const abi::Turn,
    room: *mut f64,
    failure: *mut abi::Failure,
) -> u32 {
    let ask = |player: &mut P, turn: &mut Turn<G>| {
        let wanted = turn.moves.len();
        let chances = player.win_chances(turn)?;
        let given = chances.len();
        assert!(
            given == wanted,
            "`win_chances` gave {given} values for {wanted} legal moves"
        );
        Some(chances)
    };
    // SAFETY: the arena passes what `create` returned, and valid structs.
    let Some(chances) = unsafe { with_turn(seated, raw, failure, ask) }.flatten() else {
        return 0;
    };
    // SAFETY: there is room for a value for each legal move, which is how many these are.
    unsafe { ptr::copy_nonoverlapping(chances.as_ptr(), room, chances.len()) };
    1
}

unsafe extern "C" fn on_event<G: Game, P: Player<G>>(
    seated: *mut c_void,
    raw: *const abi::Event,
    failure: *mut abi::Failure,
) {
    // SAFETY: the arena passes what `create` returned, and valid structs.
    let (seated, raw, failure) = unsafe {
        (
            &mut *seated.cast::<Seated<P>>(),
            abi::Event::read(raw),
            &mut *failure,
        )
    };
    // SAFETY: a move is null, or an aligned move of this table's game.
    let played = unsafe { raw.played.cast::<G::Move>().as_ref() };
    let seat = raw.seat as usize;
    let event = match (raw.kind, played) {
        (abi::EVENT_MOVE, Some(&played)) => Event::Move { seat, played },
        (abi::EVENT_PASS, _) => Event::Pass { seat },
        (abi::EVENT_CHANCE, _) => Event::Chance {
            seat,
            result: raw.chance.try_into().ok().map(Chance),
        },
        _ => return,
    };
    guarded(failure, || seated.player.on_event(event));
}

unsafe extern "C" fn on_game_over<G: Game, P: Player<G>>(
    seated: *mut c_void,
    raw: *const abi::GameOver,
    failure: *mut abi::Failure,
) {
    // SAFETY: the arena passes what `create` returned, and valid structs.
    let (seated, raw, failure) = unsafe {
        (
            &mut *seated.cast::<Seated<P>>(),
            abi::GameOver::read(raw),
            &mut *failure,
        )
    };
    // SAFETY: the lists and the string are as `abi` describes them.
    let (scores, points, ending) = unsafe {
        (
            list(raw.scores, raw.seats),
            list(raw.points, raw.seats),
            string(raw.ending),
        )
    };
    let result = GameOver::new(scores, points, &ending);
    guarded(failure, || seated.player.on_game_over(result));
}

unsafe extern "C" fn destroy<P>(seated: *mut c_void, failure: *mut abi::Failure) {
    // SAFETY: `seated` is what `create` returned, and the arena destroys it once.
    let (seated, failure) = unsafe { (Box::from_raw(seated.cast::<Seated<P>>()), &mut *failure) };
    guarded(failure, || drop(seated));
}
