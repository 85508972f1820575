//! Asks a bot about positions, outside any game.

use std::marker::PhantomData;
use std::sync::Arc;

use arena_core::end::{Fault, FaultKind};
use arena_core::limits::Allowance;
use games::{Game, Phase};

use super::launch::{LaunchError, Launcher, LoadedBot};
use super::seat::SeatError;
use crate::wire::Purpose;

/// A seat is asked about one position at a time.
const SLOT: usize = 0;
/// A question is three requests: a start, the decision and an end.
const REQUESTS: usize = 3;
const DECISION: usize = 1;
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

/// Asks any kind of bot to choose in, or to evaluate, a position.
///
/// Each question goes to a new player with the seed that is given, so its answer depends on nothing
/// else. `history` is every move so far, and counts only in a game that shares it. A seat is
/// launched at its first question, and again after a fault.
pub struct Advisor<G> {
    /// By seat.
    loaded: Vec<Option<LoadedBot>>,
    launcher: Arc<Launcher>,
    game: PhantomData<G>,
}

impl<G: Game> Advisor<G> {
    /// The launcher must be for the game and the options that will be asked about.
    pub fn new(launcher: Arc<Launcher>) -> Self {
        Self {
            loaded: Vec::new(),
            launcher,
            game: PhantomData,
        }
    }

    /// The move that the bot would play. It is not asked if there is only one.
    pub fn choose(
        &mut self,
        game: &G,
        history: &[G::Move],
        seed: &[u8; 32],
    ) -> Result<G::Move, AskError> {
        let moves = game.moves();
        if let [forced] = moves[..] {
            return Ok(forced);
        }
        let index = self.ask(Purpose::Play, game, &moves, history, seed)?[DECISION];
        moves.get(index as usize).copied().ok_or_else(|| {
            let last = moves.len() - 1;
            illegal(format!(
                "chose index {index}, but the legal moves are 0 to {last}"
            ))
        })
    }

    /// The mover's chance to win after each of `game.moves()`, or `None` if the bot offers none.
    pub fn win_chances(
        &mut self,
        game: &G,
        history: &[G::Move],
        seed: &[u8; 32],
    ) -> Result<Option<Vec<f64>>, AskError> {
        let words = self.ask(Purpose::WinChances, game, &game.moves(), history, seed)?;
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

    fn ask(
        &mut self,
        purpose: Purpose,
        game: &G,
        moves: &[G::Move],
        history: &[G::Move],
        seed: &[u8; 32],
    ) -> Result<Vec<u32>, AskError> {
        let (Phase::Move(seat), [_, ..]) = (game.phase(), moves) else {
            return Err(AskError::NoMove);
        };
        self.loaded.resize_with(game.seats(), || None);
        let mut bot = match self.loaded[seat].take() {
            Some(bot) => bot,
            None => self.launcher.launch(seat)?,
        };
        let mut answers = vec![0; REQUESTS.max(1 + 2 * moves.len())];
        bot.send(
            Allowance::for_player,
            bot.limits.game_time,
            &mut answers,
            |page| {
                page.set_purpose(purpose);
                page.push_start(SLOT, seed);
                page.push_decision(SLOT, game, moves, history);
                page.push_end(SLOT);
            },
        )?;
        self.loaded[seat] = Some(bot);
        Ok(answers)
    }
}
