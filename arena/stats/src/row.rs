//! One game's result, as the statistics take it.

use arena_core::end::{End, FaultKind};

/// One game. The slices have an entry for each seat.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row<'a> {
    /// Without a deal, a game is a sample of its own.
    pub deal: Option<u64>,
    /// Numbers from [`Tally::bot`](crate::Tally::bot).
    pub bots: &'a [usize],
    /// Shares of the win, which add up to 1.
    pub scores: &'a [f64],
    pub points: Option<&'a [i32]>,
    pub turns: Option<u32>,
    pub end: Option<End>,
    /// The seat that forfeited.
    pub at_fault: Option<usize>,
}

impl Row<'_> {
    /// A game of a bot that is already disqualified is not played. It has a winner, but no length,
    /// no points and no fault of its own.
    #[inline]
    pub fn was_played(&self) -> bool {
        self.end != Some(End::Forfeit(FaultKind::Disqualified))
    }
}
