//! Luck and mistakes in a run of two seats, by an [`Evaluator`]. `docs/review.md` gives the methods.

mod display;
mod evaluator;
mod game;
mod luck;
mod mistakes;

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_run::Run;
use arena_stats::{LuckSums, Scores};
use games::Game;
use rayon::prelude::*;
use serde::Serialize;

pub use evaluator::{Evaluator, evaluator, evaluator_at_hand};
pub use luck::luck_for;

use game::Verdicts;
use mistakes::{BotReview, Losses};

/// The games that are held in memory, and shared out among the threads, at a time.
const GAMES_A_BATCH: usize = 2048;

#[derive(Debug, Serialize)]
pub struct Review {
    pub games: u64,
    pub pairings: Vec<PairingReview>,
    /// The one that gave away least comes first.
    pub bots: Vec<BotReview>,
}

#[derive(Debug, Serialize)]
pub struct PairingReview {
    /// The one of the two that `games.csv` names first. The scores are its own.
    pub a: String,
    pub b: String,
    #[serde(flatten)]
    pub scores: Scores,
}

/// Goes through a run's record once, keeping each bot's `worst` moves. `progress` is told the games
/// reviewed so far. The result does not depend on the number of threads.
pub fn review<G: Game>(
    run: &Run,
    evaluator: &dyn Evaluator<G>,
    worst: usize,
    progress: impl Fn(u64),
) -> Result<Review> {
    let (rules, mut moves) = (run.manifest.rules::<G>()?, run.games()?);
    let mut sums = Sums::new(run.manifest.bots.len(), worst);
    loop {
        let mut batch = Vec::with_capacity(GAMES_A_BATCH);
        while batch.len() < GAMES_A_BATCH
            && let Some((scheduled, record)) = moves.read()?
        {
            batch.push((scheduled.clone(), record.clone()));
        }
        if batch.is_empty() {
            let name = |bot: usize| run.manifest.bots[bot].name.clone();
            return Ok(sums.review(name, evaluator));
        }
        let judge = |(scheduled, record): &(ScheduledGame, GameRecord)| {
            let floors = [0, 1].map(|seat| sums.losses[scheduled.bots[seat]].floor());
            let verdicts = Verdicts::of(&rules, scheduled, record, evaluator, floors);
            verdicts.with_context(|| format!("cannot review game {}", scheduled.id))
        };
        let judged: Vec<_> = batch.par_iter().map(judge).collect();
        for ((scheduled, record), verdicts) in batch.iter().zip(judged) {
            sums.add(scheduled, record, verdicts?);
        }
        progress(sums.games);
    }
}

struct Sums<G: Game> {
    games: u64,
    /// The run's bots, in order of first mention.
    mentioned: Vec<usize>,
    /// By two places in `mentioned`, the lower first.
    pairings: BTreeMap<[usize; 2], LuckSums>,
    /// By the run's bots.
    losses: Vec<Losses<G>>,
}

impl<G: Game> Sums<G> {
    fn new(bots: usize, worst: usize) -> Self {
        Self {
            games: 0,
            mentioned: Vec::new(),
            pairings: BTreeMap::new(),
            losses: (0..bots).map(|_| Losses::new(worst)).collect(),
        }
    }

    fn add(&mut self, scheduled: &ScheduledGame, record: &GameRecord, verdicts: Verdicts<G>) {
        self.games += 1;
        let places = [0, 1].map(|seat| self.mention(scheduled.bots[seat]));
        let a = usize::from(places[0] > places[1]);
        let pairing = self.pairings.entry([places[a], places[a ^ 1]]).or_default();
        pairing.add(scheduled.deal, record.score(a), verdicts.luck_of(a));
        // A disqualified bot's games are recorded but never played.
        if record.turns > 0 {
            for (&bot, seat) in scheduled.bots.iter().zip(verdicts.seats) {
                self.losses[bot].add(seat);
            }
        }
    }

    fn mention(&mut self, bot: usize) -> usize {
        let place = self.mentioned.iter().position(|&known| known == bot);
        place.unwrap_or_else(|| {
            self.mentioned.push(bot);
            self.mentioned.len() - 1
        })
    }

    fn review(&self, name: impl Fn(usize) -> String, evaluator: &dyn Evaluator<G>) -> Review {
        let pairings = self.pairings.iter().map(|(places, sums)| {
            let [a, b] = places.map(|place| name(self.mentioned[place]));
            let scores = sums.scores();
            PairingReview { a, b, scores }
        });
        let bots = self.mentioned.iter();
        let bots = bots.filter_map(|&bot| self.losses[bot].review(name(bot), evaluator));
        let mut bots: Vec<_> = bots.collect();
        bots.sort_by(|a, b| a.loss_per_game.total_cmp(&b.loss_per_game));
        Review {
            games: self.games,
            pairings: pairings.collect(),
            bots,
        }
    }
}
