//! The positions that may still recur.

use super::RING;

const EVERY_PIT: u16 = (1 << RING) - 1;

/// The earlier positions since the last capture, oldest first.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Trail<P> {
    earlier: Vec<P>,
    /// Bit `n` is set if pit `n` was sown since the last capture.
    sown: u16,
}

impl<P: Copy + Eq> Trail<P> {
    /// Notes that `pit` was sown in the position `before`.
    #[inline]
    pub fn extend(&mut self, before: P, pit: u8, captured: bool) {
        self.earlier.push(before);
        // Captured seeds never return, so neither does any position before a capture.
        let kept = usize::from(captured).wrapping_sub(1);
        self.earlier.truncate(self.earlier.len() & kept);
        self.sown = (self.sown | 1 << pit) & kept as u16;
    }

    /// Whether the position after the last sowing occurred before, with the same seat to move.
    ///
    /// A sowing adds to the next pit, which must in turn be sown to get back to what it held. So
    /// a position recurs only after all twelve pits were sown, and most moves need no search.
    #[inline]
    pub fn holds(&self, position: P) -> bool {
        let old_enough = || &self.earlier[..self.earlier.len() + 1 - RING];
        self.sown == EVERY_PIT && old_enough().iter().rev().step_by(2).any(|&p| p == position)
    }

    /// The sowings since the last capture.
    #[inline]
    pub fn len(&self) -> usize {
        self.earlier.len()
    }
}

impl<P: Copy> Clone for Trail<P> {
    #[inline]
    fn clone(&self) -> Self {
        Self {
            earlier: self.earlier.clone(),
            sown: self.sown,
        }
    }

    /// Keeps its buffer, which a derived `Clone` would not.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.earlier.clone_from(&source.earlier);
        self.sown = source.sown;
    }
}
