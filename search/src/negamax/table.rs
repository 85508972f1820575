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
    /// A win is counted in moves from this position.
    pub value: i32,
    pub bound: Bound,
    pub depth: u8,
    pub best: M,
}

/// It starts small and grows as a search fills it, so that short searches pay for no large table.
#[derive(Clone, Debug)]
pub(super) struct Table<M> {
    /// A power of two of them, each with the number of the search that wrote it.
    slots: Vec<Option<(Entry<M>, u8)>>,
    search: u8,
    /// By this search.
    filled: usize,
}

impl<M: Copy> Table<M> {
    const FIRST_SLOTS: usize = 1 << 8;
    /// 24 MiB for moves of up to two bytes.
    const MOST_SLOTS: usize = 1 << 20;

    pub fn new() -> Self {
        Self {
            slots: vec![None; Self::FIRST_SLOTS],
            search: 0,
            filled: 0,
        }
    }

    /// What is there stays, but gives way to anything new.
    pub fn begin_search(&mut self) {
        (self.search, self.filled) = (self.search.wrapping_add(1), 0);
    }

    fn index(&self, key: u64) -> usize {
        key as usize & (self.slots.len() - 1)
    }

    pub fn get(&self, key: u64) -> Option<Entry<M>> {
        let (entry, _) = self.slots[self.index(key)]?;
        (entry.key == key).then_some(entry)
    }

    /// Keeps an entry, unless this search has put a deeper one in its slot, which cost more to find.
    pub fn put(&mut self, entry: Entry<M>) {
        let index = self.index(entry.key);
        let rival = self.slots[index].filter(|&(_, search)| search == self.search);
        self.filled += usize::from(rival.is_none());
        if rival.is_none_or(|(old, _)| old.depth <= entry.depth) {
            self.slots[index] = Some((entry, self.search));
        }
        if 2 * self.filled > self.slots.len() && self.slots.len() < Self::MOST_SLOTS {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![None; 4 * self.slots.len()];
        for slot in std::mem::replace(&mut self.slots, larger)
            .into_iter()
            .flatten()
        {
            let index = self.index(slot.0.key);
            self.slots[index] = Some(slot);
        }
    }
}
