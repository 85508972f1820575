//! One game, told step by step: from the record, or as it is played.

mod narrator;
mod recorded;
mod seat_names;

pub use narrator::{Moment, Narrator};
pub use recorded::Recorded;
pub use seat_names::SeatNames;
