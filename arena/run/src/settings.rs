//! All that decides a run's results, apart from its bots and its seed.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use arena_core::format::FormatSettings;
use arena_core::limits::Limits;
use arena_core::opening_list::OpeningList;
use arena_core::openings::Openings;
use arena_core::plan::{Shard, is_default};
use arena_core::rules::Rules;
use arena_core::text::printable;
use arena_game_loader::{AnyGame, GameFile};
use game_api::position::Position;
use games::Options;
use serde::{Deserialize, Serialize};

/// When a bot that keeps failing is put out of the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Disqualification {
    /// It has at least this many faults; 0 means never.
    pub faults: u64,
    /// And they are in over this many percent of its games.
    pub percent: u64,
}

/// All that decides the results, apart from the bots. It cannot change within a folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub game: String,
    pub game_version: u32,
    /// The library, if the game is a plugin.
    #[serde(default, skip_serializing_if = "is_default")]
    pub game_file: Option<GameFile>,
    /// Every option of the game, defaults included.
    pub options: BTreeMap<String, String>,
    pub seats: usize,
    /// Whether the game has dice or draws, for readers that do not load it.
    pub has_chance: bool,
    /// For each pairing or table.
    pub games: u64,
    pub opening_moves: u32,
    pub openings: Openings,
    #[serde(default, skip_serializing_if = "OpeningList::is_empty")]
    pub opening_list: OpeningList,
    pub limits: Limits,
    pub disqualification: Disqualification,
    pub shard: Option<Shard>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: FormatSettings,
    /// Whether bots change their order round a table, and take turns at the first seat of a spare
    /// game. It is set only where that makes a difference.
    pub balances_seats: bool,
}

impl Settings {
    pub const MAX_GAMES: u64 = 1_000_000_000_000;

    /// The settings of a round robin by these rules, in which no bot is disqualified.
    pub fn new(rules: &Rules, games: u64, limits: Limits) -> Self {
        let (start, info) = (&rules.start, rules.start.info());
        let owned = |(key, value): (&str, &str)| (key.to_owned(), value.to_owned());
        Self {
            game: info.name.to_owned(),
            game_version: info.version,
            game_file: AnyGame::of(&**start).file().cloned(),
            options: start.options().iter().map(owned).collect(),
            seats: start.seats(),
            has_chance: info.has_chance,
            games,
            opening_moves: rules.opening_moves,
            openings: rules.openings,
            opening_list: rules.list.clone(),
            limits,
            disqualification: Disqualification {
                faults: 0,
                percent: 0,
            },
            shard: None,
            format: FormatSettings::RoundRobin,
            balances_seats: false,
        }
    }

    /// Each setting as a flag with its value.
    fn flags(&self) -> [(&'static str, String); 15] {
        let or_none = |value: Option<String>| value.unwrap_or("none".to_owned());
        let build = self
            .game_file
            .as_ref()
            .map(|file| format!(" of build {:.19}", file.hash));
        let lines = self.opening_list.lines();
        let list = (!lines.is_empty()).then(|| {
            format!(
                "of {} lines with the checksum {:08x}",
                lines.len(),
                crc32fast::hash(lines.join("\n").as_bytes())
            )
        });
        let time =
            |time: Option<_>| or_none(time.map(|t| humantime::format_duration(t).to_string()));
        [
            ("--game", self.game.clone() + &build.unwrap_or_default()),
            ("the game in version", self.game_version.to_string()),
            ("--set", self.game_options().to_string()),
            ("--format", self.format.to_string()),
            ("--games", self.games.to_string()),
            ("--openings", or_none(list)),
            ("--opening-moves", self.opening_moves.to_string()),
            ("--move-time", time(self.limits.move_time)),
            ("--game-time", or_none(self.limits.game_time_text())),
            (
                "--memory",
                or_none(self.limits.memory.map(|bytes| bytes.to_string())),
            ),
            (
                "--disqualify-faults",
                self.disqualification.faults.to_string(),
            ),
            (
                "--disqualify-percent",
                self.disqualification.percent.to_string(),
            ),
            (
                "--shard",
                or_none(self.shard.map(|shard| shard.to_string())),
            ),
            (
                "openings that may be decided:",
                (self.openings == Openings::Any && self.opening_moves > 0).to_string(),
            ),
            ("balanced seats:", self.balances_seats.to_string()),
        ]
    }

    /// How these settings differ from others, as `--games 10, not 20`.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let mut flags = self.flags().into_iter().zip(other.flags());
        let ((flag, ours), (_, theirs)) = flags.find(|(ours, theirs)| ours != theirs)?;
        Some(format!("{flag} {ours}, not {theirs}"))
    }

    /// The game. One of the user's own is loaded here, if it is still the build that the run began
    /// with. The run may be another person's, so that must be a build which this user has named.
    pub fn load_game(&self) -> Result<AnyGame> {
        if let Some(file) = &self.game_file {
            file.ensure_trusted()?;
        }
        Ok(AnyGame::stored(&self.game, self.game_file.as_ref())?)
    }

    /// Takes the game from where the user says that it is, for looking at stored games. It says
    /// whether that is the build that the run began with.
    pub fn use_game(&mut self, game: &str) -> Result<bool> {
        let game = AnyGame::load(game)?;
        let (info, file) = (game.info(), game.file().cloned());
        ensure!(
            (info.name, info.version) == (&self.game, self.game_version),
            "the run is of {}, version {}, and --game is {}, version {}",
            printable(&self.game),
            self.game_version,
            info.name,
            info.version
        );
        Ok(std::mem::replace(&mut self.game_file, file) == self.game_file)
    }

    /// The game at its start.
    pub fn start(&self) -> Result<Position> {
        let game = self.load_game()?;
        let (stored, ours) = (self.game_version, game.info().version);
        ensure!(
            stored == ours,
            "the run was played in version {stored} of {}, and this arena has version {ours}; use the release that played it",
            game.name()
        );
        Ok(game.start(&self.game_options())?)
    }

    /// Gives stored settings the default of each option that their game has gained since.
    pub fn add_new_options(&mut self) {
        if self.game_file.is_some() {
            return;
        }
        let all = self.start().map(|game| game.options());
        for (key, value) in all.unwrap_or_default().iter() {
            self.options
                .entry(key.to_owned())
                .or_insert(value.to_owned());
        }
    }

    fn game_options(&self) -> Options {
        let options = self.options.iter();
        options.fold(Options::default(), |all, (key, value)| all.with(key, value))
    }
}
