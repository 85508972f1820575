//! Builds a bot's crate with cargo.

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::DOES_NOT_COMPILE;
use crate::sdk;

fn manifest_has(folder: &Path, text: &str) -> bool {
    fs::read_to_string(folder.join("Cargo.toml")).is_ok_and(|manifest| manifest.contains(text))
}

pub fn is_crate(folder: &Path) -> bool {
    manifest_has(folder, "[package]")
}

/// The content of the crate's library.
pub fn build(folder: &Path) -> Result<Vec<u8>> {
    let mut cargo = Cargo {
        folder,
        target: None,
    };
    if !manifest_has(folder, &format!("{}/bot-api", sdk::FOLDER)) {
        return cargo.build();
    }
    // Bots on our SDK share a target folder, so that a class compiles its dependencies once.
    let shared = SharedTarget::lock();
    cargo.target = shared.as_ref().map(|shared| &*shared.path);
    sdk::refresh(folder).with_context(|| format!("cannot write the SDK to its {}", sdk::FOLDER))?;
    cargo.clean_own_packages()?;
    cargo.build()
}

/// A target folder that no other arena builds in while this lives.
struct SharedTarget {
    path: PathBuf,
    _lock: File,
}

impl SharedTarget {
    /// `None` if there is nowhere to write. The crate then has its own.
    fn lock() -> Option<Self> {
        let variable = |name| {
            env::var_os(name)
                .filter(|v| !v.is_empty())
                .map(PathBuf::from)
        };
        let cache = variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
        let ours = cache.map(|cache| cache.join("arena").join(sdk::id()));
        Self::lock_at(&variable("CARGO_TARGET_DIR").or(ours)?).ok()
    }

    fn lock_at(path: &Path) -> io::Result<Self> {
        let path = path::absolute(path)?;
        fs::create_dir_all(&path)?;
        let lock = File::create(path.join("arena.lock"))?;
        lock.lock()?;
        Ok(Self { path, _lock: lock })
    }
}

struct Cargo<'a> {
    folder: &'a Path,
    target: Option<&'a Path>,
}

impl Cargo<'_> {
    /// The lines of JSON that a command prints.
    fn run(&self, arguments: &[&str]) -> Result<Vec<Value>> {
        let output = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
            .args(arguments)
            .envs(self.target.map(|target| ("CARGO_TARGET_DIR", target)))
            .current_dir(self.folder)
            .stderr(Stdio::inherit())
            .output()
            .context("cannot run cargo; install Rust, or put it on PATH")?;
        ensure!(output.status.success(), DOES_NOT_COMPILE);
        let lines = output.stdout.split(|&byte| byte == b'\n');
        Ok(lines.flat_map(serde_json::from_slice).collect())
    }

    /// In a shared target folder, cargo would take one student's `mybot` for another's.
    fn clean_own_packages(&self) -> Result<()> {
        let metadata = self.run(&["metadata", "--no-deps", "--format-version=1"])?;
        let packages = metadata.iter().filter_map(|all| all["packages"].as_array());
        for name in packages
            .flatten()
            .filter_map(|package| package["name"].as_str())
        {
            self.run(&["clean", "--quiet", "--release", "--package", name])?;
        }
        Ok(())
    }

    fn build(&self) -> Result<Vec<u8>> {
        let format = "--message-format=json-render-diagnostics";
        let messages = self.run(&["build", "--release", "--lib", format])?;
        // Cargo reports the bot itself last, after all that it depends on.
        let artifact = messages
            .iter()
            .rfind(|message| message["reason"] == "compiler-artifact");
        let files = artifact.and_then(|artifact| artifact["filenames"].as_array());
        let mut files = files.into_iter().flatten().filter_map(Value::as_str);
        let library = files.find(|file| file.ends_with(env::consts::DLL_SUFFIX));
        let remedy =
            "it builds no library; put `crate-type = [\"cdylib\"]` under [lib] in Cargo.toml";
        let library = library.context(remedy)?;
        fs::read(library).with_context(|| format!("cannot read {library}"))
    }
}
