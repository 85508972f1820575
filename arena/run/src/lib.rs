//! A run's folder: its files, their formats, and how to read and extend them.
//!
//! The record of moves is the authority on what has been played. It is written before `games.csv`,
//! which can be made again from it.
#![allow(missing_docs)]

mod backup;
mod entrants_file;
mod fault_check;
mod faults;
mod faults_reader;
mod folder;
mod lineup;
mod logs;
mod manifest;
pub mod migration;
pub mod moves_file;
mod options_in_play;
mod reader;
mod recover;
mod rows;
mod settings;
mod shown;
mod writer;

pub use faults::FaultRow;
pub use folder::{Folder, write_private};
pub use lineup::{enter, recognise};
pub use logs::file_stem;
pub use manifest::{Entrant, Manifest};
pub use options_in_play::options_in_play;
pub use reader::Run;
pub use recover::{Recovery, recover};
pub use settings::{Disqualification, Settings};
pub use writer::Writer;
