//! Puts the `arena` command where maturin takes it into the wheel.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"))
}

fn command_name() -> &'static str {
    match &*variable("CARGO_CFG_TARGET_OS") {
        "windows" => "arena.exe",
        _ => "arena",
    }
}

/// The outer build holds the lock on its own folder, so this one compiles everything again. `pip`
/// avoids that: see backend/arena_backend.py.
fn build_command(folder: &Path) -> PathBuf {
    let (target, profile) = (variable("TARGET"), variable("PROFILE"));
    let status = Command::new(variable("CARGO"))
        .args([
            "build",
            "--locked",
            "--package",
            "arena",
            "--target",
            &target,
        ])
        .args((profile == "release").then_some("--release"))
        .arg("--target-dir")
        .arg(folder)
        .status();
    assert!(status.is_ok_and(|s| s.success()), "cannot build `arena`");
    // Only the inner Cargo knows whether the command is up to date, and a missing file always reruns.
    println!("cargo::rerun-if-changed=always");
    folder.join(target).join(profile).join(command_name())
}

fn main() {
    println!("cargo::rerun-if-env-changed=ARENA_COMMAND");
    if env::var_os("CARGO_FEATURE_EXTENSION").is_none() {
        return;
    }
    let out = PathBuf::from(variable("OUT_DIR"));
    let built = env::var_os("ARENA_COMMAND").map(PathBuf::from);
    let built = built.unwrap_or_else(|| build_command(&out.join("target")));
    println!("cargo::rerun-if-changed={}", built.display());
    if let Err(error) = fs::copy(&built, out.join(command_name())) {
        panic!("cannot copy {}: {error}", built.display());
    }
}
