//! A summary as tables for the terminal.

use std::fmt::{self, Display, Formatter};

use arena_core::text::printable;
use comfy_table::{CellAlignment, Table, presets};

use crate::estimate::Interval;
use crate::lengths::Lengths;
use crate::pairing::Pairing;
use crate::seats::SeatScore;
use crate::standing::Standing;
use crate::summary::Summary;

/// More pairings than a round robin of five bots would bury the standings.
const MAX_PAIRINGS: usize = 10;

/// A heading, and the cell under it for each line. A column with only empty cells is left out.
pub type Column<T> = (&'static str, fn(&T) -> String);

const STANDINGS: &[Column<Standing>] = &[
    ("Rank", |line| or_blank(line.rank, |rank| rank.to_string())),
    ("Bot", |line| match line.status() {
        "" => printable(&line.bot),
        status => format!("{} ({status})", printable(&line.bot)),
    }),
    ("Options", |line| shortened(&line.options)),
    ("Games", |line| line.games.to_string()),
    ("Win %", |line| line.score.percent()),
    ("Elo", |line| line.elo.signed()),
    ("Turns", |line| turns(line.lengths)),
    ("Points", |line| {
        or_blank(line.points, |p| format!("{p:.2}"))
    }),
    ("Faults", |line| match line.faults {
        0 => String::new(),
        faults => faults.to_string(),
    }),
    ("Think", |line| {
        or_blank(line.think_time, |time| format!("{time:.1?}"))
    }),
];

const PAIRINGS: &[Column<Pairing>] = &[
    ("Pairing", |line| {
        let label = |name, options: &str| match options {
            "" => printable(name),
            _ => format!("{} ({})", printable(name), shortened(options)),
        };
        let [a, b] = &line.options;
        format!("{} v {}", label(&line.a, a), label(&line.b, b))
    }),
    ("Games", |line| line.games.to_string()),
    ("Score %", |line| line.score.percent()),
    ("Elo", |line| line.elo.signed()),
    ("nElo", |line| signed(line.nelo.value, 1)),
    ("LOS %", |line| format!("{:.1}", 100.0 * line.los)),
    ("LLR", |line| or_blank(line.test, |t| format!("{:.2}", t.0))),
    ("Verdict", |line| or_blank(line.test, |t| t.1.name().into())),
];

impl Interval {
    /// A share as a percentage, such as `59.0 [56.0, 62.0]`.
    pub fn percent(&self) -> String {
        let [value, low, high] = [self.value, self.low, self.high].map(|share| 100.0 * share);
        let digits = decimals(high - low).max(1);
        format!("{value:.digits$} [{low:.digits$}, {high:.digits$}]")
    }

    /// A difference, such as `+63 [+41, +85]`.
    pub fn signed(&self) -> String {
        let digits = decimals(self.high - self.low);
        let [value, low, high] = [self.value, self.low, self.high].map(|x| signed(x, digits));
        format!("{value} [{low}, {high}]")
    }
}

/// A number with its sign and this many decimals. What rounds to zero has no sign.
pub fn signed(number: f64, digits: usize) -> String {
    let text = format!("{number:+.digits$}");
    if text.bytes().any(|byte| matches!(byte, b'1'..=b'9')) {
        text
    } else {
        text[1..].to_owned()
    }
}

/// A bot's options, cut to fit a table. The CSV files and the JSON have all of them.
fn shortened(options: &str) -> String {
    const MAX_CHARS: usize = 48;
    let options = printable(options);
    match options.char_indices().nth(MAX_CHARS) {
        Some((cut, _)) => format!("{}…", &options[..cut]),
        None => options,
    }
}

/// Enough decimals to show two digits of an interval's width.
fn decimals(width: f64) -> usize {
    (1.0 - width.log10().floor()).clamp(0.0, 6.0) as usize
}

fn or_blank<T>(value: Option<T>, show: impl Fn(T) -> String) -> String {
    value.map(show).unwrap_or_default()
}

fn turns(lengths: Option<Lengths>) -> String {
    or_blank(lengths, |l| {
        format!("{:.1} ({}-{})", l.mean, l.least, l.most)
    })
}

pub fn write_table<T>(f: &mut Formatter, columns: &[Column<T>], lines: &[T]) -> fmt::Result {
    let used = |(_, cell): &&Column<T>| lines.iter().any(|line| !cell(line).is_empty());
    let columns: Vec<_> = columns.iter().filter(used).collect();
    let mut table = Table::new();
    table.load_preset(presets::NOTHING);
    table.set_header(columns.iter().map(|(heading, _)| heading));
    for line in lines {
        table.add_row(columns.iter().map(|(_, cell)| cell(line)));
    }
    for (column, (heading, _)) in table.column_iter_mut().zip(&columns) {
        column.set_padding((0, 2));
        if !["Bot", "Options", "Pairing", "Verdict", "Position"].contains(heading) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    writeln!(f, "{}\n", table.trim_fmt())
}

fn write_seats(f: &mut Formatter, seats: &[SeatScore]) -> fmt::Result {
    let fair = 100.0 / seats.len() as f64;
    // Of two seats, the second only mirrors the first.
    let shown = if seats.len() == 2 { &seats[..1] } else { seats };
    let show = |seat: &SeatScore| format!("seat {} wins {}", seat.seat, seat.score.percent());
    let scores = shown.iter().map(show).collect::<Vec<_>>().join(", ");
    writeln!(f, "Seat advantage, in %: {scores}; even is {fair:.1}.")
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if !self.standings.is_empty() {
            write_table(f, STANDINGS, &self.standings)?;
        }
        let all_pairings = self.pairings.len() <= MAX_PAIRINGS || self.sprt.is_some();
        if all_pairings && !self.pairings.is_empty() {
            write_table(f, PAIRINGS, &self.pairings)?;
        }
        write!(f, "Games: {}", self.games)?;
        if let Some(Lengths { mean, least, most }) = self.lengths {
            write!(f, ", of {mean:.1} turns on average ({least} to {most})")?;
        }
        writeln!(f, ". Square brackets hold 95 % intervals.")?;
        for seats in self.seats.chunk_by(|a, b| a.seats == b.seats) {
            write_seats(f, seats)?;
        }
        if let Some(sprt) = self.sprt {
            writeln!(f, "Sequential test: {sprt}.")?;
        }
        if !all_pairings {
            let count = self.pairings.len();
            writeln!(
                f,
                "--json and a run's pairings.csv list all {count} pairings."
            )?;
        }
        self.notes
            .iter()
            .try_for_each(|note| writeln!(f, "{note}"))?;
        // Last, where the eye rests after a long table.
        let mut cautions = self.cautions().into_iter();
        cautions.try_for_each(|caution| writeln!(f, "Caution: {caution}"))
    }
}
