//! The moves of a live game that shares them, and how many each seat has been told.

use arena_core::prefetch;
use arena_seat::wire::{NewMoves, SHORT_COPY_BYTES};
use bytemuck::{Pod, Zeroable};
use smallvec::SmallVec;

pub struct History<M> {
    /// The moves, and after any of them room for [`SHORT_COPY_BYTES`] bytes or more.
    room: Vec<M>,
    len: usize,
    told: SmallVec<[u32; 4]>,
}

impl<M: Pod> History<M> {
    pub fn new(seats: usize) -> Self {
        Self {
            room: Vec::new(),
            len: 0,
            told: SmallVec::from_elem(0, seats),
        }
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.told.fill(0);
    }

    #[cold]
    fn make_room(&mut self) {
        self.room.resize(2 * self.len + 64, Zeroable::zeroed());
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch::line(self.room.as_ptr().wrapping_add(self.len));
    }

    #[inline(always)]
    pub fn push(&mut self, played: M) {
        if self.room.len() <= self.len + SHORT_COPY_BYTES {
            self.make_room();
        }
        self.room[self.len] = played;
        self.len += 1;
    }

    #[inline(always)]
    pub fn untold(&self, seat: usize) -> usize {
        self.len - self.told[seat] as usize
    }

    /// The moves that a seat has not been told, which it now is.
    #[inline(always)]
    pub fn tell(&mut self, seat: usize) -> NewMoves<'_> {
        let from = std::mem::replace(&mut self.told[seat], self.len as u32) as usize;
        NewMoves {
            bytes: bytemuck::cast_slice(&self.room[from..]),
            count: self.len - from,
        }
    }
}
