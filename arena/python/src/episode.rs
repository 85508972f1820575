//! One game of an agent against a bot.

use arena_core::rules::Step;
use arena_encoding::Turn;
use game_api::position::{Move, Playable};
use games::{Phase, Random, Rng};

/// One game in progress.
pub struct Episode<G: Playable> {
    pub game: G,
    pub rng: Rng,
    pub seat: usize,
    /// Tells this game from the earlier ones in its place.
    pub number: u64,
    /// The moves so far, if the game shares them.
    pub history: Vec<G::Packed>,
    /// Every step so far, if the opponent wants to be told of them.
    pub steps: Option<Vec<Step>>,
    pub opening_left: u32,
    /// How many games in a row have ended before the agent's first move. 0 once it has moved.
    pub unplayed: u32,
    /// The legal moves of the seat to move.
    pub moves: Vec<G::Packed>,
    /// What the agent saw last.
    pub view: Vec<u8>,
    /// The agent's actions in this turn.
    pub actions: Vec<u32>,
}

impl<G: Playable> Episode<G> {
    pub fn turn(&self) -> Turn<'_> {
        Turn {
            seat: self.seat,
            view: &self.view,
            moves: bytemuck::cast_slice(&self.moves),
            actions: &self.actions,
        }
    }

    pub fn is_over(&self) -> bool {
        self.game.phase() == Phase::Over
    }

    fn note(&mut self, step: Step) {
        if let Some(steps) = &mut self.steps {
            steps.push(step);
        }
    }

    pub fn play(&mut self, seat: usize, legal: G::Packed) {
        self.note(Step::Move {
            seat,
            played: Move::of(legal),
        });
        self.game.play_packed(legal);
        if self.game.info().shares_history {
            self.history.push(legal);
        }
    }

    /// Plays on until the agent has a move, the opponent has a choice, or the game is over.
    pub fn play_forced(&mut self, room: &mut [G::Packed]) -> Phase {
        loop {
            match self.game.phase() {
                Phase::Over => return Phase::Over,
                Phase::Chance(seat) => {
                    let chance = self.game.roll(&mut self.rng);
                    self.note(Step::Chance { seat, chance });
                    self.game.resolve(chance);
                }
                Phase::Move(seat) => match legal_moves(&self.game, room) {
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

fn legal_moves<'a, G: Playable>(game: &G, room: &'a mut [G::Packed]) -> &'a [G::Packed] {
    let count = game.write_packed(room);
    &room[..count]
}
