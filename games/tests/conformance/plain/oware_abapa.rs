//! Classic Oware, a seed at a time.

use games::oware_abapa::{Move, OwareAbapa};
use games::{Ending, Game};

use super::{Checked, Plain};
use crate::playing::Step;

impl Checked for OwareAbapa {
    const VARIANTS: &[&str] = &[""];
    const PLAIN_GAMES: u32 = 1000;
    const DIGEST: u32 = 2_693_950_012;

    type Plain = Ring;

    fn assert_conserved(&self) {
        let on_board = i32::from(self.side(0) + self.side(1));
        assert_eq!(on_board + self.points(0) + self.points(1), 48);
    }
}

pub struct Ring {
    pits: [u8; 12],
    points: [u8; 2],
    mover: usize,
    seen: Vec<([u8; 12], usize)>,
}

impl Ring {
    fn side(&self, seat: usize) -> u8 {
        self.pits[6 * seat..][..6].iter().sum()
    }

    fn moves(&self) -> Vec<Move> {
        let starving = self.side(1 - self.mover) == 0;
        let legal =
            |&pit: &usize| usize::from(self.pits[pit]) >= if starving { 6 - pit % 6 } else { 1 };
        let pits = (6 * self.mover..).take(6).filter(legal);
        pits.map(|pit| Move { pit: pit as u8 }).collect()
    }

    /// Plays a move, and returns the seeds that it takes.
    fn sow(&mut self, from: usize) -> u8 {
        let seeds = std::mem::take(&mut self.pits[from]);
        let mut last = from;
        for pit in (from..)
            .map(|pit| pit % 12)
            .filter(|&pit| pit != from)
            .take(seeds.into())
        {
            self.pits[pit] += 1;
            last = pit;
        }
        self.mover = 1 - self.mover;
        let hits = |&pit: &usize| pit / 6 == self.mover && matches!(self.pits[pit], 2 | 3);
        let chain: Vec<usize> = (0..=last).rev().take_while(hits).collect();
        if chain.iter().map(|&pit| self.pits[pit]).sum::<u8>() == self.side(self.mover) {
            return 0;
        }
        chain
            .into_iter()
            .map(|pit| std::mem::take(&mut self.pits[pit]))
            .sum()
    }

    fn ending(&self) -> Option<Ending> {
        if self.points[0].max(self.points[1]) >= 25 || self.points == [24, 24] {
            Some(Ending::Normal)
        } else if self.seen.contains(&(self.pits, self.mover)) {
            Some(Ending::Repetition)
        } else {
            self.moves().is_empty().then_some(Ending::NoMove)
        }
    }
}

impl Plain<OwareAbapa> for Ring {
    fn new(_: &OwareAbapa) -> Self {
        Self {
            pits: [4; 12],
            points: [0; 2],
            mover: 0,
            seen: Vec::new(),
        }
    }

    fn follow(&mut self, before: &OwareAbapa, step: Step<Move>, after: &OwareAbapa) {
        let Step::Move(legal) = step else {
            panic!("{step:?} is not a move")
        };
        assert_eq!(before.moves(), self.moves());
        self.seen.push((self.pits, self.mover));
        let (mover, taken) = (self.mover, self.sow(legal.pit.into()));
        self.points[mover] += taken;
        assert_eq!(before.captures(legal), taken);

        let ending = self.ending();
        if ending.is_some() {
            self.points = [0, 1].map(|seat| self.points[seat] + self.side(seat));
            self.pits = [0; 12];
        }
        assert_eq!(after.pits(), self.pits);
        super::oware::assert_result(after, self.points, ending);
    }
}
