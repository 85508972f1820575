//! Ur: an action is the place that a token leaves.

use games::Game;
use games::ur::{HOME, ROLL_CHANCES, Ur, View, WAITING};

use crate::encoding::{Encoding, Row, TypedTurn};

/// Waiting, the 14 tiles, and home.
const PLACES: usize = (HOME - WAITING) as usize + 1;

pub struct UrEncoding;

impl Encoding for UrEncoding {
    type Game = Ur;

    fn new(_: &Ur) -> Self {
        Self
    }

    fn observation_size(&self) -> usize {
        2 * PLACES + ROLL_CHANCES.len()
    }

    fn action_count(&self) -> usize {
        PLACES - 1
    }

    fn waiting_view(game: &Ur, seat: usize) -> Option<View> {
        Some(View {
            mine: game.tokens(seat),
            theirs: game.tokens(1 - seat),
            roll: 0,
            ..game.view()
        })
    }

    fn observe(&self, turn: &TypedTurn<Ur>, row: &mut Row) {
        let view = &turn.view;
        for tokens in [view.mine, view.theirs] {
            let mut counts = [0_u8; PLACES];
            for place in &tokens[..view.pieces.into()] {
                counts[(place - WAITING) as usize] += 1;
            }
            let places = row.take(PLACES);
            places.copy_from_slice(&counts.map(f32::from));
            places[0] /= f32::from(view.pieces);
            places[PLACES - 1] /= f32::from(view.pieces);
        }
        row.take(ROLL_CHANCES.len())[usize::from(view.roll)] = 1.0;
    }

    /// Waiting tokens are all alike, so their moves share action 0.
    fn action(&self, turn: &TypedTurn<Ur>, index: usize) -> usize {
        (turn.moves[index].from - WAITING) as usize
    }
}
