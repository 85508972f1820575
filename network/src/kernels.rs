//! Runs plain code with wide vectors where the processor has them.
//!
//! Rust never reorders or fuses floating-point arithmetic, so the results are the same to the bit
//! on every processor. Kernels therefore work on whole rows, which vectorise in their own order.

/// Runs `work` compiled for AVX2 if it can. That reaches only code marked `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") {
        #[target_feature(enable = "avx2,bmi1")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the processor has both features, as was checked just above.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// Like [`vectorised`], but for AVX-512 if it can. That pays for layers of 256 units.
#[inline(always)]
pub fn widest<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("bmi1") {
        #[target_feature(enable = "avx512bw,bmi1")]
        fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the processor has both features, as was checked just above.
        return unsafe { with_avx512(work) };
    }
    vectorised(work)
}

/// A bit for each index below 64 that passes a test, found without a branch for each.
#[inline(always)]
pub fn matching_bits(test: impl Fn(usize) -> bool) -> u64 {
    /// Multiplying by this gathers the low bits of a word's eight bytes in its top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; 64];
    for (index, flag) in flags.iter_mut().enumerate() {
        *flag = u8::from(test(index));
    }
    let mut set = 0;
    for (byte, &eight) in flags.as_chunks().0.iter().enumerate() {
        set |= u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56 << (8 * byte);
    }
    set
}

/// A list of up to 256 indices.
pub struct Indices {
    room: [u8; 256],
    len: usize,
}

impl Indices {
    /// The indices below `N` that pass a test, found without a branch for each. `N` is a multiple of 64.
    #[inline(always)]
    pub fn matching<const N: usize>(test: impl Fn(usize) -> bool) -> Self {
        const { assert!(N <= 256 && N.is_multiple_of(64)) };
        let (mut room, mut len) = ([0; 256], 0);
        for block in 0..N / 64 {
            let mut set = matching_bits(|index| test(64 * block + index));
            while set != 0 {
                room[len % 256] = (64 * block) as u8 + set.trailing_zeros() as u8;
                (len, set) = (len + 1, set & (set - 1));
            }
        }
        Self { room, len }
    }

    /// From the lowest.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone {
        self.room[..self.len].iter().map(|&index| index.into())
    }
}

/// Adds a multiple of each chosen row to `sums`, `STRIP` columns at a time, which stay in registers.
#[inline(always)]
pub fn add_rows<const STRIP: usize, const N: usize>(
    sums: &mut [f32; N],
    rows: &[[f32; N]],
    chosen: impl Iterator<Item = (usize, f32)> + Clone,
) {
    for (strip, sums) in sums.as_chunks_mut::<STRIP>().0.iter_mut().enumerate() {
        let mut held = *sums;
        for (row, factor) in chosen.clone() {
            add_scaled(&mut held, factor, &rows[row].as_chunks().0[strip]);
        }
        *sums = held;
    }
}

/// Adds a multiple of a row to `sums`.
#[inline(always)]
pub fn add_scaled<const N: usize>(sums: &mut [f32; N], factor: f32, row: &[f32; N]) {
    for (sum, weight) in sums.iter_mut().zip(row) {
        *sum += factor * weight;
    }
}

/// The dot product, added up by folding in halves. `N` is a multiple of 32.
#[inline(always)]
pub fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    const { assert!(N.is_multiple_of(32)) };
    let mut terms = [0.0; 32];
    for index in 0..32 {
        terms[index] = left[index] * right[index];
    }
    for block in 1..N / 32 {
        for index in 0..32 {
            terms[index] += left[32 * block + index] * right[32 * block + index];
        }
    }
    let mut lanes = [0.0; 8];
    for lane in 0..8 {
        lanes[lane] = (terms[lane] + terms[8 + lane]) + (terms[16 + lane] + terms[24 + lane]);
    }
    // Hiding the lanes keeps the compiler from narrowing the vectors above to suit this sum.
    let [a, b, c, d, e, f, g, h] = std::hint::black_box(lanes);
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}
