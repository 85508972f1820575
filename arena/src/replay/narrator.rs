//! Turns the referee's steps into moments: a seat's rolls or draws, with the move that follows.

use games::Game;

use crate::referee::Step;
use crate::review::Evaluator;

/// What one seat did at a stretch.
pub struct Moment<G> {
    pub seat: usize,
    /// From 1. `None` for rolls or draws that no move follows, as in a deal.
    pub turn: Option<u32>,
    /// Such as `rolls 3, plays 2:w-2`.
    pub words: String,
    /// The game in which the seat chose its move, if it had a choice.
    choice: Option<G>,
    pub after: G,
}

impl<G: Game> Moment<G> {
    /// The chance to win that the seat's choice gave away, unless it is too small to show.
    pub fn loss(&self, evaluator: &dyn Evaluator<G>) -> Option<f64> {
        const LEAST_SHOWN: f64 = 0.0005;
        let chance = |game| evaluator.win_chance(game, self.seat);
        let loss = chance(self.choice.as_ref()?) - chance(&self.after);
        (loss >= LEAST_SHOWN).then_some(loss)
    }
}

pub struct Narrator<G> {
    game: G,
    /// The seat whose knowledge limits what is told. `None` is told everything.
    viewer: Option<usize>,
    opening_moves: u32,
    turns: u32,
    /// The seat of the latest step, and its rolls or draws that are not yet told.
    seat: usize,
    chances: Vec<String>,
}

impl<G: Game> Narrator<G> {
    pub fn new(start: &G, opening_moves: u32, viewer: Option<usize>) -> Self {
        Self {
            game: start.clone(),
            viewer,
            opening_moves,
            turns: 0,
            seat: 0,
            chances: Vec::new(),
        }
    }

    /// The game after the steps so far.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Takes a step, and gives the moments that it completes.
    pub fn follow(&mut self, step: Step<G>) -> impl Iterator<Item = Moment<G>> + use<G> {
        let (Step::Chance { seat, .. } | Step::Move { seat, .. } | Step::Pass { seat }) = step;
        let earlier = if seat == self.seat { None } else { self.flush() };
        self.seat = seat;
        let turn = match step {
            Step::Chance { chance, .. } => {
                self.chances.push(self.game.describe_chance(chance, self.viewer));
                self.game.resolve(chance);
                None
            }
            Step::Move { played, .. } => Some(self.play(played)),
            Step::Pass { .. } => {
                self.game.pass();
                Some(self.moment(Some("passes".to_owned()), None))
            }
        };
        earlier.into_iter().chain(turn)
    }

    /// The rolls or draws that no move has followed yet.
    pub fn flush(&mut self) -> Option<Moment<G>> {
        (!self.chances.is_empty()).then(|| self.moment(None, None))
    }

    fn play(&mut self, played: G::Move) -> Moment<G> {
        let is_own = self.viewer.is_none_or(|viewer| viewer == self.seat);
        let (remark, choice) = match self.game.moves().len() {
            _ if self.turns < self.opening_moves => (" (random opening)", None),
            // That another seat had no choice would give away its hand.
            1 if is_own => (" (forced)", None),
            _ => ("", Some(self.game.clone())),
        };
        self.game.play(played);
        self.moment(Some(format!("plays {played}{remark}")), choice)
    }

    fn moment(&mut self, action: Option<String>, choice: Option<G>) -> Moment<G> {
        self.turns += u32::from(action.is_some());
        let turn = action.is_some().then_some(self.turns);
        let mut phrases = condense(&std::mem::take(&mut self.chances));
        phrases.extend(action);
        Moment {
            seat: self.seat,
            turn,
            words: phrases.join(", "),
            choice,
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
