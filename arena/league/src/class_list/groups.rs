//! Which of a student's groups is the team.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use arena_sheet::cell::is_missing;

use super::Answers;
use super::columns::Columns;
use crate::names;

/// What course systems write for a student who is in no group, without case or punctuation.
const NO_GROUP: &str = "nogroup nogroups noteam notinagroup defaultgroup unassigned keinegruppe \
    keinegruppen singrupo nohaygrupos aucungroupe";

/// The groups of a row.
pub fn groups<'a>(columns: &Columns, cells: &'a [String]) -> Vec<&'a str> {
    let cell = columns.team.map_or("", |column| &cells[column]);
    let groups = cell
        .split(|c| c == ',' && columns.lists_groups())
        .map(str::trim);
    let is_none = |group: &str| {
        let plain = names::plain_words(group).concat();
        is_missing(group.as_bytes()) || NO_GROUP.split(' ').any(|none| none == plain)
    };
    groups.filter(|group| !is_none(group)).collect()
}

/// What the staff have said of the groups, as the starts of their names.
pub struct WhichGroups {
    teams: Vec<String>,
    others: Vec<String>,
}

impl WhichGroups {
    pub fn of(answers: &Answers) -> Self {
        let starts = |text: &str| {
            let all = text.split(',').map(names::key);
            all.filter(|start| !start.is_empty()).collect()
        };
        Self {
            teams: starts(&answers.teams_like),
            others: starts(&answers.not_teams),
        }
    }

    fn is_team(&self, group: &str) -> bool {
        let group = names::key(group);
        let is_among = |starts: &[String]| starts.iter().any(|start| group.starts_with(start));
        (self.teams.is_empty() || is_among(&self.teams)) && !is_among(&self.others)
    }

    /// Takes each row's groups, and asks what they leave open.
    pub fn ensure_clear<'a>(&self, rows: impl Iterator<Item = Vec<&'a str>> + Clone) -> Result<()> {
        let all: BTreeSet<&str> = rows.clone().flatten().collect();
        let listed = all.iter().take(30).map(|group| format!("`{group}`"));
        let listed = listed.collect::<Vec<_>>().join(", ");
        let is_used = |start: &String| all.iter().any(|it| names::key(it).starts_with(start));
        let has_no_team = !self.teams.is_empty() && !all.iter().any(|group| self.is_team(group));
        ensure!(
            !has_no_team && self.others.iter().all(is_used),
            "no group's name starts like that; there are {listed}"
        );
        let has_answer = !self.teams.is_empty() || !self.others.is_empty();
        ensure!(
            has_answer || rows.into_iter().all(|groups| groups.len() < 2),
            "students are in several groups, so which of the groups are teams? There are {listed}; say what the teams' names start with (--teams-like), or the others' (--not-teams)"
        );
        Ok(())
    }

    /// Names the groups that are not taken, as the start of a name may fit a team by chance.
    pub fn note<'a>(&self, groups: impl Iterator<Item = &'a str>) -> Option<String> {
        let others: BTreeSet<&str> = groups.filter(|group| !self.is_team(group)).collect();
        let listed = Vec::from_iter(others).join("`, `");
        (!listed.is_empty()).then(|| format!("these groups are taken to be no teams: `{listed}`"))
    }

    pub fn team_of<'a>(&self, mut groups: Vec<&'a str>) -> Result<Option<&'a str>> {
        groups.retain(|group| self.is_team(group));
        if let [one, other, ..] = groups[..] {
            bail!("the student is in two teams, `{one}` and `{other}`");
        }
        Ok(groups.pop())
    }
}
