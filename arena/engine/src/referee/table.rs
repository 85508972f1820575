//! The live games, each in its slot, and the plain way to advance a batch of them.

use arena_core::deal::DiceState;
use arena_core::openings::{Glance, Openings};
use arena_core::prefetch::{self, AHEAD};
use arena_core::rules::Rules;
use arena_seat::wire::Page;
use bytemuck::Zeroable;
use game_api::position::Playable;
use games::Phase;

use super::GameQueue;
use super::chosen::ChosenMoves;
use super::live_game::{LiveGame, Onlooker, Stage};
use super::rounds::Rounds;

/// With some options nearly every opening is decided. After this many, the next is played as it is.
const MAX_REDRAWS: u32 = 200;

pub struct Table<G: Playable> {
    pub rules: Rules,
    /// `rules.start`, as its own type.
    pub start: G,
    /// By slot.
    pub games: Vec<LiveGame<G>>,
    /// By slot, then seat. It is empty in a game without chance.
    dice_states: Vec<DiceState>,
    free: Vec<usize>,
    scratch: Vec<G::Packed>,
    glance: Glance<G>,
    /// Only for a game that is played a step at a time.
    pub rounds: Rounds<G>,
}

impl<G: Playable> Table<G> {
    pub fn new(start: &G, rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            start: start.clone(),
            games: Vec::new(),
            dice_states: Vec::new(),
            free: Vec::new(),
            glance: Glance::new(start),
            rounds: Rounds::new(start),
            scratch: vec![Zeroable::zeroed(); start.info().max_moves],
        }
    }

    pub fn clear(&mut self) {
        for game in &mut self.games {
            game.stage = Stage::Free;
        }
        self.free = (0..self.games.len()).rev().collect();
        self.rounds.due.clear();
    }

    pub fn live_count(&self) -> usize {
        self.games.len() - self.free.len()
    }

    /// The slots of the live games, with their deals.
    pub fn live(&self) -> impl Iterator<Item = (usize, u64)> {
        let games = self.games.iter().enumerate();
        let live = games.filter(|(_, game)| game.stage != Stage::Free);
        live.map(|(slot, game)| (slot, game.deal))
    }

    /// Sets out a game on this deal, and gives its slot.
    pub fn add(&mut self, deal: u64) -> usize {
        let start = &self.start;
        let slot = self.free.pop().unwrap_or_else(|| {
            self.games.push(LiveGame::new(start));
            if start.info().has_chance {
                let more = (0..start.seats()).map(|_| DiceState::EMPTY);
                self.dice_states.extend(more);
            }
            self.games.len() - 1
        });
        self.games[slot].reset(start, deal);
        dice_of(start, &mut self.dice_states, slot).fill(DiceState::EMPTY);
        slot
    }

    pub fn remove(&mut self, slot: usize) {
        self.games[slot].stage = Stage::Free;
        self.free.push(slot);
    }

    /// A seat's dice in a game with chance.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn dice(&mut self, slot: usize, seat: usize) -> impl games::Random {
        let state = &mut self.dice_states[slot * self.start.seats() + seat];
        self.rules.deals.dice(&self.games[slot].deal, seat, state)
    }

    /// Plays a game from its start to its first decision, or to its end.
    #[inline(never)]
    pub fn open(&mut self, slot: usize, pages: &mut [Page], queue: &mut dyn GameQueue) {
        if self.rules.opening_moves > 0 || !self.rules.list.is_empty() {
            self.play_opening(slot, queue);
        }
        if self.start.is_stepwise() {
            return self.rounds.due.push(slot);
        }
        let dice = dice_of(&self.start, &mut self.dice_states, slot);
        self.games[slot].advance(slot, &self.rules.deals, dice, pages, &mut queue.onlooker());
    }

    /// Takes the steps that are due, until every game waits for a bot.
    fn take_steps(&mut self, pages: &mut [Page], onlooker: &mut Onlooker) {
        while !self.rounds.due.is_empty() {
            for slot in self.rounds.take_due(&self.games) {
                let live = &mut self.games[slot];
                match live.game.phase() {
                    Phase::Over => live.close(slot, pages),
                    Phase::Move(seat) => self.rounds.ask(slot, live, seat, pages, onlooker),
                    Phase::Chance(seat) => {
                        let dice = dice_of(&self.start, &mut self.dice_states, slot);
                        live.roll(seat, &self.rules.deals, dice, onlooker);
                        self.rounds.due.push(slot);
                    }
                }
            }
        }
    }

    fn play_opening(&mut self, slot: usize, queue: &mut dyn GameQueue) {
        let (game, moves) = (&mut self.games[slot], &mut self.scratch);
        let dice = dice_of(&self.start, &mut self.dice_states, slot);
        let (deal, rules) = (game.deal, &*self.rules.of_deal(game.deal));
        if !self.rules.list.is_empty() {
            game.rewind(
                rules
                    .start
                    .downcast()
                    .expect("an opening is of the same game"),
            );
        }
        let mut opening = rules.deals.opening(deal);
        if rules.openings == Openings::Any {
            return game.open(rules, &mut opening, dice, moves, &mut queue.onlooker());
        }
        let mut redraws = 0;
        loop {
            game.open(rules, &mut opening, dice, moves, &mut None);
            if redraws == MAX_REDRAWS || !self.glance.is_decided(&game.game) {
                break;
            }
            game.rewind(&self.start);
            redraws += 1;
        }
        // An onlooker must see the opening that stands, and no other.
        if queue.onlooker().is_some() {
            let mut opening = rules.deals.opening(deal);
            for _ in 0..redraws {
                game.rewind(&self.start);
                game.open(rules, &mut opening, dice, moves, &mut None);
            }
            game.rewind(&self.start);
            game.open(rules, &mut opening, dice, moves, &mut queue.onlooker());
        }
    }

    /// Plays one seat's moves, and then each of those games up to its next decision, or its end.
    #[inline(never)]
    pub fn advance(
        &mut self,
        seat: usize,
        chosen: &mut ChosenMoves<G::Packed>,
        pages: &mut [Page],
        mut onlooker: Onlooker,
    ) {
        if self.start.is_stepwise() {
            self.rounds
                .answer(seat, chosen, &mut self.games, &mut onlooker);
            return self.take_steps(pages, &mut onlooker);
        }
        let (games, dice_states) = (&mut self.games[..], &mut self.dice_states[..]);
        // A constant in most games.
        let (start, seats) = (&self.start, self.start.seats());
        let (pages, deals) = (&mut pages[..seats], &self.rules.deals);
        for (slot, played) in chosen.drain() {
            let upcoming = slot + AHEAD;
            LiveGame::prefetch(start, games.as_ptr().wrapping_add(upcoming));
            if start.info().has_chance && seats == 2 {
                let dice = dice_states.as_ptr().wrapping_add(2 * upcoming);
                prefetch::line(dice);
                prefetch::line(dice.wrapping_add(1));
            }
            if start.info().shares_history
                && let Some(nearer) = games.get(slot + AHEAD / 2)
            {
                nearer.prefetch_history();
            }
            let (game, dice) = (&mut games[slot], dice_of(start, dice_states, slot));
            game.play(seat, played, &mut onlooker);
            game.advance(slot, deals, dice, pages, &mut onlooker);
        }
    }
}

#[inline(always)]
fn dice_of<'a>(
    start: &impl Playable,
    dice_states: &'a mut [DiceState],
    slot: usize,
) -> &'a mut [DiceState] {
    let seats = start.seats();
    if start.info().has_chance {
        &mut dice_states[slot * seats..slot * seats + seats]
    } else {
        &mut []
    }
}
