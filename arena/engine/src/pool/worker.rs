//! Plays a job: starts its bots for each seating in turn, and deals with their faults.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use arena_core::end::FaultKind;
use arena_core::limits::ThinkTime;
use arena_seat::{LaunchError, Launcher};

use super::dispatch::{Dispatcher, Role};
use super::job::{GameFault, Job, Played, Records};
use super::launchers::Launchers;
use super::queue::DealQueue;
use super::retry::{Action, Failure, State};
use crate::referee::{Interruption, Participant, Referee};

pub struct Worker<'a> {
    referee: Box<dyn Referee>,
    launchers: &'a Launchers,
    dispatcher: &'a Dispatcher,
    role: Role,
    /// The faults of the job in hand, and the time that it has spent in starting processes.
    faults: Vec<GameFault>,
    starting: Duration,
}

/// One seat of the seating in hand.
struct SeatedBot {
    launcher: Arc<Launcher>,
    think_time: ThinkTime,
}

impl<'a> Worker<'a> {
    pub fn new(
        referee: Box<dyn Referee>,
        launchers: &'a Launchers,
        dispatcher: &'a Dispatcher,
        role: Role,
    ) -> Self {
        Self {
            referee,
            launchers,
            dispatcher,
            role,
            faults: Vec::new(),
            starting: Duration::ZERO,
        }
    }

    pub fn play(&mut self, job: Job) -> Result<Played> {
        let (began, block) = (Instant::now(), &job.block);
        let launchers = self.launchers.for_block(block)?;
        let mut records = Records::new(&block.games);
        let mut think_times = vec![ThinkTime::default(); block.bots.len()];
        self.starting = Duration::ZERO;

        let (mut games, period) = (block.games.clone(), block.period());
        for first in games.clone().take(period as usize) {
            if first >= games.end {
                break;
            }
            let seat = |index: usize| SeatedBot {
                launcher: launchers[index].clone(),
                think_time: ThinkTime::default(),
            };
            let mut seats: Vec<SeatedBot> = block.seating(first).map(seat).collect();
            let deadline = Instant::now() + job.time_limit / period as u32;
            let mut queue = DealQueue::new(
                block,
                first..games.end,
                deadline,
                &mut records,
                self.dispatcher,
            );
            self.play_seating(&mut seats, &mut queue)?;
            for (index, seat) in block.seating(first).zip(seats) {
                think_times[index] += seat.think_time;
            }
            // The other seatings stop at the same deal, as games are written with no gap.
            let mut own_games = (first..games.end).step_by(period as usize);
            if let Some(missing) = own_games.find(|&game| records.get(game).is_empty()) {
                games = block.games_on(0..missing / block.bots.len() as u64);
            }
            if self.dispatcher.role_for(&block.bots) != self.role {
                break;
            }
        }

        let recorded = records.count_to_first_gap().min(games.end - games.start);
        if recorded > 0 {
            self.learn_costs(&block.bots, &think_times, began.elapsed(), recorded);
        }
        let played = if self.dispatcher.has_disqualified(&block.bots) {
            block.len()
        } else {
            recorded
        };
        self.dispatcher.finish(&job, played);
        let mut faults = std::mem::take(&mut self.faults);
        faults.sort_by_key(|fault| fault.game);
        Ok(Played {
            position: job.position,
            block: block.part(games.start..games.start + played),
            records,
            faults,
            think_times,
            luck: Vec::new(),
        })
    }

    /// Each bot is charged its own thinking, and an equal share of the rest.
    fn learn_costs(
        &self,
        bots: &[usize],
        think_times: &[ThinkTime],
        elapsed: Duration,
        games: u64,
    ) {
        let thinking: Duration = think_times.iter().map(|bot| bot.time).sum();
        let share = elapsed.saturating_sub(self.starting + thinking) / bots.len() as u32;
        for (&bot, own) in bots.iter().zip(think_times) {
            let seconds = (own.time + share).as_secs_f64() / games as f64;
            self.dispatcher
                .profile(bot, |profile| profile.seconds_a_game = Some(seconds));
        }
    }

    /// Plays until the queue is empty, overdue or unwanted. After a fault, the other live games
    /// start again from their seeds.
    fn play_seating(&mut self, seats: &mut [SeatedBot], queue: &mut DealQueue) -> Result<()> {
        let (dispatcher, bots) = (self.dispatcher, queue.first.bots.clone());
        let mut state = State::Playing;
        while let Some(first) = queue.peek().filter(|_| !queue.is_unwanted()) {
            let plays_alone =
                |&bot: &usize| dispatcher.profile(bot, |profile| profile.plays_alone());
            let is_alone = state != State::Playing || bots.iter().any(plays_alone);
            queue.quota = if is_alone { 1 } else { u64::MAX };

            let began = Instant::now();
            let result = self.attempt(seats, queue)?;
            if let Err(Interruption::SlowBatch { seat } | Interruption::Fault { seat, .. }) = result
            {
                dispatcher.profile(bots[seat], |profile| profile.batch_size.start_over());
            }
            let failure = match result {
                Ok(()) | Err(Interruption::SlowBatch { .. }) => None,
                Err(Interruption::Cancelled) => break,
                Err(Interruption::Fault {
                    deal,
                    seat,
                    fault,
                    is_late_move,
                }) => {
                    let was_alone = self.referee.started() <= 1 && deal == first;
                    let is_proven = is_late_move
                        || was_alone
                            && dispatcher.profile(bots[seat], |profile| profile.has_forfeited);
                    Some(Failure {
                        deal,
                        seat,
                        fault,
                        wasted: began.elapsed(),
                        is_proven,
                    })
                }
            };
            let failed = failure.as_ref().map(|failure| failure.deal);
            let unfinished = self.referee.unfinished().into_iter();
            queue.put_back(unfinished.filter(|&deal| Some(deal) != failed));
            self.act(state.step(failure), queue);
        }
        Ok(())
    }

    fn act(&mut self, action: Action, queue: &mut DealQueue) {
        match action {
            Action::GoOn => {}
            Action::Retry(deal) => return queue.put_first(deal),
            Action::Clear(suspect) => {
                if matches!(suspect.fault.kind, FaultKind::Timeout | FaultKind::Memory) {
                    let bot = queue.first.bots[suspect.seat];
                    self.dispatcher
                        .profile(bot, |profile| profile.count_false_alarm(suspect.wasted));
                }
                self.note(suspect, false, queue);
            }
            Action::Forfeit {
                failure,
                unconfirmed,
            } => {
                let Failure { deal, seat, .. } = failure;
                queue.record(deal, self.referee.forfeit(deal, seat, failure.fault.kind));
                self.dispatcher.profile(queue.first.bots[seat], |profile| {
                    profile.has_forfeited = true;
                    profile.games += 1;
                    profile.timeouts += u64::from(failure.fault.kind == FaultKind::Timeout);
                });
                if let Some(suspect) = unconfirmed {
                    self.note(suspect, false, queue);
                }
                self.note(failure, true, queue);
                if self.dispatcher.role_for(&queue.first.bots) != self.role {
                    queue.deadline = Instant::now();
                }
            }
        }
        queue.check_deadline();
    }

    fn note(&mut self, failure: Failure, forfeit: bool, queue: &DealQueue) {
        let (game, bot) = (queue.game(failure.deal), queue.first.bots[failure.seat]);
        self.faults.push(GameFault {
            game,
            bot,
            fault: failure.fault,
            forfeit,
        });
    }

    /// Starts fresh processes, and plays until the queue or its quota is used up, or something goes wrong.
    fn attempt(
        &mut self,
        seats: &mut [SeatedBot],
        queue: &mut DealQueue,
    ) -> Result<Result<(), Interruption>> {
        self.referee.clear();
        let (dispatcher, bots) = (self.dispatcher, queue.first.bots.clone());
        let batch_size = |&bot: &usize| dispatcher.profile(bot, |profile| profile.batch_size);
        let before: Vec<_> = bots.iter().map(batch_size).collect();
        let mut after = before.clone();

        let mut participants = Vec::new();
        for (seat, (bot, batch_size)) in seats.iter_mut().zip(&mut after).enumerate() {
            let began = Instant::now();
            let loaded_bot = match bot.launcher.launch(seat) {
                Ok(loaded_bot) => loaded_bot,
                Err(LaunchError::Stopped) => return Ok(Err(Interruption::Cancelled)),
                Err(LaunchError::Bot(mut fault)) => {
                    fault.message = format!("while loading: {}", fault.message);
                    let deal = queue.take().expect("an attempt begins with a deal to play");
                    return Ok(Err(Interruption::Fault {
                        deal,
                        seat,
                        fault,
                        is_late_move: false,
                    }));
                }
                Err(error) => return Err(error.into()),
            };
            let took = began.elapsed();
            self.starting += took;
            dispatcher.profile(bots[seat], |profile| {
                profile.seconds_to_start = took.as_secs_f64()
            });
            participants.push(Participant {
                loaded_bot,
                batch_size,
                thinking: &mut bot.think_time,
            });
        }
        let result = self.referee.play(participants, queue.first.rotation, queue);

        let finished = self.referee.started() - self.referee.unfinished().len() as u64;
        for ((&bot, before), after) in bots.iter().zip(before).zip(after) {
            dispatcher.profile(bot, |profile| {
                profile.batch_size.merge(before, after);
                profile.games += finished;
            });
        }
        Ok(result)
    }
}
