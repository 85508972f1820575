//! `arena qtp`.

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use arena_core::text::printable;
use arena_entrants::{Bot, gather};
use arena_os::take_standard_output;

use super::match_args::parse_seed;
use super::seat_args::SeatArgs;
use crate::qtp::{Engine, ServedBot};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo 'genmove black' | arena qtp
  arena qtp bots/negamax.so --move-time 2s
  arena run --game quoridor 'qtp:arena qtp bots/negamax.so' builtin:random")]
pub struct Args {
    /// The bot to serve
    #[arg(default_value = "builtin:negamax")]
    bot: String,
    /// Decides the bot's random choices; referees write it `-seed`
    #[arg(long, default_value = "0", value_parser = parse_seed, allow_hyphen_values = true)]
    seed: String,
    #[command(flatten)]
    seat: SeatArgs,
}

/// QTP's referee starts every engine with `-seed N`, which clap would read as four short flags.
pub fn respell_seed(mut words: Vec<OsString>) -> Vec<OsString> {
    if words.get(1).is_some_and(|word| word == "qtp") {
        for word in words.iter_mut().filter(|word| *word == "-seed") {
            *word = "--seed".into();
        }
    }
    words
}

pub fn run(args: Args) -> Result<ExitCode> {
    let output = take_standard_output()?;
    let argument = args.bot;
    let seed = blake3::hash(args.seed.as_bytes()).into();
    let (limits, hosting) = (args.seat.limits(), args.seat.hosting());
    let engine =
        only_bot(&argument).and_then(|bot| Engine::new(ServedBot::new(bot, limits, hosting, seed)));
    let mut engine = engine.with_context(|| format!("cannot serve {}", printable(&argument)))?;
    match engine.serve(io::stdin().lock(), output) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}

fn only_bot(argument: &str) -> Result<Bot> {
    let lineup = gather(&[argument.to_owned()])?;
    match (&lineup.bots[..], &lineup.left_out[..]) {
        ([bot], _) => Ok(bot.clone()),
        ([], [left_out, ..]) => bail!("{}", left_out.cause),
        (bots, _) => bail!("it holds {} bots; name one of them", bots.len()),
    }
}
