//! `arena analyse`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};
use arena_core::text::printable;
use arena_engine::judge::one_bot;
use arena_entrants::{Bot, Source};
use arena_seat::{Advisor, AskError, Launcher, Log};
use arena_view::analysis::{Analysis, Answer, Opinion, SuiteResult, read_suite};
use arena_view::replay::StartingPoint;
use games::Phase;
use indicatif::ProgressBar;

use super::judge_args::JudgeArgs;
use super::match_args::parse_seed;
use super::seat_args::SeatArgs;
use super::start_args::StartArgs;
use crate::debugger::terminal_debugger;
use crate::terminal::{Output, Prints, board};

#[derive(clap::Args)]
#[command(after_help = "A Python bot stops at breakpoint().

Examples:
  arena analyse mybot.py --run results/latest --game-id 17 --turn 23
  arena analyse builtin:negamax --game quoridor --after \"e8 e2 a3h\"
  arena analyse mybot.py --game connect-four --positions suite.txt
  arena analyse builtin:neural --game backgammon --position 4HPwATDgc/ABMA/3,1")]
pub struct Args {
    /// The bot to ask: a FILE or builtin:NAME, with :KEY=VALUE,... for options
    bot: String,
    #[command(flatten)]
    start: StartArgs,
    /// Score the bot on a file with a line for each position: its moves, or its text
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "after", "run"])]
    positions: Option<PathBuf>,
    /// Decides the bot's own randomness, and any roll or deal that the position lacks [default: 0]
    #[arg(long, value_parser = parse_seed)]
    seed: Option<String>,
    #[command(flatten)]
    judge: JudgeArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    seats: SeatArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if let Some(file) = &args.positions {
        return run_suite(&args, file);
    }
    let start = args.start.open()?;
    let point = start.point(args.seed.clone().unwrap_or("0".to_owned()))?;
    let (bot, judge) = (
        one_bot(&args.bot)?,
        args.judge.if_available(&point.rules.start)?,
    );
    let (name, prints) = (printable(&bot.label), Prints::default());
    let output = if args.json {
        Output::Nowhere
    } else {
        Output::Standard
    };

    if start.run.is_none()
        && point.position.is_some()
        && matches!(point.rules.start.phase(), Phase::Chance(_))
    {
        eprintln!(
            "note: the position has no roll, so --seed chose one; add yours after a last `/`"
        );
    }
    output.say(board(&point.game, None));
    let opinion = advisor(&args, &bot, &point, prints.log(&name, output))
        .and_then(|mut advisor| ask(&mut advisor, &point));
    let opinion = opinion.with_context(|| format!("{name} cannot answer"))?;
    let mut analysis = Analysis::new(&point, name, opinion, judge.as_ref())?;
    analysis.printed = prints.take().into_iter().map(|(_, line)| line).collect();
    if args.json {
        println!("{}", serde_json::to_string_pretty(&analysis)?);
    } else {
        print!("{analysis}");
    }
    Ok(ExitCode::SUCCESS)
}

fn run_suite(args: &Args, file: &Path) -> Result<ExitCode> {
    let start = args.start.open()?.of_game()?;
    let cases = read_suite(file, &start, args.seed.as_deref().unwrap_or("0"));
    let cases = cases.with_context(|| format!("cannot read {}", file.display()))?;
    let (bot, first) = (one_bot(&args.bot)?, &cases[0].point);
    let judge = args.judge.if_available(&first.rules.start)?;
    let (name, prints) = (printable(&bot.label), Prints::default());
    let cannot = || format!("{name} cannot answer");
    let advisor = advisor(args, &bot, first, prints.log(&name, Output::Nowhere));
    let (mut advisor, mut answers) = (advisor.with_context(cannot)?, Vec::new());
    let bar = ProgressBar::new(2 * cases.len() as u64);
    for case in &cases {
        let opinion = match ask(&mut advisor, &case.point) {
            Ok(opinion) => Ok(opinion),
            // That position is wrong, and the others still count.
            Err(fault @ AskError::Fault(_)) => Err(fault.to_string()),
            Err(error) => return Err(error).with_context(cannot),
        };
        let printed = prints.take().into_iter().map(|(_, line)| line).collect();
        answers.push(Answer { opinion, printed });
        bar.inc(1);
    }
    let result = SuiteResult::new(&name, &cases, answers, judge.as_ref(), || bar.inc(1));
    bar.finish_and_clear();
    if args.json {
        println!("{}", serde_json::to_string_pretty(&result?)?);
    } else {
        print!("{}", result?);
    }
    Ok(ExitCode::SUCCESS)
}

/// The bot's process ends when this is dropped, and its log is then complete.
fn advisor(
    args: &Args,
    bot: &Bot,
    point: &StartingPoint,
    log: Arc<Log>,
) -> Result<Advisor, AskError> {
    let (limits, hosting) = (args.seats.limits_or(point.limits), args.seats.hosting());
    let mut launcher = Launcher::new(bot, &point.rules.start, limits, &hosting, Arc::default());
    // Only a plugin that will load into this process needs a trial in another first.
    if matches!(bot.source, Source::Plugin(_)) {
        launcher.probe()?;
    }
    (launcher.log, launcher.debugger) = (log, Some(terminal_debugger()));
    Ok(Advisor::new(Arc::new(launcher)))
}

/// `None` if the seat must pass.
fn ask(advisor: &mut Advisor, point: &StartingPoint) -> Result<Option<Opinion>, AskError> {
    let game = &point.game;
    let (Phase::Move(seat), false) = (game.phase(), game.moves().is_empty()) else {
        return Ok(None);
    };
    let seed = point.player_seed(seat);
    Ok(Some(Opinion {
        chosen: advisor.choose(game, &point.moves, &seed)?,
        values: advisor.win_chances(game, &point.moves, &seed)?,
    }))
}
