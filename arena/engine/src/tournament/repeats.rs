//! Finds the games that only repeat an earlier one, and so say nothing new.

use std::hash::BuildHasher;

use arena_core::record::GameRecord;
use arena_run::Settings;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Each table remembers this many games, and compares later ones with those.
const REMEMBERED: usize = 1 << 16;
/// Once all tables together remember this many, which take some 60 MB, each stops at the fewer.
const REMEMBERED_IN_ALL: usize = 1 << 22;
const FEWEST_REMEMBERED: usize = 1 << 8;

/// For games without chance, where the moves are the whole game.
#[derive(Default)]
pub struct RepeatFinder {
    /// By a hash of the bots, in any order.
    tables: FxHashMap<u64, Seen>,
    remembered: usize,
}

#[derive(Default)]
struct Seen {
    games: FxHashSet<u64>,
    repeats: usize,
}

impl RepeatFinder {
    /// `None` where dice or draws make each deal another game.
    pub fn of(settings: &Settings) -> Option<Self> {
        (!settings.has_chance).then(Self::default)
    }

    /// Whether these bots, in these seats, have played the same moves before. A forfeit is no repeat.
    pub fn is_repeat(&mut self, bots: &[usize], record: &GameRecord) -> bool {
        // Two tables with one sum would only share their room, as a game's hash holds its bots.
        let mixed = |bot: &usize| FxBuildHasher.hash_one(bot).wrapping_pow(2);
        let table = bots.iter().map(mixed).fold(0, u64::wrapping_add);
        let seen = self.tables.entry(table).or_default();
        let known = seen.games.len();
        let is_full = known >= REMEMBERED
            || known >= FEWEST_REMEMBERED && self.remembered >= REMEMBERED_IN_ALL;
        // Quick bots whose games hardly ever repeat need not pay for the search.
        if record.at_fault.is_some() || is_full && 1000 * seen.repeats < known {
            return false;
        }
        let game = FxBuildHasher.hash_one((bots, record.turns, record.packed_moves()));
        let is_repeat = if is_full {
            seen.games.contains(&game)
        } else {
            !seen.games.insert(game)
        };
        self.remembered += seen.games.len() - known;
        seen.repeats += usize::from(is_repeat);
        is_repeat
    }
}
