//! Tests through the real binary, real plugins and real child processes. One module a topic.
//!
//! Many rest on Unix tools or paths. `../on-windows.txt` lists those that are run on Windows too.
#![cfg_attr(windows, allow(dead_code, unused_imports))]

#[cfg(unix)]
mod accidents;
mod analyse;
mod browser;
#[cfg(unix)]
mod building;
mod callbacks;
mod check;
mod class;
mod compare;
mod compatibility;
mod confined_build;
mod course;
mod entrants;
mod events;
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
mod judge;
#[cfg(unix)]
mod league;
mod loading;
mod luck;
mod mcts;
mod negamax;
mod new;
mod openings;
mod play;
mod portable;
mod processes;
mod programs;
mod python;
mod python_batch;
mod python_game_checks;
mod python_games;
mod python_host;
mod qtp_engine;
mod qtp_seat;
mod recipes;
mod replay;
mod report;
mod report_class;
mod report_formats;
#[cfg(unix)]
mod report_safety;
mod results;
mod resume;
mod review;
mod run;
mod sandbox;
mod sandbox_programs;
mod schedule;
mod seats;
#[cfg(unix)]
mod shards;
#[cfg(unix)]
mod site;
mod solve;
mod stats;
mod stats_foreign;
mod stats_input;
mod stats_runs;
mod stored;
mod support;
mod train;
mod tune;
mod ur_bots;
#[cfg(windows)]
mod windows;
