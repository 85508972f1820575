//! Counting results as they stream by.

use std::collections::BTreeMap;
use std::time::Duration;

use arena_core::end::{End, FaultKind};
use rustc_hash::FxHashMap;

use crate::lengths::Histogram;
use crate::row::Row;
use crate::seats::SeatSums;
use crate::table::TableSums;

/// The most sums by deal that all tables together keep: enough for a round robin of 177 bots.
const MAX_DEAL_CELLS: usize = 2_000_000;

/// What is known of a bot apart from its games.
#[derive(Clone, Debug, Default)]
pub struct Entrant {
    pub name: String,
    /// Such as `depth=3,eval=race`.
    pub options: String,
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
    pub(super) ignores_seats: bool,
    /// By table's number, its sums as they were before its first game that was not played.
    before_unplayed: FxHashMap<usize, TableSums>,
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
        if !row.was_played() {
            let played = self.before_unplayed.entry(number);
            played.or_insert_with(|| table.clone());
        } else if let Some(turns) = row.turns {
            self.histogram.add(turns);
        }
        table.add(row, deal);
        match (row.end, row.at_fault) {
            (Some(End::Forfeit(FaultKind::Disqualified)), Some(seat)) => {
                self.disqualify(row.bots[seat]);
            }
            (Some(End::Forfeit(_)), _) | (_, Some(_)) => {}
            _ => self.seat_sums(row.bots.len()).add(row.deal, row.scores),
        }
    }

    /// Says that one of the games counted among these bots repeats another, move for move. It stays
    /// in the scores, but makes no interval narrower and no test surer.
    pub fn mark_repeat(&mut self, bots: &[usize]) {
        let number = self.table_of(bots);
        self.tables[number].repeats += 1;
    }

    /// Lists a bot last, and leaves all its games out of the other bots' standings.
    pub fn disqualify(&mut self, bot: usize) {
        self.entrants[bot].disqualified = true;
    }

    /// Marks a bot as an older build. It is rated like any other, but takes no rank.
    pub fn retire(&mut self, bot: usize) {
        self.entrants[bot].retired = true;
    }

    /// Sets the options that the tables show beside a bot's name.
    pub fn set_options(&mut self, bot: usize, options: &BTreeMap<String, String>) {
        let pairs = options.iter().map(|(key, value)| format!("{key}={value}"));
        self.entrants[bot].options = pairs.collect::<Vec<_>>().join(",");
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

    /// Gives no figures for the seats, as the order of the bots in some rows is not that of seats.
    pub fn ignore_seats(&mut self) {
        self.ignores_seats = true;
    }

    /// The tables at which different bots met. Where two of them are disqualified, neither gains
    /// from the games that were not played.
    pub(super) fn contested_tables(&self) -> Vec<&TableSums> {
        let counted = self.tables.iter().enumerate().map(|(number, table)| {
            let disqualified = table.bots().filter(|&bot| self.entrants[bot].disqualified);
            match self.before_unplayed.get(&number) {
                Some(played) if disqualified.count() > 1 => played,
                _ => table,
            }
        });
        let is_contested = |table: &&TableSums| table.members.len() > 1 && table.games > 0;
        counted.filter(is_contested).collect()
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
