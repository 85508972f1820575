//! Turns a bot's folder `x/name/` into the library `x/name.so`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

fn is_buildable(folder: &Path) -> bool {
    let manifest = fs::read_to_string(folder.join("Cargo.toml"));
    manifest.is_ok_and(|manifest| manifest.contains("[package]"))
}

/// The folder itself if it is a bot's source, and otherwise those directly in it.
pub fn buildable_folders(folder: &Path) -> Vec<PathBuf> {
    if is_buildable(folder) {
        return vec![folder.into()];
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut folders: Vec<_> = entries.map(|entry| entry.path()).collect();
    folders.retain(|folder| is_buildable(folder));
    folders.sort();
    folders
}

/// Where a folder's library goes.
pub fn library_of(folder: &Path) -> PathBuf {
    let mut path = match folder.file_name() {
        Some(name) => folder.with_file_name(name),
        None => folder.canonicalize().unwrap_or(folder.into()),
    };
    path.as_mut_os_string().push(".so");
    path
}

/// Builds one bot, with the compiler's messages on standard error, and gives its library.
pub fn build(folder: &Path) -> Result<PathBuf> {
    let library = library_of(folder);
    install(&build_crate(folder)?, &library)
        .with_context(|| format!("cannot write {}", library.display()))?;
    Ok(library)
}

fn build_crate(folder: &Path) -> Result<PathBuf> {
    let output = Command::new(env::var_os("CARGO").unwrap_or(OsString::from("cargo")))
        .args([
            "build",
            "--release",
            "--lib",
            "--message-format=json-render-diagnostics",
        ])
        .current_dir(folder)
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo; install Rust, or put it on PATH")?;
    ensure!(
        output.status.success(),
        "it does not compile; mend the errors above"
    );

    // Cargo reports the bot itself last, after all that it depends on.
    let lines = output.stdout.split(|&byte| byte == b'\n');
    let messages = lines.filter_map(|line| serde_json::from_slice::<Value>(line).ok());
    let mut artifacts = messages.filter(|message| message["reason"] == "compiler-artifact");
    let artifact = artifacts.next_back().unwrap_or_default();
    let files = artifact["filenames"].as_array().into_iter().flatten();
    let mut files = files.filter_map(Value::as_str);
    let library = files.find(|file| file.ends_with(env::consts::DLL_SUFFIX));
    let remedy = "it builds no library; put `crate-type = [\"cdylib\"]` under [lib] in Cargo.toml";
    Ok(library.context(remedy)?.into())
}

/// Replaces the library in one step, and only if it differs, as a run may be using it.
fn install(built: &Path, library: &Path) -> Result<()> {
    if fs::read(library).ok() == Some(fs::read(built)?) {
        return Ok(());
    }
    let unfinished = library.with_extension("so.new");
    fs::copy(built, &unfinished)?;
    Ok(fs::rename(unfinished, library)?)
}
