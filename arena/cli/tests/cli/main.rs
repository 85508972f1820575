//! Tests through the real binary, real plugins and real child processes. One module a topic.
//!
//! What is marked `cfg(unix)` needs a Unix system or its tools, or tests nothing that differs between
//! systems. scripts/windows-trial runs the rest under Wine.
#![cfg_attr(windows, allow(dead_code, unused_imports))]

#[cfg(unix)]
mod accidents;
mod analyse;
mod browser;
#[cfg(unix)]
mod building;
#[cfg(unix)]
mod callbacks;
mod check;
#[cfg(unix)]
mod class;
mod compare;
#[cfg(unix)]
mod compatibility;
mod confined_build;
#[cfg(unix)]
mod course;
#[cfg(unix)]
mod entrants;
#[cfg(unix)]
mod events;
#[cfg(unix)]
mod exec;
mod export;
mod faults;
mod firefox;
mod formats;
mod frozen;
mod game_plugins;
mod games;
mod house;
#[cfg(unix)]
mod identity;
#[cfg(unix)]
mod judge;
#[cfg(unix)]
mod league;
mod loading;
mod luck;
#[cfg(unix)]
mod mcts;
#[cfg(unix)]
mod negamax;
mod new;
#[cfg(unix)]
mod openings;
mod play;
mod portable;
mod processes;
mod programs;
mod python;
mod python_batch;
#[cfg(unix)]
mod python_game_checks;
mod python_games;
#[cfg(unix)]
mod python_host;
#[cfg(unix)]
mod qtp_engine;
#[cfg(unix)]
mod qtp_seat;
#[cfg(unix)]
mod recipes;
mod replay;
mod report;
#[cfg(unix)]
mod report_class;
#[cfg(unix)]
mod report_formats;
#[cfg(unix)]
mod report_safety;
#[cfg(unix)]
mod results;
mod resume;
mod review;
mod run;
mod sandbox;
mod sandbox_programs;
#[cfg(unix)]
mod schedule;
mod seats;
#[cfg(unix)]
mod shards;
#[cfg(unix)]
mod site;
mod solve;
mod stats;
#[cfg(unix)]
mod stats_foreign;
#[cfg(unix)]
mod stats_input;
#[cfg(unix)]
mod stats_runs;
mod stored;
mod support;
mod train;
mod tune;
#[cfg(unix)]
mod ur_bots;
#[cfg(windows)]
mod windows;
