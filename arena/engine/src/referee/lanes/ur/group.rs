//! The rules of Ur, for 32 games at once.

use std::array;

use bytemuck::Zeroable;
use games::ur::{HOME, MAX_PIECES, Move, View, WAITING};

use super::streams::{Codes, Rolls};
use crate::referee::lanes::bytes::{Bytes, Transposed, all};

/// The values of [`Group::next`]. The others are the index of the token to move, plus 1.
const WAIT: i8 = 0;
const PASS: i8 = MAX_PIECES as i8 + 1;

/// Each game is between its roll and its move, and is held as its mover sees it.
#[derive(Clone, Copy, Zeroable)]
pub struct Group {
    mine: [Bytes; MAX_PIECES],
    theirs: [Bytes; MAX_PIECES],
    roll: Bytes,
    /// 0 in a lane with no game.
    pieces: Bytes,
    /// A mask of the games in which the second seat moves.
    pub mover: Bytes,
    /// What each mover is about to do.
    next: Bytes,
    /// By seat.
    pub rolls: [Rolls; 2],
    pub codes: Codes,
}

/// What a turn has led to. The sets have a bit for each lane.
pub struct Turn {
    /// The games whose move was not played, as it would end them.
    pub ending: u32,
    /// The games in which the mover now has a choice.
    pub deciding: u32,
    /// In each lane, bit `n` is set if token `n` can move.
    pub movable: Bytes,
}

impl Group {
    pub fn put(&mut self, lane: usize, view: &View, mover: usize) {
        for token in 0..MAX_PIECES {
            self.mine[token].set(lane, view.mine[token]);
            self.theirs[token].set(lane, view.theirs[token]);
        }
        self.roll.set(lane, view.roll as i8);
        self.pieces.set(lane, view.pieces as i8);
        self.mover.set(lane, -(mover as i8));
    }

    /// Empties a lane, and gives its view and its mover if it had a game.
    pub fn take(&mut self, lane: usize) -> Option<(View, usize)> {
        let view = View {
            mine: array::from_fn(|token| self.mine[token].get(lane)),
            roll: self.roll.get(lane) as u8,
            theirs: array::from_fn(|token| self.theirs[token].get(lane)),
            pieces: self.pieces.get(lane) as u8,
        };
        self.pieces.set(lane, 0);
        self.next.set(lane, WAIT);
        (view.pieces > 0).then_some((view, usize::from(self.mover.get(lane) != 0)))
    }

    #[inline]
    pub fn choose(&mut self, lane: usize, legal: Move) {
        self.next.set(lane, legal.token as i8 + 1);
    }

    /// In a lane whose mover is about to move.
    pub fn next_move(&self, lane: usize) -> Move {
        let token = self.next.get(lane) as u8 - 1;
        let (from, roll) = (self.mine[usize::from(token)].get(lane), self.roll.get(lane));
        Move {
            token,
            from,
            to: from + roll,
            roll: roll as u8,
        }
    }

    /// A mask of the games whose next move, or pass, is known.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn ready(&self) -> Bytes {
        self.next.exceeds(all(WAIT))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn views(&self) -> Transposed {
        let mut rows = [self.pieces; 16];
        rows[..MAX_PIECES].copy_from_slice(&self.mine);
        rows[MAX_PIECES] = self.roll;
        rows[8..8 + MAX_PIECES].copy_from_slice(&self.theirs);
        Transposed::new(rows)
    }

    /// In each game that is ready, moves or passes, rolls, and finds the legal moves.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn take_turn(&mut self) -> Turn {
        // Adding a mask counts downwards.
        let (mut from, mut away) = (all(0), all(MAX_PIECES as i8));
        for (&place, number) in self.mine.iter().zip(1..) {
            from = from.or(place.and(self.next.is(number)));
            away = away.plus(place.is(HOME));
        }
        let to = from.plus(self.roll);
        let moving = self.ready().and_not(self.next.is(PASS));
        let ending = moving.and(to.is(HOME)).and(away.is(1));
        let (playing, moving) = (self.ready().and_not(ending), moving.and_not(ending));

        self.play(moving, to);
        let on_rosette = to.is(3).or(to.is(7)).or(to.is(13));
        self.change_sides(playing.and_not(moving.and(on_rosette)));
        let first = self.rolls[0].take(playing.and_not(self.mover));
        let second = self.rolls[1].take(playing.and(self.mover));
        self.roll = playing.select(self.mover.select(second, first), self.roll);

        let (movable, count, forced) = self.legal_moves();
        let has_choice = count.exceeds(all(1));
        let next = has_choice.select(all(WAIT), forced);
        self.next = playing.select(next, self.next);
        Turn {
            ending: ending.bits(),
            deciding: playing.and(has_choice).bits(),
            movable,
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn play(&mut self, moving: Bytes, to: Bytes) {
        let step = self.roll.and(moving);
        let is_shared = to.exceeds(all(3)).and(all(12).exceeds(to));
        // Where nothing can be captured this takes the waiting tokens, which changes nothing.
        let prey = moving.and(is_shared).select(to, all(WAITING));
        for (token, number) in (0..MAX_PIECES).zip(1..) {
            self.mine[token] = self.mine[token].plus(step.and(self.next.is(number)));
            // A mask is `WAITING` where it is set.
            self.theirs[token] = self.theirs[token].or(self.theirs[token].equals(prey));
        }
        self.codes.push(moving, self.next.minus(all(1)));
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn change_sides(&mut self, changing: Bytes) {
        for (mine, theirs) in self.mine.iter_mut().zip(&mut self.theirs) {
            let difference = mine.xor(*theirs).and(changing);
            (*mine, *theirs) = (mine.xor(difference), theirs.xor(difference));
        }
        self.mover = self.mover.xor(changing);
    }

    /// The set of the tokens that can move, their number, and what to do next if that is under 2.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn legal_moves(&self) -> (Bytes, Bytes, Bytes) {
        let mut is_guarded = all(0);
        for place in &self.theirs {
            is_guarded = is_guarded.or(place.is(7));
        }
        let guarded_tile = is_guarded.select(all(7), all(WAITING));
        let has_rolled = self.roll.exceeds(all(0));
        let (mut movable, mut count, mut forced) = (all(0), all(0), all(PASS));
        for token in 0..MAX_PIECES {
            let to = self.mine[token].plus(self.roll);
            let mut is_closed = to.equals(guarded_tile);
            for other in (0..MAX_PIECES).filter(|&other| other != token) {
                is_closed = is_closed.or(to.equals(self.mine[other]));
            }
            let has_room = all(HOME).exceeds(to).and_not(is_closed).or(to.is(HOME));
            let can_move = has_room.and(has_rolled);
            movable = movable.or(can_move.and(all(1 << token)));
            count = count.minus(can_move);
            forced = can_move.select(all(token as i8 + 1), forced);
        }
        (movable, count, forced)
    }
}
