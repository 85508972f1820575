//! What a caller asks for: first as the user wrote it, and then with its game and bots looked up.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Error, Result, bail, ensure};
use arena_core::deal::parse_seed;
use arena_core::limits::Limits;
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_core::rules::Rules;
use arena_core::text::printable;
use arena_entrants::{Bot, Lineup, gather};
use arena_entrants::{Protocol, Source};
use arena_game_loader::AnyGame;
use arena_os::RealPath;
use arena_run::{Disqualification, Manifest, Settings};
use arena_seat::{Hosting, Isolation, Launcher, MAX_LIVE_GAMES};
use game_api::position::Position;
use games::Options;

use crate::openings_file;

pub const MAX_THREADS: usize = 1024;
pub const MAX_OPENING_MOVES: u32 = 1000;

/// Works out the luck in finished games. The workers call it, so it may be slow.
pub trait Luck: Send + Sync {
    /// By seat, what the dice added to the chance to win. Its mean must be zero.
    fn luck(&self, run: &Manifest, game: &ScheduledGame, record: &GameRecord) -> Result<Vec<f64>>;

    /// The name of the bot whose estimate it is. `None` if it is exact.
    fn estimated_by(&self) -> Option<String>;
}

/// A game at its start, with options that the user wrote as `KEY=VALUE`.
pub fn start_of(game: &str, options: &[String]) -> Result<Position> {
    let game = AnyGame::load(game)?;
    let start = Options::parse(options).and_then(|options| game.start(&options));
    start.with_context(|| format!("--set for {}", game.name()))
}

/// What every kind of run takes, apart from its bots.
#[derive(Clone, Debug)]
pub struct RunOptions {
    pub game: String,
    /// Each as `KEY=VALUE`.
    pub game_options: Vec<String>,
    /// For each pairing, table or match. In a sequential test, the most; in tuning, all together.
    pub games: u64,
    /// Without one, a stored run keeps its seed and a new run draws one.
    pub seed: Option<String>,
    pub out: Option<PathBuf>,
    pub opening_moves: Option<u32>,
    /// A file of openings, in place of random ones.
    pub openings: Option<PathBuf>,
    /// Whether bots' folders are built first.
    pub build: bool,
    pub threads: Option<usize>,
    pub batch: Option<usize>,
    pub limits: Limits,
    pub disqualification: Disqualification,
    pub hosting: Hosting,
    /// The bots that run without the sandbox, each by its name or as it was entered.
    pub trusted: Vec<String>,
}

impl RunOptions {
    /// The defaults. Bots' processes run the `arena` that is on `PATH`.
    pub fn new(game: impl Into<String>) -> Self {
        Self {
            game: game.into(),
            game_options: Vec::new(),
            games: 1000,
            seed: None,
            out: None,
            opening_moves: None,
            openings: None,
            build: false,
            threads: None,
            batch: None,
            limits: Limits::default(),
            disqualification: Disqualification {
                faults: 10,
                percent: 10,
            },
            hosting: Hosting {
                isolation: Isolation::ChildProcess,
                program: "arena".into(),
            },
            trusted: Vec::new(),
        }
    }

    /// A request that has no bots yet.
    pub fn request(&self) -> Result<Request> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.threads.unwrap_or_else(cores);
        for (name, value, max) in [
            ("games", self.games, Settings::MAX_GAMES),
            ("threads", threads as u64, MAX_THREADS as u64),
            (
                "batch",
                self.batch.unwrap_or(1) as u64,
                MAX_LIVE_GAMES as u64,
            ),
        ] {
            ensure!(
                (1..=max).contains(&value),
                "{name} is {value}, but must be from 1 to {max}"
            );
        }
        ensure!(
            self.opening_moves <= Some(MAX_OPENING_MOVES),
            "an opening has at most {MAX_OPENING_MOVES} moves"
        );
        Ok(Request {
            lineup: Lineup::default(),
            gauntlet: Vec::new(),
            has_usual_opening: self.opening_moves.is_none(),
            learner: None,
            trusted: self.trusted.clone(),
            settings: self.settings()?,
            seed: self
                .seed
                .as_deref()
                .map(parse_seed)
                .transpose()
                .map_err(Error::msg)?,
            out: self.out.as_deref().map(arena_os::follow_links),
            threads,
            batch: self.batch,
            hosting: self.hosting.clone(),
            luck: None,
        })
    }

    fn settings(&self) -> Result<Settings> {
        let start = start_of(&self.game, &self.game_options)?;
        let mut rules = Rules::usual(start, "");
        rules.opening_moves = self.opening_moves.unwrap_or(rules.opening_moves);
        if let Some(file) = &self.openings {
            rules = Rules {
                list: openings_file::read(file, &rules.start)?,
                ..Rules::without_opening(rules.start, "")
            };
        }
        Ok(Settings {
            disqualification: self.disqualification,
            ..Settings::new(&rules, self.games, self.limits)
        })
    }

    /// The bots that arguments name.
    pub fn gather(&self, arguments: &[String]) -> Result<Lineup> {
        self.hosting.gather(arguments, self.build)
    }

    /// The bot that an argument names. It is an error if that is none, or several.
    pub fn one_bot(&self, argument: &str) -> Result<Lineup> {
        only_one(argument, self.gather(&[argument.to_owned()])?)
    }
}

pub(crate) fn lineup_of_one(argument: &str) -> Result<Lineup> {
    only_one(argument, gather(&[argument.to_owned()])?)
}

fn only_one(argument: &str, lineup: Lineup) -> Result<Lineup> {
    if let Some(bot) = lineup.left_out.first() {
        bail!("{bot}");
    }
    let (argument, count) = (printable(argument), lineup.bots.len());
    ensure!(
        count == 1,
        "{argument} holds {count} bots; name one of them"
    );
    Ok(lineup)
}

/// A run to play, or to go on with.
pub struct Request {
    pub lineup: Lineup,
    /// Indices into the lineup's bots. If there are any, only their pairings are played.
    pub gauntlet: Vec<usize>,
    /// The bot that is being trained. It runs without the sandbox, and its files may change.
    pub learner: Option<Bot>,
    /// As in [`RunOptions`].
    pub trusted: Vec<String>,
    pub settings: Settings,
    /// Whether the user left the length of the openings to the arena.
    pub has_usual_opening: bool,
    pub seed: Option<String>,
    pub out: Option<PathBuf>,
    pub threads: usize,
    pub batch: Option<usize>,
    pub hosting: Hosting,
    /// With one, the format is told the luck of each game.
    pub luck: Option<Arc<dyn Luck>>,
}

impl Request {
    /// The bots that one value of `--trust` names. They must all be from one place, so that a
    /// stranger's bot is never trusted for having the same name.
    pub(crate) fn trusted_by(&self, word: &str) -> Result<Vec<&Bot>> {
        let path = Path::new(word).real_path().ok();
        let is_at = |place: Option<&Path>| {
            path.is_some() && place.and_then(|place| place.real_path().ok()) == path
        };
        let is_named = |bot: &&Bot| {
            bot.argument == word
                || bot.label == word
                || is_at(bot.place())
                || is_at(bot.source.file())
        };
        let named: Vec<&Bot> = self.lineup.bots.iter().filter(is_named).collect();
        let word = printable(word);
        let Some(first) = named.first() else {
            bail!(
                "--trust {word} names none of the bots that can play; write one as you entered it"
            );
        };
        ensure!(
            named.iter().all(|bot| bot.source == first.source),
            "--trust {word} could be several bots; write the path of the one that you trust"
        );
        Ok(named)
    }

    /// Whether the bot has the user's rights, and so may write beside its file.
    pub(crate) fn is_unconfined(&self, bot: &Bot) -> bool {
        let trusted = self.trusted.iter().flat_map(|word| self.trusted_by(word));
        let mut chosen = trusted.flatten().chain(&self.learner);
        chosen.any(|chosen| chosen.is_same_as(bot))
    }

    /// The settings for going on with a run, which keeps what the arena chose when it began.
    pub fn settings_to_go_on(&self, begun: &Settings) -> Settings {
        let mut settings = self.settings.clone();
        (settings.openings, settings.balances_seats) = (begun.openings, begun.balances_seats);
        if self.has_usual_opening
            && begun.openings != self.settings.openings
            && begun.opening_moves == 0
        {
            settings.opening_moves = 0;
        }
        settings
    }

    /// What starts a bot's processes in this run. Setting `stop` ends any wait for them.
    pub(crate) fn launcher(&self, bot: &Bot, stop: &Arc<AtomicBool>) -> Result<Launcher> {
        let (settings, mut hosting) = (&self.settings, self.hosting.clone());
        if self.is_unconfined(bot) {
            hosting.isolation = Isolation::Unsandboxed;
        }
        let start = settings.start()?;
        let follows_moves =
            matches!(&bot.source, Source::Command(line) if line.protocol != Protocol::Exec);
        ensure!(
            !follows_moves || !openings_file::has_positions(&settings.opening_list, &start),
            "{} can be told moves but no position; give every opening as its moves",
            printable(&bot.argument)
        );
        let mut launcher = Launcher::new(bot, &start, settings.limits, &hosting, stop.clone());
        if let Some(out) = &self.out {
            launcher.run_folder.clone_from(out);
        }
        Ok(launcher)
    }
}
