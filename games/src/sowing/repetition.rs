//! The positions that may still recur.
//!
//! Thousands of games are live at once, so a list of whole positions would not stay in the cache.
//! A trail keeps the first position and a few bytes a move, and plays the moves again to confirm
//! a likely repetition.

use std::fmt::Debug;

use bytemuck::Zeroable;

use super::RING;

const EVERY_PIT: u16 = (1 << RING) - 1;
/// How many steps are kept off the heap. Nine in ten moves of a random game need no more.
const NEAR_STEPS: usize = 24;

/// A hash of a position.
pub(crate) type Fingerprint = [u8; 2];

/// The pits as the mover sees them.
pub(crate) trait Sowable: Copy + Eq {
    type Move: Copy + Debug + Eq + Zeroable;

    /// The pits after a legal sowing, as the opponent sees them.
    fn after(self, sowing: Self::Move) -> Self;

    fn fingerprint(self) -> Fingerprint;
}

/// A position's fingerprint, and the move played in it.
type Step<B> = (Fingerprint, <B as Sowable>::Move);

/// The game since the last capture. Captured seeds never return, so no earlier position does.
#[derive(Debug)]
#[repr(C)] // What every move touches comes first.
pub(crate) struct Trail<B: Sowable> {
    first: B,
    len: u32,
    /// Bit `n` is set if pit `n` was sown.
    sown: u16,
    near: [Step<B>; NEAR_STEPS],
    /// The steps after the near ones. Like those, they mean nothing past `len`.
    far: Vec<Step<B>>,
}

impl<B: Sowable> Trail<B> {
    pub fn new(first: B) -> Self {
        Self {
            first,
            len: 0,
            sown: 0,
            near: [Zeroable::zeroed(); NEAR_STEPS],
            far: Vec::new(),
        }
    }

    /// Notes a sowing of `pit` in the position that has this fingerprint.
    #[inline]
    pub fn extend(&mut self, before: Fingerprint, sowing: B::Move, pit: u8) {
        match self.near.get_mut(self.len as usize) {
            Some(step) => *step = (before, sowing),
            None => self.extend_far((before, sowing)),
        }
        self.len += 1;
        self.sown |= 1 << pit;
    }

    #[inline(never)]
    fn extend_far(&mut self, step: Step<B>) {
        self.far.truncate(self.len() - NEAR_STEPS);
        self.far.push(step);
    }

    /// Forgets every position before this one.
    #[inline]
    pub fn restart(&mut self, position: B) {
        (self.first, self.len, self.sown) = (position, 0, 0);
    }

    /// Whether the position after the last sowing occurred before, with the same seat to move.
    ///
    /// A sowing adds to the next pit, which must in turn be sown to get back to what it held. So
    /// a position recurs only after all twelve pits were sown, and most moves need no search.
    #[inline]
    pub fn holds(&self, position: B) -> bool {
        self.sown == EVERY_PIT && self.search(position)
    }

    #[inline(never)]
    fn search(&self, position: B) -> bool {
        let (wanted, same_mover) = (position.fingerprint(), self.len() % 2);
        let mut candidates = (same_mover..self.len() + 1 - RING).step_by(2);
        candidates.any(|index| self.step(index).0 == wanted && self.position(index) == position)
    }

    #[cold]
    fn position(&self, index: usize) -> B {
        let sowings = (0..index).map(|earlier| self.step(earlier).1);
        sowings.fold(self.first, B::after)
    }

    #[inline]
    fn step(&self, index: usize) -> Step<B> {
        match index.checked_sub(NEAR_STEPS) {
            None => self.near[index],
            Some(index) => self.far[index],
        }
    }

    /// The sowings since the last capture.
    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }
}

impl<B: Sowable> Clone for Trail<B> {
    #[inline]
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.first);
        copy.clone_from(self);
        copy
    }

    /// Keeps its buffer, which a derived `Clone` would not.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        (self.first, self.len, self.sown) = (source.first, source.len, source.sown);
        self.near = source.near;
        if source.len() > NEAR_STEPS {
            self.far.clone_from(&source.far);
        }
    }
}

impl<B: Sowable> PartialEq for Trail<B> {
    fn eq(&self, other: &Self) -> bool {
        (self.first, self.len) == (other.first, other.len)
            && (0..self.len()).all(|index| self.step(index) == other.step(index))
    }
}

impl<B: Sowable> Eq for Trail<B> {}
