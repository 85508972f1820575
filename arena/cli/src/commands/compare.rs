//! `arena compare`.

use std::process::ExitCode;

use anyhow::{Context, Result};
use arena_engine::compare::Compare;
use arena_engine::judge::RunJudge;
use arena_run::Settings;

use super::conclusion::{conclude, stop_on_signals};
use super::judge_args::JudgeChoice;
use super::match_args::MatchArgs;
use super::monitor::Monitor;
use super::sprt_args::SprtArgs;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena compare v12.so v11.so --game ur
  arena compare bots/negamax.so:depth=5 bots/negamax.so:depth=4 --game oware --sprt 0,20
  arena compare tidied.so v12.so --game quoridor --sprt -5,0
  arena compare slow.py builtin:simple --game ur --sprt 0,100    a coarser question takes far fewer games")]
pub struct Args {
    /// The bot that may be better: a FILE or builtin:NAME, with :KEY=VALUE,... for options
    new: String,
    /// The bot to beat. With more than two seats, copies of it fill the others
    old: String,
    /// Stop undecided after this many games
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = super::count::up_to(Settings::MAX_GAMES))]
    games: u64,
    /// Take the luck out of each game, which decides in fewer games. --judge implies it
    #[arg(long)]
    adjusted: bool,
    #[command(flatten)]
    judge: JudgeChoice,
    #[command(flatten)]
    flags: MatchArgs,
    #[command(flatten)]
    sprt: SprtArgs,
}

/// In Elo. The default bounds are far finer than a lead of this size needs.
const LARGE_LEAD: f64 = 100.0;

pub fn run(args: Args) -> Result<ExitCode> {
    let options = args.flags.options(args.games);
    let bot = args.judge.judge.as_deref();
    let judge = (args.adjusted || bot.is_some()).then(|| RunJudge::new(&options, bot));
    let compare = Compare {
        judge: judge.transpose().context("cannot use --adjusted")?,
        options,
        new: args.new,
        old: args.old,
        sprt: args.sprt.test().unwrap_or_default(),
    };
    let mut monitor = Monitor::new(&args.flags)?;
    let compared = compare.play(&stop_on_signals()?, &mut |event| monitor.show(event))?;
    if let (Some(finding), Some(json), Some(verdict)) = (
        &compared.finding,
        compared.to_json(),
        compared.verdict_text(),
    ) {
        let text = format!(
            "{}\n\n{}\n{verdict}\n",
            finding.answer(),
            compared.conclusion.summary
        );
        monitor.print_results(&compared.conclusion, json, text);
        if (finding.pairing.elo.low > LARGE_LEAD || finding.pairing.elo.high < -LARGE_LEAD)
            && args.sprt.test().is_none()
        {
            eprintln!(
                "A lead this large shows in far fewer games if you ask a coarser question, such as --sprt 0,50."
            );
        }
    }
    conclude(compared.conclusion, &args.flags)
}
