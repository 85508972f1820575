//! Kalah and the Owares. Seeds that are taken never return, so positions that differ only in who
//! has taken them share an entry of the table.

use games::Game;
use games::kalah::{self, Kalah};
use games::oware::{self, Oware};
use games::oware_abapa::{self, OwareAbapa};

use super::{Endgame, Key, NODES_ELSEWHERE};

/// The seeds in the pits from which Kalah is searched to its end.
const KALAH_SEEDS: u8 = 32;
/// An Oware can go on for thousands of moves, so it is only ever searched to a horizon. This much
/// is spent once a seat has taken a quarter of the seeds.
const OWARE_NODES: u64 = 5000;

fn lead(game: &impl Game, seat: usize) -> i32 {
    game.points(seat) - game.points(1 - seat)
}

fn oware_nodes(game: &impl Game, seeds: u8) -> u64 {
    match 4 * game.points(0).max(game.points(1)) >= seeds.into() {
        true => OWARE_NODES,
        false => NODES_ELSEWHERE,
    }
}

/// The twelve pits of an Oware, from the mover's first.
fn from_mover(mut pits: [u8; 12], mover: usize) -> [u8; 12] {
    pits.rotate_left(6 * mover);
    pits
}

impl Endgame for Kalah {
    fn is_near_the_end(&self) -> bool {
        self.side(0) + self.side(1) <= KALAH_SEEDS
    }

    fn key(&self) -> Option<Key> {
        let mut bytes = [0; 24];
        bytes[..kalah::MAX_PITS].copy_from_slice(&self.pits(self.mover()));
        bytes[12..][..kalah::MAX_PITS].copy_from_slice(&self.pits(1 - self.mover()));
        Some(bytemuck::cast(bytes))
    }

    fn lead(&self) -> i32 {
        lead(self, self.mover())
    }

    fn at_a_glance(&self, must_win: bool) -> Option<bool> {
        let (needed, left) = (
            i32::from(must_win) - self.lead(),
            self.side(0) + self.side(1),
        );
        (needed <= -i32::from(left) || needed > left.into()).then_some(needed <= 0)
    }

    fn promise(&self, played: kalah::Move, after: &Self) -> i32 {
        let mover = self.mover();
        let on_side = i32::from(after.side(mover)) - i32::from(after.side(1 - mover));
        match after.mover() == mover {
            true => 10_000 + i32::from(played.pit),
            false => 16 * lead(after, mover) + 4 * on_side + i32::from(played.pit),
        }
    }
}

// A game ends when a position recurs, so the past matters in both Owares. It does not just after a
// capture, as no earlier position can come again. Only those positions have a key.

impl Endgame for OwareAbapa {
    fn is_near_the_end(&self) -> bool {
        false
    }

    fn nodes_for_a_quick_win(&self) -> u64 {
        oware_nodes(self, oware_abapa::SEEDS)
    }

    fn key(&self) -> Option<Key> {
        (self.quiet_moves() == 0)
            .then(|| bytemuck::cast([from_mover(self.pits(), self.mover()), [0; 12]]))
    }

    fn lead(&self) -> i32 {
        lead(self, self.mover())
    }

    fn at_a_glance(&self, must_win: bool) -> Option<bool> {
        has_half(self, self.mover(), oware_abapa::SEEDS, must_win)
    }

    fn promise(&self, played: oware_abapa::Move, after: &Self) -> i32 {
        oware_promise(after, self.mover(), after.side(self.mover()), played.pit)
    }
}

impl Endgame for Oware {
    fn is_near_the_end(&self) -> bool {
        false
    }

    fn nodes_for_a_quick_win(&self) -> u64 {
        // Each position has four times the moves.
        oware_nodes(self, oware::SEEDS) / 4
    }

    fn key(&self) -> Option<Key> {
        // Before the first capture, a special seed may be still to place.
        (self.quiet_moves() == 0 && self.points(0) + self.points(1) > 0).then(|| {
            let (red, special) = (self.red(), self.special());
            // There are 36 red seeds, which leaves two bits of a byte for the special ones.
            let both = std::array::from_fn(|pit| red[pit] | special[pit] << 6);
            bytemuck::cast([both, self.black()].map(|pits| from_mover(pits, self.mover())))
        })
    }

    fn lead(&self) -> i32 {
        lead(self, self.mover())
    }

    fn at_a_glance(&self, must_win: bool) -> Option<bool> {
        has_half(self, self.mover(), oware::SEEDS, must_win)
    }

    fn promise(&self, played: oware::Move, after: &Self) -> i32 {
        oware_promise(after, self.mover(), after.side(self.mover()), played.pit)
    }
}

/// A seat that has taken half of the seeds cannot lose.
fn has_half(game: &impl Game, mover: usize, seeds: u8, must_win: bool) -> Option<bool> {
    let seat = if must_win { 1 - mover } else { mover };
    (2 * game.points(seat) >= seeds.into()).then_some(!must_win)
}

fn oware_promise(after: &impl Game, mover: usize, on_side: u8, pit: u8) -> i32 {
    64 * lead(after, mover) + 8 * i32::from(on_side) + i32::from(pit)
}
