//! Kalah, a seed at a time.

use games::kalah::{Kalah, Move};
use games::{Ending, Game};

use super::{Checked, Plain};
use crate::playing::Step;

impl Checked for Kalah {
    const VARIANTS: &[&str] = &["", "pits=3 seeds=12", "pits=10 seeds=12", "pits=4 seeds=1"];
    const PLAIN_GAMES: u32 = 200;
    const DIGEST: u32 = 3_694_916_614;

    type Plain = Rows;

    fn assert_conserved(&self) {
        let total = i32::from(self.side(0) + self.side(1)) + self.points(0) + self.points(1);
        assert_eq!(total, 2 * self.pit_count() as i32 * i32::from(self.seeds()));
    }
}

pub struct Rows {
    /// Each seat's pits, and last its store.
    rows: [Vec<u8>; 2],
    store: usize,
    mover: usize,
}

impl Rows {
    fn moves(&self) -> Vec<Move> {
        let pits = (0..self.store).filter(|&pit| self.rows[self.mover][pit] > 0);
        pits.map(|pit| Move { pit: pit as u8 }).collect()
    }

    /// Plays a move, and says whether it earns another.
    fn sow(&mut self, mut place: usize) -> bool {
        let (me, mut seat, store) = (self.mover, self.mover, self.store);
        for _ in 0..std::mem::take(&mut self.rows[me][place]) {
            place += 1;
            if place > store || (place == store && seat != me) {
                (seat, place) = (1 - seat, 0);
            }
            self.rows[seat][place] += 1;
        }
        if seat == me && place < store && self.rows[me][place] == 1 {
            let facing = std::mem::take(&mut self.rows[1 - me][store - 1 - place]);
            if facing > 0 {
                self.rows[me][place] = 0;
                self.rows[me][store] += facing + 1;
            }
        }
        place == store
    }
}

impl Plain<Kalah> for Rows {
    fn new(start: &Kalah) -> Self {
        let row = [vec![start.seeds(); start.pit_count()], vec![0]].concat();
        Self {
            rows: [row.clone(), row],
            store: start.pit_count(),
            mover: 0,
        }
    }

    fn follow(&mut self, before: &Kalah, step: Step<Move>, after: &Kalah) {
        let Step::Move(legal) = step else {
            panic!("{step:?} is not a move")
        };
        assert_eq!((before.moves(), before.mover()), (self.moves(), self.mover));
        let (again, store) = (self.sow(legal.pit.into()), self.store);
        assert_eq!(before.earns_another_move(legal), again);
        self.mover ^= usize::from(!again);
        let is_over = self
            .rows
            .iter()
            .any(|row| row[..store].iter().all(|&seeds| seeds == 0));
        for (seat, row) in self.rows.iter_mut().enumerate() {
            if is_over {
                row[store] = row.iter().sum();
                row[..store].fill(0);
            }
            assert_eq!(after.view().pits[seat][..store], row[..store]);
        }
        let points = [self.rows[0][store], self.rows[1][store]];
        super::oware::assert_result(after, points, is_over.then_some(Ending::Normal));
    }
}
