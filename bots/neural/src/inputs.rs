//! What the net is told about a position: each side's checkers, and some things that players count.

use bot_api::games::backgammon::{BAR, Backgammon};

use super::rolls::{POINTS, Points, escapes, shots};

/// The byte that stands for an input of 1.
pub const ONE: u8 = 32;
pub const INPUTS: usize = 256;

/// The side that has just moved, then the side that is to roll. Each has four planes of 24 points,
/// and 32 measures.
pub type Inputs = [u8; INPUTS];

const HOME: u32 = 0b111_1110;
const THEIR_HOME: u32 = HOME << 18;

/// One side, with every place in its own numbering.
struct Side<'a> {
    counts: &'a [u8; 26],
    pips: [u32; 26],
    points: Points,
}

#[inline(always)]
fn highest(set: u32) -> u32 {
    (set | 1).ilog2()
}

impl<'a> Side<'a> {
    #[inline(always)]
    fn new(game: &'a Backgammon, seat: usize) -> Self {
        let mut side = Self {
            counts: game.checkers(seat),
            pips: [0; 26],
            points: Points::new(game, seat),
        };
        let mut behind = 0;
        for place in (0..25).rev() {
            behind += u32::from(side.counts[place + 1]);
            side.pips[place] = side.pips[place + 1] + behind;
        }
        side
    }

    /// The pips that bring every checker down to a place.
    #[inline(always)]
    fn pips_to(&self, place: u32) -> u32 {
        self.pips[place as usize]
    }

    /// The number of checkers on higher places than this.
    #[inline(always)]
    fn behind(&self, place: u32) -> u32 {
        self.pips_to(place) - self.pips_to(place + 1)
    }

    #[inline(always)]
    fn write_planes(&self, planes: &mut [u8]) {
        for (point, &count) in self.counts[1..25].iter().enumerate() {
            planes[point] = ONE * u8::from(count == 1);
            planes[24 + point] = ONE * u8::from(count >= 2);
            planes[48 + point] = ONE * u8::from(count >= 3);
            planes[72 + point] = ONE / 2 * count.saturating_sub(3);
        }
    }

    /// Each measure is scaled to lie mostly below twice [`ONE`].
    #[inline(always)]
    fn race_measures(&self, other: &Self) -> [u32; 12] {
        let (pips, their_pips) = (self.pips_to(0), other.pips_to(0));
        let (off, lead) = (u32::from(self.counts[0]), their_pips.saturating_sub(pips));
        // A lead is worth more, the shorter the race.
        let telling_lead = 96.0 * lead as f32 / ((pips + their_pips) as f32).sqrt();
        let telling_lead = telling_lead as u32;
        [
            32 * off.min(1),
            6 * off.min(5),
            6 * off.saturating_sub(5).min(5),
            8 * off.saturating_sub(10),
            16 * (off % 2),
            lead / 2,
            telling_lead.min(192) / 4,
            telling_lead / 12,
            pips / 6,
            self.pips_to(6) / 4,
            highest(self.points.occupied),
            2 * self.pips_to(18),
        ]
    }

    #[inline(always)]
    fn contact_measures(&self, other: &Self) -> [u32; 20] {
        let (bar, rearmost) = (u32::from(self.points.on_bar), highest(self.points.occupied));
        let their_rearmost = u32::from(BAR) - highest(other.points.occupied);
        let shut_out = (self.points.closed & THEIR_HOME).count_ones().pow(2);
        let blots = self.points.occupied & !self.points.stacked & POINTS;
        let exposed = blots >> their_rearmost << their_rearmost;
        let anchors = self.points.stacked >> 18;
        let shots = shots(&self.points);
        let mut fewest_escapes = 36;
        for place in 16..=25 {
            fewest_escapes = fewest_escapes.min(escapes(self.points.closed, place));
        }
        // The pips that the front checkers can play before the back ones must go or the home breaks.
        let spare_pips = self.pips_to(5) - self.pips_to(17) - 12 * self.behind(17);
        [
            32 * bar.min(1),
            32 * u32::from(bar >= 2),
            16 * bar.saturating_sub(2),
            shut_out,
            shut_out * bar.min(1),
            2 * shots.hitting,
            4 * shots.hitting_twice,
            shots.pips_won / 8,
            2 * shots.blocked,
            36 - escapes(self.points.closed, rearmost),
            36 - fewest_escapes,
            (36 - fewest_escapes).pow(2) / 24,
            self.pips_to(their_rearmost) / 4,
            self.pips_to(their_rearmost).min(32),
            spare_pips / 2,
            highest(self.points.stacked),
            if anchors == 0 {
                0
            } else {
                40 - 4 * anchors.trailing_zeros()
            },
            12 * exposed.count_ones(),
            16 * (blots & HOME).count_ones(),
            4 * (self.behind(2) - self.behind(10)),
        ]
    }

    #[inline(always)]
    fn write(&self, other: &Self, is_race: bool, inputs: &mut [u8]) {
        self.write_planes(&mut inputs[..96]);
        for (input, measure) in inputs[96..].iter_mut().zip(self.race_measures(other)) {
            *input = measure.min(255) as u8;
        }
        if !is_race {
            for (input, measure) in inputs[108..].iter_mut().zip(self.contact_measures(other)) {
                *input = measure.min(255) as u8;
            }
        }
    }
}

/// The inputs for a game that waits for a roll.
#[inline(always)]
pub fn inputs(game: &Backgammon) -> Inputs {
    let moved = Side::new(game, 1 - game.mover());
    let to_roll = Side::new(game, game.mover());
    let mut inputs = [0; INPUTS];
    let (first, second) = inputs.split_at_mut(INPUTS / 2);
    moved.write(&to_roll, game.is_race(), first);
    to_roll.write(&moved, game.is_race(), second);
    inputs
}
