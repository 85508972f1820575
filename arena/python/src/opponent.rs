//! The bot that an agent trains against, seated as in a tournament.

use std::sync::Arc;

use arena_core::limits::Limits;
use arena_core::text::printable;
use arena_engine::request::RunOptions;
use arena_seat::{Advisor, AskError, Hosting, LaunchError, Launcher, Question};
use game_api::position::Position;
use games::{Random, Rng};

use crate::{Error, Result};

/// Called between the batches of a step, which stops if it returns true.
pub type Interrupted<'a> = &'a mut dyn FnMut() -> bool;

/// Which bot, and how it is run.
#[derive(Debug)]
pub struct OpponentSettings {
    /// The bot, as on the command line.
    pub bot: String,
    /// How its processes are started.
    pub hosting: Hosting,
}

pub struct Opponent {
    name: String,
    advisor: Advisor,
    /// The players' seeds.
    rng: Rng,
    /// Whether it asks to be told of every move, pass, roll and draw.
    pub wants_events: bool,
    /// Whether it asks to be told anything at the end of a game.
    pub wants_endings: bool,
}

pub fn draw_seed(rng: &mut Rng) -> [u8; 32] {
    bytemuck::cast([(); 8].map(|()| rng.bits(32).to_le_bytes()))
}

impl Opponent {
    /// Finds the bot, and checks that it loads and can play so many games at once.
    pub fn new(settings: &OpponentSettings, start: &Position, games: usize) -> Result<Self> {
        let lineup = RunOptions::new(start.info().name).one_bot(&settings.bot);
        let lineup = lineup.map_err(|error| Error::Bot(format!("{error:#}")))?;
        let (bot, hosting, name) = (&lineup.bots[0], &settings.hosting, printable(&settings.bot));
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
            rng: Rng::from_number(0),
            wants_events: abilities.wants_events,
            wants_endings: abilities.wants_events || abilities.wants_result,
        })
    }

    /// Abandons every game, and takes a new seed for the players.
    pub fn restart(&mut self, seed: [u8; 32]) {
        self.rng = Rng::from_seed(seed);
        self.advisor.abandon_games();
    }

    /// The index of the bot's move in each of these games, in all of which it has this seat.
    pub fn choose(
        &mut self,
        seat: usize,
        questions: &[Question],
        interrupted: Interrupted,
    ) -> Result<Vec<usize>> {
        let mut chosen = Vec::with_capacity(questions.len());
        while chosen.len() < questions.len() {
            let (rest, seeds) = (&questions[chosen.len()..], &mut || draw_seed(&mut self.rng));
            let batch = self.advisor.choose_in_games(seat, rest, seeds);
            chosen.extend(batch.map_err(|error| explain(&self.name, error))?);
            if interrupted() {
                return Err(Error::Interrupted);
            }
        }
        Ok(chosen)
    }

    /// Tells the players that it has in this seat of these games how they ended, and ends them.
    pub fn tell_endings(&mut self, seat: usize, ended: &[Question]) -> Result<()> {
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
