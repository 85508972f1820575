//! The two Owares. Pits are listed in the order of sowing, from the seat's own first pit.

use games::Game;
use games::oware::{self, Oware};
use games::oware_abapa::{self, OwareAbapa};

use crate::encoding::{Encoding, Row, TypedTurn};

/// The pits on a side.
const SIDE: usize = 6;
/// The values for one count of seeds.
const COUNT_SIZE: usize = 4;

/// The values of a pit, by its count of seeds. Captures turn on small counts, so these have values
/// of their own beside the share of all seeds.
type PitValues = [[f32; COUNT_SIZE]; 256];

const fn pit_values(all_seeds: u8) -> PitValues {
    let (mut table, mut seeds) = ([[0.0; COUNT_SIZE]; 256], 1);
    while seeds < table.len() {
        let (two, three) = ((seeds >= 2) as u8 as f32, (seeds >= 3) as u8 as f32);
        table[seeds] = [1.0, two, three, seeds as f32 / all_seeds as f32];
        seeds += 1;
    }
    table
}

static ABAPA_PITS: PitValues = pit_values(oware_abapa::SEEDS);
static OWARE_PITS: PitValues = pit_values(oware::SEEDS);

#[inline]
fn observe_pits(row: &mut Row, pits: &[u8; 2 * SIDE], seat: usize, table: &PitValues) {
    for side in [seat, 1 - seat] {
        let values = row.take(COUNT_SIZE * SIDE).as_chunks_mut().0;
        for (values, &seeds) in values.iter_mut().zip(&pits[side * SIDE..][..SIDE]) {
            *values = table[usize::from(seeds)];
        }
    }
}

#[inline]
fn observe_points(row: &mut Row, points: [u8; 2], seat: usize, all_seeds: u8) {
    row.share(points[seat], all_seeds);
    row.share(points[1 - seat], all_seeds);
}

pub struct AbapaEncoding;

impl Encoding for AbapaEncoding {
    type Game = OwareAbapa;

    fn new(_: &OwareAbapa) -> Self {
        Self
    }

    fn observation_size(&self) -> usize {
        2 * SIDE * COUNT_SIZE + 2
    }

    fn action_count(&self) -> usize {
        SIDE
    }

    fn waiting_view(game: &OwareAbapa, _: usize) -> Option<oware_abapa::View> {
        Some(game.view())
    }

    fn observe(&self, turn: &TypedTurn<OwareAbapa>, row: &mut Row) {
        observe_pits(row, &turn.view.pits, turn.seat, &ABAPA_PITS);
        observe_points(row, turn.view.points, turn.seat, oware_abapa::SEEDS);
    }

    fn action(&self, turn: &TypedTurn<OwareAbapa>, index: usize) -> usize {
        usize::from(turn.moves[index].pit) % SIDE
    }
}

pub struct OwareEncoding;

/// A sowing's `place` is 0 without special seeds, and else at most one more than the plain seeds.
const PLACES: usize = oware::SEEDS as usize;

impl Encoding for OwareEncoding {
    type Game = Oware;

    fn new(_: &Oware) -> Self {
        Self
    }

    fn observation_size(&self) -> usize {
        2 * SIDE * (2 * COUNT_SIZE + 1) + 3
    }

    fn action_count(&self) -> usize {
        SIDE * (1 + 2 * PLACES)
    }

    fn waiting_view(game: &Oware, _: usize) -> Option<oware::View> {
        Some(game.view())
    }

    fn observe(&self, turn: &TypedTurn<Oware>, row: &mut Row) {
        let (view, seat) = (&turn.view, turn.seat);
        observe_pits(row, &view.red, seat, &OWARE_PITS);
        observe_pits(row, &view.black, seat, &OWARE_PITS);
        for pit in 0..2 * SIDE {
            row.share(view.special[(pit + SIDE * seat) % (2 * SIDE)], 2);
        }
        observe_points(row, view.points, seat, oware::SEEDS);
        row.share(view.unplaced, 2);
    }

    fn action(&self, turn: &TypedTurn<Oware>, index: usize) -> usize {
        let oware::Move { pit, colour, place } = turn.moves[index];
        let kind = match colour {
            oware::SPECIAL => 0,
            _ => 1 + 2 * usize::from(place) + usize::from(colour),
        };
        SIDE * kind + usize::from(pit) % SIDE
    }
}
