//! Othello: weighs the square that a move takes, the discs that it turns over, and the replies
//! that it leaves.

use bot_api::games::othello::{Move, Othello};
use bot_api::{Decline, Game, Player, Setup, Turn};

/// What each kind of square is worth beside one in the middle, and what each disc turned over and
/// each legal reply adds.
#[derive(Clone)]
pub struct CornerTaker {
    corner: f64,
    beside_corner: f64,
    inside_corner: f64,
    edge: f64,
    inside_edge: f64,
    flip: f64,
    reply: f64,
}

impl CornerTaker {
    fn square(&self, at: Move) -> f64 {
        let [row, column] = [at.row, at.column].map(|line| line.min(7 - line));
        match (row.min(column), row.max(column)) {
            (0, 0) => self.corner,
            (0, 1) => self.beside_corner,
            (1, 1) => self.inside_corner,
            (0, _) => self.edge,
            (1, _) => self.inside_edge,
            _ => 0.0,
        }
    }
}

impl Player<Othello> for CornerTaker {
    fn load(setup: &mut Setup<Othello>) -> Result<Self, Decline> {
        let mut weight = |key, default| {
            setup
                .number(key, -100.0..=100.0)
                .map(|given| given.unwrap_or(default))
        };
        // `arena tune` found these defaults.
        Ok(Self {
            corner: weight("corner", 16.4)?,
            beside_corner: weight("beside_corner", -3.78)?,
            inside_corner: weight("inside_corner", -6.57)?,
            edge: weight("edge", 2.89)?,
            inside_edge: weight("inside_edge", 1.56)?,
            flip: weight("flip", 0.08)?,
            reply: weight("reply", -1.95)?,
        })
    }

    fn choose(&mut self, turn: &mut Turn<Othello>) -> usize {
        let (game, seat) = (turn.game(), turn.seat());
        turn.best_by(|candidate| {
            let mut after = game;
            after.play(candidate);
            let (flips, replies) = (
                game.flips(candidate).count_ones(),
                after.legal_squares(1 - seat).count_ones(),
            );
            self.square(candidate) + self.flip * f64::from(flips) + self.reply * f64::from(replies)
        })
    }
}
