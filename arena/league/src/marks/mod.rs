//! Marks: each team's score against the staff's bots, mapped by the league's thresholds.
//!
//! Where marks cannot be right there are none, and a note says why.

mod gradebook;
mod starter;
mod write;

use std::fmt;

use anyhow::Result;
use arena_stats::Interval;
use rusqlite::Connection;
use serde::Serialize;

use crate::league::League;
use crate::lineup::{self, Entry};
use crate::settings::{Scale, Settings};
use crate::standings::{Meeting, Purpose, Standings};
use crate::store::finals;
use crate::store::teams::{self, Team};
use crate::store::versions::Version;
pub use gradebook::{Gradebook, StudentMarks};
pub(crate) use starter::enter_starter;
pub use starter::of_starter;

/// Marks, or none if they cannot be known. It shows as its number, or as `none`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Mark(pub Option<f64>);

impl Mark {
    /// A spreadsheet's cell, which is empty for none.
    fn cell(self) -> String {
        self.0.map(|marks| marks.to_string()).unwrap_or_default()
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Some(marks) => marks.fmt(f),
            None => f.write_str("none"),
        }
    }
}

/// A bot's result against one staff bot.
#[derive(Clone)]
pub struct Part {
    /// The staff bot's name.
    pub against: String,
    /// Its games and its score.
    pub meeting: Meeting,
    /// None if it has no games, or if the staff bot's forfeits may have decided them.
    pub marks: Mark,
    /// The marks of the highest threshold.
    pub out_of: f64,
    /// Whether a threshold lies within the score's interval, so that more games could move the marks.
    pub is_close: bool,
    scale: Scale,
}

impl Part {
    fn new(scale: &Scale, meeting: Meeting) -> Self {
        let (score, has_games) = (meeting.score, meeting.games > 0);
        let gifts = meeting.forfeits[1] as f64 / meeting.games.max(1) as f64;
        let marks = scale.marks(score.value);
        let is_earned = scale.marks((score.value - gifts).max(0.0)) == marks;
        Self {
            against: scale.against.clone(),
            meeting,
            marks: Mark((has_games && is_earned).then_some(marks)),
            out_of: scale.marks(1.0),
            is_close: has_games && scale.marks(score.low) != scale.marks(score.high),
            scale: scale.clone(),
        }
    }

    /// The score and its interval, such as `59.96 [56.9, 63.0]`.
    pub fn percent(&self) -> String {
        let usual = self.meeting.score.percent();
        let (value, interval) = usual.split_once(' ').unwrap_or_default();
        let decimals = value
            .split_once('.')
            .map_or(0, |(_, decimals)| decimals.len());
        format!(
            "{} {interval}",
            self.scale.show(self.meeting.score.value, 100.0, decimals)
        )
    }

    /// The score, and the ends of its interval, unless there are no games.
    fn scores(&self) -> [Option<f64>; 3] {
        let Interval { value, low, high } = self.meeting.score;
        [value, low, high].map(|value| (self.meeting.games > 0).then_some(value))
    }
}

/// A sum of marks, without the traces of binary fractions.
fn total(marks: impl Iterator<Item = f64>) -> f64 {
    (marks.fold(0.0, |sum, marks| sum + marks) * 1e6).round() / 1e6
}

/// The sum of some parts' marks, unless one has none.
pub fn sum(parts: &[Part]) -> Mark {
    let marks: Option<Vec<f64>> = parts.iter().map(|part| part.marks.0).collect();
    Mark(marks.map(|marks| total(marks.into_iter())))
}

/// The most that some parts can give.
pub fn out_of(parts: &[Part]) -> f64 {
    total(parts.iter().map(|part| part.out_of))
}

/// One team's marks.
pub struct TeamMarks {
    /// The team.
    pub team: Team,
    /// Where it stands with its bot now.
    pub entry: Entry,
    /// The version that was marked.
    pub version: Option<Version>,
    /// One for each staff bot that gives marks.
    pub parts: Vec<Part>,
    /// What the staff should know before they pass the mark on. It may be empty.
    pub note: String,
}

impl TeamMarks {
    /// From the live standings or a final's.
    pub fn new(
        db: &Connection,
        settings: &Settings,
        standings: &Standings,
        team: Team,
    ) -> Result<Self> {
        let index = standings.find(team.id).filter(|_| !team.is_withdrawn);
        let version = index.map(|index| standings.players[index].version.clone());
        let playing = lineup::playing(db, settings, &team)?.map(|version| version.id);
        let entry = Entry::of(db, settings, &team)?;
        let part = |scale: &Scale| {
            let staff = standings.find_staff(&scale.against);
            let meeting = index.zip(staff).map(|(a, b)| standings.meeting(a, b));
            let mut part = Part::new(scale, meeting.unwrap_or_default());
            let has_played = |bot| standings.lines.iter().any(|(line, _)| Some(*line) == bot);
            let did_not_load =
                standings.is_final && index.is_some() && !has_played(index) && has_played(staff);
            match entry {
                Entry::Undecided => part.marks = Mark(None),
                Entry::Waiting => {}
                _ if did_not_load || index.is_none() && playing.is_none() => {
                    part.marks = Mark(Some(0.0))
                }
                _ => {}
            }
            part
        };
        let parts: Vec<Part> = settings.marks.iter().map(part).collect();
        let gifted = parts
            .iter()
            .find(|part| part.marks.0.is_none() && part.meeting.games > 0);
        let note = match (entry, gifted) {
            (Entry::Withdrawn, _) => "withdrawn".into(),
            (Entry::Undecided, _) => "the staff must choose among its hand-ins".into(),
            (
                _,
                Some(Part {
                    against, meeting, ..
                }),
            ) => {
                format!(
                    "the staff bot {against} forfeited {} of {} games",
                    meeting.forfeits[1], meeting.games
                )
            }
            (Entry::Late, _) if index.is_none() => "its bot came after the deadline".into(),
            (Entry::Waiting, _) if index.is_none() => "its bot waits for its check".into(),
            _ if index.is_none() && playing.is_none() => "no bot was accepted".into(),
            _ if version.as_ref().map(|v| v.id) != playing => {
                "its bot has changed since these games".into()
            }
            _ if parts.iter().any(|part| part.meeting.games == 0) => "games are missing".into(),
            _ if parts.iter().any(|part| part.is_close) => "close to a threshold".into(),
            _ => String::new(),
        };
        Ok(Self {
            team,
            entry,
            version,
            parts,
            note,
        })
    }

    /// The sum of its parts.
    pub fn marks(&self) -> Mark {
        sum(&self.parts)
    }

    /// The most that it could have.
    pub fn out_of(&self) -> f64 {
        out_of(&self.parts)
    }
}

/// The marks of every team.
pub struct Marks {
    /// By name.
    pub teams: Vec<TeamMarks>,
    /// The names of those that give marks.
    pub staff_bots: Vec<String>,
    /// Whether they are from a final.
    pub is_final: bool,
    /// The league's title, which heads a gradebook's column.
    title: String,
}

impl Marks {
    /// From the latest finished final, or else from the live rounds so far.
    pub fn of(league: &League) -> Result<Self> {
        let (settings, db) = (league.settings(), league.db()?);
        let standings = match finals::finished(&db)? {
            Some(finished) => Standings::of_final(&db, &finished, Purpose::Marks)?,
            None => Standings::live(&db, &settings)?,
        };
        Self::new(&db, &settings, &standings)
    }

    /// From these standings.
    pub fn new(db: &Connection, settings: &Settings, standings: &Standings) -> Result<Self> {
        let teams = teams::list(db)?.into_iter();
        let teams = teams.map(|team| TeamMarks::new(db, settings, standings, team));
        Ok(Self {
            teams: teams.collect::<Result<_>>()?,
            staff_bots: settings.marks.iter().map(|s| s.against.clone()).collect(),
            is_final: standings.is_final,
            title: settings.title.clone(),
        })
    }

    /// `final`, or `live` if no final has been played.
    pub fn basis(&self) -> &'static str {
        if self.is_final { "final" } else { "live" }
    }
}
