//! A small number for each of 32 games, in one AVX2 register.

use std::arch::x86_64::*;
use std::iter;

use bytemuck::{Pod, Zeroable};

pub const LANES: usize = 32;

/// A comparison gives a mask: -1 in the lanes where it holds, and 0 in the others.
#[repr(transparent)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Bytes(pub __m256i);

macro_rules! lane_by_lane {
    ($($(#[$doc:meta])* $name:ident = $instruction:ident;)*) => {$(
        $(#[$doc])*
        #[inline]
        #[target_feature(enable = "avx2")]
        pub fn $name(self, other: Self) -> Self {
            Self($instruction(self.0, other.0))
        }
    )*};
}

/// The same number in every lane.
#[inline]
#[target_feature(enable = "avx2")]
pub fn all(number: i8) -> Bytes {
    Bytes(_mm256_set1_epi8(number))
}

impl Bytes {
    lane_by_lane! {
        and = _mm256_and_si256;
        or = _mm256_or_si256;
        xor = _mm256_xor_si256;
        plus = _mm256_add_epi8;
        minus = _mm256_sub_epi8;
        equals = _mm256_cmpeq_epi8;
        exceeds = _mm256_cmpgt_epi8;
        /// For each lane of `other`, the byte that it names among this half's 16, or 0 if it is negative.
        look_up = _mm256_shuffle_epi8;
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn is(self, number: i8) -> Self {
        self.equals(all(number))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn and_not(self, other: Self) -> Self {
        Self(_mm256_andnot_si256(other.0, self.0))
    }

    /// `yes` where this mask is set, and `no` elsewhere.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn select(self, yes: Self, no: Self) -> Self {
        Self(_mm256_blendv_epi8(no.0, yes.0, self.0))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn shift_right<const BITS: i32>(self) -> Self {
        Self(_mm256_srli_epi16::<BITS>(self.0)).and(all((u8::MAX >> BITS) as i8))
    }

    /// Bit `n` is set if lane `n` of this mask is.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn bits(self) -> u32 {
        _mm256_movemask_epi8(self.0) as u32
    }

    #[inline]
    pub fn get(&self, lane: usize) -> i8 {
        bytemuck::cast_ref::<_, [i8; LANES]>(self)[lane % LANES]
    }

    #[inline]
    pub fn set(&mut self, lane: usize, number: i8) {
        bytemuck::cast_mut::<_, [i8; LANES]>(self)[lane % LANES] = number;
    }
}

/// The lanes whose bits are set.
#[inline]
pub fn lanes_in(mut bits: u32) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Sixteen numbers for each lane, turned so that those of one lane lie together.
pub struct Transposed([Bytes; 16]);

impl Transposed {
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn new(mut rows: [Bytes; 16]) -> Self {
        // Each riffle rotates the eight bits of a byte's row and column by one, so four swap them.
        for _ in 0..4 {
            let before = rows;
            for row in 0..8 {
                let (upper, lower) = (before[row].0, before[8 + row].0);
                rows[2 * row] = Bytes(_mm256_unpacklo_epi8(upper, lower));
                rows[2 * row + 1] = Bytes(_mm256_unpackhi_epi8(upper, lower));
            }
        }
        Self(rows)
    }

    #[inline]
    pub fn lane(&self, lane: usize) -> [u8; 16] {
        bytemuck::cast_ref::<_, [[[u8; 16]; 2]; 16]>(&self.0)[lane % 16][lane / 16 % 2]
    }
}
