//! Tests through the real binary, real plugins and real child processes. One module a topic.

mod compare;
mod games;
mod loading;
mod negamax;
mod resume;
mod review;
mod run;
mod shards;
mod solve;
mod stats;
mod stats_input;
mod support;
