//! Which team a hand-in is for. It finds its student by a key, or by a name that only one has.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use rusqlite::Connection;

use super::sender::Sender;
use crate::names::{self, plain_words};
use crate::store::students::{Key, Student};
use crate::store::teams::{self, Team};

const NEAR_NAMES: usize = 3;
/// Of Jaro and Winkler's similarity, from 0 to 1.
const NEAR: f64 = 0.8;

/// The teams and their students, ready to be looked up.
pub struct Class {
    teams: Vec<Team>,
    students: Vec<Student>,
    /// Indices into `students`: by each key, and by each spelling of the name or the mailbox.
    by_key: HashMap<String, BTreeSet<usize>>,
    by_name: HashMap<String, BTreeSet<usize>>,
    /// Indices into `teams`, by each spelling of the name.
    teams_by_name: HashMap<String, BTreeSet<usize>>,
}

/// The ways in which a course system may write a name: its words run together in any rotation,
/// as in `Ann Lee`, `Lee, Ann` and `leeann`.
fn spellings(name: &str) -> Vec<String> {
    let words = plain_words(name);
    let rotated = |by| [&words[by..], &words[..by]].concat().concat();
    (0..words.len()).map(rotated).collect()
}

fn look_up(index: &HashMap<String, BTreeSet<usize>>, text: &str) -> Vec<usize> {
    index.get(text).into_iter().flatten().copied().collect()
}

impl Class {
    /// The class as it is now.
    pub fn of(db: &Connection) -> Result<Self> {
        let teams = teams::list(db)?;
        let mut class = Self {
            students: teams.iter().flat_map(|team| team.members.clone()).collect(),
            teams,
            by_key: HashMap::new(),
            by_name: HashMap::new(),
            teams_by_name: HashMap::new(),
        };
        for (index, Student { person, .. }) in class.students.iter().enumerate() {
            for (_, key) in person.telling_keys() {
                class.by_key.entry(key).or_default().insert(index);
            }
            let mailbox = person.email().split('@').next().unwrap_or_default();
            for name in spellings(&person.name)
                .into_iter()
                .chain(spellings(mailbox).into_iter().take(1))
            {
                class.by_name.entry(name).or_default().insert(index);
            }
        }
        for (index, team) in class.teams.iter().enumerate() {
            // A team that an import made is named for its student.
            let count = if team.members.is_empty() {
                usize::MAX
            } else {
                1
            };
            for name in spellings(&team.name).into_iter().take(count) {
                class.teams_by_name.entry(name).or_default().insert(index);
            }
        }
        Ok(class)
    }

    /// By name.
    pub fn teams(&self) -> &[Team] {
        &self.teams
    }

    fn teams_named(&self, name: &str) -> Vec<&Team> {
        let found = look_up(&self.teams_by_name, &plain_words(name).concat());
        let mut found: Vec<&Team> = found.into_iter().map(|index| &self.teams[index]).collect();
        let is_exact = |team: &&Team| names::key(&team.name) == names::key(name);
        if found.iter().any(is_exact) {
            found.retain(is_exact);
        }
        found
    }

    fn students_in(&self, index: &HashMap<String, BTreeSet<usize>>, text: &str) -> Vec<&Student> {
        look_up(index, text)
            .into_iter()
            .map(|index| &self.students[index])
            .collect()
    }

    /// Whether any student or team goes by this name or key.
    pub(super) fn knows(&self, name: &str) -> bool {
        self.by_key.contains_key(&names::student_key(name))
            || self.by_name.contains_key(&plain_words(name).concat())
            || !self.teams_named(name).is_empty()
    }

    /// Whether this is a user name on GitHub or a team, for which Classroom names a repository.
    pub(super) fn is_on_github(&self, name: &str) -> bool {
        let sharing = self.students_in(&self.by_key, &names::student_key(name));
        sharing.iter().any(|student| {
            student
                .person
                .key(&[Key::Github])
                .eq_ignore_ascii_case(name)
        }) || !self.teams_named(name).is_empty()
    }

    fn with_team(&self, student: &Student) -> String {
        let team = self.teams.iter().find(|team| team.id == student.team);
        let team = team.map_or("", |team| &team.name);
        format!("{} of {team}", student.person.full_label())
    }

    /// The teams that one of a sender's names could stand for, each with how to name it.
    fn candidates(&self, sender: &Sender, name: &str) -> Vec<(i64, String)> {
        let mut students = self.students_in(&self.by_key, &names::student_key(name));
        // A column `id` may only number the rows, and a team may be called `3`.
        let is_row_number = |s: &&Student| {
            names::student_key(s.person.key(&[Key::Id])) == names::student_key(name)
                && name.len() < 4
                && name.parse::<u32>().is_ok()
        };
        students.retain(|student| !is_row_number(student) || self.teams_named(name).is_empty());
        if students.is_empty() {
            students = self.students_in(&self.by_name, &plain_words(name).concat());
            if let Some(id) = &sender.canvas_id {
                students.retain(|s| s.person.keys.get(&Key::Canvas).is_none_or(|own| own == id));
                if let Some(&own) = students.iter().find(|s| s.person.key(&[Key::Id]) == id) {
                    return vec![(own.team, own.person.full_label())];
                }
            }
            // The export has two of this name, so a class that has only one lacks the other.
            if sender.has_namesake && name != sender.label && students.len() < 2 {
                return Vec::new();
            }
        }
        let mut found: Vec<_> = students
            .iter()
            .map(|s| (s.team, self.with_team(s)))
            .collect();
        for team in self.teams_named(name) {
            // A team of one keeps its student's name when that student moves on.
            let is_a_student_s = team.members.is_empty()
                || team.members.iter().any(|m| m.person.label() == team.name);
            if !is_a_student_s
                || found.is_empty() && (sender.canvas_id.is_none() || team.members.is_empty())
            {
                found.push((team.id, format!("the team {}", team.name)));
            }
        }
        found
    }

    /// The id of a sender's team, or `None` if the sender is to get a new one. An error says why
    /// the staff must decide.
    pub(super) fn team_of(&self, sender: &Sender) -> Result<Option<i64>, String> {
        let together = sender
            .together
            .iter()
            .flat_map(|email| self.candidates(sender, email));
        if together
            .map(|(team, _)| team)
            .collect::<BTreeSet<_>>()
            .len()
            > 1
        {
            return Err("students of different teams handed it in together".to_owned());
        }
        if let Some(id) = &sender.canvas_id {
            let sharing = self.students_in(&self.by_key, &names::student_key(id));
            if let Some(student) = sharing.iter().find(|s| s.person.key(&[Key::Canvas]) == id) {
                return Ok(Some(student.team));
            }
        }
        for name in &sender.names {
            match &self.candidates(sender, name)[..] {
                [] => {}
                [(team, _), others @ ..] if others.iter().all(|(other, _)| other == team) => {
                    return Ok(Some(*team));
                }
                found => {
                    let labels: Vec<&str> =
                        found.iter().take(5).map(|(_, label)| &**label).collect();
                    return Err(format!("it could be from {}", labels.join(" or ")));
                }
            }
        }
        if !sender.is_named {
            return Err("the export does not say whose it is".to_owned());
        }
        if self.students.is_empty() {
            return names::team_name(&sender.label)
                .map(|_| None)
                .map_err(|refusal| refusal.message);
        }
        Err(match &self.near(&sender.label)[..] {
            [] => "nobody in the class has this name or key".to_owned(),
            near => format!(
                "it matches no one student; the nearest are {}",
                near.join(", ")
            ),
        })
    }

    /// The students whose names or keys are most like this text, the nearest first.
    pub fn near(&self, text: &str) -> Vec<String> {
        let wanted = plain_words(text).concat();
        let mut likeness: HashMap<usize, f64> = HashMap::new();
        for (name, students) in self.by_name.iter().chain(&self.by_key) {
            let similarity = strsim::jaro_winkler(name, &wanted);
            for student in students.iter().filter(|_| similarity >= NEAR) {
                let best = likeness.entry(*student).or_default();
                *best = best.max(similarity);
            }
        }
        let mut near: Vec<_> = likeness.into_iter().collect();
        near.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let label = |(index, _): (usize, f64)| self.students[index].person.full_label();
        near.into_iter().take(NEAR_NAMES).map(label).collect()
    }
}
