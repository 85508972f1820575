//! Rows held in memory to be sorted, packed to take 32 bytes and 14 more for each seat.

use arena_core::end::End;

use crate::row::Row;
use crate::tally::Tally;

struct HeldRow {
    deal: u64,
    /// Where its seats start in the lists of [`HeldRows`].
    start: usize,
    turns: Option<u32>,
    end: Option<End>,
    at_fault: Option<u8>,
    seats: u8,
    has_points: bool,
}

#[derive(Default)]
pub struct HeldRows {
    rows: Vec<HeldRow>,
    bots: Vec<u16>,
    scores: Vec<f64>,
    points: Vec<i32>,
}

impl HeldRows {
    /// The narrow numbers fit, as the reader limits both the bots and the seats.
    pub fn push(&mut self, deal: u64, row: &Row) {
        self.rows.push(HeldRow {
            deal,
            start: self.bots.len(),
            turns: row.turns,
            end: row.end,
            at_fault: row.at_fault.map(|seat| seat as u8),
            seats: row.bots.len() as u8,
            has_points: row.points.is_some(),
        });
        self.bots.extend(row.bots.iter().map(|&bot| bot as u16));
        self.scores.extend(row.scores);
        self.points.extend(row.points.unwrap_or_default());
        self.points.resize(self.bots.len(), 0);
    }

    pub fn count_by_deal(mut self, tally: &mut Tally) {
        self.rows.sort_unstable_by_key(|row| (row.deal, row.start));
        let mut bots = Vec::new();
        for row in &self.rows {
            let seats = || row.start..row.start + usize::from(row.seats);
            bots.clear();
            bots.extend(self.bots[seats()].iter().map(|&bot| usize::from(bot)));
            tally.add(&Row {
                deal: Some(row.deal),
                bots: &bots,
                scores: &self.scores[seats()],
                points: row.has_points.then(|| &self.points[seats()]),
                turns: row.turns,
                end: row.end,
                at_fault: row.at_fault.map(usize::from),
            });
        }
    }
}
