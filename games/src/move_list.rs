//! Reusable room for a turn's legal moves.

use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

use crate::{Game, Phase};

/// A list of moves that allocates once and can be filled again and again.
///
/// ```
/// use games::{Game, MoveList, Options, ur::Ur};
///
/// let game = Ur::new(&Options::default())?.with_position("w,w,5/w,w,w/2")?;
/// let mut moves = MoveList::new();
/// assert_eq!(moves.fill(&game).len(), 3);
/// assert_eq!(moves.fill_distinct(&game).len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct MoveList<G: Game> {
    room: Box<[G::Move]>,
    len: usize,
}

impl<G: Game> MoveList<G> {
    /// An empty list.
    pub fn new() -> Self {
        Self {
            room: vec![G::Move::zeroed(); G::info().max_moves].into(),
            len: 0,
        }
    }

    /// Replaces the content with the game's legal moves; none unless a seat is to move.
    #[inline]
    pub fn fill(&mut self, game: &G) -> &mut [G::Move] {
        self.fill_by(game, G::write_moves)
    }

    /// Like [`fill`](Self::fill), but keeps only the first of the moves that have the same effect.
    #[inline]
    pub fn fill_distinct(&mut self, game: &G) -> &mut [G::Move] {
        self.fill_by(game, G::write_distinct_moves)
    }

    #[inline]
    fn fill_by(&mut self, game: &G, write: impl Fn(&G, &mut [G::Move]) -> usize) -> &mut [G::Move] {
        self.len = match game.phase() {
            Phase::Move(_) => write(game, &mut self.room),
            Phase::Chance(_) | Phase::Over => 0,
        };
        self
    }
}

impl<G: Game> Default for MoveList<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> Deref for MoveList<G> {
    type Target = [G::Move];

    #[inline]
    fn deref(&self) -> &[G::Move] {
        &self.room[..self.len]
    }
}

impl<G: Game> DerefMut for MoveList<G> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [G::Move] {
        &mut self.room[..self.len]
    }
}
