//! Plays games.
#![allow(missing_docs)]

pub mod check;
pub mod referee;
pub mod single;
pub mod tournament;
