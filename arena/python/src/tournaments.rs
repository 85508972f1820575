//! `arena.run`, `arena.compare` and `arena.stats`, whose arguments `_tournaments.py` has checked.

use std::path::PathBuf;
use std::time::Duration;

use arena_core::limits::Limits;
use arena_engine::compare::Compare;
use arena_engine::format::FormatResults;
use arena_engine::judge::RunJudge;
use arena_engine::request::RunOptions;
use arena_engine::{Cancel, Conclusion, Event, Tournament};
use arena_game_loader::AnyGame;
use arena_seat::{Hosting, Isolation};
use arena_stats::{Progress, Sprt};
use arena_view::rounds::RoundsText;
use arena_view::stats::{Request, summarize};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Error, Result, Rules};

/// How bots' processes are started: each runs `program`, which is the `arena` binary.
pub fn hosting(program: PathBuf, sandbox: bool) -> Hosting {
    let isolation = if sandbox {
        Isolation::ChildProcess
    } else {
        Isolation::Unsandboxed
    };
    Hosting { isolation, program }
}

/// What a run and a comparison both take. Times are in seconds.
#[derive(Debug, Deserialize)]
pub struct Common {
    rules: Rules,
    games: u64,
    seed: Option<String>,
    out: Option<PathBuf>,
    opening_moves: Option<u32>,
    threads: Option<usize>,
    move_time: Option<f64>,
    game_time: Option<f64>,
    load_time: Option<f64>,
    memory: Option<u64>,
    sandbox: bool,
    command: PathBuf,
}

impl Common {
    fn options(self) -> Result<RunOptions> {
        let rules = &self.rules;
        let given = rules.options(&AnyGame::of(&*rules.start()?));
        let pairs = given.iter().map(|(key, value)| format!("{key}={value}"));
        Ok(RunOptions {
            game_options: pairs.collect(),
            games: self.games,
            seed: self.seed,
            out: self.out,
            opening_moves: self.opening_moves,
            threads: self.threads,
            limits: Limits {
                move_time: self.move_time.map(Duration::from_secs_f64),
                game_time: self.game_time.map(Duration::from_secs_f64),
                increment: None,
                load_time: self.load_time.map(Duration::from_secs_f64),
                memory: self.memory,
            },
            hosting: hosting(self.command, self.sandbox),
            trusted: Vec::new(),
            ..RunOptions::new(&rules.game)
        })
    }
}

/// Who meets whom in a run.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    RoundRobin,
    Swiss,
    Knockout,
}

/// One of the three calls, as its JSON arrives from Python.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(
    missing_docs,
    reason = "the fields are the Python functions' arguments"
)]
pub enum Call {
    Run {
        common: Common,
        bots: Vec<String>,
        gauntlet: Vec<String>,
        format: Format,
        rounds: Option<u32>,
    },
    Compare {
        common: Common,
        new: String,
        old: String,
        sprt: (f64, f64),
        alpha: f64,
        beta: f64,
        adjusted: bool,
        judge: Option<String>,
    },
    Stats {
        inputs: Vec<PathBuf>,
        columns: Option<String>,
    },
}

/// The figures as the command's `--json` gives them, its text, and the run's folder.
fn results(conclusion: &Conclusion) -> Result<Value> {
    let folder = conclusion.folder().display().to_string();
    if let Some(error) = &conclusion.error {
        let kept = format!("The games so far are kept in {folder}");
        return Err(Error::Runtime(format!("{error:#}\n{kept}")));
    }
    let mut text = conclusion.summary.to_string();
    if let Some(FormatResults::Rounds(rounds)) = &conclusion.format_results {
        text += &format!("\n{}", RoundsText(rounds));
    }
    Ok(json!({"figures": conclusion.to_json(), "text": text, "folder": folder}))
}

impl Call {
    /// Whether it writes files, which a cancel must be given time to close.
    pub fn writes_files(&self) -> bool {
        !matches!(self, Self::Stats { .. })
    }

    /// Makes the call. `report` takes what a person should see meanwhile, as `--events` has it.
    pub fn make(self, cancel: &Cancel, report: &mut dyn FnMut(Value)) -> Result<Value> {
        let mut on_event = |event| {
            if !matches!(event, Event::Games { .. } | Event::Fault { .. }) {
                report(json!(event));
            }
        };
        match self {
            Self::Run {
                common,
                bots,
                gauntlet,
                format,
                rounds,
            } => {
                let all = Tournament::new(&common.rules.game, bots);
                let mut tournament = gauntlet.into_iter().fold(all, Tournament::gauntlet);
                tournament.options = common.options()?;
                let tournament = match format {
                    Format::RoundRobin => tournament,
                    Format::Swiss => tournament.swiss(rounds.unwrap_or(0)),
                    Format::Knockout => tournament.knockout(),
                };
                results(&tournament.play(cancel, on_event)?)
            }
            Self::Compare {
                common,
                new,
                old,
                sprt: (elo0, elo1),
                alpha,
                beta,
                adjusted,
                judge,
            } => {
                let sprt = Sprt {
                    elo0,
                    elo1,
                    alpha,
                    beta,
                    ..Sprt::default()
                };
                let (options, bot) = (common.options()?, judge.as_deref());
                let judge = (adjusted || bot.is_some()).then(|| RunJudge::new(&options, bot));
                let compare = Compare {
                    options,
                    new,
                    old,
                    sprt,
                    judge: judge.transpose()?,
                };
                let compared = compare.play(cancel, &mut on_event)?;
                let mut results = results(&compared.conclusion)?;
                results["finding"] = json!(compared.to_json());
                results["verdict_text"] = json!(compared.verdict_text());
                Ok(results)
            }
            Self::Stats { inputs, columns } => stats(inputs, columns, report),
        }
    }
}

fn stats(
    inputs: Vec<PathBuf>,
    columns: Option<String>,
    report: &mut dyn FnMut(Value),
) -> Result<Value> {
    let columns = columns.map(|text| text.parse()).transpose();
    let request = Request {
        inputs,
        columns: columns.map_err(|error| Error::Value(format!("`columns`: {error}")))?,
        ..Request::default()
    };
    let stats = summarize(&request, &mut |progress| {
        if let Progress::Reading { games } = progress {
            report(json!({"event": "progress", "played": games, "planned": null}));
        }
    })?;
    for message in stats.warnings {
        report(json!({"event": "warning", "message": message}));
    }
    Ok(json!({"figures": stats.summary.to_json(), "text": stats.summary.to_string()}))
}
