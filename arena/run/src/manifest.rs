//! `run.json`: what was asked for, who plays, and in which order.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use arena_core::plan::{Block, ScheduledGame, is_default};
use arena_core::rules::Rules;
use arena_entrants::{Bot, LeftOut};
use games::MAX_SEATS;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::migration::{FORMAT, upgrade_run};
use crate::settings::Settings;

/// A bot in a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    /// Its own within the run, for ever.
    pub name: String,
    #[serde(flatten)]
    pub bot: Bot,
    /// Whether it was missing from the latest command, as an older build is. Its results stay.
    pub retired: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    format: u64,
    pub seed: String,
    pub settings: Settings,
    /// Where a game of `arena play --position` began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
    pub bots: Vec<Entrant>,
    /// By bot's name, the logs that cannot be called after their bots on every system.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) logs: BTreeMap<String, String>,
    pub left_out: Vec<LeftOut>,
    /// In the order of play.
    #[serde(rename = "tables")]
    pub blocks: Vec<Block>,
}

impl Manifest {
    /// A run that has no bots yet.
    pub fn new(seed: String, settings: Settings) -> Self {
        Self {
            format: FORMAT,
            seed,
            settings,
            position: None,
            bots: Vec::new(),
            logs: BTreeMap::new(),
            left_out: Vec::new(),
            blocks: Vec::new(),
        }
    }

    pub fn parse(json: &[u8]) -> Result<Self> {
        let mut run: Value = serde_json::from_slice(json).context("it is damaged")?;
        let format = run["format"]
            .as_u64()
            .context("it is damaged: it has no format")?;
        ensure!(
            format <= FORMAT,
            "its format, {format}, is newer than this arena's, {FORMAT}; upgrade the arena"
        );
        upgrade_run(&mut run);
        let mut manifest: Self = serde_json::from_value(run).context("it is damaged")?;
        manifest.settings.add_new_options();
        ensure!(
            manifest.is_consistent(),
            "it is damaged: its tables do not fit its bots"
        );
        Ok(manifest)
    }

    fn is_consistent(&self) -> bool {
        let Settings { seats, games, .. } = self.settings;
        let max_games = if is_default(&self.settings.format) {
            games
        } else {
            Settings::MAX_GAMES
        };
        let fits = |block: &Block| {
            block.bots.len() == seats
                && block.bots.iter().all(|&bot| bot < self.bots.len())
                && block.games.start < block.games.end
                && block.games.end <= max_games
                && block.first_deal < 1 << 47
                && [0, seats].contains(&block.options.len())
                && block.first_id < u64::MAX / 2
        };
        (2..=MAX_SEATS).contains(&seats)
            && games <= Settings::MAX_GAMES
            && self.blocks.iter().all(fits)
    }

    /// The bot in one seat of a game, with the options that it had there.
    pub fn bot_in(&self, game: &ScheduledGame, seat: usize) -> Bot {
        let mut bot = self.bots[game.bots[seat]].bot.clone();
        let block = self.blocks.iter().rfind(|block| block.first_id <= game.id);
        let options = block.and_then(|block| {
            let index = block
                .seating(block.games.start + game.id - block.first_id)
                .nth(seat)?;
            block.options.get(index).cloned()
        });
        bot.options.extend(options.unwrap_or_default());
        bot
    }

    /// The number of games in the whole run.
    pub fn total_games(&self) -> u64 {
        self.blocks.iter().map(Block::len).sum()
    }

    /// The run's rules.
    pub fn rules(&self) -> Result<Rules> {
        let mut start = self.settings.start()?;
        if let Some(position) = &self.position {
            start = start.with_position(position)?;
        }
        ensure!(
            start.seats() == self.settings.seats,
            "run.json is damaged: its seats do not fit its options"
        );
        Ok(Rules {
            opening_moves: self.settings.opening_moves,
            openings: self.settings.openings,
            list: self.settings.opening_list.clone(),
            ..Rules::without_opening(start, &self.seed)
        })
    }
}
