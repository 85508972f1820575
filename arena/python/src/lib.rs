//! The native part of the Python package `arena`, whose Python part is in `package/`.
//!
//! Only `bindings` knows of Python, and only the wheel's build compiles it.

#![forbid(unsafe_code)]

#[cfg(feature = "extension")]
mod bindings;
mod bot;
mod environments;
mod episode;
mod error;
mod policy;
mod rules;
mod search;
mod search_tree;
mod settled;
mod state;
mod tournaments;

pub use bot::Bot;
pub use environments::{Environments, Opponent, Settings, Status, environments};
pub use error::{Error, Result};
pub use policy::{Batch, Caller};
pub use rules::Rules;
pub use search::Search;
pub use settled::{Event, Settled};
pub use state::{Origin, Start, State};
pub use tournaments::{Call, hosting};
