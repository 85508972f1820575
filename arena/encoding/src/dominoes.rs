//! Dominoes: an action is a tile and an end. Seats are listed in the order of play, from one's own.

use games::Game;
use games::dominoes::{Dominoes, Tiles, View};

use crate::encoding::{Encoding, Row, TypedTurn};

/// The tiles of the largest set. Smaller sets use the same layout.
const TILES: usize = 55;
/// The numbers from 0 to 9.
const NUMBERS: usize = 10;

pub struct DominoesEncoding {
    seats: usize,
}

impl Encoding for DominoesEncoding {
    type Game = Dominoes;

    fn new(game: &Dominoes) -> Self {
        let seats = game.seats();
        Self { seats }
    }

    fn observation_size(&self) -> usize {
        2 * TILES + 4 * NUMBERS + self.seats * (NUMBERS + 1) + 1
    }

    fn action_count(&self) -> usize {
        2 * TILES
    }

    fn waiting_view(game: &Dominoes, seat: usize) -> Option<View> {
        let mut hand = [0; NUMBERS];
        for [low, high] in game.hand(seat).iter().map(|tile| tile.halves()) {
            hand[usize::from(low)] |= 1 << high;
        }
        Some(View {
            hand,
            ..game.view()
        })
    }

    fn observe(&self, turn: &TypedTurn<Dominoes>, row: &mut Row) {
        let view = &turn.view;
        let (hand, line) = (row.take(TILES), row.take(TILES));
        let ends = row.take(2 * NUMBERS);
        let (in_hand, in_line) = (row.take(NUMBERS), row.take(NUMBERS));
        let lacked = row.take(self.seats * NUMBERS);

        let (held, mut played) = (view.tiles(), Tiles::default());
        for past in view.turns() {
            if let Some(legal) = past.played {
                played = played | legal.tile().into();
            }
            // A seat draws or passes only if it holds neither end.
            if past.drew || past.played.is_none() {
                let order = (past.seat + self.seats - turn.seat) % self.seats;
                for number in past.ends.into_iter().flatten() {
                    lacked[order * NUMBERS + usize::from(number)] = 1.0;
                }
            }
        }
        for (tiles, each, by_number) in [(held, hand, in_hand), (played, line, in_line)] {
            tiles.iter().for_each(|tile| each[tile.index()] = 1.0);
            for (number, value) in (0..).zip(by_number) {
                *value = (tiles & Tiles::showing(number)).len() as f32 / NUMBERS as f32;
            }
        }
        if view.played != 0 {
            ends[usize::from(view.ends[0])] = 1.0;
            ends[NUMBERS + usize::from(view.ends[1])] = 1.0;
        }
        let set = Tiles::up_to(view.max_pip).len() as u8;
        for order in 0..self.seats {
            row.share(view.sizes[(turn.seat + order) % self.seats], set);
        }
        row.share(view.boneyard, set);
    }

    fn action(&self, turn: &TypedTurn<Dominoes>, index: usize) -> usize {
        let legal = turn.moves[index];
        2 * legal.tile().index() + usize::from(legal.end)
    }
}
