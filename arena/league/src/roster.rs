//! Adding teams, and replacing tokens.

use anyhow::{Context, Result};
use rusqlite::Connection;
use serde::Serialize;

use crate::class_list::ListedTeam;
use crate::league::League;
use crate::names::{self, MAX_TEAMS};
use crate::refusal::Refusal;
use crate::store::teams::{self, Team};

/// A team that was named to [`add_teams`].
#[derive(Debug, Serialize)]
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
    pub fn new(team: &Team, token: Option<String>) -> Self {
        Self {
            team: team.name.clone(),
            pseudonym: team.pseudonym.clone(),
            token,
            members: team.member_names(),
            emails: team.joined(|member| &member.email),
        }
    }
}

/// The team of this name, with its token if it had to be added.
pub fn find_or_add(db: &Connection, name: &str) -> Result<(Team, Option<String>)> {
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

/// Adds all of the teams or none. One that is there already gets the members that are now listed.
pub fn add_teams(league: &League, listed: &[ListedTeam]) -> Result<Vec<AddedTeam>> {
    let mut db = league.db()?;
    let db = db.transaction()?;
    let mut added = Vec::new();
    for listed in listed {
        let (mut team, token) = find_or_add(&db, &listed.name)?;
        if !listed.members.is_empty() {
            teams::set_members(&db, team.id, &listed.members)?;
            team.members.clone_from(&listed.members);
        }
        added.push(AddedTeam::new(&team, token));
    }
    db.commit()?;
    Ok(added)
}

/// Gives the team of this name, or else the staff, a new token. The old one stops working.
pub fn replace_token(league: &League, team: Option<&str>) -> Result<String> {
    let db = league.db()?;
    let find = |name| {
        let missing = || format!("there is no team `{}`", names::tidy(name));
        anyhow::Ok(teams::named(&db, name)?.with_context(missing)?.id)
    };
    teams::replace_token(&db, team.map(find).transpose()?)
}
