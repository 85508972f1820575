//! A game in progress as the person who plays it may see it, for the site's `by_hand.js`.

use arena_game_loader::PythonGame;
use game_api::position::{Move, Position};
use games::{Paint, Picture, Rng, Spot};
use serde::Serialize;

use super::shapes::{Shapes, Stroke, strokes};

/// How many ways to fill in what a seat cannot see must look alike.
const GUESSES: usize = 8;

/// The board, the legal moves with the board after each, and what has happened so far.
#[derive(Default, Serialize)]
pub struct Table {
    /// From 1. It rises each time that the table is shown.
    pub step: u64,
    /// Who sits in each seat, in words.
    pub seats: Vec<String>,
    /// A line for each turn so far.
    pub told: Vec<String>,
    /// Once the game is over.
    pub result: Option<String>,
    size: (i32, i32),
    shapes: Shapes,
    board: Vec<usize>,
    spots: Vec<Spot>,
    moves: Vec<Choice>,
}

#[derive(Serialize)]
struct Choice {
    text: String,
    /// Drawn from the board.
    draw: Vec<Stroke>,
}

impl Table {
    /// What `seat` may see when it is to move. `history` is every move so far.
    pub fn at_turn(game: &Position, seat: usize, history: &[Move]) -> Self {
        let (picture, drawn) = match game.downcast::<PythonGame>() {
            Some(game) => (game.picture_for(Some(seat)), None),
            None => match stand_in(game, seat, history) {
                Some(game) => (game.picture().seen_by(seat), Some(game)),
                None => (text_picture(&game.draw(Some(seat))), None),
            },
        };
        let mut table = Self::of(&picture);
        for legal in game.moves() {
            let after = drawn
                .as_ref()
                .map(|game| game.after(legal).picture().seen_by(seat));
            let after = table
                .shapes
                .number(after.as_ref().unwrap_or(&picture).elements());
            table.moves.push(Choice {
                text: game.move_text(legal),
                draw: strokes(&table.board, &after),
            });
        }
        table
    }

    /// A game that has ended or was forfeited, with nothing hidden.
    pub fn at_end(game: &Position, result: String) -> Self {
        Self {
            result: Some(result),
            ..Self::of(&game.picture())
        }
    }

    fn of(picture: &Picture) -> Self {
        let mut shapes = Shapes::default();
        Self {
            size: picture.size(),
            board: shapes.number(picture.elements()),
            spots: picture.spots().to_vec(),
            shapes,
            ..Self::default()
        }
    }
}

/// A game that is made from the seat's view alone, so that its picture can give no secret away.
/// There is none if that picture would show what was made up.
fn stand_in(game: &Position, seat: usize, history: &[Move]) -> Option<Position> {
    let history = if game.info().shares_history {
        history
    } else {
        &[]
    };
    let (view, mut rng) = (game.view(), Rng::from_number(0));
    let mut guess = || game.guess(&view, seat, history, &mut rng);
    let first = guess();
    let picture = first.picture().seen_by(seat);
    (1..GUESSES)
        .all(|_| guess().picture().seen_by(seat) == picture)
        .then_some(first)
}

fn text_picture(text: &str) -> Picture {
    const LINE: i32 = 22;
    let longest = text
        .lines()
        .map(|line| line.chars().count())
        .max()
        .unwrap_or(0);
    let width = (10 * longest as i32).max(400);
    let mut picture = Picture::new(width, LINE * (text.lines().count() as i32 + 1));
    for (y, line) in (LINE..).step_by(LINE as usize).zip(text.lines()) {
        picture.text((width / 2, y), 16, Paint::Dark, line);
    }
    picture
}
