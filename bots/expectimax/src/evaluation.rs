//! An estimate of the chance to win: a network with two small hidden layers.

use bot_api::games::ur::{Ur, WAITING};

/// The widths of the hidden layers.
pub const FIRST: usize = 64;
pub const SECOND: usize = 16;

pub struct Network {
    /// What a token adds to each unit of the first layer, by its place from waiting to home: 16
    /// rows for the side that rolls next, and then 16 for the other.
    pub tokens: [[f32; FIRST]; 32],
    /// What each unit of the first layer adds to each of the second.
    pub hidden: [[f32; SECOND]; FIRST],
    /// What each unit of the second layer adds to the lead of the side that rolls next.
    pub lead: [f32; SECOND],
}

/// The network's units in one position.
#[allow(dead_code, reason = "only the trainer reads the layers")]
pub struct Units {
    pub first: [f32; FIRST],
    pub second: [f32; SECOND],
    pub lead: f32,
}

impl Network {
    pub fn units(&self, game: &Ur) -> Units {
        let mut first = [0.0; FIRST];
        for &row in rows(game).as_flattened() {
            add_scaled(&mut first, &self.tokens[row], 1.0);
        }
        let first = first.map(|unit| unit.max(0.0));
        let mut second = [0.0; SECOND];
        for (weights, &unit) in self.hidden.iter().zip(&first) {
            add_scaled(&mut second, weights, unit);
        }
        let second = second.map(|unit| unit.max(0.0));
        let lead = second.iter().zip(&self.lead).map(|(u, w)| u * w).sum();
        Units {
            first,
            second,
            lead,
        }
    }
}

impl Units {
    /// A seat's chance to win, in the position that these units are of. It is before a roll.
    pub fn win_chance(&self, game: &Ur, seat: usize) -> f64 {
        let lead = if seat == game.mover() {
            self.lead
        } else {
            -self.lead
        };
        // An S-curve that costs less than the logistic one.
        f64::from(0.5 + 0.5 * lead / (1.0 + lead * lead).sqrt())
    }
}

pub fn add_scaled<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], scale: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += scale * term;
    }
}

/// Each token's row in [`Network::tokens`].
pub fn rows(game: &Ur) -> [[usize; 7]; 2] {
    [0, 1].map(|side| {
        let places = game.tokens(game.mover() ^ side);
        places.map(|place| 16 * side + (place - WAITING) as usize % 16)
    })
}
