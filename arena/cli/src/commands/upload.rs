//! `arena upload`.

use std::io::{IsTerminal, stdin};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use arena_core::text::{printable, printable_lines};
use arena_site::Client;
use serde_json::json;

#[derive(clap::Args)]
#[command(
    after_help = "The team's token is read from ARENA_TOKEN, or else asked for.
The exit status is 1 if the site's check rejects the bot.

Examples:
  arena upload bot.py --to https://example.edu/contest
  ARENA_TOKEN=... arena upload mybot/ --to https://example.edu/contest"
)]
pub struct Args {
    /// The bot's file, or its folder, which is sent as a zip
    bot: PathBuf,
    /// The address of the league's front page
    #[arg(long, value_name = "URL")]
    to: String,
    /// Stop at the receipt, without waiting for the verdict
    #[arg(long)]
    no_wait: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let token = std::env::var("ARENA_TOKEN").ok().filter(|t| !t.is_empty());
    let token = token.map_or_else(ask_for_token, Ok)?;
    let client = Client::new(&args.to, &token)?;
    let receipt = client.upload(&args.bot)?;
    let (id, time, hash) = (receipt.id, &receipt.received, &receipt.hash);
    let words = printable(&format!(
        "Upload {id} was received at {time}, with the SHA-256 {hash}."
    ));
    if args.json {
        eprintln!("{words}");
    } else {
        println!("{words}");
    }
    let verdict = if args.no_wait {
        Default::default()
    } else {
        let verdict = client.wait_for_verdict(id);
        verdict.context("the upload is stored, and your team's page will show its verdict")?
    };
    let is_rejected = verdict.state == "rejected";
    if args.json {
        let (state, reason, log) = (verdict.state, verdict.reason, verdict.log);
        let answer = json!({
            "id": id, "hash": hash, "received": time, "state": state, "reason": reason, "log": log,
        });
        println!("{answer:#}");
    } else if let Some(log) = verdict.log {
        log.lines()
            .for_each(|line| println!("{}", printable_lines(line)));
    }
    Ok(ExitCode::from(u8::from(is_rejected)))
}

fn ask_for_token() -> Result<String> {
    let terminal = console::Term::stderr();
    ensure!(
        stdin().is_terminal() && terminal.is_term(),
        "put your team's token in the variable ARENA_TOKEN"
    );
    eprint!("Paste your team's token, which is not shown, and press Enter: ");
    Ok(terminal.read_secure_line()?.trim().to_owned())
}
