//! Games that a person plays on the site. Each is a child `arena play --page`.

use std::process::Command;

use anyhow::{Result, ensure};

use super::allowance::Allowance;
use super::opponents::{self, Owner};
use crate::league::{League, ensure_sandbox};
use crate::refusal::Refusal;
use crate::store::teams::Team;

/// Counts the games that teams start.
#[derive(Default)]
pub struct ByHand(Allowance);

impl ByHand {
    /// The command that plays a game on a fresh seed, with the person in `seat`, from 1. Without a
    /// team, it is for the staff.
    pub fn command(
        &self,
        league: &League,
        team: Option<&Team>,
        against: &str,
        seat: usize,
    ) -> Result<Command> {
        ensure_sandbox().map_err(|error| Refusal::unavailable(format!("{error:#}")))?;
        let (settings, seats) = (league.settings(), league.seats());
        let opponent = opponents::find(league, team.map(|team| team.id), against)?;
        let no_seat = Refusal::invalid(format!("the game has seats 1 to {seats}"));
        ensure!((1..=seats).contains(&seat), no_seat);
        if let Some(team) = team {
            let withdrawn = Refusal::forbidden("the staff have withdrawn this team");
            ensure!(!team.is_withdrawn, withdrawn);
            let limit = settings.students.games_per_hour;
            self.0.spend(team.id, limit, "games by hand")?;
        }
        let mut command = league.arena();
        command.args(["play", "--page", "--no-save", &opponent.argument]);
        command
            .args(["--seat", &seat.to_string()])
            .args(settings.flags());
        if team.is_none() || opponent.owner == Owner::Team {
            command.arg("--show-prints");
        }
        Ok(command)
    }
}
