//! Connect Four on the standard board, solved from any position.

mod board;
mod book;
mod search;
mod table;

use std::sync::LazyLock;

use ::search::{Budget, Meter};
use games::connect_four::ConnectFour;

use crate::prover::Engine;
use board::Board;
pub use book::compute_book;
use search::Search;
use table::Table;

/// No budget is needed here, so what the table holds changes how soon an answer comes, and no more.
static TABLE: LazyLock<Table> = LazyLock::new(Table::new);

pub(crate) struct Standard;

impl Standard {
    pub fn fits(game: &ConnectFour) -> bool {
        (game.columns(), game.rows()) == (7, 6)
    }
}

impl Engine<ConnectFour> for Standard {
    fn mover_succeeds(
        &mut self,
        game: &ConnectFour,
        must_win: bool,
        meter: &mut Meter,
    ) -> Option<bool> {
        assert!(Self::fits(game), "the prover is for another board");
        let [mine, theirs] = [0, 1].map(|side| game.discs(game.mover() ^ side) as u64);
        let Some(board) = Board::new(mine, theirs) else {
            return Some(true);
        };
        let table = &TABLE;
        book::succeeds(&board, must_win)
            .or_else(|| Search { table, meter }.succeeds(&board, must_win))
    }

    fn budget(&self, _: &ConnectFour) -> Budget {
        Budget::default()
    }
}
