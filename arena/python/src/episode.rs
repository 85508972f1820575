//! One game of an agent against a bot.

use arena_core::rules::Step;
use arena_encoding::Turn;
use games::{Game, MoveList, Phase, Random, Rng};

/// One game in progress.
pub struct Episode<G: Game> {
    pub game: G,
    pub rng: Rng,
    pub seat: usize,
    /// Tells this game from the earlier ones in its place.
    pub number: u64,
    /// The moves so far, if the game shares them.
    pub history: Vec<G::Move>,
    /// Every step so far, if the opponent wants to be told of them.
    pub steps: Option<Vec<Step<G>>>,
    pub opening_left: u32,
    /// How many games in a row have ended before the agent's first move. 0 once it has moved.
    pub unplayed: u32,
    /// The legal moves of the seat to move.
    pub moves: Vec<G::Move>,
    /// What the agent saw last.
    pub view: G::View,
    /// The agent's actions in this turn.
    pub actions: Vec<u32>,
}

impl<G: Game> Episode<G> {
    pub fn turn(&self) -> Turn<'_> {
        Turn {
            actions: &self.actions,
            ..Turn::new::<G>(self.seat, &self.view, &self.moves)
        }
    }

    pub fn is_over(&self) -> bool {
        self.game.phase() == Phase::Over
    }

    fn note(&mut self, step: Step<G>) {
        if let Some(steps) = &mut self.steps {
            steps.push(step);
        }
    }

    pub fn play(&mut self, seat: usize, legal: G::Move) {
        self.note(Step::Move {
            seat,
            played: legal,
        });
        self.game.play(legal);
        if G::info().shares_history {
            self.history.push(legal);
        }
    }

    /// Plays on until the agent has a move, the opponent has a choice, or the game is over.
    pub fn play_forced(&mut self, room: &mut MoveList<G>) -> Phase {
        loop {
            match self.game.phase() {
                Phase::Over => return Phase::Over,
                Phase::Chance(seat) => {
                    let chance = self.game.sample_chance(&mut self.rng);
                    self.note(Step::Chance { seat, chance });
                    self.game.resolve(chance);
                }
                Phase::Move(seat) => match &*room.fill(&self.game) {
                    [] => {
                        self.note(Step::Pass { seat });
                        self.game.pass();
                    }
                    moves if self.opening_left > 0 => {
                        self.opening_left -= 1;
                        let index = self.rng.below(moves.len());
                        self.play(seat, moves[index]);
                    }
                    &[only] if seat != self.seat => self.play(seat, only),
                    moves => {
                        self.moves.clear();
                        self.moves.extend_from_slice(moves);
                        return Phase::Move(seat);
                    }
                },
            }
        }
    }
}
