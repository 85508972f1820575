//! The loop that hands a batch's requests to a driver.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::wire::{Request, Shape, requests};
use super::{Decision, Driver, Fault};

/// The moves of one game so far. Words keep them aligned.
#[derive(Clone, Default)]
struct History {
    words: Vec<u64>,
    count: usize,
}

impl History {
    #[inline]
    fn extend(&mut self, news: &[u8], news_count: usize, move_size: usize) -> &[u8] {
        let from = self.count * move_size;
        let to = from + news.len();
        if to > size_of_val(&*self.words) {
            self.words.resize(to / 4 + 8, 0);
        }
        self.count += news_count;
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words);
        bytes[from..to].copy_from_slice(news);
        &bytes[..to]
    }
}

pub struct Host {
    driver: Box<dyn Driver>,
    shape: Shape,
    histories: Vec<History>,
}

impl Host {
    pub fn new(driver: Box<dyn Driver>, shape: Shape) -> Self {
        Self {
            driver,
            shape,
            histories: Vec::new(),
        }
    }

    pub fn most_games(&self) -> usize {
        self.driver.most_games()
    }

    /// Answers as many requests as `answers` has room for, or until one fails. `running` always holds the index of the one in hand, which
    /// pins a crash or a hang on its game.
    pub fn serve(
        &mut self,
        page: &[u64],
        time_left: u64,
        running: &AtomicU32,
        answers: &mut [u32],
    ) -> Result<(), Fault> {
        self.driver.answer_all(Work {
            page,
            answers,
            time_left,
            running,
            shape: self.shape,
            histories: &mut self.histories,
        })
    }
}

/// A batch, on its way to a driver.
pub struct Work<'a> {
    page: &'a [u64],
    answers: &'a mut [u32],
    time_left: u64,
    running: &'a AtomicU32,
    shape: Shape,
    histories: &'a mut Vec<History>,
}

impl Work<'_> {
    pub(super) fn hand_to<D: Driver + ?Sized>(self, driver: &mut D) -> Result<(), Fault> {
        match self.shape.shares_history {
            true => self.hand_over::<D, true>(driver),
            false => self.hand_over::<D, false>(driver),
        }
    }

    #[inline(never)]
    fn hand_over<D: Driver + ?Sized, const HISTORY: bool>(
        self,
        driver: &mut D,
    ) -> Result<(), Fault> {
        let Self {
            shape,
            histories,
            time_left,
            running,
            ..
        } = self;
        let items = requests(self.page, self.answers.len()).zip(self.answers);
        for (index, (item, answer)) in items.enumerate() {
            running.store(index as u32, Relaxed);
            driver.expect(item.upcoming_slot);
            let slot = item.slot;
            match item.request {
                Request::Choose(choice) => {
                    let view = choice.view(shape);
                    // An empty history keeps the view's address, which is aligned.
                    let (mut history, mut history_count) = (&view[..0], 0);
                    if HISTORY {
                        let (news, count) = choice.news(shape);
                        history_count = histories[slot].count + count;
                        history = histories[slot].extend(news, count, shape.move_size);
                    }
                    let decision = Decision {
                        view,
                        moves: choice.moves(shape),
                        move_count: choice.move_count,
                        history,
                        history_count,
                        time_left,
                    };
                    *answer = driver.choose(slot, &decision)?;
                }
                Request::Start { seed } => {
                    if HISTORY {
                        histories.resize(histories.len().max(slot + 1), History::default());
                        histories[slot].count = 0;
                    }
                    driver.start(slot, seed)?;
                }
                Request::End => driver.end(slot)?,
            }
        }
        Ok(())
    }
}
