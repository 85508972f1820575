//! The last few results of a slow job, so that many readers of one page wait for it only once.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

/// Locked while its value is being made.
type Entry<V> = Arc<Mutex<Option<V>>>;

pub struct Recent<K, V> {
    room: usize,
    /// The one that was asked for last comes first.
    entries: Mutex<Vec<(K, Entry<V>)>>,
}

impl<K: PartialEq, V: Clone> Recent<K, V> {
    pub fn new(room: usize) -> Self {
        let entries = Mutex::default();
        Self { room, entries }
    }

    /// The value that is kept for this key, or else the one that `make` gives. An error is not kept.
    pub fn get(&self, key: K, make: impl FnOnce() -> Result<V>) -> Result<V> {
        let entry = self.entry(key);
        let mut value = entry.lock().unwrap_or_else(PoisonError::into_inner);
        match &*value {
            Some(kept) => Ok(kept.clone()),
            None => Ok(value.insert(make()?).clone()),
        }
    }

    fn entry(&self, key: K) -> Entry<V> {
        let mut entries = self.entries.lock().unwrap();
        let known = entries.iter().position(|(other, _)| *other == key);
        let entry = known.map_or_else(Entry::default, |index| entries.remove(index).1);
        entries.insert(0, (key, entry.clone()));
        entries.truncate(self.room);
        entry
    }
}

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::*;

    #[test]
    fn it_keeps_the_values_that_were_asked_for_last_and_no_error() {
        let recent = Recent::new(2);
        let get = |key, fresh| recent.get(key, || Ok(fresh)).unwrap();
        assert!(recent.get('a', || bail!("no")).is_err());
        assert_eq!([get('a', 1), get('b', 2), get('a', 3)], [1, 2, 1]);
        assert_eq!([get('c', 4), get('a', 5), get('b', 6)], [4, 1, 6]);
    }
}
