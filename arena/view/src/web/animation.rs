//! Games as `viewer.js` reads them: a frame for each moment, made of shapes that are stored once.

use anyhow::Result;
use arena_core::rules::Rules;
use arena_engine::judge::TurnReview;
use game_api::position::Position;
use games::Picture;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::replay::{Recorded, SeatNames};

#[derive(Serialize)]
pub struct Animations {
    /// Of every picture.
    size: (i32, i32),
    /// By seat. A game's picture may give none.
    sides: Vec<Side>,
    /// SVG elements, which only [`Picture`] writes.
    shapes: Vec<String>,
    #[serde(skip)]
    numbers: FxHashMap<String, usize>,
    games: Vec<Animation>,
}

/// How to tell a seat's pieces on the board.
#[derive(Serialize)]
struct Side {
    colour: Option<&'static str>,
    words: String,
}

#[derive(Serialize)]
struct Animation {
    id: u64,
    bots: Vec<String>,
    result: String,
    frames: Vec<Frame>,
}

#[derive(Default, Serialize)]
struct Frame {
    /// `None` at the start of the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    seat: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<u32>,
    words: String,
    /// By seat, the chance to win in percent. Only a turn that was judged has them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    chances: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    better: Option<BetterMove>,
    /// Drawn from the frame before.
    draw: Vec<Stroke>,
}

#[derive(Serialize)]
struct BetterMove {
    text: String,
    /// The chance to win that the move which was played gave away, in percent.
    loss: f64,
    /// The board after it, drawn from the frame before.
    draw: Vec<Stroke>,
}

/// Part of a picture. A move changes little, so most of a frame is taken from the one before.
#[derive(Debug, PartialEq, Serialize)]
#[serde(untagged)]
enum Stroke {
    /// An index into all shapes.
    Shape(usize),
    /// The shapes of the frame before, from the first index up to the second.
    Kept(usize, usize),
}

impl Animations {
    pub fn new(start: &Position) -> Self {
        let picture = start.picture();
        let sides = picture.sides().iter().map(|(paint, words)| Side {
            colour: paint.map(|paint| paint.colour()),
            words: words.clone(),
        });
        Self {
            size: picture.size(),
            sides: sides.collect(),
            shapes: Vec::new(),
            numbers: FxHashMap::default(),
            games: Vec::new(),
        }
    }

    /// `reviews` has an entry for each turn, or none at all. `fault` is the cause of a forfeit.
    pub fn add(
        &mut self,
        rules: &Rules,
        game: &Recorded,
        seat_names: &SeatNames,
        fault: Option<&str>,
        reviews: &[TurnReview],
    ) -> Result<()> {
        let percent = |share: f64| (1000.0 * share).round() / 10.0;
        let mut shown = self.number(&rules.start.picture());
        let mut frames = vec![Frame {
            draw: strokes(&[], &shown),
            ..Frame::default()
        }];
        game.narrate(rules, |moment| {
            let review = moment.turn.and_then(|turn| reviews.get(turn as usize - 1));
            let better = review.and_then(|review| {
                let (better, text) = review.better.clone()?;
                let instead = moment.choice?.after(better);
                Some(BetterMove {
                    text,
                    loss: percent(review.loss),
                    draw: strokes(&shown, &self.number(&instead.picture())),
                })
            });
            let chances = review.iter().flat_map(|review| &review.chances);
            let before = std::mem::replace(&mut shown, self.number(&moment.after.picture()));
            frames.push(Frame {
                seat: Some(moment.seat),
                turn: moment.turn,
                words: moment.words,
                chances: chances.map(|&chance| percent(chance)).collect(),
                better,
                draw: strokes(&before, &shown),
            });
        })?;
        self.games.push(Animation {
            id: game.scheduled.id,
            bots: seat_names.names().to_vec(),
            result: seat_names.result(&game.record, fault).join("\n"),
            frames,
        });
        Ok(())
    }

    /// The index of each of a picture's shapes.
    fn number(&mut self, picture: &Picture) -> Vec<usize> {
        let number = |shape: &String| {
            self.numbers.get(shape).copied().unwrap_or_else(|| {
                self.numbers.insert(shape.clone(), self.shapes.len());
                self.shapes.push(shape.clone());
                self.shapes.len() - 1
            })
        };
        picture.elements().iter().map(number).collect()
    }

    /// JSON that cannot end the script element that holds it.
    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?.replace('<', r"\u003c"))
    }
}

fn strokes(before: &[usize], now: &[usize]) -> Vec<Stroke> {
    let places: FxHashMap<usize, usize> = before.iter().copied().zip(0..).collect();
    let mut strokes = Vec::new();
    for shape in now {
        match (strokes.last_mut(), places.get(shape)) {
            (Some(Stroke::Kept(_, end)), _) if before.get(*end) == Some(shape) => *end += 1,
            (_, Some(&place)) => strokes.push(Stroke::Kept(place, place + 1)),
            (_, None) => strokes.push(Stroke::Shape(*shape)),
        }
    }
    strokes
}

#[cfg(test)]
mod tests {
    use super::Stroke::{Kept, Shape};
    use super::*;

    #[test]
    fn a_frame_spells_out_only_its_new_shapes() {
        let strokes = strokes(&[10, 11, 12, 13, 14], &[10, 11, 20, 13, 14, 12]);
        assert_eq!(strokes, [Kept(0, 2), Shape(20), Kept(3, 5), Kept(2, 3)]);
    }
}
