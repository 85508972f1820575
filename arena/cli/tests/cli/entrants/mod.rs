//! What a bot is made of, and what it can read.

mod builds;
mod files;
mod hand_ins;
mod missing_guards;
