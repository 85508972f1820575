//! One game, told step by step: from the record, or as it is played.

mod narrator;
mod recorded;
mod seat_names;
mod starting_point;

pub use narrator::{Moment, Narrator};
pub use recorded::Recorded;
pub use seat_names::SeatNames;
pub use starting_point::StartingPoint;
