//! Values positions and moves with the nets.

use bot_api::Game;
use bot_api::games::backgammon::{Backgammon, Move};
use network::vectorised;

use super::Weights;
use super::inputs::inputs;
use super::net::{Activity, Outputs};

/// The same prospects, seen by the other side.
pub fn reversed([win, gammon_won, gammon_lost]: Outputs) -> Outputs {
    [1.0 - win, gammon_lost, gammon_won]
}

pub fn after(mut game: Backgammon, legal: Move) -> Backgammon {
    game.play(legal);
    game
}

/// Values positions one after another, which is quickest when they are alike.
pub struct Judge<'a> {
    weights: &'a Weights,
    activities: [Activity; 2],
    /// What a gammon's extra point is worth, where a win's point is worth 1.
    gammon_worth: f32,
}

impl<'a> Judge<'a> {
    pub fn new(weights: &'a Weights, gammon_worth: f32) -> Self {
        Self {
            weights,
            activities: weights.nets.each_ref().map(|net| net.at_rest()),
            gammon_worth,
        }
    }

    /// The prospects of the side that has just moved.
    pub fn outputs(&mut self, game: &Backgammon) -> Outputs {
        if game.outcome().is_some() {
            return [1.0, (game.points(1 - game.mover()) - 1) as f32 / 2.0, 0.0];
        }
        let kind = usize::from(game.is_race());
        vectorised(
            #[inline(always)]
            || self.weights.nets[kind].forward(&mut self.activities[kind], &inputs(game)),
        )
    }

    /// The points that a side with these prospects expects to win, less those it expects to lose.
    pub fn equity(&self, [win, gammon_won, gammon_lost]: Outputs) -> f32 {
        2.0 * (win + self.gammon_worth * (gammon_won - gammon_lost)) - 1.0
    }

    /// Plays the best of the legal moves, or passes if there is none, and gives the mover's prospects.
    pub fn play_best(&mut self, game: &mut Backgammon, moves: &[Move]) -> Outputs {
        let mut best: Option<(Move, Outputs)> = None;
        for &legal in moves {
            let outputs = self.outputs(&after(*game, legal));
            if best.is_none_or(|(_, best)| self.equity(outputs) > self.equity(best)) {
                best = Some((legal, outputs));
            }
        }
        let Some((chosen, outputs)) = best else {
            game.pass();
            return self.outputs(game);
        };
        game.play(chosen);
        outputs
    }
}
