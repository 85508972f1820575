//! What a bot may spend.

use std::ops::AddAssign;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The clocks and the memory limit that the user set. Time is CPU time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    #[serde(with = "nanoseconds", rename = "move_time_ns")]
    pub move_time: Option<Duration>,
    #[serde(with = "nanoseconds", rename = "game_time_ns")]
    pub game_time: Option<Duration>,
    /// What each decision adds to the time that is left for the game.
    #[serde(with = "nanoseconds", rename = "increment_ns")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub increment: Option<Duration>,
    #[serde(rename = "memory_bytes")]
    pub memory: Option<u64>,
    /// It decides no game that is played, so it may change when a run is resumed.
    #[serde(with = "nanoseconds", rename = "load_time_ns")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub load_time: Option<Duration>,
}

impl Limits {
    /// Takes one of a bot's options, and says whether it is a clock of that bot's own.
    pub fn take_option(&mut self, key: &str, value: &str) -> Result<bool, String> {
        match key {
            "move-time" => self.move_time = Some(parse_time(value)?),
            "game-time" => {
                let (time, increment) = parse_game_time(value)?;
                (self.game_time, self.increment) = (Some(time), increment);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The time left for the game after a decision that took `spent` of `left`.
    pub fn left_after(&self, left: Duration, spent: Duration) -> Duration {
        left.saturating_sub(spent) + self.increment.unwrap_or_default()
    }

    /// Such as `10s+100ms`.
    pub fn game_time_text(&self) -> Option<String> {
        let time = humantime::format_duration(self.game_time?);
        Some(match self.increment {
            Some(increment) => format!("{time}+{}", humantime::format_duration(increment)),
            None => time.to_string(),
        })
    }
}

/// A clock, such as `100ms`.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let allowed = Duration::from_millis(1)..=Duration::from_secs(30 * 24 * 3600);
    let time = humantime::parse_duration(text.trim())
        .ok()
        .filter(|time| allowed.contains(time));
    time.ok_or("write a time from 1ms to 30days with its unit, such as 100ms, 2s or 3m".to_owned())
}

/// A game's clock with its increment, if it has one: `10s` or `10s+100ms`.
pub fn parse_game_time(text: &str) -> Result<(Duration, Option<Duration>), String> {
    let (time, increment) = text.split_once('+').unwrap_or((text, "0s"));
    let is_zero = humantime::parse_duration(increment.trim()).is_ok_and(|time| time.is_zero());
    let increment = (!is_zero).then(|| parse_time(increment)).transpose()?;
    Ok((parse_time(time)?, increment))
}

/// What catches a hang or a hog where the user set no limit. Bots are not told of it, so that
/// their searches repeat exactly.
#[derive(Clone, Copy, Debug)]
pub struct DefaultLimits {
    pub move_time: Duration,
    pub memory: u64,
}

impl DefaultLimits {
    pub const USUAL: Self = Self {
        move_time: Duration::from_secs(5),
        memory: 1 << 30,
    };
    /// QTP engines cannot be told a clock, and are built for 30 s a move and 950 MB.
    pub const ENGINE: Self = Self {
        move_time: Duration::from_secs(40),
        memory: 2 << 30,
    };
}

/// The user's limits together with one bot's guards.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub limits: Limits,
    pub default_limits: DefaultLimits,
}

impl Allowance {
    /// For one move, with this much left on the game's clock.
    pub fn for_move(&self, time_left: Option<Duration>) -> Duration {
        let clocks = [self.limits.move_time, time_left].into_iter().flatten();
        clocks.min().unwrap_or(self.default_limits.move_time)
    }

    /// For making or dropping a player, which a short clock should not make impossible.
    pub fn for_player(&self) -> Duration {
        self.for_move(None).max(Duration::from_secs(1))
    }

    /// For starting a process and loading the bot.
    pub fn for_load(&self) -> Duration {
        let usual = self.for_move(None).max(Duration::from_secs(10));
        self.limits.load_time.unwrap_or(usual)
    }

    /// In bytes.
    pub fn memory(&self) -> u64 {
        self.limits.memory.unwrap_or(self.default_limits.memory)
    }
}

/// The CPU time that a bot has spent.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ThinkTime {
    pub time: Duration,
    pub decisions: u64,
}

impl AddAssign for ThinkTime {
    fn add_assign(&mut self, more: Self) {
        self.time += more.time;
        self.decisions += more.decisions;
    }
}

/// A clock as the ABI has it: 0 for none.
pub fn clock_nanoseconds(clock: Option<Duration>) -> u64 {
    clock.map_or(0, |time| time.as_nanos().clamp(1, u64::MAX.into()) as u64)
}

mod nanoseconds {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(time: &Option<Duration>, to: S) -> Result<S::Ok, S::Error> {
        time.map(|time| time.as_nanos() as u64).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
        Ok(Option::deserialize(from)?.map(Duration::from_nanos))
    }
}
