//! Quoridor: race a pawn across the board, and lay walls in the other pawn's way.
//!
//! Seat 0 is black, starts on the top row and moves first. Seat 1 is white. A seat always has a
//! pawn move: a pawn without one would be shut in with the other on two cells at most, which
//! cannot hold both goal rows.
//!
//! ```
//! use games::{Game, Options, quoridor::Quoridor};
//!
//! let mut game = Quoridor::new(&Options::default())?;
//! game.play(game.parse_move("e8")?);
//! game.play(game.parse_move("e8h")?);
//! assert_eq!((game.distance(0), game.walls_left(1)), (8, 9));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod draw;
mod grid;
mod maze;
mod moves;
mod pawn;
mod text;
mod walls;

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use crate::{
    Ending, Game, MoveError, OptionError, OptionSpec, Options, Outcome, Phase, Picture, Random,
};
use maze::with_maze;
pub use moves::{Cell, Kind, Move};
pub use walls::Walls;

/// The most cells that a side of the board may have.
pub const MAX_SIZE: u8 = 25;

/// What the seat to move sees, which is everything.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[cfg_attr(feature = "layout-check", derive(abi_stable::StableAbi))]
pub struct View {
    /// Where black's pawn and white's stand. Black heads for row 0, and white for the top row.
    pub pawns: [Cell; 2],
    /// The walls that black and white have in stock.
    pub walls_left: [u8; 2],
    /// The cells along a side of the board.
    pub size: u8,
    /// The walls that each seat began with.
    pub walls_each: u8,
    /// The moves of both seats so far.
    pub moves_played: u32,
    /// The game is drawn once this many moves are played.
    pub max_moves: u32,
    /// The walls on the board.
    pub walls: Walls,
}

/// A game of Quoridor.
///
/// It is a plain value, so to take a move back, keep a copy. With [`set_mover`](Self::set_mover),
/// [`set_walls_left`](Self::set_walls_left) and [`lift_move_limit`](Self::lift_move_limit) it
/// serves as an analysis board, on which moves can be read and played even after a win.
///
/// ```
/// use games::{Game, Options, quoridor::Quoridor};
///
/// let mut board = Quoridor::new(&Options::default())?;
/// board.set_mover(1);
/// board.set_walls_left(1, 0);
/// assert_eq!(board.moves().len(), 3);
/// # Ok::<(), games::OptionError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quoridor {
    view: View,
    mover: u8,
}

impl Quoridor {
    /// The cells along a side of the board.
    #[inline]
    pub fn size(&self) -> u8 {
        self.view.size
    }

    /// The seat that moves next.
    #[inline]
    pub fn mover(&self) -> usize {
        usize::from(self.mover & 1)
    }

    /// Where a seat's pawn stands.
    #[inline]
    pub fn pawn(&self, seat: usize) -> Cell {
        self.view.pawns[seat]
    }

    /// The row on which a seat wins.
    #[inline]
    pub fn goal_row(&self, seat: usize) -> u8 {
        [0, self.size() - 1][seat]
    }

    /// The walls that a seat has in stock.
    #[inline]
    pub fn walls_left(&self, seat: usize) -> u8 {
        self.view.walls_left[seat]
    }

    /// The walls on the board.
    #[inline]
    pub fn walls(&self) -> &Walls {
        &self.view.walls
    }

    /// The moves, of both seats, that remain before the game is drawn.
    #[inline]
    pub fn moves_left(&self) -> u32 {
        self.view.max_moves.saturating_sub(self.view.moves_played)
    }

    /// The fewest steps from a seat's pawn to its goal row, as if the other pawn were not there.
    #[inline]
    pub fn distance(&self, seat: usize) -> u32 {
        self.distance_to_row(self.pawn(seat), self.goal_row(seat))
            .expect("every legal wall leaves a route")
    }

    /// The fewest steps from a cell to a row, as if there were no pawns. `None` if walls part
    /// them, or either is off the board.
    pub fn distance_to_row(&self, from: Cell, row: u8) -> Option<u32> {
        if from.column.max(from.row).max(row) >= self.size() {
            return None;
        }
        with_maze!(self, maze => maze.distance(from, row))
    }

    /// Every wall that would cross one of a seat's shortest routes, legal or not. No other wall
    /// can add to its [`distance`](Self::distance).
    pub fn walls_across_routes(&self, seat: usize) -> Walls {
        with_maze!(self, maze => maze.walls_across_routes(self.pawn(seat), self.goal_row(seat)))
    }

    /// Gives the turn to seat 0 or 1.
    pub fn set_mover(&mut self, seat: usize) {
        self.mover = u8::from(seat != 0);
    }

    /// Sets a seat's stock of walls.
    pub fn set_walls_left(&mut self, seat: usize, walls: u8) {
        self.view.walls_left[seat] = walls;
    }

    /// Puts the move limit out of reach.
    pub fn lift_move_limit(&mut self) {
        self.view.max_moves = u32::MAX;
    }

    #[inline]
    fn has_arrived(&self, seat: usize) -> bool {
        self.pawn(seat).row == self.goal_row(seat)
    }

    fn write_walls(&self, out: &mut [Move]) -> usize {
        with_maze!(self, maze => maze.write_legal_walls(self.view.pawns, out))
    }
}

fn read_size(options: &Options) -> Result<u8, OptionError> {
    let Some(text) = options.get("size") else {
        return Ok(9);
    };
    let playable = |size: &u8| (3..=MAX_SIZE).contains(size) && size % 2 == 1;
    let rule = format!("the size is an odd number from 3 to {MAX_SIZE}");
    let size = text.parse().ok().filter(playable);
    size.ok_or_else(|| OptionError::invalid("size", text, rule))
}

impl Game for Quoridor {
    const NAME: &'static str = "quoridor";
    const SUMMARY: &'static str = "Quoridor: a race of two pawns, with walls to lay in the way";
    const OPTIONS: &'static [OptionSpec] = &[
        OptionSpec::new("size", "9", "cells along a side: odd, 3 to 25"),
        OptionSpec::new(
            "walls",
            "10 on 9x9",
            "walls a seat, 0 to 255; by default (7 x size - 23) / 4",
        ),
        OptionSpec::new(
            "max-moves",
            "4 x size x size",
            "moves, of both seats, after which the game is drawn",
        ),
    ];
    const HAS_CHANCE: bool = false;
    const SHARES_HISTORY: bool = true;
    const MAX_MOVES: usize = pawn::MOST_MOVES + 2 * (MAX_SIZE as usize - 1).pow(2);
    const CODE_BITS: u32 = 11;

    type View = View;
    type Move = Move;

    fn new(options: &Options) -> Result<Self, OptionError> {
        options.allow_specs(Self::OPTIONS)?;
        let size = read_size(options)?;
        let walls = options.number("walls", 0..=u8::MAX)?;
        let walls = walls.unwrap_or((7 * size).saturating_sub(23) / 4);
        let max_moves = options.number("max-moves", 1..=u32::MAX)?;
        let view = View {
            pawns: [size - 1, 0].map(|row| Cell::new(size / 2, row)),
            walls_left: [walls; 2],
            size,
            walls_each: walls,
            moves_played: 0,
            max_moves: max_moves.unwrap_or(4 * u32::from(size).pow(2)),
            walls: Walls::default(),
        };
        Ok(Self { view, mover: 0 })
    }

    fn options(&self) -> Options {
        Options::default()
            .with("size", self.size())
            .with("walls", self.view.walls_each)
            .with("max-moves", self.view.max_moves)
    }

    /// A move each, but fewer where two could end the game.
    #[inline]
    fn may_end_soon(&self) -> bool {
        // A jump takes a pawn two rows on.
        let is_near = |seat| self.pawn(seat).row.abs_diff(self.goal_row(seat)) <= 2;
        self.moves_left() <= 2 || is_near(0) || is_near(1)
    }

    fn opening_moves(&self) -> u32 {
        let usual = if self.size() == 3 { 1 } else { 2 };
        self.moves_left().saturating_sub(1).min(usual)
    }

    #[inline]
    fn phase(&self) -> Phase {
        match self.has_arrived(0) | self.has_arrived(1) | (self.moves_left() == 0) {
            true => Phase::Over,
            false => Phase::Move(self.mover()),
        }
    }

    #[inline]
    fn write_moves(&self, out: &mut [Move]) -> usize {
        let steps = pawn::write_moves(self, out);
        match self.walls_left(self.mover()) {
            0 => steps,
            _ => steps + self.write_walls(&mut out[steps..]),
        }
    }

    #[inline]
    fn play(&mut self, legal: Move) {
        let mover = self.mover();
        if legal.kind() == Kind::Pawn {
            self.view.pawns[mover] = legal.cell();
        } else {
            self.view.walls.insert(legal);
            self.view.walls_left[mover] -= 1;
        }
        self.view.moves_played += 1;
        self.mover ^= 1;
    }

    #[inline]
    fn view(&self) -> View {
        self.view
    }

    fn from_view(view: &View, seat: usize, _: &[Move], _: &mut impl Random) -> Self {
        Self {
            view: *view,
            mover: seat as u8,
        }
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        match (0..2).find(|&seat| self.has_arrived(seat)) {
            Some(seat) => Some(Outcome::win(seat, Ending::Normal)),
            None => (self.moves_left() == 0).then(|| Outcome::shared(0b11, Ending::MoveLimit)),
        }
    }

    #[inline]
    fn points(&self, seat: usize) -> i32 {
        self.has_arrived(seat).into()
    }

    #[inline]
    fn encode(legal: Move) -> u32 {
        let (cell, side) = (legal.cell(), u32::from(MAX_SIZE));
        (legal.kind() as u32 * side + u32::from(cell.row)) * side + u32::from(cell.column)
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        text::parse_move(self, text).map_err(|rule| MoveError::new(text, rule))
    }

    fn draw(&self, _: Option<usize>) -> String {
        draw::terminal(self)
    }

    fn picture(&self) -> Picture {
        draw::picture(self)
    }
}
