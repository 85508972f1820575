//! What a Rust build needs to work offline, and in seconds: the source of the SDK's dependencies,
//! which builds may read, and their compiled files, of which each build gets a copy.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use arena_entrants::sdk::{self, Language};
use arena_game_loader::AnyGame;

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
/// Each compiler can take hundreds of megabytes of the build's memory.
const PARALLEL_JOBS: u32 = 2;

pub struct RustKit {
    /// For one SDK and one compiler.
    folder: PathBuf,
    /// The compiler's installation. What is on PATH may be rustup, which needs the user's home.
    sysroot: PathBuf,
}

/// What a trusted command prints.
fn output(command: &mut Command) -> io::Result<String> {
    let program = command.get_program().display().to_string();
    let cannot_run =
        |error| format!("cannot run {program}: {error}; install Rust, or put it on PATH");
    let output = (command.output()).map_err(|error| io::Error::other(cannot_run(error)))?;
    if !output.status.success() {
        let errors = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(format!("{program} failed: {errors}")));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

impl RustKit {
    /// The kit under `kits` for this SDK and the compiler on PATH. It may not be filled yet.
    pub fn find(kits: &Path) -> io::Result<Self> {
        let sysroot = output(Command::new("rustc").args(["--print", "sysroot"]))?;
        let version = output(Command::new("rustc").arg("--version"))?;
        let version = version.split(' ').nth(1).unwrap_or_default();
        let folder = kits.join(format!("{}-{version}", sdk::id()));
        fs::create_dir_all(&folder)?;
        Ok(Self {
            folder: folder.canonicalize()?,
            sysroot: sysroot.into(),
        })
    }

    fn starter(&self) -> PathBuf {
        self.folder.join("starter")
    }

    fn vendor(&self) -> PathBuf {
        self.folder.join("vendor")
    }

    /// Fills the kit, unless it is full. `compile` builds the crate called `source` in a temporary folder.
    pub fn fill_once(
        &self,
        source: &str,
        compile: impl FnOnce(&Arc<TempFolder>) -> io::Result<()>,
    ) -> io::Result<()> {
        let (lock, filled) = (self.folder.join("lock"), self.folder.join("filled"));
        let lock = File::create(lock)?;
        lock.lock()?;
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
        vendor.args(["vendor", "--quiet", "--respect-source-config"]);
        output(vendor.arg(self.vendor()).current_dir(&starter))?;

        let temp = Arc::new(TempFolder::new()?);
        copy_folder(&starter, &temp.path().join(source), &|_| false)?;
        compile(&temp)?;
        // An earlier attempt may have been cut short.
        if target.exists() {
            fs::remove_dir_all(&target)?;
        }
        copy_folder(&temp.path().join(TARGET), &target, &|_| false)?;
        File::create(filled).map(drop)
    }

    /// Gives a build its own copy of the compiled files, and its crate the SDK that they were made from.
    pub fn copy_into(&self, temp: &Path, source: &Path) -> io::Result<()> {
        copy_folder(&self.folder.join(TARGET), &temp.join(TARGET), &|_| false)?;
        copy_folder(&self.starter(), source, &|name| !GENERATED.contains(&name))
    }

    /// What a build may read.
    pub fn readable(&self) -> Vec<PathBuf> {
        let compiler = ["bin", "lib", "libexec"].map(|part| self.sysroot.join(part));
        compiler.into_iter().chain([self.vendor()]).collect()
    }

    /// Writes cargo's settings in a build's folder, and gives the variables that lead to them.
    pub fn configure(&self, temp: &Path) -> io::Result<Variables> {
        let home = temp.join("cargo");
        // A string of JSON is also one of TOML.
        let vendor = serde_json::to_string(&self.vendor())?;
        let settings = format!(
            "net.offline = true\n\
             build.jobs = {PARALLEL_JOBS}\n\
             source.crates-io.replace-with = \"sdk\"\n\
             source.sdk.directory = {vendor}\n"
        );
        sdk::write_files(&home, [("config.toml", settings)])?;
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = [self.sysroot.join("bin")].into_iter();
        let path = env::join_paths(folders.chain(env::split_paths(&path)));
        let variables: [(&str, OsString); 3] = [
            ("CARGO_HOME", home.into()),
            ("CARGO_TARGET_DIR", temp.join(TARGET).into()),
            ("PATH", path.map_err(io::Error::other)?),
        ];
        Ok(variables
            .map(|(name, value)| (name.to_owned(), value))
            .into())
    }
}
