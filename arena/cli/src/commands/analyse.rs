//! `arena analyse`.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};
use arena_core::text::printable;
use arena_engine::judge::one_bot;
use arena_entrants::{Bot, Source};
use arena_seat::{Advisor, Launcher, Log};
use arena_view::analysis::{Analysis, Opinion};
use arena_view::replay::StartingPoint;
use games::Phase;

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
  arena analyse builtin:neural --game backgammon --position 4HPwATDgc/ABMA/3,1")]
pub struct Args {
    /// The bot to ask: a FILE or builtin:NAME, with :KEY=VALUE,... for options
    bot: String,
    #[command(flatten)]
    start: StartArgs,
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
    let opinion = ask(&args, &bot, &point, prints.log(&name, output));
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

/// `None` if the seat must pass. The bot's process has ended on return, so its log is complete.
fn ask(args: &Args, bot: &Bot, point: &StartingPoint, log: Arc<Log>) -> Result<Option<Opinion>> {
    let (game, limits) = (&point.game, args.seats.limits_or(point.limits));
    let (Phase::Move(seat), false) = (game.phase(), game.moves().is_empty()) else {
        return Ok(None);
    };
    let hosting = args.seats.hosting();
    let mut launcher = Launcher::new(bot, &point.rules.start, limits, &hosting, Arc::default());
    // Only a plugin that will load into this process needs a trial in another first.
    if matches!(bot.source, Source::Plugin(_)) {
        launcher.probe()?;
    }
    (launcher.log, launcher.debugger) = (log, Some(terminal_debugger()));
    let (mut advisor, seed) = (Advisor::new(Arc::new(launcher)), point.player_seed(seat));
    Ok(Some(Opinion {
        chosen: advisor.choose(game, &point.moves, &seed)?,
        values: advisor.win_chances(game, &point.moves, &seed)?,
    }))
}
