//! Games as `viewer.js` reads them: a frame for each moment, made of shapes that are stored once.

use anyhow::Result;
use arena_core::rules::Rules;
use arena_run::FaultRow;
use games::{Game, Picture};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::replay::{Recorded, SeatNames};
use crate::review::Evaluator;

#[derive(Serialize)]
pub struct Animations {
    /// Of every picture.
    size: (i32, i32),
    /// SVG elements, which only the game's own code writes.
    shapes: Vec<String>,
    #[serde(skip)]
    numbers: FxHashMap<String, usize>,
    games: Vec<Animation>,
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
    /// The first seat's chance to win, in percent.
    #[serde(skip_serializing_if = "Option::is_none")]
    chance: Option<f64>,
    /// What the move gave away, in percent.
    #[serde(skip_serializing_if = "Option::is_none")]
    loss: Option<f64>,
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
    pub fn new(start: &impl Game) -> Self {
        Self {
            size: start.picture().size(),
            shapes: Vec::new(),
            numbers: FxHashMap::default(),
            games: Vec::new(),
        }
    }

    pub fn add<G: Game>(
        &mut self,
        rules: &Rules<G>,
        game: &Recorded,
        seat_names: &SeatNames,
        faults: &[FaultRow],
        evaluator: Option<&dyn Evaluator<G>>,
    ) -> Result<()> {
        let percent = |share: f64| (1000.0 * share).round() / 10.0;
        let mut shown = Vec::new();
        let mut still = |game: &G| {
            let before = std::mem::replace(&mut shown, self.number(&game.picture()));
            Frame {
                chance: evaluator.map(|evaluator| percent(evaluator.win_chance(game, 0))),
                draw: strokes(&before, &shown),
                ..Frame::default()
            }
        };
        let mut frames = vec![still(&rules.start)];
        game.narrate(rules, |moment| {
            frames.push(Frame {
                seat: Some(moment.seat),
                turn: moment.turn,
                loss: evaluator
                    .and_then(|evaluator| moment.loss(evaluator))
                    .map(percent),
                words: moment.words,
                ..still(&moment.after)
            });
        })?;
        self.games.push(Animation {
            id: game.scheduled.id,
            bots: seat_names.names().to_vec(),
            result: seat_names
                .result(&game.record, game.fault_message(faults))
                .join("\n"),
            frames,
        });
        Ok(())
    }

    /// The index of each of a picture's shapes.
    fn number(&mut self, picture: &Picture) -> Vec<usize> {
        let number = |shape: &String| {
            *self.numbers.entry(shape.clone()).or_insert_with(|| {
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
