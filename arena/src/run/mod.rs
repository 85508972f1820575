//! A run's folder: its files, their formats, and how to read and extend them.
//!
//! The record of moves is the authority on what has been played. It is written before `games.csv`,
//! which can be made again from it.

mod entry;
mod faults;
mod folder;
mod manifest;
mod plan;
mod reader;
pub mod record;
mod recover;
mod rows;
mod writer;

pub use entry::{CodeWriter, Entry};
pub use faults::FaultRow;
pub use folder::{FAULTS, Folder, GAMES, MANIFEST, RESULTS};
pub use manifest::{Disqualification, Entrant, Manifest, Settings};
pub use plan::{Placing, Shard, Table, split_tables};
pub use reader::Run;
pub use recover::{Recovery, recover};
pub use writer::Writer;
