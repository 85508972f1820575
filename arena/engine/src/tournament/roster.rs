//! The bots that turned out able to play, ready to be seated.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, bail, ensure};
use arena_bots::{Bot, LeftOut, Stamp};
use arena_seat::{LaunchError, Launcher};
use games::Game;
use rayon::prelude::*;

use super::Request;

pub struct Roster {
    pub bots: Vec<Bot>,
    /// One for each of `bots`.
    pub launchers: Vec<Launcher>,
    /// An index into `bots`.
    pub gauntlet: Option<usize>,
    pub left_out: Vec<LeftOut>,
}

impl Roster {
    /// Loads each bot once, so that a failure to load is not blamed on a game.
    pub fn probe<G: Game>(request: &Request, start: &G, stop: &Arc<AtomicBool>) -> Result<Self> {
        let (limits, hosting) = (request.settings.limits, &request.hosting);
        let probe = |bot: &Bot| {
            let mut launcher = Launcher::new(bot, start, limits, hosting, stop.clone());
            if let Some(out) = &request.out {
                launcher.run_folder.clone_from(out);
            }
            launcher.probe().map(|()| launcher)
        };
        let probed: Vec<_> = request.lineup.bots.par_iter().map(probe).collect();

        let mut roster = Self {
            bots: Vec::new(),
            launchers: Vec::new(),
            gauntlet: None,
            left_out: request.lineup.left_out.clone(),
        };
        for (index, (bot, probed)) in request.lineup.bots.iter().zip(probed).enumerate() {
            match probed {
                Ok(launcher) => {
                    if request.gauntlet == Some(index) {
                        roster.gauntlet = Some(roster.bots.len());
                    }
                    roster.bots.push(bot.clone());
                    roster.launchers.push(launcher);
                }
                Err(LaunchError::Bot(fault)) => roster
                    .left_out
                    .push(LeftOut::new(&bot.argument, &fault.message)),
                Err(error) => bail!(error),
            }
        }
        for bot in &roster.left_out {
            eprintln!("warning: left out {bot}");
        }
        let (found, seats) = (roster.bots.len(), start.seats());
        ensure!(
            found >= seats,
            "{} has {seats} seats, so it needs at least {seats} bots, but {found} can play; name more, such as builtin:random",
            G::NAME
        );
        ensure!(
            request.gauntlet.is_some() == roster.gauntlet.is_some(),
            "the gauntlet's bot cannot play"
        );
        Ok(roster)
    }
}

/// Notices a bot's file changing under a run, which would mix two builds under one name.
pub struct ChangeDetector(Vec<Option<Stamp>>);

impl ChangeDetector {
    /// For a run with this many bots.
    pub fn new(bots: usize) -> Self {
        Self(vec![None; bots])
    }

    pub fn check(&mut self, index: usize, bot: &Bot) -> Result<()> {
        let stamp = bot.source.stamp();
        if bot.source.file().is_some() && (stamp.is_none() || stamp != self.0[index]) {
            ensure!(
                bot.source.hash().is_ok_and(|hash| hash == bot.hash),
                "{} changed during the run; if the run goes on, the new build enters as a bot of its own",
                arena_core::text::printable(&bot.argument)
            );
            self.0[index] = stamp;
        }
        Ok(())
    }
}
