//! `run.json`: what was asked for, who plays, and in which order.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use arena_core::deal::Deals;
use arena_core::format::FormatSettings;
use arena_core::limits::Limits;
use arena_core::plan::{Block, ScheduledGame, Shard, is_default};
use arena_core::rules::Rules;
use arena_core::text::printable;
use arena_entrants::{Bot, LeftOut};
use arena_game_loader::{AnyGame, GameFile};
use game_api::position::Position;
use games::{MAX_SEATS, Options};
use serde::{Deserialize, Serialize};

/// The newest version of a run's folder. Version 2 is for what version 1's readers would misread:
/// formats other than the round robin, seats that change their order, and deals that start past 0.
const FORMAT: u64 = 2;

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
    /// For each pairing or table.
    pub games: u64,
    pub opening_moves: u32,
    pub limits: Limits,
    pub disqualification: Disqualification,
    pub shard: Option<Shard>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: FormatSettings,
    /// Whether bots change their order round a table, and take turns at the first seat of a spare
    /// game. It is set only where that makes a difference. Runs of release 1.0 go on without it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub balances_seats: bool,
}

impl Settings {
    pub const MAX_GAMES: u64 = 1_000_000_000_000;

    /// Each setting as a flag with its value.
    fn flags(&self) -> [(&'static str, String); 13] {
        let or_none = |value: Option<String>| value.unwrap_or("none".to_owned());
        let build = self
            .game_file
            .as_ref()
            .map(|file| format!(" of build {:.19}", file.hash));
        let time =
            |time: Option<_>| or_none(time.map(|t| humantime::format_duration(t).to_string()));
        [
            ("--game", self.game.clone() + &build.unwrap_or_default()),
            ("the game in version", self.game_version.to_string()),
            ("--set", self.game_options().to_string()),
            ("--format", self.format.to_string()),
            ("--games", self.games.to_string()),
            ("--opening-moves", self.opening_moves.to_string()),
            ("--move-time", time(self.limits.move_time)),
            ("--game-time", time(self.limits.game_time)),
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
            ("--balance-seats", self.balances_seats.to_string()),
        ]
    }

    /// How these settings differ from others, as `--games 10, not 20`.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let mut flags = self.flags().into_iter().zip(other.flags());
        let ((flag, ours), (_, theirs)) = flags.find(|(ours, theirs)| ours != theirs)?;
        Some(format!("{flag} {ours}, not {theirs}"))
    }

    /// The game. A plugin is loaded here, if it is still the build that the run began with.
    pub fn load_game(&self) -> Result<AnyGame> {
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

/// A bot in a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    /// Its own within the run, for ever.
    pub name: String,
    #[serde(flatten)]
    pub bot: Bot,
    /// Whether it was missing from the latest command, as an older build is. Its results stay.
    pub retired: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    format: u64,
    pub seed: String,
    pub settings: Settings,
    /// Where a game of `arena play --position` began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
    pub bots: Vec<Entrant>,
    pub left_out: Vec<LeftOut>,
    /// In the order of play.
    #[serde(rename = "tables")]
    pub blocks: Vec<Block>,
}

impl Manifest {
    /// A run that has no bots yet.
    pub fn new(seed: String, settings: Settings) -> Self {
        Self {
            format: 1,
            seed,
            settings,
            position: None,
            bots: Vec::new(),
            left_out: Vec::new(),
            blocks: Vec::new(),
        }
    }

    pub fn parse(json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u64,
        }
        let Versioned { format } = serde_json::from_slice(json).context("it is damaged")?;
        ensure!(
            format <= FORMAT,
            "its format, {format}, is newer than this arena's, {FORMAT}; upgrade the arena"
        );
        let mut manifest: Self = serde_json::from_slice(json).context("it is damaged")?;
        manifest.settings.add_new_options();
        ensure!(
            manifest.is_consistent(),
            "it is damaged: its tables do not fit its bots"
        );
        Ok(manifest)
    }

    fn is_consistent(&self) -> bool {
        let Settings { seats, games, .. } = self.settings;
        let max_games = if is_default(&self.settings.format) {
            games
        } else {
            Settings::MAX_GAMES
        };
        let fits = |block: &Block| {
            block.bots.len() == seats
                && block.bots.iter().all(|&bot| bot < self.bots.len())
                && block.games.start < block.games.end
                && block.games.end <= max_games
                && block.first_deal < 1 << 47
                && [0, seats].contains(&block.options.len())
                && block.first_id < u64::MAX / 2
        };
        (2..=MAX_SEATS).contains(&seats)
            && games <= Settings::MAX_GAMES
            && self.blocks.iter().all(fits)
    }

    /// Replaces the order of play.
    pub fn set_blocks(&mut self, blocks: Vec<Block>) {
        let is_new = |block: &Block| block.reorders || block.first_deal != 0;
        if !is_default(&self.settings.format) || blocks.iter().any(is_new) {
            self.format = FORMAT;
        }
        self.blocks = blocks;
    }

    /// The bot in one seat of a game, with the options that it had there.
    pub fn bot_in(&self, game: &ScheduledGame, seat: usize) -> Bot {
        let mut bot = self.bots[game.bots[seat]].bot.clone();
        let block = self.blocks.iter().rfind(|block| block.first_id <= game.id);
        let options = block.and_then(|block| {
            let index = block
                .seating(block.games.start + game.id - block.first_id)
                .nth(seat)?;
            block.options.get(index).cloned()
        });
        bot.options.extend(options.unwrap_or_default());
        bot
    }

    /// The number of games in the whole run.
    pub fn total_games(&self) -> u64 {
        self.blocks.iter().map(Block::len).sum()
    }

    /// The run's rules.
    pub fn rules(&self) -> Result<Rules> {
        let mut start = self.settings.start()?;
        if let Some(position) = &self.position {
            start = start.with_position(position)?;
        }
        ensure!(
            start.seats() == self.settings.seats,
            "run.json is damaged: its seats do not fit its options"
        );
        Ok(Rules {
            start,
            deals: Deals::new(&self.seed),
            opening_moves: self.settings.opening_moves,
        })
    }
}
