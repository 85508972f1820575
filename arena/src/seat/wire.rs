//! Requests as they lie in the memory that the referee shares with a seat.
//!
//! A page is a run of 8-byte words. Each request is a header, followed for a start by the player's
//! seed, and for a decision by the view, the legal moves, and the moves that this seat has not yet
//! been told of, each padded to a word. A child can only read a page, so the referee may trust what
//! it reads back.

use std::fs::File;
use std::io;

use bytemuck::{Pod, Zeroable};
use games::Game;
use memmap2::{Mmap, MmapMut, MmapOptions};
use serde::{Deserialize, Serialize};

use super::{MOST_LIVE_GAMES, os};

const WORD: usize = 8;
const SEED_WORDS: usize = 4;
/// Room for untold moves, a request on average. Pages are sparse, so unused room costs nothing.
const NEWS_BYTES: usize = 16 << 10;
/// A multiple of every system's page size.
const MAP_ALIGNMENT: usize = 1 << 16;

/// The sizes of a game's types, in bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shape {
    pub view_size: usize,
    pub move_size: usize,
    most_moves: usize,
    shares_history: bool,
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

    fn page_bytes(self) -> usize {
        let body = (self.view_words() + self.move_words(self.most_moves)).max(SEED_WORDS);
        let news = if self.shares_history { NEWS_BYTES } else { 0 };
        (((1 + body) * WORD + news) * MOST_LIVE_GAMES).next_multiple_of(MAP_ALIGNMENT)
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    slot: u16,
    /// A decision has two or more moves, which leaves two values for [`START`] and [`END`].
    move_count: u16,
    news_count: u32,
}

const START: u16 = 0;
const END: u16 = 1;

/// What a seat is asked to do in one game.
pub enum Request<'a> {
    Start {
        seed: &'a [u8; 32],
    },
    Choose {
        view: &'a [u8],
        moves: &'a [u8],
        move_count: usize,
        news: &'a [u8],
        news_count: usize,
    },
    End,
}

/// The requests of a page, each with its slot.
pub struct Requests<'a> {
    words: &'a [u64],
    shape: Shape,
}

impl<'a> Requests<'a> {
    #[inline]
    pub fn new(words: &'a [u64], shape: Shape) -> Self {
        Self { words, shape }
    }

    #[inline(always)]
    fn bytes(&mut self, count: usize) -> &'a [u8] {
        let (taken, rest) = self.words.split_at(count.div_ceil(WORD));
        self.words = rest;
        &bytemuck::cast_slice(taken)[..count]
    }
}

impl<'a> Iterator for Requests<'a> {
    type Item = (usize, Request<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (&header, rest) = self.words.split_first()?;
        let header: Header = bytemuck::cast(header);
        self.words = rest;
        let request = match header.move_count {
            START => Request::Start {
                seed: bytemuck::from_bytes(self.bytes(SEED_WORDS * WORD)),
            },
            END => Request::End,
            count => {
                let move_count = usize::from(count);
                let news_count = match self.shape.shares_history {
                    true => header.news_count as usize,
                    false => 0,
                };
                Request::Choose {
                    view: self.bytes(self.shape.view_size),
                    moves: self.bytes(move_count * self.shape.move_size),
                    move_count,
                    news: self.bytes(news_count * self.shape.move_size),
                    news_count,
                }
            }
        };
        Some((header.slot.into(), request))
    }
}

/// The referee's side of a page. A seat has two, so that one fills while the other's answers are read.
pub struct Page {
    memory: MmapMut,
    /// Which of the seat's two pages this is.
    index: u8,
    /// In words.
    len: usize,
    count: usize,
}

impl Page {
    fn new(memory: MmapMut, index: u8) -> Self {
        Self {
            memory,
            index,
            len: 0,
            count: 0,
        }
    }

    /// The pages of a seat in this process.
    pub fn private_pair(shape: Shape) -> io::Result<[Self; 2]> {
        let mut options = MmapOptions::new();
        options.len(shape.page_bytes()).no_reserve_swap();
        Ok([
            Self::new(options.map_anon()?, 0),
            Self::new(options.map_anon()?, 1),
        ])
    }

    /// The pages of a child's seat, and the file through which the child can read them.
    pub fn shared_pair(shape: Shape) -> io::Result<([Self; 2], File)> {
        let file = os::shared_memory(2 * shape.page_bytes())?;
        let page = |index| {
            // SAFETY: the file has no name, and is sealed against writing before a child gets it.
            let memory = unsafe { window(shape, index).map_mut(&file) };
            memory.map(|memory| Self::new(memory, index))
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

    pub fn words(&self) -> &[u64] {
        bytemuck::cast_slice(&self.memory[..self.len * WORD])
    }

    pub fn clear(&mut self) {
        (self.len, self.count) = (0, 0);
    }

    #[inline(always)]
    fn free_words(&mut self, count: usize) -> &mut [u64] {
        let bytes = &mut self.memory[self.len * WORD..][..count * WORD];
        // SAFETY: a mapping starts on a page boundary, so these `count` words are aligned.
        unsafe { std::slice::from_raw_parts_mut(bytes.as_mut_ptr().cast(), count) }
    }

    #[inline(always)]
    fn push(&mut self, slot: usize, move_count: u16, news_count: usize, body: usize) -> &mut [u64] {
        let at = self.len;
        self.free_words(1 + body)[0] = bytemuck::cast(Header {
            slot: slot as u16,
            move_count,
            news_count: news_count as u32,
        });
        self.len += 1 + body;
        self.count += 1;
        bytemuck::cast_slice_mut(&mut self.memory[(at + 1) * WORD..][..body * WORD])
    }

    pub fn push_start(&mut self, slot: usize, seed: &[u8; 32]) {
        write(self.push(slot, START, 0, SEED_WORDS), seed);
    }

    pub fn push_end(&mut self, slot: usize) {
        self.push(slot, END, 0, 0);
    }

    /// Where the next decision's moves go, so that the rules can write them in place.
    #[inline(always)]
    pub fn move_room<G: Game>(&mut self) -> &mut [G::Move] {
        let shape = Shape::of::<G>();
        let before = 1 + shape.view_words();
        let room = &mut self.free_words(before + shape.move_words(G::MAX_MOVES))[before..];
        let room: &mut [u8] = bytemuck::cast_slice_mut(room);
        bytemuck::cast_slice_mut(&mut room[..G::MAX_MOVES * shape.move_size])
    }

    /// Adds the decision whose moves are in [`move_room`](Self::move_room).
    #[inline(always)]
    pub fn push_decision<G: Game>(
        &mut self,
        slot: usize,
        view: &G::View,
        move_count: usize,
        news: &[G::Move],
    ) {
        let shape = Shape::of::<G>();
        let news_at = shape.view_words() + shape.move_words(move_count);
        let words = news_at + shape.move_words(news.len());
        let body = self.push(slot, move_count as u16, news.len(), words);
        write(body, bytemuck::bytes_of(view));
        write(&mut body[news_at..], bytemuck::cast_slice(news));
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
