//! The two nets, and the file that holds them.

use bytemuck::{cast_slice, cast_slice_mut, zeroed_box};
use thiserror::Error;

use super::net::Net;

/// Begins a file. Its number changes with the inputs or the shape of the nets.
const HEADER: &[u8] = b"arena neural 1\n";
/// A weight is stored as a little-endian `i16`, which counts steps of one over this.
const STEPS: f32 = 4096.0;

/// Bytes that are not a file of weights.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum WeightsError {
    /// It is another kind of file, or another version.
    #[error("it does not begin with `arena neural 1`, as the trainer's files do")]
    Header,
    /// It is cut short, or too long.
    #[error("it has {found} bytes, not {expected}")]
    Length {
        /// The size of the file.
        found: usize,
        /// The size of a whole file.
        expected: usize,
    },
}

/// A net for positions with contact, and one for races.
pub struct Weights {
    /// Indexed by whether the position is a race.
    pub(crate) nets: Box<[Net; 2]>,
}

impl Weights {
    pub(crate) fn zeroed() -> Self {
        Self { nets: zeroed_box() }
    }

    pub(crate) fn values(&self) -> &[f32] {
        cast_slice(&self.nets[..])
    }

    pub(crate) fn values_mut(&mut self) -> &mut [f32] {
        cast_slice_mut(&mut self.nets[..])
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        let stored = bytes.strip_prefix(HEADER).ok_or(WeightsError::Header)?;
        let mut weights = Self::zeroed();
        let (found, expected) = (bytes.len(), HEADER.len() + 2 * weights.values().len());
        if found != expected {
            return Err(WeightsError::Length { found, expected });
        }
        for (weight, &pair) in weights.values_mut().iter_mut().zip(stored.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(pair)) / STEPS;
        }
        Ok(weights)
    }

    /// The content of a file, with each weight rounded to 16 bits.
    pub fn to_bytes(&self) -> Vec<u8> {
        let stored = |weight: &f32| ((weight * STEPS).round() as i16).to_le_bytes();
        let stored = self.values().iter().flat_map(stored);
        HEADER.iter().copied().chain(stored).collect()
    }
}
