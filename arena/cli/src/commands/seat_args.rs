//! The flags that say how bots are held, and what they may spend.

use std::io::{IsTerminal, stderr, stdin};
use std::sync::Once;
use std::time::Duration;

use arena_core::limits::{Limits, parse_game_time, parse_time};
use arena_entrants::Consent;
use arena_seat::{Hosting, Isolation, sandbox_is_whole};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Limits on bots")]
pub struct SeatArgs {
    /// CPU time for one move, such as 100ms. Bots are told of it [default: a guard of 5s, untold]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    move_time: Option<Duration>,
    /// CPU time for all of a bot's moves in one game, such as 3m. With 10s+100ms, each move adds 100ms
    #[arg(long, value_name = "TIME", value_parser = parse_game_time)]
    game_time: Option<(Duration, Option<Duration>)>,
    /// CPU time for a bot to start and load, such as 60s [default: 10s, or --move-time if longer]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    load_time: Option<Duration>,
    /// Memory for all of a bot's processes in one seat, such as 512M [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
    /// Load plugins into the arena itself: faster, but with no guard of any kind
    #[arg(long)]
    in_process: bool,
    /// Let bots read and write your files and use the network. Time and memory stay limited
    #[arg(long)]
    no_sandbox: bool,
}

impl SeatArgs {
    pub fn limits(&self) -> Limits {
        Limits {
            move_time: self.move_time,
            game_time: self.game_time.map(|(time, _)| time),
            increment: self.game_time.and_then(|(_, increment)| increment),
            memory: self.memory,
            load_time: self.load_time,
        }
    }

    /// The limits that the flags set, and otherwise those of a stored run.
    pub fn limits_or(&self, stored: Limits) -> Limits {
        Limits {
            move_time: self.move_time.or(stored.move_time),
            game_time: self.limits().game_time.or(stored.game_time),
            increment: self
                .game_time
                .map_or(stored.increment, |(_, increment)| increment),
            load_time: self.load_time.or(stored.load_time),
            memory: self.memory.or(stored.memory),
        }
    }

    pub fn hosting(&self) -> Hosting {
        static WARNING: Once = Once::new();
        if self.in_process && self.limits() != Limits::default() {
            WARNING.call_once(|| {
                eprintln!(
                    "warning: with --in-process, plugins are told their limits but not held to them"
                )
            });
        }
        hosting(match (self.in_process, self.no_sandbox) {
            (true, _) => Isolation::InProcess,
            (false, true) => Isolation::Unsandboxed,
            (false, false) => Isolation::ChildProcess,
        })
    }
}

/// Bots' processes run this very program.
pub fn hosting(isolation: Isolation) -> Hosting {
    static QUESTION: Once = Once::new();
    if isolation != Isolation::Unsandboxed {
        QUESTION.call_once(ask_for_consent);
    }
    let program = arena_os::own_program().unwrap_or_else(|_| "arena".into());
    Hosting { isolation, program }
}

/// On a system that lacks a guard, asks the person at the terminal whether to do without it from
/// now on. Without a yes, the first bot that needs the sandbox is an error.
fn ask_for_consent() {
    let Err(lack) = sandbox_is_whole() else {
        return;
    };
    if Consent::NoSandbox.is_given() || !stdin().is_terminal() || !stderr().is_terminal() {
        return;
    }
    eprint!(
        "The arena cannot confine bots here: {lack}.\nRun them all the same, now and from now on? [y/N] "
    );
    let mut answer = String::new();
    if stdin().read_line(&mut answer).is_ok()
        && matches!(&*answer.trim().to_lowercase(), "y" | "yes")
    {
        match Consent::NoSandbox.give() {
            Ok(file) => eprintln!("To be asked again, delete {}.", file.display()),
            Err(error) => eprintln!("warning: cannot remember that: {error}"),
        }
    }
}

fn parse_memory(text: &str) -> Result<u64, String> {
    let bytes = parse_size::Config::new()
        .with_binary()
        .parse_size(text)
        .ok();
    let bytes = bytes.filter(|bytes| (8 << 20..=1 << 44).contains(bytes));
    bytes.ok_or("write a size from 8M to 16T with its unit, such as 512M or 2G".to_owned())
}
