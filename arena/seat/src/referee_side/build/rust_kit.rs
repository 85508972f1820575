//! What a Rust build needs to work offline, and in seconds: the source of the crates that were
//! fetched, which builds may read, and the SDK's compiled files, of which each build gets a copy.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::SystemTime;

use arena_entrants::sdk::{self, Language};
use arena_game_loader::AnyGame;
use arena_os::RealPath;

use super::files::copy_folder;
use crate::sandbox::TempFolder;
use crate::sandbox::environment::Variables;

const LOCK_FILE: &str = "Cargo.lock";
const TARGET: &str = "target";
/// What an author's folder may hold from their own machine. The kit's own take their place.
pub const GENERATED: [&str; 3] = [LOCK_FILE, TARGET, sdk::FOLDER];
/// What a bot needs if it depends on a game's crate. Being optional, it is fetched but not compiled.
const FOR_PLUGIN_GAMES: &str =
    "\n[dependencies.abi_stable]\nversion = \"0.11\"\ndefault-features = false\noptional = true\n";
const STAND_INS: &str = "stand_ins";

pub struct RustKit {
    /// For one SDK, one compiler and its flags.
    folder: PathBuf,
    /// The compiler's installation. What is on PATH may be rustup, which needs the user's home.
    sysroot: PathBuf,
}

/// What a trusted command prints.
fn output(command: &mut Command) -> io::Result<String> {
    let program = command.get_program().display().to_string();
    let cannot_run =
        |error| format!("cannot run {program}: {error}; install it, or put it on PATH");
    let output = (command.output()).map_err(|error| io::Error::other(cannot_run(error)))?;
    if !output.status.success() {
        let errors = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(format!("{program} failed: {errors}")));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// The user's variables that say how Rust is compiled.
fn flags() -> Variables {
    let is_flag = |name: &str| name == "RUSTFLAGS" || name.starts_with("CARGO_PROFILE_RELEASE_");
    let all = env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value)));
    let mut flags: Variables = all.filter(|(name, _)| is_flag(name)).collect();
    flags.sort();
    flags
}

impl RustKit {
    /// The kit under `kits` for this SDK and the compiler on PATH. It may not be filled yet.
    pub fn find(kits: &Path) -> io::Result<Self> {
        // In the working folder, a stranger's `rust-toolchain.toml` could name the program.
        let rustc = |flag| output(Command::new("rustc").arg(flag).current_dir("/"));
        let (sysroot, version) = (rustc("--print=sysroot")?, rustc("--version")?);
        let compiler = blake3::hash(format!("{version} {:?}", flags()).as_bytes()).to_hex();
        let folder = kits.join(format!("{}-{}", sdk::id(), &compiler[..8]));
        fs::create_dir_all(folder.join("vendor"))?;
        let kit = Self {
            folder: folder.real_path()?,
            sysroot: sysroot.into(),
        };
        if !kit.stand_ins().exists() {
            let source = tempfile::NamedTempFile::with_suffix(".c")?;
            fs::write(&source, include_str!("stand_ins.c"))?;
            let library = tempfile::NamedTempFile::new_in(&kit.folder)?.into_temp_path();
            let mut compile = Command::new("cc");
            compile.args(["-O2", "-shared", "-fPIC"]).arg(source.path());
            output(compile.arg("-o").arg(&library))?;
            library.persist(kit.stand_ins())?;
        }
        Ok(kit)
    }

    fn stand_ins(&self) -> PathBuf {
        self.folder.join(STAND_INS).with_extension("so")
    }

    /// Where workspaces that are built in place keep their compiled files.
    pub fn targets(&self) -> PathBuf {
        self.folder.join("targets")
    }

    /// Keeps other arenas from changing the kit.
    pub fn lock(&self) -> io::Result<File> {
        let lock = File::create(self.folder.join("lock"))?;
        lock.lock().map(|()| lock)
    }

    fn starter(&self) -> PathBuf {
        self.folder.join("starter")
    }

    pub fn vendor(&self) -> PathBuf {
        self.folder.join("vendor")
    }

    /// Fills the kit, unless it is full. `compile` builds the crate called `source` in a temporary folder.
    pub fn fill_once(
        &self,
        source: &str,
        compile: impl FnOnce(&Arc<TempFolder>) -> io::Result<()>,
    ) -> io::Result<()> {
        let (_lock, filled) = (self.lock()?, self.folder.join("filled"));
        if filled.exists() {
            return Ok(());
        }
        let (starter, target) = (self.starter(), self.folder.join(TARGET));
        sdk::write_files(
            &starter,
            sdk::bot_folder(&AnyGame::builtins()[0], Language::Rust, "starter"),
        )?;
        sdk::refresh(&starter)?;
        let mut manifest = File::options()
            .append(true)
            .open(starter.join("Cargo.toml"))?;
        io::Write::write_all(&mut manifest, FOR_PLUGIN_GAMES.as_bytes())?;
        let mut vendor = Command::new("cargo");
        vendor.args(["vendor", "--quiet", "--no-delete", "--versioned-dirs"]);
        vendor.arg("--respect-source-config");
        output(vendor.arg(self.vendor()).current_dir(&starter))?;

        let temp = Arc::new(TempFolder::new()?);
        copy_folder(&starter, &temp.path().join(source), None, &|_| false)?;
        compile(&temp)?;
        // An earlier attempt may have been cut short.
        if target.exists() {
            fs::remove_dir_all(&target)?;
        }
        copy_folder(&temp.path().join(TARGET), &target, None, &|_| false)?;
        File::create(filled).map(drop)
    }

    /// Gives a build its own copy of the compiled files, and its crate the SDK that they were made from.
    pub fn copy_into(&self, temp: &Path, source: &Path) -> io::Result<()> {
        copy_folder(&self.folder.join(TARGET), &temp.join(TARGET), None, &|_| {
            false
        })?;
        copy_folder(&self.starter(), source, None, &|name| {
            !GENERATED.contains(&name)
        })
    }

    /// Starts a build's folder with the compiled files. They are dated now, so that cargo takes
    /// them for those of the crate's own copy of the SDK, which has just been found equal to ours.
    pub fn seed(&self, folder: &Path) -> io::Result<()> {
        let unfinished = tempfile::tempdir_in(self.targets())?;
        let (target, now) = (unfinished.path().join(TARGET), Some(SystemTime::now()));
        copy_folder(&self.folder.join(TARGET), &target, now, &|_| false)?;
        fs::rename(unfinished.keep(), folder)
    }

    /// What a build may read.
    pub fn readable(&self) -> Vec<PathBuf> {
        let compiler = ["bin", "lib", "libexec"].map(|part| self.sysroot.join(part));
        compiler
            .into_iter()
            .chain([self.vendor(), self.stand_ins()])
            .collect()
    }

    /// Writes cargo's settings in a build's folder, and gives the variables that lead to them.
    pub fn configure(&self, temp: &Path, memory: u64) -> io::Result<Variables> {
        let home = temp.join("cargo");
        TempFolder::remove(&home);
        // Each compiler can take most of a gigabyte.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = (memory >> 30).clamp(1, cores as u64);
        // A string of JSON is also one of TOML.
        let vendor = serde_json::to_string(&self.vendor())?;
        let settings = format!(
            "net.offline = true\n\
             build.jobs = {jobs}\n\
             source.crates-io.replace-with = \"sdk\"\n\
             source.sdk.directory = {vendor}\n"
        );
        sdk::write_files(&home, [("config.toml", settings)])?;
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = [self.sysroot.join("bin")].into_iter();
        let path = env::join_paths(folders.chain(env::split_paths(&path)));
        // `LD_PRELOAD` cannot hold a path with a space in it, so it gets only the name.
        let libraries = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let libraries = env::split_paths(&libraries).filter(|path| path.is_absolute());
        let libraries = env::join_paths([self.folder.clone()].into_iter().chain(libraries));
        let variables: [(&str, OsString); 5] = [
            ("CARGO_HOME", home.into()),
            ("CARGO_TARGET_DIR", temp.join(TARGET).into()),
            ("LD_PRELOAD", format!("{STAND_INS}.so").into()),
            ("LD_LIBRARY_PATH", libraries.map_err(io::Error::other)?),
            ("PATH", path.map_err(io::Error::other)?),
        ];
        let variables = variables.map(|(name, value)| (name.to_owned(), value));
        Ok(variables.into_iter().chain(flags()).collect())
    }
}
