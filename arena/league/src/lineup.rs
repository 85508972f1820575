//! Which version of each team's bot plays.

use anyhow::Result;
use rusqlite::Connection;

use crate::settings::Settings;
use crate::store::teams::{self, Team};
use crate::store::versions::{self, Version};

/// A team or a staff bot, with one of its versions.
#[derive(Clone, Debug)]
pub struct Player {
    pub team: Team,
    pub version: Version,
}

impl Player {
    /// The argument of `arena run` that enters it under its pseudonym.
    pub fn argument(&self) -> String {
        named(&self.version.bot, &self.team.pseudonym)
    }
}

/// A bot's argument, with a `name` among its options.
pub fn named(bot: &str, name: &str) -> String {
    let options = bot.rsplit_once(':').map(|(_, options)| options);
    let first_key = options.and_then(|options| Some(options.split_once('=')?.0));
    let has_options = first_key.is_some_and(|key| !key.contains([' ', '/']));
    format!("{bot}{}name={name}", if has_options { ',' } else { ':' })
}

pub fn playing(db: &Connection, settings: &Settings, team: &Team) -> Result<Option<Version>> {
    if team.is_withdrawn {
        return Ok(None);
    }
    let deadline = settings.deadline_with(team.extension);
    versions::playing(db, team.id, team.chosen, deadline)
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
