//! What the workers have learnt about a bot. It decides how its games are cut up, never their results.

use std::time::{Duration, Instant};

use crate::referee::BatchSize;

#[derive(Clone, Copy)]
pub struct BotProfile {
    pub batch_size: BatchSize,
    /// `None` until it has played.
    pub seconds_a_game: Option<f64>,
    pub seconds_to_start: f64,
    /// Whether a fault of its has recurred when the game was played alone.
    pub has_forfeited: bool,
    /// The games that it has finished, and those of them that it lost on time.
    pub games: u64,
    pub timeouts: u64,
    /// How many of its games have gone to spare workers.
    pub spare_games: u64,
    /// Set once it has had a slow fault that did not recur: until when each of its games is played alone.
    alone_until: Option<Instant>,
}

impl BotProfile {
    pub fn new(batch: Option<usize>) -> Self {
        Self {
            batch_size: BatchSize::new(batch),
            seconds_a_game: None,
            seconds_to_start: 0.0,
            has_forfeited: false,
            games: 0,
            timeouts: 0,
            spare_games: 0,
            alone_until: None,
        }
    }

    /// Counts a slow fault that did not recur, and that wasted this much time.
    ///
    /// Such faults cost no game, so no disqualification ends them. From the second on, the bot
    /// plays alone for long enough that they take at most a fifth of its time.
    pub fn count_false_alarm(&mut self, wasted: Duration) {
        let pause = self.alone_until.map_or(Duration::ZERO, |_| 4 * wasted);
        self.alone_until = Some(Instant::now() + pause);
    }

    pub fn plays_alone(&self) -> bool {
        self.alone_until.is_some_and(|until| Instant::now() < until)
    }

    /// Whether it has run out of time in at least half of its games.
    pub fn mostly_hangs(&self) -> bool {
        self.timeouts > 0 && 2 * self.timeouts >= self.games
    }
}
