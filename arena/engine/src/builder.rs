//! A round robin, a Swiss or a knockout, as a caller describes it.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use arena_core::format::{FormatSettings, SwissMethod};
use arena_core::plan::Shard;
use arena_entrants::Lineup;
use arena_run::Settings;

use crate::cancel::Cancel;
use crate::event::Event;
use crate::format::{Matches, RoundRobin};
use crate::request::{Request, RunOptions};
use crate::tournament::{self, Conclusion};

/// A tournament to play. Each method is the flag of `arena run` that has its name.
#[derive(Clone, Debug)]
#[must_use]
pub struct Tournament {
    #[doc(hidden)]
    pub options: RunOptions,
    #[doc(hidden)]
    pub shard: Option<Shard>,
    /// The settings of the submitted run that this is a shard of.
    #[doc(hidden)]
    pub submitted: Option<Settings>,
    bots: Vec<String>,
    gauntlet: Vec<String>,
    learner: Option<String>,
    format: FormatSettings,
}

impl Tournament {
    /// A round robin of 1,000 games a pairing. Bots are named as on the command line.
    pub fn new(game: &str, bots: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            options: RunOptions::new(game),
            shard: None,
            submitted: None,
            bots: bots.into_iter().map(Into::into).collect(),
            gauntlet: Vec::new(),
            learner: None,
            format: FormatSettings::RoundRobin,
        }
    }

    /// Sets an option of the game.
    pub fn set(mut self, key: &str, value: impl std::fmt::Display) -> Self {
        self.options.game_options.push(format!("{key}={value}"));
        self
    }

    /// Sets the games for each pairing, table or match.
    pub fn games(mut self, games: u64) -> Self {
        self.options.games = games;
        self
    }

    /// Sets the seed, which decides every roll, deal and opening.
    pub fn seed(mut self, seed: impl std::fmt::Display) -> Self {
        self.options.seed = Some(seed.to_string());
        self
    }

    /// Sets the run's folder. A run that is already there goes on.
    pub fn out(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.out = Some(folder.into());
        self
    }

    /// Sets the number of workers. The default is one a core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = Some(threads);
        self
    }

    /// Sets the CPU time for one move.
    pub fn move_time(mut self, time: Duration) -> Self {
        self.options.limits.move_time = Some(time);
        self
    }

    /// Keeps only the pairings of this bot, and of any others that this method was given.
    pub fn gauntlet(mut self, bot: impl Into<String>) -> Self {
        self.gauntlet.push(bot.into());
        self
    }

    /// Plays only this bot's pairings, in one process at a time, and lets it write to its files.
    pub fn train(mut self, bot: impl Into<String>) -> Self {
        self.learner = Some(bot.into());
        self
    }

    /// Makes it a Swiss tournament. With 0 rounds, there are as many as a knockout would take.
    pub fn swiss(mut self, rounds: u32) -> Self {
        self.format = FormatSettings::Swiss {
            rounds,
            method: SwissMethod::Matching,
        };
        self
    }

    /// Makes it a knockout.
    pub fn knockout(mut self) -> Self {
        self.format = FormatSettings::Knockout;
        self
    }

    /// Names the `arena` binary, which each bot's process runs. The default is the one on `PATH`.
    pub fn arena_binary(mut self, path: impl Into<PathBuf>) -> Self {
        self.options.hosting.program = path.into();
        self
    }

    /// Plays the tournament, or what is left of it, and blocks until it ends or is cancelled.
    ///
    /// An error means that no game was played. One that comes later is in the [`Conclusion`].
    pub fn play(&self, cancel: &Cancel, mut on_event: impl FnMut(Event)) -> Result<Conclusion> {
        let request = self.request()?;
        match self.format {
            FormatSettings::RoundRobin => {
                tournament::play(&request, &mut RoundRobin::default(), cancel, &mut on_event)
            }
            _ => tournament::play(&request, &mut Matches::default(), cancel, &mut on_event),
        }
    }

    /// Looks up the game and the bots, and builds those if that was asked for.
    #[doc(hidden)]
    pub fn request(&self) -> Result<Request> {
        let mut request = self.options.request()?;
        let settings = &mut request.settings;
        if self.format == FormatSettings::RoundRobin {
            settings.balances_seats = settings.seats > 2 || settings.games % 2 == 1;
        } else {
            ensure!(
                settings.seats == 2,
                "a match is between two bots, but this game has {} seats; play a round robin",
                settings.seats
            );
            ensure!(
                self.gauntlet.is_empty() && self.shard.is_none(),
                "a gauntlet or a shard is part of a round robin; leave it out, or leave out --format"
            );
        }
        (settings.format, settings.shard) = (self.format.clone(), self.shard);
        if let Some(submitted) = &self.submitted {
            request.settings = request.settings_to_go_on(submitted);
        }
        request.lineup = self.options.gather(&self.bots)?;
        for bot in &self.gauntlet {
            let index = self
                .find_or_add(&mut request.lineup, bot)
                .context("--gauntlet")?;
            request.gauntlet.push(index);
        }
        if let Some(bot) = &self.learner {
            ensure!(
                self.format == FormatSettings::RoundRobin
                    && self.gauntlet.is_empty()
                    && self.shard.is_none()
                    && self.options.threads.is_none_or(|threads| threads == 1),
                "--train plays one bot's games in one process at a time; leave out --format, --gauntlet, --shard and --threads"
            );
            let index = self
                .find_or_add(&mut request.lineup, bot)
                .context("--train")?;
            request.learner = Some(request.lineup.bots[index].clone());
            (request.gauntlet, request.threads) = (vec![index], 1);
        }
        if let FormatSettings::Swiss {
            rounds: rounds @ 0, ..
        } = &mut request.settings.format
        {
            *rounds = request.lineup.bots.len().next_power_of_two().ilog2().max(1);
        }
        Ok(request)
    }

    /// The index of the bot that has this name, or that this argument names.
    fn find_or_add(&self, lineup: &mut Lineup, argument: &str) -> Result<usize> {
        if let Some(index) = lineup.names().iter().position(|name| name == argument) {
            return Ok(index);
        }
        let bot = self.options.one_bot(argument)?.bots.remove(0);
        let known = lineup.bots.iter().position(|other| other.is_same_as(&bot));
        Ok(known.unwrap_or_else(|| {
            lineup.bots.push(bot);
            lineup.bots.len() - 1
        }))
    }
}
