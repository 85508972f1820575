//! `rounds.json` and `tuning.json`: what a format has found, beyond the standings.

use std::{fs, io};

use anyhow::{Context, Result, ensure};
use arena_core::files::{ROUNDS, TUNING};
use arena_core::format::FormatSettings;
use arena_run::{Folder, Run};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The version of both files.
pub(super) const VERSION: u64 = 1;

#[derive(Clone, Debug)]
pub enum FormatResults {
    Rounds(Rounds),
    Tuning(TuningPaths),
}

/// A Swiss or knockout tournament, as far as it has got.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rounds {
    pub format: u64,
    pub rounds: Vec<Round>,
    /// Best first.
    pub places: Vec<Place>,
}

impl Rounds {
    /// Whether all the matches of a round, which counts from 1, are decided.
    pub fn is_over(&self, round: usize) -> bool {
        // A match gives out one point in all, once its round is over.
        let matches = self.rounds.iter().take(round).map(|r| r.matches.len());
        matches.sum::<usize>() as f64 <= self.places.iter().map(|place| place.points).sum()
    }

    pub fn place_of(&self, bot: &str) -> Option<&Place> {
        self.places.iter().find(|place| place.bot == bot)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Round {
    /// From 1.
    pub round: usize,
    /// In a knockout, the winners of matches `2n` and `2n + 1` meet in match `n` of the next round.
    pub matches: Vec<MatchResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MatchResult {
    pub a: String,
    /// `None` if `a` has a bye.
    pub b: Option<String>,
    /// Tie-breaks included.
    pub games: u64,
    pub tie_break_games: u64,
    pub score_a: f64,
    pub score_b: f64,
    /// `None` for a draw, and while the round is unfinished.
    pub winner: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    /// From 1. Bots that left a knockout in the same round share a place.
    pub place: usize,
    pub bot: String,
    /// From 1: its place among the bots as they were named.
    pub seed: usize,
    /// 1 for each match won or bye, and a half for each draw.
    pub points: f64,
    /// In a Swiss tournament, the points of the bots that it met. This breaks ties.
    pub opponents_points: Option<f64>,
}

/// How the parameters moved while they were tuned.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TuningPaths {
    pub format: u64,
    /// The games that had been played at each step, from 0.
    pub games: Vec<u64>,
    pub parameters: Vec<ParameterPath>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParameterPath {
    pub name: String,
    pub low: f64,
    pub high: f64,
    pub integer: bool,
    /// The names of a choice's values, which count from 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    /// One for each step. The first is the start.
    pub values: Vec<f64>,
    /// The answer so far.
    pub best: f64,
}

impl FormatResults {
    pub fn save(&self, folder: &Folder) -> Result<()> {
        match self {
            Self::Rounds(rounds) => folder.save_json(ROUNDS, rounds),
            Self::Tuning(paths) => folder.save_json(TUNING, paths),
        }
    }

    /// `None` for a round robin, and for a run that was killed before it first wrote them.
    pub fn read(run: &Run) -> Result<Option<Self>> {
        Ok(match run.manifest.settings.format {
            FormatSettings::RoundRobin => None,
            FormatSettings::Swiss { .. } | FormatSettings::Knockout => {
                read(run, ROUNDS)?.map(Self::Rounds)
            }
            FormatSettings::Tuning { .. } => read(run, TUNING)?.map(Self::Tuning),
        })
    }
}

fn read<T: DeserializeOwned>(run: &Run, name: &str) -> Result<Option<T>> {
    let path = run.path.join(name);
    let parse = |bytes: io::Result<Vec<u8>>| -> Result<T> {
        let json: serde_json::Value = serde_json::from_slice(&bytes?)?;
        ensure!(
            json["format"].as_u64() <= Some(VERSION),
            "its format is newer than this arena's; upgrade the arena"
        );
        Ok(serde_json::from_value(json)?)
    };
    let found = path.exists().then(|| parse(fs::read(&path))).transpose();
    found.with_context(|| {
        format!(
            "cannot use {}; the run's command writes it again",
            path.display()
        )
    })
}
