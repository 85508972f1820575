//! Verdicts, clocks and statistics that must be right.

mod ratings;
