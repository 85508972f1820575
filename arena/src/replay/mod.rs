//! One game, told step by step: from the record, or as it is played.

mod cast;
mod narrator;
mod recorded;
mod rerun;
mod single;
mod terminal;

pub use cast::Cast;
pub use narrator::{Moment, Narrator};
pub use recorded::Recorded;
pub use rerun::rerun;
pub use single::play_single;
pub use terminal::Terminal;
