//! Othello: weighs the square that a move takes, and the discs that it turns over.

use bot_api::games::othello::{Move, Othello};
use bot_api::{Decline, Player, Setup, Turn};

/// What each kind of square is worth beside one in the middle, and what each disc turned over adds.
#[derive(Clone)]
pub struct CornerTaker {
    corner: f64,
    beside_corner: f64,
    inside_corner: f64,
    edge: f64,
    inside_edge: f64,
    flip: f64,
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
        Ok(Self {
            corner: weight("corner", 9.0)?,
            beside_corner: weight("beside_corner", -3.0)?,
            inside_corner: weight("inside_corner", -6.0)?,
            edge: weight("edge", 2.5)?,
            inside_edge: weight("inside_edge", -1.0)?,
            flip: weight("flip", 0.01)?,
        })
    }

    fn choose(&mut self, turn: &mut Turn<Othello>) -> usize {
        let game = turn.game();
        turn.best_by(|candidate| {
            self.square(candidate) + self.flip * f64::from(game.flips(candidate).count_ones())
        })
    }
}
