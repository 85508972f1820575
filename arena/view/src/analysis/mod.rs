//! What a bot and a judge make of one position.

mod suite;
mod suite_file;

use std::fmt::{self, Display, Formatter};

use anyhow::Result;
use arena_engine::judge::{About, Judge};
use arena_stats::{Column, write_table};
use game_api::position::Move;
use games::Phase;
use serde::Serialize;

pub use suite::{Answer, SuiteResult};
pub use suite_file::{Case, read_suite};

use crate::gnubg::GnubgId;
use crate::replay::StartingPoint;

#[derive(Debug, Serialize)]
pub struct Analysis {
    pub bot: String,
    /// The seat to move, from 1.
    pub seat: usize,
    pub position: Option<String>,
    #[serde(flatten)]
    pub gnubg: Option<GnubgId>,
    /// The bot's choice. `None` if the seat must pass.
    pub r#move: Option<String>,
    /// The move that a stored game went on with.
    pub played: Option<String>,
    /// In the order of the legal moves.
    pub moves: Vec<ValuedMove>,
    pub judge: Option<About>,
    /// The lines that the bot printed.
    pub printed: Vec<String>,
}

/// A legal move, with the mover's chance to win after it.
#[derive(Debug, Serialize)]
pub struct ValuedMove {
    pub r#move: String,
    /// By the bot, if it offers win chances.
    pub value: Option<f64>,
    pub judge_value: Option<f64>,
    /// Whether `judge_value` is exact.
    pub proved: bool,
}

/// What a bot said of a position in which it has a legal move.
pub struct Opinion {
    pub chosen: Move,
    /// In the order of the legal moves.
    pub values: Option<Vec<f64>>,
}

impl Analysis {
    /// Sets a bot's opinion beside the judge's. There is no opinion where the seat must pass, or
    /// the bot failed.
    pub fn new(
        point: &StartingPoint,
        bot: String,
        opinion: Option<Opinion>,
        judge: Option<&Judge>,
    ) -> Result<Self> {
        let (game, judge) = (
            &point.game,
            judge.filter(|_| !point.game.moves().is_empty()),
        );
        let judged = judge.map(|judge| judge.session().judged_moves(game, &point.moves));
        let judged = judged.transpose()?;
        let values = opinion.as_ref().and_then(|opinion| opinion.values.as_ref());
        let valued = |(index, &legal): (usize, &Move)| ValuedMove {
            r#move: game.move_text(legal),
            value: values.map(|values| values[index]),
            judge_value: judged.as_ref().map(|values| values[index].chance),
            proved: judged.as_ref().is_some_and(|values| values[index].proved),
        };
        let Phase::Move(seat) = game.phase() else {
            anyhow::bail!("the game is over in this position");
        };
        Ok(Self {
            bot,
            seat: seat + 1,
            position: game.position(),
            gnubg: GnubgId::of(game),
            r#move: opinion
                .as_ref()
                .map(|opinion| game.move_text(opinion.chosen)),
            played: point.played.map(|played| game.move_text(played)),
            moves: game.moves().iter().enumerate().map(valued).collect(),
            judge: judge.map(|judge| judge.about().clone()),
            printed: Vec::new(),
        })
    }
}

/// The best moves are listed, and any other that the bot chose or the game went on with.
const MOVES_SHOWN: usize = 20;

type Row = [String; 5];

const COLUMNS: &[Column<Row>] = &[
    ("Move", |row| row[0].clone()),
    ("Bot's chance %", |row| row[1].clone()),
    ("Judge's chance %", |row| row[2].clone()),
    ("", |row| row[3].clone()),
    ("", |row| row[4].clone()),
];

impl Analysis {
    fn rows(&self) -> Vec<Row> {
        let mut moves: Vec<&ValuedMove> = self.moves.iter().collect();
        let rank = |valued: &ValuedMove| valued.judge_value.or(valued.value).unwrap_or_default();
        moves.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let percent =
            |value: Option<f64>| value.map_or(String::new(), |v| format!("{:.1}", 100.0 * v));
        let row = |(place, valued): (usize, &ValuedMove)| {
            let text = Some(&valued.r#move);
            let remark = match (self.r#move.as_ref() == text, self.played.as_ref() == text) {
                (true, true) => "chosen, as in the game",
                (true, false) => "chosen",
                (false, true) => "played in the game",
                (false, false) if place < MOVES_SHOWN => "",
                (false, false) => return None,
            };
            let [value, judge_value] = [valued.value, valued.judge_value].map(percent);
            let proved = if valued.proved { "proved" } else { "" };
            Some([
                valued.r#move.clone(),
                value,
                judge_value,
                proved.to_owned(),
                remark.to_owned(),
            ])
        };
        moves.into_iter().enumerate().filter_map(row).collect()
    }
}

impl Display for Analysis {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (bot, seat, legal) = (&self.bot, self.seat, self.moves.len());
        let Some(chosen) = &self.r#move else {
            return writeln!(f, "Seat {seat} has no legal move, and passes.");
        };
        let forced = if legal == 1 {
            ", its only legal move"
        } else {
            ""
        };
        writeln!(f, "{bot} (seat {seat}) plays {chosen}{forced}.\n")?;
        let rows = self.rows();
        write_table(f, COLUMNS, &rows)?;
        if rows.len() < legal {
            writeln!(
                f,
                "These are {} of the {legal} legal moves; --json lists them all.",
                rows.len()
            )?;
        }
        if self.moves[0].value.is_none() {
            writeln!(f, "{bot} offers no win chances of its own.")?;
        }
        (self.judge.iter()).try_for_each(|judge| writeln!(f, "{judge}"))
    }
}
