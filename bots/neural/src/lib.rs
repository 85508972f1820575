//! Plays backgammon with a net that taught itself, and holds the trainer that taught it.
//!
//! ```
//! let weights = neural::train(10, 1, |_| {});
//! assert!(neural::Weights::from_bytes(&weights.to_bytes()).is_ok());
//! ```

mod inputs;
mod judge;
mod net;
mod player;
mod rolls;
mod train;
mod weights;

pub use player::Neural;
pub use train::train;
pub use weights::{Weights, WeightsError};

bot_api::export!(bot_api::games::backgammon::Backgammon => Neural);
