//! What a player is given for one decision.

use std::time::Duration;

use games::{Game, Rng};

/// One decision: the view, the legal moves, a generator and the clocks.
#[derive(Debug)]
pub struct Turn<'a, G: Game> {
    pub(crate) seat: usize,
    pub(crate) view: &'a G::View,
    pub(crate) moves: &'a [G::Move],
    pub(crate) history: &'a [G::Move],
    pub(crate) rng: &'a mut Rng,
    /// In nanoseconds; 0 for no clock.
    pub(crate) move_time: u64,
    pub(crate) time_left: u64,
}

pub(crate) fn clock(nanoseconds: u64) -> Option<Duration> {
    (nanoseconds != 0).then(|| Duration::from_nanos(nanoseconds))
}

impl<'a, G: Game> Turn<'a, G> {
    /// A turn with no clock, for a bot's own tests and trainers.
    pub fn new(
        seat: usize,
        view: &'a G::View,
        moves: &'a [G::Move],
        history: &'a [G::Move],
        rng: &'a mut Rng,
    ) -> Self {
        Self {
            seat,
            view,
            moves,
            history,
            rng,
            move_time: 0,
            time_left: 0,
        }
    }

    /// The player's seat, from 0.
    pub fn seat(&self) -> usize {
        self.seat
    }

    /// All that this seat may know.
    pub fn view(&self) -> &'a G::View {
        self.view
    }

    /// The legal moves: two or more, or in [`win_chances`](crate::Player::win_chances) one or more.
    pub fn moves(&self) -> &'a [G::Move] {
        self.moves
    }

    /// Every move so far, of every seat, if the game [shares them](Game::SHARES_HISTORY).
    pub fn history(&self) -> &'a [G::Move] {
        self.history
    }

    /// This player's generator. A bot that takes all its randomness here repeats exactly.
    pub fn rng(&mut self) -> &mut Rng {
        self.rng
    }

    /// The game, to search on. Where something is hidden, each call draws it anew.
    pub fn game(&mut self) -> G {
        G::from_view(self.view, self.seat, self.history, self.rng)
    }

    /// The CPU time allowed for this move, if the user set `--move-time`.
    pub fn move_time(&self) -> Option<Duration> {
        clock(self.move_time)
    }

    /// The CPU time left for this game, if the user set `--game-time`.
    pub fn time_left(&self) -> Option<Duration> {
        clock(self.time_left)
    }

    /// The index of a legal move, which is what `choose` returns.
    ///
    /// # Panics
    ///
    /// If the move is not legal.
    #[track_caller]
    pub fn index_of(&self, chosen: G::Move) -> usize {
        match self.moves.iter().position(|&legal| legal == chosen) {
            Some(index) => index,
            None => panic!("{chosen} is not a legal move"),
        }
    }

    /// The index of the move with the highest value; the first, if several tie.
    pub fn best_by<V: PartialOrd>(&self, mut value: impl FnMut(G::Move) -> V) -> usize {
        let valued = self.moves.iter().map(|&legal| value(legal)).enumerate();
        let best = valued.reduce(|best, next| if next.1 > best.1 { next } else { best });
        best.map_or(0, |(index, _)| index)
    }
}
