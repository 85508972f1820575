//! The bot: the nets' choice, with the close calls settled by looking one roll ahead.

use std::sync::Arc;
use std::time::Duration;

use bot_api::games::backgammon::Backgammon;
use bot_api::games::{MoveList, OptionError};
use bot_api::{Decline, Game, Player, Setup, Turn};

use super::Weights;
use super::judge::{Judge, after};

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

/// What a move is worth to the side that plays it.
#[derive(Clone, Copy, Default)]
struct Worth {
    equity: f32,
    win_chance: f32,
}

fn at_a_glance(judge: &mut Judge, game: &Backgammon) -> Worth {
    let outputs = judge.outputs(game);
    let (equity, win_chance) = (judge.equity(outputs), outputs[0]);
    Worth { equity, win_chance }
}

/// The worth to the side that has just moved, averaged over the best reply to each roll.
fn look_ahead(judge: &mut Judge, game: &Backgammon, moves: &mut MoveList<Backgammon>) -> Worth {
    if game.outcome().is_some() {
        return at_a_glance(judge, game);
    }
    let mut worth = Worth::default();
    game.for_each_chance(|roll, probability| {
        let mut game = *game;
        game.resolve(roll);
        let replies = moves.fill(&game);
        let outputs = judge.play_best(&mut game, replies);
        worth.equity -= probability as f32 * judge.equity(outputs);
        worth.win_chance += probability as f32 * (1.0 - outputs[0]);
    });
    worth
}

/// The indices of the moves that are close to the best, the best first.
fn candidates(worths: &[Worth]) -> Vec<usize> {
    let mut ranked: Vec<usize> = (0..worths.len()).collect();
    ranked.sort_by(|&a, &b| worths[b].equity.total_cmp(&worths[a].equity));
    let least = worths[ranked[0]].equity - MARGIN;
    ranked.truncate(CANDIDATES);
    ranked.retain(|&index| worths[index].equity >= least);
    ranked
}

impl Neural {
    fn may_look_ahead(&self, turn: &Turn<Backgammon>) -> bool {
        let mut clocks = turn.move_time().into_iter().chain(turn.time_left());
        self.looks_ahead && clocks.all(|time| time >= HURRY)
    }

    /// The game after each legal move, what each is worth at a glance, and the judge that said so.
    fn survey(&self, turn: &mut Turn<Backgammon>) -> (Vec<Backgammon>, Vec<Worth>, Judge<'_>) {
        let (game, mut judge) = (turn.game(), Judge::new(&self.weights, self.gammon_worth));
        let games: Vec<_> = turn
            .moves()
            .iter()
            .map(|&legal| after(game, legal))
            .collect();
        let worths = games
            .iter()
            .map(|game| at_a_glance(&mut judge, game))
            .collect();
        (games, worths, judge)
    }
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
        let (games, mut worths, mut judge) = self.survey(turn);
        let mut close = candidates(&worths);
        if self.may_look_ahead(turn) && close.len() > 1 {
            let mut replies = MoveList::new();
            for &index in &close {
                worths[index] = look_ahead(&mut judge, &games[index], &mut replies);
            }
            close.sort_by(|&a, &b| worths[b].equity.total_cmp(&worths[a].equity));
        }
        close[0]
    }

    fn win_chances(&mut self, turn: &mut Turn<Backgammon>) -> Option<Vec<f64>> {
        let (games, worths, mut judge) = self.survey(turn);
        let mut chances: Vec<f32> = worths.iter().map(|worth| worth.win_chance).collect();
        if self.may_look_ahead(turn) {
            let (close, mut replies) = (candidates(&worths), MoveList::new());
            let mut deeper = |index: usize| look_ahead(&mut judge, &games[index], &mut replies);
            // The moves that get no second look keep their distance from the best.
            let correction = deeper(close[0]).win_chance - chances[close[0]];
            chances.iter_mut().for_each(|chance| *chance += correction);
            for &index in &close[1..] {
                chances[index] = deeper(index).win_chance;
            }
        }
        Some(
            chances
                .into_iter()
                .map(|chance| chance.clamp(0.0, 1.0).into())
                .collect(),
        )
    }
}
