//! How many of a file's positions a bot gets right.

use std::fmt::{self, Display, Formatter};

use anyhow::{Context, Result};
use arena_core::text::{printable, with_commas};
use arena_engine::judge::{About, Judge};
use arena_stats::{Column, write_table};
use rayon::prelude::*;
use serde::Serialize;

use super::{Analysis, Case, Opinion, ValuedMove};

/// The same chance, worked out in two ways, can differ by this much.
const ROUNDING: f64 = 1e-6;
/// How many of the wrong answers the text lists.
const WRONG_SHOWN: usize = 20;

/// What a bot said of one position.
pub struct Answer {
    /// `None` where the seat must pass. An error is the bot's fault.
    pub opinion: Result<Option<Opinion>, String>,
    pub printed: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct SuiteResult {
    pub bot: String,
    /// The positions in which the right moves are known.
    pub scored: u64,
    pub right: u64,
    /// `None` if none was scored.
    pub share: Option<f64>,
    /// Of those scored, the ones whose mark rests on the judge's estimate.
    pub estimated: u64,
    pub judge: Option<About>,
    pub positions: Vec<Marked>,
}

#[derive(Debug, Serialize)]
pub struct Marked {
    pub line: usize,
    #[serde(flatten)]
    pub analysis: Analysis,
    /// The right moves: the file's, or else the judge's.
    pub best: Vec<String>,
    /// `None` if there are none.
    pub right: Option<bool>,
    pub fault: Option<String>,
    #[serde(skip)]
    is_estimated: bool,
}

impl Marked {
    fn new(bot: &str, case: &Case, answer: Answer, judge: Option<&Judge>) -> Result<Self> {
        let fault = answer.opinion.as_ref().err().cloned();
        let opinion = answer.opinion.ok().flatten();
        let mut analysis = Analysis::new(&case.point, bot.to_owned(), opinion, judge)?;
        analysis.printed = answer.printed;

        let moves = &analysis.moves;
        let most = moves
            .iter()
            .filter_map(|valued| valued.judge_value)
            .fold(0.0, f64::max);
        let is_best = |valued: &&ValuedMove| {
            valued
                .judge_value
                .is_some_and(|value| value >= most - ROUNDING)
        };
        let best: Vec<String> = match &case.best {
            Some(best) => best
                .iter()
                .map(|&legal| case.point.game.move_text(legal))
                .collect(),
            None => moves
                .iter()
                .filter(is_best)
                .map(|valued| valued.r#move.clone())
                .collect(),
        };
        let chosen = moves
            .iter()
            .find(|valued| analysis.r#move.as_ref() == Some(&valued.r#move));
        // A proved win is the most that any move can give.
        let is_proved = chosen.is_none_or(|chosen| chosen.proved && most == 1.0)
            || moves.iter().all(|valued| valued.proved);
        Ok(Self {
            line: case.line,
            right: (!best.is_empty())
                .then(|| chosen.is_some_and(|chosen| best.contains(&chosen.r#move))),
            is_estimated: case.best.is_none() && !best.is_empty() && !is_proved,
            best,
            fault,
            analysis,
        })
    }
}

impl SuiteResult {
    /// Marks an answer to each case, on all threads. `marked` is called after each.
    pub fn new(
        bot: &str,
        cases: &[Case],
        answers: Vec<Answer>,
        judge: Option<&Judge>,
        marked: impl Fn() + Sync,
    ) -> Result<Self> {
        let mark = |(case, answer): (&Case, Answer)| {
            let position = Marked::new(bot, case, answer, judge);
            marked();
            position.with_context(|| format!("cannot judge line {}", case.line))
        };
        let positions: Vec<Marked> = cases
            .par_iter()
            .zip(answers)
            .map(mark)
            .collect::<Result<_>>()?;
        let count = |is: fn(&&Marked) -> bool| positions.iter().filter(is).count() as u64;
        let (scored, right) = (
            count(|it| it.right.is_some()),
            count(|it| it.right == Some(true)),
        );
        Ok(Self {
            bot: bot.to_owned(),
            scored,
            right,
            share: (scored > 0).then(|| right as f64 / scored as f64),
            estimated: count(|it| it.is_estimated),
            judge: judge.map(|judge| judge.about().clone()),
            positions,
        })
    }
}

type Row = [String; 4];

const COLUMNS: &[Column<Row>] = &[
    ("Line", |row| row[0].clone()),
    ("Played", |row| row[1].clone()),
    ("Best", |row| row[2].clone()),
    ("Verdict", |row| row[3].clone()),
];

fn row(marked: &Marked) -> Row {
    let verdict = match &marked.fault {
        Some(fault) => printable(fault.lines().next().unwrap_or_default()),
        None if marked.is_estimated => "estimate".to_owned(),
        None => String::new(),
    };
    let played = marked.analysis.r#move.clone().unwrap_or_default();
    [
        marked.line.to_string(),
        played,
        marked.best.join(", "),
        verdict,
    ]
}

impl Display for SuiteResult {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let all = self.positions.len() as u64;
        match self.share {
            Some(share) => {
                let [right, scored] = [self.right, self.scored].map(with_commas);
                writeln!(
                    f,
                    "{} gets {right} of {scored} positions right: {:.1} %.\n",
                    self.bot,
                    100.0 * share
                )?;
            }
            None => writeln!(f, "No position is scored.\n")?,
        }
        let wrong = self
            .positions
            .iter()
            .filter(|it| it.right == Some(false) || it.fault.is_some());
        let (shown, count): (Vec<_>, _) = (
            wrong.clone().take(WRONG_SHOWN).map(row).collect(),
            wrong.count(),
        );
        if count > 0 {
            write_table(f, COLUMNS, &shown)?;
        }
        if count > shown.len() {
            writeln!(
                f,
                "These are the first {WRONG_SHOWN} that it gets wrong; --json lists them all."
            )?;
        }
        if self.scored < all {
            let others = with_commas(all - self.scored);
            writeln!(
                f,
                "Not scored: {others}, where the seat must pass, or neither the file nor a judge names the best move."
            )?;
        }
        if self.estimated > 0 {
            writeln!(
                f,
                "Marks that rest on the judge's estimate: {}.",
                with_commas(self.estimated)
            )?;
        }
        (self.judge.iter()).try_for_each(|judge| writeln!(f, "{judge}"))
    }
}
