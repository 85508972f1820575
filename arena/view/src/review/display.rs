//! A review as tables for the terminal.

use std::fmt::{self, Display, Formatter};

use arena_core::text::{printable, with_commas};
use arena_engine::judge::LuckSource;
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

/// How many of those columns a game without luck fills.
const COLUMNS_WITHOUT_LUCK: usize = 3;

const BOTS: &[Column<BotReview>] = &[
    ("Bot", |line| printable(&line.bot)),
    ("Games", |line| line.games.to_string()),
    ("Loss a game %", |line| match line.loss_error {
        Some(error) => measured(line.loss_per_game, error),
        None => percent(line.loss_per_game),
    }),
];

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
];

fn percent(share: f64) -> String {
    format!("{:.2}", 100.0 * share)
}

fn measured(share: f64, error: f64) -> String {
    format!("{} ± {}", percent(share), percent(error))
}

impl Display for Review {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let columns = match self.judge.luck {
            LuckSource::None => &PAIRINGS[..COLUMNS_WITHOUT_LUCK],
            _ => PAIRINGS,
        };
        write_table(f, columns, &self.pairings)?;
        if !self.bots.is_empty() {
            write_table(f, BOTS, &self.bots)?;
        }
        for bot in self.bots.iter().filter(|bot| !bot.worst_moves.is_empty()) {
            writeln!(f, "The worst moves of {}:", printable(&bot.bot))?;
            write_table(f, WORST_MOVES, &bot.worst_moves)?;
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
