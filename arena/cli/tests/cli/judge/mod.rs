//! Proved values, and the engines of others.

mod gtp;
mod kaggle;
mod proofs;
mod suites;
