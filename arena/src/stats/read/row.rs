//! From a record to a game, or to the reason why it is none.

use csv::ByteRecord;
use rustc_hash::FxHashMap;

use super::cell::{self, quoted};
use super::header::Header;
use crate::end::End;
use crate::stats::{Row, Tally};

/// Ratings take memory by the square of the bots, and time by the cube.
const MOST_BOTS: usize = 2000;

/// How far a score may be from its true value: enough for a third shown as 0.33.
const ROUNDING: f64 = 0.0051;

/// What a `winner` cell may say of a shared result, unless a bot has that name.
const DRAWS: [&str; 4] = ["draw", "drawn", "tie", "shared"];

pub struct RowParser<'a> {
    header: &'a Header,
    /// The bot for each spelling seen so far, which saves decoding it again.
    known: FxHashMap<Box<[u8]>, usize>,
    bots: Vec<usize>,
    scores: Vec<f64>,
    points: Vec<i32>,
}

impl<'a> RowParser<'a> {
    pub fn new(header: &'a Header) -> Self {
        Self {
            header,
            known: FxHashMap::default(),
            bots: Vec::new(),
            scores: Vec::new(),
            points: Vec::new(),
        }
    }

    /// New bots are named to the tally only once the rest of the row has proved sound.
    pub fn parse(&mut self, record: &ByteRecord, tally: &mut Tally) -> Result<Row<'_>, String> {
        let header = self.header;
        header.check_length(record)?;
        let cell = |column: Option<usize>| column.and_then(|c| record.get(c)).unwrap_or_default();
        // A deal is only a label, so either reading of `7.000` serves.
        let deal = whole(cell(header.deal), || "deal".into())?;
        let turns = amount(cell(header.turns), || "turns".into())?;
        self.read_points(record)?;
        self.read_scores(record, cell(header.winner))?;
        let at_fault = self.seat_at_fault(record, cell(header.at_fault))?;
        self.read_bots(record, tally)?;
        Ok(Row {
            deal,
            bots: &self.bots,
            scores: &self.scores,
            points: Some(&self.points[..]).filter(|points| !points.is_empty()),
            turns,
            end: end(cell(header.ending)),
            at_fault,
        })
    }

    fn read_bots(&mut self, record: &ByteRecord, tally: &mut Tally) -> Result<(), String> {
        self.bots.clear();
        for &column in &self.header.bots {
            let spelling = &record[column];
            let bot = match self.known.get(spelling) {
                Some(&bot) => bot,
                None => self.new_spelling(record, spelling, tally)?,
            };
            self.bots.push(bot);
        }
        Ok(())
    }

    #[cold]
    fn new_spelling(
        &mut self,
        record: &ByteRecord,
        spelling: &[u8],
        tally: &mut Tally,
    ) -> Result<usize, String> {
        self.check_names(record)?;
        let bot = tally.bot(&cell::text(spelling));
        if bot >= MOST_BOTS {
            return Err(format!("more than {MOST_BOTS} bots cannot be rated"));
        }
        self.known.insert(spelling.into(), bot);
        Ok(bot)
    }

    fn check_names(&self, record: &ByteRecord) -> Result<(), String> {
        let mut names = self.header.bots.iter().map(|&column| &record[column]);
        match names.position(cell::is_blank) {
            Some(seat) => Err(format!("bot_{} is empty", seat + 1)),
            None => Ok(()),
        }
    }

    fn read_points(&mut self, record: &ByteRecord) -> Result<(), String> {
        self.points.clear();
        for (&column, seat) in self.header.points.iter().zip(1..) {
            let points: Option<i32> = amount(&record[column], || format!("points_{seat}"))?;
            self.points.extend(points);
        }
        match self.points.len() {
            given if given == 0 || given == self.header.points.len() => Ok(()),
            _ => Err("some seats have points and others have none".into()),
        }
    }

    fn read_scores(&mut self, record: &ByteRecord, winner: &[u8]) -> Result<(), String> {
        let winners = self.seats_named(record, winner, "winner")?;
        let cells = || self.header.scores.iter().map(|&column| &record[column]);
        let unscored = |cell| cell::real(cell).is_none() && cell::is_missing(cell);
        self.scores.clear();
        if self.header.scores.is_empty() || winners != 0 && cells().all(unscored) {
            let wins = |seat: usize| f64::from(winners == 0 || winners >> seat & 1 == 1);
            self.scores.extend((0..self.header.bots.len()).map(wins));
        } else {
            for (cell, seat) in cells().zip(1..) {
                self.scores.push(score(cell, seat)?);
            }
            check_scores(&self.scores, winners, winner)?;
        }
        let total: f64 = self.scores.iter().sum();
        self.scores.iter_mut().for_each(|score| *score /= total);
        Ok(())
    }

    /// Of several seats with the named bot, the one that scored least.
    fn seat_at_fault(&self, record: &ByteRecord, name: &[u8]) -> Result<Option<usize>, String> {
        let named = self.seats_named(record, name, "at_fault")?;
        let seats = (0..self.scores.len()).filter(|seat| named >> seat & 1 == 1);
        Ok(seats.min_by(|&a, &b| self.scores[a].total_cmp(&self.scores[b])))
    }

    /// A bit for each seat whose bot a cell names. No bit is set if it names nobody.
    fn seats_named(&self, record: &ByteRecord, name: &[u8], column: &str) -> Result<u64, String> {
        if name.is_empty() {
            return Ok(0);
        }
        let exact = self.seats_where(record, |bot| bot == name);
        if exact != 0 {
            return Ok(exact);
        }
        self.check_names(record)?;
        let text = cell::text(name);
        let lower = text.to_lowercase();
        let trimmed = self.seats_where(record, |bot| cell::text(bot) == text);
        let any_case = self.seats_where(record, |bot| cell::text(bot).to_lowercase() == lower);
        match (trimmed, any_case) {
            (0, 0) if cell::is_missing(name) || DRAWS.contains(&&*lower) => Ok(0),
            (0, 0) => Err(format!(
                "{column} is {}, which is no bot of this game",
                quoted(name)
            )),
            (0, seats) | (seats, _) => Ok(seats),
        }
    }

    fn seats_where(&self, record: &ByteRecord, fits: impl Fn(&[u8]) -> bool) -> u64 {
        let bit = |(seat, &column): (usize, &usize)| u64::from(fits(&record[column])) << seat;
        self.header.bots.iter().enumerate().map(bit).sum()
    }
}

fn score(cell: &[u8], seat: usize) -> Result<f64, String> {
    match cell::real(cell) {
        Some(score @ 0.0..=1.0) => Ok(score),
        _ if cell::is_blank(cell) => Err(format!("score_{seat} is empty")),
        _ => Err(format!(
            "score_{seat} is {}, not a number from 0 to 1",
            quoted(cell)
        )),
    }
}

fn check_scores(scores: &[f64], winners: u64, winner: &[u8]) -> Result<(), String> {
    let total: f64 = scores.iter().sum();
    if (total - 1.0).abs() > ROUNDING * scores.len() as f64 {
        return Err(format!("the scores add up to {}, not to 1", total as f32));
    }
    let best = scores.iter().copied().fold(0.0, f64::max);
    let won = |(seat, &score): (usize, &f64)| winners >> seat & 1 == 1 && score == best;
    if winners != 0 && !scores.iter().enumerate().any(won) {
        let winner = quoted(winner);
        return Err(format!("winner is {winner}, but another bot scored more"));
    }
    Ok(())
}

/// A whole number, or `None` if the cell is missing.
#[inline]
fn whole<T: TryFrom<i128>>(cell: &[u8], column: impl Fn() -> String) -> Result<Option<T>, String> {
    let refuse = |rule| Err(format!("{} is {}, {rule}", column(), quoted(cell)));
    match cell::whole(cell).map(T::try_from) {
        Some(Ok(value)) => Ok(Some(value)),
        Some(Err(_)) => refuse("which is out of range"),
        None if cell::is_missing(cell) => Ok(None),
        None => refuse("not a whole number"),
    }
}

/// A whole number whose size matters.
#[inline]
fn amount<T: TryFrom<i128>>(cell: &[u8], column: impl Fn() -> String) -> Result<Option<T>, String> {
    if cell::is_ambiguous(cell) {
        let (column, cell) = (column(), quoted(cell));
        return Err(format!(
            "{column} is {cell}, which may mean units or thousands; save it as plain digits"
        ));
    }
    whole(cell, column)
}

/// Other programs, and later releases, may know other ends. Those count like `normal`.
#[inline]
fn end(cell: &[u8]) -> Option<End> {
    match cell {
        b"" | b"normal" => None,
        _ => End::from_name(&cell::text(cell)),
    }
}
