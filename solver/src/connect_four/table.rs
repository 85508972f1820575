//! The answers found so far, which all threads of a process share. Each is one word that holds its
//! whole key, so none is ever torn, or taken for another position's.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// 16 MiB in all. A larger table saves fewer positions than it costs in cache misses.
const BUCKET_BITS: u32 = 19;
const WAYS: usize = 4;

/// From the lowest bit, an entry has the answer, whether the question was a win, the logarithm of
/// the work that it took, and the key.
const WORK_SHIFT: u32 = 2;
const KEY_SHIFT: u32 = 8;

pub(super) struct Table(Box<[[AtomicU64; WAYS]]>);

impl Table {
    pub fn new() -> Self {
        Self(bytemuck::zeroed_slice_box(1 << BUCKET_BITS))
    }

    #[inline]
    fn bucket(&self, key: u64) -> &[AtomicU64; WAYS] {
        &self.0[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BUCKET_BITS)) as usize]
    }

    /// Whether the mover wins, or with `must_win` unset at least draws, if that is known.
    #[inline]
    pub fn get(&self, key: u64, must_win: bool) -> Option<bool> {
        // A bit for each pair of question and answer that is stored.
        let known = self.bucket(key).iter().fold(0, |known, slot| {
            let entry = slot.load(Relaxed);
            known | u32::from(entry >> KEY_SHIFT == key) << (entry & 3)
        });
        // A win is also a draw at least, and a loss is also no win.
        let (yes, no) = if must_win {
            (0b1000, 0b0101)
        } else {
            (0b1010, 0b0001)
        };
        (known & (yes | no) != 0).then_some(known & yes != 0)
    }

    /// Keeps an answer in place of the one that took the least work.
    #[inline]
    pub fn put(&self, key: u64, must_win: bool, answer: bool, nodes: u64) {
        let work = |slot: &&AtomicU64| slot.load(Relaxed) as u8 >> WORK_SHIFT;
        let entry = key << KEY_SHIFT
            | u64::from((nodes + 1).ilog2()) << WORK_SHIFT
            | u64::from(must_win) << 1
            | u64::from(answer);
        if let Some(slot) = self.bucket(key).iter().min_by_key(work) {
            slot.store(entry, Relaxed);
        }
    }
}
