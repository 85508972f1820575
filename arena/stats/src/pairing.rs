//! Head-to-head figures.

use crate::estimate::{Interval, Moments};
use crate::lengths::{LengthSums, Lengths};
use crate::sprt::{Sprt, Verdict};
use crate::table::TableSums;
use crate::tally::Tally;

/// The figures of `a` against `b`. With other bots at the table, they rest on the wins that went
/// to one of these two.
#[derive(Clone, Debug, PartialEq)]
pub struct Pairing {
    /// The one of the two that was mentioned first.
    pub a: String,
    pub b: String,
    /// The options of `a` and of `b`.
    pub options: [String; 2],
    pub games: u64,
    /// A deal's mirror games are one sample, and repeated games add none.
    pub samples: u64,
    /// From 0 to 1.
    pub score: Interval,
    pub elo: Interval,
    /// Normalized Elo: the lead in units of the results' own spread.
    pub nelo: Interval,
    /// The likelihood of superiority, from 0 to 1.
    pub los: f64,
    pub lengths: Option<Lengths>,
    /// The games that `a` and that `b` played and forfeited.
    pub faults: [u64; 2],
    /// The log-likelihood ratio and its verdict, if a sequential test was asked for.
    pub test: Option<(f64, Verdict)>,
}

/// Two members of a table.
struct Meeting<'a> {
    table: &'a TableSums,
    places: [usize; 2],
}

impl Meeting<'_> {
    fn bots(&self) -> [usize; 2] {
        self.places.map(|place| self.table.members[place].bot)
    }
}

/// Each two bots that met, with their numbers, in the order of those.
pub fn pairings(
    tally: &Tally,
    tables: &[&TableSums],
    sprt: Option<&Sprt>,
) -> Vec<([usize; 2], Pairing)> {
    let mut meetings = Vec::new();
    for &table in tables {
        let places = (0..table.members.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
        let counts = |meeting: &Meeting| {
            let disqualified = meeting.bots().map(|bot| tally.entrants[bot].disqualified);
            disqualified.contains(&true) || tally.is_fair(table)
        };
        meetings.extend(
            places
                .map(|places| Meeting { table, places })
                .filter(counts),
        );
    }
    meetings.sort_by_key(Meeting::bots);
    let by_bots = meetings.chunk_by(|a, b| a.bots() == b.bots());
    let numbered = |meetings: &[Meeting]| (meetings[0].bots(), pairing(tally, meetings, sprt));
    // Those of a large league take tens of megabytes, which growing would hold twice.
    let mut pairings = Vec::with_capacity(by_bots.clone().count());
    pairings.extend(by_bots.map(numbered));
    pairings
}

fn pairing(tally: &Tally, meetings: &[Meeting], sprt: Option<&Sprt>) -> Pairing {
    let (mut moments, mut lengths) = (Moments::default(), LengthSums::default());
    let (mut games, mut faults) = (0, [0; 2]);
    for &Meeting { table, places } in meetings {
        moments += table.head_to_head(places[0], places[1]);
        lengths += table.lengths;
        games += table.games;
        for (faults, place) in faults.iter_mut().zip(places) {
            *faults += table.members[place].faults;
        }
    }
    let estimate = moments.estimate();
    let test = sprt.map(|sprt| {
        let llr = match meetings {
            [only] if only.table.members.len() == 2 => sole_llr(only.table, sprt),
            _ => sprt.normal_llr(&estimate),
        };
        (llr, sprt.verdict(llr))
    });
    let [a, b] = meetings[0].bots().map(|bot| &tally.entrants[bot]);
    Pairing {
        a: a.name.clone(),
        b: b.name.clone(),
        options: [a.options.clone(), b.options.clone()],
        games,
        samples: moments.samples.round() as u64,
        score: estimate.score(),
        elo: estimate.elo(),
        nelo: estimate.normalized_elo(),
        los: estimate.superiority(),
        lengths: lengths.lengths(),
        faults,
        test,
    }
}

/// The log-likelihood ratio at a table of just two bots.
pub fn sole_llr(table: &TableSums, sprt: &Sprt) -> f64 {
    match table.outcomes() {
        Some(outcomes) => sprt.llr(&outcomes) / table.copies(),
        None => sprt.normal_llr(&table.head_to_head(0, 1).estimate()),
    }
}
