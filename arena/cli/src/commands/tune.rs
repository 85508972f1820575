//! `arena tune`.

use std::fmt::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};
use arena_core::text::printable;
use arena_engine::format::Parameter;
use arena_engine::judge::{LuckSource, RunJudge};
use arena_engine::tune::{Tune, Tuned};
use arena_os::shell_word;
use arena_run::Settings;

use super::conclusion::{conclude, stop_on_signals};
use super::judge_args::JudgeChoice;
use super::match_args::MatchArgs;
use super::monitor::Monitor;
use super::sprt_args::SprtArgs;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena tune mybot --game ur --param rosette=0..20@4
  arena tune mybot.py --game oware --param risk=0.0..1.0 --param depth=1..4 --against builtin:heuristic")]
pub struct Args {
    /// The bot to tune, with :KEY=VALUE,... for the options that stay as they are
    bot: String,
    /// An option to tune. It takes whole numbers, unless one of these has a decimal point or it is a bare 0..1. NAME=A,B,C is a choice [default START: the middle, or the first choice]
    #[arg(long = "param", value_name = "NAME=LOW..HIGH[@START]", required = true)]
    parameters: Vec<Parameter>,
    /// Games to tune on, in all
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = super::count::up_to(Settings::MAX_GAMES))]
    games: u64,
    /// Tune against this bot or folder of bots. Repeat it for several [default: the bot itself]
    #[arg(long, value_name = "BOT")]
    against: Vec<String>,
    /// The most games of the closing test [default: as many as --games]
    #[arg(long, value_name = "N", value_parser = super::count::up_to(Settings::MAX_GAMES))]
    test_games: Option<u64>,
    /// Leave the luck in the scores, even in a solved game
    #[arg(long, conflicts_with_all = ["adjusted", "judge"])]
    unadjusted: bool,
    /// Take the luck out in an unsolved game too, which pays if the bot is slow. --judge implies it
    #[arg(long)]
    adjusted: bool,
    #[command(flatten)]
    judge: JudgeChoice,
    #[command(flatten)]
    flags: MatchArgs,
    #[command(flatten)]
    sprt: SprtArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let options = args.flags.options(args.games);
    let bot = args.judge.judge.as_deref();
    let judge = if args.adjusted || bot.is_some() {
        Some(RunJudge::new(&options, bot).context("cannot use --adjusted")?)
    } else if args.unadjusted {
        None
    } else {
        RunJudge::new(&options, None)
            .ok()
            .filter(|judge| judge.about.exact && judge.about.luck != LuckSource::None)
    };
    let tune = Tune {
        luck: judge.map(|judge| judge.luck),
        options,
        bot: args.bot,
        parameters: args.parameters,
        opponents: args.against,
        sprt: args.sprt.test().unwrap_or_default(),
        test_games: args.test_games.unwrap_or(args.games),
    };
    let mut monitor = Monitor::new(&args.flags)?;
    monitor.expected_games = args.games;
    let tuned = tune.play(&stop_on_signals()?, &mut |event| monitor.show(event))?;
    monitor.print_results(&tuned.conclusion, tuned.to_json(), describe(&tuned)?);
    conclude(tuned.conclusion, &args.flags)
}

fn describe(tuned: &Tuned) -> Result<String> {
    let mut text = String::new();
    for (parameter, best) in &tuned.best {
        let [low, high, start, value] = [parameter.low, parameter.high, parameter.start, *best]
            .map(|value| parameter.text(value));
        let among = match &parameter.choices[..] {
            [] if parameter.is_integer => format!("whole numbers from {low} to {high}"),
            [] => format!("real numbers from {low} to {high}"),
            choices => format!("choices {}", choices.join(", ")),
        };
        let is_switch = parameter.is_integer && (parameter.low, parameter.high) == (0.0, 1.0);
        let has_edges = parameter.choices.is_empty() && !is_switch;
        let is_near_edge = has_edges && !(0.05..=0.95).contains(&parameter.share_of(*best));
        let advice = if is_near_edge {
            " That is at the edge, so a wider range may do better."
        } else {
            ""
        };
        writeln!(
            text,
            "{} went from {start} to {value}, among the {among}.{advice}",
            parameter.name
        )?;
    }
    match &tuned.finding {
        Some(finding) => writeln!(text, "\n{finding}")?,
        None => writeln!(
            text,
            "\nTuning is unfinished, so these values are untested."
        )?,
    }
    writeln!(
        text,
        "\nThe bot with these values:\n    {}",
        printable(&shell_word(&tuned.argument))
    )?;
    Ok(text)
}
