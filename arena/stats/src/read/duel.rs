//! Games of two players in another tool's CSV file.

use arena_sheet::cell::{self, plain, quoted};
use arena_sheet::{Header as HeaderLine, Row as Record};

use super::columns::{Columns, Outcome};
use super::discs::Habits;
use super::names::{bot_named, is_nobody};
use super::result::{first_score, higher_wins};
use super::row::{Column, whole};
use crate::row::Row;
use crate::tally::Tally;

/// A game of two players.
pub struct Duel {
    bots: [usize; 2],
    scores: [f64; 2],
    pub deal: Option<u64>,
    pub turns: Option<u32>,
}

impl Duel {
    /// `None` if a player or the result is not known. `score` is the first player's.
    pub fn new(
        tally: &mut Tally,
        players: [&str; 2],
        score: Option<f64>,
    ) -> Result<Option<Self>, String> {
        let Some(score) = score.filter(|_| !players.into_iter().any(is_nobody)) else {
            return Ok(None);
        };
        Ok(Some(Self {
            bots: [bot_named(tally, players[0])?, bot_named(tally, players[1])?],
            scores: [score, 1.0 - score],
            deal: None,
            turns: None,
        }))
    }

    pub fn row(&self) -> Row<'_> {
        Row {
            deal: self.deal,
            bots: &self.bots,
            scores: &self.scores,
            turns: self.turns,
            ..Row::default()
        }
    }
}

/// The place in a record of each of the [`Columns`].
pub struct DuelHeader {
    pub line: HeaderLine,
    players: [usize; 2],
    player_columns: [String; 2],
    habits: Habits,
    outcome: Outcome<usize>,
    deal: Option<usize>,
    turns: Option<usize>,
    fewest_cells: usize,
}

impl DuelHeader {
    pub fn new(line: HeaderLine, columns: &Columns, has_columns: bool) -> Result<Self, String> {
        let place = |name: &String| line.needed_column(name);
        let both = |[a, b]: &[String; 2]| Ok::<_, String>([place(a)?, place(b)?]);
        let players = both(&columns.players)?;
        Ok(Self {
            players,
            player_columns: columns.players.each_ref().map(|c| plain(c.as_bytes())),
            habits: Habits {
                has_black_first: !has_columns && players[1] < players[0],
                has_columns,
            },
            outcome: match &columns.outcome {
                Outcome::Result(result) => Outcome::Result(place(result)?),
                Outcome::Scores(scores) => Outcome::Scores(both(scores)?),
                Outcome::WinnerFirst => Outcome::WinnerFirst,
            },
            deal: columns.deal.as_ref().map(place).transpose()?,
            turns: columns.turns.as_ref().map(place).transpose()?,
            fewest_cells: players[0].max(players[1]) + 1,
            line,
        })
    }

    /// Whether the order of the players says who won, and not who moved first.
    pub fn lists_winner_first(&self) -> bool {
        self.outcome == Outcome::WinnerFirst
    }

    /// The game in a record, or `None` if it has no result or only one player.
    pub fn parse(&self, record: &Record, tally: &mut Tally) -> Result<Option<Duel>, String> {
        self.line.check_length(record, self.fewest_cells)?;
        let cell = |column: Option<usize>| column.map_or(&[][..], |c| record.cell(c));
        let names = self.players.map(|column| record.text(column));
        let players = [&*names[0], &*names[1]];
        let score = match self.outcome {
            Outcome::Result(column) => {
                let columns = &self.player_columns;
                let score = first_score(record.cell(column), players, columns)?;
                let is_reversed = self.habits.is_reversed(&record.text(column), columns)?;
                score.map(|score| if is_reversed { 1.0 - score } else { score })
            }
            Outcome::Scores([a, b]) => {
                let (first, second) = (number(cell(Some(a)))?, number(cell(Some(b)))?);
                first.zip(second).map(|(a, b)| higher_wins(a, b))
            }
            Outcome::WinnerFirst => Some(1.0),
        };
        let deal = whole(cell(self.deal), Column::Deal)?;
        let turns = whole(cell(self.turns), Column::Turns)?;
        let duel = Duel::new(tally, players, score)?;
        Ok(duel.map(|duel| Duel {
            deal,
            turns,
            ..duel
        }))
    }
}

fn number(cell: &[u8]) -> Result<Option<f64>, String> {
    match cell::real(&cell::text(cell)) {
        None if !cell::is_missing(cell) => Err(format!("the score {} is no number", quoted(cell))),
        number => Ok(number),
    }
}
