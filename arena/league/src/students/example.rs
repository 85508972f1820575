//! A real turn of the league's game, and the server's own Python, for the page of rules.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use arena_core::openings;
use arena_game_loader::{AnyGame, catch_failure};
use games::{Options, Phase, Random, Rng};
use serde::Deserialize;
use serde_json::Value;

use super::trial_games::{self, Event};
use crate::league::{League, ensure_sandbox};

/// The example is the last of this many turns with a choice, in a game of random moves.
const CHOICES: usize = 8;
/// A bot that prints a [`Python`] as it loads.
const PROBE: &str = "import importlib.metadata, json, platform
found = {f'{each.metadata[\"Name\"]} {each.version}' for each in importlib.metadata.distributions()}
print(json.dumps({'version': platform.python_version(), 'packages': sorted(found, key=str.lower)}))
class Bot:
    def choose(self, turn):
        return 0
";

/// One turn, as a bot is given it.
#[derive(Clone, Debug)]
pub struct Example {
    /// The game's own name, if it is built in.
    pub builtin: Option<&'static str>,
    /// Whether the game is written in Python.
    pub is_python: bool,
    /// The board, as SVG.
    pub board: String,
    /// The seat to move, from 0.
    pub seat: usize,
    /// What that seat sees.
    pub view: Value,
    /// Each legal move's fields, with its `text`.
    pub moves: Vec<Value>,
    /// The moves so far, in a game that shares them.
    pub history: Vec<String>,
    /// How many moves a rated game's random opening has.
    pub opening_moves: u32,
}

/// The same example every time, for one game with its options.
pub fn example(league: &League) -> Result<Example> {
    catch_failure(|| play_example(league)).map_err(anyhow::Error::msg)?
}

fn play_example(league: &League) -> Result<Example> {
    let settings = league.settings();
    let file = league.path(&settings.game);
    let game = match file.is_file() {
        true => AnyGame::load(&file.to_string_lossy())?,
        false => AnyGame::builtin(&settings.game)?,
    };
    let mut position = game.start(&Options::parse(settings.options())?)?;
    let opening_moves = openings::usual_length(&position);
    let (mut rng, mut history, mut choices) = (Rng::from_number(1), Vec::new(), Vec::new());
    while choices.len() < CHOICES {
        match (position.phase(), &position.moves()[..]) {
            (Phase::Over, _) => break,
            (Phase::Chance(_), _) => {
                let chance = position.sample_chance(&mut rng);
                position.resolve(chance);
            }
            (Phase::Move(_), []) => position.pass(),
            (Phase::Move(seat), moves) => {
                if moves.len() > 1 {
                    choices.push((seat, position.clone(), history.len()));
                }
                let chosen = moves[rng.below(moves.len())];
                history.extend(
                    game.info()
                        .shares_history
                        .then(|| position.move_text(chosen)),
                );
                position.play(chosen);
            }
        }
    }
    let (seat, position, told) = choices
        .pop()
        .context("the game offered no choice of moves")?;
    let fields = |legal| {
        let mut fields: Value = serde_json::from_str(&position.move_json(legal))?;
        fields["text"] = position.move_text(legal).into();
        Ok(fields)
    };
    history.truncate(told);
    Ok(Example {
        builtin: game.file().is_none().then(|| game.name()),
        is_python: game.file().is_some_and(|file| file.source.is_some()),
        board: position.picture().to_svg(),
        seat,
        view: serde_json::from_str(&position.view_json(&position.view()))?,
        moves: position
            .moves()
            .into_iter()
            .map(fields)
            .collect::<Result<_>>()?,
        history,
        opening_moves,
    })
}

/// The Python that bots get.
#[derive(Clone, Debug, Deserialize)]
pub struct Python {
    /// Such as `3.12.3`.
    pub version: String,
    /// Each package's name and version.
    pub packages: Vec<String>,
}

/// Asks a bot, as only what the sandbox lets it see counts.
pub fn python(league: &League) -> Result<Python> {
    ensure_sandbox()?;
    let scratch = league.scratch()?;
    let bot = scratch.path("bot.py");
    fs::write(&bot, PROBE)?;
    let (bot, limit) = (bot.to_string_lossy(), Duration::from_secs(60));
    let command = trial_games::command(league, &[&bot], &["builtin:random"], 1, limit);
    let mut python = None;
    trial_games::play(league, command, limit, |event| {
        match event {
            Event::Game { log, .. } => {
                python = log.lines().find_map(|line| serde_json::from_str(line).ok())
            }
            Event::BotFailed { cause, .. } | Event::OpponentFailed { cause, .. } => bail!(cause),
        }
        Ok(())
    })?;
    python.context("a Python bot did not report its version")
}
