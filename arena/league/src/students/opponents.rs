//! The bots that a team may try its own against, and play by hand.

use anyhow::Result;

use crate::league::League;
use crate::lineup;
use crate::refusal::Refusal;
use crate::store::versions;

/// The house bots that are offered. Each answers at once, so that a whole class can play them.
const FOR_BUILT_IN_GAMES: [(&str, &str); 3] = [("random", ""), ("simple", ""), ("heuristic", "")];
const FOR_OTHER_GAMES: [(&str, &str); 3] = [("random", ""), ("simple", ""), ("mcts", ":nodes=200")];

/// A bot to play against.
#[derive(Clone, Debug)]
pub struct Opponent {
    /// Such as `simple` or `version-3`.
    pub name: String,
    /// What names it to the `arena` command, in the league's folder.
    pub argument: String,
    /// Whose it is.
    pub owner: Owner,
}

/// Whose a bot is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// It is under `[staff_bots]`.
    Staff,
    /// It comes with the arena.
    House,
    /// It is one of the asker's own versions, so its output may be shown.
    Team,
}

impl Opponent {
    /// `bot` is as for `arena run`, without the name.
    pub(super) fn new(name: &str, bot: &str, owner: Owner) -> Self {
        Self {
            name: name.to_owned(),
            argument: lineup::entered(bot, name),
            owner,
        }
    }
}

/// All that a team may choose among. `None` is the staff, from whom no bot is hidden.
pub fn offered(league: &League, team: Option<i64>) -> Result<Vec<Opponent>> {
    let (db, settings) = (league.db()?, league.settings());
    let mut offered = Vec::new();
    for player in lineup::current(&db, &settings)? {
        let name = &player.team.pseudonym;
        if player.team.is_staff_bot && !(team.is_some() && settings.students.hidden.contains(name))
        {
            offered.push(Opponent::new(name, &player.version.bot, Owner::Staff));
        }
    }
    let house = match league.path(&settings.game).is_file() {
        true => FOR_OTHER_GAMES,
        false => FOR_BUILT_IN_GAMES,
    };
    for (name, options) in house {
        let bot = format!("builtin:{name}{options}");
        // A staff bot that is hidden must not come back as a house bot.
        let is_staffs = |(other, staffs): (&String, &String)| other == name || *staffs == bot;
        if !settings.staff_bots.iter().any(is_staffs) {
            offered.push(Opponent::new(name, &bot, Owner::House));
        }
    }
    let own = team.map(|team| versions::of_team(&db, team)).transpose()?;
    for version in own.iter().flatten().filter(|version| version.can_play()) {
        let name = format!("version-{}", version.number);
        offered.push(Opponent::new(&name, &version.bot, Owner::Team));
    }
    Ok(offered)
}

/// The one that has this name, or the first if the name is empty. A version's number names it too.
pub fn find(league: &League, team: Option<i64>, name: &str) -> Result<Opponent> {
    let (offered, name) = (offered(league, team)?, name.trim());
    let name = name.strip_prefix("builtin:").unwrap_or(name);
    let called = |name: &str| offered.iter().find(|it| it.name.eq_ignore_ascii_case(name));
    let found = called(name).or(called(&format!("version-{name}")));
    let found = found.or(offered.first().filter(|_| name.is_empty()));
    let unknown = || {
        let names: Vec<&str> = offered.iter().map(|it| &*it.name).collect();
        Refusal::invalid(format!("the opponent must be one of {}", names.join(", ")))
    };
    Ok(found.ok_or_else(unknown)?.clone())
}
