//! Reads a page's requests, in the referee or in a seat.

use std::marker::PhantomData;
use std::slice;

use arena_core::prefetch::AHEAD;
use bytemuck::Pod;
use serde::de::DeserializeOwned;

use super::news::News;
use super::{END, Header, NEWS_PLACES, NewMoves, PURPOSE, Purpose, SHORT_COPY_BYTES, START, Shape};

/// What a seat is asked to do in one game.
pub enum Request<'a> {
    Choose(Choice<'a>),
    /// Make a player with this seed.
    Start(&'a [u8; 32]),
    /// Drop the player.
    End,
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
    pub fn move_size(self) -> usize {
        self.shape.move_size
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
    pub fn legal_move<M: Pod>(self, answer: u32) -> Option<M> {
        let mut moves = self.moves().chunks_exact(size_of::<M>());
        moves.nth(answer as usize).map(bytemuck::pod_read_unaligned)
    }

    /// The untold moves, in a game that shares its history.
    #[inline(always)]
    pub fn new_moves(self) -> NewMoves<'a> {
        assert!(self.shape.shares_history);
        let at = self.shape.view_words() + self.shape.move_words(self.move_count);
        // SAFETY: in such a game, the count and the new moves follow the moves, with a spare word.
        unsafe {
            let count = *self.body.add(at) as usize;
            let bytes = self.bytes(at + 1, (count * self.shape.move_size).max(SHORT_COPY_BYTES));
            NewMoves { bytes, count }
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
    /// `words` is all the memory of a [`Page`](super::Page) that holds `count` requests of this shape.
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

    pub fn purpose(self) -> Purpose {
        Purpose::from_word(self.words[PURPOSE])
    }

    /// What happened before a request, on a page whose purpose is [`Purpose::PlayWithNews`].
    pub fn news(self, index: usize) -> Option<News> {
        self.json(index)
    }

    /// The bot's options, on a page whose purpose is [`Purpose::Reload`].
    pub fn reload_options(self) -> Vec<(String, String)> {
        self.json(0).unwrap_or_default()
    }

    fn json<T: DeserializeOwned>(self, index: usize) -> Option<T> {
        let bytes = self.appended(self.words[NEWS_PLACES + index]);
        (!bytes.is_empty()).then(|| serde_json::from_slice(bytes).expect("the referee wrote it"))
    }

    /// A decision's view, whether that is long or not.
    pub fn view(self, choice: Choice<'a>) -> &'a [u8] {
        if !self.shape.has_long_views {
            return choice.view();
        }
        self.appended(bytemuck::pod_read_unaligned(choice.view()))
    }

    fn appended(self, place: u64) -> &'a [u8] {
        let [word, length]: [u32; 2] = bytemuck::cast(place);
        &bytemuck::cast_slice(&self.words[word as usize..])[..length as usize]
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
        if header.move_count < END {
            return Request::Choose(Choice {
                body,
                shape: self.shape,
                move_count: header.move_count.into(),
                page: PhantomData,
            });
        }
        if header.move_count == START {
            // SAFETY: a start's body is its seed.
            return Request::Start(unsafe { &*body.cast() });
        }
        Request::End
    }
}
