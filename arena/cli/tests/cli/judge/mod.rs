//! Proved values, and the engines of others.
