//! Tells a game for `arena replay`: on the terminal as it goes, and as JSON at the end.

use arena_core::record::GameRecord;
use arena_core::rules::{Rules, Step};
use arena_engine::judge::{Commentary, Judge, Session, TurnReview};
use arena_view::gnubg::GnubgId;
use arena_view::replay::{Moment, Narrator};
use serde::Serialize;
use serde_json::{Value, json};

use crate::terminal::Terminal;

/// One line of a replay.
#[derive(Serialize)]
pub struct Line {
    /// `None` for rolls or draws that no move follows.
    turn: Option<u32>,
    /// From 1.
    seat: usize,
    words: String,
    r#move: Option<String>,
    /// The position after the line.
    position: Option<String>,
    #[serde(flatten)]
    gnubg: Option<GnubgId>,
    chances: Option<Vec<f64>>,
    loss: Option<f64>,
    better: Option<String>,
    proved: Option<bool>,
    loss_proved: Option<bool>,
    threw_away_win: Option<bool>,
}

pub struct Transcript<'a> {
    pub terminal: Terminal,
    narrator: Narrator,
    judging: Option<(Session<'a>, Commentary)>,
    pub lines: Vec<Line>,
}

impl<'a> Transcript<'a> {
    pub fn new(terminal: Terminal, narrator: Narrator) -> Self {
        Self {
            terminal,
            narrator,
            judging: None,
            lines: Vec::new(),
        }
    }

    /// Has each turn judged.
    pub fn judge_by(&mut self, judge: &'a Judge, rules: &Rules, deal: u64) {
        self.judging = Some((judge.session(), Commentary::new(rules, deal)));
    }

    /// A judge that fails says no more, and the game is still told to its end.
    pub fn follow(&mut self, step: Step) {
        let review = (self.judging.as_mut()).map(|(session, so_far)| so_far.follow(session, &step));
        let review = review.unwrap_or(Ok(None)).unwrap_or_else(|error| {
            eprintln!("warning: later chances to win are left out, as {error:#}");
            self.judging = None;
            None
        });
        for moment in self.narrator.follow(step) {
            let review = moment.turn.and(review.as_ref());
            self.add(moment, review);
        }
    }

    /// Tells the rolls or draws that no move followed.
    pub fn finish(&mut self) {
        for moment in self.narrator.flush() {
            self.add(moment, None);
        }
    }

    fn add(&mut self, moment: Moment, review: Option<&TurnReview>) {
        self.terminal.show(&moment, review);
        self.lines.push(Line {
            turn: moment.turn,
            seat: moment.seat + 1,
            words: moment.words,
            r#move: moment.played,
            position: moment.after.position(),
            gnubg: GnubgId::of(&moment.after),
            chances: review.map(|review| review.chances.clone()),
            loss: review.map(|review| review.loss),
            proved: review.map(|review| review.proved),
            loss_proved: review.map(|review| review.loss_proved),
            threw_away_win: review.map(|review| review.threw_away_win),
            better: review.and_then(|review| Some(review.better.clone()?.1)),
        });
    }
}

/// How a game ended. `message` is that of its fault.
pub fn result_json(record: &GameRecord, message: Option<&str>) -> Value {
    let scores = (0..record.points.len()).map(|seat| record.score(seat));
    json!({
        "end": record.end.name(),
        "turns": record.turns,
        "scores": scores.collect::<Value>(),
        "points": record.points,
        "fault": record.at_fault.map(|seat| json!({"seat": seat + 1, "message": message})),
    })
}
