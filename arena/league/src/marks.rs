//! Marks: each team's score against the staff's bots, mapped by the league's thresholds.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use arena_core::text::spreadsheet_text;
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::league::League;
use crate::settings::{Scale, Settings};
use crate::standings::{Meeting, Standings};
use crate::store::rounds;
use crate::store::teams::{self, Team};
use crate::store::versions::Version;
use crate::{lineup, time};

/// A team's result against one staff bot.
pub struct Part {
    pub against: String,
    pub meeting: Meeting,
    pub marks: f64,
    pub out_of: f64,
    /// Whether a threshold lies within the score's interval, so that more games could move the marks.
    pub is_close: bool,
}

impl Part {
    fn new(scale: &Scale, meeting: Meeting) -> Self {
        let (score, has_games) = (meeting.score, meeting.games > 0);
        Self {
            against: scale.against.clone(),
            meeting,
            marks: if has_games {
                scale.marks(score.value)
            } else {
                0.0
            },
            out_of: scale.marks(1.0),
            is_close: has_games && scale.marks(score.low) != scale.marks(score.high),
        }
    }

    /// The score, and the ends of its interval, unless there are no games.
    fn scores(&self) -> [Option<f64>; 3] {
        let Meeting { games, score } = self.meeting;
        [score.value, score.low, score.high].map(|value| (games > 0).then_some(value))
    }
}

pub struct TeamMarks {
    pub team: Team,
    /// The version that was marked.
    pub version: Option<Version>,
    pub parts: Vec<Part>,
    /// What the staff should know before they pass the mark on.
    pub note: &'static str,
}

/// A sum of marks, without the traces of binary fractions.
fn total(marks: impl Iterator<Item = f64>) -> f64 {
    (marks.fold(0.0, |sum, marks| sum + marks) * 1e6).round() / 1e6
}

impl TeamMarks {
    pub fn new(
        db: &Connection,
        settings: &Settings,
        standings: &Standings,
        team: Team,
    ) -> Result<Self> {
        let index = standings.find(team.id).filter(|_| !team.is_withdrawn);
        let part = |scale: &Scale| {
            let mut teams = standings.players.iter().map(|player| &player.team);
            let staff = teams.position(|team| team.is_staff_bot && team.name == scale.against);
            let meeting = index.zip(staff).map(|(a, b)| standings.meeting(a, b));
            Part::new(scale, meeting.unwrap_or_default())
        };
        let parts: Vec<Part> = settings.marks.iter().map(part).collect();
        let version = index.map(|index| standings.players[index].version.clone());
        let playing = lineup::playing(db, settings, &team)?;
        let note = match (&version, playing.map(|version| version.id)) {
            _ if team.is_withdrawn => "withdrawn",
            (None, None) => "no bot was accepted",
            (marked, playing) if marked.as_ref().map(|v| v.id) != playing => {
                "its bot has changed since these games"
            }
            _ if parts.iter().any(|part| part.meeting.games == 0) => "games are missing",
            _ if parts.iter().any(|part| part.is_close) => "close to a threshold",
            _ => "",
        };
        Ok(Self {
            team,
            version,
            parts,
            note,
        })
    }

    pub fn marks(&self) -> f64 {
        total(self.parts.iter().map(|part| part.marks))
    }

    pub fn out_of(&self) -> f64 {
        total(self.parts.iter().map(|part| part.out_of))
    }

    /// The `results.json` that a Gradescope autograder hands in.
    pub fn to_gradescope(&self) -> Value {
        let test = |part: &Part| {
            let Meeting { games, score } = part.meeting;
            let output = match games {
                0 => "No games were played.".to_owned(),
                _ => format!("Score in % over {games} games: {}", score.percent()),
            };
            let name = format!("Against {}", part.against);
            json!({"name": name, "score": part.marks, "max_score": part.out_of, "output": output})
        };
        let output = match &self.version {
            Some(version) => format!("Version {}, SHA-256 {}", version.number, version.hash),
            None => format!("Not marked: {}.", self.note),
        };
        let tests: Vec<_> = self.parts.iter().map(test).collect();
        json!({"score": self.marks(), "output": output, "output_format": "text", "tests": tests})
    }
}

/// The marks of every team, by name.
pub struct Marks {
    pub teams: Vec<TeamMarks>,
    pub staff_bots: Vec<String>,
    pub is_final: bool,
}

impl Marks {
    /// From the latest finished final, or else from the live rounds so far.
    pub fn of(league: &League) -> Result<Self> {
        let (settings, db) = (league.settings(), league.db()?);
        let last_run = rounds::finished_final(&db)?.pop();
        let standings = match &last_run {
            Some(run) => Standings::of_round(&db, run.id)?,
            None => Standings::live(&db, &settings)?,
        };
        Self::new(&db, &settings, &standings, last_run.is_some())
    }

    pub fn new(
        db: &Connection,
        settings: &Settings,
        standings: &Standings,
        is_final: bool,
    ) -> Result<Self> {
        let teams = teams::list(db)?.into_iter();
        let teams = teams.map(|team| TeamMarks::new(db, settings, standings, team));
        Ok(Self {
            teams: teams.collect::<Result<_>>()?,
            staff_bots: settings.marks.iter().map(|s| s.against.clone()).collect(),
            is_final,
        })
    }

    /// `final`, or `live` if no final has been played.
    pub fn basis(&self) -> &'static str {
        if self.is_final { "final" } else { "live" }
    }

    /// Writes a row for each team.
    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        let fixed =
            "team,marks,out_of,note,basis,members,emails,ids,pseudonym,version,hash,received";
        let mut header: Vec<String> = fixed.split(',').map(String::from).collect();
        for bot in &self.staff_bots {
            let columns = ["marks", "games", "score", "score_low", "score_high"];
            header.extend(columns.map(|column| format!("{bot}_{column}")));
        }
        csv.write_record(header)?;
        for line in &self.teams {
            let (team, version) = (&line.team, line.version.as_ref());
            let of_version = |field: fn(&Version) -> String| version.map(field).unwrap_or_default();
            let mut row = vec![
                team.name.clone(),
                line.marks().to_string(),
                line.out_of().to_string(),
                line.note.to_owned(),
                self.basis().to_owned(),
                team.member_names(),
                team.joined(|member| &member.email),
                team.joined(|member| &member.id),
                team.pseudonym.clone(),
                of_version(|version| version.number.to_string()),
                of_version(|version| version.hash.clone()),
                of_version(|version| time::rfc_3339(version.received)),
            ];
            for part in &line.parts {
                row.extend([part.marks.to_string(), part.meeting.games.to_string()]);
                let show =
                    |score: Option<f64>| score.map(|s| format!("{s:.4}")).unwrap_or_default();
                row.extend(part.scores().map(show));
            }
            csv.write_record(row.iter().map(|cell| spreadsheet_text(cell).into_owned()))?;
        }
        Ok(csv.flush()?)
    }

    /// The same figures as JSON.
    pub fn to_json(&self) -> Value {
        let part = |part: &Part| {
            let [score, low, high] = part.scores();
            json!({
                "bot": part.against, "marks": part.marks, "out_of": part.out_of,
                "games": part.meeting.games, "score": score, "score_low": low, "score_high": high,
            })
        };
        let team = |line: &TeamMarks| {
            let version = line.version.as_ref();
            json!({
                "team": line.team.name, "pseudonym": line.team.pseudonym, "members": line.team.members,
                "marks": line.marks(), "out_of": line.out_of(),
                "note": Some(line.note).filter(|note| !note.is_empty()),
                "version": version.map(|v| v.number), "hash": version.map(|v| &v.hash),
                "received": version.map(|v| time::rfc_3339(v.received)),
                "against": line.parts.iter().map(part).collect::<Value>(),
            })
        };
        json!({"basis": self.basis(), "teams": self.teams.iter().map(team).collect::<Value>()})
    }

    /// Writes `TEAM/results.json` in a folder for each team, in Gradescope's format.
    pub fn write_gradescope(&self, folder: &Path) -> Result<()> {
        let mut used: Vec<PathBuf> = Vec::new();
        for line in &self.teams {
            let safe = |c: char| {
                if c.is_alphanumeric() || " -_".contains(c) {
                    c
                } else {
                    '_'
                }
            };
            let name: String = line.team.name.chars().take(50).map(safe).collect();
            let mut own = folder.join(&name);
            if used.contains(&own) {
                own = folder.join(format!("{name} ({})", line.team.pseudonym));
            }
            let text = format!("{:#}\n", line.to_gradescope());
            fs::create_dir_all(&own)
                .and_then(|()| fs::write(own.join("results.json"), text))
                .with_context(|| format!("cannot write to {}", own.display()))?;
            used.push(own);
        }
        Ok(())
    }
}
