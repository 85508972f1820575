//! Randomness whose results are the same in every release.
//!
//! `rand`'s range sampling and shuffling may change between its versions, which would change the
//! dice of stored runs, so these few methods are our own.

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// A source of random bits: a seat's dice, or a bot's [`Rng`].
pub trait Random {
    /// The next `count` bits, from 1 to 32.
    fn bits(&mut self, count: u32) -> u32;

    /// A number from 0 to `bound - 1`, each as likely. `bound` is from 1 to `u32::MAX`.
    #[inline]
    fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u32;
        assert!(bound > 0, "there is no number below 0");
        loop {
            // Lemire's method: the high half of a product, less the few values that would bias it.
            let product = u64::from(self.bits(32)) * u64::from(bound);
            let low = product as u32;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 32) as usize;
            }
        }
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    fn unit(&mut self) -> f64 {
        f64::from(self.bits(32)) / 4_294_967_296.0
    }

    /// One of the items, each as likely, or `None` if there is none.
    #[inline]
    fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        (!items.is_empty()).then(|| &items[self.below(items.len())])
    }

    /// Puts the items in a random order.
    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// A fast seeded generator (xoshiro256++). It also serves the `rand` crate, version 0.9.
///
/// ```
/// use games::{Random, Rng};
/// assert_eq!(Rng::from_number(7).below(100), Rng::from_number(7).below(100));
/// ```
#[derive(Clone, Debug)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// A generator with a full seed.
    #[inline]
    pub fn from_seed(seed: [u8; 32]) -> Self {
        Self(Xoshiro256PlusPlus::from_seed(seed))
    }

    /// A generator with a small seed, for tests and trainers.
    pub fn from_number(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }
}

impl Random for Rng {
    #[inline]
    fn bits(&mut self, count: u32) -> u32 {
        (self.0.next_u64() >> (64 - count)) as u32
    }
}

impl RngCore for Rng {
    #[inline]
    fn next_u32(&mut self) -> u32 {
        self.0.next_u32()
    }

    #[inline]
    fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
    }
}
