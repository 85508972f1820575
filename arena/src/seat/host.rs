//! The loop that hands a batch's requests to a driver.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::wire::{Request, Requests, Shape};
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

    /// Answers requests until one fails. `running` always holds the index of the one in hand, which
    /// pins a crash or a hang on its game.
    pub fn serve(
        &mut self,
        page: &[u64],
        time_left: u64,
        running: &AtomicU32,
        answers: &mut [u32],
    ) -> Result<(), Fault> {
        let requests = Requests::new(page, self.shape).zip(answers);
        for (index, ((slot, request), answer)) in requests.enumerate() {
            running.store(index as u32, Relaxed);
            match request {
                Request::Choose {
                    view,
                    moves,
                    move_count,
                    news,
                    news_count,
                } => {
                    // A seat is always told of its own last move, so no news means no history.
                    let (history, history_count) = match news_count {
                        0 => (news, 0),
                        _ => {
                            let history = &mut self.histories[slot];
                            let count = history.count + news_count;
                            (
                                history.extend(news, news_count, self.shape.move_size),
                                count,
                            )
                        }
                    };
                    let decision = Decision {
                        view,
                        moves,
                        move_count,
                        history,
                        history_count,
                        time_left,
                    };
                    *answer = self.driver.choose(slot, &decision)?;
                }
                Request::Start { seed } => {
                    if slot >= self.histories.len() {
                        self.histories.resize(slot + 1, History::default());
                    }
                    self.histories[slot].count = 0;
                    self.driver.start(slot, seed)?;
                }
                Request::End => self.driver.end(slot)?,
            }
        }
        Ok(())
    }
}
