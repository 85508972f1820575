//! Turns the referee's steps into moments: a seat's rolls or draws, with the move that follows.

use std::mem;

use arena_core::rules::Step;
use game_api::position::{Move, Position};

/// What one seat did at a stretch.
pub struct Moment {
    pub seat: usize,
    /// From 1. `None` for rolls or draws that no move follows, as in a deal.
    pub turn: Option<u32>,
    /// Such as `rolls 3, plays 2:w-2`.
    pub words: String,
    /// The game in which the seat chose its move, if it had a choice.
    pub choice: Option<Position>,
    /// The move's text. `None` for a pass, and where there is no turn.
    pub played: Option<String>,
    pub after: Position,
}

pub struct Narrator {
    game: Position,
    /// The seat whose knowledge limits what is told. `None` is told everything.
    viewer: Option<usize>,
    opening_moves: u32,
    /// What is said of each move of the opening.
    opening_remark: &'static str,
    turns: u32,
    /// By seat, the rolls or draws that are not yet told.
    chances: Vec<Vec<String>>,
}

impl Narrator {
    pub fn new(start: &Position, opening_moves: u32, viewer: Option<usize>) -> Self {
        Self {
            game: start.clone(),
            viewer,
            opening_moves,
            opening_remark: " (random opening)",
            turns: 0,
            chances: vec![Vec::new(); start.seats()],
        }
    }

    /// For a game whose opening a person chose, where a run's is random.
    pub fn with_given_opening(self) -> Self {
        Self {
            opening_remark: " (given)",
            ..self
        }
    }

    /// The game after the steps so far.
    pub fn game(&self) -> &Position {
        &self.game
    }

    /// Takes a step, and gives the moments that it completes.
    pub fn follow(&mut self, step: Step) -> Vec<Moment> {
        let (seat, played) = match step {
            Step::Chance { seat, chance } => {
                let words = self.game.describe_chance(chance, self.viewer);
                self.chances[self.game.chance_taker(seat)].push(words);
                self.game.resolve(chance);
                return Vec::new();
            }
            Step::Move { seat, played } => (seat, Some(played)),
            Step::Pass { seat } => (seat, None),
        };
        let mut phrases = condense(&mem::take(&mut self.chances[seat]));
        let mut moments = self.flush();
        let text = played.map(|played| self.game.move_text(played));
        let (action, choice) = self.act(seat, played);
        phrases.push(action);
        self.turns += 1;
        moments.push(Moment {
            turn: Some(self.turns),
            choice,
            played: text,
            ..self.moment(seat, &phrases)
        });
        moments
    }

    /// The rolls or draws that no move has followed yet.
    pub fn flush(&mut self) -> Vec<Moment> {
        let untold = self.chances.iter().enumerate();
        let untold = untold.filter(|(_, chances)| !chances.is_empty());
        let moments = untold.map(|(seat, chances)| self.moment(seat, &condense(chances)));
        let moments = moments.collect();
        self.chances.iter_mut().for_each(Vec::clear);
        moments
    }

    /// Plays a move or passes. Gives that in words, and the game before if the seat had a choice.
    fn act(&mut self, seat: usize, played: Option<Move>) -> (String, Option<Position>) {
        let Some(played) = played else {
            self.game.pass();
            return ("passes".to_owned(), None);
        };
        let (remark, choice) = match self.game.moves().len() {
            _ if self.turns < self.opening_moves => (self.opening_remark, None),
            // To say that another seat had no choice would give away its hand.
            1 if self.viewer.is_none_or(|viewer| viewer == seat) => (" (forced)", None),
            _ => ("", Some(self.game.clone())),
        };
        let text = self.game.move_text(played);
        self.game.play(played);
        (format!("plays {text}{remark}"), choice)
    }

    fn moment(&self, seat: usize, phrases: &[String]) -> Moment {
        Moment {
            seat,
            turn: None,
            words: phrases.join(", "),
            choice: None,
            played: None,
            after: self.game.clone(),
        }
    }
}

/// Joins neighbouring phrases that differ at most in their last word.
fn condense(phrases: &[String]) -> Vec<String> {
    fn split(phrase: &str) -> (&str, &str) {
        phrase.rsplit_once(' ').unwrap_or((phrase, ""))
    }
    let join = |alike: &[String]| match alike {
        [first, rest @ ..] if !rest.is_empty() && rest.iter().all(|other| other == first) => {
            format!("{first} {} times", alike.len())
        }
        _ => {
            let later = alike[1..].iter().map(|phrase| split(phrase).1);
            later.fold(alike[0].clone(), |all, word| all + " " + word)
        }
    };
    let alike = phrases.chunk_by(|a, b| split(a).0 == split(b).0);
    alike.map(join).collect()
}
