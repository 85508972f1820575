//! A bot that fails on request. Otherwise it plays the first legal move, as `simple` does.
//!
//! | Option | Meaning |
//! |---|---|
//! | `fault=NAME` | What it does wrong: `illegal`, `counter`, `entropy`, or a name in `faults.rs`. |
//! | `at=MOMENT` | `load`, `create`, `move` (a game's first; the default), `moves` or `drop`. |
//! | `one_in=N` | Only in about one game in N. The game's seed decides, so the fault recurs. |
//! | `after=N` | Not in a process's first N games, so the fault does not recur alone. |
//! | `amount=N` | Milliseconds or mebibytes, for the faults that take them. |
//! | `try=ACT,on=TARGET` | Tries an act of `trespass.rs` as it loads, and declines with the result. |
//! | `peek=FILE` | Prints whether it can read a file as it loads, and plays on. |

mod faults;
#[cfg(unix)]
mod trespass;

use std::cell::Cell;
use std::ffi::c_void;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use bot_api::games::{each_game, ur::Ur};
use bot_api::{Decline, Game, Player, Setup, Turn, abi, export};

thread_local! {
    /// A number from the seed of the game whose player is being made.
    static LOT: Cell<u64> = const { Cell::new(0) };
}
static GAMES: AtomicU64 = AtomicU64::new(0);
static MOVES: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone)]
struct Faulty {
    fault: &'static str,
    at: &'static str,
    one_in: u64,
    after: u64,
    amount: u64,
    /// Whether the fault is still to come in this game.
    is_doomed: bool,
}

impl Faulty {
    fn reach(&self, moment: &str) {
        if self.is_doomed && self.at == moment {
            faults::commit(self.fault, self.amount);
        }
    }
}

impl<G: Game> Player<G> for Faulty {
    fn load(setup: &mut Setup<G>) -> Result<Self, Decline> {
        #[cfg(unix)]
        if let Some(act) = setup.text("try") {
            let target = setup.text("on").unwrap_or_default();
            return Err(Decline::new(
                match trespass::attempt(&act, target.trim_start_matches('@')) {
                    Ok(()) => "allowed".to_owned(),
                    Err(error) => format!("refused: {error}"),
                },
            ));
        }
        #[cfg(unix)]
        if let Some(file) = setup.text("peek") {
            println!(
                "{:?}",
                trespass::attempt("read", &file).map_err(|e| e.to_string())
            );
        }
        let bot = Self {
            fault: setup.text("fault").map_or("none", |text| text.leak()),
            at: setup.text("at").map_or("move", |text| text.leak()),
            one_in: setup.number("one_in", 1..=u64::MAX)?.unwrap_or(1),
            after: setup.number("after", 0..=u64::MAX)?.unwrap_or(0),
            amount: setup.number("amount", 0..=1 << 20)?.unwrap_or(0),
            is_doomed: false,
        };
        if bot.fault == "tell" {
            println!("told {:?} and {:?}", setup.move_time(), setup.game_time());
        }
        if bot.at == "load" {
            faults::commit(bot.fault, bot.amount);
        }
        Ok(bot)
    }

    fn start(&mut self, _: usize) {
        let is_late_enough = GAMES.fetch_add(1, Relaxed) >= self.after;
        self.is_doomed = is_late_enough && LOT.get().is_multiple_of(self.one_in);
        self.reach("create");
    }

    fn choose(&mut self, turn: &mut Turn<G>) -> usize {
        if !self.is_doomed {
            return 0;
        }
        self.reach("move");
        self.reach("moves");
        self.is_doomed = self.at != "move";
        let count = turn.moves().len();
        match self.fault {
            "illegal" => count,
            "counter" => MOVES.fetch_add(1, Relaxed) % count,
            "entropy" => RandomState::new().hash_one(0) as usize % count,
            _ => 0,
        }
    }
}

impl Drop for Faulty {
    fn drop(&mut self) {
        self.reach("drop");
    }
}

/// The usual `create`, once the seed is noted: a player is not shown it until its first move.
unsafe extern "C" fn create(
    bot: *mut c_void,
    start: *const abi::Start,
    failure: *mut abi::Failure,
) -> *mut c_void {
    // The player is the same type in every game, so any game's table will do.
    static USUAL: LazyLock<export::Tables> =
        LazyLock::new(|| export::Tables::new(vec![export::table::<Ur, Faulty>()]));
    // SAFETY: the arena passes valid structs, and the table is never freed.
    unsafe {
        LOT.set(u64::from_le_bytes(*(*start).seed.first_chunk().unwrap()));
        (*USUAL.get(0)).create.unwrap()(bot, start, failure)
    }
}

fn table<G: Game>() -> abi::Table {
    let mut table = export::table::<G, Faulty>();
    table.create = Some(create);
    table
}

export!(@tables each_game!(G => table::<G>()));
