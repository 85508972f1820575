//! Pictures as a page is sent them: each shape once, and a picture as what changed since another.

use rustc_hash::FxHashMap;
use serde::Serialize;

/// SVG elements, which only [`games::Picture`] writes.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Shapes {
    all: Vec<String>,
    #[serde(skip)]
    numbers: FxHashMap<String, usize>,
}

impl Shapes {
    /// The index of each of these shapes.
    pub fn number(&mut self, shapes: &[String]) -> Vec<usize> {
        let number = |shape: &String| {
            self.numbers.get(shape).copied().unwrap_or_else(|| {
                self.numbers.insert(shape.clone(), self.all.len());
                self.all.push(shape.clone());
                self.all.len() - 1
            })
        };
        shapes.iter().map(number).collect()
    }
}

/// Part of a picture. A move changes little, so most of a frame is taken from the one before.
#[derive(Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Stroke {
    /// An index into all shapes.
    Shape(usize),
    /// The shapes of the frame before, from the first index up to the second.
    Kept(usize, usize),
}

pub fn strokes(before: &[usize], now: &[usize]) -> Vec<Stroke> {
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
