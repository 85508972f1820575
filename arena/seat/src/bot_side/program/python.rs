//! Starts a Python file under the host in sdk/python, which the binary carries.

use std::collections::BTreeMap;
use std::env;
use std::path::{self, Path};
use std::process::Command;

use arena_core::end::Fault;
use serde::Deserialize;

use super::course::CourseDriver;
use super::json::{self, exchange};
use super::message::Noted;
use super::process::Process;
use crate::bot_side::driver::Driver;
use crate::wire::config::SeatConfig;

macro_rules! source {
    ($name:literal) => {
        include_str!(concat!("../../../../../sdk/python/", $name, ".py"))
    };
}

macro_rules! modules {
    ($($name:literal),*) => { BTreeMap::from([$(($name, source!($name))),*]) };
}

/// The host's answer to `load`.
#[derive(Deserialize)]
struct Loaded {
    #[serde(default)]
    course: bool,
}

/// `python` is the command that starts the interpreter.
pub fn load(
    mut python: Command,
    file: &Path,
    config: &SeatConfig,
    seat: usize,
) -> Result<Box<dyn Driver>, Fault> {
    python.args(["-u", "-X", "faulthandler", "-c", source!("boot")]);
    python.arg(file).current_dir(file.parent().unwrap_or(file));
    python.env("PYTHONIOENCODING", "utf-8:backslashreplace");
    if let Some(path) = env::var_os("PYTHONPATH") {
        // It was meant from the user's working folder.
        let folders = env::split_paths(&path).flat_map(path::absolute);
        python.env("PYTHONPATH", env::join_paths(folders).unwrap_or_default());
    }
    let mut process = Process::start(&mut python)?;
    let modules = modules![
        "arena_channel",
        "arena_course",
        "arena_host",
        "arena_player",
        "Backgammon",
        "flipped_agent"
    ];
    let Noted {} = exchange(&mut process, &modules)?;
    match exchange(&mut process, &json::load_message(config, seat))? {
        Loaded { course: true } => Ok(Box::new(CourseDriver { process, seat })),
        Loaded { course: false } => json::driver(process, &config.game, seat),
    }
}
