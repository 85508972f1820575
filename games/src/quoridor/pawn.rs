//! Where a pawn may go.

use super::{Cell, Kind, Move, Quoridor};

/// Three steps, and two ways round the other pawn.
pub(super) const MOST_MOVES: usize = 5;

/// A step as columns to the right and rows up.
type Step = (i16, i16);

/// The four steps from a cell, in the order of the mover's legal moves, each with whether it is
/// free of walls and stays on the board.
#[inline]
fn steps(game: &Quoridor, Cell { column, row }: Cell) -> [(Step, bool); 4] {
    let (walls, last) = (game.walls(), game.size() - 1);
    // At the board's edge both name the same line of centres, which does no harm.
    let [below, above] = [row.saturating_sub(1), row].map(|line| usize::from(line.min(23)));
    // Bit 0 is the centre to the cell's left, and bit 1 the one to its right.
    let beside = |centres: u32| centres << 1 >> column & 0b11;
    let upright = beside(walls.vertical[below] | walls.vertical[above]);
    let open = [
        (row > 0) & (beside(walls.horizontal[below]) == 0),
        (row < last) & (beside(walls.horizontal[above]) == 0),
    ];
    let mover = game.mover();
    let forward = 2 * mover as i16 - 1;
    [
        ((0, forward), open[mover]),
        ((-1, 0), (column > 0) & (upright & 1 == 0)),
        ((1, 0), (column < last) & (upright & 2 == 0)),
        ((0, -forward), open[mover ^ 1]),
    ]
}

/// Writes the mover's pawn moves, nearest the goal first and then from the left.
#[inline]
pub(super) fn write_moves(game: &Quoridor, out: &mut [Move]) -> usize {
    let (from, other) = (game.pawn(game.mover()), game.pawn(game.mover() ^ 1));
    if from.column.abs_diff(other.column) + from.row.abs_diff(other.row) == 1 {
        return write_moves_beside(game, from, other, out);
    }
    let (out, mut count) = (&mut out[..4], 0);
    for ((columns, rows), open) in steps(game, from) {
        out[count] = Move::new(Kind::Pawn, from).shifted(columns, rows);
        count += usize::from(open);
    }
    count
}

/// The same, when the other pawn is on a neighbouring cell.
#[cold]
fn write_moves_beside(game: &Quoridor, from: Cell, other: Cell, out: &mut [Move]) -> usize {
    let open_steps = |cell| steps(game, cell).into_iter().filter(|&(_, open)| open);
    let land = |cell, (columns, rows): Step| Move::new(Kind::Pawn, cell).shifted(columns, rows);
    let mut count = 0;
    let mut push = |legal| {
        out[count] = legal;
        count += 1;
    };
    for (step, _) in open_steps(from) {
        if land(from, step).cell() != other {
            push(land(from, step));
        } else if open_steps(other).any(|(onward, _)| onward == step) {
            push(land(other, step));
        } else {
            let flanks = open_steps(other).map(|(aside, _)| land(other, aside));
            flanks.filter(|to| to.cell() != from).for_each(&mut push);
        }
    }
    let goal = game.goal_row(game.mover());
    out[..count].sort_unstable_by_key(|to| (to.cell().row.abs_diff(goal), to.cell().column));
    count
}
