//! What the arena keeps of one game on behalf of a program, which has no rules of its own.

use arena_core::end::Fault;
use game_api::position::{Move, Position, find_text};
use games::{MoveError, Phase, Random, Rng};
use serde::Deserialize;

use super::message::{After, Choice, Json, Lookahead, json, listed};
use super::{illegal, index_of};
use crate::bot_side::driver::Decision;

/// The parts of a long view that go to the bot.
#[derive(Default, Deserialize)]
pub struct Told {
    view: Json,
    moves: Vec<Json>,
    /// The steps so far, if the game hides nothing.
    pub path: Option<Json>,
}

#[derive(Deserialize)]
struct Named {
    text: String,
}

pub struct Player {
    /// The game at its start, unless it is in Python.
    pub rules: Option<Position>,
    pub seat: usize,
    /// Guesses what the bot cannot know, when it looks ahead.
    pub rng: Rng,
    /// Of the decision in hand.
    pub view: Vec<u8>,
    pub moves: Vec<Move>,
    pub history: Vec<Move>,
    /// What the view says, if there are no rules to read it.
    pub told: Told,
}

impl Player {
    pub fn new(rules: Option<Position>, seat: usize) -> Self {
        Self {
            rules,
            told: Told::default(),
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
        let Some(rules) = &self.rules else {
            self.told = serde_json::from_slice(view).expect("the referee wrote it");
            self.moves = (0..self.told.moves.len() as u64).map(Move).collect();
            return Vec::new();
        };
        self.moves = rules.unpack(moves);
        (self.history).extend(rules.unpack(&history[known * rules.move_size()..]));
        let new_moves = self.history[known..].iter();
        new_moves.map(|&played| rules.move_text(played)).collect()
    }

    pub fn view_json(&self) -> String {
        (self.rules.as_ref()).map_or_else(
            || self.told.view.to_string(),
            |rules| rules.view_json(&self.view),
        )
    }

    pub fn listed_moves(&self) -> impl Iterator<Item = String> {
        self.moves.iter().map(|&legal| match &self.rules {
            Some(rules) => listed(&rules.move_text(legal), &rules.move_json(legal)),
            None => self.told.moves[legal.0 as usize].to_string(),
        })
    }

    /// The legal moves as an encoding takes them.
    pub fn packed_moves(&self) -> Vec<u8> {
        (self.rules.as_ref()).map_or_else(Vec::new, |rules| rules.pack(&self.moves))
    }

    fn game(&mut self) -> Option<Position> {
        let rules = self.rules.as_ref()?;
        Some(rules.guess(&self.view, self.seat, &self.history, &mut self.rng))
    }

    /// Where each legal move leads.
    pub fn look_ahead(&mut self) -> Result<Lookahead, Fault> {
        let game = self.game().ok_or_else(|| {
            illegal("asked for `after`, which a game in Python gives only to Python bots")
        })?;
        let play = |&legal| after(game.clone(), legal, &mut self.rng);
        Ok(Lookahead {
            after: self.moves.iter().map(play).collect(),
        })
    }

    /// The index of the move that a final answer names.
    pub fn index_of(&mut self, choice: Choice) -> Result<u32, Fault> {
        match choice {
            Choice::Index(index) => Ok(index),
            Choice::Text(text) => {
                let chosen = match self.game() {
                    Some(game) => game.parse_move(&text),
                    None => self.told.find(&text),
                };
                index_of(&self.moves, chosen)
            }
            Choice::AskAfter => Err(illegal("asked for `after` twice in one turn")),
        }
    }
}

impl Told {
    fn find(&self, text: &str) -> Result<Move, MoveError> {
        let read = |listed: &Json| serde_json::from_str(listed.get()).map(|Named { text }| text);
        let texts: Vec<String> = self.moves.iter().flat_map(read).collect();
        let found = find_text(&texts, text).map(|index| Move(index as u64));
        found.ok_or_else(|| MoveError::new(text, "it is not among the legal moves"))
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
