//! The staff's changes to teams, students and tokens. Each is one transaction, and is logged under
//! the name `who`.

mod enrol;

use anyhow::{Result, bail, ensure};
use rusqlite::Connection;
use serde::Serialize;

use crate::league::League;
use crate::names::{self, MAX_TEAMS};
use crate::refusal::Refusal;
use crate::store::students::{self, Person, Student};
use crate::store::teams::{self, Team};
use crate::store::{hand_ins, log, versions};
pub use enrol::{Enrolled, enrol};

/// A team with its token, which is shown only once.
#[derive(Clone, Debug, Serialize)]
pub struct AddedTeam {
    /// Its name.
    pub team: String,
    /// What the public sees.
    pub pseudonym: String,
    /// `None` if the team was there already, and so keeps its token.
    pub token: Option<String>,
    /// Its members' names.
    pub members: String,
    /// Their mail addresses.
    pub emails: String,
}

impl AddedTeam {
    pub(crate) fn new(team: &Team, token: Option<String>) -> Self {
        Self {
            team: team.name.clone(),
            pseudonym: team.pseudonym.clone(),
            token,
            members: team.member_names(),
            emails: team.joined(Person::email),
        }
    }
}

/// The team of this name, with its token if it had to be added.
pub(crate) fn find_or_add(db: &Connection, name: &str) -> Result<(Team, Option<String>)> {
    let name = names::team_name(name)?;
    if let Some(team) = teams::named(db, &name)? {
        return Ok((team, None));
    }
    if teams::count(db)? >= MAX_TEAMS {
        return Err(Refusal::invalid(format!("a league has at most {MAX_TEAMS} teams")).into());
    }
    let (team, token) = teams::add(db, &name)?;
    Ok((team, Some(token)))
}

/// The team of this name or pseudonym.
pub fn find_team(db: &Connection, name: &str) -> Result<Team> {
    let team = teams::named(db, name)?.or(teams::with_pseudonym(db, name)?);
    let team = team.filter(|team| !team.is_staff_bot);
    let is_listed = |team: &Team| {
        teams::named(db, &team.name).is_ok_and(|t| t.is_some_and(|t| t.id == team.id))
    };
    let missing = || Refusal::not_found(format!("there is no team `{}`", names::tidy(name)));
    Ok(team.filter(is_listed).ok_or_else(missing)?)
}

/// The student who has this key, or who alone has this name.
pub fn find_student(db: &Connection, text: &str) -> Result<Student> {
    let (text, mut found) = (names::tidy(text), students::list(db)?);
    found.retain(|Student { person, .. }| {
        person
            .telling_keys()
            .any(|(_, key)| key == names::student_key(&text))
            || person.full_label() == text
            || !person.name.is_empty()
                && names::sorted_words(&person.name) == names::sorted_words(&text)
    });
    match &found[..] {
        [] => bail!(Refusal::not_found(format!("there is no student `{text}`"))),
        [only] => Ok(only.clone()),
        _ => bail!(Refusal::conflict(format!(
            "several students are `{text}`; give a mail address or an id"
        ))),
    }
}

/// Gives teams new tokens. The old ones stop working.
pub fn replace_tokens(league: &League, who: &str, teams: &[Team]) -> Result<Vec<AddedTeam>> {
    league.change(|db| {
        let what = match teams {
            [team] => format!("replaced the token of {}", team.name),
            _ => format!("replaced the tokens of {} teams", teams.len()),
        };
        log::add(db, who, &what)?;
        let replace = |team: &Team| {
            Ok(AddedTeam::new(
                team,
                Some(teams::replace_token(db, team.id)?),
            ))
        };
        teams.iter().map(replace).collect()
    })
}

/// Gives a team another name. Its token, its pseudonym and its games stay.
pub fn rename(league: &League, who: &str, team: &Team, name: &str) -> Result<()> {
    let name = names::team_name(name)?;
    league.change(|db| {
        ensure!(
            teams::named(db, &name)?.is_none_or(|other| other.id == team.id),
            Refusal::conflict(format!(
                "there is a team `{name}` already; merge the two instead"
            ))
        );
        teams::set_name(db, team.id, &name)?;
        log::add(db, who, &format!("renamed {} to {name}", team.name))
    })
}

/// Moves a team's students and versions to another team, and deletes it. The later hand-in plays.
pub fn merge(league: &League, who: &str, from: &Team, into: &Team) -> Result<()> {
    ensure!(
        from.id != into.id,
        Refusal::invalid("a team cannot be merged into itself")
    );
    league.change(|db| {
        for version in versions::of_team(db, from.id)?.iter().rev() {
            hand_ins::copy(db, version.id, versions::copy_to(db, version.id, into.id)?)?;
        }
        teams::move_members(db, from.id, into.id)?;
        teams::delete(db, from.id)?;
        log::add(db, who, &format!("merged {} into {}", from.name, into.name))
    })
}

/// Takes a team and its students out of the league.
pub fn delete(league: &League, who: &str, team: &Team) -> Result<()> {
    league.change(|db| {
        teams::delete(db, team.id)?;
        let members = team
            .members
            .iter()
            .map(|m| format!(", {}", m.person.full_label()));
        log::add(
            db,
            who,
            &format!("deleted {}{}", team.name, members.collect::<String>()),
        )
    })
}

/// Moves a student to a team, or with `None` out of the class.
pub fn move_student(
    league: &League,
    who: &str,
    student: &Student,
    to: Option<&Team>,
) -> Result<()> {
    league.change(|db| {
        let (label, from) = (
            student.person.full_label(),
            teams::get(db, student.team)?.name,
        );
        let Some(to) = to else {
            students::remove(db, student.id)?;
            return log::add(
                db,
                who,
                &format!("removed {label} from {from} and the class"),
            );
        };
        students::put(db, Some(student.id), to.id, &student.person)?;
        log::add(
            db,
            who,
            &format!("moved {label} from {from} to {}", to.name),
        )
    })
}
