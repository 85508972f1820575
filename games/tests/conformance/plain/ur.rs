//! Ur with arrays of places.

use games::ur::{HOME, Move, Ur, WAITING};
use games::{Game, Phase};

use super::{Checked, Plain};
use crate::playing::Step;

impl Checked for Ur {
    const VARIANTS: &[&str] = &["", "pieces=1", "pieces=2", "pieces=4", "pieces=6"];
    const PLAIN_GAMES: u32 = 100;
    const DIGEST: u32 = 1_034_650_607;

    type Plain = Tokens;

    fn assert_conserved(&self) {
        for seat in 0..2 {
            let tokens = &self.tokens(seat)[..self.pieces()];
            let count = |at| tokens.iter().filter(|&&place| place == at).count();
            let on_board = self.tiles(seat).count_ones() as usize;
            assert_eq!(count(WAITING) + on_board + count(HOME), self.pieces());
            assert_eq!(self.points(seat), count(HOME) as i32);
        }
    }
}

pub struct Tokens {
    places: [[i8; 7]; 2],
    mover: usize,
    roll: u8,
}

impl Tokens {
    fn moves(&self) -> Vec<Move> {
        let (mine, theirs, roll) = (
            self.places[self.mover],
            self.places[1 - self.mover],
            self.roll,
        );
        let all = (0..).zip(mine).map(|(token, from)| Move {
            token,
            from,
            to: from + roll as i8,
            roll,
        });
        let free = |to| to == HOME || !(mine.contains(&to) || to == 7 && theirs.contains(&7));
        all.filter(|m| roll > 0 && m.to <= HOME && free(m.to))
            .collect()
    }

    fn play(&mut self, legal: Move) {
        self.places[self.mover][usize::from(legal.token)] = legal.to;
        for place in &mut self.places[1 - self.mover] {
            if *place == legal.to && (4..=11).contains(place) {
                *place = WAITING;
            }
        }
        if ![3, 7, 13].contains(&legal.to) {
            self.mover = 1 - self.mover;
        }
    }
}

impl Plain<Ur> for Tokens {
    fn new(start: &Ur) -> Self {
        Self {
            places: [start.tokens(0), start.tokens(1)],
            mover: 0,
            roll: 0,
        }
    }

    fn follow(&mut self, before: &Ur, step: Step<Move>, after: &Ur) {
        assert_eq!(before.moves(), self.moves());
        self.roll = 0;
        match step {
            Step::Chance(roll) => self.roll = roll.0 as u8,
            Step::Move(legal) => self.play(legal),
            Step::Pass => self.mover = 1 - self.mover,
        }
        assert_eq!([after.tokens(0), after.tokens(1)], self.places);
        assert_eq!(after.mover(), self.mover);
        assert_eq!(
            after.phase() == Phase::Over,
            self.places.contains(&[HOME; 7])
        );
    }
}
