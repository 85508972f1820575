//! The bots that turned out able to play, ready to be seated.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail, ensure};
use arena_core::end::{Cause, Fault, FaultKind};
use arena_entrants::{Bot, LeftOut, Source, identical_bots};
use arena_run::{Folder, Manifest};
use arena_seat::{LaunchError, Launcher, Log};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::check::NumberTest;
use crate::event::{Event, Events};
use crate::request::Request;

pub struct Roster {
    pub bots: Vec<Bot>,
    /// One for each of `bots`.
    launchers: Vec<Launcher>,
    /// Indices into `bots`.
    pub gauntlet: Vec<usize>,
    pub left_out: Vec<LeftOut>,
    /// The bots that were found, but did not load.
    failed: Vec<Bot>,
}

impl Roster {
    /// Loads each bot once, so that a failure to load is not blamed on a game. With `needs_all`,
    /// such a failure is an error.
    pub fn probe(
        request: &Request,
        needs_all: bool,
        stop: &Arc<AtomicBool>,
        events: Events,
    ) -> Result<Self> {
        for word in &request.trusted {
            request.trusted_by(word)?;
        }
        // A bot that has played in a stored run goes on as it began.
        let stored = request
            .out
            .as_deref()
            .map(Folder::stored_manifest)
            .transpose()?
            .flatten();
        let entered = stored.map(|run| run.bots).unwrap_or_default();
        let (start, numbers) = (request.settings.start()?, OnceLock::new());
        let probe = |bot: &Bot| {
            let launcher = Arc::new(request.launcher(bot, stop)?);
            let is_new = !entered.iter().any(|entrant| entrant.bot.is_same_as(bot));
            let found = if is_new && !matches!(bot.source, Source::Builtin(_) | Source::Learned(_))
            {
                let numbers = numbers.get_or_init(|| NumberTest::new(&start));
                numbers.probe(bot, &launcher)
            } else {
                launcher.probe().map(|()| None)
            };
            anyhow::Ok(found.and_then(|found| match found {
                Some(cause) => Err(LaunchError::Bot(Fault::new(FaultKind::IllegalMove, cause))),
                None => Ok(Arc::into_inner(launcher).expect("the probe keeps no copy")),
            }))
        };
        let threads = ThreadPoolBuilder::new()
            .num_threads(request.threads)
            .build()?;
        let probed: Vec<_> =
            threads.install(|| request.lineup.bots.par_iter().map(probe).collect());

        let mut roster = Self {
            bots: Vec::new(),
            launchers: Vec::new(),
            gauntlet: Vec::new(),
            left_out: Vec::new(),
            failed: Vec::new(),
        };
        for bot in &request.lineup.left_out {
            roster.leave_out(bot.clone(), false, events);
        }
        for (index, (bot, probed)) in request.lineup.bots.iter().zip(probed).enumerate() {
            match probed? {
                Ok(launcher) => {
                    if request.gauntlet.contains(&index) {
                        roster.gauntlet.push(roster.bots.len());
                    }
                    // Without the copy, the run is as good. Only this build cannot play again.
                    let _ = bot.keep();
                    roster.bots.push(bot.clone());
                    roster.launchers.push(launcher);
                }
                Err(LaunchError::Bot(fault)) => {
                    let left_out = LeftOut::of(bot, &fault.message);
                    ensure!(!needs_all, "{left_out}");
                    roster.leave_out(left_out, fault.cause == Cause::OtherGame, events);
                    ensure!(
                        !request.gauntlet.contains(&index),
                        "the gauntlet's bot cannot play"
                    );
                    roster.failed.push(bot.clone());
                }
                Err(error) => bail!(error),
            }
        }
        // The other formats seat copies of a bot on purpose.
        if !needs_all {
            for message in identical_bots(&roster.bots) {
                events(Event::Warning { message });
            }
        }
        let (found, seats) = (roster.bots.len(), request.settings.seats);
        ensure!(
            found >= seats,
            "{} has {seats} seats, so it needs at least {seats} bots, but {found} can play; name more, such as builtin:random",
            request.settings.game
        );
        Ok(roster)
    }

    fn leave_out(&mut self, bot: LeftOut, other_game: bool, events: Events) {
        events(Event::LeftOut {
            bot: bot.argument.clone(),
            cause: bot.cause.clone(),
            other_game,
        });
        self.left_out.push(bot);
    }

    /// Fails if a bot of the stored run is named again but is missing, or is unchanged but does not
    /// load. That is most likely an accident, and going on would retire it.
    pub fn ensure_none_lost(&self, stored: &Manifest) -> Result<()> {
        for entrant in stored.bots.iter().filter(|entrant| !entrant.retired) {
            let is_named = |bot: &LeftOut| bot.argument == entrant.bot.argument;
            let is_missing = self.left_out.iter().any(is_named)
                && entrant.bot.source.file().is_some_and(|file| !file.exists());
            ensure!(
                !is_missing && !self.failed.iter().any(|bot| bot.is_same_as(&entrant.bot)),
                "{} has played in this run, but cannot play now; mend that, or leave it out of the command to retire it",
                entrant.name
            );
        }
        Ok(())
    }

    /// The launchers under the run's numbers, each with its log. `ids` has the number of each of `bots`.
    pub fn into_launchers(
        self,
        ids: &[usize],
        run: &Manifest,
        folder: &Folder,
    ) -> Vec<Option<Arc<Launcher>>> {
        let mut by_bot = vec![None; run.bots.len()];
        for (&id, mut launcher) in ids.iter().zip(self.launchers) {
            launcher.pin_to_core = true;
            launcher.log = Arc::new(Log::file(
                folder.path().join(run.log_file(&run.bots[id].name)),
            ));
            by_bot[id] = Some(Arc::new(launcher));
        }
        by_bot
    }
}
