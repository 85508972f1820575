//! Which version of each team's bot plays.

use anyhow::Result;
use rusqlite::Connection;

use crate::league::BOTS;
use crate::settings::Settings;
use crate::store::hand_ins::{self, Kind};
use crate::store::teams::{self, Team};
use crate::store::versions::{self, State, Version};

/// A team or a staff bot, with one of its versions.
#[derive(Clone, Debug)]
pub struct Player {
    /// The team or the staff bot.
    pub team: Team,
    /// One of its versions.
    pub version: Version,
}

impl Player {
    /// The argument of `arena run` that enters it under its pseudonym.
    pub fn argument(&self) -> String {
        entered(&self.version.bot, &self.team.pseudonym)
    }
}

/// The argument that enters a version's bot under a name. An upload has all the files in its folder.
pub fn entered(bot: &str, name: &str) -> String {
    match bot.splitn(3, '/').collect::<Vec<_>>()[..] {
        [BOTS, id, file] if !file.contains(':') => named(&format!("{bot}:with={BOTS}/{id}"), name),
        _ => named(bot, name),
    }
}

/// A bot's argument, with a `name` among its options.
pub fn named(bot: &str, name: &str) -> String {
    let options = bot.rsplit_once(':').map(|(_, options)| options);
    let first_key = options.and_then(|options| Some(options.split_once('=')?.0));
    let has_options = first_key.is_some_and(|key| !key.contains([' ', '/']));
    format!("{bot}{}name={name}", if has_options { ',' } else { ':' })
}

/// The version of a team's latest hand-in that can play, and the versions that the staff must
/// choose from if it cannot be known which that is.
fn latest(db: &Connection, settings: &Settings, team: &Team) -> Result<(Option<i64>, Vec<i64>)> {
    if team.is_withdrawn {
        return Ok((None, Vec::new()));
    }
    let deadline = settings.deadline_with(team.extension);
    let standing = hand_ins::standing(db, team.id, deadline, false)?;
    let open = standing.iter().take_while(|h| h.kind == Kind::Open).count();
    let mut rivals: Vec<i64> = standing.iter().take(open + 1).map(|h| h.version).collect();
    rivals.sort_unstable();
    rivals.dedup();
    Ok(match rivals[..] {
        [only] => (Some(only), Vec::new()),
        _ => (standing.get(open).map(|hand_in| hand_in.version), rivals),
    })
}

/// The version that plays for a team now.
pub fn playing(db: &Connection, settings: &Settings, team: &Team) -> Result<Option<Version>> {
    let (playing, _) = latest(db, settings, team)?;
    playing.map(|id| versions::get(db, id)).transpose()
}

/// The versions of which the staff must choose one, as any could be the team's latest.
pub fn rivals(db: &Connection, settings: &Settings, team: &Team) -> Result<Vec<Version>> {
    let (_, rivals) = latest(db, settings, team)?;
    rivals.into_iter().map(|id| versions::get(db, id)).collect()
}

/// Where a team stands with its bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// The staff took it out.
    Withdrawn,
    /// Nothing has come.
    Nothing,
    /// Its first bot waits for its check.
    Waiting,
    /// Nothing that came can play.
    Rejected,
    /// A bot was accepted, but came after the team's deadline as that now is.
    Late,
    /// The staff must choose among its [`rivals`].
    Undecided,
    /// Its bot plays, but loses most games by forfeit.
    Forfeits,
    /// Its bot plays.
    Plays,
}

impl Entry {
    /// Where this team stands now.
    pub fn of(db: &Connection, settings: &Settings, team: &Team) -> Result<Self> {
        let (playing, rivals) = latest(db, settings, team)?;
        let versions = versions::of_team(db, team.id)?;
        Ok(
            match versions.iter().find(|version| Some(version.id) == playing) {
                _ if team.is_withdrawn => Self::Withdrawn,
                _ if !rivals.is_empty() => Self::Undecided,
                Some(version) if 2 * version.forfeits > version.games => Self::Forfeits,
                Some(_) => Self::Plays,
                None if versions.iter().any(|v| v.state == State::Waiting) => Self::Waiting,
                None if versions.iter().any(Version::can_play) => Self::Late,
                None if versions.is_empty() && team.refused.is_none() => Self::Nothing,
                None => Self::Rejected,
            },
        )
    }

    /// As lists show it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Withdrawn => "withdrawn",
            Self::Nothing => "no hand-in",
            Self::Waiting => "waiting",
            Self::Rejected => "rejected",
            Self::Late => "late",
            Self::Undecided => "undecided",
            Self::Forfeits => "forfeits most games",
            Self::Plays => "plays",
        }
    }
}

/// All who play now, by pseudonym.
pub fn current(db: &Connection, settings: &Settings) -> Result<Vec<Player>> {
    let mut players = Vec::new();
    for team in teams::with_staff_bots(db)? {
        if let Some(version) = playing(db, settings, &team)? {
            players.push(Player { team, version });
        }
    }
    Ok(players)
}

/// A version, with its team.
pub fn player(db: &Connection, version: i64) -> Result<Player> {
    let version = versions::get(db, version)?;
    let team = teams::get(db, version.team)?;
    Ok(Player { team, version })
}

/// All who were entered in a round, by pseudonym.
pub fn of_round(db: &Connection, round: i64) -> Result<Vec<Player>> {
    let mut players = Vec::new();
    for version in versions::in_round(db, round)? {
        let team = teams::get(db, version.team)?;
        players.push(Player { team, version });
    }
    players.sort_by(|a, b| a.team.pseudonym.cmp(&b.team.pseudonym));
    Ok(players)
}

#[cfg(test)]
mod tests {
    use super::named;

    #[test]
    fn the_name_joins_the_options_that_a_bot_has() {
        assert_eq!(named("builtin:mcts", "a"), "builtin:mcts:name=a");
        assert_eq!(named("x.so:depth=3", "a"), "x.so:depth=3,name=a");
        assert_eq!(named("exec:./x --n=3", "a"), "exec:./x --n=3:name=a");
    }
}
