//! `arena serve`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use arena_core::text::printable_lines;
use arena_league::League;
use arena_site::Server;
use serde_json::{Value, json};

use super::conclusion::stop_flag;

#[derive(clap::Args)]
pub struct ListenArgs {
    /// The address and port. Port 0 takes any that is free
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: String,
    /// Serve every page under this path, for a proxy that does not strip it
    #[arg(long, value_name = "PATH")]
    prefix: Option<String>,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena serve contest
  arena serve contest --listen 127.0.0.1:9000 --prefix /contest")]
pub struct Args {
    /// The league's folder, from `arena league init`
    dir: PathBuf,
    #[command(flatten)]
    listen: ListenArgs,
    /// Print the site's address as a line of JSON
    #[arg(long)]
    json: bool,
}

/// Opens a league, whose work Ctrl-C stops.
pub fn open(dir: &Path) -> Result<League> {
    // A server must outlive a log that cannot be written.
    let warn = |problem: &str| {
        drop(writeln!(
            io::stderr(),
            "warning: {}",
            printable_lines(problem)
        ))
    };
    League::open(dir, &arena_os::own_program()?, stop_flag()?, warn)
}

pub fn run(args: Args) -> Result<ExitCode> {
    let league = open(&args.dir)?;
    serve(league, &args.listen, args.json.then(|| json!({})))?;
    Ok(ExitCode::SUCCESS)
}

/// Prints the site's address, as one more field of `json` if there is one, and serves until Ctrl-C.
pub fn serve(league: League, args: &ListenArgs, json: Option<Value>) -> Result<()> {
    // SAFETY: the server has not yet started a thread.
    unsafe { arena_os::return_large_blocks() };
    let prefix = args.prefix.as_deref().unwrap_or_default();
    let server = Server::bind(league, &args.listen, prefix)?;
    if !server.address()?.ip().is_loopback() {
        eprintln!(
            "warning: tokens cross the network unencrypted, unless a proxy with TLS stands in front"
        );
    }
    match json {
        Some(mut json) => {
            json["url"] = server.url()?.into();
            println!("{json}");
        }
        None => println!("Serving at {} until Ctrl-C.", server.url()?),
    }
    server.run()
}
