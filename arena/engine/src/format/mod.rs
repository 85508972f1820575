//! Formats: the rules that say who plays next. A format sees only results, so it gets resuming,
//! faults and the same bytes on any number of threads from the engine.

mod agenda;
mod knockout;
mod matches;
mod parameter;
mod plan;
mod results;
mod round_robin;
mod schedule;
mod sequential;
mod spsa;
mod swiss;
mod swiss_greedy;
mod tuning;

use anyhow::{Result, ensure};
use arena_core::plan::{Block, ScheduledGame};
use arena_core::record::GameRecord;
use arena_run::{Manifest, Run};

pub use matches::Matches;
pub use parameter::Parameter;
pub use results::{FormatResults, MatchResult, ParameterPath, Place, Round, Rounds, TuningPaths};
pub use round_robin::RoundRobin;
pub use sequential::Sequential;
pub use tuning::Tuning;

/// Who plays in a run, in the order in which they were named.
pub struct Entries<'a> {
    /// Each bot's number in the run.
    pub ids: &'a [usize],
    /// Indices into `ids`.
    pub gauntlet: &'a [usize],
    /// Whether a bot has joined or left a stored run.
    pub have_changed: bool,
}

impl Entries<'_> {
    /// For a format that knows each bot by its place among those named.
    fn ensure_as_stored(&self, run: &Run) -> Result<()> {
        ensure!(
            !self.have_changed && self.ids.is_sorted(),
            "the run in {} has other bots or builds, or has them in another order; choose another --out",
            run.path.display()
        );
        Ok(())
    }
}

/// A game that is in the record.
pub struct FinishedGame<'a> {
    pub scheduled: &'a ScheduledGame,
    pub record: &'a GameRecord,
    /// By seat, if the request asked for luck and the game was played.
    pub luck: Option<&'a [f64]>,
    /// Whether the same bots have played the same game before.
    pub is_repeat: bool,
}

impl FinishedGame<'_> {
    /// A bot's score and luck, in the first seat that it has.
    fn score_and_luck(&self, bot: usize) -> Option<(f64, f64)> {
        let seat = self
            .scheduled
            .bots
            .iter()
            .position(|&seated| seated == bot)?;
        Some((
            self.record.score(seat),
            self.luck.map_or(0.0, |luck| luck[seat]),
        ))
    }
}

/// Answers "what next?" from the results so far. It must give the same answers whenever it is
/// shown the same games.
pub trait Format {
    /// Whether a bot that does not load is an error. Otherwise the run goes on without it.
    fn takes_every_bot(&self) -> bool {
        false
    }

    /// Takes the bots, before any game.
    fn start(&mut self, run: &Run, entries: &Entries) -> Result<()>;

    /// Takes each game in order, the stored ones first.
    fn observe(&mut self, _game: &FinishedGame) {}

    /// Whether it wants no more games, even if more are planned.
    fn is_decided(&self) -> bool {
        false
    }

    /// Every block of the run, as far as the first `played` games decide them.
    fn plan(&self, run: &Manifest, played: u64) -> Vec<Block>;

    /// What it has found, beyond the standings that every run has.
    fn results(&self, _run: &Manifest) -> Option<FormatResults> {
        None
    }

    /// What the user should know of how it ended.
    fn warning(&self) -> Option<String> {
        None
    }
}
