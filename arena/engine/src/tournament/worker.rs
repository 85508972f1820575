//! Plays a job: seats its bots for each rotation in turn, and deals with their faults.
//!
//! A fault in a batch only makes its game a suspect. That game is played alone in fresh processes,
//! which decides it, and the other live games start again from their seeds.

use std::time::{Duration, Instant};

use anyhow::Result;
use arena_core::end::{Fault, FaultKind};
use arena_core::limits::ThinkTime;
use arena_core::plan::Block;
use arena_core::rules::Rules;
use arena_seat::{LaunchError, Launcher};
use games::Game;

use super::dispatch::{Dispatcher, Habits, Job};
use super::lane::{Entries, Lane, Sitting};
use crate::referee::{Interruption, Participant, Referee};

/// A fault, in one of a table's games.
pub struct Report {
    pub game: u64,
    pub bot: usize,
    pub fault: Fault,
    pub forfeit: bool,
}

/// What a job gave.
pub struct Played {
    pub position: u64,
    /// The games that it got through. They have records unless one of their bots is disqualified.
    pub block: Block,
    pub records: Entries,
    /// In the order of their games.
    pub reports: Vec<Report>,
    /// Of the table's bots, in order.
    pub thinking: Vec<ThinkTime>,
}

pub struct Worker<'a, G: Game> {
    referee: Referee<G>,
    /// By bot. Retired bots have none.
    launchers: &'a [Option<Launcher>],
    dispatcher: &'a Dispatcher,
    /// Of the job in hand. While a lane is played, the lists are by seat.
    habits: Vec<Habits>,
    thinking: Vec<ThinkTime>,
    reports: Vec<Report>,
    starting: Duration,
}

impl<'a, G: Game> Worker<'a, G> {
    pub fn new(
        rules: Rules<G>,
        launchers: &'a [Option<Launcher>],
        dispatcher: &'a Dispatcher,
    ) -> Self {
        Self {
            referee: Referee::new(rules),
            launchers,
            dispatcher,
            habits: Vec::new(),
            thinking: Vec::new(),
            reports: Vec::new(),
            starting: Duration::ZERO,
        }
    }

    pub fn play(&mut self, mut job: Job) -> Result<Played> {
        let (began, seats) = (Instant::now(), job.block.bots.len());
        let mut records = Entries::new(&job.block.games);
        self.habits.clone_from(&job.habits);
        self.thinking = vec![ThinkTime::default(); seats];
        self.starting = Duration::ZERO;

        let mut games = job.block.games.clone();
        for rotation in 0..seats {
            let first_from =
                |game: u64| game.saturating_sub(rotation as u64).div_ceil(seats as u64);
            let deals = first_from(games.start)..first_from(games.end);
            let mut lane = Lane {
                rotation,
                seating: job.block.seating(rotation).collect(),
                again: Vec::new(),
                fresh: deals.clone(),
                deadline: Instant::now() + job.patience / seats as u32,
                first_deal: deals.start,
                is_overdue: false,
                records: &mut records,
                dispatcher: self.dispatcher,
            };
            if !deals.is_empty() {
                self.play_lane(&mut lane)?;
            }
            if let Some(missing) = { deals }.find(|&deal| !lane.is_done(deal)) {
                games = job.block.games_on(0..missing);
            }
            self.habits.rotate_left(1);
            self.thinking.rotate_left(1);
        }

        let played = match self.dispatcher.disqualified_seats(&job.block.bots) {
            0 => records.unbroken().min(games.end - games.start),
            _ => job.block.len(),
        };
        if records.unbroken() > 0 {
            self.learn_costs(began.elapsed(), played);
        }
        job.habits.clone_from(&self.habits);
        self.dispatcher.finish(&job, played);

        let mut reports = std::mem::take(&mut self.reports);
        reports.sort_by_key(|report| report.game);
        Ok(Played {
            position: job.position,
            block: job.block.part(games.start..games.start + played),
            records,
            reports,
            thinking: self.thinking.clone(),
        })
    }

    /// Each bot is charged its own thinking, and an equal share of the rest.
    fn learn_costs(&mut self, elapsed: Duration, games: u64) {
        let thought: Duration = self.thinking.iter().map(|bot| bot.time).sum();
        let share = elapsed.saturating_sub(self.starting + thought) / self.habits.len() as u32;
        for (habits, thinking) in self.habits.iter_mut().zip(&self.thinking) {
            habits.seconds_a_game =
                Some((thinking.time + share).as_secs_f64() / games.max(1) as f64);
        }
    }

    fn play_lane(&mut self, lane: &mut Lane) -> Result<()> {
        // A fault whose game is next to be played alone.
        let mut suspect: Option<Report> = None;
        // The seat of a suspect that was slow to find, and the time that its sitting took.
        let mut stall: Option<(usize, Duration)> = None;
        while suspect.is_some() || lane.upcoming().is_some() {
            if lane.is_called_off() {
                break;
            }
            // An overdue lane still decides its suspect, or the time spent on the fault would be lost.
            lane.is_overdue &= suspect.is_none();
            let Some(first) = lane.upcoming() else { break };
            let is_alone = suspect.is_some() || self.habits.iter().any(Habits::plays_alone);
            let (began, quota) = (Instant::now(), if is_alone { 1 } else { u64::MAX });
            let (result, started) = self.sit(lane, quota)?;
            let mut unconfirmed = suspect.take();
            if let (Some((seat, lost)), Ok(())) = (stall.take(), &result) {
                self.habits[seat].count_passing_stall(lost);
            }
            let unfinished: Vec<u64> = self.referee.unfinished().collect();
            match result {
                Ok(()) => {}
                Err(Interruption::Cancelled) => break,
                Err(Interruption::SlowBatch { seat }) => {
                    self.habits[seat].batch_size.start_over();
                    lane.put_back(unfinished.into_iter());
                }
                Err(Interruption::Fault { deal, seat, fault }) => {
                    self.habits[seat].batch_size.start_over();
                    lane.put_back(unfinished.into_iter().filter(|&other| other != deal));
                    // A bot that is known to fail gets no second try at a game that it had to itself.
                    let was_alone =
                        started <= 1 && deal == first && self.habits[seat].has_forfeited;
                    let report = Report {
                        game: lane.game(deal),
                        bot: lane.seating[seat],
                        forfeit: unconfirmed.is_some() || was_alone,
                        fault,
                    };
                    if report.forfeit {
                        unconfirmed.take_if(|earlier| earlier.bot == report.bot);
                        lane.record(deal, self.referee.forfeit(deal, seat, report.fault.kind));
                        self.habits[seat].has_forfeited = true;
                        self.reports
                            .extend(unconfirmed.take().into_iter().chain([report]));
                    } else {
                        let kind = report.fault.kind;
                        let is_slow = matches!(kind, FaultKind::Timeout | FaultKind::Memory);
                        stall = is_slow.then(|| (seat, began.elapsed()));
                        lane.again.push(deal);
                        suspect = Some(report);
                    }
                }
            }
            self.reports.extend(unconfirmed);
        }
        Ok(())
    }

    /// Seats the bots afresh and plays until the lane or the quota is used up, or something goes
    /// wrong. Also gives the number of games that were started.
    fn sit(&mut self, lane: &mut Lane, quota: u64) -> Result<(Result<(), Interruption>, u64)> {
        self.referee.clear();
        let mut places = Vec::new();
        let by_seat = self.habits.iter_mut().zip(&mut self.thinking).enumerate();
        for (seat, (habits, thinking)) in by_seat {
            let launcher = self.launchers[lane.seating[seat]].as_ref();
            let began = Instant::now();
            let loaded_bot = match launcher.expect("only the lineup is scheduled").launch(seat) {
                Ok(loaded_bot) => loaded_bot,
                Err(LaunchError::Stopped) => return Ok((Err(Interruption::Cancelled), 0)),
                Err(LaunchError::Bot(mut fault)) => {
                    fault.message = format!("while loading: {}", fault.message);
                    let deal = lane.take().expect("a deal is upcoming");
                    return Ok((Err(Interruption::Fault { deal, seat, fault }), 1));
                }
                Err(error) => return Err(error.into()),
            };
            self.starting += began.elapsed();
            habits.seconds_to_start = began.elapsed().as_secs_f64();
            let batch_size = &mut habits.batch_size;
            places.push(Participant {
                loaded_bot,
                batch_size,
                thinking,
            });
        }
        let rotation = lane.rotation;
        let result = self
            .referee
            .play(places, rotation, &mut Sitting { lane, quota });
        Ok((result, self.referee.started()))
    }
}
