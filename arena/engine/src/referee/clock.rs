//! One seat's clocks.

use std::time::Duration;

use arena_core::limits::{Allowance, Limits};
use arena_seat::wire::Request;

/// `only`, in these methods, is the request of a batch of one.
pub struct Clock {
    limits: Limits,
    /// `None` if the bot is only told its clocks, and not held to them.
    enforced: Option<Allowance>,
    time_left: Option<Duration>,
}

impl Clock {
    pub fn new(limits: Limits, enforced: Option<Allowance>) -> Self {
        Self {
            limits,
            enforced,
            time_left: limits.game_time,
        }
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.time_left
    }

    /// The user's limit on a move, if it is enforced.
    pub fn move_time(&self) -> Option<Duration> {
        self.enforced.and(self.limits.move_time)
    }

    pub fn memory(&self) -> u64 {
        self.enforced
            .map_or(u64::MAX, |allowance| allowance.memory())
    }

    /// The CPU time that any one request of a batch may take. A bot that `takes_arrays` answers them
    /// all in one call.
    pub fn allowance(&self, only: Option<&Request>, takes_arrays: bool) -> Duration {
        match (self.enforced, only) {
            (None, _) => Duration::MAX,
            (Some(allowance), Some(Request::Choose(_))) => allowance.for_move(self.time_left),
            (Some(allowance), None) if !takes_arrays => allowance.for_move(None),
            (Some(allowance), _) => allowance.for_player(),
        }
    }

    pub fn charge(&mut self, only: Option<&Request>, spent: Duration) {
        self.time_left = match only {
            Some(Request::Choose(_)) => self
                .time_left
                .map(|left| self.limits.left_after(left, spent)),
            _ => self.limits.game_time,
        };
    }

    /// A batch that took no longer than one move may holds no late move.
    pub fn may_hide_late_move(&self, spent: Duration) -> bool {
        self.move_time().is_some_and(|limit| spent > limit)
    }
}
