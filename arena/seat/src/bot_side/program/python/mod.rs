//! Runs a Python file under the host in sdk/python, which the binary carries.

mod arrays;
mod class;
mod connection;
mod course;
mod parent;

use std::path::Path;
use std::process::Command;

use arena_core::end::Fault;
use arena_encoding::Encoder;
use arena_os::{AsFd, OwnedFd};
use game_api::position::Position;
use serde::{Deserialize, Serialize};

pub use course::Played;

use super::json::{self, exchange};
use super::message::{Load, Wants};
use crate::bot_side::driver::{Driver, Loader, unfit};
use crate::wire::config::SeatConfig;
use class::{ClassDriver, Style};
use connection::Connection;
use course::CourseDriver;
use parent::Parent;

/// `python` is the command that starts the interpreter.
pub fn start(
    python: Command,
    file: &Path,
    config: &SeatConfig,
    console: Option<OwnedFd>,
) -> Result<Box<dyn Loader>, Fault> {
    Ok(Box::new(PythonLoader {
        rules: config.rules()?,
        parent: Parent::start(python, file)?,
        config: config.clone(),
        console,
    }))
}

struct PythonLoader {
    parent: Parent,
    config: SeatConfig,
    rules: Option<Position>,
    console: Option<OwnedFd>,
}

impl Loader for PythonLoader {
    fn load(
        &mut self,
        seat: usize,
        options: Vec<(String, String)>,
    ) -> Result<Box<dyn Driver>, Fault> {
        self.config.bot_options = options;
        let connection = self.parent.fork(self.console.as_ref().map(AsFd::as_fd))?;
        greet(connection, &self.config, self.rules.as_ref(), seat)
    }

    fn unload(&mut self) -> Result<(), Fault> {
        self.parent.kill_child_cleanly()
    }
}

/// The first message: the JSON protocol's, and the shape of the arrays for `choose_batch`.
#[derive(Serialize)]
struct Setup<'a> {
    #[serde(flatten)]
    load: Load<'a>,
    encoding_version: u32,
    observation_size: usize,
    action_count: usize,
    /// The game's own, if it is in Python.
    game_source: Option<&'a str>,
}

/// The host's answer. A course agent has no style.
#[derive(Deserialize)]
struct Loaded {
    style: Option<Style>,
    #[serde(default)]
    wants: Wants,
}

fn greet(
    mut connection: Connection,
    config: &SeatConfig,
    rules: Option<&Position>,
    seat: usize,
) -> Result<Box<dyn Driver>, Fault> {
    let encoder = rules.map_or_else(
        || Encoder::of_long_views(config.array_sizes),
        |start| Encoder::new(&**start),
    );
    let setup = Setup {
        load: json::load_message(config, seat),
        encoding_version: encoder.version(),
        observation_size: encoder.observation_size(),
        action_count: encoder.action_count(),
        game_source: config
            .game_file
            .as_ref()
            .and_then(|file| file.source.as_deref()),
    };
    let Loaded { style, wants } = exchange(&mut connection.process, &setup)?;
    if let (Some(Style::Batch), Some(lack)) = (style, encoder.lack()) {
        return Err(unfit(format!("it has `choose_batch`, but {lack}")));
    }
    Ok(match style {
        Some(style) => Box::new(ClassDriver::new(
            connection,
            rules.cloned(),
            seat,
            style,
            wants,
            encoder,
        )),
        None => Box::new(CourseDriver {
            process: connection.process,
            seat,
        }),
    })
}
