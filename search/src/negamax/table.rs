//! The transposition table: what a search has learnt about the positions that it has met.

/// What a value says about the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Exact,
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry<M> {
    pub key: u64,
    pub value: i32,
    pub bound: Bound,
    pub depth: u8,
    pub best: M,
}

impl<M> Entry<M> {
    /// The value, if it settles a search of this depth and window. One from a deeper search does
    /// not count: the result would then depend on what the table happened to hold.
    pub fn settles(&self, depth: u32, alpha: i32, beta: i32) -> Option<i32> {
        let decisive = match self.bound {
            Bound::Exact => true,
            Bound::AtLeast => self.value >= beta,
            Bound::AtMost => self.value <= alpha,
        };
        (decisive && u32::from(self.depth) == depth).then_some(self.value)
    }
}

/// It starts small and grows as it fills, so that a short search pays for no large table.
pub(super) struct Table<M> {
    /// A power of two of them.
    slots: Vec<Option<Entry<M>>>,
    filled: usize,
}

impl<M: Copy> Table<M> {
    const FIRST_SLOTS: usize = 1 << 8;
    /// 16 MiB for moves of two bytes.
    const MOST_SLOTS: usize = 1 << 20;

    pub fn new() -> Self {
        Self::with_slots(Self::FIRST_SLOTS)
    }

    fn with_slots(slots: usize) -> Self {
        Self {
            slots: vec![None; slots],
            filled: 0,
        }
    }

    fn index(&self, key: u64) -> usize {
        key as usize & (self.slots.len() - 1)
    }

    pub fn get(&self, key: u64) -> Option<Entry<M>> {
        self.slots[self.index(key)].filter(|entry| entry.key == key)
    }

    /// Keeps an entry, unless its slot holds a deeper one, which cost more to find.
    pub fn put(&mut self, entry: Entry<M>) {
        let index = self.index(entry.key);
        let slot = &mut self.slots[index];
        self.filled += usize::from(slot.is_none());
        if slot.is_none_or(|old| old.depth <= entry.depth) {
            *slot = Some(entry);
        }
        if 2 * self.filled > self.slots.len() && self.slots.len() < Self::MOST_SLOTS {
            let old = std::mem::replace(self, Self::with_slots(4 * self.slots.len()));
            old.slots
                .into_iter()
                .flatten()
                .for_each(|entry| self.put(entry));
        }
    }
}
