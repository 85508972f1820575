//! The callbacks that put a [`Game`] behind the C interface.
//!
//! Each relies on the arena to pass what [`abi::Table`] describes, and as games only those that
//! these callbacks returned.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::{ptr, slice};

use abi_stable::StableAbi;
use bytemuck::{Pod, bytes_of, pod_read_unaligned};
use games::{Chance, Game, Options, Phase, Random};
use serde_json::{Value, json};

use crate::abi::{self, PANICKED};
use crate::question::{About, Question};

/// The table of a game. One that is beyond a limit does not compile.
pub const fn table<G: Game>() -> abi::Table {
    assert!(
        size_of::<G::View>() <= abi::MAX_VIEW_SIZE,
        "a view has at most 2,048 bytes"
    );
    assert!(
        matches!(size_of::<G::Move>(), 1..=abi::MAX_MOVE_SIZE),
        "a move has 1 to 8 bytes"
    );
    assert!(
        align_of::<G::View>() <= 8,
        "a view is aligned to at most 8 bytes"
    );
    assert!(
        matches!(G::MAX_MOVES, 1..=abi::MAX_MOVES),
        "MAX_MOVES is from 1 to 8,192"
    );
    assert!(matches!(G::CODE_BITS, 1..=32), "CODE_BITS is from 1 to 32");
    abi::Table {
        size: size_of::<abi::Table>() as u32,
        version: abi::VERSION,
        layout_tag: abi::LAYOUT_TAG.as_ptr(),
        view_layout: ptr::from_ref(<G::View as StableAbi>::LAYOUT).cast(),
        move_layout: ptr::from_ref(<G::Move as StableAbi>::LAYOUT).cast(),
        ask: ask::<G>,
        from_view: from_view::<G>,
        copy: copy::<G>,
        destroy: destroy::<G>,
        read: read::<G>,
        step: step::<G>,
        write_moves: write_moves::<G>,
        write_view: write_view::<G>,
        sample_chance: sample_chance::<G>,
        encode: encode::<G>,
    }
}

thread_local! {
    static LAST_PANIC: RefCell<String> = const { RefCell::new(String::new()) };
    /// Where this thread last panicked. A panic's payload does not say.
    static PANIC_PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// The arena reports a panic, so the library's own copy of the standard hook must not print it.
fn note_panics_quietly() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        panic::set_hook(Box::new(|info| {
            PANIC_PLACE.set(info.location().map(|place| format!(" at {place}")));
        }));
    });
}

/// Runs the game's code, so that a panic never unwinds into the arena.
#[inline(always)]
fn guarded<T>(if_panicked: T, call: impl FnOnce() -> T) -> T {
    panic::catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|payload| {
        let place = PANIC_PLACE.take().unwrap_or_default();
        LAST_PANIC.set(format!(
            "panicked{place}: {}",
            crate::panic_message(&*payload)
        ));
        if_panicked
    })
}

fn boxed<G>(game: G) -> *mut c_void {
    Box::into_raw(Box::new(game)).cast()
}

#[inline(always)]
fn padded(legal: impl Pod) -> u64 {
    let mut bytes = [0; abi::MAX_MOVE_SIZE];
    bytes[..size_of_val(&legal)].copy_from_slice(bytes_of(&legal));
    u64::from_ne_bytes(bytes)
}

#[inline(always)]
fn unpadded<M: Pod>(legal: u64) -> M {
    pod_read_unaligned(&legal.to_ne_bytes()[..size_of::<M>()])
}

struct ArenaDice(abi::Dice);

impl Random for ArenaDice {
    #[inline]
    fn bits(&mut self, count: u32) -> u32 {
        assert!((1..=32).contains(&count), "`bits` gives 1 to 32 bits");
        // SAFETY: this lives only during the callback that was given the dice.
        unsafe { (self.0.bits)(self.0.context, count) }
    }
}

fn about<G: Game>() -> About {
    let options = G::OPTIONS.iter();
    About {
        name: G::NAME.to_owned(),
        version: G::VERSION,
        summary: G::SUMMARY.to_owned(),
        options: options
            .map(|spec| [spec.key, spec.default, spec.help].map(str::to_owned))
            .collect(),
        has_chance: G::HAS_CHANCE,
        shares_history: G::SHARES_HISTORY,
        is_simultaneous: G::SIMULTANEOUS,
        max_moves: G::MAX_MOVES,
        code_bits: G::CODE_BITS,
        view_size: size_of::<G::View>(),
        move_size: size_of::<G::Move>(),
    }
}

/// The answer to a question. A game that the question makes goes into `made`.
fn answer<G: Game>(game: Option<&G>, question: Question, made: &mut Option<G>) -> Value {
    let game = || game.expect("this question needs a game");
    let keep = |game| *made = Some(game);
    match question {
        Question::About => json!(about::<G>()),
        Question::LastPanic => json!(LAST_PANIC.take()),
        Question::New(pairs) => {
            let options = pairs
                .iter()
                .fold(Options::default(), |all, (k, v)| all.with(k, v));
            json!(G::new(&options).map(keep).err())
        }
        Question::MoveText(legal) => json!(unpadded::<G::Move>(legal).to_string()),
        Question::MoveFields(legal) => json!(unpadded::<G::Move>(legal)),
        Question::ViewFields(bytes) => json!(G::read_view(&bytes)),
        Question::WithPosition(text) => {
            json!(
                game()
                    .with_position(&text)
                    .map(keep)
                    .err()
                    .map(|error| error.rule)
            )
        }
        Question::ParseMove(text) => {
            json!(
                game()
                    .parse_move(&text)
                    .map(padded)
                    .map_err(|error| error.rule)
            )
        }
        Question::Options => json!(game().options().iter().collect::<Vec<_>>()),
        Question::OpeningMoves => json!(game().opening_moves()),
        Question::Chances => {
            let mut chances = Vec::new();
            game().for_each_chance(|chance, probability| {
                assert!(probability.is_finite(), "a probability is {probability}");
                chances.push((chance.0, probability));
            });
            json!(chances)
        }
        Question::ChanceTaker(seat) => json!(game().chance_taker(seat)),
        Question::DescribeChance(chance, viewer) => {
            json!(game().describe_chance(Chance(chance), viewer))
        }
        Question::Position => json!(game().position()),
        Question::Draw(viewer) => json!(game().draw(viewer)),
        Question::Picture => json!(game().picture()),
    }
}

unsafe extern "C" fn ask<G: Game>(
    game: *const c_void,
    exchange: *const abi::Exchange,
) -> *mut c_void {
    note_panics_quietly();
    // SAFETY: see the module's comment.
    let (game, exchange) = unsafe { (game.cast::<G>().as_ref(), &*exchange) };
    // SAFETY: as above.
    let question = unsafe { slice::from_raw_parts(exchange.question, exchange.length) };
    guarded(ptr::null_mut(), || {
        let question = serde_json::from_slice(question);
        let question = question.expect("the arena is newer than the game; build the game again");
        let mut made = None;
        let json = answer(game, question, &mut made).to_string();
        // SAFETY: the exchange holds until this callback returns.
        unsafe { (exchange.answer)(exchange.context, json.as_ptr(), json.len()) };
        made.map_or(ptr::null_mut(), boxed)
    })
}

unsafe extern "C" fn from_view<G: Game>(
    view: *const u8,
    seat: u32,
    history: *const u64,
    history_count: usize,
    dice: abi::Dice,
) -> *mut c_void {
    // SAFETY: see the module's comment.
    let (view, history) = unsafe {
        (
            view.cast::<G::View>().read_unaligned(),
            slice::from_raw_parts(history, history_count),
        )
    };
    guarded(ptr::null_mut(), || {
        let history: Vec<G::Move> = history.iter().copied().map(unpadded).collect();
        boxed(G::from_view(
            &view,
            seat as usize,
            &history,
            &mut ArenaDice(dice),
        ))
    })
}

unsafe extern "C" fn copy<G: Game>(game: *const c_void, into: *mut c_void) -> *mut c_void {
    // SAFETY: see the module's comment.
    let (game, target) = unsafe { (&*game.cast::<G>(), into.cast::<G>().as_mut()) };
    guarded(ptr::null_mut(), || match target {
        Some(target) => {
            target.clone_from(game);
            into
        }
        None => boxed(game.clone()),
    })
}

unsafe extern "C" fn destroy<G: Game>(game: *mut c_void) {
    // SAFETY: see the module's comment. The arena frees a game once.
    let game = unsafe { Box::from_raw(game.cast::<G>()) };
    guarded((), || drop(game));
}

#[inline(always)]
fn phase_number(game: &impl Game) -> u64 {
    match game.phase() {
        Phase::Move(seat) => abi::PHASE_MOVE + u64::from(seat as u32),
        Phase::Chance(seat) => abi::PHASE_CHANCE + u64::from(seat as u32),
        Phase::Over => abi::PHASE_OVER,
    }
}

unsafe extern "C" fn read<G: Game>(game: *const c_void, what: u32, argument: u32) -> u64 {
    // SAFETY: see the module's comment.
    let game = unsafe { &*game.cast::<G>() };
    guarded(PANICKED, || match what {
        abi::READ_PHASE => phase_number(game),
        abi::READ_SEATS => game.seats() as u64,
        abi::READ_OUTCOME => game.outcome().map_or(0, |outcome| {
            let ending = abi::ENDINGS
                .iter()
                .position(|&known| known == outcome.ending);
            (ending.unwrap_or(0) as u64) << 32 | u64::from(outcome.winners)
        }),
        abi::READ_POINTS => game.points(argument as usize).cast_unsigned().into(),
        abi::READ_SEATS_AT_ONCE => game.seats_at_once().into(),
        _ => panic!("the arena asked for number {what}; build the game again"),
    })
}

unsafe extern "C" fn step<G: Game>(game: *mut c_void, what: u32, argument: u64) -> u64 {
    // SAFETY: see the module's comment.
    let game = unsafe { &mut *game.cast::<G>() };
    guarded(PANICKED, || {
        match what {
            abi::STEP_PLAY => game.play(unpadded(argument)),
            abi::STEP_PASS => game.pass(),
            abi::STEP_RESOLVE => game.resolve(Chance(argument as u16)),
            _ => panic!("the arena asked for step {what}; build the game again"),
        }
        phase_number(game)
    })
}

unsafe extern "C" fn write_moves<G: Game>(
    game: *const c_void,
    out: *mut u64,
    distinct: bool,
) -> u64 {
    // SAFETY: see the module's comment.
    let (game, out) = unsafe {
        (
            &*game.cast::<G>(),
            slice::from_raw_parts_mut(out, G::MAX_MOVES),
        )
    };
    fn unpadded_room<G: Game>(out: &mut [u64]) -> &mut [G::Move] {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(out);
        bytemuck::cast_slice_mut(&mut bytes[..G::MAX_MOVES * size_of::<G::Move>()])
    }
    guarded(PANICKED, || {
        let count = if distinct {
            game.write_distinct_moves(unpadded_room::<G>(out))
        } else {
            game.write_moves(unpadded_room::<G>(out))
        };
        assert!(
            count <= G::MAX_MOVES,
            "{count} legal moves are more than MAX_MOVES"
        );
        // From the last, so that padding a move overwrites none that is still to be padded.
        for index in (0..count).rev() {
            out[index] = padded(unpadded_room::<G>(out)[index]);
        }
        count as u64
    })
}

unsafe extern "C" fn write_view<G: Game>(game: *const c_void, out: *mut u8) -> u64 {
    // SAFETY: see the module's comment.
    let (game, out) = unsafe {
        (
            &*game.cast::<G>(),
            slice::from_raw_parts_mut(out, size_of::<G::View>()),
        )
    };
    guarded(PANICKED, || {
        game.write_view(out);
        0
    })
}

unsafe extern "C" fn sample_chance<G: Game>(game: *const c_void, dice: abi::Dice) -> u64 {
    // SAFETY: see the module's comment.
    let game = unsafe { &*game.cast::<G>() };
    guarded(PANICKED, || {
        game.sample_chance(&mut ArenaDice(dice)).0.into()
    })
}

unsafe extern "C" fn encode<G: Game>(legal: u64) -> u64 {
    guarded(PANICKED, || G::encode(unpadded(legal)).into())
}
