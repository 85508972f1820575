//! Requests as they lie in the memory that the referee shares with a seat.
//!
//! A page is a run of 8-byte words: a header for each request, and then their bodies. A start's body
//! is the player's seed. A decision's is the view and the legal moves, then in a game that shares
//! its history a count and the moves that this seat has not yet been told of. Each part is padded to
//! a word. A child can only read a page, so the referee may trust what it reads back.

use std::fs::File;
use std::marker::PhantomData;
use std::{io, slice};

use bytemuck::{Pod, Zeroable};
use games::Game;
use memmap2::{Mmap, MmapMut, MmapOptions};
use serde::{Deserialize, Serialize};

use super::{MOST_LIVE_GAMES, os};
use crate::prefetch::AHEAD;

const WORD: usize = 8;
const SEED_WORDS: usize = 4;
/// The word at which the bodies begin. Spare headers let a reader look ahead of the last.
const BODIES: usize = MOST_LIVE_GAMES + AHEAD;
/// Room for untold moves, a request on average. Pages are sparse, so unused room costs nothing.
const NEWS_BYTES: usize = 16 << 10;
/// News is copied in a piece of this many bytes where it fits, which needs no call and no branch.
pub const SHORT_NEWS: usize = 8;
/// A multiple of every system's page size.
const MAP_ALIGNMENT: usize = 1 << 16;

/// The sizes of a game's types, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    view_size: usize,
    pub move_size: usize,
    most_moves: usize,
    pub shares_history: bool,
}

impl Shape {
    #[inline]
    pub const fn of<G: Game>() -> Self {
        const { assert!(align_of::<G::View>() <= WORD && align_of::<G::Move>() <= WORD) };
        const { assert!(G::MAX_MOVES <= u16::MAX as usize) };
        Self {
            view_size: size_of::<G::View>(),
            move_size: size_of::<G::Move>(),
            most_moves: G::MAX_MOVES,
            shares_history: G::SHARES_HISTORY,
        }
    }

    #[inline]
    const fn view_words(self) -> usize {
        self.view_size.div_ceil(WORD)
    }

    #[inline]
    const fn move_words(self, count: usize) -> usize {
        (count * self.move_size).div_ceil(WORD)
    }

    #[inline]
    const fn decision_words(self, move_count: usize, news_count: usize) -> usize {
        let news = match self.shares_history {
            // The spare word is room for a short copy.
            true => 2 + news_count * self.move_size / WORD,
            false => 0,
        };
        self.view_words() + self.move_words(move_count) + news
    }

    fn page_bytes(self) -> usize {
        let body = self.decision_words(self.most_moves, 0).max(SEED_WORDS);
        let news = if self.shares_history { NEWS_BYTES } else { 0 };
        (BODIES * WORD + (body * WORD + news) * MOST_LIVE_GAMES).next_multiple_of(MAP_ALIGNMENT)
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    slot: u16,
    /// A decision has two or more moves, which leaves two values for [`START`] and [`END`].
    move_count: u16,
    /// The word at which its body begins.
    body: u32,
}

const START: u16 = 0;
const END: u16 = 1;

/// What a seat is asked to do in one game.
pub enum Request<'a> {
    Choose(Choice<'a>),
    /// Make a player with this seed, or with none, drop it.
    Event(Option<&'a [u8; 32]>),
}

/// The moves that a seat has not yet been told.
#[derive(Clone, Copy, Default)]
pub struct News<'a> {
    /// The moves, and perhaps bytes past them that mean nothing.
    pub bytes: &'a [u8],
    pub count: usize,
}

impl News<'_> {
    /// May write past the moves, up to [`SHORT_NEWS`] bytes in all.
    #[inline(always)]
    pub fn copy_to(self, room: &mut [u8], move_size: usize) {
        let len = self.count * move_size;
        match self.bytes.first_chunk::<SHORT_NEWS>() {
            Some(&short) if len <= SHORT_NEWS => {
                // What lies past the moves may be another game's, which the seat must not see.
                let kept = !u64::MAX.unbounded_shl(8 * len as u32);
                let short = u64::from_le_bytes(short) & kept;
                room[..SHORT_NEWS].copy_from_slice(&short.to_le_bytes());
            }
            _ => room[..len].copy_from_slice(&self.bytes[..len]),
        }
    }
}

/// A decision on a page.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    body: *const u64,
    shape: Shape,
    move_count: usize,
    page: PhantomData<&'a [u64]>,
}

impl<'a> Choice<'a> {
    /// # Safety
    ///
    /// The bytes are part of this decision's body.
    #[inline(always)]
    unsafe fn bytes(self, word: usize, count: usize) -> &'a [u8] {
        // SAFETY: the caller's promise.
        unsafe { slice::from_raw_parts(self.body.add(word).cast(), count) }
    }

    #[inline(always)]
    pub fn move_count(self) -> usize {
        self.move_count
    }

    #[inline(always)]
    pub fn view(self) -> &'a [u8] {
        // SAFETY: a body begins with the view.
        unsafe { self.bytes(0, self.shape.view_size) }
    }

    #[inline(always)]
    pub fn moves(self) -> &'a [u8] {
        let bytes = self.move_count * self.shape.move_size;
        // SAFETY: the moves follow the view.
        unsafe { self.bytes(self.shape.view_words(), bytes) }
    }

    /// The legal move that an answer names, if there is one.
    #[inline(always)]
    pub fn legal_move<G: Game>(self, answer: u32) -> Option<G::Move> {
        let mut moves = self.moves().chunks_exact(size_of::<G::Move>());
        moves.nth(answer as usize).map(bytemuck::pod_read_unaligned)
    }

    /// The untold moves, in a game that shares its history.
    #[inline(always)]
    pub fn news(self) -> News<'a> {
        assert!(self.shape.shares_history);
        let at = self.shape.view_words() + self.shape.move_words(self.move_count);
        // SAFETY: in such a game, the count and the news follow the moves, with a spare word.
        unsafe {
            let count = *self.body.add(at) as usize;
            let bytes = self.bytes(at + 1, (count * self.shape.move_size).max(SHORT_NEWS));
            News { bytes, count }
        }
    }
}

/// The requests of a page, by their index. Reading them is the inner loop of both the referee and
/// a seat, so it checks nothing that writing them has checked.
#[derive(Clone, Copy)]
pub struct Requests<'a> {
    words: &'a [u64],
    count: usize,
    shape: Shape,
}

impl<'a> Requests<'a> {
    /// # Safety
    ///
    /// `words` is all the memory of a [`Page`] that holds `count` requests of this shape.
    #[inline(always)]
    pub unsafe fn new(words: &'a [u64], count: usize, shape: Shape) -> Self {
        Self {
            words,
            count,
            shape,
        }
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.count
    }

    pub fn shape(self) -> Shape {
        self.shape
    }

    #[inline(always)]
    fn header(self, index: usize, ahead: usize) -> &'a Header {
        assert!(index < self.count && ahead <= AHEAD);
        // SAFETY: a page begins with a header for each request, and the spare ones.
        unsafe { &*self.words.as_ptr().add(index + ahead).cast() }
    }

    #[inline(always)]
    pub fn slot(self, index: usize) -> usize {
        self.header(index, 0).slot.into()
    }

    /// A slot that is worth fetching while this request is in hand. Near the end it may be any.
    #[inline(always)]
    pub fn upcoming_slot(self, index: usize) -> usize {
        self.header(index, AHEAD).slot.into()
    }

    /// Like [`upcoming_slot`](Self::upcoming_slot), but half as far: for what its memory points to.
    #[inline(always)]
    pub fn nearer_slot(self, index: usize) -> usize {
        self.header(index, AHEAD / 2).slot.into()
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Request<'a> {
        let header = self.header(index, 0);
        let body = self.words.as_ptr().wrapping_add(header.body as usize);
        if header.move_count > END {
            return Request::Choose(Choice {
                body,
                shape: self.shape,
                move_count: header.move_count.into(),
                page: PhantomData,
            });
        }
        // SAFETY: a start's body is its seed.
        Request::Event((header.move_count == START).then(|| unsafe { &*body.cast() }))
    }
}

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
        Requests {
            shape,
            ..self.requests()
        }
    }

    pub fn clear(&mut self) {
        (self.free, self.count) = (BODIES, 0);
    }

    /// Room for the next request, with this many words for its body.
    #[inline(always)]
    fn draft(&mut self, words: usize) -> Draft<'_> {
        let (start, end) = (self.memory.as_mut_ptr().cast::<u64>(), self.free + words);
        assert!(self.count < MOST_LIVE_GAMES && end * WORD <= self.memory.len());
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
    pub fn draft_decision<G: Game>(&mut self, news_count: usize) -> Draft<'_> {
        debug_assert!(Shape::of::<G>() == self.shape);
        self.draft(Shape::of::<G>().decision_words(G::MAX_MOVES, news_count))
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
        news: News,
    ) {
        let shape = Shape::of::<G>();
        assert!((2..=G::MAX_MOVES).contains(&move_count));
        write(self.body, bytemuck::bytes_of(view));
        if G::SHARES_HISTORY {
            let at = shape.view_words() + shape.move_words(move_count);
            self.body[at] = news.count as u64;
            news.copy_to(
                bytemuck::cast_slice_mut(&mut self.body[at + 1..]),
                shape.move_size,
            );
        }
        self.push(
            slot,
            move_count as u16,
            shape.decision_words(move_count, news.count),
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
