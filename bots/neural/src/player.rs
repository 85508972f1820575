//! The bot: the nets' choice, with the close calls settled by looking one roll ahead.

use std::sync::Arc;
use std::time::Duration;

use bot_api::games::backgammon::Backgammon;
use bot_api::games::{MoveList, OptionError};
use bot_api::{Decline, Game, Player, Setup, Turn};

use crate::Weights;
use crate::judge::{Judge, after};

/// The lookahead takes at most this many moves, and only those this close to the best in equity.
const CANDIDATES: usize = 4;
const MARGIN: f32 = 0.05;

/// With less than this on a clock, the bot does not look ahead.
const HURRY: Duration = Duration::from_millis(50);

/// When only wins count, gammons still break ties in games that are already decided.
const TIE_BREAK: f32 = 0.02;

/// The `neural` bot.
#[derive(Clone)]
pub struct Neural {
    weights: Arc<Weights>,
    looks_ahead: bool,
    gammon_worth: f32,
}

fn load_weights(setup: &mut Setup<Backgammon>) -> Result<Weights, Decline> {
    let Some(name) = setup.text("weights") else {
        return Ok(Weights::from_bytes(include_bytes!("../weights.bin"))?);
    };
    let path = setup.folder().join(name);
    let refuse = |reason: String| {
        let path = path.display();
        Decline::new(format!("cannot use the weights in {path}: {reason}"))
    };
    let bytes = std::fs::read(&path).map_err(|error| refuse(error.to_string()))?;
    Weights::from_bytes(&bytes).map_err(|error| refuse(error.to_string()))
}

/// The equity of the side that has just moved, averaged over the best reply to each roll.
fn look_ahead(judge: &mut Judge, game: &Backgammon, moves: &mut MoveList<Backgammon>) -> f32 {
    if game.outcome().is_some() {
        let outputs = judge.outputs(game);
        return judge.equity(outputs);
    }
    let mut equity = 0.0;
    game.for_each_chance(|roll, probability| {
        let mut game = *game;
        game.resolve(roll);
        let replies = moves.fill(&game);
        let outputs = judge.play_best(&mut game, replies);
        equity -= probability as f32 * judge.equity(outputs);
    });
    equity
}

impl Player<Backgammon> for Neural {
    fn load(setup: &mut Setup<Backgammon>) -> Result<Self, Decline> {
        let gammon_worth = match setup.text("goal").as_deref() {
            None | Some("wins") => TIE_BREAK,
            Some("points") => 1.0,
            Some(goal) => Err(OptionError::invalid(
                "goal",
                goal,
                "it takes wins or points",
            ))?,
        };
        Ok(Self {
            looks_ahead: setup.number("plies", 0..=1)?.unwrap_or(1) == 1,
            weights: Arc::new(load_weights(setup)?),
            gammon_worth,
        })
    }

    fn choose(&mut self, turn: &mut Turn<Backgammon>) -> usize {
        let game = turn.game();
        let mut judge = Judge::new(&self.weights, self.gammon_worth);
        let mut ranked = Vec::with_capacity(turn.moves().len());
        for &legal in turn.moves() {
            let outputs = judge.outputs(&after(game, legal));
            ranked.push((judge.equity(outputs), legal));
        }
        let best_first = |a: &(f32, _), b: &(f32, _)| b.0.total_cmp(&a.0);
        ranked.sort_by(best_first);

        let least = ranked[0].0 - MARGIN;
        ranked.truncate(CANDIDATES);
        ranked.retain(|&(equity, _)| equity >= least);
        let mut clocks = turn.move_time().into_iter().chain(turn.time_left());
        if self.looks_ahead && clocks.all(|time| time >= HURRY) && ranked.len() > 1 {
            let mut replies = MoveList::new();
            for (equity, legal) in &mut ranked {
                *equity = look_ahead(&mut judge, &after(game, *legal), &mut replies);
            }
            ranked.sort_by(best_first);
        }
        turn.index_of(ranked[0].1)
    }
}
