//! A review as tables for the terminal.

use std::fmt::{self, Display, Formatter};

use arena_core::text::printable;
use arena_stats::{Column, write_table};

use super::mistakes::{BotReview, WorstMove};
use super::{PairingReview, Review};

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

const BOTS: &[Column<BotReview>] = &[
    ("Bot", |line| printable(&line.bot)),
    ("Games", |line| line.games.to_string()),
    ("Loss a game %", |line| percent(line.loss_per_game)),
];

const WORST_MOVES: &[Column<WorstMove>] = &[
    ("Loss %", |line| percent(line.loss)),
    ("Game", |line| line.game_id.to_string()),
    ("Turn", |line| line.turn.to_string()),
    ("Position", |line| line.position.clone().unwrap_or_default()),
    ("Played", |line| line.played.clone()),
    ("Best", |line| line.best.clone()),
];

fn percent(share: f64) -> String {
    format!("{:.2}", 100.0 * share)
}

fn measured(share: f64, error: f64) -> String {
    format!("{} ± {}", percent(share), percent(error))
}

impl Display for Review {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write_table(f, PAIRINGS, &self.pairings)?;
        if !self.bots.is_empty() {
            write_table(f, BOTS, &self.bots)?;
        }
        for bot in self.bots.iter().filter(|bot| !bot.worst_moves.is_empty()) {
            writeln!(f, "The worst moves of {}:", printable(&bot.bot))?;
            write_table(f, WORST_MOVES, &bot.worst_moves)?;
        }
        writeln!(
            f,
            "Adjusted is the score with the luck taken out; ± is one standard error."
        )?;
        writeln!(
            f,
            "Loss is the chance to win given away, against perfect play."
        )
    }
}
