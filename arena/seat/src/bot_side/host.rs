//! The loop that hands a batch's requests to a driver.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use arena_core::end::Fault;
use arena_core::prefetch;

use super::driver::{Decision, Driver};
use crate::wire::{NewMoves, Request, Requests, SHORT_COPY_BYTES};

/// The moves of one game so far. Words keep them aligned.
#[derive(Clone, Default)]
struct History {
    words: Vec<u64>,
    count: usize,
}

impl History {
    #[inline(always)]
    fn extend(&mut self, new_moves: NewMoves, move_size: usize) -> &[u8] {
        let from = self.count * move_size;
        self.count += new_moves.count;
        let to = self.count * move_size;
        if to + SHORT_COPY_BYTES > size_of_val(&*self.words) {
            self.words.resize(to / 4 + 16, 0);
        }
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words);
        new_moves.copy_to(&mut bytes[from..], move_size);
        &bytes[..to]
    }

    #[inline(always)]
    fn prefetch(&self, move_size: usize) {
        prefetch::line(
            self.words
                .as_ptr()
                .wrapping_byte_add(self.count * move_size),
        );
    }
}

pub struct Host {
    driver: Box<dyn Driver>,
    histories: Vec<History>,
}

impl Host {
    pub fn new(driver: Box<dyn Driver>) -> Self {
        Self {
            driver,
            histories: Vec::new(),
        }
    }

    pub fn max_games(&self) -> usize {
        self.driver.max_games()
    }

    /// Answers requests until one fails. `running` always holds the index of the one in hand, which
    /// pins a crash or a hang on its game.
    pub fn serve(
        &mut self,
        requests: Requests,
        time_left: u64,
        running: &AtomicU32,
        answers: &mut [u32],
    ) -> Result<(), Fault> {
        self.driver.answer_all(Work {
            requests,
            answers,
            time_left,
            running,
            histories: &mut self.histories,
        })
    }
}

/// A batch, on its way to a driver.
pub struct Work<'a> {
    requests: Requests<'a>,
    answers: &'a mut [u32],
    time_left: u64,
    running: &'a AtomicU32,
    histories: &'a mut Vec<History>,
}

impl Work<'_> {
    pub(super) fn hand_to<D: Driver + ?Sized>(self, driver: &mut D) -> Result<(), Fault> {
        if self.requests.shape().shares_history {
            self.hand_over::<D, true>(driver)
        } else {
            self.hand_over::<D, false>(driver)
        }
    }

    #[inline(never)]
    fn hand_over<D: Driver + ?Sized, const HISTORY: bool>(
        self,
        driver: &mut D,
    ) -> Result<(), Fault> {
        let (requests, histories) = (self.requests, self.histories);
        let move_size = requests.shape().move_size;
        for (index, answer) in self.answers[..requests.count()].iter_mut().enumerate() {
            self.running.store(index as u32, Relaxed);
            driver.expect(requests.upcoming_slot(index));
            if HISTORY {
                prefetch::line(
                    histories
                        .as_ptr()
                        .wrapping_add(requests.upcoming_slot(index)),
                );
                if let Some(history) = histories.get(requests.nearer_slot(index)) {
                    history.prefetch(move_size);
                }
            }
            let slot = requests.slot(index);
            match requests.get(index) {
                Request::Choose(choice) => {
                    let view = choice.view();
                    // An empty history keeps the view's address, which is aligned.
                    let (mut history, mut history_count) = (&view[..0], 0);
                    if HISTORY {
                        let new_moves = choice.new_moves();
                        history_count = histories[slot].count + new_moves.count;
                        history = histories[slot].extend(new_moves, move_size);
                    }
                    let decision = Decision {
                        view,
                        moves: choice.moves(),
                        move_count: choice.move_count(),
                        history,
                        history_count,
                        time_left: self.time_left,
                    };
                    *answer = driver.choose(slot, &decision)?;
                }
                Request::Event(Some(seed)) => {
                    if HISTORY {
                        histories.resize(histories.len().max(slot + 1), History::default());
                        histories[slot].count = 0;
                    }
                    driver.start(slot, seed)?;
                }
                Request::Event(None) => driver.end(slot)?,
            }
        }
        Ok(())
    }
}
