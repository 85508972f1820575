//! The board as 29 integers, and moves as pairs of its indices: the form that course agents use.

use super::route::{self, Leg, Reach};
use super::{BAR, Backgammon, Move, OFF, Side};
use crate::MoveError;

/// The indices of each seat's bar, and of its checkers borne off.
pub(super) const BARS: [usize; 2] = [25, 26];
pub(super) const TRAYS: [usize; 2] = [27, 28];

/// The sign of each seat's checkers, which is also its number as a player.
pub(super) const SIGNS: [i8; 2] = [1, -1];

/// The index of one of a seat's places.
fn index_of(seat: usize, place: u8) -> usize {
    match (place, seat) {
        (OFF, _) => TRAYS[seat],
        (BAR, _) => BARS[seat],
        (point, 0) => point.into(),
        (point, _) => (BAR - point).into(),
    }
}

/// The board with `first` as player 1.
#[inline]
pub(super) fn join(first: &Side, second: &Side) -> [i8; 29] {
    let mut board = [0; 29];
    // Eight points at a time, since a word's bytes can be turned round in one instruction.
    for start in [1, 9, 17] {
        let eight = |side: &Side, start: usize| -> [u8; 8] {
            std::array::from_fn(|point| side.counts()[start + point])
        };
        let opposing = u64::from_le_bytes(eight(second, 18 - start)).to_be_bytes();
        let own = eight(first, start);
        for point in 0..8 {
            board[start + point] = own[point].wrapping_sub(opposing[point]) as i8;
        }
    }
    for (seat, side) in [first, second].into_iter().enumerate() {
        board[BARS[seat]] = SIGNS[seat] * side.count(BAR) as i8;
        board[TRAYS[seat]] = SIGNS[seat] * side.count(OFF) as i8;
    }
    board
}

/// The sides of player 1 and player -1.
pub(super) fn split(board: &[i8; 29]) -> [Side; 2] {
    [0, 1].map(|seat| Side::new(|place| (SIGNS[seat] * board[index_of(seat, place)]).max(0) as u8))
}

impl Backgammon {
    /// The board of position texts and course agents. It is laid out like [`View::board`], but
    /// seat 1 is player 1 whoever moves.
    ///
    /// [`View::board`]: super::View::board
    pub fn course_board(&self) -> [i8; 29] {
        join(&self.sides[0], &self.sides[1])
    }

    /// One of the mover's moves as `(from, to)` indices of the [`course_board`](Self::course_board),
    /// a pair for each die, in an order in which they can be played.
    pub fn course_steps(&self, legal: Move) -> Vec<(i64, i64)> {
        let index = |place| index_of(self.mover(), place) as i64;
        let steps = legal.steps();
        steps
            .map(|step| (index(step.from), index(step.to)))
            .collect()
    }

    /// The legal move that makes these [`course_steps`](Self::course_steps), in any order. They are
    /// the whole turn: up to four for a double. No steps give `None` if the mover has to pass.
    ///
    /// ```
    /// use games::{Chance, Game, Options, backgammon::Backgammon};
    ///
    /// let mut game = Backgammon::new(&Options::default())?;
    /// game.resolve(Chance(31));
    /// let legal = game.move_from_course_steps(&[(6, 5), (8, 5)])?.unwrap();
    /// assert_eq!(game.course_steps(legal), [(8, 5), (6, 5)]);
    /// let error = game.move_from_course_steps(&[(8, 5)]).unwrap_err();
    /// assert!(error.rule.starts_with("skipped die"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn move_from_course_steps(&self, steps: &[(i64, i64)]) -> Result<Option<Move>, MoveError> {
        let seat = self.mover();
        let place = |index: i64| {
            let place = (OFF..=BAR).find(|&place| index_of(seat, place) as i64 == index);
            place.ok_or_else(|| {
                format!(
                    "{index} is not a point from 1 to 24, the mover's bar ({}) or off ({})",
                    BARS[seat], TRAYS[seat]
                )
            })
        };
        let leg = |&(from, to): &(i64, i64)| {
            let (from, to) = (place(from)?, place(to)?);
            Ok(Leg { from, to })
        };
        let legs: Result<Vec<Leg>, String> = steps.iter().map(leg).collect();
        let name = |point| index_of(seat, point) as u8;
        legs.and_then(|legs| route::find_move(self, &legs, Reach::OneDie, &name))
            .map_err(|rule| MoveError::new(&format!("{steps:?}"), rule))
    }
}
