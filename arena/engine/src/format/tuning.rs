//! Tuning as a format: the trials of SPSA, and then a sequential test of its answer on fresh deals.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use arena_core::deal::Deals;
use arena_core::plan::{Block, split_blocks};
use arena_run::{Manifest, Run};
use arena_stats::{Finding, LuckSums};
use games::{Random, Rng};

use super::parameter::Parameter;
use super::plan::GrowingPlan;
use super::results::{FormatResults, ParameterPath, TuningPaths, VERSION};
use super::sequential::Sequential;
use super::spsa::{Spsa, TRIALS_A_STEP};
use super::{Entries, FinishedGame, Format};

// The numbers of the run's bots. Any opponents follow.
const PLUS: usize = 0;
const MINUS: usize = 1;
const TUNED: usize = 2;
const START: usize = 3;

type BotOptions = BTreeMap<String, String>;

pub struct Tuning {
    parameters: Vec<Parameter>,
    opponents: usize,
    seats: usize,
    /// Of each of the two bots of a trial, and of all the trials of a step.
    games_a_trial: u64,
    games_a_step: u64,
    test_games: u64,
    spsa: Spsa,
    rng: Rng,
    plan: GrowingPlan,
    /// Of the step in hand, in the order of their deals.
    trials: Vec<Trial>,
    test: Sequential,
}

struct Trial {
    nudge: Vec<f64>,
    first_deal: u64,
    /// Of `PLUS` and of `MINUS`.
    sums: [LuckSums; 2],
}

impl Tuning {
    /// The names of the run's first bots, each of which is the bot that is tuned.
    pub const ROLES: [&str; 4] = ["plus", "minus", "tuned", "start"];

    /// Shares `games` out among the trials. With no opponents, the bot plays itself.
    pub fn new(
        parameters: Vec<Parameter>,
        opponents: usize,
        seats: usize,
        games: u64,
        test: Sequential,
        test_games: u64,
    ) -> Result<Self> {
        let blocks_a_step = TRIALS_A_STEP * if opponents == 0 { 1 } else { 2 };
        let fewest_games = blocks_a_step * seats as u64;
        ensure!(
            games >= fewest_games,
            "one step of tuning takes {fewest_games} games here; raise --games"
        );
        let steps = Spsa::steps_for(parameters.len(), games, fewest_games);
        let games_a_trial = games / steps / fewest_games * seats as u64;
        let start = parameters.iter().map(|each| each.share_of(each.start));
        Ok(Self {
            spsa: Spsa::new(start.collect(), steps),
            parameters,
            opponents,
            seats,
            games_a_trial,
            games_a_step: games_a_trial * blocks_a_step,
            test_games,
            rng: Rng::from_number(0),
            plan: GrowingPlan::default(),
            trials: Vec::new(),
            test,
        })
    }

    /// The answer so far, for each parameter.
    pub fn best(&self) -> impl Iterator<Item = (&Parameter, f64)> {
        let shares = self.parameters.iter().zip(self.spsa.answer());
        shares.map(|(parameter, share)| (parameter, parameter.rounded(parameter.at(share))))
    }

    /// The test of the answer against the start, once it has a game.
    pub fn finding(&self) -> Option<Finding> {
        self.test.finding(Self::ROLES[TUNED], Self::ROLES[START])
    }

    /// The options of one of a trial's bots. Whole numbers are rounded at random, so that they are right on average.
    fn nudged(&mut self, nudge: &[f64], sign: f64) -> BotOptions {
        let option = |((parameter, share), nudge): ((&Parameter, &f64), &f64)| {
            let mut value = parameter.at(share + sign * nudge);
            if parameter.is_integer {
                value = (value + self.rng.unit()).floor();
            }
            (
                parameter.name.clone(),
                parameter.text(parameter.rounded(value)),
            )
        };
        self.parameters
            .iter()
            .zip(self.spsa.position())
            .zip(nudge)
            .map(option)
            .collect()
    }

    /// Plans games of one bot against copies of another, in all the other seats.
    fn push(
        &mut self,
        one: (usize, BotOptions),
        others: (usize, BotOptions),
        first_deal: u64,
        games: u64,
    ) {
        let table = [one]
            .into_iter()
            .chain(std::iter::repeat_n(others, self.seats - 1));
        let (bots, options) = table.unzip();
        self.plan.push(bots, options, first_deal, games);
    }

    fn plan_step(&mut self) {
        for number in 0..TRIALS_A_STEP {
            let (nudge, first_deal) = (self.spsa.nudge(&mut self.rng), self.plan.unused_deal());
            let (plus, minus) = (
                (PLUS, self.nudged(&nudge, 1.0)),
                (MINUS, self.nudged(&nudge, -1.0)),
            );
            let trial = (self.spsa.steps_taken() * TRIALS_A_STEP + number) as usize;
            match trial.checked_rem(self.opponents) {
                None => self.push(plus, minus, first_deal, self.games_a_trial),
                Some(opponent) => {
                    for bot in [plus, minus] {
                        self.push(
                            bot,
                            (Self::ROLES.len() + opponent, BotOptions::new()),
                            first_deal,
                            self.games_a_trial,
                        );
                    }
                }
            }
            self.trials.push(Trial {
                nudge,
                first_deal,
                sums: Default::default(),
            });
        }
    }

    fn finish_step(&mut self) {
        let lead = |Trial { nudge, sums, .. }| {
            let score = |bot: usize| sums[bot].scores().adjusted_score;
            let baseline = if self.opponents == 0 {
                1.0 / self.seats as f64
            } else {
                score(MINUS)
            };
            (nudge, score(PLUS) - baseline)
        };
        let trials: Vec<_> = std::mem::take(&mut self.trials)
            .into_iter()
            .map(lead)
            .collect();
        self.spsa.step(&trials);
        if self.spsa.is_done() {
            let best = self
                .best()
                .map(|(parameter, value)| (parameter.name.clone(), parameter.text(value)))
                .collect();
            self.push(
                (TUNED, best),
                (START, BotOptions::new()),
                self.plan.unused_deal(),
                self.test_games,
            );
        } else {
            self.plan_step();
        }
    }
}

impl Format for Tuning {
    fn takes_every_bot(&self) -> bool {
        true
    }

    fn start(&mut self, run: &Run, entries: &Entries) -> Result<()> {
        entries.ensure_as_stored(run)?;
        let mut stream = Deals::new(&run.manifest.seed).schedule();
        self.rng = Rng::from_seed(std::array::from_fn(|_| stream.bits(8) as u8));
        self.plan_step();
        Ok(())
    }

    fn observe(&mut self, game: &FinishedGame) {
        let deal = game.scheduled.deal;
        let Some(trial) = self
            .trials
            .iter_mut()
            .rfind(|trial| trial.first_deal <= deal)
        else {
            return self.test.add(game, TUNED);
        };
        for bot in [PLUS, MINUS] {
            if let Some((score, luck)) = game.score_and_luck(bot) {
                trial.sums[bot].add(deal, score, luck);
            }
        }
        if self.plan.count_game() {
            self.finish_step();
        }
    }

    fn is_decided(&self) -> bool {
        self.test.is_decided()
    }

    fn plan(&self, _: &Manifest, played: u64) -> Vec<Block> {
        split_blocks(
            &self.plan.blocks,
            if self.is_decided() { played } else { u64::MAX },
        )
        .0
    }

    fn results(&self, _: &Manifest) -> Option<FormatResults> {
        let path = |(index, (parameter, best)): (usize, (&Parameter, f64))| ParameterPath {
            name: parameter.name.clone(),
            low: parameter.low,
            high: parameter.high,
            integer: parameter.is_integer,
            values: self
                .spsa
                .path
                .iter()
                .map(|position| parameter.at(position[index]))
                .collect(),
            best,
        };
        Some(FormatResults::Tuning(TuningPaths {
            format: VERSION,
            games: (0..=self.spsa.steps_taken())
                .map(|step| step * self.games_a_step)
                .collect(),
            parameters: self.best().enumerate().map(path).collect(),
        }))
    }
}
