//! Errors in the text of moves and positions.

use thiserror::Error;

/// A move that cannot be read or is not legal.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("`{text}` is not a legal move: {rule}")]
#[non_exhaustive]
pub struct MoveError {
    /// The move as it was written.
    pub text: String,
    /// The rule that it breaks.
    pub rule: String,
}

impl MoveError {
    /// An error for this move and rule.
    pub fn new(text: &str, rule: impl Into<String>) -> Self {
        Self {
            text: text.trim().to_owned(),
            rule: rule.into(),
        }
    }
}

/// A position that cannot be read or cannot occur.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("`{text}` is not a possible position: {rule}")]
#[non_exhaustive]
pub struct PositionError {
    /// The position as it was written.
    pub text: String,
    /// The rule that it breaks.
    pub rule: String,
}

impl PositionError {
    /// An error for this position and rule.
    pub fn new(text: &str, rule: impl Into<String>) -> Self {
        Self {
            text: text.trim().to_owned(),
            rule: rule.into(),
        }
    }
}
