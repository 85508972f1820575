//! What every layer of the arena shares: deals, the plan and the record of a game, endings and limits.
//!
//! Nothing here reads or writes a file.
#![allow(missing_docs)]

pub mod deal;
pub mod end;
pub mod files;
pub mod format;
pub mod limits;
pub mod line;
pub mod opening_list;
pub mod openings;
pub mod plan;
pub mod prefetch;
pub mod record;
pub mod retrace;
pub mod rules;
pub mod text;
pub mod warning;
