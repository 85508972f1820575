//! A position of any game with its legal moves, behind one trait.

use std::cell::RefCell;

use arena_encoding::{Encoder, view_bytes};
use games::{Chance, Game, Options, Outcome, Phase, Rng};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// After this many rolls and passes in a row, nobody will ever move. Only a position that was set
/// up by hand can be so, and it is left waiting for a roll.
const MAX_STEPS_WITHOUT_MOVE: usize = 100_000;

/// What takes a game from one position to the next.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// A legal move.
    Play {
        /// The move's code, which stays the same from one release to the next.
        code: u32,
        /// Whether the dice are then rolled, until a seat can move.
        roll: bool,
    },
    /// One result of a roll or a draw.
    Resolve(u16),
    /// The dice, until a seat can move.
    Roll,
    /// What the seat to move cannot see is drawn anew from this seed, and so are the dice.
    Sample(u64),
}

/// A position that never changes. Methods that take an index panic if no legal move has it.
pub trait Position: Send + Sync {
    fn phase(&self) -> Phase;
    /// The seat that moves, or takes the roll or draw.
    fn seat(&self) -> Option<usize>;
    fn seats(&self) -> usize;
    fn options(&self) -> Options;
    fn points(&self, seat: usize) -> i32;
    fn outcome(&self) -> Option<Outcome>;

    fn move_count(&self) -> usize;
    fn move_bytes(&self) -> &[u8];
    fn move_code(&self, index: usize) -> u32;
    fn move_text(&self, index: usize) -> String;
    fn move_json(&self, index: usize) -> String;
    /// The index of the legal move that a text names.
    fn parse_move(&self, text: &str) -> Result<usize>;

    /// Each possible result of the roll or draw, with its probability.
    fn chances(&self) -> Vec<(Chance, f64)>;
    fn chance_text(&self, chance: Chance) -> String;

    /// The next position, or `None` if the event cannot happen here.
    fn after(&self, event: Event, dice: &mut Rng) -> Option<Box<dyn Position>>;

    fn view_bytes(&self, encoder: &Encoder, seat: usize) -> Option<Vec<u8>>;
    /// What a seat sees once it has made a legal move, before any roll or draw.
    fn view_bytes_after(&self, encoder: &Encoder, seat: usize, index: usize) -> Option<Vec<u8>>;
    fn view_json(&self, encoder: &Encoder, seat: usize) -> Option<String>;
    fn text(&self) -> Option<String>;
    fn draw(&self, viewer: Option<usize>) -> String;
    fn svg(&self) -> String;
}

struct Typed<G: Game> {
    game: G,
    moves: Vec<G::Move>,
}

/// The position once every forced pass is made, and the dice are rolled if they are given.
pub fn settle<G: Game>(mut game: G, mut dice: Option<&mut Rng>) -> Box<dyn Position> {
    let mut moves = Vec::new();
    for _ in 0..MAX_STEPS_WITHOUT_MOVE {
        match (game.phase(), dice.as_deref_mut()) {
            (Phase::Chance(_), Some(dice)) => game.resolve(game.sample_chance(dice)),
            (Phase::Chance(_), None) | (Phase::Over, _) => break,
            (Phase::Move(_), _) => {}
        }
        if let Phase::Move(_) = game.phase() {
            moves = legal_moves(&game);
            if !moves.is_empty() {
                break;
            }
            game.pass();
        }
    }
    Box::new(Typed { game, moves })
}

/// Like [`Game::moves`], without clearing room for the most moves each time.
fn legal_moves<G: Game>(game: &G) -> Vec<G::Move> {
    thread_local!(static ROOM: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) });
    ROOM.with_borrow_mut(|words| {
        let bytes = G::info().max_moves * size_of::<G::Move>();
        words.resize(words.len().max(bytes.div_ceil(size_of::<u64>())), 0);
        let room: &mut [u8] = bytemuck::cast_slice_mut(words);
        let room = bytemuck::cast_slice_mut(&mut room[..bytes]);
        let count = game.write_moves(room);
        room[..count].to_vec()
    })
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("views and moves are plain data")
}

impl<G: Game> Position for Typed<G> {
    fn phase(&self) -> Phase {
        self.game.phase()
    }

    fn seat(&self) -> Option<usize> {
        match self.game.phase() {
            Phase::Move(seat) => Some(seat),
            Phase::Chance(dice_seat) => Some(self.game.chance_taker(dice_seat)),
            Phase::Over => None,
        }
    }

    fn seats(&self) -> usize {
        self.game.seats()
    }

    fn options(&self) -> Options {
        self.game.options()
    }

    fn points(&self, seat: usize) -> i32 {
        self.game.points(seat)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome()
    }

    fn move_count(&self) -> usize {
        self.moves.len()
    }

    fn move_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.moves)
    }

    fn move_code(&self, index: usize) -> u32 {
        G::encode(self.moves[index])
    }

    fn move_text(&self, index: usize) -> String {
        self.moves[index].to_string()
    }

    fn move_json(&self, index: usize) -> String {
        json(&self.moves[index])
    }

    fn parse_move(&self, text: &str) -> Result<usize> {
        let wanted = self.game.parse_move(text)?;
        let index = self.moves.iter().position(|&legal| legal == wanted);
        index.ok_or_else(|| Error::Value(format!("`{text}` is not among the legal moves")))
    }

    fn chances(&self) -> Vec<(Chance, f64)> {
        let mut chances = Vec::new();
        if let Phase::Chance(_) = self.game.phase() {
            let visit = |chance, probability| chances.push((chance, probability));
            self.game.for_each_chance(visit);
        }
        chances
    }

    fn chance_text(&self, chance: Chance) -> String {
        self.game.describe_chance(chance, None)
    }

    fn after(&self, event: Event, dice: &mut Rng) -> Option<Box<dyn Position>> {
        let mut game = self.game.clone();
        let rolls = match event {
            Event::Play { code, roll } => {
                game.play(*self.moves.iter().find(|&&legal| G::encode(legal) == code)?);
                roll
            }
            Event::Resolve(number) => {
                let mut possible = self.chances().into_iter();
                game.resolve(possible.find(|(chance, _)| chance.0 == number)?.0);
                false
            }
            Event::Roll => true,
            Event::Sample(seed) => {
                let Phase::Move(seat) = game.phase() else {
                    return None;
                };
                *dice = Rng::from_number(seed);
                // A game that shares its history hides nothing.
                if !G::info().shares_history {
                    game = G::from_view(&game.view(), seat, &[], dice);
                }
                false
            }
        };
        Some(settle(game, rolls.then_some(dice)))
    }

    fn view_bytes(&self, encoder: &Encoder, seat: usize) -> Option<Vec<u8>> {
        Some(view_bytes::<G>(&encoder.view(&self.game, seat)?).to_vec())
    }

    fn view_bytes_after(&self, encoder: &Encoder, seat: usize, index: usize) -> Option<Vec<u8>> {
        let mut game = self.game.clone();
        game.play(self.moves[index]);
        Some(view_bytes::<G>(&encoder.view(&game, seat)?).to_vec())
    }

    fn view_json(&self, encoder: &Encoder, seat: usize) -> Option<String> {
        Some(json(&encoder.view(&self.game, seat)?))
    }

    fn text(&self) -> Option<String> {
        self.game.position()
    }

    fn draw(&self, viewer: Option<usize>) -> String {
        self.game.draw(viewer)
    }

    fn svg(&self) -> String {
        self.game.picture().to_svg()
    }
}
