//! An engine that serves any bot through the Quoridor Text Protocol.

mod board;
mod command;
mod engine;
mod served_bot;

pub use engine::Engine;
pub use served_bot::ServedBot;
