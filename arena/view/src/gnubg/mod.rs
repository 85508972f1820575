//! Backgammon in the formats of GNU Backgammon: its IDs for positions, and match files for games.

mod id;
mod mat;

pub use id::{GnubgId, read_position};
pub use mat::{Export, ExportedFile, export_mat};
