//! Everything that is reported about some games, as plain data.

use crate::lengths::{Bin, LengthSums, Lengths};
use crate::notes::notes;
use crate::pairing::{Pairing, pairings};
use crate::seats::{SeatScore, SeatSums};
use crate::sprt::Sprt;
use crate::standing::{Standing, standings};
use crate::tally::Tally;

/// Standings, pairings and notes. Every figure is finite.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// All games, those of disqualified bots included.
    pub games: u64,
    /// Best first, and disqualified bots last. A bot that met no other is left out.
    pub standings: Vec<Standing>,
    pub pairings: Vec<Pairing>,
    /// `crosstable[i][j]` is the score of `standings[i]` against `standings[j]`, if they met.
    pub crosstable: Vec<Vec<Option<f64>>>,
    pub seats: Vec<SeatScore>,
    /// Of all games.
    pub lengths: Option<Lengths>,
    /// The lengths of all games, in at most 60 bins of equal width.
    pub histogram: Vec<Bin>,
    /// What a reader must know before trusting the figures, in sentences that are safe to print.
    pub notes: Vec<String>,
    /// The test that the pairings were put to.
    pub sprt: Option<Sprt>,
}

impl Summary {
    pub(super) fn new(tally: &Tally, sprt: Option<&Sprt>) -> Self {
        let contested = tally.tables.iter().filter(|table| table.members.len() > 1);
        let tables: Vec<_> = contested.collect();
        let (standings, ratings) = standings(tally, &tables);
        let (ranked, standings): (Vec<_>, Vec<_>) = standings.into_iter().unzip();
        let pairings = pairings(tally, &tables, sprt);
        let mut lengths = LengthSums::default();
        tally
            .tables
            .iter()
            .for_each(|table| lengths += table.lengths);
        let seats = tally.seats.iter().flatten().flat_map(SeatSums::scores);
        Self {
            games: tally.tables.iter().map(|table| table.games).sum(),
            notes: notes(tally, &tables, &standings, &ratings.graph),
            crosstable: crosstable(tally.entrants.len(), &ranked, &pairings),
            standings,
            pairings: pairings.into_iter().map(|(_, pairing)| pairing).collect(),
            seats: seats.collect(),
            lengths: lengths.lengths(),
            histogram: tally.histogram.bins(),
            sprt: sprt.copied(),
        }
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
    let mut cells = vec![vec![None; ranked.len()]; ranked.len()];
    for (bots, pairing) in pairings {
        let [a, b] = bots.map(|bot| line_of[bot]);
        cells[a][b] = Some(pairing.score.value);
        cells[b][a] = Some(1.0 - pairing.score.value);
    }
    cells
}
