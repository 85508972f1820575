//! Tests through the real binary, real plugins and real child processes. One module a topic.

mod check;
mod compare;
mod faults;
mod course;
mod exec;
mod games;
mod loading;
mod mcts;
mod negamax;
mod processes;
mod programs;
mod python;
mod qtp_engine;
mod qtp_seat;
mod resume;
mod review;
mod run;
mod shards;
mod sandbox;
mod solve;
mod stats;
mod stats_input;
mod support;
