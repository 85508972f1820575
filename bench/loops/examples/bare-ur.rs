//! The least that a game of Ur between random players can cost: `bare-ur COUNT`.
//!
//! It keeps nothing but the board, in registers, so tokens have no numbers and moves no list. Build
//! it with `-C target-cpu=native`.

use std::hint::select_unpredictable;

use games::{Random, Rng};

/// Bit `n` of a side's mask is a token that has come `n` steps, so tile `t` is bit `t + 1`.
const ON_BOARD: u32 = 0x7ffe;
const SHARED: u32 = 0x1fe0;
const SAFE: u32 = 1 << 8;
const ROSETTES: u32 = 1 << 4 | 1 << 8 | 1 << 14;

#[derive(Clone, Copy)]
struct Side {
    board: u32,
    waiting: u32,
}

impl Side {
    fn either(first: bool, a: Self, b: Self) -> Self {
        Self {
            board: select_unpredictable(first, a.board, b.board),
            waiting: select_unpredictable(first, a.waiting, b.waiting),
        }
    }
}

/// Set bit number `index` of a mask, alone; 0 if it has too few.
#[cfg(target_feature = "bmi2")]
fn nth_bit(mask: u32, index: u32) -> u32 {
    // SAFETY: the build is for processors that have the instruction.
    unsafe { std::arch::x86_64::_pdep_u32(1 << index, mask) }
}

#[cfg(not(target_feature = "bmi2"))]
fn nth_bit(mask: u32, index: u32) -> u32 {
    let rest = (0..index).fold(mask, |rest, _| rest & rest.wrapping_sub(1));
    rest & rest.wrapping_neg()
}

/// The rolls of one game.
fn play(rng: &mut Rng) -> u64 {
    let [mut mover, mut other] = [Side {
        board: 0,
        waiting: 7,
    }; 2];
    let mut rolls = 0;
    loop {
        rolls += 1;
        let bits = rng.bits(32);
        let roll = (bits & 15).count_ones();
        let open = 0xfffe & !(mover.board | other.board & SAFE);
        let landings = mover.board << roll & open;
        // The tokens on the board are numbered first, and then each waiting one.
        let (advances, entry) = (landings.count_ones(), 1 << roll & open);
        let entries = select_unpredictable(entry != 0, mover.waiting, 0);
        let picked = ((bits >> 4) * (advances + entries)) >> 28;
        let advance = nth_bit(landings, picked);
        let enters = (picked >= advances) & (entries != 0);
        let landing = select_unpredictable(enters, entry, advance);

        mover.board = (mover.board ^ advance >> roll | landing) & ON_BOARD;
        mover.waiting -= u32::from(enters);
        if mover.board | mover.waiting == 0 {
            return rolls;
        }
        let taken = other.board & SHARED & landing;
        other.board ^= taken;
        other.waiting += u32::from(taken != 0);
        let again = landing & ROSETTES != 0;
        (mover, other) = (
            Side::either(again, mover, other),
            Side::either(again, other, mover),
        );
    }
}

fn main() {
    let games = std::env::args().nth(1).and_then(|word| word.parse().ok());
    let games: u64 = games.expect("usage: bare-ur COUNT");
    let mut rng = Rng::from_number(1);
    let rolls: u64 = (0..games).map(|_| play(&mut rng)).sum();
    println!("{:.2} turns a game", rolls as f64 / games as f64);
}

#[test]
fn games_are_as_long_as_the_rules_make_them() {
    let mut rng = Rng::from_number(1);
    let rolls: u64 = (0..20_000).map(|_| play(&mut rng)).sum();
    assert!((rolls as f64 / 20_000.0 - 169.1).abs() < 0.6, "{rolls}");
}
