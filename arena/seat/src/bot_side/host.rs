//! The loop that hands a batch's requests to a driver.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use arena_core::end::{Fault, FaultKind};
use arena_core::prefetch;

use super::driver::{Decision, Driver, Loader, unfit};
use crate::wire::{Abilities, Choice, NewMoves, Purpose, Request, Requests, SHORT_COPY_BYTES};

/// The moves of one game so far. Words keep them aligned.
#[derive(Clone, Default)]
struct History {
    words: Vec<u64>,
    bytes: usize,
    count: usize,
}

impl History {
    /// Gives all the moves.
    #[inline(always)]
    fn extend(&mut self, new_moves: NewMoves, move_size: usize) -> &[u8] {
        let (from, added) = (self.bytes, new_moves.count * move_size);
        (self.bytes, self.count) = (from + added, self.count + new_moves.count);
        let room = bytemuck::cast_slice_mut::<_, u8>(&mut self.words).get_mut(from..);
        let room = room.and_then(<[u8]>::first_chunk_mut::<SHORT_COPY_BYTES>);
        match (room, new_moves.bytes.first_chunk()) {
            (Some(room), Some(short)) if added <= SHORT_COPY_BYTES => *room = *short,
            _ => self.append(from, &new_moves.bytes[..added]),
        }
        &bytemuck::cast_slice(&self.words)[..self.bytes]
    }

    #[inline(never)]
    fn append(&mut self, from: usize, moves: &[u8]) {
        if self.bytes + SHORT_COPY_BYTES > size_of_val(&*self.words) {
            self.words.resize(self.bytes / 4 + 16, 0);
        }
        bytemuck::cast_slice_mut(&mut self.words)[from..self.bytes].copy_from_slice(moves);
    }

    #[inline(always)]
    fn prefetch(&self) {
        prefetch::line(self.words.as_ptr().wrapping_byte_add(self.bytes));
    }
}

/// A bot, with what can load it again if there is such a thing.
pub struct Host {
    bot: Option<Box<dyn AnswerAll>>,
    loader: Option<Box<dyn Loader>>,
}

impl Host {
    pub fn new<D: Driver + ?Sized + 'static>(driver: Box<D>) -> Self {
        Self {
            bot: Some(Hosted::boxed(driver)),
            loader: None,
        }
    }

    pub fn reloading(loader: Box<dyn Loader>, driver: Box<dyn Driver>) -> Self {
        Self {
            bot: Some(Hosted::boxed(driver)),
            loader: Some(loader),
        }
    }

    pub fn abilities(&self) -> Abilities {
        Abilities {
            reloads: self.loader.is_some(),
            ..(self.bot.as_ref()).map_or(Abilities::ONE_GAME, |bot| bot.abilities())
        }
    }

    /// Answers requests until one fails, and gives the number of words in the answers. `running`
    /// always holds the index of the request in hand, which pins a crash or a hang on its game.
    pub fn serve(
        &mut self,
        requests: Requests,
        time_left: u64,
        running: &AtomicU32,
        answers: &mut [u32],
    ) -> Result<usize, Fault> {
        match (requests.purpose(), &mut self.bot, &mut self.loader) {
            (Purpose::Unload, Some(_), Some(loader)) => {
                loader.unload()?;
                self.bot = None;
            }
            (Purpose::Reload(seat), None, Some(loader)) => {
                let driver = loader.load(seat as usize, requests.reload_options())?;
                self.bot = Some(Hosted::boxed(driver));
            }
            (Purpose::Unload | Purpose::Reload(_), ..) | (_, None, _) => {
                return Err(unfit("the bot is not loaded as this request needs"));
            }
            (_, Some(bot), _) => return bot.answer_all(requests, time_left, running, answers),
        }
        Ok(0)
    }
}

/// Hides the type of a driver, while its loop is compiled for that type and calls it directly.
trait AnswerAll: Send {
    fn abilities(&self) -> Abilities;

    fn answer_all(
        &mut self,
        requests: Requests,
        time_left: u64,
        running: &AtomicU32,
        answers: &mut [u32],
    ) -> Result<usize, Fault>;
}

struct Hosted<D: ?Sized> {
    driver: Box<D>,
    /// By slot.
    histories: Vec<History>,
}

impl<D: Driver + ?Sized> AnswerAll for Hosted<D> {
    fn abilities(&self) -> Abilities {
        self.driver.abilities()
    }

    fn answer_all(
        &mut self,
        requests: Requests,
        time_left: u64,
        running: &AtomicU32,
        answers: &mut [u32],
    ) -> Result<usize, Fault> {
        // A request that is only collected is not yet in hand.
        let unseen = AtomicU32::new(0);
        let collecting = if self.driver.collects() {
            &unseen
        } else {
            running
        };
        let words = match (requests.purpose(), requests.shape().shares_history) {
            _ if requests.shape().has_long_views => {
                self.answer_slowly(requests, time_left, collecting, answers)?
            }
            (Purpose::Play, true) => self.play::<true>(requests, time_left, collecting, answers)?,
            (Purpose::Play, false) => {
                self.play::<false>(requests, time_left, collecting, answers)?
            }
            _ => self.answer_slowly(requests, time_left, collecting, answers)?,
        };
        self.driver.answer_collected(answers, running)?;
        Ok(words)
    }
}

impl<D: Driver + ?Sized> Hosted<D> {
    fn boxed(driver: Box<D>) -> Box<dyn AnswerAll>
    where
        D: 'static,
    {
        Box::new(Self {
            driver,
            histories: Vec::new(),
        })
    }

    /// The loop of nearly every batch.
    #[inline(never)]
    fn play<const HISTORY: bool>(
        &mut self,
        requests: Requests,
        time_left: u64,
        running: &AtomicU32,
        answers: &mut [u32],
    ) -> Result<usize, Fault> {
        let (driver, histories) = (&mut *self.driver, &mut self.histories);
        for (index, answer) in answers[..requests.count()].iter_mut().enumerate() {
            running.store(index as u32, Relaxed);
            let (slot, upcoming) = (requests.slot(index), requests.upcoming_slot(index));
            driver.expect(upcoming);
            if HISTORY {
                prefetch::line(histories.as_ptr().wrapping_add(upcoming));
                if let Some(history) = histories.get(requests.nearer_slot(index)) {
                    history.prefetch();
                }
            }
            match requests.get(index) {
                Request::Choose(choice) => {
                    let history = HISTORY.then(|| &mut histories[slot]);
                    *answer = driver.choose(slot, &decision(choice, history, time_left))?;
                }
                Request::Start(seed) => {
                    if HISTORY {
                        clear_history(histories, slot);
                    }
                    driver.start(slot, seed)?;
                }
                Request::End => driver.end(slot)?,
            }
        }
        Ok(requests.count())
    }

    /// The loop of a batch that has news or long views, or that asks for win chances.
    fn answer_slowly(
        &mut self,
        requests: Requests,
        time_left: u64,
        running: &AtomicU32,
        answers: &mut [u32],
    ) -> Result<usize, Fault> {
        let (purpose, mut words) = (requests.purpose(), requests.count());
        for index in 0..requests.count() {
            running.store(index as u32, Relaxed);
            let slot = requests.slot(index);
            if purpose == Purpose::PlayWithNews
                && let Some(news) = requests.news(index)
            {
                self.driver.follow(slot, &news)?;
            }
            match requests.get(index) {
                Request::Choose(choice) => {
                    let history = requests
                        .shape()
                        .shares_history
                        .then(|| &mut self.histories[slot]);
                    let mut decision = decision(choice, history, time_left);
                    decision.view = requests.view(choice);
                    if purpose == Purpose::WinChances {
                        let chances = self.driver.win_chances(slot, &decision)?;
                        words = write_chances(chances, choice.move_count(), answers)?;
                    } else {
                        answers[index] = self.driver.choose(slot, &decision)?;
                    }
                }
                Request::Start(seed) => {
                    clear_history(&mut self.histories, slot);
                    self.driver.start(slot, seed)?;
                }
                Request::End => self.driver.end(slot)?,
            }
        }
        Ok(words)
    }
}

#[inline(always)]
fn clear_history(histories: &mut Vec<History>, slot: usize) {
    histories.resize(histories.len().max(slot + 1), History::default());
    (histories[slot].bytes, histories[slot].count) = (0, 0);
}

/// Also adds the decision's new moves to its game's history, in a game that shares one.
#[inline(always)]
fn decision<'a>(
    choice: Choice<'a>,
    history: Option<&'a mut History>,
    time_left: u64,
) -> Decision<'a> {
    let Some(history) = history else {
        return Decision::new(choice, bytemuck::cast_slice::<u64, _>(&[]), 0, time_left);
    };
    let new_moves = choice.new_moves();
    let count = history.count + new_moves.count;
    Decision::new(
        choice,
        history.extend(new_moves, choice.move_size()),
        count,
        time_left,
    )
}

/// Writes the answer that [`Purpose::WinChances`] describes, and gives its number of words.
fn write_chances(
    chances: Option<Vec<f64>>,
    moves: usize,
    answers: &mut [u32],
) -> Result<usize, Fault> {
    answers[0] = chances.is_some().into();
    let Some(chances) = chances else { return Ok(1) };
    if chances.len() != moves {
        let message = format!(
            "`win_chances` gave {} values for {moves} legal moves",
            chances.len()
        );
        return Err(Fault::new(FaultKind::IllegalMove, message));
    }
    answers[1..=2 * moves].copy_from_slice(bytemuck::cast_slice(&chances));
    Ok(1 + 2 * moves)
}
