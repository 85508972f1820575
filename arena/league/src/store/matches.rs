//! The index of games. It keeps two bytes of each, which is all that ratings and lists need.

use anyhow::Result;
use rusqlite::{Connection, Params, Row};

use super::{all, change, one};

/// An outcome has a bit for each seat.
pub const MAX_SEATS: usize = 8;

/// The games of whole deals among the same bots, with consecutive ids.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Match {
    /// The id of its run.
    pub round: i64,
    /// The id of its first game in that run.
    pub first_game: i64,
    /// The deal of that game.
    pub first_deal: i64,
    /// In rising order. A bot's *place* is its index here, whichever seat it had.
    pub versions: Vec<i64>,
    /// One for each game.
    pub outcomes: Vec<Outcome>,
}

/// How a game ended, with a bit for each place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// Those who share the win.
    pub winners: u8,
    /// The one who forfeited, if any.
    pub at_fault: u8,
}

impl Outcome {
    /// A place's share of the win.
    pub fn score(self, place: usize) -> f64 {
        f64::from(self.winners >> place & 1) / f64::from(self.winners.count_ones())
    }

    /// Whether the bot at this place forfeited.
    pub fn is_forfeit_by(self, place: usize) -> bool {
        self.at_fault >> place & 1 == 1
    }
}

impl Match {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let versions = row.get_ref(3)?.as_blob()?.as_chunks().0.iter();
        let outcomes = row.get_ref(4)?.as_blob()?.as_chunks().0.iter();
        Ok(Self {
            round: row.get(0)?,
            first_game: row.get(1)?,
            first_deal: row.get(2)?,
            versions: versions.map(|&id| i64::from_le_bytes(id)).collect(),
            outcomes: outcomes
                .map(|&[winners, at_fault]| Outcome { winners, at_fault })
                .collect(),
        })
    }

    /// Each game's id and outcome.
    pub fn games(&self) -> impl Iterator<Item = (i64, Outcome)> {
        (self.first_game..).zip(self.outcomes.iter().copied())
    }
}

const COLUMNS: &str = "round, first_game, first_deal, versions, outcomes";
const BY_VERSION: &str = "matches_by_version CROSS JOIN matches ON matches.id = match";

/// Adds a match, and its results to each version's totals.
pub(crate) fn add(db: &Connection, new: &Match) -> Result<()> {
    let versions = new.versions.iter().flat_map(|id| id.to_le_bytes());
    let outcomes = new.outcomes.iter().flat_map(|o| [o.winners, o.at_fault]);
    let (versions, outcomes): (Vec<u8>, Vec<u8>) = (versions.collect(), outcomes.collect());
    let sql = format!("INSERT INTO matches ({COLUMNS}) VALUES (?, ?, ?, ?, ?)");
    let (game, deal) = (new.first_game, new.first_deal);
    change(db, &sql, (new.round, game, deal, versions, outcomes))?;
    let id = db.last_insert_rowid();
    for (place, version) in new.versions.iter().enumerate() {
        let wins: f64 = new.outcomes.iter().map(|o| o.score(place)).sum();
        let forfeits = new.outcomes.iter().filter(|o| o.is_forfeit_by(place));
        let (games, forfeits) = (new.outcomes.len() as i64, forfeits.count() as i64);
        let sql = "INSERT INTO matches_by_version VALUES (?, ?, ?, ?)";
        change(db, sql, (version, id, place == 0, forfeits > 0))?;
        let sql = "UPDATE versions SET games = games + ?, wins = wins + ?, forfeits = forfeits + ?
            WHERE id = ?";
        change(db, sql, (games, wins, forfeits, version))?;
    }
    Ok(())
}

fn visit(
    db: &Connection,
    source: &str,
    params: impl Params,
    mut visitor: impl FnMut(Match) -> Result<()>,
) -> Result<()> {
    let mut statement = db.prepare_cached(&format!("SELECT {COLUMNS} FROM {source}"))?;
    for found in statement.query_map(params, Match::read)? {
        visitor(found?)?;
    }
    Ok(())
}

/// Visits, oldest first, the matches of live rounds under these rules whose lowest version is this.
pub(crate) fn visit_live(
    db: &Connection,
    lowest_version: i64,
    rules: &str,
    visitor: impl FnMut(Match) -> Result<()>,
) -> Result<()> {
    let source = format!(
        "{BY_VERSION} CROSS JOIN rounds ON rounds.id = round
        WHERE version = ? AND is_lowest AND kind = 'round' AND rules = ? ORDER BY match"
    );
    visit(db, &source, (lowest_version, rules), visitor)
}

/// Visits a round's matches in the order of play.
pub(crate) fn visit_round(
    db: &Connection,
    round: i64,
    visitor: impl FnMut(Match) -> Result<()>,
) -> Result<()> {
    let source = "matches WHERE round = ? ORDER BY first_game";
    visit(db, source, [round], visitor)
}

/// The match that holds a game, if that game was counted.
pub fn with_game(db: &Connection, round: i64, game: i64) -> Result<Option<Match>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM matches
        WHERE round = ? AND first_game <= ? ORDER BY first_game DESC LIMIT 1"
    );
    let found = all(db, &sql, (round, game), Match::read)?.pop();
    Ok(found.filter(|found| game < found.first_game + found.outcomes.len() as i64))
}

/// The latest matches of the league, newest first.
pub fn newest(db: &Connection, count: i64) -> Result<Vec<Match>> {
    let sql = format!("SELECT {COLUMNS} FROM matches ORDER BY id DESC LIMIT ?");
    all(db, &sql, [count], Match::read)
}

/// A version's newest matches, or only those in which it forfeited a game.
pub fn of_version(
    db: &Connection,
    version: i64,
    only_with_forfeit: bool,
    count: i64,
) -> Result<Vec<Match>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM {BY_VERSION}
        WHERE version = ? AND has_forfeit >= ? ORDER BY match DESC LIMIT ?"
    );
    all(db, &sql, (version, only_with_forfeit, count), Match::read)
}

/// The most seats that any match has had, as the game's options may have changed.
pub(crate) fn max_seats(db: &Connection) -> Result<Option<usize>> {
    let seats: Option<u32> = one(db, "SELECT max(length(versions)) / 8 FROM matches", [])?;
    Ok(seats.map(|seats| seats as usize))
}
