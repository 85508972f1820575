//! What the arena keeps of one game on behalf of a program, which has no rules of its own.

use arena_core::end::Fault;
use game_api::position::{Move, Position};
use games::{Phase, Random, Rng};

use super::message::{After, Choice, Lookahead, json, listed};
use super::{illegal, index_of};
use crate::bot_side::driver::Decision;

pub struct Player {
    /// The game at its start.
    pub start: Position,
    pub seat: usize,
    /// Guesses what the bot cannot know, when it looks ahead.
    pub rng: Rng,
    /// Of the decision in hand.
    pub view: Vec<u8>,
    pub moves: Vec<Move>,
    pub history: Vec<Move>,
}

impl Player {
    pub fn new(start: Position, seat: usize) -> Self {
        Self {
            start,
            seat,
            rng: Rng::from_number(0),
            view: Vec::new(),
            moves: Vec::new(),
            history: Vec::new(),
        }
    }

    /// Begins a game, and gives the seed that the program is told.
    pub fn start(&mut self, seed: &[u8; 32]) -> u64 {
        self.rng = Rng::from_seed(*seed);
        self.history.clear();
        // 53 bits, which a language whose numbers are doubles still reads exactly.
        u64::from(self.rng.bits(21)) << 32 | u64::from(self.rng.bits(32))
    }

    /// Takes a decision in hand, and gives the text of the moves that were played since the last.
    pub fn face(&mut self, decision: &Decision) -> Vec<String> {
        let ([view, moves, history], known) = (decision.packed(), self.history.len());
        view.clone_into(&mut self.view);
        self.moves = self.start.unpack(moves);
        (self.history).extend(
            self.start
                .unpack(&history[known * self.start.move_size()..]),
        );
        let new_moves = self.history[known..].iter();
        new_moves
            .map(|&played| self.start.move_text(played))
            .collect()
    }

    pub fn view_json(&self) -> String {
        self.start.view_json(&self.view)
    }

    pub fn listed_moves(&self) -> impl Iterator<Item = String> {
        self.moves.iter().map(|&legal| listed(&self.start, legal))
    }

    fn game(&mut self) -> Position {
        (self.start).guess(&self.view, self.seat, &self.history, &mut self.rng)
    }

    /// Where each legal move leads.
    pub fn look_ahead(&mut self) -> Lookahead {
        let game = self.game();
        let play = |&legal| after(game.clone(), legal, &mut self.rng);
        Lookahead {
            after: self.moves.iter().map(play).collect(),
        }
    }

    /// The index of the move that a final answer names.
    pub fn index_of(&mut self, choice: Choice) -> Result<u32, Fault> {
        match choice {
            Choice::Index(index) => Ok(index),
            Choice::Text(text) => {
                let chosen = self.game().parse_move(&text);
                index_of(&self.moves, chosen)
            }
            Choice::AskAfter => Err(illegal("asked for `after` twice in one turn")),
        }
    }
}

fn after(mut game: Position, legal: Move, rng: &mut Rng) -> After {
    game.play(legal);
    let seats = 0..game.seats();
    let mut after = After {
        position: game.position(),
        points: seats.clone().map(|seat| game.points(seat)).collect(),
        scores: (game.outcome()).map(|outcome| seats.map(|seat| outcome.score(seat)).collect()),
        seat: None,
        view: None,
    };
    while let Phase::Chance(_) = game.phase() {
        let chance = game.sample_chance(rng);
        game.resolve(chance);
    }
    if let Phase::Move(seat) = game.phase() {
        (after.seat, after.view) = (Some(seat), Some(json(game.view_json(&game.view()))));
    }
    after
}
