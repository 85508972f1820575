//! What the arena keeps of one game on behalf of a program, which has no rules of its own.

use arena_core::end::Fault;
use bytemuck::Zeroable;
use games::{Game, Phase, Random, Rng};

use super::message::{After, Choice, Listed, Lookahead};
use super::{illegal, index_of};
use crate::bot_side::driver::Decision;

pub struct Player<G: Game> {
    pub seat: usize,
    /// Guesses what the bot cannot know, when it looks ahead.
    pub rng: Rng,
    /// Of the decision in hand.
    pub view: G::View,
    pub moves: Vec<G::Move>,
    pub history: Vec<G::Move>,
}

impl<G: Game> Player<G> {
    pub fn new(seat: usize) -> Self {
        Self {
            seat,
            rng: Rng::from_number(0),
            view: Zeroable::zeroed(),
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

    /// Takes a decision in hand, and gives the moves that were played since the last.
    pub fn face<'a>(&mut self, decision: &Decision<'a>) -> &'a [G::Move] {
        self.view = decision.view::<G>();
        decision.moves::<G>().clone_into(&mut self.moves);
        let new_moves = &decision.history::<G>()[self.history.len()..];
        self.history.extend_from_slice(new_moves);
        new_moves
    }

    pub fn listed_moves(&self) -> Vec<Listed<G::Move>> {
        self.moves.iter().map(Listed::new).collect()
    }

    fn game(&mut self) -> G {
        G::from_view(&self.view, self.seat, &self.history, &mut self.rng)
    }

    /// Where each legal move leads.
    pub fn look_ahead(&mut self) -> Lookahead<G::View> {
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

fn after<G: Game>(mut game: G, legal: G::Move, rng: &mut Rng) -> After<G::View> {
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
        game.resolve(game.sample_chance(rng));
    }
    if let Phase::Move(seat) = game.phase() {
        (after.seat, after.view) = (Some(seat), Some(game.view()));
    }
    after
}
