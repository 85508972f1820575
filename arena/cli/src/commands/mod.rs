//! The command line: one module a command.

mod analyse;
mod build;
mod check;
mod check_game;
mod compare;
mod completions;
mod conclusion;
mod count;
mod export;
mod game_args;
mod games;
mod judge_args;
mod league;
mod match_args;
mod merge;
mod monitor;
mod moves;
mod new;
mod new_game;
mod perft;
mod play;
mod position_args;
mod qtp;
mod replay;
mod report;
mod review;
mod run;
mod seat_args;
mod serve;
mod solve;
mod sprt_args;
mod start_args;
mod stats;
mod submit;
mod train;
mod trial;
mod tune;
mod upload;

use std::io::Write;
use std::panic;
use std::process::ExitCode;

use arena_game_loader::catch_failure;
use clap::{Parser, Subcommand};

/// Pits board-game AIs against each other.
#[derive(Parser)]
#[command(name = "arena", version)]
#[command(after_help = "Examples:
  arena run --game ur                                   the two baselines play
  arena new mybot --game ur                             make a bot of your own
  arena compare mybot builtin:simple --game ur --build  is it better?
  arena run bots --game backgammon --games 10000        every bot in a folder
  arena replay results/latest 0                         watch a game

`arena COMMAND --help` has each command's flags and examples.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play a tournament, and write its results
    Run(run::Args),
    /// Play a new bot against an old one, until it is clear whether it is better
    Compare(compare::Args),
    /// Find good values for a bot's options, and prove them on fresh deals
    Tune(tune::Args),
    /// Make a bot that learns a game by playing itself
    Train(train::Args),
    /// Show standings, ratings and pairings from runs or CSV files
    Stats(stats::Args),
    /// Make a working bot to edit, in Python, Rust, C or Java
    New(new::Args),
    /// Make a working game to edit, in Python or Rust
    NewGame(new_game::Args),
    /// Build bots and games from their folders
    Build(build::Args),
    /// Find out whether a bot is fit to enter a run, or a game to be played
    Check(check::Args),
    /// List the legal moves of a position
    Moves(moves::Args),
    /// Count move sequences, in a game without chance
    Perft(perft::Args),
    /// Write a run as one HTML page, with games to step through, or plot a training
    Report(report::Args),
    /// Show a game of a run, move by move
    Replay(replay::Args),
    /// Play against bots yourself, in the terminal or in a browser
    Play(play::Args),
    /// List the games and their options
    Games(games::Args),
    /// Work out the exact value of every position of Ur
    Solve(solve::Args),
    /// Tell luck from skill in a run, and list each bot's worst moves
    Review(review::Args),
    /// Ask a bot about one position: its move, its values and what it prints
    #[command(alias = "analyze")]
    Analyse(analyse::Args),
    /// Write a run's games of backgammon for GNU Backgammon
    Export(export::Args),
    /// Print a script that completes commands in a shell
    Completions(completions::Args),
    /// Serve a Quoridor bot as a QTP engine, on standard input and output
    Qtp(qtp::Args),
    /// Join the shards of a run
    Merge(merge::Args),
    /// Send a run to Slurm, as shards and their merge
    Submit(submit::Args),
    /// Set up a contest, add its teams, play its final and get its marks
    League(league::Args),
    /// Serve a contest's site, and play its games
    Serve(serve::Args),
    /// Send a bot to a contest's site
    Upload(upload::Args),
    #[command(hide = true)]
    Trial(trial::Args),
}

/// Runs the command that the process's arguments name, and gives its exit status.
pub fn main() -> ExitCode {
    arena_os::run_main(run_command)
}

fn run_command() -> ExitCode {
    if std::env::args_os()
        .nth(1)
        .is_some_and(|word| word == arena_seat::SEAT_ARGUMENT)
    {
        // SAFETY: the program has only just started.
        return finish(|| Ok(unsafe { arena_seat::serve() }.map(|()| ExitCode::SUCCESS)?));
    }
    end_on_unwritable_output();
    let words = qtp::respell_seed(arena_os::arguments());
    finish(|| match Cli::parse_from(words).command {
        Command::Run(args) => run::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Tune(args) => tune::run(args),
        Command::Train(args) => train::run(args),
        Command::Stats(args) => stats::run(args),
        Command::New(args) => new::run(args),
        Command::NewGame(args) => new_game::run(args),
        Command::Build(args) => build::run(args),
        Command::Check(args) => check::run(args),
        Command::Moves(args) => moves::run(args),
        Command::Perft(args) => perft::run(args),
        Command::Report(args) => report::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Play(args) => play::run(args),
        Command::Games(args) => games::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Review(args) => review::run(args),
        Command::Analyse(args) => analyse::run(args),
        Command::Export(args) => export::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Qtp(args) => qtp::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Submit(args) => submit::run(args),
        Command::League(args) => league::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Trial(args) => trial::run(args),
        Command::Upload(args) => upload::run(args),
    })
}

/// Runs a command, and prints its error. A bug in a game of the user's own is such an error.
fn finish(command: impl FnOnce() -> anyhow::Result<ExitCode>) -> ExitCode {
    let result = catch_failure(command).unwrap_or_else(|cause| Err(anyhow::Error::msg(cause)));
    result.unwrap_or_else(|error| {
        eprintln!("error: {}", conclusion::explain(&error));
        // A league follows its children by their events alone.
        if std::env::var_os("ARENA_ERROR_EVENT").is_some() {
            println!(
                "{}",
                serde_json::json!({"event": "error", "message": format!("{error:#}")})
            );
        }
        ExitCode::from(2)
    })
}

/// Printing panics if the disk is full, or once the reader has gone, as `head` does. Restoring
/// `SIGPIPE` is no remedy for the second: a bot that died would then kill the arena.
fn end_on_unwritable_output() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let text = panic.payload().downcast_ref::<String>();
        match text.and_then(|text| text.strip_prefix("failed printing to ")) {
            Some(cause) if arena_os::says_broken_pipe(cause) => {
                std::process::exit(arena_os::BROKEN_PIPE)
            }
            Some(cause) => {
                // Standard error may be what is full.
                let _ = writeln!(std::io::stderr(), "error: cannot write to {cause}");
                std::process::exit(2)
            }
            None => report(panic),
        }
    }));
}
