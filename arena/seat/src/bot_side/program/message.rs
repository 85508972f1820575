//! The messages of the JSON-lines protocol, which docs/protocol.md describes.

use std::collections::BTreeMap;

use arena_core::end::{Cause, Fault, FaultKind};
use game_api::position::{Move, Position};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::excerpt;
use crate::wire::Abilities;
use crate::wire::news::{self, EventKind};

/// Rises only with a change that would break a bot. New fields and messages do not raise it.
pub const VERSION: u32 = 1;

/// The first message. Times are in seconds.
#[derive(Serialize)]
#[serde(tag = "type", rename = "load")]
pub struct Load<'a> {
    pub protocol: u32,
    pub game: &'a str,
    pub game_version: u32,
    pub game_options: BTreeMap<&'a str, &'a str>,
    pub seats: usize,
    pub seat: usize,
    pub options: BTreeMap<&'a str, &'a str>,
    pub move_time: Option<f64>,
    pub game_time: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub increment: Option<f64>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "start")]
pub struct Start {
    pub seed: u64,
}

/// A decision. Its `type` is `turn` or `win_chances`.
#[derive(Serialize)]
pub struct Turn<'a> {
    pub r#type: &'static str,
    pub view: Json,
    pub moves: Vec<Json>,
    pub history: &'a [String],
    pub time_left: Option<f64>,
}

/// Sent only when asked for, with an entry for each legal move.
#[derive(Serialize)]
#[serde(tag = "type", rename = "after")]
pub struct Lookahead {
    pub after: Vec<After>,
}

/// JSON that a game has written.
pub type Json = Box<RawValue>;

pub fn json(text: String) -> Json {
    RawValue::from_string(text).expect("a game writes JSON")
}

/// A move as bots are given it: its text, and then its fields.
pub fn listed(text: &str, fields: &str) -> String {
    let text = Value::from(text);
    let comma = if fields == "{}" { "" } else { "," };
    format!(r#"{{"text":{text}{comma}{}"#, &fields[1..])
}

/// A message's fields, with one more.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Labelled<T> {
    Type {
        r#type: &'static str,
        #[serde(flatten)]
        fields: T,
    },
    GameId {
        game_id: i64,
        #[serde(flatten)]
        fields: T,
    },
}

#[derive(Serialize)]
pub struct Event<'a> {
    seat: usize,
    kind: EventKind,
    text: &'a str,
    r#move: Option<Json>,
    chance: Option<u16>,
}

impl<'a> Event<'a> {
    pub fn new(rules: Option<&Position>, event: &'a news::Event) -> Self {
        let played = (event.kind == EventKind::Move).then(|| Move::from_bytes(&event.played));
        let fields = rules
            .zip(played)
            .map(|(game, played)| game.move_json(played));
        let fields = fields.or_else(|| event.fields.clone());
        Self {
            seat: event.seat,
            kind: event.kind,
            text: &event.text,
            r#move: fields.map(|fields| json(listed(&event.text, &fields))),
            chance: event.chance,
        }
    }
}

#[derive(Serialize)]
pub struct GameOver<'a> {
    /// The bot's own.
    score: f64,
    #[serde(flatten)]
    result: &'a news::GameOver,
}

impl<'a> GameOver<'a> {
    pub fn new(result: &'a news::GameOver, seat: usize) -> Self {
        Self {
            score: result.scores[seat],
            result,
        }
    }
}

/// Where a move leads.
#[derive(Serialize)]
pub struct After {
    pub position: Option<String>,
    pub points: Vec<i32>,
    /// Only if the game is over.
    pub scores: Option<Vec<f64>>,
    /// The seat that moves next and its view, unless the game is over.
    pub seat: Option<usize>,
    pub view: Option<Json>,
}

/// An answer that says nothing.
#[derive(Debug, Deserialize)]
pub struct Noted {}

/// The answer to [`Load`].
#[derive(Debug, Deserialize)]
pub struct Ready {
    pub ready: bool,
    #[serde(default)]
    pub wants: Wants,
}

/// The types of the optional messages that a bot asks for. It gets no others.
#[derive(Debug, Default, Deserialize)]
pub struct Wants(Value);

impl Wants {
    pub fn includes(&self, message: &str) -> bool {
        self.0
            .as_array()
            .is_some_and(|types| types.contains(&message.into()))
    }

    /// Those of a bot that plays one game at a time.
    pub fn abilities(&self) -> Abilities {
        Abilities {
            wants_events: self.includes("event"),
            wants_result: self.includes("game_over"),
            ..Abilities::ONE_GAME
        }
    }
}

/// The answer to `win_chances`.
#[derive(Debug, Deserialize)]
pub struct WinChances {
    pub win_chances: Option<Vec<f64>>,
    pub ask: Option<String>,
}

/// The answer to a turn.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Map<String, Value>")]
pub enum Choice {
    Index(u32),
    Text(String),
    AskAfter,
}

impl Choice {
    pub fn of_move(chosen: Value) -> Option<Self> {
        match chosen {
            Value::String(text) => Some(Self::Text(text)),
            other => other.as_u64()?.try_into().ok().map(Self::Index),
        }
    }
}

impl TryFrom<Map<String, Value>> for Choice {
    type Error = &'static str;

    fn try_from(mut fields: Map<String, Value>) -> Result<Self, Self::Error> {
        match (fields.remove("move"), fields.get("ask")) {
            (Some(chosen), _) => Self::of_move(chosen)
                .ok_or("`move` is the index of a legal move, from 0, or its text"),
            (None, Some(ask)) if ask == "after" => Ok(Self::AskAfter),
            (None, _) => Err("the answer to a turn needs a `move`"),
        }
    }
}

/// Reads a program's line as the answer that is due, or as the fault that it reports or is.
pub fn parse<T: DeserializeOwned>(line: &[u8]) -> Result<T, Fault> {
    let garbage = |rule: &str| {
        let message = format!("wrote `{}`: {rule}", excerpt(line));
        Fault::new(FaultKind::IllegalMove, message)
    };
    let text = str::from_utf8(line).map_err(|_| garbage("an answer is UTF-8"))?;
    let fields: Map<String, Value> = serde_json::from_str(text).map_err(|_| {
        garbage("an answer is one JSON object on one line; print all else to standard error")
    })?;
    match reported_fault(&fields) {
        Some(fault) => Err(fault),
        None => T::deserialize(Value::Object(fields)).map_err(|rule| garbage(&rule.to_string())),
    }
}

fn reported_fault(fields: &Map<String, Value>) -> Option<Fault> {
    let text = |key| match fields.get(key)? {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    };
    if let Some(reason) = text("decline") {
        return Some(
            Fault::new(FaultKind::Crash, format!("declined: {reason}")).because(Cause::Declined),
        );
    }
    let message = text("error")?;
    let named = text("fault").unwrap_or_default();
    let mut kinds = [FaultKind::IllegalMove, FaultKind::Memory, FaultKind::Crash].into_iter();
    let kind = kinds.find(|kind| kind.name() == named);
    Some(Fault::new(kind.unwrap_or(FaultKind::Panic), message))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_an_index_or_a_text_and_other_fields_are_ignored() {
        let index = parse(b"{\"move\": 3, \"error\": null, \"depth\": [9]}\r\n");
        assert_eq!(index, Ok(Choice::Index(3)));
        assert_eq!(parse(br#"{"move":"e8"}"#), Ok(Choice::Text("e8".into())));
        assert_eq!(parse(br#"{"ask":"after"}"#), Ok(Choice::AskAfter));
    }

    #[test]
    fn anything_else_is_an_illegal_move() {
        let nested = "{\"move\":".repeat(5000);
        for line in [
            &b"3"[..],
            b"\n",
            b"{}",
            b"[0]",
            b"{\"move\":-1}",
            b"{\"move\":0.5}",
            b"{\"move\":true}",
            b"{\"move\":4294967296}",
            b"{\"move\":0}{\"move\":0}",
            b"{\"move\":\"\xc0\"}",
            nested.as_bytes(),
        ] {
            let fault = parse::<Choice>(line).unwrap_err();
            assert_eq!(fault.kind, FaultKind::IllegalMove, "{}", fault.message);
            assert!(fault.message.len() < 300);
        }
    }

    #[test]
    fn a_bot_cannot_name_a_fault_that_only_the_referee_finds() {
        let kind = |line: &str| parse::<Noted>(line.as_bytes()).unwrap_err().kind;
        assert_eq!(kind(r#"{"error":"","fault":"memory"}"#), FaultKind::Memory);
        assert_eq!(kind(r#"{"error":"","fault":"timeout"}"#), FaultKind::Panic);
    }
}
