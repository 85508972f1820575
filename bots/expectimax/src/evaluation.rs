//! An estimate of the chance to win: a network with one small hidden layer.

use bot_api::games::ur::{Ur, WAITING};

/// The width of the hidden layer.
pub const UNITS: usize = 16;

pub struct Network {
    /// What a token adds to each unit, by its place from waiting to home: 16 rows for the side
    /// that rolls next, and then 16 for the other.
    pub tokens: [[f32; UNITS]; 32],
    /// What each unit adds to the lead of the side that rolls next.
    pub lead: [f32; UNITS],
}

impl Network {
    /// A seat's chance to win, before a roll.
    pub fn win_chance(&self, game: &Ur, seat: usize) -> f64 {
        let units = self.units(game);
        let lead: f32 = units.iter().zip(&self.lead).map(|(u, w)| u * w).sum();
        let lead = if seat == game.mover() { lead } else { -lead };
        // An S-curve that costs less than the logistic one.
        f64::from(0.5 + 0.5 * lead / (1.0 + lead * lead).sqrt())
    }

    pub fn units(&self, game: &Ur) -> [f32; UNITS] {
        let mut units = [0.0f32; UNITS];
        for &row in rows(game).as_flattened() {
            for (unit, weight) in units.iter_mut().zip(&self.tokens[row]) {
                *unit += weight;
            }
        }
        units.map(|unit| unit.max(0.0))
    }
}

/// Each token's row in [`Network::tokens`].
pub fn rows(game: &Ur) -> [[usize; 7]; 2] {
    [0, 1].map(|side| {
        let places = game.tokens(game.mover() ^ side);
        places.map(|place| 16 * side + (place - WAITING) as usize % 16)
    })
}
