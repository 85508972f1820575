//! `league.toml`. Its comments, in the template beside this file, say what each setting means.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use arena_core::limits::DefaultLimits;
use arena_os::shell_words;
use jiff::Zoned;
use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::units::{budget, deadline, duration, one_spelling, parse_size, size};
use crate::{default_marks, time};

const FORMAT: i64 = 1;
const MAX_GAMES: u64 = 1_000_000;

/// All of `league.toml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    #[serde(default, rename = "format")]
    _format: i64,
    /// The contest's name.
    pub title: String,
    /// Text for the page of rules.
    #[serde(default)]
    pub about: String,
    /// The game's name, or the path of its plugin from the league's folder.
    pub game: String,
    /// Of the game's plugin, if it is one. The league fills it in.
    #[serde(skip)]
    pub game_hash: Option<String>,
    #[serde(default)]
    options: BTreeMap<String, toml::Value>,
    #[serde(default, deserialize_with = "deadline")]
    deadline: Option<Zoned>,
    /// What a bot may spend.
    #[serde(default)]
    pub limits: Limits,
    /// The limits on uploads.
    #[serde(default)]
    pub uploads: Uploads,
    /// The games behind the live standings.
    #[serde(default)]
    pub rounds: Rounds,
    /// The table `[final]`.
    #[serde(default, rename = "final")]
    pub final_run: Final,
    /// Each staff bot's argument for `arena run`, by its name.
    #[serde(default)]
    pub staff_bots: BTreeMap<String, String>,
    /// One for each staff bot that gives marks.
    #[serde(default)]
    pub marks: Vec<Scale>,
    /// What teams can do in the browser.
    #[serde(default)]
    pub students: crate::students::StudentSettings,
}

/// Each is passed to the flag of the same name, which checks it.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    /// CPU time for one move.
    pub move_time: Option<String>,
    /// CPU time for all of a bot's moves in one game.
    pub game_time: Option<String>,
    /// CPU time to start and load.
    pub load_time: Option<String>,
    /// For all of a bot's processes in one seat.
    pub memory: Option<String>,
}

impl Limits {
    fn check(&self) -> Result<()> {
        let times = [
            ("move_time", &self.move_time),
            ("game_time", &self.game_time),
            ("load_time", &self.load_time),
        ];
        let allowed = Duration::from_millis(1)..=Duration::from_secs(30 * time::DAY as u64);
        for (name, text) in times {
            let mut parts = text.iter().flat_map(|text| text.split('+'));
            ensure!(
                parts.all(|part| humantime::parse_duration(part)
                    .is_ok_and(|time| allowed.contains(&time))),
                "write `{name}` as a time from 1ms to 30days with its unit, such as \"200ms\""
            );
        }
        ensure!(
            self.memory
                .iter()
                .all(|text| parse_size(text)
                    .is_some_and(|bytes| (8 << 20..=1 << 44).contains(&bytes))),
            "write `memory` as a size from 8M to 16T with its unit, such as \"512M\""
        );
        Ok(())
    }

    /// About how long it takes to find and confirm that a bot hangs.
    pub(crate) fn hang_seconds(&self) -> f64 {
        let clocks = [&self.move_time, &self.game_time].into_iter().flatten();
        let clock = clocks
            .filter_map(|text| humantime::parse_duration(text).ok())
            .min();
        let seconds = clock
            .unwrap_or(DefaultLimits::USUAL.move_time)
            .as_secs_f64();
        2.0 * (seconds + (4.0 * seconds).clamp(0.1, 1.0))
    }
}

/// The table `[uploads]`.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Uploads {
    /// The most bytes of a file.
    #[serde(deserialize_with = "size")]
    pub size: u64,
    /// The most bytes in a zip.
    #[serde(deserialize_with = "size")]
    pub unpacked_size: u64,
    /// The most files in a zip.
    pub files: usize,
    /// For each team, in any 24 hours.
    pub per_day: usize,
    /// How long source may take to build.
    #[serde(deserialize_with = "duration")]
    pub build_time: Duration,
    /// How long a bot may take to pass its check.
    #[serde(deserialize_with = "duration")]
    pub check_time: Duration,
    /// Whether a team may send a bot that `arena train` made.
    pub learned: bool,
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
            learned: false,
        }
    }
}

/// The table `[rounds]`.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rounds {
    /// For each pair of teams.
    pub games: u64,
    /// For each team against each staff bot.
    pub staff_games: u64,
    /// The cores to play on, if not all.
    pub threads: Option<std::num::NonZeroU16>,
    /// No round starts with fewer bytes free.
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

/// How a final ranks the teams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// Every bot meets every other.
    RoundRobin,
    /// In each round, teams with equal points meet.
    Swiss,
    /// The loser of each match is out.
    Knockout,
}

/// The table `[final]`.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Final {
    /// How it ranks the teams.
    pub format: Format,
    /// The most games of a pairing or match.
    pub games: u64,
    /// The rounds of a Swiss.
    pub rounds: Option<u32>,
    /// The most that it may take.
    #[serde(deserialize_with = "budget")]
    pub time: Duration,
    /// With this, its runs go to a cluster.
    pub slurm: Option<Slurm>,
}

/// How a final's runs are submitted.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slurm {
    /// The tasks of one core that share each run.
    pub shards: std::num::NonZeroU16,
    /// More flags of `arena submit`.
    #[serde(default)]
    pub flags: Vec<String>,
}

impl Final {
    /// The flags of `arena run` that set a cup's format. Empty for a round robin.
    pub(crate) fn format_flags(&self) -> String {
        match self.format {
            Format::RoundRobin => String::new(),
            Format::Swiss => format!("--format swiss --rounds {}", self.rounds.unwrap_or(1)),
            Format::Knockout => "--format knockout".to_owned(),
        }
    }
}

impl Default for Final {
    fn default() -> Self {
        Self {
            format: Format::RoundRobin,
            games: 1000,
            rounds: None,
            time: Duration::from_secs(12 * time::HOUR as u64),
            slurm: None,
        }
    }
}

/// The marks for the score against one staff bot.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scale {
    /// The staff bot's name.
    pub against: String,
    /// In any order.
    pub thresholds: Vec<Threshold>,
}

/// One step of a [`Scale`].
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Threshold {
    /// The score that reaches it.
    pub percent: f64,
    /// What it gives.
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

    /// A score times `unit`, with at least this many decimals, and as many more as keep it on its
    /// side of every threshold.
    pub fn show(&self, score: f64, unit: f64, decimals: usize) -> String {
        let shown = |decimals: usize| format!("{:.decimals$}", score * unit);
        let is_true = |text: &String| {
            text.parse()
                .is_ok_and(|shown: f64| self.marks(shown / unit) == self.marks(score))
        };
        (decimals..12)
            .map(shown)
            .find(is_true)
            .unwrap_or_else(|| shown(12))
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
    pub(crate) fn template(title: &str, game: &str, options: &[String]) -> Result<String> {
        let quote = |text: &str| serde_json::Value::from(text).to_string();
        let mut pairs = Vec::new();
        for option in options.iter().flat_map(|option| option.split(',')) {
            let pair = option.split_once('=');
            let (key, value) = pair.with_context(|| format!("write `{option}` as KEY=VALUE"))?;
            pairs.push(format!(" {} = {} ", quote(key), quote(value)));
        }
        Ok(include_str!("league.toml")
            .replacen("{marks}\n", &default_marks::settings(game), 1)
            .replacen("{options}", &format!("{{{}}}", pairs.join(",")), 1)
            .replacen("{game}", &quote(game), 1)
            .replacen("{title}", &quote(title), 1))
    }

    /// Reads the file's text. An error names what is wrong with it.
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
        self.limits.check()?;
        self.students.check(&self.staff_bots)?;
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
        one_spelling(&match &self.game_hash {
            Some(hash) => format!("{} # {hash}", self.rules()),
            None => self.rules(),
        })
    }

    /// The last second at which teams can upload, if there is one.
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

    /// A time as pages show it.
    pub fn show_time(&self, time: i64) -> String {
        time::format(time, &self.zone(), "%Y-%m-%d %H:%M:%S %Z")
    }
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
    fn another_spelling_of_a_limit_is_the_same_rules() {
        let rules = |from, to| edited(from, to).unwrap().exact_rules();
        let usual = rules("200ms", "200ms");
        for (from, to) in [
            ("200ms", "0.2s"),
            ("200ms", "200 ms"),
            ("\"1G\"", "\"1024M\""),
            ("memory =", "# "),
        ] {
            assert_eq!(rules(from, to), usual);
        }
        assert_ne!(rules("200ms", "201ms"), usual);
        assert_ne!(rules("\"1G\"", "\"1025M\""), usual);
    }

    #[test]
    fn a_score_is_never_shown_across_a_threshold() {
        let settings = edited("percent = 60", "percent = 66.63").unwrap();
        let shown = [0.5, 0.66629, 0.6664].map(|score| settings.marks[0].show(score, 100.0, 1));
        assert_eq!(shown, ["50.0", "66.6", "66.64"]);
        assert_eq!(settings.marks[1].show(0.69996, 1.0, 4), "0.69996");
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
        let marks = [0.569, 57.0 / 100.0, 1.0].map(|s| settings.marks[0].marks(s));
        assert_eq!(marks, [0.0, 2.0, 2.0]);
    }
}
