//! Tuning as a format: the trials of its [`Agenda`], and then a sequential test of its answer on
//! fresh deals.

use std::collections::BTreeMap;

use anyhow::Result;
use arena_core::deal::Deals;
use arena_core::format::TuningMethod;
use arena_core::plan::{Block, split_blocks};
use arena_run::{Manifest, Run};
use arena_stats::{Finding, LuckSums};
use games::{Random, Rng};

use super::agenda::{Agenda, Shape, Task, rivals};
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

/// The answer of SPSA rests on many more games than a duel, so a neighbour must lead it by this
/// many standard errors.
const NEIGHBOURS_MARGIN: f64 = 2.0;

type BotOptions = BTreeMap<String, String>;

pub struct Tuning {
    parameters: Vec<Parameter>,
    opponents: usize,
    shape: Shape,
    test_games: u64,
    /// Its first task is the one in hand.
    agenda: Agenda,
    spsa: Spsa,
    /// By parameter, the answer so far.
    best: Vec<f64>,
    /// Of the parameter whose duels are in hand.
    rivals: Vec<f64>,
    /// The games played and each parameter's value, at the start and after each task.
    path: Vec<(u64, Vec<f64>)>,
    rng: Rng,
    plan: GrowingPlan,
    /// Of the task in hand, in the order of their deals.
    trials: Vec<Trial>,
    test: Sequential,
}

struct Trial {
    /// Empty in a duel.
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
        method: TuningMethod,
        opponents: usize,
        seats: usize,
        games: u64,
        test: Sequential,
        test_games: u64,
    ) -> Result<Self> {
        let shape = Shape {
            seats: seats as u64,
            blocks_a_trial: if opponents == 0 { 1 } else { 2 },
            trials_a_duel: opponents.max(1) as u64,
        };
        let agenda = Agenda::new(&parameters, method, shape, games)?;
        let sloped = agenda.sloped.iter().map(|&each| &parameters[each]);
        let shares = sloped.map(|each| each.share_of(each.start)).collect();
        let start: Vec<f64> = parameters.iter().map(|each| each.start).collect();
        Ok(Self {
            spsa: Spsa::new(shares, agenda.steps, method == TuningMethod::SpsaAndDuels),
            parameters,
            opponents,
            shape,
            test_games,
            agenda,
            best: start.clone(),
            rivals: Vec::new(),
            path: vec![(0, start)],
            rng: Rng::from_number(0),
            plan: GrowingPlan::default(),
            trials: Vec::new(),
            test,
        })
    }

    /// The answer so far, for each parameter.
    pub fn best(&self) -> impl Iterator<Item = (&Parameter, f64)> {
        self.parameters.iter().zip(self.best.iter().copied())
    }

    /// The test of the answer against the start, once it has a game.
    pub fn finding(&self) -> Option<Finding> {
        self.test.finding(Self::ROLES[TUNED], Self::ROLES[START])
    }

    fn options(&self, values: &[f64]) -> BotOptions {
        let option = |(each, &value): (&Parameter, &f64)| (each.name.clone(), each.text(value));
        self.parameters.iter().zip(values).map(option).collect()
    }

    /// The options of one bot in a trial of SPSA. Whole numbers are rounded at random, so that they
    /// are right on average.
    fn nudged(&mut self, nudge: &[f64], sign: f64) -> BotOptions {
        let mut values = self.best.clone();
        let shares = self.spsa.position().iter().zip(nudge);
        for (&index, (share, nudge)) in self.agenda.sloped.iter().zip(shares) {
            let parameter = &self.parameters[index];
            let mut value = parameter.at(share + sign * nudge);
            if parameter.is_integer {
                value = (value + self.rng.unit()).floor();
            }
            values[index] = parameter.rounded(value);
        }
        self.options(&values)
    }

    /// Plans games of one bot against copies of another, in all the other seats.
    fn push(
        &mut self,
        one: (usize, BotOptions),
        others: (usize, BotOptions),
        first_deal: u64,
        games: u64,
    ) {
        let others = std::iter::repeat_n(others, self.shape.seats as usize - 1);
        let (bots, options) = [one].into_iter().chain(others).unzip();
        self.plan.push(bots, options, first_deal, games);
    }

    /// The opponents take turns by the trial's `number`.
    fn plan_trial(&mut self, number: u64, sides: [BotOptions; 2], nudge: Vec<f64>, games: u64) {
        let ([plus, minus], first_deal) = (sides, self.plan.unused_deal());
        match (number as usize).checked_rem(self.opponents) {
            None => self.push((PLUS, plus), (MINUS, minus), first_deal, games),
            Some(opponent) => {
                for bot in [(PLUS, plus), (MINUS, minus)] {
                    let opponent = (Self::ROLES.len() + opponent, BotOptions::new());
                    self.push(bot, opponent, first_deal, games);
                }
            }
        }
        self.trials.push(Trial {
            nudge,
            first_deal,
            sums: Default::default(),
        });
    }

    fn plan_task(&mut self) {
        match self.agenda.tasks.front().copied() {
            Some(Task::Step) => {
                for trial in 0..TRIALS_A_STEP {
                    let nudge = self.spsa.nudge(&mut self.rng);
                    let sides = [self.nudged(&nudge, 1.0), self.nudged(&nudge, -1.0)];
                    let number = self.spsa.steps_taken() * TRIALS_A_STEP + trial;
                    self.plan_trial(number, sides, nudge, self.agenda.games_in_a_step);
                }
            }
            Some(Task::Duel { parameter, rival }) => {
                if rival == 0 {
                    self.rivals = rivals(&self.parameters[parameter], self.best[parameter]);
                }
                let mut challenger = self.best.clone();
                challenger[parameter] = self.rivals[rival];
                for number in 0..self.shape.trials_a_duel {
                    let sides = [self.options(&challenger), self.options(&self.best)];
                    self.plan_trial(number, sides, Vec::new(), self.agenda.games_in_a_duel);
                }
            }
            None => self.push(
                (TUNED, self.options(&self.best)),
                (START, BotOptions::new()),
                self.plan.unused_deal(),
                self.test_games,
            ),
        }
    }

    /// The lead in score of `PLUS`, and its variance.
    fn lead(&self, trial: &Trial) -> (f64, f64) {
        let plus = trial.sums[PLUS].scores();
        let (baseline, error) = if self.opponents == 0 {
            (1.0 / self.shape.seats as f64, 0.0)
        } else {
            let minus = trial.sums[MINUS].scores();
            (minus.adjusted_score, minus.adjusted_error)
        };
        let variance = plus.adjusted_error.powi(2) + error.powi(2);
        (plus.adjusted_score - baseline, variance)
    }

    fn finish_task(&mut self) {
        let trials = std::mem::take(&mut self.trials);
        let (leads, variances): (Vec<_>, Vec<_>) = trials.iter().map(|t| self.lead(t)).unzip();
        let mut values = self.best.clone();
        if let Some(Task::Duel { parameter, rival }) = self.agenda.tasks.pop_front() {
            let is_neighbour = self.agenda.sloped.contains(&parameter);
            let margin = if is_neighbour { NEIGHBOURS_MARGIN } else { 0.0 };
            if leads.iter().sum::<f64>() > margin * variances.iter().sum::<f64>().sqrt() {
                values[parameter] = self.rivals[rival];
                self.best[parameter] = self.rivals[rival];
            }
        } else {
            let nudges = trials.into_iter().map(|trial| trial.nudge);
            self.spsa.step(&nudges.zip(leads).collect::<Vec<_>>());
            let shares = self.spsa.position().iter().zip(self.spsa.answer());
            for (&index, (&share, answer)) in self.agenda.sloped.iter().zip(shares) {
                let parameter = &self.parameters[index];
                values[index] = parameter.at(share);
                self.best[index] = parameter.rounded(parameter.at(answer));
            }
        }
        self.path.push((self.plan.played(), values));
        self.plan_task();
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
        self.plan_task();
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
            self.finish_task();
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
            choices: parameter.choices.clone(),
            values: self.path.iter().map(|(_, values)| values[index]).collect(),
            best,
        };
        Some(FormatResults::Tuning(TuningPaths {
            format: VERSION,
            games: self.path.iter().map(|&(games, _)| games).collect(),
            parameters: self.best().enumerate().map(path).collect(),
        }))
    }
}
