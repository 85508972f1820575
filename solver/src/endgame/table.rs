//! What has been proved. An entry holds its whole key, so none is taken for another position's.

pub(crate) type Key = [u64; 3];

/// It starts at 32 KiB and grows as it fills, up to 32 MiB.
const FIRST_BUCKETS: usize = 1 << 9;
const MOST_BUCKETS: usize = 1 << 19;

#[derive(Clone, Copy)]
struct Entry {
    key: Key,
    /// The mover can gain at least this many points on its opponent, and cannot gain `too_many`.
    enough: i16,
    too_many: i16,
    /// The positions that it took to prove. 0 in an empty entry.
    work: u32,
}

const EMPTY: Entry = Entry {
    key: [0; 3],
    enough: i16::MIN,
    too_many: i16::MAX,
    work: 0,
};

/// One cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket([Entry; 2]);

pub(super) struct Table {
    /// A power of two of them.
    buckets: Vec<Bucket>,
    filled: usize,
}

impl Table {
    pub fn new() -> Self {
        Self::with_buckets(FIRST_BUCKETS)
    }

    fn with_buckets(count: usize) -> Self {
        Self {
            buckets: vec![Bucket([EMPTY; 2]); count],
            filled: 0,
        }
    }

    #[inline]
    fn index(&self, key: Key) -> usize {
        let mix = |hash: u64, word: u64| {
            (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let hash = mix(key.into_iter().fold(0, mix), 0);
        (hash >> (64 - self.buckets.len().ilog2())) as usize
    }

    /// Whether the mover can gain this many points, if that is known.
    #[inline]
    pub fn get(&self, key: Key, needed: i32) -> Option<bool> {
        let Bucket(entries) = &self.buckets[self.index(key)];
        let entry = entries.iter().find(|entry| entry.key == key)?;
        let is_enough = needed <= entry.enough.into();
        (is_enough || needed >= entry.too_many.into()).then_some(is_enough)
    }

    pub fn put(&mut self, key: Key, needed: i32, succeeds: bool, work: u64) {
        let entry = self.entry_for(key);
        entry.work = entry.work.saturating_add(work as u32);
        match succeeds {
            true => entry.enough = entry.enough.max(needed as i16),
            false => entry.too_many = entry.too_many.min(needed as i16),
        }
        if self.filled > self.buckets.len() && self.buckets.len() < MOST_BUCKETS {
            self.grow();
        }
    }

    /// A new one takes the place of the one that took less work.
    #[inline]
    fn entry_for(&mut self, key: Key) -> &mut Entry {
        let index = self.index(key);
        let Bucket(entries) = &mut self.buckets[index];
        let known = entries.iter().position(|entry| entry.key == key);
        let entry = &mut entries[known.unwrap_or(usize::from(entries[1].work < entries[0].work))];
        if known.is_none() {
            self.filled += usize::from(entry.work == 0);
            *entry = Entry { key, ..EMPTY };
        }
        entry
    }

    #[cold]
    fn grow(&mut self) {
        let old = std::mem::replace(self, Self::with_buckets(4 * self.buckets.len()));
        let entries = old.buckets.into_iter().flat_map(|Bucket(entries)| entries);
        for entry in entries.filter(|entry| entry.work > 0) {
            *self.entry_for(entry.key) = entry;
        }
    }
}
