//! Builds bots' crates with cargo.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, io};

use anyhow::{Context, Result, anyhow, ensure};
use arena_os::RealPath;
use cargo_metadata::{Artifact, Message, Metadata, MetadataCommand, Package};

use super::{DOES_NOT_COMPILE, Profile};
use crate::files::cache_folder;
use crate::sdk;

/// In a shared target folder: the lock, and the name of the workspace that built there last.
const LOCK_FILE: &str = "arena.lock";
const LAST_FILE: &str = "arena.last";
/// Cargo's settings for a crate or a workspace.
pub const CONFIG: &str = ".cargo/config.toml";

/// Where cargo starts, which decides the settings that it reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// With those of the crate, and of every folder above it.
    InCrate,
    /// With the user's alone.
    Outside,
    /// With those of the crate's own that it can read. Cargo would stop at any other.
    Confined,
}

/// Renews the crate's copy of the SDK, and says whether it has one.
pub fn refresh_sdk(folder: &Path) -> Result<bool> {
    let manifest = fs::read_to_string(folder.join("Cargo.toml"))?;
    let has_sdk = manifest.contains(&format!("{}/", sdk::FOLDER));
    if has_sdk {
        let cannot = || format!("cannot write the SDK to its {}", sdk::FOLDER);
        sdk::refresh(folder).with_context(cannot)?;
    }
    Ok(has_sdk)
}

pub fn is_crate(folder: &Path) -> bool {
    let manifest = folder.join("Cargo.toml");
    manifest.is_file() && fs::read_to_string(manifest).is_ok_and(|text| text.contains("[package]"))
}

/// The content of each crate's library. The crates of one workspace are built in one call, so that
/// they share one build of their dependencies.
pub fn build_all(folders: &[&Path], profile: Profile, start: Start) -> Vec<Result<Vec<u8>>> {
    let mut built = BTreeMap::new();
    for &folder in folders {
        if built.contains_key(folder) {
            continue;
        }
        let workspace = match Workspace::of(folder, profile, start) {
            Ok(workspace) => workspace,
            Err(error) => {
                built.insert(folder, Err(error));
                continue;
            }
        };
        let members = folders
            .iter()
            .filter_map(|&f| Some((f, workspace.package_in(f)?)));
        let (members, packages): (Vec<&Path>, Vec<&Package>) = members.unzip();
        let artifacts = workspace.build(&packages);
        for (folder, package) in members.into_iter().zip(packages) {
            let artifacts = artifacts.as_ref().map_err(|error| anyhow!("{error:#}"));
            built.insert(folder, artifacts.and_then(|all| all.library_of(package)));
        }
    }
    let missing = || Err(anyhow!("cargo does not list it as a package"));
    let take = |folder: &&Path| match built.get(folder) {
        Some(Ok(library)) => Ok(library.clone()),
        Some(Err(error)) => Err(anyhow!("{error:#}")),
        None => missing(),
    };
    folders.iter().map(take).collect()
}

struct Workspace {
    folder: PathBuf,
    start: Start,
    metadata: Metadata,
    /// The target folder, if it is ours to choose.
    target: Option<PathBuf>,
    profile: Profile,
}

/// What a call of cargo made.
struct Built {
    artifacts: Vec<Artifact>,
    /// Keeps other arenas out of a shared target folder until the libraries have been read.
    _lock: Option<File>,
}

impl Workspace {
    fn of(folder: &Path, profile: Profile, start: Start) -> Result<Self> {
        let has_our_target = refresh_sdk(folder)? || start == Start::Confined;
        let target = has_our_target.then(sdk_target_folder).flatten();
        let mut command = cargo("metadata", folder, target.as_deref(), start);
        let output = run(command.args(["--no-deps", "--format-version=1"]))?;
        ensure!(output.status.success(), DOES_NOT_COMPILE);
        Ok(Self {
            folder: folder.into(),
            start,
            metadata: MetadataCommand::parse(String::from_utf8_lossy(&output.stdout))?,
            target,
            profile,
        })
    }

    fn package_in(&self, folder: &Path) -> Option<&Package> {
        let folder = folder.real_path().ok()?;
        self.metadata.packages.iter().find(|package| {
            let home = package.manifest_path.parent();
            home.is_some_and(|home| home.real_path().is_ok_and(|home| home == folder))
        })
    }

    /// Whether other workspaces may build in the same folders.
    fn shares_target(&self) -> bool {
        let Metadata {
            target_directory: target,
            build_directory: build,
            workspace_root: root,
            ..
        } = &self.metadata;
        let is_own = |folder: &Path| {
            let resolved = folder.real_path().unwrap_or(folder.into());
            resolved.starts_with(root) && !folder.iter().any(|part| part == "..")
        };
        let mut folders = [Some(target), build.as_ref()].into_iter().flatten();
        !folders.all(|folder| is_own(folder.as_std_path()))
    }

    /// Cargo tells packages apart by their paths within their workspaces, so in a shared target
    /// folder it takes one student's `mybot` for another's. What it may confuse is cleaned first.
    /// If it still finds one of those built, they are built again in a folder of their own.
    fn build(&self, bots: &[&Package]) -> Result<Built> {
        if !self.shares_target() {
            return self.compile(bots, self.target.as_deref(), None);
        }
        let target = self.metadata.target_directory.as_std_path();
        let (last_path, root) = (
            target.join(LAST_FILE),
            self.metadata.workspace_root.as_str(),
        );
        let lock = lock(&target.join(LOCK_FILE))
            .with_context(|| format!("cannot use {}", target.display()))?;
        let suspects = if fs::read_to_string(&last_path).is_ok_and(|last| last == root) {
            bots.to_vec()
        } else {
            self.metadata.packages.iter().collect()
        };
        self.clean(&suspects)?;
        fs::write(&last_path, root)?;
        let built = self.compile(bots, self.target.as_deref(), Some(lock))?;
        let is_suspect = |artifact: &Artifact| {
            artifact.fresh
                && suspects
                    .iter()
                    .any(|package| package.id == artifact.package_id)
        };
        if !built.artifacts.iter().any(is_suspect) {
            return Ok(built);
        }
        fs::write(&last_path, "")?;
        let own = match self.start {
            Start::Confined => target.join("again"),
            _ => self.metadata.workspace_root.as_std_path().join("target"),
        };
        self.compile(bots, Some(&own), None)
    }

    /// Cleans for the host, and for each platform that was built for, as `[build] target` does.
    fn clean(&self, packages: &[&Package]) -> Result<()> {
        let folders = fs::read_dir(&self.metadata.target_directory)?.flatten();
        let platforms = folders.filter(|folder| folder.path().join("release").is_dir());
        let platforms = platforms.map(|folder| Some(folder.file_name()));
        for platform in platforms.chain([None]) {
            let mut clean = cargo("clean", &self.folder, self.target.as_deref(), self.start);
            clean.args(["--quiet", "--release"]);
            clean.args(packages.iter().map(|package| selection(package)));
            if let Some(platform) = platform {
                clean.arg("--target").arg(platform);
            }
            // If this fails, the build either fails too, or is found not to be fresh.
            run(clean.stderr(Stdio::null()))?;
        }
        Ok(())
    }

    fn compile(
        &self,
        bots: &[&Package],
        target: Option<&Path>,
        lock: Option<File>,
    ) -> Result<Built> {
        let mut build = cargo("build", &self.folder, target, self.start);
        build.args(["--release", "--lib", "--keep-going"]);
        build.arg("--message-format=json-render-diagnostics");
        if self.profile != Profile::Debugger && self.is_run_by_cargo() {
            build.arg("--workspace");
        } else {
            build.args(bots.iter().copied().map(selection));
        }
        if self.profile == Profile::Debugger {
            // Only the bots change, so their dependencies are not compiled again.
            for bot in bots {
                for setting in ["debug=true", "opt-level=0", "strip=false"] {
                    build.arg(format!(
                        "--config=profile.release.package.{}.{setting}",
                        bot.name
                    ));
                }
            }
        }
        let output = run(&mut build)?;
        let artifact = |message| match message {
            Message::CompilerArtifact(artifact) => Some(artifact),
            _ => None,
        };
        let messages = Message::parse_stream(&output.stdout[..]).flatten();
        Ok(Built {
            artifacts: messages.filter_map(artifact).collect(),
            _lock: lock,
        })
    }

    /// Whether `cargo run --release` in this workspace started the running program. That built every
    /// package, so selecting them all again keeps their features, and nothing is compiled twice.
    fn is_run_by_cargo(&self) -> bool {
        let release = self.metadata.target_directory.join("release").real_path();
        let program = env::current_exe().and_then(|it| it.real_path());
        env::var_os("CARGO_MANIFEST_DIR").is_some()
            && release.is_ok_and(|release| {
                program.is_ok_and(|program| program.parent() == Some(&release))
            })
    }
}

impl Built {
    fn library_of(&self, package: &Package) -> Result<Vec<u8>> {
        ensure!(
            package
                .targets
                .iter()
                .any(|target| target.is_cdylib() || target.is_dylib()),
            "it builds no library; put `crate-type = [\"cdylib\"]` under [lib] in Cargo.toml"
        );
        let own = self.artifacts.iter().filter(|a| a.package_id == package.id);
        let mut files = own.flat_map(|artifact| &artifact.filenames);
        let library = files.find(|file| file.as_str().ends_with(env::consts::DLL_SUFFIX));
        let library = library.context(DOES_NOT_COMPILE)?;
        fs::read(library).with_context(|| format!("cannot read {library}"))
    }
}

fn selection(package: &Package) -> String {
    format!("--package={}", package.id)
}

/// Bots on our SDK share a target folder, so that a class compiles its dependencies once. `None`
/// if there is nowhere to write: the crate then has its own.
fn sdk_target_folder() -> Option<PathBuf> {
    let named = env::var_os("CARGO_TARGET_DIR").filter(|value| !value.is_empty());
    let ours = || Some(cache_folder()?.join(sdk::id()));
    let folder = path::absolute(named.map(PathBuf::from).or_else(ours)?).ok()?;
    open_lock(&folder.join(LOCK_FILE)).is_ok().then_some(folder)
}

fn open_lock(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    arena_os::open_lock(path)
}

fn lock(path: &Path) -> io::Result<File> {
    let file = open_lock(path)?;
    file.lock()?;
    Ok(file)
}

/// `target` overrides both of the folders that cargo builds in.
pub fn cargo(subcommand: &str, folder: &Path, target: Option<&Path>, start: Start) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg(subcommand).current_dir(folder);
    if start != Start::InCrate {
        let manifest = folder.join("Cargo.toml");
        command
            .arg("--manifest-path")
            .arg(manifest)
            .current_dir("/");
    }
    let configs = folder.ancestors().map(|above| above.join(CONFIG));
    let configs = configs.filter(|config| start == Start::Confined && File::open(config).is_ok());
    let configs: Vec<PathBuf> = configs.collect();
    for config in configs.iter().rev() {
        command.arg("--config").arg(config);
    }
    for (variable, setting) in [
        ("CARGO_TARGET_DIR", "build.target-dir"),
        ("CARGO_BUILD_BUILD_DIR", "build.build-dir"),
    ] {
        command.envs(target.map(|target| (variable, target)));
        // Those files prevail over variables. A string of JSON is also one of TOML.
        let value = target
            .filter(|_| !configs.is_empty())
            .map(serde_json::to_string);
        command.args(
            value
                .into_iter()
                .flatten()
                .map(|it| format!("--config={setting}={it}")),
        );
    }
    // `cargo run` sets these for the arena, and a build script that saw them would run again.
    for (variable, _) in env::vars_os() {
        let name = variable.to_string_lossy();
        if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
            command.env_remove(&variable);
        }
    }
    command.stderr(Stdio::inherit());
    command
}

pub fn run(cargo: &mut Command) -> Result<Output> {
    (cargo.output()).context("cannot run cargo; install Rust, or put it on PATH")
}
