//! One game in the referee's hands. Its buffers serve game after game, so that play allocates nothing.

use arena_core::deal::{Deals, DiceState};
use arena_core::end::End;
use arena_core::prefetch;
use arena_core::record::{CodeWriter, GameRecord};
use arena_core::rules::{Rules, Step};
use arena_seat::wire::{NewMoves, Page, Shape};
use game_api::position::{Move, Playable};
use games::{Phase, Random};

use super::history::History;

/// What sees each step just before it is taken, if anything does.
pub type Onlooker<'a> = Option<&'a mut dyn FnMut(Step)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Free,
    Playing,
    /// This many seats have yet to make, or to drop, their player. Either can forfeit the game.
    Awaiting(u8),
}

/// What every turn touches comes first, so that a small game's fits one cache line.
#[repr(C, align(64))]
pub struct LiveGame<G: Playable> {
    pub game: G,
    pub turns: u32,
    pub stage: Stage,
    pub codes: CodeWriter,
    /// Kept only if the game shares it.
    history: History<G::Packed>,
    pub deal: u64,
}

impl<G: Playable> LiveGame<G> {
    pub fn new(start: &G) -> Self {
        Self {
            game: start.clone(),
            turns: 0,
            codes: CodeWriter::default(),
            stage: Stage::Free,
            deal: 0,
            history: History::new(if start.info().shares_history {
                start.seats()
            } else {
                0
            }),
        }
    }

    pub fn reset(&mut self, start: &G, deal: u64) {
        self.stage = Stage::Awaiting(start.seats() as u8);
        self.deal = deal;
        self.rewind(start);
    }

    /// Takes back every move.
    pub fn rewind(&mut self, start: &G) {
        self.game.clone_from(start);
        self.turns = 0;
        self.codes.clear();
        if self.game.info().shares_history {
            self.history.clear();
        }
    }

    /// Fetches the part of a game that every turn touches.
    #[inline(always)]
    pub fn prefetch(start: &G, game: *const Self) {
        let hot = if start.info().shares_history {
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

    /// Plays an opening from the start, with the moves that the rules give and then those that
    /// `opening` picks.
    pub fn open(
        &mut self,
        rules: &Rules,
        opening: &mut impl Random,
        dice_states: &mut [DiceState],
        moves: &mut [G::Packed],
        onlooker: &mut Onlooker,
    ) {
        let mut given = &rules.given[..];
        while self.turns < rules.opening_moves {
            let Some(seat) = self.next_turn(&rules.deals, dice_states, onlooker) else {
                return;
            };
            let count = self.game.write_packed(moves);
            match opening.pick(&moves[..count]) {
                Some(&picked) => {
                    let played = given
                        .split_off_first()
                        .map_or(picked, |given| given.typed());
                    self.play(seat, played, onlooker);
                }
                None => self.pass(seat, onlooker),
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
        onlooker: &mut Onlooker,
    ) {
        while let Some(seat) = self.next_turn(deals, dice_states, onlooker) {
            let untold = if self.game.info().shares_history {
                self.history.untold(seat)
            } else {
                0
            };
            let mut draft = pages[seat].draft_decision(Shape::of(&self.game), untold);
            let room = draft.move_room();
            match self.game.write_packed(room) {
                count @ 2.. => {
                    let new_moves = if self.game.info().shares_history {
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
    pub fn close(&mut self, slot: usize, pages: &mut [Page]) {
        self.stage = Stage::Awaiting(pages.len() as u8);
        pages.iter_mut().for_each(|page| page.push_end(slot));
    }

    /// Rolls and draws until a seat has the turn, or the game is over.
    #[inline(always)]
    fn next_turn(
        &mut self,
        deals: &Deals,
        dice_states: &mut [DiceState],
        onlooker: &mut Onlooker,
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
    pub fn roll(
        &mut self,
        seat: usize,
        deals: &Deals,
        dice_states: &mut [DiceState],
        onlooker: &mut Onlooker,
    ) {
        let dice = &mut deals.dice(&self.deal, seat, &mut dice_states[seat]);
        let chance = self.game.roll(dice);
        show(onlooker, Step::Chance { seat, chance });
        self.game.resolve(chance);
    }

    #[inline(always)]
    pub fn play(&mut self, seat: usize, played: G::Packed, onlooker: &mut Onlooker) {
        show(
            onlooker,
            Step::Move {
                seat,
                played: Move::of(played),
            },
        );
        let code = self.game.play_packed(played);
        self.codes.push(code, self.game.info().code_bits);
        if self.game.info().shares_history {
            self.history.push(played);
        }
    }

    #[inline(always)]
    pub fn pass(&mut self, seat: usize, onlooker: &mut Onlooker) {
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
        self.codes.write_to(record, self.game.info().code_bits);
    }
}

#[inline(always)]
fn show(onlooker: &mut Onlooker, step: Step) {
    if let Some(onlooker) = onlooker {
        onlooker(step);
    }
}
