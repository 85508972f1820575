//! The referee: advances many games together, sends each seat its pending decisions in one batch,
//! and checks every answer. It knows no transport.

mod clock;
mod history;
mod live_game;
mod pace;
mod retrace;

use std::mem;

use games::{Chance, Game, MoveList};

pub use clock::Thinking;
pub use pace::Pace;
pub use retrace::{Misfit, retrace};

use crate::deal::{Cup, Deals};
use crate::end::FaultKind;
use crate::prefetch;
use crate::run::Entry;
use crate::seat::wire::{Page, Request};
use crate::seat::{Batch, Chair, Fault, MOST_LIVE_GAMES, Seat, SeatError};
use clock::Clock;
use live_game::{LiveGame, Stage};

/// One thing that happens in a game.
#[derive(Debug)]
pub enum Step<G: Game> {
    Chance { seat: usize, chance: Chance },
    Move { seat: usize, played: G::Move },
    Pass { seat: usize },
}

/// What decides a game, apart from the bots.
#[derive(Clone)]
pub struct Rules<G> {
    /// The game at its start.
    pub start: G,
    pub deals: Deals,
    pub opening_moves: u32,
}

/// What the referee is asked to play, and whom it tells.
pub trait Docket<G: Game> {
    /// The next deal to start, if there is one.
    fn next_deal(&mut self) -> Option<u64>;

    /// A game has ended by its rules, and its players are gone.
    fn finished(&mut self, deal: u64, entry: &Entry);

    /// Whether to give up the live games.
    fn is_cancelled(&mut self) -> bool;

    /// Sees each step just before it is taken.
    #[inline(always)]
    fn witness(&mut self, _before: &G, _step: Step<G>) {}
}

/// Why the referee stopped with games unfinished. Its chairs are of no further use.
#[derive(Debug)]
pub enum Incident {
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

/// A chair, with what the referee keeps about its bot.
pub struct Place<'a> {
    pub chair: Chair,
    pub pace: &'a mut Pace,
    pub thinking: &'a mut Thinking,
}

pub struct Referee<G: Game> {
    rules: Rules<G>,
    seats: usize,
    /// By slot.
    games: Vec<LiveGame<G>>,
    /// By slot, then seat.
    cups: Vec<Cup>,
    free: Vec<usize>,
    started: u64,
    /// By seat, of the game that is being begun.
    seeds: Vec<[u8; 32]>,
    answers: Vec<u32>,
    entry: Entry,
    scratch: MoveList<G>,
}

impl<G: Game> Referee<G> {
    pub fn new(rules: Rules<G>) -> Self {
        Self {
            seats: rules.start.seats(),
            seeds: vec![[0; 32]; rules.start.seats()],
            rules,
            games: Vec::new(),
            cups: Vec::new(),
            free: Vec::new(),
            started: 0,
            answers: vec![0; MOST_LIVE_GAMES],
            entry: Entry::default(),
            scratch: MoveList::new(),
        }
    }

    /// Plays the docket's deals in one rotation, with a place for each seat.
    pub fn play(
        &mut self,
        places: Vec<Place>,
        rotation: usize,
        docket: &mut impl Docket<G>,
    ) -> Result<(), Incident> {
        self.clear();
        let most = match places.iter().all(|place| place.chair.is_local()) {
            true => pace::MOST_LOCAL_GAMES,
            false => MOST_LIVE_GAMES,
        };
        let (mut filling, mut benches) = (Vec::new(), Vec::new());
        for place in places {
            let (bench, page) = Bench::new(place);
            benches.push(bench);
            filling.push(page);
        }
        loop {
            let wanted = benches
                .iter()
                .map(Bench::wanted_games)
                .fold(most, usize::min);
            while self.live_count() < wanted {
                let Some(deal) = docket.next_deal() else {
                    break;
                };
                self.begin(deal, rotation, &mut filling);
            }
            let live = self.live_count();
            if live == 0 {
                return Ok(());
            }
            if docket.is_cancelled() {
                return Err(Incident::Cancelled);
            }
            for (seat, bench) in benches.iter_mut().enumerate() {
                if filling[seat].count() > 0 {
                    mem::swap(&mut filling[seat], &mut bench.sent);
                    filling[seat].clear();
                    self.ask(seat, bench, live)?;
                    self.apply_answers(seat, bench, &mut filling, docket)?;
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

    /// The entry of a game that `seat` forfeits, with the moves so far if the deal was live.
    pub fn forfeit(&mut self, deal: u64, seat: usize, kind: FaultKind) -> &Entry {
        let live = |game: &&LiveGame<G>| game.stage != Stage::Free && game.deal == deal;
        match self.games.iter().find(live) {
            Some(game) => game.write_entry(&mut self.entry),
            None => self.entry = Entry::unplayed(self.seats),
        }
        self.entry.forfeit(1 << seat, kind);
        &self.entry
    }

    fn live_count(&self) -> usize {
        self.games.len() - self.free.len()
    }

    fn begin(&mut self, deal: u64, rotation: usize, pages: &mut [Page]) {
        let (seats, deals) = (self.seats, &self.rules.deals);
        let slot = self.free.pop().unwrap_or_else(|| {
            self.games.push(LiveGame::new(&self.rules.start));
            if G::HAS_CHANCE {
                self.cups.extend((0..seats).map(|_| Cup::EMPTY));
            }
            self.games.len() - 1
        });
        self.started += 1;
        self.games[slot].reset(&self.rules.start, deal);
        cups_of::<G>(&mut self.cups, slot, seats).fill(Cup::EMPTY);
        deals.player_seeds(deal, rotation, &mut self.seeds);
        for (page, seed) in pages.iter_mut().zip(&self.seeds) {
            page.push_start(slot, seed);
        }
    }

    /// Sends a seat its batch, and holds it to the clocks.
    fn ask(&mut self, seat: usize, bench: &mut Bench, live: usize) -> Result<(), Incident> {
        let (requests, count) = (bench.sent.requests(), bench.sent.count());
        let only = (count == 1).then(|| requests.get(0));
        let only = only.as_ref();
        let batch = Batch {
            page: &bench.sent,
            allowance: bench.clock.allowance(only),
            time_left: bench.clock.time_left(),
        };
        let spent = match bench.seat.answer(&batch, &mut self.answers[..count]) {
            Ok(spent) => spent,
            Err(SeatError::Stopped) => return Err(Incident::Cancelled),
            Err(SeatError::Fault { request, fault }) => {
                let deal = self.games[requests.slot(request.min(count - 1))].deal;
                return Err(Incident::Fault { deal, seat, fault });
            }
        };
        bench.thinking.time += spent;
        bench.clock.charge(only, spent);
        if count > 1 && bench.clock.may_hide_late_move(spent) {
            return Err(Incident::SlowBatch { seat });
        }
        bench
            .pace
            .adapt(live, spent, &bench.clock, &mut *bench.seat);
        Ok(())
    }

    #[inline(never)]
    fn apply_answers(
        &mut self,
        seat: usize,
        bench: &mut Bench,
        pages: &mut [Page],
        docket: &mut impl Docket<G>,
    ) -> Result<(), Incident> {
        let (games, all_cups, rules) = (&mut self.games[..], &mut self.cups[..], &self.rules);
        // A constant in most games.
        let seats = rules.start.seats();
        let pages = &mut pages[..seats];
        let requests = bench.sent.requests_of::<G>();
        let mut decisions = requests.count();
        for (index, &answer) in self.answers[..requests.count()].iter().enumerate() {
            let (slot, upcoming) = (requests.slot(index), requests.upcoming_slot(index));
            LiveGame::prefetch(games.as_ptr().wrapping_add(upcoming));
            if G::SHARES_HISTORY
                && let Some(game) = games.get(requests.nearer_slot(index))
            {
                game.prefetch_history();
            }
            if G::HAS_CHANCE && seats == 2 {
                let cups = all_cups.as_ptr().wrapping_add(2 * upcoming);
                prefetch::line(cups);
                prefetch::line(cups.wrapping_add(1));
            }
            let (game, cups) = (&mut games[slot], cups_of::<G>(all_cups, slot, seats));
            match requests.get(index) {
                Request::Choose(choice) => {
                    let Some(chosen) = choice.legal_move::<G>(answer) else {
                        let fault = bench
                            .seat
                            .explain(no_such_move(answer, choice.move_count()));
                        let deal = game.deal;
                        return Err(Incident::Fault { deal, seat, fault });
                    };
                    game.play(seat, chosen, docket);
                }
                Request::Event(Some(_)) => {
                    decisions -= 1;
                    if !game.is_last_to_answer() {
                        continue;
                    }
                    game.open(rules, cups, &mut self.scratch, docket);
                }
                Request::Event(None) => {
                    decisions -= 1;
                    bench.pace.count_game();
                    if game.is_last_to_answer() {
                        game.write_entry(&mut self.entry);
                        game.stage = Stage::Free;
                        self.free.push(slot);
                        docket.finished(game.deal, &self.entry);
                    }
                    continue;
                }
            }
            game.advance(slot, &rules.deals, cups, pages, docket);
        }
        bench.thinking.decisions += decisions as u64;
        Ok(())
    }
}

/// A [`Place`] during play.
struct Bench<'a> {
    seat: Box<dyn Seat>,
    /// The page that the seat has last been sent.
    sent: Page,
    clock: Clock,
    pace: &'a mut Pace,
    thinking: &'a mut Thinking,
}

impl<'a> Bench<'a> {
    /// Also gives the page to fill first.
    fn new(place: Place<'a>) -> (Self, Page) {
        let [filling, sent] = place.chair.pages;
        let bench = Self {
            seat: place.chair.seat,
            sent,
            clock: Clock::new(place.chair.limits, place.chair.allowance),
            pace: place.pace,
            thinking: place.thinking,
        };
        (bench, filling)
    }

    fn wanted_games(&self) -> usize {
        match self.clock.time_left() {
            // A batch's time cannot be split between its games.
            Some(_) => 1,
            None => self.pace.games().min(self.seat.most_games()),
        }
    }
}

#[inline(always)]
fn cups_of<G: Game>(cups: &mut [Cup], slot: usize, seats: usize) -> &mut [Cup] {
    match G::HAS_CHANCE {
        true => &mut cups[slot * seats..slot * seats + seats],
        false => &mut [],
    }
}

#[cold]
fn no_such_move(answer: u32, count: usize) -> Fault {
    let last = count - 1;
    let message = format!("chose index {answer}, but the legal moves are 0 to {last}");
    Fault::new(FaultKind::IllegalMove, message)
}
