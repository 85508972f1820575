//! The `[students]` table of `league.toml`.

use std::collections::BTreeMap;
use std::num::{NonZeroU8, NonZeroU16};

use anyhow::{Result, bail};
use serde::Deserialize;

/// What teams may do in the browser.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StudentSettings {
    /// The staff bots that teams may neither try their bot against nor play by hand.
    pub hidden: Vec<String>,
    /// The games of one trial.
    pub trial_games: NonZeroU8,
    /// For each team.
    pub trials_per_hour: usize,
    /// The games by hand that each team may start.
    pub games_per_hour: usize,
    /// The most games that a version and the one before it each play.
    pub comparison_games: NonZeroU16,
    /// Whether any but the staff see what the judge makes of a game.
    pub review: bool,
}

impl Default for StudentSettings {
    fn default() -> Self {
        Self {
            hidden: Vec::new(),
            trial_games: NonZeroU8::new(4).unwrap(),
            trials_per_hour: 120,
            games_per_hour: 120,
            comparison_games: NonZeroU16::new(1000).unwrap(),
            review: true,
        }
    }
}

impl StudentSettings {
    /// A misspelt name would leave its bot in view.
    pub fn check(&self, staff_bots: &BTreeMap<String, String>) -> Result<()> {
        match self
            .hidden
            .iter()
            .find(|name| !staff_bots.contains_key(*name))
        {
            Some(name) => bail!("`hidden` names `{name}`, which is not under [staff_bots]"),
            None => Ok(()),
        }
    }
}
