//! Builds a stranger's Rust or C source in the sandbox.
//!
//! A build runs that stranger's code, in build scripts and macros, and can copy any file that it
//! may read into its library or its messages. So it sees only the compilers and a copy of its own
//! source, and shares nothing that it can write.

mod files;
mod rust_kit;

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use arena_core::text::{printable, printable_lines};

use super::fork_servers::{ForkServers, Started};
use super::meter::UsageMeter;
use crate::os;
use crate::sandbox::{Confinement, TempFolder, environment, sandbox_is_whole};
use crate::wire::job::Job;
use rust_kit::RustKit;

/// How much of the compilers' output is kept. The first errors are the ones that matter.
const LOG_BYTES: usize = 64 << 10;
const CAUSE_BYTES: u64 = 4 << 10;
const CHECK_PERIOD: Duration = Duration::from_millis(20);
/// The name of the source's copy, in the build's temporary folder.
const SOURCE: &str = "bot";
/// What C compilers read, beyond the system's programs and libraries.
const C_FILES: [&str; 4] = [
    "/usr/include",
    "/usr/local/include",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
];
const C_VARIABLES: &[&str] = &["CC", "CFLAGS", "CXX", "CXXFLAGS", "LDFLAGS"];

/// What one build may spend.
#[derive(Clone, Copy, Debug)]
pub struct BuildLimits {
    /// Elapsed time.
    pub time: Duration,
    /// Bytes of memory, in all its processes.
    pub memory: u64,
    /// Bytes of files, with its source and the compiled dependencies.
    pub disk: u64,
}

impl Default for BuildLimits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(300),
            memory: 2 << 30,
            disk: 1 << 30,
        }
    }
}

/// How a build went.
#[derive(Clone, Debug)]
pub struct BuildReport {
    /// The error is the cause and the remedy, for the bot's author.
    pub outcome: Result<(), String>,
    /// The start of what the compilers printed, with no control character but line feeds.
    pub log: String,
}

/// Builds bots' source offline, under limits, and unable to reach any other bot's files.
#[derive(Clone, Debug)]
pub struct ConfinedBuilder {
    /// The `arena` binary, as in [`Hosting`](crate::Hosting).
    pub program: PathBuf,
    /// Where the SDK's dependencies are kept. The first Rust build fetches and compiles them, from
    /// the starter bot alone. Builds can read nothing else in this folder's parent.
    pub kit: PathBuf,
    pub limits: BuildLimits,
}

impl ConfinedBuilder {
    /// Builds a copy of the folder `source`, and on success writes its library to `library`.
    ///
    /// An error is the machine's failure, and not the author's. It is `Interrupted` if `stop` was set.
    pub fn build(
        &self,
        source: &Path,
        library: &Path,
        stop: &AtomicBool,
    ) -> io::Result<BuildReport> {
        sandbox_is_whole().map_err(io::Error::other)?;
        let is_crate = source.join("Cargo.toml").is_file();
        let kit = is_crate.then(|| self.rust_kit(stop)).transpose()?;
        let temp = Arc::new(TempFolder::new()?);
        let copy = temp.path().join(SOURCE);
        let is_generated = |name: &str| is_crate && rust_kit::GENERATED.contains(&name);
        files::copy_folder(source, &copy, &is_generated)?;
        if let Some(kit) = &kit {
            kit.copy_into(temp.path(), &copy)?;
        }
        let mut report = self.run(&temp, kit.as_ref(), self.limits, stop)?;
        if report.outcome.is_ok() {
            // All that the build started is dead, so the file cannot change any more.
            let built = arena_entrants::library_of(&copy);
            let is_file = built.symlink_metadata().is_ok_and(|file| file.is_file());
            match is_file.then(|| File::open(&built).ok()).flatten() {
                Some(mut built) => _ = io::copy(&mut built, &mut File::create(library)?)?,
                None => report.outcome = Err("its build left no library".to_owned()),
            }
        }
        Ok(report)
    }

    fn rust_kit(&self, stop: &AtomicBool) -> io::Result<RustKit> {
        let kit = RustKit::find(&path::absolute(&self.kit)?)?;
        kit.fill_once(SOURCE, |temp| {
            let limits = BuildLimits {
                time: Duration::from_secs(3600),
                ..BuildLimits::default()
            };
            let BuildReport { outcome, log } = self.run(temp, Some(&kit), limits, stop)?;
            let failure = |cause| format!("cannot build the starter bot: {cause}\n{log}");
            outcome.map_err(|cause| io::Error::other(failure(cause)))
        })?;
        Ok(kit)
    }

    /// Builds the source that is in `temp`.
    fn run(
        &self,
        temp: &Arc<TempFolder>,
        kit: Option<&RustKit>,
        limits: BuildLimits,
        stop: &AtomicBool,
    ) -> io::Result<BuildReport> {
        let mut tools = C_FILES.map(PathBuf::from).to_vec();
        let mut variables = environment::current(C_VARIABLES);
        variables.push(("HOME".to_owned(), temp.path().into()));
        if let Some(kit) = kit {
            tools.extend(kit.readable());
            variables.extend(kit.configure(temp.path())?);
        }
        let kit_folder = path::absolute(&self.kit)?;
        let hidden = kit_folder.parent().unwrap_or(&kit_folder);
        let confinement = Confinement::build(tools, hidden, variables, limits.memory, limits.disk);
        let job = Job::Build(temp.path().join(SOURCE));
        let servers = ForkServers::shared(&self.program, true);
        let started = servers.start(&confinement, job, &[], Some(temp.clone()))?;
        let mut report = watch(started, &confinement, limits.time, stop)?;
        let folder = format!("{}/", fs::canonicalize(temp.path())?.display());
        report.log = report.log.replace(&folder, "");
        Ok(report)
    }
}

/// Collects a build's output until it ends, or passes a limit.
fn watch(
    mut started: Started,
    confinement: &Confinement,
    time: Duration,
    stop: &AtomicBool,
) -> io::Result<BuildReport> {
    let mut meter = UsageMeter::new(&started.process, confinement);
    let (began, mut log, mut cause) = (Instant::now(), Vec::new(), Vec::new());
    let (socket, mut output) = (&started.socket, Some(&started.output));
    let mut bytes = [0; 1 << 16];
    let mut outcome = loop {
        let pipe = output.map(AsFd::as_fd);
        let [has_ended, has_printed] = os::poll(socket.as_fd(), pipe, CHECK_PERIOD);
        if has_printed {
            match (&started.output).read(&mut bytes)? {
                0 => output = None,
                count => log.extend(&bytes[..count.min(LOG_BYTES + 1 - log.len())]),
            }
        }
        if has_ended {
            // A second read could wait for ever, as the build may have stopped the writer.
            let count = socket.take(CAUSE_BYTES).read(&mut bytes).unwrap_or(0);
            cause.extend(&bytes[..count]);
            break meter.check_temp_folder().map_err(|fault| fault.message);
        }
        if stop.load(Relaxed) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        if began.elapsed() > time {
            break Err(format!("took over {time:?}"));
        }
        let cpu = meter.cpu();
        if let Err(fault) = meter.check_if_due(cpu) {
            break Err(fault.message);
        }
    }
    .map_err(|excess| format!("its build {excess}"));
    started.process.kill();
    if outcome.is_ok() && !cause.is_empty() {
        outcome = Err(printable(&String::from_utf8_lossy(&cause)));
    }
    Ok(BuildReport {
        outcome,
        log: log_text(&log),
    })
}

fn log_text(log: &[u8]) -> String {
    const CUT: &str = "\n[later output was dropped]";
    let mut text = printable_lines(&String::from_utf8_lossy(log));
    if log.len().max(text.len()) > LOG_BYTES {
        let mut ends = (0..=LOG_BYTES - CUT.len()).rev();
        text.truncate(ends.find(|&end| text.is_char_boundary(end)).unwrap_or(0));
        text.push_str(CUT);
    }
    text
}
