//! A bot that is seated as in a tournament, to train against or to ask about a state.

use std::sync::Arc;

use arena_core::limits::Limits;
use arena_core::text::printable;
use arena_engine::request::RunOptions;
use arena_seat::{Advisor, AskError, Hosting, LaunchError, Launcher, Question};
use game_api::position::Position;
use games::{Random, Rng};

use crate::error::in_game;
use crate::policy::Caller;
use crate::{Error, Result, State};

/// A bot that has loaded.
pub struct Bot {
    name: String,
    advisor: Advisor,
    /// Whether it asks to be told of every move, pass, roll and draw.
    pub(crate) wants_events: bool,
    /// Whether it asks to be told anything at the end of a game.
    pub(crate) wants_endings: bool,
}

pub fn draw_seed(rng: &mut Rng) -> [u8; 32] {
    bytemuck::cast([(); 8].map(|()| rng.bits(32).to_le_bytes()))
}

impl Bot {
    /// Finds the bot, and checks that it loads and can play so many games at once.
    pub(crate) fn new(
        bot: &str,
        hosting: &Hosting,
        start: &Position,
        games: usize,
    ) -> Result<Self> {
        let lineup = RunOptions::new(start.info().name).one_bot(bot);
        let lineup = lineup.map_err(|error| Error::Bot(format!("{error:#}")))?;
        let (bot, name) = (&lineup.bots[0], printable(bot));
        let launcher = Launcher::new(bot, start, Limits::default(), hosting, Arc::default());
        let mut advisor = Advisor::new(Arc::new(launcher));
        let abilities = advisor
            .abilities(1)
            .map_err(|error| explain(&name, error))?;
        let most = advisor
            .most_games(1)
            .map_err(|error| explain(&name, error))?;
        if games > most {
            return Err(Error::Value(format!(
                "`num_envs={games}` is not allowed: {name} would need too many processes to keep more than {most} games apart"
            )));
        }
        Ok(Self {
            name,
            advisor,
            wants_events: abilities.wants_events,
            wants_endings: abilities.wants_events || abilities.wants_result,
        })
    }

    /// Loads a bot, named as on the command line, for a state's game and options.
    pub fn for_state(bot: &str, hosting: &Hosting, state: &State) -> Result<Self> {
        in_game(|| Self::new(bot, hosting, &state.rules().start()?, 1))
    }

    /// The index of the move that a new player with this seed would make.
    pub fn choose(&mut self, state: &State, seed: u64) -> Result<usize> {
        state.mover()?;
        let (position, seed) = (state.position(), draw_seed(&mut Rng::from_number(seed)));
        let chosen = in_game(|| {
            let chosen = self.advisor.choose(position, &state.history(), &seed);
            chosen.map_err(|error| explain(&self.name, error))
        })?;
        let index = position.moves().iter().position(|&legal| legal == chosen);
        Ok(index.expect("an advisor's move is legal"))
    }

    /// The mover's chance to win after each legal move, if the bot offers one.
    pub fn win_chances(&mut self, state: &State, seed: u64) -> Result<Option<Vec<f64>>> {
        state.mover()?;
        let (position, seed) = (state.position(), draw_seed(&mut Rng::from_number(seed)));
        in_game(|| {
            let chances = self.advisor.win_chances(position, &state.history(), &seed);
            chances.map_err(|error| explain(&self.name, error))
        })
    }

    pub(crate) fn abandon_games(&mut self) {
        self.advisor.abandon_games();
    }

    /// The index of the bot's move in each of these games, in all of which it has this seat.
    /// `seeds` is asked, in order, for each game in which this is the seat's first question.
    pub(crate) fn choose_in_games(
        &mut self,
        seat: usize,
        questions: &[Question],
        seeds: &mut dyn FnMut() -> [u8; 32],
        caller: &mut dyn Caller,
    ) -> Result<Vec<usize>> {
        let mut chosen = Vec::with_capacity(questions.len());
        while chosen.len() < questions.len() {
            let rest = &questions[chosen.len()..];
            let batch = self.advisor.choose_in_games(seat, rest, seeds);
            chosen.extend(batch.map_err(|error| explain(&self.name, error))?);
            if caller.is_interrupted() {
                return Err(Error::Interrupted);
            }
        }
        Ok(chosen)
    }

    /// Tells the players that it has in this seat of these games how they ended, and ends them.
    pub(crate) fn tell_endings(&mut self, seat: usize, ended: &[Question]) -> Result<()> {
        (self.advisor.end_games(seat, ended)).map_err(|error| explain(&self.name, error))
    }
}

fn explain(name: &str, error: AskError) -> Error {
    match error {
        AskError::Fault(fault) => {
            let kind = fault.kind.name();
            Error::Bot(format!("{name} made a fault ({kind}): {}", fault.message))
        }
        AskError::Launch(LaunchError::Bot(fault)) => {
            Error::Bot(format!("{name}: {}", fault.message))
        }
        AskError::Launch(LaunchError::Stopped) => Error::Interrupted,
        other => Error::Runtime(format!("{:#}", anyhow::Error::from(other))),
    }
}
