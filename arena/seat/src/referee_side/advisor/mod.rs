//! The one way to ask a bot outside the referee: about single positions, or in games that the
//! caller plays.

mod players;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use arena_core::end::{Fault, FaultKind};
use game_api::position::{Move, Position};
use games::Phase;

use super::launch::{LaunchError, Launcher};
use super::seat::SeatError;
use crate::wire::{Abilities, Purpose};
use players::Players;
pub use players::Question;

/// Batches are kept to about this long, so that the caller can heed Ctrl-C between them.
const BATCH_TIME: Duration = Duration::from_millis(50);
/// The most processes that a bot is given in one seat.
const MAX_PROCESSES: usize = 64;
/// How far rounding may carry a chance outside 0 to 1.
const ROUNDING: f64 = 1e-6;

#[derive(Debug, thiserror::Error)]
pub enum AskError {
    /// The bot did not load, or the run was stopped.
    #[error(transparent)]
    Launch(#[from] LaunchError),
    /// The bot failed while it answered.
    #[error("{}: {}", .0.kind.name(), .0.message)]
    Fault(Fault),
    #[error("no seat has a legal move here")]
    NoMove,
}

impl From<SeatError> for AskError {
    fn from(error: SeatError) -> Self {
        match error {
            SeatError::Fault { fault, .. } => Self::Fault(fault),
            SeatError::Stopped => Self::Launch(LaunchError::Stopped),
        }
    }
}

fn illegal(message: String) -> AskError {
    AskError::Fault(Fault::new(FaultKind::IllegalMove, message))
}

fn legal_index(index: u32, moves: usize) -> Result<usize, AskError> {
    let last = moves - 1;
    let refusal = || {
        illegal(format!(
            "chose index {index}, but the legal moves are 0 to {last}"
        ))
    };
    Some(index as usize)
        .filter(|&index| index < moves)
        .ok_or_else(refusal)
}

/// Asks any kind of bot to choose in, or to evaluate, a position. A seat is launched at its first
/// question, and again after a fault.
pub struct Advisor {
    /// By seat and group. A group is as many neighbouring places as one process has slots.
    processes: BTreeMap<(usize, usize), Players>,
    /// The slots of a process, once one has been launched.
    slots: Option<usize>,
    launcher: Arc<Launcher>,
    /// Whether the bot is loaded with no process of its own, by an arena that is itself in a seat.
    pub loads_here: bool,
    batch_size: usize,
}

impl Advisor {
    /// The launcher must be for the game and the options that will be asked about.
    pub fn new(launcher: Arc<Launcher>) -> Self {
        Self {
            processes: BTreeMap::new(),
            slots: None,
            launcher,
            loads_here: false,
            batch_size: 1,
        }
    }

    /// After an error a seat is of no use, so it is put back only on success.
    fn in_seat<T>(
        &mut self,
        (seat, place): (usize, usize),
        ask: impl FnOnce(&mut Players) -> Result<T, AskError>,
    ) -> Result<T, AskError> {
        let key = (seat, self.slots.map_or(0, |slots| place / slots));
        let mut players = match self.processes.remove(&key) {
            Some(players) => players,
            None if self.loads_here => Players::new(self.launcher.launch_here(seat)?, seat),
            None => Players::new(self.launcher.launch(seat)?, seat),
        };
        let key = (seat, place / *self.slots.insert(players.slots()));
        let answer = ask(&mut players)?;
        self.processes.insert(key, players);
        Ok(answer)
    }

    /// Loads the bot in a seat, and says what it asks to be told.
    pub fn abilities(&mut self, seat: usize) -> Result<Abilities, AskError> {
        self.in_seat((seat, 0), |players| Ok(players.abilities()))
    }

    /// How many games the bot may be given at once, with a player of its own in each.
    pub fn most_games(&mut self, seat: usize) -> Result<usize, AskError> {
        self.in_seat((seat, 0), |players| Ok(MAX_PROCESSES * players.slots()))
    }

    /// Answers one batch of the first questions, at least one, each with the index of a legal move.
    /// A game keeps its player from one question to the next, and `seeds` gives a new player's seed.
    pub fn choose_in_games(
        &mut self,
        seat: usize,
        questions: &[Question],
        seeds: &mut dyn FnMut() -> [u8; 32],
    ) -> Result<Vec<usize>, AskError> {
        let most = self.batch_size;
        let (chosen, spent) = self.in_seat((seat, questions[0].place), |players| {
            let (answers, spent) = players.choose(questions, most, seeds)?;
            let checked = |(&answer, asked): (&u32, &Question)| {
                legal_index(answer, asked.moves.len() / asked.game.move_size())
            };
            let chosen: Result<Vec<_>, _> = answers.iter().zip(questions).map(checked).collect();
            Ok((chosen?, spent))
        })?;
        self.batch_size = if spent > BATCH_TIME {
            chosen.len().div_ceil(2)
        } else {
            most.max(2 * chosen.len())
        };
        Ok(chosen)
    }

    /// Tells the players that the bot has in this seat of these games how they ended, and ends them.
    pub fn end_games(&mut self, seat: usize, ended: &[Question]) -> Result<(), AskError> {
        let slots = self.slots.unwrap_or(1);
        for group in ended.chunk_by(|one, next| one.place / slots == next.place / slots) {
            if self.processes.contains_key(&(seat, group[0].place / slots)) {
                self.in_seat((seat, group[0].place), |players| Ok(players.end(group)?))?;
            }
        }
        Ok(())
    }

    /// Gives up every game, so that a later one with the same place and number gets a new player.
    pub fn abandon_games(&mut self) {
        self.processes.values_mut().for_each(Players::abandon);
    }

    /// The move that the bot would play. It is not asked if there is only one.
    ///
    /// The question goes to a new player with this seed, so its answer depends on nothing else.
    /// `history` is every move so far, and counts only in a game that shares it.
    pub fn choose(
        &mut self,
        game: &Position,
        history: &[Move],
        seed: &[u8; 32],
    ) -> Result<Move, AskError> {
        let moves = game.moves();
        if let [forced] = moves[..] {
            return Ok(forced);
        }
        let index = self.ask_once(Purpose::Play, game, &moves, history, seed)?[0];
        Ok(moves[legal_index(index, moves.len())?])
    }

    /// The number that the bot gives for its move, whether or not that is a valid index. It is asked
    /// as in [`choose`](Self::choose).
    pub fn answer(
        &mut self,
        game: &Position,
        history: &[Move],
        seed: &[u8; 32],
    ) -> Result<u32, AskError> {
        Ok(self.ask_once(Purpose::Play, game, &game.moves(), history, seed)?[0])
    }

    /// Ends the bot, and lets its launcher use its seats again.
    pub fn release(self) {
        self.processes.into_values().for_each(Players::release);
    }

    /// The mover's chance to win after each of `game.moves()`, or `None` if the bot offers none.
    /// It is asked as in [`choose`](Self::choose).
    pub fn win_chances(
        &mut self,
        game: &Position,
        history: &[Move],
        seed: &[u8; 32],
    ) -> Result<Option<Vec<f64>>, AskError> {
        let words = self.ask_once(Purpose::WinChances, game, &game.moves(), history, seed)?;
        let checked = |pair: &[u32]| {
            let chance: f64 = bytemuck::cast([pair[0], pair[1]]);
            if (-ROUNDING..=1.0 + ROUNDING).contains(&chance) {
                return Ok(chance.clamp(0.0, 1.0));
            }
            Err(illegal(format!(
                "`win_chances` gave {chance}, but a chance is from 0 to 1"
            )))
        };
        (words[0] != 0)
            .then(|| words[1..].chunks(2).map(checked).collect())
            .transpose()
    }

    fn ask_once(
        &mut self,
        purpose: Purpose,
        game: &Position,
        moves: &[Move],
        history: &[Move],
        seed: &[u8; 32],
    ) -> Result<Vec<u32>, AskError> {
        let (Phase::Move(seat), [_, ..]) = (game.phase(), moves) else {
            return Err(AskError::NoMove);
        };
        let [moves, history] = [moves, history].map(|moves| game.pack(moves));
        self.in_seat((seat, 0), |players| {
            Ok(players.ask_once(purpose, &**game, &moves, &history, seed)?)
        })
    }
}
