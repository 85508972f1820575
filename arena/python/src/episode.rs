//! One game of an environment.

use arena_core::rules::Step;
use arena_encoding::Turn;
use game_api::position::{Move, Playable};
use games::{Phase, Random, Rng};
use serde::{Deserialize, Serialize};

/// A share of the win as a reward: 1 for a win alone, and 0 for an equal share.
pub fn reward(score: f64, seats: usize) -> f32 {
    let seats = seats as f64;
    ((score * seats - 1.0) / (seats - 1.0)) as f32
}

/// All that is needed to play a game again up to where it is.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    pub seed: u64,
    /// Tells this game from the earlier ones in its place.
    pub number: u64,
    /// The index of each move that the agent or the opponent was asked for.
    pub choices: Vec<u32>,
    /// The agent's actions in this turn.
    pub actions: Vec<u32>,
    /// Whether the agent has lost by an illegal action.
    pub is_forfeited: bool,
}

/// What a game draws random numbers for. Their seeds are hashed, so none tells of another.
pub enum Stream {
    /// The seat, the opponent, the opening and the dice.
    Deal,
    /// The seed of the bot's player in a seat.
    Player(usize),
    /// What a policy is given after so many actions.
    Policy(usize),
}

/// One game in progress.
pub struct Episode<G: Playable> {
    pub game: G,
    pub progress: Progress,
    pub rng: Rng,
    /// The agent's seat. In self-play, the last that it was asked to move for.
    pub seat: usize,
    /// Which opponent has the other seats. There is none in self-play.
    pub opponent: Option<usize>,
    /// A bit for each seat in which the opponent has been asked.
    pub asked_seats: u32,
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
}

impl<G: Playable> Episode<G> {
    /// A place for games, of which the first is still to be dealt.
    pub fn new(start: &G, seed: u64, number: u64) -> Self {
        Self {
            game: start.clone(),
            progress: Progress {
                seed,
                number,
                ..Progress::default()
            },
            rng: Rng::from_number(0),
            seat: 0,
            opponent: None,
            asked_seats: 0,
            history: Vec::new(),
            steps: None,
            opening_left: 0,
            unplayed: 0,
            moves: Vec::new(),
            view: vec![0; start.info().view_size],
        }
    }

    pub fn stream(&self, stream: Stream) -> Rng {
        let (kind, index) = match stream {
            Stream::Deal => (0, 0),
            Stream::Player(seat) => (1, seat),
            Stream::Policy(actions) => (2, actions),
        };
        let words = [self.progress.seed, self.progress.number, kind, index as u64];
        Rng::from_seed(blake3::hash(words.map(u64::to_le_bytes).as_flattened()).into())
    }

    fn is_agent(&self, seat: usize) -> bool {
        self.opponent.is_none() || seat == self.seat
    }

    /// A seat's reward, which is 0 while the game goes on.
    pub fn reward(&self, seat: usize) -> f32 {
        let seats = self.game.seats();
        match (self.progress.is_forfeited, self.game.outcome()) {
            (true, _) if seat == self.seat => reward(0.0, seats),
            (true, _) => reward(1.0 / (seats - 1) as f64, seats),
            (false, outcome) => outcome.map_or(0.0, |end| reward(end.score(seat), seats)),
        }
    }

    /// Makes the seat to move the agent's, and shows it its view.
    pub fn begin_turn(&mut self, seat: usize) {
        if self.game.has_long_views() {
            self.view = self.game.long_view(seat, true);
        } else {
            self.game.write_view(&mut self.view);
        }
        (self.seat, self.unplayed) = (seat, 0);
    }

    /// Plays the legal move that the agent or the opponent has chosen.
    pub fn choose(&mut self, seat: usize, index: usize) {
        self.progress.choices.push(index as u32);
        self.play(seat, self.moves[index]);
    }

    pub fn turn(&self) -> Turn<'_> {
        Turn {
            seat: self.seat,
            view: &self.view,
            moves: bytemuck::cast_slice(&self.moves),
            actions: &self.progress.actions,
        }
    }

    pub fn is_over(&self) -> bool {
        self.progress.is_forfeited || self.game.phase() == Phase::Over
    }

    fn note(&mut self, step: Step) {
        if let Some(steps) = &mut self.steps {
            steps.push(step);
        }
    }

    fn play(&mut self, seat: usize, legal: G::Packed) {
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
                    &[only] if !self.is_agent(seat) => self.play(seat, only),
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
