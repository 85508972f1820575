//! The native part of the Python package `arena`, whose Python part is in `package/`.
//!
//! Only `bindings` knows of Python, and only the wheel's build compiles it.

#![forbid(unsafe_code)]

#[cfg(feature = "extension")]
mod bindings;
mod environments;
mod episode;
mod error;
mod opponent;
mod rules;
mod settled;
mod state;
mod tournaments;

pub use environments::{Environments, Settings, Status, environments};
pub use error::{Error, Result};
pub use opponent::{Interrupted, OpponentSettings};
pub use rules::Rules;
pub use settled::{Event, Settled};
pub use state::{Origin, Start, State};
pub use tournaments::{Call, hosting};
