//! Ur in lanes: how games enter and leave them, and how their decisions reach the pages.

mod group;
mod streams;

use std::arch::x86_64::*;

use arena_seat::wire::{Page, Shape};
use bytemuck::{Zeroable, cast};
use game_api::position::Typed;
use games::ur::{MAX_PIECES, Move, Ur, View};
use games::{Game, Rng};

use super::Lanes;
use super::bytes::{Bytes, LANES, lanes_in};
use crate::referee::chosen::ChosenMoves;
use crate::referee::table::Table;
use group::Group;

/// Below this many requests, a round trip costs more than playing out all forced turns first.
const SMALL_BATCH: usize = 64;

/// It exists only on a processor that has AVX2.
pub struct UrLanes {
    /// Each has the games of 32 slots.
    groups: Vec<Group>,
}

impl UrLanes {
    pub fn boxed() -> Option<Box<dyn Lanes<Typed<Ur>>>> {
        let is_able = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt");
        is_able.then(|| Box::new(Self { groups: Vec::new() }) as _)
    }

    /// Takes a turn in each game that waits for no bot, and says whether any still waits for none.
    #[target_feature(enable = "avx2,popcnt")]
    fn take_turns(
        &mut self,
        last_moves: &mut ChosenMoves<Move>,
        table: &mut Table<Typed<Ur>>,
        pages: &mut [Page],
    ) -> bool {
        let mut has_forced_turns = false;
        for (first_slot, group) in (0..).step_by(LANES).zip(&mut self.groups) {
            if group.ready().bits() == 0 {
                continue;
            }
            let turn = group.take_turn();
            for lane in lanes_in(turn.ending) {
                let (slot, played) = (first_slot + lane, group.next_move(lane));
                hand_back(group, slot, table);
                last_moves.insert(slot, played);
            }
            for lane in lanes_in(group.codes.full()) {
                group.codes.drain(lane, &mut table.games[first_slot + lane]);
            }
            for (seat, rolls) in group.rolls.iter_mut().enumerate() {
                for lane in lanes_in(rolls.used_up()) {
                    table.games[first_slot + lane].turns += rolls.used(lane);
                    rolls.refill(lane, &mut table.dice(first_slot + lane, seat));
                }
            }

            let (views, second_seat) = (group.views(), group.mover.bits());
            for (page, seated) in pages.iter_mut().zip([!second_seat, second_seat]) {
                for lane in lanes_in(turn.deciding & seated) {
                    let (view, movable) = (views.lane(lane), turn.movable.get(lane) as u8);
                    let mut draft = page.draft_decision(Shape::of(&table.start), 0);
                    let moves = moves_of(view, movable);
                    draft.move_room().copy_from_slice(&moves[..MAX_PIECES]);
                    draft.push_view(first_slot + lane, &view, movable.count_ones() as usize);
                }
            }
            has_forced_turns |= group.ready().bits() != 0;
        }
        has_forced_turns
    }
}

impl Lanes<Typed<Ur>> for UrLanes {
    fn take_over(&mut self, slot: usize, table: &mut Table<Typed<Ur>>) {
        let needed = self.groups.len().max(slot / LANES + 1);
        self.groups.resize(needed, Group::zeroed());
        let (group, game) = (&mut self.groups[slot / LANES], &table.games[slot].game.0);
        group.put(slot % LANES, &game.view(), game.mover());
        for (seat, rolls) in group.rolls.iter_mut().enumerate() {
            rolls.refill(slot % LANES, &mut table.dice(slot, seat));
        }
    }

    fn advance(
        &mut self,
        chosen: &mut ChosenMoves<Move>,
        table: &mut Table<Typed<Ur>>,
        pages: &mut [Page],
    ) {
        for (slot, played) in chosen.drain() {
            self.groups[slot / LANES].choose(slot % LANES, played);
        }
        // SAFETY: `boxed` has checked the processor.
        while unsafe { self.take_turns(chosen, table, pages) }
            && pages.iter().map(Page::count).sum::<usize>() < SMALL_BATCH
        {}
    }

    fn hand_back(&mut self, slot: usize, table: &mut Table<Typed<Ur>>) {
        if let Some(group) = self.groups.get_mut(slot / LANES) {
            hand_back(group, slot, table);
        }
    }
}

fn hand_back(group: &mut Group, slot: usize, table: &mut Table<Typed<Ur>>) {
    let (lane, live) = (slot % LANES, &mut table.games[slot]);
    let Some((view, mover)): Option<(View, usize)> = group.take(lane) else {
        return;
    };
    // The view hides nothing, so no number is drawn.
    live.game.0 = Ur::from_view(&view, mover, &[], &mut Rng::from_seed([1; 32]));
    live.turns += group.rolls[0].used(lane) + group.rolls[1].used(lane);
    group.codes.drain(lane, live);
}

/// For each set of tokens, their indices, a byte each.
static TOKENS_IN: [u64; 1 << MAX_PIECES] = {
    let (mut table, mut set) = ([0; 1 << MAX_PIECES], 1usize);
    while set < table.len() {
        table[set] = table[set & (set - 1)] << 8 | set.trailing_zeros() as u64;
        set += 1;
    }
    table
};

/// The moves of the tokens in the set `movable`, at the front.
#[inline]
#[target_feature(enable = "avx2")]
fn moves_of(view: [u8; 16], movable: u8) -> [Move; 8] {
    const ROLL: i8 = std::mem::offset_of!(View, roll) as i8;
    const NONE: i8 = -1;
    let each_token =
        |bytes: fn(i8) -> [i8; 4]| -> Bytes { cast([0, 1, 2, 3, 4, 5, 6, 7].map(bytes)) };
    // A move's bytes are its token, the place that it leaves, that plus the roll, and the roll.
    let view: Bytes = cast([view; 2]);
    let every_move = each_token(|token| [token, 0, 0, 0])
        .plus(view.look_up(each_token(|token| [NONE, token, token, NONE])))
        .plus(view.look_up(each_token(|_| [NONE, NONE, ROLL, ROLL])));
    let tokens = TOKENS_IN[usize::from(movable) % TOKENS_IN.len()];
    let tokens = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(tokens as i64));
    cast(_mm256_permutevar8x32_epi32(every_move.0, tokens))
}
