//! A review as tables for the terminal.

use std::fmt::{self, Display, Formatter};

use arena_core::text::{printable, with_commas};
use arena_engine::judge::LuckSource;
use arena_stats::{Column, write_table};

use super::mistakes::{BotReview, WorstMove};
use super::{PairingReview, Ranking, Review};

const PAIRINGS: &[Column<PairingReview>] = &[
    ("Pairing", |line| {
        format!("{} v {}", printable(&line.a), printable(&line.b))
    }),
    ("Games", |line| line.scores.games.to_string()),
    ("Score %", |line| {
        measured(line.scores.score, line.scores.score_error)
    }),
    ("Luck %", |line| format!("{:+.2}", 100.0 * line.scores.luck)),
    ("Adjusted %", |line| {
        measured(line.scores.adjusted_score, line.scores.adjusted_error)
    }),
];

/// How many of those columns a game without luck fills.
const COLUMNS_WITHOUT_LUCK: usize = 3;

const BOTS: &[Column<BotReview>] = &[
    ("Bot", |line| printable(&line.bot)),
    ("Games", |line| line.games.to_string()),
    ("Loss a game %", |line| match line.loss_error {
        Some(error) => measured(line.loss_per_game, error),
        None => percent(line.loss_per_game),
    }),
    ("Score %", |line| percent(line.score)),
    ("Proved loss %", |line| percent(line.proved_loss_per_game)),
    ("Wins thrown away", |line| line.wins_thrown_away.to_string()),
];

/// How many of those columns a game without proofs fills, with the score left out.
const COLUMNS_WITHOUT_PROOFS: usize = 3;

const WORST_MOVES: &[Column<WorstMove>] = &[
    ("Loss %", |line| percent(line.loss)),
    ("Game", |line| line.game_id.to_string()),
    ("Turn", |line| line.turn.to_string()),
    ("Position", |line| match &line.gnubg {
        Some(id) => id.to_string(),
        None => line.position.clone().unwrap_or_default(),
    }),
    ("Played", |line| line.played.clone()),
    ("Best", |line| line.best.clone()),
    ("Verdict", |line| {
        let words = match (line.proved, line.threw_away_win) {
            (false, _) => "estimate",
            (true, false) => "proved",
            (true, true) if line.loss < 1.0 => "proved: a win became a draw",
            (true, true) => "proved: a win became a loss",
        };
        words.to_owned()
    }),
];

fn percent(share: f64) -> String {
    format!("{:.2}", 100.0 * share)
}

fn measured(share: f64, error: f64) -> String {
    format!("{} ± {}", percent(share), percent(error))
}

impl Review {
    /// Says why the bots are not in the order of their losses, if they are not.
    fn write_doubts(&self, f: &mut Formatter) -> fmt::Result {
        if self.ranked_by == Ranking::Loss {
            return Ok(());
        }
        for bot in &self.bots {
            if let Some(beaten) = &bot.beats {
                let (name, beaten) = (printable(&bot.bot), printable(beaten));
                writeln!(
                    f,
                    "The estimated losses of {name} are not to be trusted: it beats {beaten}, whose play the judge prefers."
                )?;
            }
        }
        let why = match self.judge.exact {
            true => ", as no move loses anything in a position that is already lost.",
            false => ". Name a stronger judge with --judge.",
        };
        writeln!(f, "The bots are ranked by score, not by loss{why}\n")
    }
}

impl Display for Review {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let columns = match self.judge.luck {
            LuckSource::None => &PAIRINGS[..COLUMNS_WITHOUT_LUCK],
            _ => PAIRINGS,
        };
        write_table(f, columns, &self.pairings)?;
        let has_proofs =
            self.judge.proves_endgames || self.judge.exact && self.judge.luck == LuckSource::None;
        let columns = match (has_proofs, self.ranked_by) {
            (true, _) => BOTS,
            (false, Ranking::Score) => &BOTS[..=COLUMNS_WITHOUT_PROOFS],
            (false, Ranking::Loss) => &BOTS[..COLUMNS_WITHOUT_PROOFS],
        };
        if !self.bots.is_empty() {
            write_table(f, columns, &self.bots)?;
        }
        self.write_doubts(f)?;
        for bot in self.bots.iter().filter(|bot| !bot.worst_moves.is_empty()) {
            writeln!(f, "The worst moves of {}:", printable(&bot.bot))?;
            write_table(f, WORST_MOVES, &bot.worst_moves)?;
            if !bot.thrown_away.is_empty() {
                writeln!(
                    f,
                    "Where {} threw away a won game for good:",
                    printable(&bot.bot)
                )?;
                write_table(f, WORST_MOVES, &bot.thrown_away)?;
            }
        }
        if self.games < self.recorded_games {
            let [some, all] = [self.games, self.recorded_games].map(with_commas);
            writeln!(
                f,
                "These figures rest on a sample: {some} of the run's {all} games."
            )?;
        }
        if self.judge.luck == LuckSource::None {
            writeln!(f, "± is one standard error.")?;
        } else {
            writeln!(
                f,
                "Adjusted is the score with the luck taken out; ± is one standard error."
            )?;
        }
        writeln!(f, "{}", self.judge.on_luck())?;
        let best = if self.judge.exact {
            "perfect play"
        } else {
            "the judge's own moves"
        };
        writeln!(f, "Loss is the chance to win given away, against {best}.")?;
        writeln!(f, "{}", self.judge)
    }
}
