//! `--columns`: where another tool's file keeps the players and the result.

use std::collections::BTreeMap;
use std::str::FromStr;

use arena_core::text::printable;

const FORMS: &str = "write a=COLUMN,b=COLUMN,result=COLUMN; or score_a= and score_b= in place of \
    result=; or only winner=COLUMN,loser=COLUMN";

/// The names of the columns, or PGN tags, that hold a game of two players.
///
/// ```
/// let columns: arena_stats::Columns = "a=White,b=Black,result=Result".parse().unwrap();
/// assert_eq!(columns, arena_stats::Columns::default());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns {
    pub(super) players: [String; 2],
    pub(super) outcome: Outcome<String>,
    pub(super) deal: Option<String>,
    pub(super) turns: Option<String>,
}

/// Where a row says who won. `C` stands for a column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<C> {
    Result(C),
    /// The player with the higher number won.
    Scores([C; 2]),
    /// The first player is always the winner.
    WinnerFirst,
}

impl Columns {
    /// Every column that a file must have.
    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        let outcome = match &self.outcome {
            Outcome::Result(result) => std::slice::from_ref(result),
            Outcome::Scores(scores) => scores,
            Outcome::WinnerFirst => &[],
        };
        let optional = self.deal.iter().chain(&self.turns);
        self.players.iter().chain(outcome).chain(optional)
    }
}

/// The names that PGN uses.
impl Default for Columns {
    fn default() -> Self {
        Self {
            players: ["White".into(), "Black".into()],
            outcome: Outcome::Result("Result".into()),
            deal: None,
            turns: None,
        }
    }
}

impl FromStr for Columns {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut given = BTreeMap::new();
        for pair in text.split(',').filter(|pair| !pair.trim().is_empty()) {
            let (key, column) = pair.split_once('=').ok_or(FORMS)?;
            let (key, column) = (key.trim().to_lowercase(), column.trim());
            if column.is_empty() || given.insert(key.clone(), column.to_owned()).is_some() {
                return Err(format!("give {}= one column", printable(&key)));
            }
        }
        let (deal, turns) = (given.remove("deal"), given.remove("turns"));
        let (keys, columns): (Vec<_>, Vec<_>) = given.iter().map(|(k, c)| (&**k, c)).unzip();
        let at = |index: usize| columns[index].clone();
        let (players, outcome) = match keys[..] {
            ["a", "b", "result" | "winner"] => ([at(0), at(1)], Outcome::Result(at(2))),
            ["a", "b", "score_a", "score_b"] => ([at(0), at(1)], Outcome::Scores([at(2), at(3)])),
            ["loser", "winner"] => ([at(1), at(0)], Outcome::WinnerFirst),
            _ => return Err(FORMS.into()),
        };
        if players[0].eq_ignore_ascii_case(&players[1]) {
            return Err("the two players need a column each".into());
        }
        Ok(Self {
            players,
            outcome,
            deal,
            turns,
        })
    }
}
