//! One game in the referee's hands. Its buffers serve game after game, so that play allocates nothing.

use arena_core::deal::{Deals, DiceState};
use arena_core::end::End;
use arena_core::prefetch;
use arena_core::record::{CodeWriter, GameRecord};
use arena_core::rules::{Rules, Step};
use arena_seat::wire::{NewMoves, Page};
use games::{Game, MoveList, Phase, Random};

use super::GameQueue;
use super::history::History;

/// What sees each step just before it is taken, if anything does.
pub type Onlooker<'a, G> = Option<&'a mut dyn FnMut(Step<G>)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Free,
    Playing,
    /// This many seats have yet to make, or to drop, their player. Either can forfeit the game.
    Awaiting(u8),
}

/// What every turn touches comes first, so that a small game's fits one cache line.
#[repr(C, align(64))]
pub struct LiveGame<G: Game> {
    pub game: G,
    pub turns: u32,
    pub stage: Stage,
    pub codes: CodeWriter,
    /// Kept only if the game shares it.
    history: History<G::Move>,
    pub deal: u64,
}

impl<G: Game> LiveGame<G> {
    pub fn new(start: &G) -> Self {
        Self {
            game: start.clone(),
            turns: 0,
            codes: CodeWriter::default(),
            stage: Stage::Free,
            deal: 0,
            history: History::new(if G::info().shares_history {
                start.seats()
            } else {
                0
            }),
        }
    }

    pub fn reset(&mut self, start: &G, deal: u64) {
        self.game.clone_from(start);
        self.turns = 0;
        self.codes.clear();
        self.stage = Stage::Awaiting(start.seats() as u8);
        self.deal = deal;
        if G::info().shares_history {
            self.history.clear();
        }
    }

    /// Fetches the part of a game that every turn touches.
    #[inline(always)]
    pub fn prefetch(game: *const Self) {
        let hot = if G::info().shares_history {
            size_of::<Self>()
        } else {
            size_of::<G>() + 20
        };
        for offset in (0..hot.min(512)).step_by(64) {
            prefetch::line(game.wrapping_byte_add(offset));
        }
    }

    #[inline(always)]
    pub fn prefetch_history(&self) {
        self.history.prefetch();
    }

    /// Counts a seat's answer to a start or an end.
    pub fn is_last_to_answer(&mut self) -> bool {
        self.stage = match self.stage {
            Stage::Awaiting(seats @ 2..) => Stage::Awaiting(seats - 1),
            _ => Stage::Playing,
        };
        self.stage == Stage::Playing
    }

    /// Plays the deal's random opening.
    pub fn open(
        &mut self,
        rules: &Rules<G>,
        dice_states: &mut [DiceState],
        moves: &mut MoveList<G>,
        queue: &mut dyn GameQueue<G>,
    ) {
        if rules.opening_moves == 0 {
            return;
        }
        let mut opening = rules.deals.opening(self.deal);
        while self.turns < rules.opening_moves {
            let Some(seat) = self.next_turn(&rules.deals, dice_states, &mut queue.onlooker())
            else {
                return;
            };
            match opening.pick(moves.fill(&self.game)) {
                Some(&picked) => {
                    let played = queue.opening_move().unwrap_or(picked);
                    self.play(seat, played, &mut queue.onlooker());
                }
                None => self.pass(seat, &mut queue.onlooker()),
            }
        }
    }

    /// Plays on until a seat has a choice or the game is over, and adds the requests that follow.
    #[inline(always)]
    pub fn advance(
        &mut self,
        slot: usize,
        deals: &Deals,
        dice_states: &mut [DiceState],
        pages: &mut [Page],
        onlooker: &mut Onlooker<G>,
    ) {
        while let Some(seat) = self.next_turn(deals, dice_states, onlooker) {
            let untold = if G::info().shares_history {
                self.history.untold(seat)
            } else {
                0
            };
            let mut draft = pages[seat].draft_decision::<G>(untold);
            let room = draft.move_room();
            match self.game.write_moves(room) {
                count @ 2.. => {
                    let new_moves = if G::info().shares_history {
                        self.history.tell(seat)
                    } else {
                        NewMoves::default()
                    };
                    return draft.push_decision(slot, &self.game, count, new_moves);
                }
                1 => self.play(seat, room[0], onlooker),
                0 => self.pass(seat, onlooker),
            }
        }
        self.close(slot, pages);
    }

    #[cold]
    fn close(&mut self, slot: usize, pages: &mut [Page]) {
        self.stage = Stage::Awaiting(pages.len() as u8);
        pages.iter_mut().for_each(|page| page.push_end(slot));
    }

    /// Rolls and draws until a seat has the turn, or the game is over.
    #[inline(always)]
    fn next_turn(
        &mut self,
        deals: &Deals,
        dice_states: &mut [DiceState],
        onlooker: &mut Onlooker<G>,
    ) -> Option<usize> {
        // Peeling off the first roll lets the compiler see what phase follows it.
        if let Phase::Chance(seat) = self.game.phase() {
            self.roll(seat, deals, dice_states, onlooker);
            while let Phase::Chance(seat) = self.game.phase() {
                self.roll(seat, deals, dice_states, onlooker);
            }
        }
        let Phase::Move(seat) = self.game.phase() else {
            return None;
        };
        self.turns += 1;
        Some(seat)
    }

    #[inline(always)]
    fn roll(
        &mut self,
        seat: usize,
        deals: &Deals,
        dice_states: &mut [DiceState],
        onlooker: &mut Onlooker<G>,
    ) {
        let dice = &mut deals.dice(&self.deal, seat, &mut dice_states[seat]);
        let chance = self.game.sample_chance(dice);
        show(onlooker, Step::Chance { seat, chance });
        self.game.resolve(chance);
    }

    #[inline(always)]
    pub fn play(&mut self, seat: usize, played: G::Move, onlooker: &mut Onlooker<G>) {
        show(onlooker, Step::Move { seat, played });
        self.game.play(played);
        self.codes.push(G::encode(played), G::info().code_bits);
        if G::info().shares_history {
            self.history.push(played);
        }
    }

    #[inline(always)]
    fn pass(&mut self, seat: usize, onlooker: &mut Onlooker<G>) {
        show(onlooker, Step::Pass { seat });
        self.game.pass();
    }

    /// The game so far. Its result is set only if it is over.
    pub fn write_record(&self, record: &mut GameRecord) {
        if let Some(outcome) = self.game.outcome() {
            (record.end, record.winners) = (End::Rule(outcome.ending), outcome.winners);
        }
        record.at_fault = None;
        record.turns = self.turns;
        record.points.clear();
        let points = (0..self.game.seats()).map(|seat| self.game.points(seat));
        record.points.extend(points);
        self.codes.write_to(record, G::info().code_bits);
    }
}

#[inline(always)]
fn show<G: Game>(onlooker: &mut Onlooker<G>, step: Step<G>) {
    if let Some(onlooker) = onlooker {
        onlooker(step);
    }
}
