//! The board of an engine, on which either colour moves at any time and moves can be taken back.

use games::quoridor::{Kind, Move, Quoridor};
use games::{Game, Options};

use super::command::Refusal;

/// What a move changed.
struct Past {
    before: Quoridor,
    winner: Option<usize>,
}

pub struct Board {
    /// The empty board that `now` grew from.
    start: Quoridor,
    now: Quoridor,
    /// The first seat to have reached its goal.
    winner: Option<usize>,
    moves: Vec<Move>,
    /// One for each of `moves`.
    past: Vec<Past>,
}

impl Board {
    pub fn new(size: usize, stocks: [u8; 2]) -> Result<Self, Refusal> {
        let walls = stocks[0].max(stocks[1]);
        let options = Options::default().with("size", size).with("walls", walls);
        let mut start = Quoridor::new(&options).map_err(|_| Refusal::UnacceptableSize)?;
        start.lift_move_limit();
        let mut board = Self {
            start,
            now: start,
            winner: None,
            moves: Vec::new(),
            past: Vec::new(),
        };
        board.set_stocks(stocks);
        Ok(board)
    }

    /// The game at its start, which holds the options.
    pub fn start(&self) -> &Quoridor {
        &self.start
    }

    pub fn now(&self) -> &Quoridor {
        &self.now
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn winner(&self) -> Option<usize> {
        self.winner
    }

    pub fn stocks(&self) -> [u8; 2] {
        [0, 1].map(|seat| self.now.walls_left(seat))
    }

    fn set_stocks(&mut self, stocks: [u8; 2]) {
        (0..2).for_each(|seat| self.now.set_walls_left(seat, stocks[seat]));
    }

    /// Before the first move, this also sets the game's `walls` option.
    pub fn set_walls(&mut self, count: usize) -> Result<(), Refusal> {
        let stocks = [u8::try_from(count).map_err(|_| Refusal::TooManyWalls)?; 2];
        match self.moves[..] {
            [] => *self = Self::new(self.now.size().into(), stocks)?,
            _ => self.set_stocks(stocks),
        }
        Ok(())
    }

    /// The game, with this seat to move.
    pub fn turn_of(&self, seat: usize) -> Quoridor {
        let mut game = self.now;
        game.set_mover(seat);
        game
    }

    pub fn play(&mut self, seat: usize, legal: Move) {
        let (before, winner) = (self.turn_of(seat), self.winner);
        self.past.push(Past { before, winner });
        self.moves.push(legal);
        self.now = before;
        self.now.play(legal);
        let has_arrived = self.now.pawn(seat).row == self.now.goal_row(seat);
        self.winner = winner.or(has_arrived.then_some(seat));
    }

    /// Walls go back to the stocks as they are now, which `walls` may have changed since.
    pub fn undo(&mut self, count: usize) -> Result<(), Refusal> {
        let kept = (self.moves.len().checked_sub(count)).ok_or(Refusal::CannotUndo)?;
        let mut stocks = self.stocks();
        for (past, played) in self.past.drain(kept..).zip(self.moves.drain(kept..)).rev() {
            let stock = &mut stocks[past.before.mover()];
            *stock = stock.saturating_add(u8::from(played.kind() != Kind::Pawn));
            (self.now, self.winner) = (past.before, past.winner);
        }
        self.set_stocks(stocks);
        Ok(())
    }
}
