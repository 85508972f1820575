//! Games as `viewer.js` reads them: a frame for each moment, made of shapes that are stored once.

use anyhow::Result;
use arena_core::rules::Rules;
use arena_engine::judge::TurnReview;
use game_api::position::Position;
use serde::Serialize;

use super::shapes::{Shapes, Stroke, strokes};
use crate::replay::{Recorded, SeatNames};

#[derive(Serialize)]
pub struct Animations {
    /// Of every picture.
    size: (i32, i32),
    /// By seat. A game's picture may give none.
    sides: Vec<Side>,
    shapes: Shapes,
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
    /// Whether those are exact.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    proved: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    better: Option<BetterMove>,
    /// What a bot printed while it chose.
    #[serde(skip_serializing_if = "String::is_empty")]
    printed: String,
    /// Drawn from the frame before.
    draw: Vec<Stroke>,
}

#[derive(Serialize)]
struct BetterMove {
    text: String,
    /// The chance to win that the move which was played gave away, in percent.
    loss: f64,
    /// Whether that is exact.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    proved: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    threw_away_win: bool,
    /// The board after it, drawn from the frame before.
    draw: Vec<Stroke>,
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
            shapes: Shapes::default(),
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
        let mut shown = self.shapes.number(
            rules
                .of_deal(game.scheduled.deal)
                .start
                .picture()
                .elements(),
        );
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
                    proved: review.loss_proved,
                    threw_away_win: review.threw_away_win,
                    draw: strokes(&shown, &self.shapes.number(instead.picture().elements())),
                })
            });
            let chances = review.iter().flat_map(|review| &review.chances);
            let before = std::mem::replace(
                &mut shown,
                self.shapes.number(moment.after.picture().elements()),
            );
            frames.push(Frame {
                seat: Some(moment.seat),
                turn: moment.turn,
                words: moment.words,
                chances: chances.map(|&chance| percent(chance)).collect(),
                proved: review.is_some_and(|review| review.proved),
                better,
                printed: String::new(),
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

    /// Puts a bot's output beside a turn of the last game. Turn 0 is the start, and a turn that was
    /// never finished is the end.
    pub fn add_printed(&mut self, turn: u32, text: &str) {
        let frames = self
            .games
            .last_mut()
            .map_or(&mut [][..], |game| &mut game.frames);
        let index = frames
            .iter()
            .position(|frame| frame.turn.unwrap_or(0) == turn);
        if let Some(frame) = frames.get_mut(index.unwrap_or(frames.len().saturating_sub(1))) {
            frame.printed += text;
        }
    }

    /// JSON that cannot end the script element that holds it.
    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?.replace('<', r"\u003c"))
    }
}
