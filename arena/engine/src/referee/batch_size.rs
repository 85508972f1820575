//! How many games a bot plays at once.
//!
//! A round trip to a child costs as much as a thousand cheap decisions, so cheap bots need large
//! batches. But a fault throws away every live game, and many large players overflow the cache.

use std::time::Duration;

use arena_seat::Seat;

use super::clock::Clock;

/// With every seat in this process there is no round trip, and more games only fill the cache.
pub const MAX_LOCAL_GAMES: usize = 256;
/// Past this many games, even the cheapest bots lose more to cache misses than they save in round trips.
const MAX_GROWN_GAMES: usize = 2048;
/// A batch this long already hides the cost of its round trip.
const LONG_BATCH: Duration = Duration::from_millis(1);
/// One call of a network can take longer than that for a single row, and little more for hundreds.
const LONG_BATCH_OF_ARRAYS: Duration = Duration::from_millis(50);
/// Beyond this many bytes of players, cache misses cost more than round trips.
const PLAYERS_MEMORY: u64 = 16 << 20;

#[derive(Clone, Copy, Debug)]
pub struct BatchSize {
    games: usize,
    max_games: usize,
    /// Games finished since the bot's last interruption. No more than that are put at risk.
    clean_games: usize,
    /// How often it has started over.
    restarts: u32,
}

impl BatchSize {
    /// Starts at one game and grows, or starts at the size that the user chose and never passes it.
    pub fn new(batch: Option<usize>) -> Self {
        Self {
            games: batch.unwrap_or(1),
            max_games: batch.unwrap_or(MAX_GROWN_GAMES),
            clean_games: 0,
            restarts: 0,
        }
    }

    pub fn games(&self) -> usize {
        self.games
    }

    pub(super) fn count_game(&mut self) {
        self.clean_games += 1;
    }

    /// After an interruption.
    pub fn start_over(&mut self) {
        (self.games, self.clean_games) = (1, 0);
        self.restarts += 1;
    }

    /// Takes in what one worker learnt, while others may have changed this too. The worker's copy
    /// went from `before` to `after`. An interruption elsewhere in the meantime outweighs it.
    pub fn merge(&mut self, before: Self, after: Self) {
        self.max_games = self.max_games.min(after.max_games);
        if self.restarts == before.restarts {
            self.clean_games += after.clean_games - before.clean_games;
            if after.games != before.games {
                self.games = after.games;
            }
        }
        self.games = self.games.min(self.max_games);
    }

    /// Learns from a batch that took `spent` while `live` games were on.
    pub(super) fn adapt(
        &mut self,
        live: usize,
        spent: Duration,
        clock: &Clock,
        seat: &mut dyn Seat,
    ) {
        let (long, memory) = if seat.abilities().takes_arrays {
            (LONG_BATCH_OF_ARRAYS, u64::MAX)
        } else {
            (LONG_BATCH, PLAYERS_MEMORY)
        };
        let long = clock.move_time().map_or(long, |limit| long.min(limit / 8));
        let doubled = (2 * self.games).min(self.max_games);
        if clock.may_hide_late_move(4 * spent) {
            // A bot that comes near its clock would make ever larger batches suspect.
            self.max_games = self.max_games.min(live.div_ceil(2));
            self.games = self.games.min(self.max_games);
        } else if spent > 4 * long {
            self.games = self.games.min(live.div_ceil(2));
        } else if spent < long
            && live >= self.games
            && (self.games + 1..=self.clean_games).contains(&doubled)
        {
            if 2 * seat.memory_growth() < memory.min(clock.memory() / 4) {
                self.games = doubled
            } else {
                self.max_games = self.games
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_workers_growth_does_not_undo_anothers_interruption() {
        let before = BatchSize::new(None);
        let after = BatchSize {
            games: 64,
            clean_games: 100,
            ..before
        };
        let (mut calm, mut interrupted) = (before, before);
        interrupted.start_over();
        for shared in [&mut calm, &mut interrupted] {
            shared.merge(before, after);
            shared.merge(
                before,
                BatchSize {
                    clean_games: 5,
                    ..before
                },
            );
        }
        assert_eq!((calm.games, calm.clean_games), (64, 105));
        assert_eq!((interrupted.games, interrupted.clean_games), (1, 0));
    }
}
