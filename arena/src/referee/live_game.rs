//! One game in the referee's hands. Its buffers serve game after game, so that play allocates nothing.

use games::{Game, MoveList, Phase, Random};

use super::history::History;
use super::{Docket, Rules, Step};
use crate::deal::{Cup, Deals};
use crate::end::End;
use crate::prefetch;
use crate::run::{CodeWriter, Entry};
use crate::seat::wire::{News, Page};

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
    game: G,
    turns: u32,
    pub stage: Stage,
    codes: CodeWriter,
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
            history: History::new(if G::SHARES_HISTORY { start.seats() } else { 0 }),
        }
    }

    pub fn reset(&mut self, start: &G, deal: u64) {
        self.game.clone_from(start);
        self.turns = 0;
        self.codes.clear();
        self.stage = Stage::Awaiting(start.seats() as u8);
        self.deal = deal;
        if G::SHARES_HISTORY {
            self.history.clear();
        }
    }

    /// Fetches the part of a game that every turn touches.
    #[inline(always)]
    pub fn prefetch(game: *const Self) {
        let hot = match G::SHARES_HISTORY {
            true => size_of::<Self>(),
            false => size_of::<G>() + 20,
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
    #[inline(never)]
    pub fn open(
        &mut self,
        rules: &Rules<G>,
        cups: &mut [Cup],
        moves: &mut MoveList<G>,
        docket: &mut impl Docket<G>,
    ) {
        if rules.opening_moves == 0 {
            return;
        }
        let mut opening = rules.deals.opening(self.deal);
        while self.turns < rules.opening_moves {
            let Some(seat) = self.next_turn(&rules.deals, cups, docket) else {
                return;
            };
            match opening.pick(moves.fill(&self.game)) {
                Some(&picked) => self.play(seat, picked, docket),
                None => self.pass(seat, docket),
            }
        }
    }

    /// Plays on until a seat has a choice or the game is over, and adds the requests that follow.
    #[inline(always)]
    pub fn advance(
        &mut self,
        slot: usize,
        deals: &Deals,
        cups: &mut [Cup],
        pages: &mut [Page],
        docket: &mut impl Docket<G>,
    ) {
        while let Some(seat) = self.next_turn(deals, cups, docket) {
            let untold = if G::SHARES_HISTORY {
                self.history.untold(seat)
            } else {
                0
            };
            let mut draft = pages[seat].draft_decision::<G>(untold);
            let room = draft.move_room::<G>();
            match self.game.write_moves(room) {
                count @ 2.. => {
                    let news = match G::SHARES_HISTORY {
                        true => self.history.tell(seat),
                        false => News::default(),
                    };
                    return draft.push_decision::<G>(slot, &self.game.view(), count, news);
                }
                1 => self.play(seat, room[0], docket),
                0 => self.pass(seat, docket),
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
        cups: &mut [Cup],
        docket: &mut impl Docket<G>,
    ) -> Option<usize> {
        // Peeling off the first roll lets the compiler see what phase follows it.
        if let Phase::Chance(seat) = self.game.phase() {
            self.roll(seat, deals, cups, docket);
            while let Phase::Chance(seat) = self.game.phase() {
                self.roll(seat, deals, cups, docket);
            }
        }
        let Phase::Move(seat) = self.game.phase() else {
            return None;
        };
        self.turns += 1;
        Some(seat)
    }

    #[inline(always)]
    fn roll(&mut self, seat: usize, deals: &Deals, cups: &mut [Cup], docket: &mut impl Docket<G>) {
        let dice = &mut deals.dice(&self.deal, seat, &mut cups[seat]);
        let chance = self.game.sample_chance(dice);
        docket.witness(&self.game, Step::Chance { seat, chance });
        self.game.resolve(chance);
    }

    #[inline(always)]
    pub fn play(&mut self, seat: usize, played: G::Move, docket: &mut impl Docket<G>) {
        docket.witness(&self.game, Step::Move { seat, played });
        self.game.play(played);
        self.codes.push(G::encode(played), G::CODE_BITS);
        if G::SHARES_HISTORY {
            self.history.push(played);
        }
    }

    #[inline(always)]
    fn pass(&mut self, seat: usize, docket: &mut impl Docket<G>) {
        docket.witness(&self.game, Step::Pass { seat });
        self.game.pass();
    }

    /// The game so far. Its result is set only if it is over.
    pub fn write_entry(&self, entry: &mut Entry) {
        if let Some(outcome) = self.game.outcome() {
            (entry.end, entry.winners) = (End::Rule(outcome.ending), outcome.winners);
        }
        entry.at_fault = None;
        entry.turns = self.turns;
        entry.points.clear();
        let points = (0..self.game.seats()).map(|seat| self.game.points(seat));
        entry.points.extend(points);
        self.codes.write_to(entry, G::CODE_BITS);
    }
}
