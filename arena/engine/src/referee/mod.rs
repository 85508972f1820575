//! The referee: advances many games together, sends each seat its pending decisions in one batch,
//! and checks every answer. It knows no transport.

mod batch_size;
mod chosen;
mod clock;
mod history;
mod lanes;
mod live_game;
mod news;
mod rounds;
mod seat_state;
mod table;

use std::time::Duration;
use std::{mem, panic, thread};

use arena_core::end::{Fault, FaultKind};
use arena_core::limits::ThinkTime;
use arena_core::record::GameRecord;
use arena_core::rules::Rules;
use arena_game_loader::specialise;
use arena_seat::wire::{Page, Request, Shape};
use arena_seat::{LoadedBot, MAX_LIVE_GAMES, SeatError};
use game_api::position::Playable;

pub use batch_size::BatchSize;
pub use live_game::Onlooker;

use chosen::ChosenMoves;
use lanes::Lanes;
use live_game::Stage;
use seat_state::SeatState;
use table::Table;

/// What the referee is asked to play, and whom it tells.
pub trait GameQueue {
    /// The next deal to start, if there is one.
    fn next_deal(&mut self) -> Option<u64>;

    /// A game has ended by its rules, and its players are gone.
    fn finished(&mut self, deal: u64, record: &GameRecord);

    /// Whether to give up the live games.
    fn is_cancelled(&mut self) -> bool;

    fn onlooker(&mut self) -> Onlooker<'_> {
        None
    }
}

/// Why the referee stopped with games unfinished. Its bots are of no further use.
#[derive(Debug)]
pub enum Interruption {
    /// A bot failed. Unless the game was played alone or the move was late, the deal is only a suspect.
    Fault {
        deal: u64,
        seat: usize,
        fault: Fault,
        /// One move passed its clock by itself, so no other game is to blame.
        is_late_move: bool,
    },
    /// A batch took longer than one move may, so it might hold a late move.
    SlowBatch {
        seat: usize,
    },
    Cancelled,
}

/// A seat, with what the referee keeps about its bot.
pub struct Participant<'a> {
    pub loaded_bot: LoadedBot,
    pub batch_size: &'a mut BatchSize,
    pub thinking: &'a mut ThinkTime,
}

/// The referee of one game with its options, whatever that game is.
pub trait Referee {
    /// Plays the queue's deals in one rotation, with a place for each seat.
    fn play(
        &mut self,
        places: Vec<Participant>,
        rotation: usize,
        queue: &mut dyn GameQueue,
    ) -> Result<(), Interruption>;

    /// Forgets the games that were live.
    fn clear(&mut self);

    /// How many games the last [`play`](Self::play) started.
    fn started(&self) -> u64;

    /// The deals that were live when [`play`](Self::play) stopped.
    fn unfinished(&self) -> Vec<u64>;

    /// The record of a game that `seat` forfeits, with the moves so far if the deal was live.
    fn forfeit(&mut self, deal: u64, seat: usize, kind: FaultKind) -> &GameRecord;
}

pub fn for_rules(rules: &Rules) -> Box<dyn Referee> {
    specialise!(&rules.start, start => Box::new(RefereeOf::new(start, rules)) as Box<dyn Referee>)
}

/// The referee, compiled for one game.
struct RefereeOf<G: Playable> {
    table: Table<G>,
    lanes: Option<Box<dyn Lanes<G>>>,
    started: u64,
    /// By seat, of the game that is being begun.
    seeds: Vec<[u8; 32]>,
    chosen: ChosenMoves<G::Packed>,
    record: GameRecord,
}

impl<G: Playable> Referee for RefereeOf<G> {
    fn play(
        &mut self,
        places: Vec<Participant>,
        rotation: usize,
        queue: &mut dyn GameQueue,
    ) -> Result<(), Interruption> {
        self.clear();
        let most = if places.iter().all(|place| place.loaded_bot.is_local()) {
            batch_size::MAX_LOCAL_GAMES
        } else {
            MAX_LIVE_GAMES
        };
        let (mut filling, mut states) = (Vec::new(), Vec::new());
        for (seat, place) in places.into_iter().enumerate() {
            let (state, page) = SeatState::new(place, seat);
            states.push(state);
            filling.push(page);
        }
        // Lanes show no single step, and keep no record up to date.
        if queue.onlooker().is_none() && states.iter().all(|state| state.reporter.is_none()) {
            self.lanes = lanes::for_game();
        }
        let result = self.play_batches(&mut states, &mut filling, most, rotation, queue);
        for (seat, (state, page)) in states.into_iter().zip(filling).enumerate() {
            let is_sound = match &result {
                Ok(()) | Err(Interruption::SlowBatch { .. }) => true,
                Err(Interruption::Fault { seat: at_fault, .. }) => seat != *at_fault,
                Err(Interruption::Cancelled) => false,
            };
            if is_sound && !state.has_failed {
                state.release(page);
            }
        }
        result
    }

    fn clear(&mut self) {
        self.table.clear();
        self.chosen.clear();
        (self.lanes, self.started) = (None, 0);
    }

    fn started(&self) -> u64 {
        self.started
    }

    fn unfinished(&self) -> Vec<u64> {
        self.table.live().map(|(_, deal)| deal).collect()
    }

    fn forfeit(&mut self, deal: u64, seat: usize, kind: FaultKind) -> &GameRecord {
        let found = self.table.live().find(|&(_, live)| live == deal);
        match found {
            Some((slot, _)) => {
                if let Some(lanes) = &mut self.lanes {
                    lanes.hand_back(slot, &mut self.table);
                }
                self.table.games[slot].write_record(&mut self.record);
            }
            None => self.record = GameRecord::unplayed(self.seeds.len()),
        }
        self.record.forfeit(1 << seat, kind);
        &self.record
    }
}

impl<G: Playable> RefereeOf<G> {
    fn new(start: &G, rules: &Rules) -> Self {
        Self {
            seeds: vec![[0; 32]; rules.start.seats()],
            table: Table::new(start, rules),
            lanes: None,
            started: 0,

            chosen: ChosenMoves::new(),
            record: GameRecord::default(),
        }
    }

    /// `filling` has each seat's next page, and at most `most` games are live at once.
    fn play_batches(
        &mut self,
        states: &mut [SeatState],
        filling: &mut [Page],
        most: usize,
        rotation: usize,
        queue: &mut dyn GameQueue,
    ) -> Result<(), Interruption> {
        loop {
            let wanted = states
                .iter()
                .map(SeatState::wanted_games)
                .fold(most, usize::min);
            while self.table.live_count() < wanted {
                let Some(deal) = queue.next_deal() else {
                    break;
                };
                self.begin(deal, rotation, filling);
            }
            let live = self.table.live_count();
            if live == 0 {
                return Ok(());
            }
            if queue.is_cancelled() {
                return Err(Interruption::Cancelled);
            }
            if self.table.start.is_stepwise() {
                self.ask_together(states, filling, live, queue)?;
                continue;
            }
            for (seat, state) in states.iter_mut().enumerate() {
                if filling[seat].count() > 0 {
                    self.turn_page(state, &mut filling[seat]);
                    let answered = state.send();
                    self.account(seat, state, live, answered)?;
                    self.apply_answers(seat, state, filling, queue)?;
                }
            }
        }
    }

    /// Sends every seat its batch before any answer is played. Seats that share a round think at the
    /// same time, so that none can tell from its own wait how long another took.
    fn ask_together(
        &mut self,
        states: &mut [SeatState],
        filling: &mut [Page],
        live: usize,
        queue: &mut dyn GameQueue,
    ) -> Result<(), Interruption> {
        let is_at_once = mem::take(&mut self.table.rounds.has_asked_at_once);
        let mut asked: Vec<_> = states
            .iter_mut()
            .enumerate()
            .filter(|(seat, _)| filling[*seat].count() > 0)
            .collect();
        for (seat, state) in &mut asked {
            self.turn_page(state, &mut filling[*seat]);
        }
        // A bot in this process is a house bot, or a person, and needs this thread's copy of the game.
        let is_apart = |state: &SeatState| is_at_once && !state.is_local;
        asked.sort_by_key(|(_, state)| !is_apart(state));
        let apart = asked
            .iter()
            .take_while(|(_, state)| is_apart(state))
            .count();
        let (apart, here) = asked.split_at_mut(apart);
        let mut answers = thread::scope(|scope| {
            let threads: Vec<_> = apart
                .iter_mut()
                .map(|(seat, state)| scope.spawn(|| (*seat, state.send())))
                .collect();
            let mut answers: Vec<_> = here
                .iter_mut()
                .map(|(seat, state)| (*seat, state.send()))
                .collect();
            let joined = threads.into_iter().map(|thread| thread.join());
            answers.extend(
                joined.map(|answer| answer.unwrap_or_else(|panic| panic::resume_unwind(panic))),
            );
            answers
        });
        answers.sort_by_key(|&(seat, _)| seat);
        // A seat that has failed must not be kept for another match, whichever seat is blamed.
        for (seat, answered) in &answers {
            states[*seat].has_failed = answered.is_err();
        }
        for (seat, answered) in answers {
            self.account(seat, &mut states[seat], live, answered)?;
            self.apply_answers(seat, &mut states[seat], filling, queue)?;
        }
        Ok(())
    }

    /// Makes the page that has been filled the one to send.
    #[inline]
    fn turn_page(&self, state: &mut SeatState, filling: &mut Page) {
        mem::swap(filling, &mut state.sent);
        filling.clear();
        if let Some(reporter) = &mut state.reporter {
            reporter.report(&mut state.sent, &self.table.rules, &self.table.games);
        }
    }

    fn begin(&mut self, deal: u64, rotation: usize, pages: &mut [Page]) {
        let slot = self.table.add(deal);
        self.started += 1;
        let deals = &self.table.rules.deals;
        deals.player_seeds(deal, rotation, &mut self.seeds);
        for (page, seed) in pages.iter_mut().zip(&self.seeds) {
            page.push_start(slot, seed);
        }
    }

    /// Holds a seat that has answered its batch to the clocks.
    fn account(
        &mut self,
        seat: usize,
        state: &mut SeatState,
        live: usize,
        answered: Result<Duration, SeatError>,
    ) -> Result<(), Interruption> {
        let (requests, count) = (state.sent.requests(), state.sent.count());
        let only = (count == 1).then(|| requests.get(0));
        let only = only.as_ref();
        let spent = match answered {
            Ok(spent) => spent,
            Err(SeatError::Stopped) => return Err(Interruption::Cancelled),
            Err(SeatError::Fault { request, fault }) => {
                let request = request.min(count - 1);
                // One call of `choose_batch` makes many moves, whose times cannot be told apart.
                let is_late = fault.kind == FaultKind::Timeout
                    && (count == 1 || !state.abilities.takes_arrays);
                let is_late_move = is_late && matches!(requests.get(request), Request::Choose(_));
                if is_late && !is_late_move && count > 1 {
                    // Alone, making or dropping a player may take longer than a move.
                    state.has_failed = true;
                    return Err(Interruption::SlowBatch { seat });
                }
                let deal = self.table.games[requests.slot(request)].deal;
                return Err(Interruption::Fault {
                    deal,
                    seat,
                    fault,
                    is_late_move,
                });
            }
        };
        state.thinking.time += spent;
        state.clock.charge(only, spent);
        if count > 1 && state.clock.may_hide_late_move(spent) {
            return Err(Interruption::SlowBatch { seat });
        }
        state
            .batch_size
            .adapt(live, spent, &state.clock, &mut *state.seat);
        Ok(())
    }

    /// Checks a seat's answers, and plays on in their games.
    #[inline(never)]
    fn apply_answers(
        &mut self,
        seat: usize,
        state: &mut SeatState,
        pages: &mut [Page],
        queue: &mut dyn GameQueue,
    ) -> Result<(), Interruption> {
        let requests = state.sent.requests_of(Shape::of(&self.table.start));
        let mut decisions = 0;
        for index in 0..requests.count() {
            let (slot, answer) = (requests.slot(index), state.answers[index]);
            match requests.get(index) {
                Request::Choose(choice) => {
                    let Some(played) = choice.legal_move(answer) else {
                        let fault = no_such_move(answer, choice.move_count());
                        let (deal, fault) =
                            (self.table.games[slot].deal, state.seat.explain(fault));
                        return Err(Interruption::Fault {
                            deal,
                            seat,
                            fault,
                            is_late_move: false,
                        });
                    };
                    self.chosen.insert(slot, played);
                    decisions += 1;
                }
                Request::Start(_) => self.count_start(slot, pages, queue),
                Request::End => {
                    state.batch_size.count_game();
                    self.count_end(slot, queue);
                }
            }
        }
        state.thinking.decisions += decisions;
        if let Some(lanes) = &mut self.lanes {
            lanes.advance(&mut self.chosen, &mut self.table, pages);
        }
        self.table
            .advance(seat, &mut self.chosen, pages, queue.onlooker());
        Ok(())
    }

    /// A game begins once every seat has made its player.
    #[inline(never)]
    fn count_start(&mut self, slot: usize, pages: &mut [Page], queue: &mut dyn GameQueue) {
        if self.table.games[slot].is_last_to_answer() {
            self.table.open(slot, pages, queue);
            if let Some(lanes) = &mut self.lanes
                && self.table.games[slot].stage == Stage::Playing
            {
                lanes.take_over(slot, &mut self.table);
            }
        }
    }

    /// A game is finished once every seat has dropped its player.
    #[inline(never)]
    fn count_end(&mut self, slot: usize, queue: &mut dyn GameQueue) {
        let game = &mut self.table.games[slot];
        if game.is_last_to_answer() {
            game.write_record(&mut self.record);
            queue.finished(game.deal, &self.record);
            self.table.remove(slot);
        }
    }
}

#[cold]
fn no_such_move(answer: u32, count: usize) -> Fault {
    let last = count - 1;
    let message = format!("chose index {answer}, but the legal moves are 0 to {last}");
    Fault::new(FaultKind::IllegalMove, message)
}
