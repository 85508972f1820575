//! Games that count for nothing, which a child `arena trial` plays one by one on a fresh seed.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::child;
use crate::league::League;

/// A line of what `arena trial` prints. Bots and opponents are known by their place among its arguments.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// A game has ended.
    Game {
        /// The bot that played.
        bot: usize,
        /// A deal has one opponent, and is played by each bot from each seat.
        deal: u64,
        /// The bot's share of the win.
        score: f64,
        /// The message, if the bot forfeited.
        fault: Option<String>,
        /// What the bot printed.
        log: String,
        /// The game as the viewer reads it, if that was asked for.
        animations: Option<String>,
    },
    /// A bot did not load, which ends the trial.
    BotFailed {
        /// The message.
        cause: String,
        /// What it printed.
        log: String,
    },
    /// An opponent did not load, and plays no more.
    OpponentFailed {
        /// Which.
        opponent: usize,
        /// The message, which is for its owner alone.
        cause: String,
    },
}

/// The command for this many games, of which it begins none after `time`.
pub(super) fn command(
    league: &League,
    bots: &[&str],
    opponents: &[&str],
    games: usize,
    time: Duration,
) -> Command {
    let mut command = league.arena();
    command
        .arg("trial")
        .args(bots)
        .args(league.settings().flags());
    command.args(
        opponents
            .iter()
            .flat_map(|opponent| ["--against", opponent]),
    );
    command.args([
        "--games",
        &games.to_string(),
        "--seconds",
        &time.as_secs().to_string(),
    ]);
    command
}

/// Runs a [`command`], and tells `take` of each event at once. It is `false` if `limit` cut it short.
pub(super) fn play(
    league: &League,
    mut command: Command,
    limit: Duration,
    mut take: impl FnMut(Event) -> Result<()> + Send,
) -> Result<bool> {
    let (began, mut taken) = (Instant::now(), Ok(()));
    let should_stop = || league.is_stopping() || began.elapsed() > limit;
    let ended = child::follow(&mut command, &should_stop, |event| {
        if taken.is_ok() {
            taken = take(event);
        }
    })?;
    taken?;
    ensure!(ended.was_stopped || ended.status.success(), ended.error());
    Ok(!ended.was_stopped)
}
