//! The trait behind which each kind of bot sits.

use std::sync::atomic::AtomicU32;

use arena_core::end::{Fault, FaultKind};
use games::Game;

use crate::wire::news::News;
use crate::wire::{Abilities, Choice};

/// One decision, as the bytes of the game's own types.
///
/// Each part is aligned to a word, and holds as many whole moves as its count says. Plugins are
/// handed pointers on the strength of that, so the fields are private.
pub struct Decision<'a> {
    choice: Choice<'a>,
    /// The choice's own, unless the game's views are long.
    pub(super) view: &'a [u8],
    history: &'a [u8],
    history_count: usize,
    time_left: u64,
}

impl<'a> Decision<'a> {
    /// `history` is `history_count` moves, and is aligned for any of them.
    #[inline(always)]
    pub(super) fn new(
        choice: Choice<'a>,
        history: &'a [u8],
        history_count: usize,
        time_left: u64,
    ) -> Self {
        Self {
            history,
            view: choice.view(),
            choice,
            history_count,
            time_left,
        }
    }

    pub fn view<G: Game>(&self) -> G::View {
        G::read_view(self.choice.view())
    }

    pub fn moves<G: Game>(&self) -> &'a [G::Move] {
        bytemuck::cast_slice(self.choice.moves())
    }

    /// Every move so far, in the games that share them.
    pub fn history<G: Game>(&self) -> &'a [G::Move] {
        bytemuck::cast_slice(self.history)
    }

    /// The view, the legal moves and the history, as the bytes of a game of any kind.
    pub fn packed(&self) -> [&'a [u8]; 3] {
        [self.view, self.choice.moves(), self.history]
    }

    /// In nanoseconds; 0 if there is no game clock.
    #[inline(always)]
    pub fn time_left(&self) -> u64 {
        self.time_left
    }

    /// The view and the legal moves, as bytes.
    #[inline(always)]
    pub(super) fn choice(&self) -> Choice<'a> {
        self.choice
    }

    /// The history as bytes, and its number of moves.
    #[inline(always)]
    pub(super) fn raw_history(&self) -> (&'a [u8], usize) {
        (self.history, self.history_count)
    }
}

/// A loaded bot in one seat. A slot is a number below [`MAX_LIVE_GAMES`](crate::MAX_LIVE_GAMES)
/// that names a live game, and is used again after its `end`.
pub trait Driver: Send {
    fn start(&mut self, slot: usize, seed: &[u8; 32]) -> Result<(), Fault>;

    /// Gives the index of a move. The referee checks it.
    fn choose(&mut self, slot: usize, decision: &Decision) -> Result<u32, Fault>;

    fn end(&mut self, slot: usize) -> Result<(), Fault>;

    /// The mover's chance to win after each legal move, if the bot offers that.
    fn win_chances(&mut self, _slot: usize, _: &Decision) -> Result<Option<Vec<f64>>, Fault> {
        Ok(None)
    }

    /// Tells what the bot's [`abilities`](Self::abilities) ask for, before a decision or an end.
    fn follow(&mut self, _slot: usize, _: &News) -> Result<(), Fault> {
        Ok(())
    }

    fn abilities(&self) -> Abilities {
        Abilities::MANY_GAMES
    }

    /// A hint that this slot's turn may come soon.
    #[inline(always)]
    fn expect(&self, _slot: usize) {}

    /// Whether `start`, `choose` and `end` only collect their requests, for
    /// [`answer_collected`](Self::answer_collected).
    fn collects(&self) -> bool {
        false
    }

    /// Answers the batch's requests, by their index. `running` is kept at the one in hand.
    fn answer_collected(
        &mut self,
        _answers: &mut [u32],
        _running: &AtomicU32,
    ) -> Result<(), Fault> {
        Ok(())
    }
}

/// What can load one bot many times, each time in a process that knows nothing of the others.
pub trait Loader: Send {
    fn load(
        &mut self,
        seat: usize,
        options: Vec<(String, String)>,
    ) -> Result<Box<dyn Driver>, Fault>;

    /// Ends the last one. It fails if anything of that one might remain.
    fn unload(&mut self) -> Result<(), Fault>;
}

/// A bot that cannot play, with the cause and the remedy.
pub fn unfit(message: impl Into<String>) -> Fault {
    Fault::new(FaultKind::Crash, message)
}
