//! Reading results: CSV as the arena, a spreadsheet or another tool wrote it, and PGN.

mod columns;
mod discs;
mod duel;
mod error;
mod file;
mod games;
mod header;
mod held;
mod layout;
mod names;
mod pgn;
mod result;
mod row;
mod seen_ids;

use std::ops::ControlFlow;

pub use columns::Columns;
pub use error::ReadError;
pub use file::ResultsFile;
pub use games::FileCounts;

use crate::progress::Progress;
use crate::row::Row;
use crate::tally::Tally;
use games::each_game;
use held::HeldRows;

/// The games between two reports of progress.
const PROGRESS_GAMES: u64 = 4096;

/// The games of some files, counted.
pub struct Results {
    pub tally: Tally,
    /// For each file, in the order of the sets.
    pub files: Vec<FileCounts>,
}

/// Counts the games of some sets of files. Within a set, one number means one deal.
///
/// Files in the order that a run writes are streamed. If any turns out to be in another order,
/// the count starts again, and holds each set's rows to sort them by deal.
pub fn read_results(
    sets: &[Vec<ResultsFile>],
    progress: &mut dyn FnMut(Progress),
) -> Result<Results, ReadError> {
    let streamed = count(sets, Order::AsListed, progress)?;
    if streamed.tally.deals_were_in_order() {
        return Ok(streamed);
    }
    drop(streamed);
    count(sets, Order::ByDeal, progress)
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    /// The count stops at the first deal that is out of order.
    AsListed,
    ByDeal,
}

fn count(
    sets: &[Vec<ResultsFile>],
    order: Order,
    progress: &mut dyn FnMut(Progress),
) -> Result<Results, ReadError> {
    let (mut tally, mut files, mut games) = (Tally::new(), Vec::new(), 0);
    for set in sets {
        tally.start_unrelated_deals();
        let mut held = HeldRows::default();
        for file in set {
            let visit = |tally: &mut Tally, row: &Row| {
                match row.deal {
                    Some(deal) if order == Order::ByDeal => held.push(deal, row),
                    _ => tally.add(row),
                }
                games += 1;
                if games % PROGRESS_GAMES == 0 {
                    progress(Progress::Reading { games });
                }
                if tally.deals_were_in_order() {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            };
            files.push(each_game(file, &mut tally, visit)?);
        }
        held.count_by_deal(&mut tally);
    }
    Ok(Results { tally, files })
}
