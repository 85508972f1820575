//! Tests through the real binary, real plugins and real child processes. One module a topic.

mod compare;
mod games;
mod negamax;
mod review;
mod solve;
mod stats;
mod stats_input;
mod support;
