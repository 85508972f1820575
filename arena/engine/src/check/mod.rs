//! Finds out whether a bot is fit to enter a run.

mod numbers;
mod problem;
mod trial;
mod verdict;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use arena_core::end::{Fault, FaultKind};
use arena_core::limits::Limits;
use arena_core::record::GameRecord;
use arena_entrants::{Bot, Lineup};
use arena_seat::{Hosting, Isolation};
use game_api::position::Position;

pub use numbers::NumberTest;
pub use problem::Problem;
pub use verdict::{Fitness, Variation, Verdict};

use crate::request::start_of;
use trial::{Halt, Trial};

/// The most games that are played alone, each twice, to compare the others with.
const GAMES_ALONE: u64 = 12;
const BATCH: usize = 16;
/// After this long, a stage starts only the games that it cannot do without.
const STAGE_TIME: Duration = Duration::from_secs(2);

/// How a bot is checked.
#[derive(Clone)]
pub struct CheckSettings {
    pub limits: Limits,
    pub hosting: Hosting,
    /// The most deals and seats to try it in.
    pub games: u64,
    /// Without one, a bot is checked in each game that it plays.
    pub game: Option<String>,
    /// Each as `KEY=VALUE`.
    pub game_options: Vec<String>,
}

/// Checks each bot of a lineup, and shows `report` each verdict as soon as it is known.
pub fn check_all(
    lineup: &Lineup,
    settings: &CheckSettings,
    mut report: impl FnMut(Verdict),
) -> Result<()> {
    ensure!(
        settings.hosting.isolation != Isolation::InProcess,
        "a check needs a fresh process for each try; leave out --in-process"
    );
    for left_out in &lineup.left_out {
        let found = Err(Problem::Load(Fault::new(FaultKind::Crash, &left_out.cause)));
        report(Verdict {
            bot: left_out.argument.clone(),
            game: None,
            found,
        });
    }
    for (bot, name) in lineup.bots.iter().zip(lineup.names()) {
        let check_in = |game: &str| {
            let start = start_of(game, &settings.game_options)?;
            let (game, found) = (start.info().name, check(bot, &start, settings)?);
            Ok(Verdict {
                bot: name.clone(),
                game: Some(game.to_owned()),
                found,
            })
        };
        match &settings.game {
            Some(game) => report(check_in(game)?),
            None => check_in_each_game(check_in)?
                .into_iter()
                .for_each(&mut report),
        }
    }
    Ok(())
}

/// The verdicts in the games that a bot does not refuse. If it refuses all, the most telling refusal.
fn check_in_each_game(check_in: impl Fn(&str) -> Result<Verdict>) -> Result<Vec<Verdict>> {
    let (mut verdicts, mut refusals) = (Vec::new(), Vec::new());
    for game in games::names() {
        let mut verdict = check_in(game)?;
        match &verdict.found {
            Ok(_) => verdicts.push(verdict),
            Err(problem) if problem.is_refusal() => refusals.push(verdict),
            Err(problem) => {
                if matches!(problem, Problem::Load(_)) && verdicts.len() + refusals.len() == 0 {
                    verdict.game = None;
                }
                // The other games would most likely find the same, and a hang is slow to find.
                verdicts.push(verdict);
                break;
            }
        }
    }
    if verdicts.is_empty() {
        let says_little = |v: &Verdict| v.found.as_ref().is_err_and(Problem::is_other_game);
        verdicts.extend(refusals.into_iter().min_by_key(says_little));
    }
    Ok(verdicts)
}

/// Checks a bot in one game. An error is the machine's, and not the bot's.
fn check(
    bot: &Bot,
    start: &Position,
    settings: &CheckSettings,
) -> Result<Result<Fitness, Problem>> {
    match examine(bot, start, settings) {
        Ok(fitness) => Ok(Ok(fitness)),
        Err(Halt::Unfit(problem)) => Ok(Err(problem)),
        Err(Halt::System(error)) => Err(error),
    }
}

fn examine(bot: &Bot, start: &Position, settings: &CheckSettings) -> Result<Fitness, Halt> {
    let mut trial = Trial::new(bot, start, settings)?;
    let seats = start.seats() as u64;

    // One seat at least needs two games, or none would share a process later.
    let (began, mut alone) = (Instant::now(), Vec::new());
    for game in 0..GAMES_ALONE.min(settings.games).max(seats + 1) {
        if game > seats && began.elapsed() > STAGE_TIME {
            break;
        }
        alone.push(trial.alone(game)?);
    }
    let mut variation = None;
    for (game, first) in (0..).zip(&alone) {
        if trial.alone(game)? != *first {
            variation = Some(Variation::OnEachTry);
            break;
        }
    }

    let mut games = 0;
    for seat in 0..seats {
        let together = play_together(&mut trial, seat, alone.len() as u64, settings.games)?;
        let differs = |(game, record): &(u64, GameRecord)| {
            alone.get(*game as usize).is_some_and(|lone| lone != record)
        };
        if together.iter().any(differs) {
            variation.get_or_insert(Variation::AmongOtherGames);
        }
        games += together.len() as u64;
    }
    Ok(Fitness {
        games,
        thinking: trial.thinking,
        games_played: trial.games_played,
        variation,
    })
}

/// Plays a seat's games in one process: those below `needed`, and those below `wanted` if there is time.
fn play_together(
    trial: &mut Trial,
    seat: u64,
    needed: u64,
    wanted: u64,
) -> Result<Vec<(u64, GameRecord)>, Halt> {
    let seats = trial.seats();
    let games = || {
        let deadline = Instant::now() + STAGE_TIME / seats as u32;
        let is_due =
            move |&game: &u64| game < needed || (game < wanted && Instant::now() < deadline);
        (seat..).step_by(seats).take_while(is_due)
    };
    // A bot that was too slow for all its games alone would be too slow for a full batch.
    let batch = if needed < GAMES_ALONE {
        needed.div_ceil(seats as u64) as usize
    } else {
        BATCH
    };
    match trial.together(seat as usize, games(), batch)? {
        Some(played) => Ok(played),
        // A run, too, gives a slow or large bot one game at a time.
        None => Ok(trial
            .together(seat as usize, games(), 1)?
            .unwrap_or_default()),
    }
}
