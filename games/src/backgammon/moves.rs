//! A whole turn, its steps, and its code in stored records.

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use super::BAR;

/// One checker moved by one die, in the mover's numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// A point, or [`BAR`].
    pub from: u8,
    /// A point, or [`OFF`](super::OFF).
    pub to: u8,
    /// Whether it sends an opposing checker to the bar.
    pub hits: bool,
}

/// A whole turn of one to four steps, in an order in which they can be played. It is written
/// `8/5 6/5`, `bar/22*` or `6/off`, in the mover's numbering.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct Move {
    /// The point that each step leaves, or 25 for the bar. Those past `count` are 0.
    pub from: [u8; 4],
    /// Step `n` goes down by `dice[n % 2]`, and bears off if that takes it below 1.
    pub dice: [u8; 2],
    /// The number of steps.
    pub count: u8,
    /// Bit `n` is set if step `n` hits.
    pub hits: u8,
}

impl Move {
    /// The steps, in an order in which they can be played.
    ///
    /// ```
    /// use games::{Chance, Game, Options, backgammon::Backgammon};
    ///
    /// let mut game = Backgammon::new(&Options::default())?;
    /// game.resolve(Chance(65));
    /// let steps = game.parse_move("24/13")?.steps().map(|step| (step.from, step.to));
    /// assert!(steps.eq([(24, 18), (18, 13)]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn steps(self) -> impl Iterator<Item = Step> {
        let (from, dice) = (u32::from_le_bytes(self.from), u16::from_le_bytes(self.dice));
        (0..self.count.min(4)).map(move |step| {
            let (from, die) = ((from >> (8 * step)) as u8, (dice >> (step % 2 * 8)) as u8);
            Step {
                from,
                to: from.saturating_sub(die),
                hits: self.hits >> step & 1 != 0,
            }
        })
    }

    /// Names the places that the dice are played from, which settle the move.
    #[inline]
    pub(super) fn code(self) -> u32 {
        const PLACES: u32 = BAR as u32 + 1;
        let [a, b, c, d] = self.from.map(u32::from);
        if self.dice[0] == self.dice[1] {
            // A double's places never rise, so this is their rank among all such lists: below 23,751.
            a * (a + 1) * (a + 2) * (a + 3) / 24 + b * (b + 1) * (b + 2) / 6 + c * (c + 1) / 2 + d
        } else if self.dice[0] > self.dice[1] {
            a * PLACES + b
        } else {
            b * PLACES + a
        }
    }
}

/// The first steps of a [`Move`], held in one word so that a generator keeps them in a register.
#[derive(Clone, Copy)]
pub(super) struct Draft(u64);

impl Draft {
    /// A move that is to have `count` steps.
    #[inline]
    pub fn new(dice: [u8; 2], count: u8) -> Self {
        Self(u64::from_le_bytes([0, 0, 0, 0, dice[0], dice[1], count, 0]))
    }

    /// Adds step number `step`, which hits if `from` is in the set `hitters`.
    #[inline]
    pub fn with(self, step: u8, from: u8, hitters: u32) -> Self {
        let hits = u64::from(hitters >> from & 1);
        Self(self.0 | u64::from(from) << (8 * step) | hits << (56 + step))
    }

    #[inline]
    pub fn finish(self) -> Move {
        bytemuck::cast(self.0.to_le_bytes())
    }
}
