//! Drives bots that are programs. A seat's child process starts the program and talks to it over
//! pipes, so the program is under all the guards that the seat is under.

mod engine;
mod gtp;
mod json;
mod message;
mod player;
mod process;
mod python;
mod qtp;

use std::env;
use std::path::Path;
use std::process::Command;

use arena_core::end::{Cause, Fault, FaultKind};
use arena_entrants::{CommandLine, Protocol};
use arena_os::{Interpreter, OwnedFd};
use games::{Game, MoveError};
use games::{othello::Othello, quoridor::Quoridor};

use super::driver::unfit;
use super::driver::{Driver, Loader};
use crate::wire::config::SeatConfig;
use engine::Engine;
use gtp::GtpDriver;
use json::JsonDriver;
use message::Ready;
use process::Process;
use qtp::QtpDriver;

/// Set for every program, so that an arena among them knows that it is already in a seat.
pub const SEATED_VARIABLE: &str = "ARENA_SEATED";
/// How much of a wrong answer a fault quotes, in characters.
const EXCERPT_CHARS: usize = 100;

/// Starts the interpreter that then loads the bot, as often as it is needed.
pub fn start_python(
    file: &Path,
    config: &SeatConfig,
    console: Option<OwnedFd>,
) -> Result<Box<dyn Loader>, Fault> {
    let python = config.python.clone().map_err(unfit)?;
    let python = python.ok_or_else(|| unfit("no Python was named"))?;
    python::start(command(&python.executable), file, config, console)
}

pub fn load_command(
    line: &CommandLine,
    config: &SeatConfig,
    seat: usize,
) -> Result<Box<dyn Driver>, Fault> {
    let (protocol, game) = match line.protocol {
        Protocol::Qtp => ("QTP", Quoridor::NAME),
        Protocol::Gtp => ("GTP", Othello::NAME),
        Protocol::Exec => ("", &*config.game),
    };
    if config.game != game {
        let message = format!("a {protocol} engine plays {game}, not {}", config.game);
        return Err(unfit(message));
    }
    let python = config.python.clone().map_err(unfit)?;
    let mut process = Process::start(command_of(line, python.as_ref()))?;
    match line.protocol {
        Protocol::Qtp => Ok(Box::new(QtpDriver::load(Engine(process), config, seat)?)),
        Protocol::Gtp => Ok(Box::new(GtpDriver::load(Engine(process), config, seat)?)),
        Protocol::Exec => match json::exchange(&mut process, &json::load_message(config, seat))? {
            Ready { ready: true, wants } => Ok(Box::new(JsonDriver::new(
                process,
                config.rules()?,
                seat,
                wants,
            ))),
            Ready { ready: false, .. } => {
                Err(unfit("declined, and gave no reason").because(Cause::Declined))
            }
        },
    }
}

/// Where the command runs Python, it gets the real one in place of a shim.
fn command_of(line: &CommandLine, python: Option<&Interpreter>) -> Command {
    let executable = python.map(|python| &*python.executable);
    let program = executable.filter(|_| line.is_python());
    let mut command = command(program.unwrap_or(&line.program));
    command.args(&line.arguments);
    command.current_dir(&line.working_folder);
    if let Some((executable, folder)) = executable.zip(executable.and_then(Path::parent)) {
        command.env("ARENA_PYTHON", executable);
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = [folder.into()].into_iter().chain(env::split_paths(&path));
        command.env("PATH", env::join_paths(folders).unwrap_or(path.clone()));
    }
    command
}

fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env(SEATED_VARIABLE, "1");
    // Sets of strings keep one order, so that games repeat; and nothing is written beside the bot.
    command.env("PYTHONHASHSEED", "0");
    command.env("PYTHONDONTWRITEBYTECODE", "1");
    // A bot reads its files alike on every system, and in any locale.
    command.env("PYTHONUTF8", "1");
    // A pool of threads is slow to start, and its idle spinning would be charged to the bot.
    for pool in ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"] {
        command.env(pool, env::var_os(pool).unwrap_or("1".into()));
    }
    command
}

fn illegal(message: impl Into<String>) -> Fault {
    Fault::new(FaultKind::IllegalMove, message)
}

/// The start of what a program wrote, with bytes that are not UTF-8 as `\xc0`.
fn excerpt(bytes: &[u8]) -> String {
    let bytes = bytes.trim_ascii();
    let chunks = bytes[..bytes.len().min(4 * EXCERPT_CHARS)].utf8_chunks();
    let text: String = chunks
        .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
        .collect();
    format!("{text:.EXCERPT_CHARS$}")
}

/// The index of a move that the rules have read, or the rule that it breaks.
fn index_of<M: PartialEq>(moves: &[M], chosen: Result<M, MoveError>) -> Result<u32, Fault> {
    let chosen = chosen.map_err(|mut error| {
        error.text = excerpt(error.text.as_bytes());
        illegal(error.to_string())
    })?;
    let index = moves.iter().position(|legal| *legal == chosen);
    Ok(index.ok_or_else(|| illegal("chose a move that is not legal"))? as u32)
}

/// Reads a line as each answer that a program may owe, for [`crate::fuzz`].
pub fn fuzz_json(line: &[u8]) {
    let _ = message::parse::<Ready>(line);
    let _ = message::parse::<message::WinChances>(line);
    let start = games::backgammon::Backgammon::new(&games::Options::default()).unwrap();
    let position = "0,-2,0,0,0,0,5,0,3,0,0,0,-5,5,0,0,0,-3,0,-5,0,0,0,0,2,0,0,0,0/1/3,1";
    let game = start.with_position(position).unwrap();
    if let Ok(message::Choice::Text(text)) = message::parse(line) {
        let _ = index_of(&game.moves(), game.parse_move(&text));
    }
    if let Ok(python::Played { steps }) = message::parse(line)
        && let Ok(Some(played)) = game.move_from_course_steps(&steps)
    {
        assert!(game.moves().contains(&played));
    }
}
