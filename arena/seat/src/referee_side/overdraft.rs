//! Holds a bot to its game's time where the system's clock is coarse.
//!
//! A move may pass the time that is left by the clock's error. If that were forgiven at each move,
//! a bot with no time left could play on for ever in moves that are shorter than the error.

use std::time::Duration;

/// What a bot has spent beyond its game's time, and has not yet been charged.
pub struct Overdraft {
    limit: Duration,
    owed: Duration,
}

impl Overdraft {
    pub fn new(limit: Duration) -> Self {
        let owed = Duration::ZERO;
        Self { limit, owed }
    }

    pub fn clear(&mut self) {
        self.owed = Duration::ZERO;
    }

    /// What to charge for a move that took `spent` with `left` on the clock. `None` past the limit.
    pub fn charge(&mut self, spent: Duration, left: Duration) -> Option<Duration> {
        let due = spent + self.owed;
        self.owed = due.saturating_sub(left);
        (self.owed <= self.limit).then(|| due - self.owed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What each move is charged, from its time and the time left, all in milliseconds.
    fn charges(moves: &[(u64, u64)]) -> Vec<Option<u128>> {
        let time = Duration::from_millis;
        let mut overdraft = Overdraft::new(time(32));
        let charge = |&(spent, left): &_| overdraft.charge(time(spent), time(left));
        let charged = moves.iter().map(charge);
        charged.map(|time| Some(time?.as_millis())).collect()
    }

    #[test]
    fn short_moves_with_no_time_left_add_up_to_a_forfeit() {
        let moves = [(16, 20), (16, 4), (16, 0), (16, 0)];
        assert_eq!(charges(&moves), [Some(16), Some(4), Some(0), None]);
    }

    #[test]
    fn an_increment_pays_back_what_a_tick_overcharged() {
        let moves = [(16, 10), (0, 10)].repeat(50);
        assert_eq!(charges(&moves), [Some(10), Some(6)].repeat(50));
    }
}
