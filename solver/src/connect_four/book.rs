//! The results of the positions with three discs, which would each take seconds to find.
//!
//! `book.txt` has a line for each first move, a word for each second, and a letter for each third.
//! The letter says whether the seat to move then has a Win, a Draw or a Loss.

use ::search::Budget;

use super::TABLE;
use super::board::Board;
use super::search::Search;

const BOOK: &str = include_str!("book.txt");
const DISCS: u32 = 3;

fn children(board: Board) -> impl Iterator<Item = Board> {
    let safe = board.safe_cells();
    (0..7).map(move |column| board.after(safe & 0xff << (8 * column)))
}

/// In the order of the book's letters.
fn positions() -> impl Iterator<Item = Board> {
    let firsts = children(Board::default());
    firsts.flat_map(children).flat_map(children)
}

/// Whether the mover wins, or with `must_win` unset at least draws. `None` past the book's end.
pub(super) fn succeeds(board: &Board, must_win: bool) -> Option<bool> {
    if board.discs() < DISCS {
        return Some(children(*board).any(|child| succeeds(&child, !must_win) == Some(false)));
    }
    (board.discs() == DISCS).then_some(())?;
    let letters = BOOK.chars().filter(char::is_ascii_uppercase);
    let (_, letter) = (positions().zip(letters)).find(|(known, _)| known.key() == board.key())?;
    Some(letter == 'W' || letter == 'D' && !must_win)
}

/// The text of `book.txt`, found by search alone.
pub fn compute_book() -> String {
    let (table, meter) = (&TABLE, &mut Budget::default().start());
    let (mut search, mut text) = (Search { table, meter }, String::new());
    for (count, board) in (1..).zip(positions()) {
        let mut succeeds = |must_win| search.succeeds(&board, must_win) == Some(true);
        text.push(match succeeds(false) {
            false => 'L',
            true if succeeds(true) => 'W',
            true => 'D',
        });
        match (count % 49, count % 7) {
            (0, _) => text.push('\n'),
            (_, 0) => text.push(' '),
            _ => {}
        }
    }
    text
}
