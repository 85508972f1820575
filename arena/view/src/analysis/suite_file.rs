//! Reads a file of positions. `docs/analyse.md` has its forms.

use std::collections::BTreeMap;
use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use arena_core::line::parse_moves;
use arena_sheet::Sheet;
use game_api::position::{Move, Position};
use games::Phase;
use games::connect_four::ConnectFour;
use serde::Deserialize;
use serde_json::Value;

use crate::gnubg::read_position;
use crate::replay::StartingPoint;

const MAX_POSITIONS: usize = 100_000;
const MAX_BYTES: u64 = 64 << 20;

/// One position of a suite.
pub struct Case {
    /// In the file, from 1.
    pub line: usize,
    pub point: StartingPoint,
    /// The right moves, if the file says.
    pub best: Option<Vec<Move>>,
}

/// What a line says.
#[derive(Default, Deserialize)]
struct Written {
    position: Option<String>,
    after: Option<String>,
    /// Each is text, or a number that stands for its digits.
    best: Option<Vec<Value>>,
    values: Option<BTreeMap<String, f64>>,
}

/// The positions of a file, of which there is at least one. `seed` decides any roll that they lack.
pub fn read_suite(path: &Path, start: &Position, seed: &str) -> Result<Vec<Case>> {
    let mut text = Sheet::open(path)?.text()?.take(MAX_BYTES + 1);
    let lines: Vec<Vec<u8>> = (&mut text).split(b'\n').collect::<Result<_, _>>()?;
    ensure!(
        text.limit() > 0,
        "it is over {} MiB; split it",
        MAX_BYTES >> 20
    );
    let mut written = Vec::new();
    for (line, bytes) in (1..).zip(lines) {
        let read = read_line(&String::from_utf8_lossy(&bytes), start);
        written.extend(
            read.with_context(|| format!("line {line}"))?
                .map(|read| (line, read)),
        );
        ensure!(
            written.len() <= MAX_POSITIONS,
            "it has over {MAX_POSITIONS} positions; split it"
        );
    }
    if start
        .typed()
        .is_some_and(|game: &ConnectFour| game.columns() < 10)
    {
        drop_scores(&mut written)?;
    }
    let case = |(line, read): (usize, Written)| {
        read.case(line, start, seed)
            .with_context(|| format!("line {line}"))
    };
    let cases: Vec<Case> = written.into_iter().map(case).collect::<Result<_>>()?;
    let options = |case: &Case| case.point.game.options();
    let first = cases.first().context("it has no position")?;
    if let Some(other) = cases.iter().find(|case| options(case) != options(first)) {
        let ([one, another], [line, other_line]) =
            ([first, other].map(options), [first.line, other.line]);
        anyhow::bail!(
            "line {line} has {one}, but line {other_line} has {another}; give each its own file"
        );
    }
    Ok(cases)
}

/// `None` for a line that is empty or a comment.
fn read_line(line: &str, start: &Position) -> Result<Option<Written>> {
    if line.trim_start().starts_with('{') {
        let written: Written = serde_json::from_str(line)?;
        ensure!(
            written.position.is_some() || written.after.is_some(),
            "it has neither `after` nor `position`"
        );
        return Ok(Some(written));
    }
    let text = line.split(['#', ';']).next().unwrap_or_default();
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '"' || c == ',');
    if text.is_empty() {
        return Ok(None);
    }
    let is_position =
        start.info().has_chance || text.contains('/') || start.with_position(text).is_ok();
    let (position, after) = match is_position {
        true => (Some(text.to_owned()), None),
        false => (None, Some(text.to_owned())),
    };
    Ok(Some(Written {
        position,
        after,
        ..Written::default()
    }))
}

/// On every line, the public test sets of Connect Four have the moves run together and then a score:
/// `4453 -2`.
fn drop_scores(written: &mut [(usize, Written)]) -> Result<()> {
    let split = |(_, read): &(usize, Written)| {
        let (moves, score) = read.after.as_deref()?.split_once([' ', '\t', ','])?;
        let score = score.trim().parse::<i8>().ok()?;
        (moves.len() > 1).then(|| (moves.to_owned(), score))
    };
    let Some(parts) = written.iter().map(split).collect::<Option<Vec<_>>>() else {
        if let Some((line, _)) = written.iter().find(|read| split(read).is_some()) {
            anyhow::bail!(
                "line {line}: the number that ends it could be a score or more moves; give every line a score, or remove it, or the space before it"
            );
        }
        return Ok(());
    };
    ensure!(
        parts.is_empty() || parts.iter().any(|&(_, score)| score <= 0),
        "the number that ends each line could be a score or more moves; remove it, or the space before it"
    );
    for ((_, read), (moves, _)) in written.iter_mut().zip(parts) {
        read.after = Some(moves);
    }
    Ok(())
}

impl Written {
    fn case(self, line: usize, start: &Position, seed: &str) -> Result<Case> {
        let start = match &self.position {
            Some(text) => read_position(start, text)?,
            None => start.clone(),
        };
        let played = parse_moves(&start, self.after.as_deref().unwrap_or_default())?;
        ensure!(
            played.game.phase() != Phase::Over,
            "the game is over in this position"
        );
        let mut point = StartingPoint::new(start, seed.to_owned());
        if played.turns > 0 {
            (point.moves, point.game) = (played.moves, played.game);
        }
        let highest = |values: BTreeMap<String, f64>| {
            let most = values.values().copied().fold(f64::MIN, f64::max);
            let best = values.into_iter().filter(|&(_, value)| value == most);
            best.map(|(text, _)| text).collect()
        };
        let parse = |texts: Vec<String>| -> Result<Vec<Move>> {
            ensure!(!texts.is_empty(), "it names no move as the best");
            texts
                .iter()
                .map(|text| Ok(point.game.parse_move(text)?))
                .collect()
        };
        let text = |it: &Value| it.as_str().map_or_else(|| it.to_string(), str::to_owned);
        let best = (self.best.map(|best| best.iter().map(text).collect()))
            .or(self.values.map(highest))
            .map(parse)
            .transpose()?;
        Ok(Case { line, point, best })
    }
}
