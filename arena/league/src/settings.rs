//! `league.toml`. Its comments, in `templates/league.toml`, say what each setting means.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use jiff::Zoned;
use jiff::tz::TimeZone;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::time;

const FORMAT: i64 = 1;
const MAX_GAMES: u64 = 1_000_000;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    #[serde(default, rename = "format")]
    _format: i64,
    pub title: String,
    #[serde(default)]
    pub about: String,
    pub game: String,
    /// Of the game's plugin, if it is one. The league fills it in.
    #[serde(skip)]
    pub game_hash: Option<String>,
    #[serde(default)]
    options: BTreeMap<String, toml::Value>,
    #[serde(default, deserialize_with = "deadline")]
    deadline: Option<Zoned>,
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    pub uploads: Uploads,
    #[serde(default)]
    pub rounds: Rounds,
    #[serde(default, rename = "final")]
    pub final_run: Final,
    #[serde(default)]
    pub staff_bots: BTreeMap<String, String>,
    #[serde(default)]
    pub marks: Vec<Scale>,
    #[serde(default)]
    pub students: crate::students::StudentSettings,
}

/// Each is passed to the flag of the same name, which checks it.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    pub move_time: Option<String>,
    pub game_time: Option<String>,
    pub load_time: Option<String>,
    pub memory: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Uploads {
    #[serde(deserialize_with = "size")]
    pub size: u64,
    #[serde(deserialize_with = "size")]
    pub unpacked_size: u64,
    pub files: usize,
    pub per_day: usize,
    #[serde(deserialize_with = "duration")]
    pub build_time: Duration,
    #[serde(deserialize_with = "duration")]
    pub check_time: Duration,
}

impl Default for Uploads {
    fn default() -> Self {
        Self {
            size: 50 << 20,
            unpacked_size: 200 << 20,
            files: 2000,
            per_day: 20,
            build_time: Duration::from_secs(600),
            check_time: Duration::from_secs(300),
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rounds {
    pub games: u64,
    pub staff_games: u64,
    pub threads: Option<std::num::NonZeroU16>,
    #[serde(deserialize_with = "size")]
    pub keep_free: u64,
}

impl Default for Rounds {
    fn default() -> Self {
        Self {
            games: 200,
            staff_games: 1000,
            threads: None,
            keep_free: 500 << 20,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    RoundRobin,
    Swiss,
    Knockout,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Final {
    pub format: Format,
    pub games: u64,
    pub rounds: Option<u32>,
}

impl Default for Final {
    fn default() -> Self {
        Self {
            format: Format::RoundRobin,
            games: 1000,
            rounds: None,
        }
    }
}

/// The marks for the score against one staff bot.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scale {
    pub against: String,
    pub thresholds: Vec<Threshold>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Threshold {
    pub percent: f64,
    pub marks: f64,
}

impl Scale {
    /// The marks for a score from 0 to 1.
    pub fn marks(&self, score: f64) -> f64 {
        // 57 wins in 100 reach 57 %, though 100.0 * 0.57 is a little less.
        let reached = |threshold: &&Threshold| 100.0 * score + 1e-9 >= threshold.percent;
        let marks = self.thresholds.iter().filter(reached).map(|t| t.marks);
        marks.fold(0.0, f64::max)
    }

    fn check(&self) -> Result<()> {
        for &Threshold { percent, marks } in &self.thresholds {
            ensure!(
                percent == 0.0 || (1.0..=100.0).contains(&percent),
                "a threshold is a percentage from 1 to 100, such as 60, and not {percent}"
            );
            ensure!(
                (0.0..=1e6).contains(&marks),
                "a threshold's marks are from 0 to 1000000, and not {marks}"
            );
        }
        Ok(())
    }
}

impl Settings {
    /// The text of a new league's file. Each of `options` is `KEY=VALUE`.
    pub fn template(title: &str, game: &str, options: &[String]) -> Result<String> {
        let quote = |text: &str| serde_json::Value::from(text).to_string();
        let mut pairs = Vec::new();
        for option in options.iter().flat_map(|option| option.split(',')) {
            let pair = option.split_once('=');
            let (key, value) = pair.with_context(|| format!("write `{option}` as KEY=VALUE"))?;
            pairs.push(format!(" {} = {} ", quote(key), quote(value)));
        }
        Ok(include_str!("league.toml")
            .replacen("{options}", &format!("{{{}}}", pairs.join(",")), 1)
            .replacen("{game}", &quote(game), 1)
            .replacen("{title}", &quote(title), 1))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let format = text.parse::<toml::Table>()?.remove("format");
        if let Some(format) = format.and_then(|format| format.as_integer()) {
            ensure!(
                format <= FORMAT,
                "its format, {format}, is newer than this arena's, {FORMAT}; upgrade the arena"
            );
        }
        let settings: Self = toml::from_str(text)?;
        settings.check()?;
        Ok(settings)
    }

    fn check(&self) -> Result<()> {
        let Final { format, rounds, .. } = self.final_run;
        let (live, last) = (&self.rounds, &self.final_run);
        for games in [live.games, live.staff_games, last.games] {
            ensure!(
                (1..=MAX_GAMES).contains(&games),
                "a pairing has 1 to {MAX_GAMES} games, and not {games}"
            );
        }
        ensure!(
            (format == Format::Swiss) == rounds.is_some(),
            "under [final], `format = \"swiss\"` and `rounds` go together"
        );
        for name in self.staff_bots.keys() {
            let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
            ensure!(
                name.starts_with(|c: char| c.is_ascii_alphanumeric())
                    && name.chars().all(is_plain)
                    && name.len() <= 40,
                "a staff bot's name has up to 40 letters, digits, `-`, `_` and `.`, unlike `{name}`"
            );
        }
        for (index, scale) in self.marks.iter().enumerate() {
            let name = &scale.against;
            if !self.staff_bots.contains_key(name) {
                bail!("[[marks]] are against `{name}`, which is not under [staff_bots]");
            }
            let is_repeat = self.marks[..index].iter().any(|s| s.against == *name);
            ensure!(!is_repeat, "two [[marks]] are against `{name}`");
            scale.check()?;
        }
        Ok(())
    }

    /// Each of the game's options, as `KEY=VALUE`.
    pub fn options(&self) -> Vec<String> {
        let pair = |(key, value): (&String, &toml::Value)| match value {
            toml::Value::String(text) => format!("{key}={text}"),
            other => format!("{key}={other}"),
        };
        self.options.iter().map(pair).collect()
    }

    /// The flags of `arena run` and `arena check` that set the game and the limits.
    pub fn flags(&self) -> Vec<String> {
        let limits = [
            ("--move-time", &self.limits.move_time),
            ("--game-time", &self.limits.game_time),
            ("--load-time", &self.limits.load_time),
            ("--memory", &self.limits.memory),
        ];
        let mut flags = vec!["--game".to_owned(), self.game.clone()];
        for option in self.options() {
            flags.extend(["--set".to_owned(), option]);
        }
        for (flag, value) in limits {
            flags.extend(value.iter().flat_map(|v| [flag.to_owned(), v.clone()]));
        }
        flags
    }

    /// The flags, as they are typed in a shell.
    pub fn rules(&self) -> String {
        shell_words(&self.flags())
    }

    /// The flags, and the build of a game that is a plugin. Rounds are rated together only if this is equal.
    pub fn exact_rules(&self) -> String {
        match &self.game_hash {
            Some(hash) => format!("{} # {hash}", self.rules()),
            None => self.rules(),
        }
    }

    pub fn deadline(&self) -> Option<i64> {
        Some(self.deadline.as_ref()?.timestamp().as_second())
    }

    /// The deadline of a team with this extension, which never brings it forward.
    pub fn deadline_with(&self, extension: Option<i64>) -> Option<i64> {
        let deadline = self.deadline()?;
        Some(deadline.max(extension.unwrap_or(deadline)))
    }

    /// The zone that times are shown in: the deadline's, or else UTC.
    pub fn zone(&self) -> TimeZone {
        let zone = self.deadline.as_ref().map(Zoned::time_zone);
        zone.cloned().unwrap_or(TimeZone::UTC)
    }

    pub fn show_time(&self, time: i64) -> String {
        time::format(time, &self.zone(), "%Y-%m-%d %H:%M:%S %Z")
    }
}

pub fn shell_words(words: &[String]) -> String {
    let words = words.iter().map(|word| arena_core::text::shell_word(word));
    words.collect::<Vec<_>>().join(" ")
}

/// Such as `50 MB`, where a megabyte is 1,024 kilobytes, as in the settings.
pub fn show_size(bytes: u64) -> String {
    let (unit, shift) = match bytes {
        0..0x10_0000 => ("kB", 10),
        0x10_0000..0x4000_0000 => ("MB", 20),
        _ => ("GB", 30),
    };
    let amount = bytes as f64 / f64::from(1 << shift);
    format!("{} {unit}", (amount * 10.0).round() / 10.0)
}

fn deadline<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Zoned>, D::Error> {
    let text = match toml::Value::deserialize(from)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    time::parse(&text, None).map(Some).map_err(D::Error::custom)
}

fn size<'de, D: Deserializer<'de>>(from: D) -> Result<u64, D::Error> {
    let parser = parse_size::Config::new().with_binary();
    let bytes = parser.parse_size(String::deserialize(from)?).ok();
    let bytes = bytes.filter(|&bytes| bytes <= 1 << 60);
    bytes.ok_or_else(|| D::Error::custom("write a size with its unit, such as \"50M\""))
}

fn duration<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    let time = humantime::parse_duration(&String::deserialize(from)?).ok();
    let time = time.filter(|time| time.as_secs() <= time::DAY as u64);
    time.ok_or_else(|| {
        D::Error::custom("write a time of up to a day with its unit, such as \"5m\"")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(from: &str, to: &str) -> Result<Settings> {
        let text = Settings::template("A \"title\"", "ur", &["pieces=3".into()]).unwrap();
        assert!(text.contains(from));
        Settings::parse(&text.replacen(from, to, 1))
    }

    #[test]
    fn the_template_spells_out_the_defaults() {
        let settings = edited("format = 1", "format = 1").unwrap();
        let bare = Settings::parse("title = 'x'\ngame = 'ur'").unwrap();
        let tables = |s: &Settings| format!("{:?}", (&s.uploads, &s.rounds, &s.final_run));
        assert_eq!(tables(&settings), tables(&bare));
        assert_eq!(
            settings.rules(),
            "--game ur --set pieces=3 --move-time 200ms --memory 1G"
        );
    }

    #[test]
    fn a_deadline_may_be_a_toml_time() {
        let settings = edited("# deadline", "deadline = 2030-06-30T23:59:00+02:00 #").unwrap();
        let deadline = settings.deadline().unwrap();
        assert_eq!(time::rfc_3339(deadline), "2030-06-30T21:59:00Z");
        assert_eq!(settings.deadline_with(Some(deadline - 1)), Some(deadline));
    }

    #[test]
    fn a_slip_is_named() {
        for (from, to, cause) in [
            ("per_day", "perday", "unknown field `perday`"),
            ("format = 1", "format = 2\nnew = 1", "upgrade the arena"),
            ("percent = 60", "percent = 0.6", "such as 60"),
            ("against = \"simple\"", "against = \"x\"", "not under"),
            ("against = \"simple\"", "against = \"random\"", "two"),
            ("format = \"round-robin\"", "format = \"swiss\"", "rounds"),
            ("\"50M\"", "\"big\"", "write a size"),
            ("games = 200", "games = 0", "1 to 1000000 games"),
        ] {
            let error = edited(from, to).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn a_score_on_a_threshold_reaches_it() {
        let settings = edited("percent = 60", "percent = 57").unwrap();
        let marks = [0.569, 57.0 / 100.0, 0.749, 1.0].map(|s| settings.marks[0].marks(s));
        assert_eq!(marks, [0.0, 2.0, 2.0, 4.0]);
    }
}
