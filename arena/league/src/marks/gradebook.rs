//! Marks for each student, and in the forms that gradebooks import.

use std::collections::HashMap;
use std::io::Write;

use anyhow::{Result, ensure};
use arena_core::text::spreadsheet_text;
use serde_json::{Value, json};

use super::{Mark, Marks, TeamMarks};
use crate::names;
use crate::refusal::Refusal;
use crate::store::students::{Key, Person};

/// A course system that takes marks as CSV.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gradebook {
    /// It knows a student by its own id, the school's number or the login.
    Canvas,
    /// It knows a student by the mail address, the school's number or the user name.
    Moodle,
    /// It knows a student by the user name.
    Blackboard,
}

impl Gradebook {
    /// Its columns of keys, each with the keys that can fill it.
    fn columns(self) -> &'static [(&'static str, &'static [Key])] {
        use Key::{Canvas, Email, Id, Number, Section, Username};
        match self {
            Self::Canvas => &[
                ("ID", &[Canvas]),
                ("SIS User ID", &[Number, Id]),
                ("SIS Login ID", &[Username, Email]),
                ("Section", &[Section]),
            ],
            Self::Moodle => &[
                ("Email address", &[Email]),
                ("ID number", &[Number, Id]),
                ("Username", &[Username]),
            ],
            Self::Blackboard => &[("Username", &[Username, Id])],
        }
    }
}

/// One student's marks.
pub struct StudentMarks<'a> {
    /// The student. A team whose members are not known stands for one, by its name.
    pub person: Person,
    /// The student's team.
    pub team: &'a TeamMarks,
    /// The team's, unless the student is in two.
    pub marks: Mark,
    /// What the staff should know before they pass the mark on. It may be empty.
    pub note: String,
}

fn write_row(csv: &mut csv::Writer<&mut dyn Write>, cells: &[&str]) -> Result<()> {
    Ok(csv.write_record(cells.iter().map(|cell| spreadsheet_text(cell).into_owned()))?)
}

impl Marks {
    /// Each student once, by team.
    pub fn by_student(&self) -> Vec<StudentMarks<'_>> {
        let has_class = self.teams.iter().any(|line| !line.team.members.is_empty());
        let (mut rows, mut seen) = (
            Vec::<StudentMarks>::new(),
            HashMap::<String, Vec<usize>>::new(),
        );
        for team in &self.teams {
            let stand_in = (!has_class).then(|| Person {
                name: team.team.name.clone(),
                ..Person::default()
            });
            for person in team
                .team
                .members
                .iter()
                .map(|m| m.person.clone())
                .chain(stand_in)
            {
                let keys: Vec<String> = person.telling_keys().map(|(_, key)| key).collect();
                let mut sharing = keys
                    .iter()
                    .filter_map(|key| seen.get(key))
                    .flatten()
                    .copied();
                if let Some(twin) = sharing.find(|&row| rows[row].person.shares_key_with(&person)) {
                    let twin = &mut rows[twin];
                    if twin.team.team.id != team.team.id {
                        twin.note = format!(
                            "is in {} and in {}; add the class list again",
                            twin.team.team.name, team.team.name
                        );
                        twin.marks = Mark(None);
                    }
                    continue;
                }
                for key in keys {
                    seen.entry(key).or_default().push(rows.len());
                }
                let (marks, note) = (team.marks(), team.note.clone());
                rows.push(StudentMarks {
                    person,
                    team,
                    marks,
                    note,
                });
            }
        }
        rows
    }

    /// Writes a row for each student.
    pub fn write_students_csv(&self, out: &mut dyn Write) -> Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record("name,email,id,team,marks,out_of,note,basis".split(','))?;
        for StudentMarks {
            person,
            team,
            marks,
            note,
        } in self.by_student()
        {
            let (marks, out_of) = (marks.cell(), team.out_of().to_string());
            let cells = [
                &person.name,
                person.email(),
                person.id(),
                &team.team.name,
                &marks,
                &out_of,
                &note,
                self.basis(),
            ];
            write_row(&mut csv, &cells)?;
        }
        Ok(csv.flush()?)
    }

    /// The same figures as JSON.
    pub fn students_json(&self) -> Value {
        let student = |StudentMarks {
                           person,
                           team,
                           marks,
                           note,
                       }| {
            json!({
                "name": person.name, "email": person.email(), "id": person.id(), "team": team.team.name,
                "marks": marks, "out_of": team.out_of(), "note": Some(note).filter(|note| !note.is_empty()),
            })
        };
        json!({"basis": self.basis(), "students": self.by_student().into_iter().map(student).collect::<Value>()})
    }

    /// The CSV file that a gradebook imports. It is refused if the gradebook could not know a student.
    pub fn for_gradebook(&self, gradebook: Gradebook) -> Result<Vec<u8>> {
        let (students, columns) = (self.by_student(), gradebook.columns());
        let telling = || columns.iter().filter(|(heading, _)| *heading != "Section");
        let unknown = students
            .iter()
            .filter(|s| telling().all(|(_, keys)| s.person.key(keys).is_empty()));
        let unknown: Vec<&str> = unknown.map(|student| student.person.label()).collect();
        let headings: Vec<&str> = telling().map(|(heading, _)| *heading).collect();
        ensure!(
            unknown.is_empty(),
            Refusal::conflict(format!(
                "{gradebook:?} knows students by `{}`, which {} of them lack, such as {}; add a class list that has such a column",
                headings.join("` or `"),
                unknown.len(),
                unknown[0]
            ))
        );
        let mut bytes = Vec::new();
        let mut csv = csv::Writer::from_writer(&mut bytes as &mut dyn Write);
        let title = names::tidy(&self.title);
        let mut row = |name: &str, keys: Vec<&str>, marks: &str| {
            // Blackboard would make a column of marks from any heading that it does not know.
            let name = (gradebook != Gradebook::Blackboard).then_some(name);
            write_row(
                &mut csv,
                &name
                    .into_iter()
                    .chain(keys)
                    .chain([marks])
                    .collect::<Vec<_>>(),
            )
        };
        let first = if gradebook == Gradebook::Canvas {
            "Student"
        } else {
            "Full name"
        };
        row(
            first,
            columns.iter().map(|(heading, _)| *heading).collect(),
            &title,
        )?;
        for StudentMarks { person, marks, .. } in &students {
            row(
                &person.name,
                columns.iter().map(|(_, keys)| person.key(keys)).collect(),
                &marks.cell(),
            )?;
        }
        csv.flush()?;
        drop(csv);
        Ok(bytes)
    }
}
