//! Seats a bot, as often as it takes.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use arena_core::end::{Fault, FaultKind};
use arena_core::files::RESULTS;
use arena_core::limits::{Allowance, Limits};
use arena_entrants::{Bot, FileSet, Source};
use game_api::position::Position;

use super::child::ChildSeat;
use super::debugger::Debugger;
use super::idle::IdleSeats;
use super::local::LocalSeat;
use super::log::Log;
use super::own_folder::in_own_folder;
use super::seat::{Batch, Seat, SeatError};
use super::starter::Starter;
use crate::bot_side::driver::Driver;
use crate::bot_side::host::Host;
use crate::bot_side::load::load;
use crate::bot_side::plugin::Plugin;
use crate::sandbox::{Confinement, is_confined};
use crate::wire::config::SeatConfig;
use crate::wire::{Page, Purpose, Shape};

/// Where plugins run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isolation {
    /// In the sandbox.
    ChildProcess,
    /// In a child process with the user's own rights.
    Unsandboxed,
    InProcess,
}

/// How bots' processes are started.
#[derive(Clone, Debug)]
pub struct Hosting {
    pub isolation: Isolation,
    /// What each process runs: the `arena` binary, or any program that calls [`serve`](crate::serve)
    /// when its first argument is [`SEAT_ARGUMENT`](crate::SEAT_ARGUMENT).
    pub program: PathBuf,
}

/// A seat with its pages and its limits, ready for the referee.
pub struct LoadedBot {
    pub seat: Box<dyn Seat>,
    pub pages: [Page; 2],
    /// `None` in this process, where limits cannot be enforced.
    pub allowance: Option<Allowance>,
    pub limits: Limits,
    pub home: SeatHome,
}

impl LoadedBot {
    pub fn is_local(&self) -> bool {
        self.allowance.is_none()
    }

    /// A seat for a driver in this process.
    pub fn local(driver: Box<dyn Driver>, shape: Shape, limits: Limits) -> io::Result<Self> {
        Self::hosted(Host::new(driver), shape, limits)
    }

    fn hosted(host: Host, shape: Shape, limits: Limits) -> io::Result<Self> {
        Ok(Self {
            seat: Box::new(LocalSeat::new(host)),
            pages: Page::private_pair(shape)?,
            allowance: None,
            limits,
            home: SeatHome::default(),
        })
    }

    /// Sends the requests that `fill` writes, each of which may take `time`, and gives the CPU time
    /// that they took.
    pub(crate) fn send(
        &mut self,
        time: impl FnOnce(&Allowance) -> Duration,
        time_left: Option<Duration>,
        answers: &mut [u32],
        fill: impl FnOnce(&mut Page),
    ) -> Result<Duration, SeatError> {
        let page = &mut self.pages[0];
        page.clear();
        fill(page);
        let batch = Batch {
            page,
            allowance: self.allowance.as_ref().map_or(Duration::MAX, time),
            time_left,
        };
        self.seat.answer(&batch, answers)
    }

    fn order(
        &mut self,
        time: fn(&Allowance) -> Duration,
        write: impl FnOnce(&mut Page),
    ) -> Result<(), SeatError> {
        self.send(time, None, &mut [], write)?;
        self.pages.iter_mut().for_each(Page::clear);
        Ok(())
    }

    /// Ends a bot that has not failed, as [`SeatHome::take_back`] does.
    pub fn release(self) {
        self.home.take_back(self.seat, self.pages);
    }
}

/// Where a seat can wait to be used again. It is empty for a seat in this process.
#[derive(Default)]
pub struct SeatHome(Option<(Weak<IdleSeats<LoadedBot>>, Allowance)>);

impl SeatHome {
    /// Ends a bot that has not failed. If its seat can load it again cheaply, as a Python bot's can,
    /// its launcher keeps the seat for that.
    pub fn take_back(self, seat: Box<dyn Seat>, pages: [Page; 2]) {
        let Some((Some(idle), allowance)) = self
            .0
            .as_ref()
            .map(|(idle, allowance)| (idle.upgrade(), *allowance))
        else {
            return;
        };
        let mut bot = LoadedBot {
            seat,
            pages,
            allowance: Some(allowance),
            limits: allowance.limits,
            home: self,
        };
        let unload = |page: &mut Page| page.set_purpose(Purpose::Unload);
        if bot.seat.abilities().reloads && bot.order(Allowance::for_player, unload).is_ok() {
            let bytes = bot.seat.become_idle();
            idle.keep(bot, bytes);
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    /// The bot did not load.
    #[error("{}", .0.message)]
    Bot(Fault),
    /// The machine's failure, which no bot is blamed for.
    #[error("cannot start a seat")]
    System(#[from] io::Error),
    #[error("interrupted")]
    Stopped,
}

/// Makes seats for one bot in one game.
pub struct Launcher {
    config: SeatConfig,
    files: Arc<FileSet>,
    allowance: Allowance,
    hosting: Hosting,
    pub log: Arc<Log>,
    /// Where the run is or will be, which the bot may not read. Set it before the first seat.
    pub run_folder: PathBuf,
    /// Whether a thread that plays a quick bot is held to one core with it, which is faster. Off
    /// by default: set it only if every such thread is the arena's own.
    pub pin_to_core: bool,
    /// Lets a Python bot stop at a breakpoint. Set it before the first seat.
    pub debugger: Option<Debugger>,
    idle: Arc<IdleSeats<LoadedBot>>,
    confinement: Arc<OnceLock<(Confinement, Arc<Starter>)>>,
    quick_batches: Arc<AtomicU32>,
    /// Once a child has loaded, what it was told.
    working_config: OnceLock<SeatConfig>,
    stop: Arc<AtomicBool>,
    /// A bot in this process loads once, however many seats it takes.
    loaded: OnceLock<Result<Plugin, Fault>>,
}

impl Launcher {
    /// `stop` ends any wait for the bot once it is set.
    pub fn new(
        bot: &Bot,
        game: &Position,
        limits: Limits,
        hosting: &Hosting,
        stop: Arc<AtomicBool>,
    ) -> Self {
        let config = SeatConfig::new(bot, game, limits);
        let limits = config.limits;
        let default_limits = bot.source.default_limits();
        Self {
            config,
            // If its file is gone, loading it says so.
            files: bot.files().unwrap_or_default(),
            allowance: Allowance {
                limits,
                default_limits,
            },
            hosting: hosting.clone(),
            log: Arc::new(Log::Discard),
            run_folder: RESULTS.into(),
            pin_to_core: false,
            debugger: None,
            idle: Arc::default(),
            confinement: Arc::default(),
            quick_batches: Arc::default(),
            working_config: OnceLock::new(),
            stop,
            loaded: OnceLock::new(),
        }
    }

    /// A launcher for the same bot with these options added or changed. It is cheap, as the two
    /// share their sandbox and their idle seats.
    pub fn with_options(&self, options: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut config = self.working_config.get().unwrap_or(&self.config).clone();
        let all: BTreeMap<_, _> = config.bot_options.into_iter().chain(options).collect();
        config.bot_options = all.into_iter().collect();
        Self {
            config,
            files: self.files.clone(),
            allowance: self.allowance,
            hosting: self.hosting.clone(),
            log: self.log.clone(),
            run_folder: self.run_folder.clone(),
            pin_to_core: self.pin_to_core,
            debugger: self.debugger.clone(),
            idle: self.idle.clone(),
            confinement: self.confinement.clone(),
            quick_batches: self.quick_batches.clone(),
            working_config: OnceLock::new(),
            stop: self.stop.clone(),
            loaded: OnceLock::new(),
        }
    }

    /// A launcher for the [copy](Bot::kept) of this one's bot.
    pub fn for_copy(&self, copy: &Bot) -> Self {
        let mut launcher = self.with_options(copy.options.clone());
        launcher.config.source = copy.source.clone();
        launcher.files = copy.files().unwrap_or_default();
        (launcher.idle, launcher.confinement) = Default::default();
        launcher
    }

    /// Finds out whether the bot loads. A library's first load is always in a child, as loading
    /// a bad one can kill the process.
    pub fn probe(&self) -> Result<(), LaunchError> {
        if !matches!(self.config.source, Source::Builtin(_) | Source::Learned(_)) {
            self.child(0)?.release();
        }
        if self.is_local() {
            self.launch(0)?;
        }
        Ok(())
    }

    fn is_local(&self) -> bool {
        match self.config.source {
            Source::Builtin(_) | Source::Learned(_) => true,
            Source::Plugin(_) => self.hosting.isolation == Isolation::InProcess,
            Source::Python(_) | Source::Command(_) => false,
        }
    }

    /// A fresh seat, which has seen no deal.
    pub fn launch(&self, seat: usize) -> Result<LoadedBot, LaunchError> {
        if !self.is_local() {
            return self.reload(seat).map_or_else(|| self.child(seat), Ok);
        }
        if let Source::Learned(_) = self.config.source {
            if is_confined() {
                let cause = "a bot in the sandbox cannot call on a learned bot";
                return Err(LaunchError::Bot(Fault::new(FaultKind::Crash, cause)));
            }
            return self.launch_here(seat);
        }
        if let Source::Builtin(name) = &self.config.source {
            if name != "random" && is_confined() {
                let cause = "a bot in the sandbox cannot call on a house bot";
                return Err(LaunchError::Bot(Fault::new(FaultKind::Crash, cause)));
            }
            if self.config.game_file.is_some() {
                return self.launch_here(seat);
            }
        }
        let plugin = self.loaded.get_or_init(|| Plugin::load(&self.config));
        let driver = plugin.clone().map_err(LaunchError::Bot)?.driver(seat);
        Ok(LoadedBot::hosted(
            Host::new(Box::new(driver)),
            self.config.shape,
            self.config.limits,
        )?)
    }

    /// A seat of any kind with no process of its own, for an arena that is itself in a seat.
    pub(crate) fn launch_here(&self, seat: usize) -> Result<LoadedBot, LaunchError> {
        let host = load(&self.config, seat, None).map_err(LaunchError::Bot)?;
        Ok(LoadedBot::hosted(
            host,
            self.config.shape,
            self.config.limits,
        )?)
    }

    fn count_for_pin(&self) -> Option<Arc<AtomicU32>> {
        self.pin_to_core.then(|| self.quick_batches.clone())
    }

    /// Loads the bot in an idle seat. A failure may be that seat's own, so a new one decides it.
    fn reload(&self, seat: usize) -> Option<LoadedBot> {
        let mut loaded = self.idle.take()?;
        loaded.seat.become_busy(&self.log, self.count_for_pin());
        let reload = |page: &mut Page| page.order_reload(seat, &self.config.bot_options);
        loaded.order(Allowance::for_load, reload).ok()?;
        Some(loaded)
    }

    fn confinement(&self) -> &(Confinement, Arc<Starter>) {
        let (source, memory) = (&self.config.source, self.allowance.memory());
        self.confinement.get_or_init(|| {
            let confinement = match self.hosting.isolation {
                Isolation::Unsandboxed => Confinement::unsandboxed(source, memory),
                Isolation::InProcess if self.is_local() => Confinement::unsandboxed(source, memory),
                _ => Confinement::sandbox(
                    source,
                    &self.files,
                    memory,
                    &self.run_folder,
                    self.config.game_file.as_ref(),
                    &self.hosting.program,
                ),
            };
            let starter = Starter::shared(&self.hosting.program, confinement.is_sandboxed());
            (confinement, starter)
        })
    }

    /// A command runs in the folder where the user typed it, or, if it does not load there, in its own.
    fn child(&self, seat: usize) -> Result<LoadedBot, LaunchError> {
        if let Some(config) = self.working_config.get() {
            return self.child_with(config, seat);
        }
        let attempt = |config: SeatConfig| {
            let loaded = self.child_with(&config, seat);
            loaded.inspect(|_| _ = self.working_config.set(config))
        };
        let mut fault = match attempt(self.config.clone()) {
            Err(LaunchError::Bot(fault)) => fault,
            result => return result,
        };
        let is_over_limit = matches!(fault.kind, FaultKind::Timeout | FaultKind::Memory);
        if let Some(source) = in_own_folder(&self.config.source).filter(|_| !is_over_limit) {
            let config = self.config.clone();
            match attempt(SeatConfig { source, ..config }) {
                Err(LaunchError::Bot(other)) if other.message == fault.message => {}
                Err(LaunchError::Bot(other)) => {
                    fault.message += &format!("\nIn its own folder: {}", other.message);
                }
                result => return result,
            }
        }
        Err(LaunchError::Bot(fault))
    }

    fn child_with(&self, config: &SeatConfig, seat: usize) -> Result<LoadedBot, LaunchError> {
        let (log, stop) = (self.log.clone(), self.stop.clone());
        let (confinement, starter) = self.confinement();
        let debugger = self.debugger.as_ref();
        let config = SeatConfig {
            debug: debugger.is_some(),
            ..config.clone()
        };
        let (mut child, pages) =
            ChildSeat::spawn(starter, config, seat, confinement, log, stop, debugger)?;
        child.quick_batches = self.count_for_pin();
        match child.await_load(self.allowance.for_load()) {
            Ok(()) => Ok(LoadedBot {
                seat: Box::new(child),
                pages,
                allowance: Some(self.allowance),
                limits: self.config.limits,
                home: SeatHome(Some((Arc::downgrade(&self.idle), self.allowance))),
            }),
            Err(SeatError::Fault { fault, .. }) => {
                // A game that was built again in mid-run is no fault of the bot's.
                let game = self.config.game_file.as_ref();
                game.map_or(Ok(()), |file| file.verify().map(drop))
                    .map_err(io::Error::other)?;
                Err(LaunchError::Bot(fault))
            }
            Err(SeatError::Stopped) => Err(LaunchError::Stopped),
        }
    }
}
