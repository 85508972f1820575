//! Holds `faults.csv` against the record of moves, which knows every forfeit but not its message.

use std::iter::Peekable;
use std::vec;

use arena_core::end::{End, Fault, FaultKind};
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;

use crate::{FaultRow, Manifest};

const LOST: &str = "its message is lost, as faults.csv had no row for it";

pub(crate) struct FaultCheck<'a> {
    manifest: &'a Manifest,
    stored: Peekable<vec::IntoIter<FaultRow>>,
    /// By bot.
    has_disqualification: Vec<bool>,
    /// The faults of the games so far.
    pub rows: Vec<FaultRow>,
}

impl<'a> FaultCheck<'a> {
    /// `stored` is in the order of the games.
    pub fn new(manifest: &'a Manifest, stored: Vec<FaultRow>) -> Self {
        Self {
            manifest,
            stored: stored.into_iter().peekable(),
            has_disqualification: vec![false; manifest.bots.len()],
            rows: Vec::new(),
        }
    }

    /// The faults of the games so far, and the stored rows of any later games.
    pub fn into_all_rows(self) -> Vec<FaultRow> {
        self.rows.into_iter().chain(self.stored).collect()
    }

    /// Takes the stored rows up to this game, marks its forfeit, and adds that row if it is lost.
    pub fn add(&mut self, game: &ScheduledGame, record: &GameRecord) {
        let first_new = self.rows.len();
        while let Some(row) = self.stored.next_if(|row| row.game_id <= game.id) {
            self.rows.push(row);
        }
        let rows = self.rows[first_new..].iter_mut();
        let rows = rows.filter(|row| row.game_id == game.id);
        let (End::Forfeit(kind), Some(seat)) = (record.end, record.at_fault) else {
            return rows.for_each(|row| row.forfeit = false);
        };
        let bot = game.bots[seat];
        let name = &self.manifest.bots[bot].name;
        let (disqualifications, faults): (Vec<_>, Vec<_>) =
            rows.partition(|row| row.kind == FaultKind::Disqualified.name());
        self.has_disqualification[bot] |= !disqualifications.is_empty();
        // The game may also have had faults that did not recur. Their rows come first.
        let forfeit = (faults.into_iter())
            .map(|row| (std::mem::take(&mut row.forfeit), row))
            .filter(|(is_marked, row)| *is_marked || row.kind == kind.name())
            .max_by_key(|(is_marked, row)| (*is_marked, row.bot == *name))
            .map(|(_, row)| row);
        let is_listed = match kind {
            // One row stands for all the games that the bot then did not play.
            FaultKind::Disqualified => std::mem::replace(&mut self.has_disqualification[bot], true),
            _ => forfeit.is_some(),
        };
        for row in disqualifications.into_iter().chain(forfeit) {
            row.forfeit = true;
            // A spreadsheet may have changed a name such as `1.10`.
            row.bot.clone_from(name);
        }
        if !is_listed {
            let fault = Fault::new(kind, LOST);
            self.rows.push(FaultRow::new(game.id, name, &fault, true));
        }
    }
}
