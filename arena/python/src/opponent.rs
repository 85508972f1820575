//! The bot that an agent trains against, seated as in a tournament.

use std::sync::Arc;
use std::time::Duration;

use arena_core::end::{Fault, FaultKind};
use arena_core::limits::{Allowance, Limits};
use arena_core::rules::Step;
use arena_core::text::printable;
use arena_engine::request::RunOptions;
use arena_seat::wire::news::{Event, GameOver, News};
use arena_seat::{Hosting, LaunchError, Launcher, LoadedBot, SeatError};
use games::{Game, Random, Rng};

use crate::{Error, Result};

/// Batches are kept to about this long, so that Ctrl-C is noticed.
const BATCH_TIME: Duration = Duration::from_millis(50);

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

/// A game in which the opponent has two or more legal moves, or one that has just ended.
pub struct Question<'a, G: Game> {
    /// The game's place in its set.
    pub index: usize,
    /// Tells the game from the earlier ones in its place.
    pub number: u64,
    pub game: &'a G,
    pub moves: &'a [G::Move],
    pub history: &'a [G::Move],
    pub start: &'a G,
    /// All that has happened since the start, if the opponent wants events.
    pub steps: &'a [Step<G>],
}

/// The CPU time that a seat took to answer.
type Answered = std::result::Result<Duration, SeatError>;

/// A player that the bot has made.
#[derive(Clone, Copy, Default)]
struct Player {
    /// The place and number of its game; none if that game was abandoned by a reset.
    game: Option<(usize, u64)>,
    moves_told: usize,
    steps_told: usize,
}

/// The bot in one seat. A game's slot is its place modulo the slots, so with too few slots for
/// all games, a player is made again when its game's turn comes.
struct Seated {
    bot: LoadedBot,
    players: Vec<Option<Player>>,
    answers: Vec<u32>,
}

pub struct Opponent {
    name: String,
    launcher: Launcher,
    /// Each is loaded at its first decision.
    seats: Vec<Option<Seated>>,
    /// The players' seeds.
    rng: Rng,
    batch_size: usize,
    /// Whether it asks to be told of every move, pass, roll and draw.
    pub wants_events: bool,
    /// Whether it asks to be told anything at the end of a game.
    pub wants_endings: bool,
}

pub fn draw_seed(rng: &mut Rng) -> [u8; 32] {
    bytemuck::cast([(); 8].map(|()| rng.bits(32).to_le_bytes()))
}

impl Opponent {
    /// Finds the bot, and checks that it loads.
    pub fn new<G: Game>(settings: &OpponentSettings, start: &G) -> Result<Self> {
        let lineup = RunOptions::new(G::info().name).one_bot(&settings.bot);
        let lineup = lineup.map_err(|error| Error::Bot(format!("{error:#}")))?;
        let (bot, hosting) = (&lineup.bots[0], &settings.hosting);
        let mut opponent = Self {
            name: printable(&settings.bot),
            launcher: Launcher::new(bot, start, Limits::default(), hosting, Arc::default()),
            seats: (0..start.seats()).map(|_| None).collect(),
            rng: Rng::from_number(0),
            batch_size: 1,
            wants_events: false,
            wants_endings: false,
        };
        let seated = opponent.launch(1)?;
        let abilities = seated.bot.seat.abilities();
        opponent.wants_events = abilities.wants_events;
        opponent.wants_endings = abilities.wants_events || abilities.wants_result;
        opponent.seats[1] = Some(seated);
        Ok(opponent)
    }

    fn launch(&self, seat: usize) -> Result<Seated> {
        let bot = self.launcher.launch(seat).map_err(|error| match error {
            LaunchError::Bot(fault) => Error::Bot(format!("{}: {}", self.name, fault.message)),
            other => Error::Runtime(format!("{:#}", anyhow::Error::from(other))),
        })?;
        let slots = bot.seat.abilities().max_games;
        Ok(Seated {
            bot,
            players: vec![None; slots],
            answers: Vec::new(),
        })
    }

    /// Abandons every game, and takes a new seed for the players.
    pub fn restart(&mut self, seed: [u8; 32]) {
        self.rng = Rng::from_seed(seed);
        let seats = self.seats.iter_mut().flatten();
        for player in seats.flat_map(|seated| seated.players.iter_mut().flatten()) {
            player.game = None;
        }
    }

    /// The bot's move in each of these games, in all of which it has this seat.
    pub fn choose<G: Game>(
        &mut self,
        seat: usize,
        mut questions: &[Question<G>],
        interrupted: Interrupted,
    ) -> Result<Vec<G::Move>> {
        let mut chosen = Vec::with_capacity(questions.len());
        while !questions.is_empty() {
            // After a fault the seat is of no use, so it is put back only on success.
            let seated = self.seats[seat].take();
            let mut seated = seated.map_or_else(|| self.launch(seat), Ok)?;
            let batch;
            (batch, questions) = questions.split_at(seated.room(questions, self.batch_size));
            let spent = seated.ask(seat, batch, &mut self.rng, &mut chosen);
            let spent = spent.map_err(|error| self.explain(error))?;
            self.seats[seat] = Some(seated);
            if spent > BATCH_TIME {
                self.batch_size = batch.len().div_ceil(2);
            } else {
                self.batch_size = self.batch_size.max(2 * batch.len());
            }
            if interrupted() {
                return Err(Error::Interrupted);
            }
        }
        Ok(chosen)
    }

    /// Tells the players that it has in this seat of these games how they ended, and ends them.
    pub fn tell_endings<G: Game>(&mut self, seat: usize, ended: &[Question<G>]) -> Result<()> {
        if let Some(mut seated) = self.seats[seat].take() {
            (seated.end(seat, ended)).map_err(|error| self.explain(error))?;
            self.seats[seat] = Some(seated);
        }
        Ok(())
    }

    fn explain(&self, error: SeatError) -> Error {
        match error {
            SeatError::Fault { fault, .. } => {
                let (name, kind) = (&self.name, fault.kind.name());
                Error::Bot(format!("{name} made a fault ({kind}): {}", fault.message))
            }
            SeatError::Stopped => Error::Interrupted,
        }
    }
}

impl Seated {
    /// How many of the first questions can share a batch, which needs a slot for each.
    fn room<G: Game>(&self, questions: &[Question<G>], limit: usize) -> usize {
        let mut taken = vec![false; self.players.len()];
        let slots = questions.iter().map(|each| each.index % self.players.len());
        let free = slots.take_while(|&slot| !std::mem::replace(&mut taken[slot], true));
        free.take(limit).count()
    }

    /// Ends the players that hold these games' slots for other games, and makes those that are missing.
    fn make_players<G: Game>(&mut self, questions: &[Question<G>], rng: &mut Rng) -> Answered {
        let (players, mut spent) = (&mut self.players, Duration::ZERO);
        let mut missing = Vec::new();
        for question in questions {
            let (slot, game) = (
                question.slot(players.len()),
                (question.index, question.number),
            );
            if players[slot].is_none_or(|player| player.game != Some(game)) {
                missing.push((slot, game));
            }
        }
        if missing.iter().any(|&(slot, _)| players[slot].is_some()) {
            spent += self
                .bot
                .send(Allowance::for_player, None, &mut self.answers, |page| {
                    let taken = missing.iter().filter(|&&(slot, _)| players[slot].is_some());
                    taken.for_each(|&(slot, _)| page.push_end(slot));
                })?;
        }
        if !missing.is_empty() {
            spent += self
                .bot
                .send(Allowance::for_player, None, &mut self.answers, |page| {
                    for &(slot, game) in &missing {
                        page.push_start(slot, &draw_seed(rng));
                        let game = Some(game);
                        players[slot] = Some(Player {
                            game,
                            ..Player::default()
                        });
                    }
                })?;
        }
        Ok(spent)
    }

    fn end<G: Game>(&mut self, seat: usize, ended: &[Question<G>]) -> Answered {
        let (abilities, mut slots, mut news) = (self.bot.seat.abilities(), Vec::new(), Vec::new());
        for game in ended {
            let slot = game.slot(self.players.len());
            let is_its_own = |player: &mut Player| player.game == Some((game.index, game.number));
            if let Some(player) = self.players[slot].take_if(is_its_own) {
                slots.push(slot);
                news.push(News {
                    events: game.events(seat, player.steps_told),
                    result: GameOver::of(game.game).filter(|_| abilities.wants_result),
                });
            }
        }
        if slots.is_empty() {
            return Ok(Duration::ZERO);
        }
        self.answers.resize(slots.len(), 0);
        (self.bot).send(Allowance::for_player, None, &mut self.answers, |page| {
            slots.iter().for_each(|&slot| page.push_end(slot));
            page.add_news(|_, index| std::mem::take(&mut news[index]));
        })
    }

    /// Adds the bot's move in each game to `chosen`.
    fn ask<G: Game>(
        &mut self,
        seat: usize,
        questions: &[Question<G>],
        rng: &mut Rng,
        chosen: &mut Vec<G::Move>,
    ) -> Answered {
        self.answers.resize(questions.len(), 0);
        let mut spent = self.make_players(questions, rng)?;
        let (players, abilities) = (&mut self.players, self.bot.seat.abilities());
        let time = |allowance: &Allowance| allowance.for_move(None);
        spent += self.bot.send(time, None, &mut self.answers, |page| {
            let mut events = Vec::new();
            for question in questions {
                let slot = question.slot(players.len());
                let player = players[slot].as_mut().expect("it has just been made");
                let untold = &question.history[player.moves_told..];
                page.push_decision(slot, question.game, question.moves, untold);
                events.extend(
                    (abilities.wants_events).then(|| question.events(seat, player.steps_told)),
                );
                player.moves_told = question.history.len();
                player.steps_told = question.steps.len();
            }
            if abilities.wants_events {
                page.add_news(|_, index| News {
                    events: std::mem::take(&mut events[index]),
                    result: None,
                });
            }
        })?;
        for (request, (question, &answer)) in questions.iter().zip(&self.answers).enumerate() {
            let Some(&legal) = question.moves.get(answer as usize) else {
                let message = format!("chose move {answer} of {}", question.moves.len());
                let fault = Fault::new(FaultKind::IllegalMove, message);
                return Err(SeatError::Fault { request, fault });
            };
            chosen.push(legal);
        }
        Ok(spent)
    }
}

impl<G: Game> Question<'_, G> {
    fn slot(&self, slots: usize) -> usize {
        self.index % slots
    }

    /// The steps after the first `told`, as a seat may know them.
    fn events(&self, viewer: usize, told: usize) -> Vec<Event> {
        let (mut game, mut events) = (self.start.clone(), Vec::new());
        for (number, step) in self.steps.iter().enumerate() {
            let mut tell = |step| {
                events.extend((number >= told).then(|| Event::seen(&game, step, viewer)));
            };
            match *step {
                Step::Chance { seat, chance } => {
                    tell(Step::Chance { seat, chance });
                    game.resolve(chance);
                }
                Step::Move { seat, played } => {
                    tell(Step::Move { seat, played });
                    game.play(played);
                }
                Step::Pass { seat } => {
                    tell(Step::Pass { seat });
                    game.pass();
                }
            }
        }
        events
    }
}
