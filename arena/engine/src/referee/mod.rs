//! The referee: advances many games together, sends each seat its pending decisions in one batch,
//! and checks every answer. It knows no transport.

mod batch_size;
mod clock;
mod history;
mod live_game;
mod news;

use std::mem;

use arena_core::deal::DiceState;
use arena_core::end::{Fault, FaultKind};
use arena_core::limits::ThinkTime;
use arena_core::prefetch;
use arena_core::record::GameRecord;
use arena_core::rules::{Rules, Step};
use arena_seat::wire::{Abilities, Page, Request};
use arena_seat::{Batch, LoadedBot, MAX_LIVE_GAMES, Seat, SeatError, SeatHome};
use games::{Game, MoveList, Random};

pub use batch_size::BatchSize;

use clock::Clock;
use live_game::{LiveGame, Stage};
use news::Reporter;

/// What the referee is asked to play, and whom it tells.
pub trait GameQueue<G: Game> {
    /// The next deal to start, if there is one.
    fn next_deal(&mut self) -> Option<u64>;

    /// A game has ended by its rules, and its players are gone.
    fn finished(&mut self, deal: u64, record: &GameRecord);

    /// Whether to give up the live games.
    fn is_cancelled(&mut self) -> bool;

    /// The next move of the opening, which no bot is asked for. `None` passes.
    fn opening_move(&mut self, legal: &[G::Move], random: &mut impl Random) -> Option<G::Move> {
        random.pick(legal).copied()
    }

    /// Sees each step just before it is taken.
    #[inline(always)]
    fn on_step(&mut self, _before: &G, _step: Step<G>) {}
}

/// Why the referee stopped with games unfinished. Its bots are of no further use.
#[derive(Debug)]
pub enum Interruption {
    /// A bot failed. Unless the game was played alone, the deal is only a suspect.
    Fault {
        deal: u64,
        seat: usize,
        fault: Fault,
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

pub struct Referee<G: Game> {
    rules: Rules<G>,
    seats: usize,
    /// By slot.
    games: Vec<LiveGame<G>>,
    /// By slot, then seat.
    dice_states: Vec<DiceState>,
    free: Vec<usize>,
    started: u64,
    /// By seat, of the game that is being begun.
    seeds: Vec<[u8; 32]>,
    answers: Vec<u32>,
    record: GameRecord,
    scratch: MoveList<G>,
}

impl<G: Game> Referee<G> {
    pub fn new(rules: Rules<G>) -> Self {
        Self {
            seats: rules.start.seats(),
            seeds: vec![[0; 32]; rules.start.seats()],
            rules,
            games: Vec::new(),
            dice_states: Vec::new(),
            free: Vec::new(),
            started: 0,
            answers: vec![0; MAX_LIVE_GAMES],
            record: GameRecord::default(),
            scratch: MoveList::new(),
        }
    }

    /// Plays the queue's deals in one rotation, with a place for each seat.
    pub fn play(
        &mut self,
        places: Vec<Participant>,
        rotation: usize,
        queue: &mut impl GameQueue<G>,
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
        let result = self.play_batches(&mut states, &mut filling, most, rotation, queue);
        for (seat, (state, page)) in states.into_iter().zip(filling).enumerate() {
            let is_sound = match &result {
                Ok(()) | Err(Interruption::SlowBatch { .. }) => true,
                Err(Interruption::Fault { seat: at_fault, .. }) => seat != *at_fault,
                Err(Interruption::Cancelled) => false,
            };
            if is_sound {
                state.release(page);
            }
        }
        result
    }

    /// `filling` has each seat's next page, and at most `most` games are live at once.
    fn play_batches(
        &mut self,
        states: &mut [SeatState<G>],
        filling: &mut [Page],
        most: usize,
        rotation: usize,
        queue: &mut impl GameQueue<G>,
    ) -> Result<(), Interruption> {
        loop {
            let wanted = states
                .iter()
                .map(SeatState::wanted_games)
                .fold(most, usize::min);
            while self.live_count() < wanted {
                let Some(deal) = queue.next_deal() else {
                    break;
                };
                self.begin(deal, rotation, filling);
            }
            let live = self.live_count();
            if live == 0 {
                return Ok(());
            }
            if queue.is_cancelled() {
                return Err(Interruption::Cancelled);
            }
            for (seat, state) in states.iter_mut().enumerate() {
                if filling[seat].count() > 0 {
                    mem::swap(&mut filling[seat], &mut state.sent);
                    filling[seat].clear();
                    if let Some(reporter) = &mut state.reporter {
                        reporter.report(&mut state.sent, &self.rules, &self.games);
                    }
                    self.ask(seat, state, live)?;
                    self.apply_answers(seat, state, filling, queue)?;
                }
            }
        }
    }

    /// Forgets the games that were live.
    pub fn clear(&mut self) {
        self.games
            .iter_mut()
            .for_each(|game| game.stage = Stage::Free);
        self.free = (0..self.games.len()).rev().collect();
        self.started = 0;
    }

    /// How many games the last [`play`](Self::play) started.
    pub fn started(&self) -> u64 {
        self.started
    }

    /// The deals that were live when [`play`](Self::play) stopped.
    pub fn unfinished(&self) -> impl Iterator<Item = u64> {
        let live = self.games.iter().filter(|game| game.stage != Stage::Free);
        live.map(|game| game.deal)
    }

    /// The record of a game that `seat` forfeits, with the moves so far if the deal was live.
    pub fn forfeit(&mut self, deal: u64, seat: usize, kind: FaultKind) -> &GameRecord {
        let live = |game: &&LiveGame<G>| game.stage != Stage::Free && game.deal == deal;
        match self.games.iter().find(live) {
            Some(game) => game.write_record(&mut self.record),
            None => self.record = GameRecord::unplayed(self.seats),
        }
        self.record.forfeit(1 << seat, kind);
        &self.record
    }

    fn live_count(&self) -> usize {
        self.games.len() - self.free.len()
    }

    fn begin(&mut self, deal: u64, rotation: usize, pages: &mut [Page]) {
        let (seats, deals) = (self.seats, &self.rules.deals);
        let slot = self.free.pop().unwrap_or_else(|| {
            self.games.push(LiveGame::new(&self.rules.start));
            if G::info().has_chance {
                self.dice_states
                    .extend((0..seats).map(|_| DiceState::EMPTY));
            }
            self.games.len() - 1
        });
        self.started += 1;
        self.games[slot].reset(&self.rules.start, deal);
        dice_states_of::<G>(&mut self.dice_states, slot, seats).fill(DiceState::EMPTY);
        deals.player_seeds(deal, rotation, &mut self.seeds);
        for (page, seed) in pages.iter_mut().zip(&self.seeds) {
            page.push_start(slot, seed);
        }
    }

    /// Sends a seat its batch, and holds it to the clocks.
    fn ask(
        &mut self,
        seat: usize,
        state: &mut SeatState<G>,
        live: usize,
    ) -> Result<(), Interruption> {
        let (requests, count) = (state.sent.requests(), state.sent.count());
        let only = (count == 1).then(|| requests.get(0));
        let only = only.as_ref();
        let batch = Batch {
            page: &state.sent,
            allowance: state.clock.allowance(only),
            time_left: state.clock.time_left(),
        };
        let spent = match state.seat.answer(&batch, &mut self.answers[..count]) {
            Ok(spent) => spent,
            Err(SeatError::Stopped) => return Err(Interruption::Cancelled),
            Err(SeatError::Fault { request, fault }) => {
                let deal = self.games[requests.slot(request.min(count - 1))].deal;
                return Err(Interruption::Fault { deal, seat, fault });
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

    #[inline(never)]
    fn apply_answers(
        &mut self,
        seat: usize,
        state: &mut SeatState<G>,
        pages: &mut [Page],
        queue: &mut impl GameQueue<G>,
    ) -> Result<(), Interruption> {
        let (games, all_dice_states, rules) =
            (&mut self.games[..], &mut self.dice_states[..], &self.rules);
        // A constant in most games.
        let seats = rules.start.seats();
        let pages = &mut pages[..seats];
        let requests = state.sent.requests_of::<G>();
        let mut decisions = requests.count();
        for (index, &answer) in self.answers[..requests.count()].iter().enumerate() {
            let (slot, upcoming) = (requests.slot(index), requests.upcoming_slot(index));
            LiveGame::prefetch(games.as_ptr().wrapping_add(upcoming));
            if G::info().shares_history
                && let Some(game) = games.get(requests.nearer_slot(index))
            {
                game.prefetch_history();
            }
            if G::info().has_chance && seats == 2 {
                let dice_states = all_dice_states.as_ptr().wrapping_add(2 * upcoming);
                prefetch::line(dice_states);
                prefetch::line(dice_states.wrapping_add(1));
            }
            let (game, dice_states) = (
                &mut games[slot],
                dice_states_of::<G>(all_dice_states, slot, seats),
            );
            match requests.get(index) {
                Request::Choose(choice) => {
                    let Some(chosen) = choice.legal_move::<G>(answer) else {
                        let fault = state
                            .seat
                            .explain(no_such_move(answer, choice.move_count()));
                        let deal = game.deal;
                        return Err(Interruption::Fault { deal, seat, fault });
                    };
                    game.play(seat, chosen, queue);
                }
                Request::Start(_) => {
                    decisions -= 1;
                    if !game.is_last_to_answer() {
                        continue;
                    }
                    game.open(rules, dice_states, &mut self.scratch, queue);
                }
                Request::End => {
                    decisions -= 1;
                    state.batch_size.count_game();
                    if game.is_last_to_answer() {
                        game.write_record(&mut self.record);
                        game.stage = Stage::Free;
                        self.free.push(slot);
                        queue.finished(game.deal, &self.record);
                    }
                    continue;
                }
            }
            game.advance(slot, &rules.deals, dice_states, pages, queue);
        }
        state.thinking.decisions += decisions as u64;
        Ok(())
    }
}

/// A [`Participant`] during play.
struct SeatState<'a, G: Game> {
    seat: Box<dyn Seat>,
    home: SeatHome,
    abilities: Abilities,
    reporter: Option<Reporter<G>>,
    /// The page that the seat has last been sent.
    sent: Page,
    clock: Clock,
    batch_size: &'a mut BatchSize,
    thinking: &'a mut ThinkTime,
}

impl<'a, G: Game> SeatState<'a, G> {
    /// Also gives the page to fill first.
    fn new(place: Participant<'a>, seat: usize) -> (Self, Page) {
        let [filling, sent] = place.loaded_bot.pages;
        let abilities = place.loaded_bot.seat.abilities();
        let state = Self {
            home: place.loaded_bot.home,
            abilities,
            reporter: Reporter::new(seat, abilities),
            seat: place.loaded_bot.seat,
            sent,
            clock: Clock::new(place.loaded_bot.limits, place.loaded_bot.allowance),
            batch_size: place.batch_size,
            thinking: place.thinking,
        };
        (state, filling)
    }

    /// Lets the bot's launcher use the seat again. `filling` is its other page.
    fn release(self, filling: Page) {
        self.home.take_back(self.seat, [filling, self.sent]);
    }

    fn wanted_games(&self) -> usize {
        match self.clock.time_left() {
            // A batch's time cannot be split between its games.
            Some(_) => 1,
            None => self.batch_size.games().min(self.abilities.max_games),
        }
    }
}

#[inline(always)]
fn dice_states_of<G: Game>(
    dice_states: &mut [DiceState],
    slot: usize,
    seats: usize,
) -> &mut [DiceState] {
    if G::info().has_chance {
        &mut dice_states[slot * seats..slot * seats + seats]
    } else {
        &mut []
    }
}

#[cold]
fn no_such_move(answer: u32, count: usize) -> Fault {
    let last = count - 1;
    let message = format!("chose index {answer}, but the legal moves are 0 to {last}");
    Fault::new(FaultKind::IllegalMove, message)
}
