//! Asks a bot for one move at a time, in whatever position an engine's board is in.

use std::env;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use arena_core::limits::{Allowance, Limits};
use arena_entrants::Bot;
use arena_seat::wire::Page;
use arena_seat::{Hosting, Launcher, LoadedBot, SEATED_VARIABLE, SeatError};
use games::quoridor::{Move, Quoridor};
use games::{Game, Options};
use rand::RngCore;

use super::board::Board;

/// A seat plays one game at a time.
const SLOT: usize = 0;

pub struct ServedBot {
    bot: Bot,
    limits: Limits,
    hosting: Hosting,
    seeds: games::Rng,
    /// By seat, from its first `genmove` until its bot fails.
    players: [Option<Player>; 2],
}

impl ServedBot {
    pub fn new(bot: Bot, limits: Limits, hosting: Hosting, seed: [u8; 32]) -> Self {
        Self {
            bot,
            limits,
            hosting,
            seeds: games::Rng::from_seed(seed),
            players: [None, None],
        }
    }

    pub(super) fn name(&self) -> &str {
        &self.bot.label
    }

    /// An arena that another has seated is under that one's guards, and may not make a seat.
    fn launch(&self, start: &Quoridor, seat: usize) -> Result<LoadedBot> {
        let launcher = Launcher::new(&self.bot, start, self.limits, &self.hosting, Arc::default());
        Ok(match env::var_os(SEATED_VARIABLE) {
            Some(_) => launcher.launch_here(seat),
            None => launcher.launch(seat),
        }?)
    }

    pub(super) fn probe(&self, start: &Quoridor) -> Result<()> {
        self.launch(start, 0).map(drop)
    }

    pub(super) fn choose(&mut self, board: &Board, seat: usize) -> Result<Move> {
        let game = board.turn_of(seat);
        let moves = game.moves();
        if let [forced] = moves[..] {
            return Ok(forced);
        }
        let options = board.start().options();
        let mut player = match self.players[seat].take() {
            Some(player) if player.options == options => player,
            _ => Player {
                loaded_bot: self.launch(board.start(), seat)?,
                options,
                told: None,
                time_left: None,
            },
        };
        if !player.can_go_on_to(board.moves()) {
            let mut seed = [0; 32];
            self.seeds.fill_bytes(&mut seed);
            player.start(&seed)?;
        }
        let chosen = player.choose(&game, &moves, board.moves())?;
        self.players[seat] = Some(player);
        Ok(chosen)
    }
}

/// The bot in one seat.
struct Player {
    loaded_bot: LoadedBot,
    /// Of the game that the bot was loaded for.
    options: Options,
    /// The moves of its game that it has been told, once a game has started.
    told: Option<Vec<Move>>,
    time_left: Option<Duration>,
}

impl Player {
    /// A bot cannot be told to take a move back, so any other history starts a new game.
    fn can_go_on_to(&self, history: &[Move]) -> bool {
        (self.told.as_ref())
            .is_some_and(|told| told.len() < history.len() && history.starts_with(told))
    }

    fn start(&mut self, seed: &[u8; 32]) -> Result<()> {
        if self.told.replace(Vec::new()).is_some() {
            self.ask(Allowance::for_player, |page| page.push_end(SLOT))?;
        }
        self.time_left = self.loaded_bot.limits.game_time;
        self.ask(Allowance::for_player, |page| page.push_start(SLOT, seed))?;
        Ok(())
    }

    fn choose(&mut self, game: &Quoridor, moves: &[Move], history: &[Move]) -> Result<Move> {
        let told = self.told.replace(history.to_vec()).unwrap_or_default();
        let time_left = self.time_left;
        let (index, spent) = self.ask(
            |allowance| allowance.for_move(time_left),
            |page| page.push_decision(SLOT, game, moves, &history[told.len()..]),
        )?;
        self.time_left = time_left.map(|left| left.saturating_sub(spent));
        let chosen = moves.get(index as usize).copied();
        chosen.with_context(|| format!("it chose index {index}, which is no legal move"))
    }

    /// Sends one request, and gives its answer with the CPU time that it took.
    fn ask(
        &mut self,
        time: impl FnOnce(&Allowance) -> Duration,
        push: impl FnOnce(&mut Page),
    ) -> Result<(u32, Duration)> {
        let mut answer = [0];
        match self
            .loaded_bot
            .send(time, self.time_left, &mut answer, push)
        {
            Ok(spent) => Ok((answer[0], spent)),
            Err(SeatError::Fault { fault, .. }) => {
                bail!("{}: {}", fault.kind.name(), fault.message)
            }
            Err(SeatError::Stopped) => bail!("interrupted"),
        }
    }
}
