//! The ids of the games that a file has listed so far.

use std::collections::BTreeMap;
use std::ops::Range;

/// Held as stretches of ids, so that a file in a run's own order takes next to no memory.
#[derive(Default)]
pub struct SeenIds {
    /// From the start of each stretch to its end. They all lie below `highest`.
    lower: BTreeMap<u64, u64>,
    highest: Range<u64>,
}

impl SeenIds {
    /// Adds an id, which is less than `u64::MAX`, and says whether it is new.
    #[inline]
    pub fn insert(&mut self, id: u64) -> bool {
        if id == self.highest.end {
            self.highest.end += 1;
            return true;
        }
        if id > self.highest.end {
            let passed = std::mem::replace(&mut self.highest, id..id + 1);
            self.lower.insert(passed.start, passed.end);
            return true;
        }
        id < self.highest.start && self.insert_lower(id)
    }

    fn insert_lower(&mut self, id: u64) -> bool {
        match self.lower.range_mut(..=id).next_back() {
            Some((_, end)) if id < *end => return false,
            Some((_, end)) if id == *end => *end += 1,
            _ => drop(self.lower.insert(id, id + 1)),
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn it_agrees_with_a_plain_set() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..300 {
            let (mut seen, mut plain) = (SeenIds::default(), HashSet::new());
            for _ in 0..40 {
                let id = rng.random_range(0..20);
                assert_eq!(seen.insert(id), plain.insert(id));
            }
        }
    }
}
