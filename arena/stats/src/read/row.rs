//! From a record to a game, or to the reason why it is none.

use arena_core::end::End;
use arena_sheet::Row as Record;
use arena_sheet::cell::{self, quoted};
use rustc_hash::FxHashMap;

use super::header::Header;
use super::names::bot_named;
use super::result::DRAWS;
use crate::row::Row;
use crate::tally::Tally;

/// How far a score may be from its true value: enough for a third shown as 0.33.
const ROUNDING: f64 = 0.0051;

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

    #[inline]
    pub fn parse(&mut self, record: &Record, tally: &mut Tally) -> Result<Row<'_>, String> {
        let header = self.header;
        header.line.check_length(record, header.fewest_cells)?;
        let cell = |column: Option<usize>| column.map_or(&[][..], |c| record.cell(c));
        self.read_bots(record, tally)?;
        self.read_scores(record, cell(header.winner))?;
        self.read_points(record)?;
        let deal = whole(cell(header.deal), Column::Deal)?;
        let turns = whole(cell(header.turns), Column::Turns)?;
        let at_fault = self.seat_at_fault(record, cell(header.at_fault))?;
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

    fn read_bots(&mut self, record: &Record, tally: &mut Tally) -> Result<(), String> {
        self.bots.clear();
        for &column in &self.header.bots {
            let spelling = record.cell(column);
            let bot = match self.known.get(spelling) {
                Some(&bot) => bot,
                None => self.new_spelling(spelling, tally)?,
            };
            self.bots.push(bot);
        }
        Ok(())
    }

    #[cold]
    fn new_spelling(&mut self, spelling: &[u8], tally: &mut Tally) -> Result<usize, String> {
        if cell::is_blank(spelling) {
            return Err(format!("bot_{} is empty", self.bots.len() + 1));
        }
        let bot = bot_named(tally, &cell::text(spelling))?;
        self.known.insert(spelling.into(), bot);
        Ok(bot)
    }

    fn read_points(&mut self, record: &Record) -> Result<(), String> {
        self.points.clear();
        for (&column, seat) in self.header.points.iter().zip(1..) {
            let points: Option<i32> = whole(record.cell(column), Column::Points(seat))?;
            self.points.extend(points);
        }
        match self.points.len() {
            given if given == 0 || given == self.header.points.len() => Ok(()),
            _ => Err("some seats have points and others have none".into()),
        }
    }

    fn read_scores(&mut self, record: &Record, winner: &[u8]) -> Result<(), String> {
        let winners = self.seats_named(record, winner, "winner")?;
        let cells = || self.header.scores.iter().map(|&column| record.cell(column));
        self.scores.clear();
        self.scores.extend(cells().map_while(cell::score));
        if self.scores.len() == self.bots.len() {
            check_scores(&self.scores, winners, winner)?;
        } else if self.header.scores.is_empty() || winners != 0 && cells().all(cell::is_missing) {
            let wins = |seat: usize| f64::from(winners == 0 || winners >> seat & 1 == 1);
            self.scores.extend((0..self.bots.len()).map(wins));
        } else {
            let seat = self.scores.len();
            return Err(bad_score(record.cell(self.header.scores[seat]), seat + 1));
        }
        let total: f64 = self.scores.iter().sum();
        if total != 1.0 {
            self.scores.iter_mut().for_each(|score| *score /= total);
        }
        Ok(())
    }

    /// Of several seats with the named bot, the one that scored least.
    fn seat_at_fault(&self, record: &Record, name: &[u8]) -> Result<Option<usize>, String> {
        let named = self.seats_named(record, name, "at_fault")?;
        let seats = (0..self.scores.len()).filter(|seat| named >> seat & 1 == 1);
        Ok(seats.min_by(|&a, &b| self.scores[a].total_cmp(&self.scores[b])))
    }

    /// A bit for each seat whose bot a cell names. No bit is set if it names nobody.
    #[inline]
    fn seats_named(&self, record: &Record, name: &[u8], column: &str) -> Result<u64, String> {
        if name.is_empty() {
            return Ok(0);
        }
        let named = self.known.get(name);
        match self.seats_where(|seat| Some(&self.bots[seat]) == named) {
            0 => self.seats_named_loosely(record, name, column),
            seats => Ok(seats),
        }
    }

    #[cold]
    fn seats_named_loosely(
        &self,
        record: &Record,
        name: &[u8],
        column: &str,
    ) -> Result<u64, String> {
        let bot = |seat: usize| record.text(self.header.bots[seat]);
        let text = cell::text(name);
        let lower = text.to_lowercase();
        let trimmed = self.seats_where(|seat| bot(seat) == text);
        let any_case = self.seats_where(|seat| bot(seat).to_lowercase() == lower);
        match (trimmed, any_case) {
            (0, 0) if cell::is_missing(name) || DRAWS.contains(&&*lower) => Ok(0),
            (0, 0) => Err(format!(
                "{column} is {}, which is no bot of this game",
                quoted(name)
            )),
            (0, seats) | (seats, _) => Ok(seats),
        }
    }

    fn seats_where(&self, fits: impl Fn(usize) -> bool) -> u64 {
        seat_bits(self.bots.len(), fits)
    }
}

/// A bit for each seat that fits. It has no branch, as the winning seat cannot be predicted.
fn seat_bits(seats: usize, fits: impl Fn(usize) -> bool) -> u64 {
    (0..seats).map(|seat| u64::from(fits(seat)) << seat).sum()
}

fn bad_score(cell: &[u8], seat: usize) -> String {
    if cell::is_blank(cell) {
        format!("score_{seat} is empty")
    } else {
        format!("score_{seat} is {}, not a number from 0 to 1", quoted(cell))
    }
}

fn check_scores(scores: &[f64], winners: u64, winner: &[u8]) -> Result<(), String> {
    let total: f64 = scores.iter().sum();
    if (total - 1.0).abs() > ROUNDING * scores.len() as f64 {
        return Err(format!("the scores add up to {}, not to 1", total as f32));
    }
    let best = scores.iter().copied().fold(0.0, f64::max);
    if winners != 0 && winners & seat_bits(scores.len(), |seat| scores[seat] == best) == 0 {
        let winner = quoted(winner);
        return Err(format!("winner is {winner}, but another bot scored more"));
    }
    Ok(())
}

/// A column of whole numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Deal,
    Turns,
    Points(usize),
}

/// A whole number, or `None` if the cell is missing.
#[inline]
pub fn whole<T: TryFrom<i128>>(cell: &[u8], column: Column) -> Result<Option<T>, String> {
    match cell::digits(cell).map(|plain| T::try_from(plain.into())) {
        Some(Ok(value)) => Ok(Some(value)),
        _ if cell.is_empty() => Ok(None),
        _ => spelled_whole(cell, column),
    }
}

#[cold]
fn spelled_whole<T: TryFrom<i128>>(cell: &[u8], column: Column) -> Result<Option<T>, String> {
    let rule = match cell::whole(cell).map(T::try_from) {
        // A deal is only a label, so either reading serves.
        _ if column != Column::Deal && cell::is_ambiguous(cell) => {
            "which may mean units or thousands; save it as plain digits"
        }
        Some(Ok(value)) => return Ok(Some(value)),
        None if cell::is_missing(cell) => return Ok(None),
        Some(Err(_)) => "which is out of range",
        None => "not a whole number",
    };
    let name = match column {
        Column::Deal => "deal".into(),
        Column::Turns => "turns".into(),
        Column::Points(seat) => format!("points_{seat}"),
    };
    Err(format!("{name} is {}, {rule}", quoted(cell)))
}

/// Other programs, and later releases, may know other ends. Those count like `normal`.
#[inline]
fn end(cell: &[u8]) -> Option<End> {
    match cell {
        b"" | b"normal" => None,
        _ => End::from_name(&cell::text(cell)),
    }
}
