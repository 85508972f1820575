//! Luck and mistakes in a run, by a [`Judge`]. `docs/review.md` gives the methods.

mod display;
mod mistakes;
mod sample;
mod scores;

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use arena_engine::judge::{About, Judge, LuckSource};
use arena_run::Run;
use serde::Serialize;

pub use sample::Sample;

use crate::replay::Recorded;
use mistakes::{BotReview, Losses};
use scores::{PairingReview, ScoreSums};

/// The games that are held in memory, and shared out among the threads, at a time.
const GAMES_A_BATCH: usize = 2048;

/// What to review.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// How many of each bot's worst moves to list.
    pub worst: usize,
    /// Only this many games of each pairing.
    pub sample: Option<u64>,
}

#[derive(Debug, Serialize)]
pub struct Review {
    /// Those that were reviewed.
    pub games: u64,
    pub recorded_games: u64,
    pub judge: About,
    pub pairings: Vec<PairingReview>,
    pub ranked_by: Ranking,
    /// The best comes first.
    pub bots: Vec<BotReview>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ranking {
    Loss,
    /// Where losses mislead: a bot has shown the judge to be wrong, or all moves of a lost position
    /// are equal to it.
    Score,
}

impl Request {
    /// How many games of the run the review will go through.
    pub fn games(&self, run: &Run) -> Result<u64> {
        if self.sample.is_none() {
            return Ok(run.manifest.total_games());
        }
        let (mut games, mut sample, mut count) = (run.games()?, Sample::new(self.sample), 0);
        while let Some((scheduled, _)) = games.read()? {
            count += u64::from(sample.takes(scheduled));
        }
        Ok(count)
    }
}

/// Goes through a run's record once, on all threads. `reviewed` is called after each game, on any
/// of them. The result does not depend on their number.
pub fn review(
    run: &Run,
    judge: &Judge,
    request: Request,
    reviewed: impl Fn() + Sync,
) -> Result<Review> {
    let (rules, mut stored) = (run.manifest.rules()?, run.games()?);
    let (mut sample, mut scores) = (Sample::new(request.sample), ScoreSums::default());
    let no_losses = |_| Losses::new(request.worst, judge.about());
    let mut losses: Vec<Losses> = run.manifest.bots.iter().map(no_losses).collect();
    let (mut games, mut recorded_games) = (0, 0);
    loop {
        let mut batch = Vec::with_capacity(GAMES_A_BATCH);
        while batch.len() < GAMES_A_BATCH
            && let Some((scheduled, record)) = stored.read()?
        {
            recorded_games += 1;
            if sample.takes(scheduled) {
                batch.push(Recorded::new(scheduled, record));
            }
        }
        if batch.is_empty() {
            break;
        }
        let assessments = judge.map(&batch, |session, Recorded { scheduled, record }| {
            let floors = scheduled.bots.iter().map(|&bot| losses[bot].floor());
            let floors: Vec<f64> = floors.collect();
            let assessment = session.assess(&rules, scheduled.deal, record, &floors);
            reviewed();
            assessment.with_context(|| format!("cannot review game {}", scheduled.id))
        })?;
        for (Recorded { scheduled, record }, assessment) in batch.iter().zip(assessments) {
            games += 1;
            scores.add(scheduled, record, &assessment);
            // A disqualified bot's games are recorded but never played.
            if record.turns > 0 {
                for (seat, lost) in assessment.seats.into_iter().enumerate() {
                    losses[scheduled.bots[seat]].add(scheduled.id, record.score(seat), lost);
                }
            }
        }
    }
    let name = |bot: usize| run.manifest.bots[bot].name.clone();
    let (about, is_judge) = (judge.about(), |bot: usize| {
        judge.is(&run.manifest.bots[bot].bot)
    });
    let upsets = if about.exact {
        BTreeMap::new()
    } else {
        scores.upsets(is_judge)
    };
    let line = |&bot: &usize| {
        let beats = upsets.get(&bot).copied().map(name);
        Some(BotReview {
            trusted: beats.is_none(),
            beats,
            ..losses[bot].review(name(bot))?
        })
    };
    let mut bots: Vec<_> = scores.mentioned.iter().filter_map(line).collect();
    bots.sort_by(|a, b| a.loss_per_game.total_cmp(&b.loss_per_game));
    let ranked_by = if !upsets.is_empty() || about.exact && about.luck == LuckSource::None {
        bots.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ranking::Score
    } else {
        Ranking::Loss
    };
    Ok(Review {
        games,
        recorded_games,
        judge: judge.about().clone(),
        pairings: scores.review(name),
        ranked_by,
        bots,
    })
}
