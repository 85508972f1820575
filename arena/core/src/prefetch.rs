//! Asks the processor for memory that will be needed soon.
//!
//! A batch visits thousands of games, so each visit would otherwise wait for the cache.

/// How many requests ahead of the one in hand a loop fetches.
pub const AHEAD: usize = 8;

/// Fetches the cache line of an address, which need not be valid.
#[inline(always)]
pub fn line<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, and it never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    let _ = address;
}
