//! The teams' marks as CSV, as JSON, and for Gradescope.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use arena_core::text::spreadsheet_text;
use serde_json::{Value, json};

use super::{Marks, Part, TeamMarks};
use crate::names::FolderNames;
use crate::store::students::{Person, Student};
use crate::store::versions::Version;
use crate::time;

impl Part {
    /// Its figures as JSON.
    pub fn to_json(&self) -> Value {
        let [score, low, high] = self.scores();
        json!({
            "bot": self.against, "marks": self.marks, "out_of": self.out_of,
            "games": self.meeting.games, "score": score, "score_low": low, "score_high": high,
        })
    }
}

impl TeamMarks {
    /// The `results.json` that a Gradescope autograder hands in.
    pub fn to_gradescope(&self) -> Value {
        let test = |part: &Part| {
            let games = part.meeting.games;
            let output = match games {
                0 => "No games were played.".to_owned(),
                _ => format!("Score in % over {games} games: {}", part.percent()),
            };
            let name = format!("Against {}", part.against);
            json!({"name": name, "score": part.marks, "max_score": part.out_of, "output": output})
        };
        let output = match &self.version {
            Some(version) if self.marks().0.is_some() => {
                format!("Version {}, SHA-256 {}", version.number, version.hash)
            }
            _ => format!("Not marked: {}.", self.note),
        };
        let tests: Vec<_> = self.parts.iter().map(test).collect();
        json!({"score": self.marks(), "output": output, "output_format": "text", "tests": tests})
    }
}

impl Marks {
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
        header.push("hand_in".to_owned());
        csv.write_record(header)?;
        for line in &self.teams {
            let (team, version) = (&line.team, line.version.as_ref());
            let of_version = |field: fn(&Version) -> String| version.map(field).unwrap_or_default();
            let mut row = vec![
                team.name.clone(),
                line.marks().cell(),
                line.out_of().to_string(),
                line.note.clone(),
                self.basis().to_owned(),
                team.member_names(),
                team.joined(Person::email),
                team.joined(Person::id),
                team.pseudonym.clone(),
                of_version(|version| version.number.to_string()),
                of_version(|version| version.hash.clone()),
                of_version(|version| time::rfc_3339(version.received)),
            ];
            for part in &line.parts {
                row.extend([part.marks.cell(), part.meeting.games.to_string()]);
                let show = |score: Option<f64>| {
                    score
                        .map(|s| part.scale.show(s, 1.0, 4))
                        .unwrap_or_default()
                };
                row.extend(part.scores().map(show));
            }
            row.push(line.entry.name().to_owned());
            csv.write_record(row.iter().map(|cell| spreadsheet_text(cell).into_owned()))?;
        }
        Ok(csv.flush()?)
    }

    /// The same figures as JSON.
    pub fn to_json(&self) -> Value {
        let member = |Student { person, .. }: &Student| json!({"name": person.name, "email": person.email(), "id": person.id()});
        let team = |line: &TeamMarks| {
            let version = line.version.as_ref();
            json!({
                "team": line.team.name, "pseudonym": line.team.pseudonym,
                "members": line.team.members.iter().map(member).collect::<Value>(), "hand_in": line.entry.name(),
                "marks": line.marks(), "out_of": line.out_of(),
                "note": Some(&line.note).filter(|note| !note.is_empty()),
                "version": version.map(|v| v.number), "hash": version.map(|v| &v.hash),
                "received": version.map(|v| time::rfc_3339(v.received)),
                "against": line.parts.iter().map(Part::to_json).collect::<Value>(),
            })
        };
        json!({"basis": self.basis(), "teams": self.teams.iter().map(team).collect::<Value>()})
    }

    /// Writes `TEAM/results.json` in a folder for each team, in Gradescope's format.
    pub fn write_gradescope(&self, folder: &Path) -> Result<()> {
        let mut names = FolderNames::default();
        for line in &self.teams {
            let own = folder.join(names.of(&line.team));
            let text = format!("{:#}\n", line.to_gradescope());
            fs::create_dir_all(&own)
                .and_then(|()| fs::write(own.join("results.json"), text))
                .with_context(|| format!("cannot write to {}", own.display()))?;
        }
        Ok(())
    }
}
