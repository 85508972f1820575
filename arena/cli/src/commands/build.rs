//! `arena build`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use arena_entrants::{Profile, buildable_folders, is_buildable};
use arena_seat::Isolation;
use serde_json::json;

use super::seat_args::hosting;

#[derive(clap::Args)]
#[command(
    after_help = "A crate is built with cargo, and a folder of C or C++ with $CC or $CXX.
A build runs in the sandbox, where it can read only its own source.

Examples:
  arena build
  arena build mybot
  CC=clang CFLAGS=-march=native arena build submissions"
)]
pub struct Args {
    /// A bot's or a game's folder, or a folder of them. `x/name/` becomes `x/name.so`
    #[arg(value_name = "PATH", default_value = "bots")]
    paths: Vec<PathBuf>,
    /// Build for gdb or lldb: with debug information, and slower
    #[arg(long)]
    debug: bool,
    /// Let build scripts read and write your files and use the network
    #[arg(long)]
    no_sandbox: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut folders = Vec::new();
    for path in &args.paths {
        let mut found = buildable_folders(path);
        if found.is_empty() && is_buildable(path) {
            found.push(path.clone());
        }
        ensure!(
            !found.is_empty(),
            "{} is not a bot's folder, and holds none; `arena new` makes one",
            path.display()
        );
        folders.extend(found);
    }
    let profile = if args.debug {
        Profile::Debugger
    } else {
        Profile::Speed
    };
    let hosting = hosting(if args.no_sandbox {
        Isolation::Unsandboxed
    } else {
        Isolation::ChildProcess
    });
    let (mut failed, mut results) = (0, Vec::new());
    let folders: Vec<&Path> = folders.iter().map(PathBuf::as_path).collect();
    for (folder, built) in folders.iter().zip(hosting.build_all(&folders, profile)) {
        let error = built.as_ref().err().map(|error| format!("{error:#}"));
        let library = built.as_ref().ok().map(|library| library.to_string_lossy());
        results
            .push(json!({"source": folder.to_string_lossy(), "library": library, "error": error}));
        match built {
            Ok(_) if args.json => {}
            Ok(library) => println!("{}", library.display()),
            Err(error) => {
                eprintln!("error: {}: {error:#}", folder.display());
                failed += 1;
            }
        }
    }
    if args.json {
        println!("{:#}", json!({"builds": results}));
    }
    ensure!(
        failed == 0,
        "{failed} of {} bots did not build",
        folders.len()
    );
    Ok(ExitCode::SUCCESS)
}
