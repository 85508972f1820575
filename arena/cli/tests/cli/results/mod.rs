//! Verdicts, clocks and statistics that must be right.

mod clocks;
mod own_files;
mod phone;
mod ratings;
mod repeats;
mod swiss;
mod tuning;
mod verdicts;
