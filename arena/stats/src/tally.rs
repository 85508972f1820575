//! Counting results as they stream by.

use std::time::Duration;

use arena_core::end::{End, FaultKind};
use rustc_hash::FxHashMap;

use crate::lengths::Histogram;
use crate::seats::SeatSums;
use crate::sprt::Sprt;
use crate::summary::Summary;
use crate::table::TableSums;

/// The most sums by deal that all tables together keep: enough for a round robin of 177 bots.
const MAX_DEAL_CELLS: usize = 2_000_000;

/// One game. The slices have an entry for each seat.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row<'a> {
    /// Without a deal, a game is a sample of its own.
    pub deal: Option<u64>,
    /// Numbers from [`Tally::bot`].
    pub bots: &'a [usize],
    /// Shares of the win, which add up to 1.
    pub scores: &'a [f64],
    pub points: Option<&'a [i32]>,
    pub turns: Option<u32>,
    pub end: Option<End>,
    /// The seat that forfeited.
    pub at_fault: Option<usize>,
}

/// What is known of a bot apart from its games.
#[derive(Clone, Debug, Default)]
pub struct Entrant {
    pub name: String,
    pub disqualified: bool,
    pub retired: bool,
    /// CPU time in all, and the number of decisions that it went to.
    pub think_time: Option<(Duration, u64)>,
}

/// Sums over games. Its memory grows with the number of tables, not of games.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub(super) entrants: Vec<Entrant>,
    pub(super) tables: Vec<TableSums>,
    /// Indexed by the number of seats.
    pub(super) seats: Vec<Option<SeatSums>>,
    pub(super) histogram: Histogram,
    numbers: FxHashMap<String, usize>,
    table_numbers: FxHashMap<Box<[usize]>, usize>,
    /// The sorted bots of the last row, and their table, which the next row mostly shares.
    last_bots: Vec<usize>,
    last_table: usize,
    sorted_bots: Vec<usize>,
    source: u32,
    out_of_order: bool,
    deal_cells: usize,
}

impl Tally {
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of the bot with this name. Bots are numbered from 0 in order of first mention.
    pub fn bot(&mut self, name: &str) -> usize {
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        self.numbers.insert(name.into(), self.entrants.len());
        self.entrants.push(Entrant {
            name: name.into(),
            ..Entrant::default()
        });
        self.entrants.len() - 1
    }

    /// Counts a game. Among the rows of one table, those of a deal must come together.
    pub fn add(&mut self, row: &Row) {
        let deal = row.deal.map(|deal| (self.source, deal));
        let number = self.table_of(row.bots);
        if let Some(deal) = row.deal {
            self.follow_deal(number, deal);
        }
        let table = &mut self.tables[number];
        self.out_of_order |= deal.is_some_and(|deal| table.is_past(deal));
        table.add(row, deal);
        if let Some(turns) = row.turns {
            self.histogram.add(turns);
        }
        match (row.end, row.at_fault) {
            (Some(End::Forfeit(FaultKind::Disqualified)), Some(seat)) => {
                self.disqualify(row.bots[seat]);
            }
            (Some(End::Forfeit(_)), _) | (_, Some(_)) => {}
            _ => self.seat_sums(row.bots.len()).add(row.deal, row.scores),
        }
    }

    /// Lists a bot last, and leaves all its games out of the other bots' standings.
    pub fn disqualify(&mut self, bot: usize) {
        self.entrants[bot].disqualified = true;
    }

    /// Marks a bot as an older build. It is rated like any other.
    pub fn retire(&mut self, bot: usize) {
        self.entrants[bot].retired = true;
    }

    /// Sets the CPU time that a bot took for all of its decisions.
    pub fn set_think_time(&mut self, bot: usize, total: Duration, decisions: u64) {
        self.entrants[bot].think_time = Some((total, decisions));
    }

    /// From here on, a deal's number has nothing to do with the same number in earlier rows.
    pub fn start_unrelated_deals(&mut self) {
        self.source += 1;
    }

    /// Whether each table's deals came in rising order, which proves that no sample was split.
    pub fn deals_were_in_order(&self) -> bool {
        !self.out_of_order
    }

    /// The figures for the games so far.
    pub fn summary(&self) -> Summary {
        Summary::new(self, None)
    }

    /// The same, with a sequential test of each pairing.
    pub fn tested_summary(&self, sprt: &Sprt) -> Summary {
        Summary::new(self, Some(sprt))
    }

    /// Whether no disqualified bot sits at this table.
    pub(super) fn is_fair(&self, table: &TableSums) -> bool {
        table.bots().all(|bot| !self.entrants[bot].disqualified)
    }

    /// Whether the tables still hold their sums by deal.
    pub(super) fn follows_deals(&self) -> bool {
        self.deal_cells <= MAX_DEAL_CELLS
    }

    fn table_of(&mut self, bots: &[usize]) -> usize {
        if let (&[a, b], &[low, high]) = (bots, &self.last_bots[..])
            && (a.min(b), a.max(b)) == (low, high)
        {
            return self.last_table;
        }
        self.sorted_bots.clear();
        self.sorted_bots.extend_from_slice(bots);
        self.sorted_bots.sort_unstable();
        if self.sorted_bots != self.last_bots {
            std::mem::swap(&mut self.sorted_bots, &mut self.last_bots);
            let known = self.table_numbers.get(&self.last_bots[..]).copied();
            self.last_table = known.unwrap_or_else(|| self.new_table());
        }
        self.last_table
    }

    #[cold]
    fn new_table(&mut self) -> usize {
        let (bots, number) = (&self.last_bots[..], self.tables.len());
        self.table_numbers.insert(bots.into(), number);
        self.tables.push(TableSums::new(bots));
        number
    }

    fn follow_deal(&mut self, table: usize, deal: u64) {
        if self.follows_deals() {
            self.deal_cells += self.tables[table].follow_deal(deal);
            if !self.follows_deals() {
                self.tables.iter_mut().for_each(TableSums::forget_deals);
            }
        }
    }

    fn seat_sums(&mut self, seats: usize) -> &mut SeatSums {
        if self.seats.len() <= seats {
            self.seats.resize(seats + 1, None);
        }
        self.seats[seats].get_or_insert_with(|| SeatSums::new(seats))
    }
}
