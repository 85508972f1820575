//! A page's memory, and writing requests to it.

use std::fs::File;
use std::{io, slice};

use games::Game;
use memmap2::{Mmap, MmapMut, MmapOptions};

use super::MAX_LIVE_GAMES;
use super::{BODIES, END, Header, NewMoves, Requests, SEED_WORDS, START, Shape, WORD};
use crate::os;

/// The referee's side of a page. A seat has two, so that one fills while the other's answers are read.
#[repr(align(64))]
pub struct Page {
    memory: MmapMut,
    shape: Shape,
    /// Which of the seat's two pages this is.
    index: u8,
    /// The word at which the next body begins.
    free: usize,
    count: usize,
}

impl Page {
    fn new(memory: MmapMut, shape: Shape, index: u8) -> Self {
        Self {
            memory,
            shape,
            index,
            free: BODIES,
            count: 0,
        }
    }

    /// The pages of a seat in this process.
    pub fn private_pair(shape: Shape) -> io::Result<[Self; 2]> {
        let mut options = MmapOptions::new();
        options.len(shape.page_bytes()).no_reserve_swap();
        Ok([
            Self::new(options.map_anon()?, shape, 0),
            Self::new(options.map_anon()?, shape, 1),
        ])
    }

    /// The pages of a child's seat, and the file through which the child can read them.
    pub fn shared_pair(shape: Shape) -> io::Result<([Self; 2], File)> {
        let file = os::shared_memory(2 * shape.page_bytes())?;
        let page = |index| {
            // SAFETY: the file has no name, and is sealed against writing before a child gets it.
            let memory = unsafe { window(shape, index).map_mut(&file) };
            memory.map(|memory| Self::new(memory, shape, index))
        };
        let pages = [page(0)?, page(1)?];
        os::seal_read_only(&file)?;
        Ok((pages, file))
    }

    /// The child's side of [`shared_pair`](Self::shared_pair).
    pub fn map_pair(file: &File, shape: Shape) -> io::Result<[Mmap; 2]> {
        // SAFETY: the referee does not write to a page while the child is reading it.
        let page = |index| unsafe { window(shape, index).map(file) };
        Ok([page(0)?, page(1)?])
    }

    pub fn index(&self) -> u8 {
        self.index
    }

    /// The number of requests.
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn requests(&self) -> Requests<'_> {
        // SAFETY: every push holds its body to this shape, and within the memory.
        unsafe { Requests::new(bytemuck::cast_slice(&self.memory), self.count, self.shape) }
    }

    /// Like [`requests`](Self::requests), with the shape as a constant.
    #[inline(always)]
    pub fn requests_of<G: Game>(&self) -> Requests<'_> {
        let shape = Shape::of::<G>();
        assert!(shape == self.shape);
        // SAFETY: as for `requests`.
        unsafe { Requests::new(bytemuck::cast_slice(&self.memory), self.count, shape) }
    }

    pub fn clear(&mut self) {
        (self.free, self.count) = (BODIES, 0);
    }

    /// Room for the next request, with this many words for its body.
    #[inline(always)]
    fn draft(&mut self, words: usize) -> Draft<'_> {
        let (start, end) = (self.memory.as_mut_ptr().cast::<u64>(), self.free + words);
        assert!(self.count < MAX_LIVE_GAMES && end * WORD <= self.memory.len());
        // SAFETY: a mapping starts on a page boundary, so its words are aligned. The header is
        // among the headers and the body among the bodies, as was just checked.
        let (header, body) = unsafe {
            let body = slice::from_raw_parts_mut(start.add(self.free), words);
            (&mut *start.add(self.count).cast(), body)
        };
        Draft {
            header,
            body,
            free: &mut self.free,
            count: &mut self.count,
        }
    }

    pub fn push_start(&mut self, slot: usize, seed: &[u8; 32]) {
        let draft = self.draft(SEED_WORDS);
        write(draft.body, seed);
        draft.push(slot, START, SEED_WORDS);
    }

    pub fn push_end(&mut self, slot: usize) {
        self.draft(0).push(slot, END, 0);
    }

    /// Room for a decision that tells of this many moves.
    #[inline(always)]
    pub fn draft_decision<G: Game>(&mut self, new_count: usize) -> Draft<'_> {
        debug_assert!(Shape::of::<G>() == self.shape);
        self.draft(Shape::of::<G>().decision_words(G::MAX_MOVES, new_count))
    }
}

/// A request that is being written. It joins the page only when it is pushed.
pub struct Draft<'a> {
    header: &'a mut Header,
    body: &'a mut [u64],
    free: &'a mut usize,
    count: &'a mut usize,
}

impl Draft<'_> {
    /// Where the moves go, so that the rules can write them in place.
    #[inline(always)]
    pub fn move_room<G: Game>(&mut self) -> &mut [G::Move] {
        let shape = Shape::of::<G>();
        let room: &mut [u8] = bytemuck::cast_slice_mut(&mut self.body[shape.view_words()..]);
        bytemuck::cast_slice_mut(&mut room[..G::MAX_MOVES * shape.move_size])
    }

    /// Adds the decision whose moves are in [`move_room`](Self::move_room).
    #[inline(always)]
    pub fn push_decision<G: Game>(
        self,
        slot: usize,
        view: &G::View,
        move_count: usize,
        new_moves: NewMoves,
    ) {
        let shape = Shape::of::<G>();
        assert!((2..=G::MAX_MOVES).contains(&move_count));
        write(self.body, bytemuck::bytes_of(view));
        if G::SHARES_HISTORY {
            let at = shape.view_words() + shape.move_words(move_count);
            self.body[at] = new_moves.count as u64;
            new_moves.copy_to(
                bytemuck::cast_slice_mut(&mut self.body[at + 1..]),
                shape.move_size,
            );
        }
        self.push(
            slot,
            move_count as u16,
            shape.decision_words(move_count, new_moves.count),
        );
    }

    #[inline(always)]
    fn push(self, slot: usize, move_count: u16, words: usize) {
        let free = *self.free;
        (*self.free, *self.count) = (free + words, *self.count + 1);
        *self.header = Header {
            slot: slot as u16,
            move_count,
            body: free as u32,
        };
    }
}

#[inline(always)]
fn write(words: &mut [u64], bytes: &[u8]) {
    bytemuck::cast_slice_mut(words)[..bytes.len()].copy_from_slice(bytes);
}

fn window(shape: Shape, index: u8) -> MmapOptions {
    let (mut options, bytes) = (MmapOptions::new(), shape.page_bytes());
    options.offset(u64::from(index) * bytes as u64).len(bytes);
    options
}
