//! A page's memory, and writing requests to it.

use std::fs::File;
use std::{io, slice};

use arena_os as os;
use bytemuck::Pod;
use game_api::position::State;
use games::Phase;
use memmap2::{Mmap, MmapMut, MmapOptions};

use super::MAX_LIVE_GAMES;
use super::news::News;
use super::{
    Abilities, BODIES, END, Header, NEWS_PLACES, NewMoves, PURPOSE, Purpose, Requests, SEED_WORDS,
    START, Shape, WORD,
};

/// The referee's side of a page. A seat has two, so that one fills while the other's answers are read.
#[repr(align(64))]
pub struct Page {
    memory: MmapMut,
    shape: Shape,
    shape_key: u64,
    /// Which of the seat's two pages this is.
    index: u8,
    /// The word at which the next body begins.
    free: usize,
    count: usize,
    /// Of the bot that reads it. They say which long views it is given.
    pub abilities: Abilities,
}

impl Page {
    fn new(memory: MmapMut, shape: Shape, index: u8) -> Self {
        assert!(u32::try_from(memory.len() / WORD).is_ok());
        Self {
            memory,
            shape,
            shape_key: shape.key(),
            index,
            free: BODIES,
            count: 0,
            abilities: Abilities::ONE_GAME,
        }
    }

    /// The pages of a seat in this process.
    pub fn private_pair(shape: Shape) -> io::Result<[Self; 2]> {
        Ok([
            Self::new(os::sparse_memory(shape.page_bytes())?, shape, 0),
            Self::new(os::sparse_memory(shape.page_bytes())?, shape, 1),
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
    ///
    /// # Safety
    ///
    /// The file came from `shared_pair` with this shape, and a page is read only while the referee
    /// waits for its answers.
    pub unsafe fn map_pair(file: &File, shape: Shape) -> io::Result<[Mmap; 2]> {
        // SAFETY: the caller's promise.
        let page = |index| unsafe { window(shape, index).map(file) };
        Ok([page(0)?, page(1)?])
    }

    pub fn shape(&self) -> Shape {
        self.shape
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
    pub fn requests_of(&self, shape: Shape) -> Requests<'_> {
        assert!(shape.key() == self.shape_key);
        // SAFETY: as for `requests`.
        unsafe { Requests::new(bytemuck::cast_slice(&self.memory), self.count, shape) }
    }

    pub fn clear(&mut self) {
        (self.free, self.count) = (BODIES, 0);
        self.set_purpose(Purpose::Play);
    }

    fn words(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.memory)
    }

    /// Holds until the page is cleared.
    pub fn set_purpose(&mut self, purpose: Purpose) {
        self.words()[PURPOSE] = purpose.to_word();
    }

    /// Gives each request of a full page what has happened in its game since the one before.
    pub fn add_news(&mut self, mut news_of: impl FnMut(Requests, usize) -> News) {
        self.set_purpose(Purpose::PlayWithNews);
        let mut json = Vec::new();
        for index in 0..self.count {
            let news = news_of(self.requests(), index);
            json.clear();
            if !news.is_empty() {
                serde_json::to_writer(&mut json, &news).expect("news is plain data");
            }
            self.put_json(index, &json);
        }
    }

    /// Makes an empty page the order to load the bot again, in this seat and with these options.
    pub fn order_reload(&mut self, seat: usize, options: &[(String, String)]) {
        self.set_purpose(Purpose::Reload(seat as u32));
        self.put_json(
            0,
            &serde_json::to_vec(options).expect("options are plain text"),
        );
    }

    fn put_json(&mut self, index: usize, json: &[u8]) {
        self.words()[NEWS_PLACES + index] = self.append(json);
    }

    /// Adds bytes after the last body, and gives their place as one word.
    fn append(&mut self, bytes: &[u8]) -> u64 {
        let free = self.free;
        write(&mut self.words()[free..], bytes);
        self.free += bytes.len().div_ceil(WORD);
        bytemuck::cast([free as u32, bytes.len() as u32])
    }

    /// Room for the next request, with this many words for its body.
    #[inline(always)]
    fn draft(&mut self, shape: Shape, words: usize) -> Draft<'_> {
        let start = self.memory.as_mut_ptr().cast::<u64>();
        assert!(self.count < MAX_LIVE_GAMES && words <= self.memory.len() / WORD - self.free);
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
            shape,
        }
    }

    pub fn push_start(&mut self, slot: usize, seed: &[u8; 32]) {
        let draft = self.draft(self.shape, SEED_WORDS);
        write(draft.body, seed);
        draft.push(slot, START, SEED_WORDS);
    }

    pub fn push_end(&mut self, slot: usize) {
        self.draft(self.shape, 0).push(slot, END, 0);
    }

    /// Room for a decision that tells of this many moves. `shape` is the page's, as a constant.
    #[inline(always)]
    pub fn draft_decision(&mut self, shape: Shape, new_count: usize) -> Draft<'_> {
        assert!(shape.key() == self.shape_key, "the page is another game's");
        self.draft(shape, shape.decision_words(shape.max_moves, new_count))
    }

    /// Adds a game's decision among its legal moves. `new_moves` are those that the seat has not
    /// been told, and count only if the game shares its history. Both lists are packed.
    pub fn push_decision(&mut self, slot: usize, game: &dyn State, moves: &[u8], new_moves: &[u8]) {
        let (shape, count) = (self.shape, |packed: &[u8]| packed.len() / game.move_size());
        let new_moves = NewMoves {
            bytes: new_moves,
            count: count(new_moves),
        };
        let body = self.free;
        let mut draft = self.draft_decision(shape, new_moves.count);
        draft.move_room()[..moves.len()].copy_from_slice(moves);
        draft.push_decision(slot, game, count(moves), new_moves);
        if let (true, Phase::Move(seat)) = (
            shape.has_long_views && !self.abilities.ignores_views,
            game.phase(),
        ) {
            self.words()[body] = self.append(&game.long_view(seat, self.abilities.takes_arrays));
        }
    }
}

/// A request that is being written. It joins the page only when it is pushed.
pub struct Draft<'a> {
    header: &'a mut Header,
    body: &'a mut [u64],
    free: &'a mut usize,
    count: &'a mut usize,
    shape: Shape,
}

impl Draft<'_> {
    /// Where the moves go, so that the rules can write them in place.
    #[inline(always)]
    pub fn move_room<M: Pod>(&mut self) -> &mut [M] {
        let shape = self.shape;
        let room: &mut [u8] = bytemuck::cast_slice_mut(&mut self.body[shape.view_words()..]);
        bytemuck::cast_slice_mut(&mut room[..shape.max_moves * shape.move_size])
    }

    /// Adds the decision whose moves are in [`move_room`](Self::move_room).
    #[inline(always)]
    pub fn push_decision<S: State + ?Sized>(
        self,
        slot: usize,
        game: &S,
        move_count: usize,
        new_moves: NewMoves,
    ) {
        let shape = self.shape;
        assert!((1..=shape.max_moves).contains(&move_count));
        game.write_view(&mut bytemuck::cast_slice_mut(self.body)[..shape.view_size]);
        if shape.shares_history {
            let at = shape.view_words() + shape.move_words(move_count);
            // Readers trust the count, and read a short copy's worth in any case.
            assert!(
                new_moves.count <= u32::MAX as usize
                    && shape.decision_words(move_count, new_moves.count) <= self.body.len()
            );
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

    /// Like [`push_decision`](Self::push_decision), from the view of a game that shares no history.
    #[inline(always)]
    pub fn push_view(self, slot: usize, view: &[u8], move_count: usize) {
        let shape = self.shape;
        assert!(!shape.shares_history && (1..=shape.max_moves).contains(&move_count));
        write(self.body, &view[..shape.view_size]);
        self.push(slot, move_count as u16, shape.decision_words(move_count, 0));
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

#[cfg(test)]
mod tests {
    use game_api::position::Position;
    use games::backgammon::Backgammon;
    use games::oware_abapa::OwareAbapa;
    use games::ur::Ur;
    use games::{Game, Options};

    use super::*;

    fn start<G: Game>() -> Position {
        Position::of(G::new(&Options::default()).unwrap())
    }

    #[test]
    #[should_panic(expected = "another game's")]
    fn a_page_refuses_another_games_decision() {
        let [mut page, _] = Page::private_pair(Shape::of(&*start::<Backgammon>())).unwrap();
        page.draft_decision(Shape::of(&*start::<Ur>()), 0);
    }

    #[test]
    #[should_panic(expected = "new_moves.count")]
    fn a_decision_cannot_claim_more_new_moves_than_it_has_room_for() {
        let game = &*start::<OwareAbapa>();
        let [mut page, _] = Page::private_pair(Shape::of(game)).unwrap();
        let new_moves = NewMoves {
            bytes: &[0; 8],
            count: 1000,
        };
        let draft = page.draft_decision(Shape::of(game), 0);
        draft.push_decision(0, game, 2, new_moves);
    }
}
