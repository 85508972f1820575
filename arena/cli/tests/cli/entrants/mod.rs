//! What a bot is made of, and what it can read.
