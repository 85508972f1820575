//! Alpha-beta that asks one question of a position: can the mover win, or can it at least draw?

use search::Meter;

use super::board::{Board, Ceiling};
use super::table::Table;

const CELLS: u32 = 42;

pub(super) struct Search<'a> {
    pub table: &'a Table,
    pub meter: &'a mut Meter,
}

#[derive(Clone, Copy, Default)]
struct Child {
    board: Board,
    key: u64,
    /// The one that was just taken.
    cell: u64,
}

/// The answer, if it takes no search.
#[inline]
fn at_a_glance(board: &Board, discs: u32, must_win: bool) -> Option<bool> {
    if board.safe_cells() == 0 {
        return Some(discs == CELLS && !must_win);
    }
    // The mover cannot win now, nor its opponent next, and then the board is full.
    if discs + 2 >= CELLS {
        return Some(!must_win);
    }
    match board.ceiling(discs) {
        Ceiling::Loss => Some(false),
        Ceiling::Draw if must_win => Some(false),
        Ceiling::Draw | Ceiling::Win => None,
    }
}

impl Search<'_> {
    /// Whether the mover wins, or with `must_win` unset at least draws. `None` if the budget ran out.
    pub fn succeeds(&mut self, board: &Board, must_win: bool) -> Option<bool> {
        let (discs, key) = (board.discs(), board.key());
        at_a_glance(board, discs, must_win)
            .or_else(|| self.table.get(key, must_win))
            .or_else(|| self.expand(board, key, discs, must_win))
    }

    fn expand(&mut self, board: &Board, key: u64, discs: u32, must_win: bool) -> Option<bool> {
        let before = self.meter.nodes();
        self.meter.spend().then_some(())?;
        let answer = self.has_good_move(board, discs + 1, !must_win)?;
        let work = self.meter.nodes() - before;
        self.table.put(key, must_win, answer, work);
        Some(answer)
    }

    /// Whether some move makes the opponent fail. `discs` and `must_win` are the opponent's.
    #[inline]
    fn has_good_move(&mut self, board: &Board, discs: u32, must_win: bool) -> Option<bool> {
        let (mut children, mut count) = ([Child::default(); 7], 0);
        let mut cells = board.safe_cells();
        while cells != 0 {
            let cell = cells & cells.wrapping_neg();
            cells ^= cell;
            let board = board.after(cell);
            match at_a_glance(&board, discs, must_win) {
                Some(false) => return Some(true),
                Some(true) => continue,
                None => {}
            }
            let key = board.key();
            children[count] = Child { board, key, cell };
            count += 1;
        }
        // All are looked up before any is searched: one may settle it, and their reads overlap.
        let mut known = [Some(true); 7];
        for (known, child) in known.iter_mut().zip(&children[..count]) {
            *known = self.table.get(child.key, must_win);
        }
        if known.contains(&Some(false)) {
            return Some(true);
        }
        let (mut order, mut open) = ([(0, 0); 7], 0);
        for index in (0..count).filter(|&index| known[index].is_none()) {
            let Child { board, cell, .. } = &children[index];
            order[open] = (if count > 1 { board.promise(*cell) } else { 0 }, index);
            open += 1;
        }
        // The first move often settles it, so the rest are not sorted until they are needed.
        while let Some(best) = (0..open).max_by_key(|&place| order[place]) {
            let Child { board, key, .. } = &children[order[best].1];
            if !self.expand(board, *key, discs, must_win)? {
                return Some(true);
            }
            open -= 1;
            order[best] = order[open];
        }
        Some(false)
    }
}
