//! Reading a solved table.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use games::ur::{MAX_PIECES, Ur};
use games::{Game, Phase};
use memmap2::Mmap;

use crate::layout::Layout;
use crate::{TableError, format};

/// The value of every position of Ur for one number of pieces, mapped from its file. Processes
/// that open the same table share its memory.
#[derive(Debug)]
pub struct UrTable {
    file: Mmap,
    layout: Layout,
}

impl UrTable {
    /// The file in which a folder keeps the table for this number of pieces.
    pub fn path(folder: &Path, pieces: usize) -> PathBuf {
        folder.join(format!("ur-{pieces}.table"))
    }

    /// Opens a folder's table, and checks every byte of it.
    pub fn open(folder: &Path, pieces: usize) -> Result<Self, TableError> {
        let layout = layout(pieces)?;
        let path = Self::path(folder, pieces);
        let file = match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Err(TableError::Missing { path, pieces });
            }
            opened => opened.map_err(TableError::io(&path))?,
        };
        let flaw = format::flaw(&file, pieces, layout.positions());
        if let Some(flaw) = flaw.map_err(TableError::io(&path))? {
            return Err(TableError::Damaged { path, pieces, flaw });
        }
        // SAFETY: a table is never changed in place. The solver replaces it by renaming another
        // file, which leaves this mapping as it is.
        let file = unsafe { Mmap::map(&file) }.map_err(TableError::io(&path))?;
        Ok(Self { file, layout })
    }

    /// A seat's chance to win if both play perfectly from here: before a roll, after it, or at the end.
    ///
    /// # Panics
    ///
    /// If the game has another number of pieces than the table.
    pub fn win_chance(&self, game: &Ur, seat: usize) -> f64 {
        assert_eq!(game.pieces(), self.layout.pieces(), "the wrong table");
        let movers = match game.phase() {
            Phase::Chance(_) => {
                format::decode(&self.file[format::HEADER_BYTES..], self.layout.index(game))
            }
            Phase::Move(_) => self.after_best_move(game),
            Phase::Over => 0.0,
        };
        match seat == game.mover() {
            true => movers,
            false => 1.0 - movers,
        }
    }

    fn after_best_move(&self, game: &Ur) -> f64 {
        let after = |step: &dyn Fn(&mut Ur)| {
            let mut next = *game;
            step(&mut next);
            self.win_chance(&next, game.mover())
        };
        let mut moves = [bytemuck::Zeroable::zeroed(); Ur::MAX_MOVES];
        let count = game.write_distinct_moves(&mut moves);
        let chances = moves[..count].iter().map(|&m| after(&|next| next.play(m)));
        chances.reduce(f64::max).unwrap_or_else(|| after(&Ur::pass))
    }
}

pub(crate) fn layout(pieces: usize) -> Result<Layout, TableError> {
    match pieces {
        1..=MAX_PIECES => Ok(Layout::new(pieces)),
        _ => Err(TableError::Pieces(pieces)),
    }
}
