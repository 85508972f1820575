//! The command line: one module a command.

mod games;
mod solve;
mod stats;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Pits board-game AIs against each other.
#[derive(Parser)]
#[command(name = "arena", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Standings, ratings and pairings from runs or CSV files
    Stats(stats::Args),
    /// List the games and their options
    Games(games::Args),
    /// Work out the exact value of every position of Ur
    Solve(solve::Args),
}

/// Runs the command that the process's arguments name, and gives its exit status.
pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Stats(args) => stats::run(args),
        Command::Games(args) => games::run(args),
        Command::Solve(args) => solve::run(args),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}
