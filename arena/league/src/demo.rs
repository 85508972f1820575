//! A league to look at, whose teams are the house bots.

use anyhow::Result;

use crate::child;
use crate::league::League;
use crate::roster::{AddedTeam, find_or_add};
use crate::store::versions;

/// Each team's name and bot. The options keep the searches short, so that the pages fill quickly.
const TEAMS: [(&str, &str); 11] = [
    ("Coin toss", "builtin:random"),
    ("First idea", "builtin:simple"),
    ("Rules of thumb", "builtin:heuristic"),
    ("Look ahead", "builtin:expectimax:depth=1"),
    ("Look further", "builtin:expectimax:depth=2"),
    ("Copycats", "builtin:heuristic"),
    ("Shallow search", "builtin:negamax:depth=1"),
    ("Alpha-beta", "builtin:negamax:depth=3"),
    ("Few playouts", "builtin:mcts:nodes=4"),
    ("Many playouts", "builtin:mcts:nodes=20"),
    ("Network", "builtin:neural:plies=0"),
];

/// Adds a team for each house bot that plays the league's game.
pub fn add_demo_teams(league: &League) -> Result<Vec<AddedTeam>> {
    let mut added = Vec::new();
    for (name, bot) in TEAMS {
        let mut check = league.arena();
        check.args(["check", bot, "--games", "1"]);
        let ended = child::run(check.args(league.settings().flags()), &|| {
            league.is_stopping()
        })?;
        if ended.status.success() {
            let db = league.db()?;
            let (team, token) = find_or_add(&db, name)?;
            versions::add_named(&db, team.id, bot, "")?;
            added.push(AddedTeam::new(&team, token));
        }
    }
    Ok(added)
}
