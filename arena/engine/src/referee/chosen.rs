//! The legal moves that a seat has chosen, and that are yet to be played.

use std::{iter, mem};

use arena_seat::MAX_LIVE_GAMES;
use bytemuck::Pod;

const WORD_BITS: usize = u64::BITS as usize;

/// They come out in the order of their slots. So the referee walks straight through its games'
/// memory, and the next pages have each bot do the same.
pub struct ChosenMoves<M> {
    /// By slot.
    moves: Vec<M>,
    /// A bit for each slot that has a move.
    slots: [u64; MAX_LIVE_GAMES / WORD_BITS],
}

impl<M: Pod> ChosenMoves<M> {
    pub fn new() -> Self {
        Self {
            moves: vec![M::zeroed(); MAX_LIVE_GAMES],
            slots: [0; _],
        }
    }

    pub fn clear(&mut self) {
        self.slots.fill(0);
    }

    #[inline(always)]
    pub fn insert(&mut self, slot: usize, played: M) {
        self.moves[slot] = played;
        self.slots[slot / WORD_BITS] |= 1 << (slot % WORD_BITS);
    }

    /// Takes out each move, with its slot.
    #[inline(always)]
    pub fn drain(&mut self) -> impl Iterator<Item = (usize, M)> {
        let (moves, mut words) = (&self.moves[..], self.slots.iter_mut().enumerate());
        let (mut first, mut bits) = (0, 0u64);
        iter::from_fn(move || {
            while bits == 0 {
                let (index, word) = words.next()?;
                (first, bits) = (index * WORD_BITS, mem::take(word));
            }
            let slot = first + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some((slot, moves[slot]))
        })
    }
}
