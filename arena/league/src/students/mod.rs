//! What teams do in the browser.
//!
//! | Step | Modules |
//! |---|---|
//! | Read the rules | `materials`, `example` |
//! | Write a bot | `drafts` |
//! | Try it | `opponents`, `trials`, `trial_games` |
//! | Play by hand | `by_hand` |
//! | Learn whether it is better | `improvement` |

mod allowance;
pub mod by_hand;
pub mod drafts;
pub mod example;
pub mod improvement;
pub mod materials;
pub mod opponents;
mod settings;
pub mod trial_games;
pub mod trials;

pub use settings::StudentSettings;
