//! A sequential test of a new bot against an old one, fed game by game.

use std::fmt::{self, Display, Formatter};

use arena_core::text::printable;
use serde_json::{Value, json};

use crate::adjusted::AdjustedSamples;
use crate::luck::Scores;
use crate::pairing::{Pairing, sole_llr};
use crate::row::Row;
use crate::sprt::{Sprt, Verdict};
use crate::tally::Tally;

/// After this many repeats in a row, the bots have next to no other games left to play.
const MAX_REPEATS_IN_A_ROW: u32 = 200;

/// The test looks after each whole deal, and takes no more games once it has decided. So its
/// result depends only on the order of the games.
pub struct Comparison {
    sprt: Sprt,
    tally: Tally,
    /// If there are any, the test rests on them.
    adjusted: Option<AdjustedSamples>,
    games: usize,
    repeats_in_a_row: u32,
    is_decided: bool,
}

/// Where a [`Comparison`] stands.
pub struct Finding {
    pub sprt: Sprt,
    pub pairing: Pairing,
    pub llr: f64,
    pub verdict: Verdict,
    /// Set if the test rests on adjusted scores.
    pub adjusted: Option<Scores>,
}

impl Comparison {
    /// The old bot's number in a row. The new bot's is 0.
    pub const OLD: usize = 1;

    pub fn new(sprt: Sprt) -> Self {
        let mut tally = Tally::new();
        tally.bot("new");
        tally.bot("old");
        Self {
            sprt,
            tally,
            adjusted: None,
            games: 0,
            repeats_in_a_row: 0,
            is_decided: false,
        }
    }

    /// Every game seats the new bot once, and a deal has one game for each seat.
    pub fn add(&mut self, row: &Row, is_repeat: bool) {
        if self.is_decided {
            return;
        }
        self.tally.add(row);
        self.games += 1;
        if is_repeat {
            self.tally.mark_repeat(row.bots);
        }
        self.repeats_in_a_row = u32::from(is_repeat) * (self.repeats_in_a_row + 1);
        if self.games.is_multiple_of(row.bots.len()) {
            let llr = self.adjusted_llr();
            let llr = llr.unwrap_or_else(|| sole_llr(&self.tally.tables[0], &self.sprt));
            self.is_decided = self.sprt.verdict(llr) != Verdict::Undecided
                || self.repeats_in_a_row >= MAX_REPEATS_IN_A_ROW;
        }
    }

    /// In place of [`add`](Self::add), for every game of a test that takes the luck
    /// out. `luck` is the new bot's.
    pub fn add_adjusted(&mut self, row: &Row, is_repeat: bool, luck: f64) {
        if !self.is_decided {
            let seat = row.bots.iter().position(|&bot| bot != Self::OLD);
            let score = row.scores[seat.expect("every game seats the new bot")];
            let new = || AdjustedSamples::new(row.bots.len());
            self.adjusted.get_or_insert_with(new).add(score, luck);
            self.add(row, is_repeat);
        }
    }

    fn adjusted_llr(&self) -> Option<f64> {
        Some(self.adjusted.as_ref()?.llr(&self.sprt) / self.tally.tables.first()?.copies())
    }

    /// Whether it has a verdict, or can learn no more.
    pub fn is_decided(&self) -> bool {
        self.is_decided
    }

    /// The result for bots of these names, once there is a game.
    pub fn finding(&self, new: &str, old: &str) -> Option<Finding> {
        let mut pairing = self.tally.tested_summary(&self.sprt).pairings.pop()?;
        (pairing.a, pairing.b) = (new.into(), old.into());
        if let Some(llr) = self.adjusted_llr() {
            pairing.test = Some((llr, self.sprt.verdict(llr)));
        }
        let (llr, verdict) = pairing.test?;
        Some(Finding {
            sprt: self.sprt,
            pairing,
            llr,
            verdict,
            adjusted: self.adjusted.as_ref().map(AdjustedSamples::scores),
        })
    }
}

impl Finding {
    /// The verdict in plain words, to stand above the statistics.
    pub fn answer(&self) -> String {
        let (new, old) = (printable(&self.pairing.a), printable(&self.pairing.b));
        let claim = match self.verdict {
            Verdict::Better if self.sprt.elo0 < 0.0 => "is not much weaker than",
            Verdict::Better => "is stronger than",
            Verdict::NotBetter if self.pairing.score.high < 0.5 => "is weaker than",
            Verdict::NotBetter => "lacks the wanted lead over",
            Verdict::Undecided => "has no verdict yet against",
        };
        let score = self.pairing.score.percent();
        format!("{new} {claim} {old}: it scores {score} %.")
    }

    pub fn to_json(&self) -> Value {
        let mut finding = self.pairing.to_json();
        finding["sprt"] = json!(self.sprt);
        if let Some(scores) = self.adjusted {
            finding["adjusted_score"] = json!(scores.adjusted_score);
            finding["adjusted_error"] = json!(scores.adjusted_error);
        }
        finding
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Pairing {
            a, b, games, elo, ..
        } = &self.pairing;
        writeln!(f, "Sequential test: {}.", self.sprt)?;
        let (new, lead, llr) = (printable(a), elo.signed(), self.llr);
        writeln!(
            f,
            "The LLR is {llr:.2}, and the lead of {new} is {lead} Elo."
        )?;
        if let Some(scores) = self.adjusted {
            let [score, error] = [scores.adjusted_score, scores.adjusted_error].map(|s| 100.0 * s);
            writeln!(
                f,
                "The test takes the luck out, which leaves {new} a score of {score:.2} ± {error:.2} %."
            )?;
        }
        f.write_str(&self.sprt.sentence(self.verdict, a, b, *games))
    }
}
