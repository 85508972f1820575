//! A summary as JSON and as CSV. Both come from one list of fields, so they share their names.

use std::io::{self, Write};

use arena_core::text::spreadsheet_text;
use serde_json::{Value, json};

use crate::pairing::Pairing;
use crate::standing::Standing;
use crate::summary::Summary;

/// A name, and how to get its value. `null` is an empty cell.
type Field<T> = (&'static str, fn(&T) -> Value);

const STANDING: &[Field<Standing>] = &[
    ("rank", |s| json!(s.rank)),
    ("bot", |s| json!(s.bot)),
    ("games", |s| json!(s.games)),
    ("score", |s| json!(s.score.value)),
    ("score_low", |s| json!(s.score.low)),
    ("score_high", |s| json!(s.score.high)),
    ("elo", |s| json!(s.elo.value)),
    ("elo_low", |s| json!(s.elo.low)),
    ("elo_high", |s| json!(s.elo.high)),
    ("tied_with_next", |s| json!(s.tied_with_next)),
    ("group", |s| json!(s.group)),
    ("turns_mean", |s| json!(s.lengths.map(|l| l.mean))),
    ("turns_min", |s| json!(s.lengths.map(|l| l.least))),
    ("turns_max", |s| json!(s.lengths.map(|l| l.most))),
    ("points_mean", |s| json!(s.points)),
    ("faults", |s| json!(s.faults)),
    ("status", |s| json!(s.status())),
    // The only field that differs between equal runs.
    ("think_ms", |s| {
        json!(s.think_time.map(|time| time.as_secs_f64() * 1e3))
    }),
    ("options", |s| json!(s.options)),
];

const PAIRING: &[Field<Pairing>] = &[
    ("a", |p| json!(p.a)),
    ("b", |p| json!(p.b)),
    ("games", |p| json!(p.games)),
    ("samples", |p| json!(p.samples)),
    ("score", |p| json!(p.score.value)),
    ("score_low", |p| json!(p.score.low)),
    ("score_high", |p| json!(p.score.high)),
    ("elo", |p| json!(p.elo.value)),
    ("elo_low", |p| json!(p.elo.low)),
    ("elo_high", |p| json!(p.elo.high)),
    ("nelo", |p| json!(p.nelo.value)),
    ("nelo_low", |p| json!(p.nelo.low)),
    ("nelo_high", |p| json!(p.nelo.high)),
    ("los", |p| json!(p.los)),
    ("turns_mean", |p| json!(p.lengths.map(|l| l.mean))),
    ("turns_min", |p| json!(p.lengths.map(|l| l.least))),
    ("turns_max", |p| json!(p.lengths.map(|l| l.most))),
    ("faults_a", |p| json!(p.faults[0])),
    ("faults_b", |p| json!(p.faults[1])),
    ("options_a", |p| json!(p.options[0])),
    ("options_b", |p| json!(p.options[1])),
];

impl Summary {
    pub fn to_json(&self) -> Value {
        let standings = self.standings.iter().map(|line| object(STANDING, line));
        let seats = self.seats.iter().map(|seat| {
            json!({
                "seat": seat.seat,
                "seats": seat.seats,
                "score": seat.score.value,
                "score_low": seat.score.low,
                "score_high": seat.score.high,
            })
        });
        let notes = [self.cautions(), self.notes.clone()].concat();
        let mut summary = json!({"games": self.games, "notes": notes});
        if !self.incomplete.is_empty() {
            let named = |(run, check): &(String, _)| {
                let mut fields = json!(check);
                fields["run"] = json!(run);
                fields
            };
            summary["incomplete"] = self.incomplete.iter().map(named).collect();
        }
        summary["standings"] = standings.collect();
        summary["pairings"] = self.pairings.iter().map(Pairing::to_json).collect();
        summary["seats"] = seats.collect();
        summary
    }

    /// Writes `standings.csv`.
    pub fn write_standings(&self, out: impl Write) -> io::Result<()> {
        write_csv(out, STANDING, &self.standings)
    }

    /// Writes `pairings.csv`.
    pub fn write_pairings(&self, out: impl Write) -> io::Result<()> {
        write_csv(out, PAIRING, &self.pairings)
    }
}

impl Pairing {
    pub fn to_json(&self) -> Value {
        let mut pairing = object(PAIRING, self);
        if let Some((llr, verdict)) = self.test {
            pairing["llr"] = json!(llr);
            pairing["verdict"] = json!(verdict.name());
        }
        pairing
    }
}

fn object<T>(fields: &[Field<T>], line: &T) -> Value {
    fields
        .iter()
        .map(|(name, get)| (*name, get(line)))
        .collect()
}

fn write_csv<T>(out: impl Write, fields: &[Field<T>], lines: &[T]) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(fields.iter().map(|(name, _)| name))?;
    for line in lines {
        csv.write_record(fields.iter().map(|(_, get)| cell(get(line))))?;
    }
    csv.flush()
}

fn cell(value: Value) -> String {
    match (&value, value.as_f64()) {
        (Value::Null, _) => String::new(),
        (Value::String(text), _) => spreadsheet_text(text).into(),
        // Adding zero turns -0 into 0.
        (_, Some(real)) if value.is_f64() => ((real * 1e6).round() / 1e6 + 0.0).to_string(),
        _ => value.to_string(),
    }
}
