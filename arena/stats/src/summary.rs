//! Everything that is reported about some games, as plain data.

use crate::lengths::{Bin, LengthSums, Lengths};
use crate::notes::notes;
use crate::pairing::{Pairing, pairings};
use crate::progress::Progress;
use crate::row_check::RowCheck;
use crate::seats::SeatScore;
use crate::sprt::Sprt;
use crate::standing::{Standing, standings};
use crate::table::TableSums;
use crate::tally::Tally;

/// A crosstable grows with the square of its bots, and no run has more than this many at once.
const MAX_CROSSED: usize = 500;

/// Standings, pairings and notes. Every figure is finite.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// All games, those of disqualified bots included.
    pub games: u64,
    /// Best first, then disqualified bots, then retired builds. A bot that met no other is left out.
    pub standings: Vec<Standing>,
    pub pairings: Vec<Pairing>,
    /// `crosstable[i][j]` is the score of `standings[i]` against `standings[j]`, if they met. It
    /// covers the first 500 lines.
    pub crosstable: Vec<Vec<Option<f64>>>,
    pub seats: Vec<SeatScore>,
    /// Of all games that were played.
    pub lengths: Option<Lengths>,
    /// The lengths of all games, in at most 60 bins of equal width.
    pub histogram: Vec<Bin>,
    /// What a reader must know before trusting the figures, in sentences that are safe to print.
    pub notes: Vec<String>,
    /// The test that the pairings were put to.
    pub sprt: Option<Sprt>,
    /// Each run whose rows are not the games that it planned, by a name that is safe to print.
    pub incomplete: Vec<(String, RowCheck)>,
}

impl Tally {
    /// The figures for the games so far.
    pub fn summary(&self) -> Summary {
        Summary::new(self, None, &mut |_| ())
    }

    /// The same, with a sequential test of each pairing.
    pub fn tested_summary(&self, sprt: &Sprt) -> Summary {
        Summary::new(self, Some(sprt), &mut |_| ())
    }
}

impl Summary {
    /// The figures of a tally. With thousands of bots this takes seconds, so it reports progress.
    pub fn new(tally: &Tally, sprt: Option<&Sprt>, progress: &mut dyn FnMut(Progress)) -> Self {
        let (tables, bots) = (tally.contested_tables(), tally.entrants.len());
        let mut progress = |share| progress(Progress::Rating { bots, share });
        let (standings, ratings) = standings(tally, &tables, &mut progress);
        let (ranked, standings): (Vec<_>, Vec<_>) = standings.into_iter().unzip();
        let pairings = pairings(tally, &tables, sprt);
        let mut lengths = LengthSums::default();
        tally
            .tables
            .iter()
            .for_each(|table| lengths += table.lengths);
        let games: u64 = tally.tables.iter().map(|table| table.games).sum();
        let distinct: u64 = tally.tables.iter().map(TableSums::distinct_games).sum();
        let copies = games as f64 / distinct.max(1) as f64;
        let seats = tally
            .seats
            .iter()
            .flatten()
            .flat_map(|sums| sums.scores(copies));
        Self {
            games,
            notes: notes(tally, &tables, &standings, &ratings.graph),
            crosstable: crosstable(tally.entrants.len(), &ranked, &pairings),
            standings,
            pairings: pairings.into_iter().map(|(_, pairing)| pairing).collect(),
            seats: seats.filter(|_| !tally.ignores_seats).collect(),
            lengths: lengths.lengths(),
            histogram: tally.histogram.bins(),
            sprt: sprt.copied(),
            incomplete: Vec::new(),
        }
    }

    /// What is wrong with the runs that the games came from, in sentences that are safe to print.
    pub fn cautions(&self) -> Vec<String> {
        let runs = self.incomplete.iter();
        runs.flat_map(|(run, check)| check.sentences(run)).collect()
    }
}

fn crosstable(
    bots: usize,
    ranked: &[usize],
    pairings: &[([usize; 2], Pairing)],
) -> Vec<Vec<Option<f64>>> {
    let mut line_of = vec![0; bots];
    for (line, &bot) in ranked.iter().enumerate() {
        line_of[bot] = line;
    }
    let size = ranked.len().min(MAX_CROSSED);
    let mut cells = vec![vec![None; size]; size];
    for (bots, pairing) in pairings {
        let [a, b] = bots.map(|bot| line_of[bot]);
        if a.max(b) < size {
            cells[a][b] = Some(pairing.score.value);
            cells[b][a] = Some(1.0 - pairing.score.value);
        }
    }
    cells
}
