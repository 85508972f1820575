//! Stored games as people read them: replays, reviews and the report.
#![allow(missing_docs)]

pub mod analysis;
pub mod faults;
pub mod gnubg;
pub mod npz;
mod own_file;
pub mod replay;
pub mod report;
pub mod review;
pub mod rounds;
pub mod stats;
pub mod web;
