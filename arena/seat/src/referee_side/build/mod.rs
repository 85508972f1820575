//! Builds a stranger's Rust, C or Java source in the sandbox.
//!
//! A build runs that stranger's code, in build scripts and macros, and can copy any file that it
//! may read into its library or its messages. So it sees only the compilers and its own
//! source, and shares nothing that it can write.

mod files;
mod in_place;
mod rust_kit;

use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use arena_core::text::{printable, printable_lines};
use arena_entrants::Profile;
use arena_os::{self as os, AsFd, RealPath};

use super::meter::UsageMeter;
use super::starter::{Started, Starter};
use crate::sandbox::{Confinement, TempFolder, environment, sandbox_is_whole};
use crate::wire::job::Job;
use rust_kit::RustKit;

/// How much of the compilers' output is kept. The first errors are the ones that matter.
const LOG_BYTES: usize = 64 << 10;
const CAUSE_BYTES: u64 = 4 << 10;
const CHECK_PERIOD: Duration = Duration::from_millis(20);
/// The name of the source's copy, in the build's temporary folder.
const SOURCE: &str = "bot";
/// The name of the folder that gets the libraries, in the same place.
const OUT: &str = "out";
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

/// What one confined process builds.
struct Order {
    folders: Vec<PathBuf>,
    profile: Profile,
    /// Its source, if that is not in its temporary folder.
    readable: Vec<PathBuf>,
    /// Where cargo looks for the members of its workspace.
    listable: Vec<PathBuf>,
    limits: BuildLimits,
    /// Whether the compilers' output also goes to this process's standard error, as it comes.
    is_watched: bool,
}

impl Order {
    /// For the copy that is in `temp`.
    fn of_copy(temp: &TempFolder, limits: BuildLimits) -> Self {
        Self {
            folders: vec![temp.path().join(SOURCE)],
            profile: Profile::Speed,
            readable: Vec::new(),
            listable: Vec::new(),
            limits,
            is_watched: false,
        }
    }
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
        let kit = is_crate.then(|| self.rust_kit()).transpose()?;
        kit.iter().try_for_each(|kit| self.fill(kit, false, stop))?;
        let temp = Arc::new(TempFolder::new()?);
        let copy = temp.path().join(SOURCE);
        let is_generated = |name: &str| is_crate && rust_kit::GENERATED.contains(&name);
        files::copy_folder(source, &copy, None, &is_generated)?;
        if let Some(kit) = &kit {
            kit.copy_into(temp.path(), &copy)?;
        }
        let order = Order::of_copy(&temp, self.limits);
        let mut report = self.run(order, &temp, kit.as_ref(), stop)?;
        match report.outcome.clone().and_then(|()| library_in(&temp, 0)) {
            Ok(built) => _ = io::copy(&mut File::open(built)?, &mut File::create(library)?)?,
            Err(cause) => report.outcome = Err(cause),
        }
        Ok(report)
    }

    fn rust_kit(&self) -> io::Result<RustKit> {
        RustKit::find(&path::absolute(&self.kit)?)
    }

    fn fill(&self, kit: &RustKit, is_watched: bool, stop: &AtomicBool) -> io::Result<()> {
        kit.fill_once(SOURCE, |temp| {
            let mut order = Order::of_copy(temp, BuildLimits::default());
            (order.limits.time, order.is_watched) = (Duration::from_secs(3600), is_watched);
            let BuildReport { outcome, log } = self.run(order, temp, Some(kit), stop)?;
            let built = outcome.and_then(|()| library_in(temp, 0));
            let failure = |cause| format!("cannot build the starter bot: {cause}\n{log}");
            built
                .map(drop)
                .map_err(|cause| io::Error::other(failure(cause)))
        })
    }

    /// The outcome is only whether the build kept to its limits. [`library_in`] tells the rest.
    fn run(
        &self,
        order: Order,
        temp: &Arc<TempFolder>,
        kit: Option<&RustKit>,
        stop: &AtomicBool,
    ) -> io::Result<BuildReport> {
        let (limits, out) = (order.limits, temp.path().join(OUT));
        TempFolder::remove(&out);
        fs::create_dir(&out)?;
        let mut readable = [order.readable, compilers()].concat();
        let mut variables = environment::current(C_VARIABLES);
        variables.push(("HOME".to_owned(), temp.path().into()));
        if let Some(kit) = kit {
            readable.extend(kit.readable());
            variables.extend(kit.configure(temp.path(), limits.memory)?);
        }
        let kit_folder = path::absolute(&self.kit)?;
        let hidden = kit_folder.parent().unwrap_or(&kit_folder);
        let confinement = Confinement::build(
            readable,
            order.listable,
            hidden,
            variables,
            limits.memory,
            limits.disk,
        );
        let job = Job::Build {
            folders: order.folders,
            profile: order.profile,
            out,
        };
        let starter = Starter::shared(&self.program, true);
        let started = starter.start(&confinement, job, &[], Some(temp.clone()))?;
        let mut report = watch(started, &confinement, limits.time, order.is_watched, stop)?;
        let folder = format!("{}/", temp.path().real_path()?.display());
        report.log = report.log.replace(&folder, "");
        Ok(report)
    }
}

/// What C and Java compilers read: the system's headers, the installation of a compiler that the user names
/// or has first on PATH, and the folders that the user's flags name.
fn compilers() -> Vec<PathBuf> {
    let words = |name| shlex::split(&env::var(name).unwrap_or_default()).unwrap_or_default();
    let words: Vec<String> = C_VARIABLES.iter().flat_map(words).collect();
    let path = env::var_os("PATH").unwrap_or_default();
    let names = words
        .iter()
        .map(String::as_str)
        .chain(["cc", "c++", "javac"]);
    let programs = names.filter_map(|name| {
        let mut places = env::split_paths(&path).map(|folder| folder.join(name));
        places.find(|place| place.is_absolute() && place.is_file())
    });
    let mut tools = C_FILES.map(PathBuf::from).to_vec();
    // Distributions keep a JDK's settings in a folder such as /etc/java-17-openjdk.
    let settings = fs::read_dir("/etc").into_iter().flatten().flatten();
    let settings = settings.filter(|it| it.file_name().as_encoded_bytes().starts_with(b"java"));
    tools.extend(settings.map(|it| it.path()));
    for program in programs {
        let end = program.real_path().unwrap_or_default();
        let bin = end.parent().filter(|folder| folder.ends_with("bin"));
        let parts = ["bin", "conf", "include", "lib", "lib64", "libexec"];
        tools.extend(
            bin.iter()
                .flat_map(|bin| parts.map(|part| bin.with_file_name(part))),
        );
        tools.push(end);
    }
    let named = words.iter().map(|word| {
        let mut flags = ["-I", "-L", "--sysroot="].iter();
        PathBuf::from(
            flags
                .find_map(|flag| word.strip_prefix(flag))
                .unwrap_or(word),
        )
    });
    tools.extend(named.filter(|path| path.is_absolute()));
    tools
}

/// The library that a finished build made of one of its folders. An error is the cause and the
/// remedy. All that the build started is dead, so the files cannot change any more.
fn library_in(temp: &TempFolder, index: usize) -> Result<PathBuf, String> {
    let [library, cause] =
        ["so", "txt"].map(|end| temp.path().join(format!("{OUT}/{index}.{end}")));
    let open = |path: &Path| {
        let is_file = path.symlink_metadata().is_ok_and(|file| file.is_file());
        is_file.then(|| File::open(path).ok()).flatten()
    };
    let mut text = Vec::new();
    match open(&cause).map(|file| file.take(CAUSE_BYTES).read_to_end(&mut text)) {
        Some(_) => Err(printable(&String::from_utf8_lossy(&text))),
        None if open(&library).is_some() => Ok(library),
        None => Err("its build left no library".to_owned()),
    }
}

/// Collects a build's output until it ends, or passes a limit.
fn watch(
    mut started: Started,
    confinement: &Confinement,
    time: Duration,
    is_watched: bool,
    stop: &AtomicBool,
) -> io::Result<BuildReport> {
    let mut meter = UsageMeter::new(&started.process, confinement);
    let (began, mut log, mut unshown) = (Instant::now(), Vec::new(), Vec::new());
    let (socket, mut output) = (&started.socket, Some(&started.output));
    let mut bytes = [0; 1 << 16];
    let outcome = loop {
        let pipe = output.map(AsFd::as_fd);
        let [has_ended, has_printed] = os::poll(socket.as_fd(), pipe, CHECK_PERIOD);
        if has_printed {
            match (&started.output).read(&mut bytes)? {
                0 => output = None,
                count => {
                    log.extend(&bytes[..count.min(LOG_BYTES + 1 - log.len())]);
                    if is_watched {
                        unshown.extend(&bytes[..count]);
                        show_whole_lines(&mut unshown)?;
                    }
                }
            }
        }
        if has_ended {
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
    Ok(BuildReport {
        outcome,
        log: log_text(&log),
    })
}

/// Writes the lines that have ended to standard error, and leaves the rest.
fn show_whole_lines(output: &mut Vec<u8>) -> io::Result<()> {
    let ended = output
        .iter()
        .rposition(|&byte| byte == b'\n')
        .map(|at| at + 1);
    let Some(end) = ended.or((output.len() > LOG_BYTES).then_some(output.len())) else {
        return Ok(());
    };
    for line in String::from_utf8_lossy(output.drain(..end).as_slice()).lines() {
        let indent = line.len() - line.trim_start_matches(' ').len();
        writeln!(io::stderr(), "{}{}", &line[..indent], printable_lines(line))?;
    }
    Ok(())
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
