//! `arena compare`.

use std::ops::ControlFlow;
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, bail, ensure};
use arena_bots::{Bot, Lineup, gather};
use arena_core::for_game;
use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_core::text::printable;
use arena_engine::tournament::{self, Conclusion};
use arena_run::{Folder, Manifest, Settings};
use arena_stats::{Comparison, Model, Row};
use arena_view::review::{Evaluator, evaluator, luck};
use games::Game;
use serde_json::json;

use super::conclusion::{conclude, stop_on_signals};
use super::match_args::MatchArgs;
use super::sprt_args::SprtArgs;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena compare v12.so v11.so --game ur
  arena compare bots/negamax.so:depth=5 bots/negamax.so:depth=4 --game oware --sprt 0,20
  arena compare tidied.so v12.so --game quoridor --sprt -5,0")]
pub struct Args {
    /// The bot that may be better: a FILE or builtin:NAME, with :KEY=VALUE,... for options
    new: String,
    /// The bot to beat. With more than two seats, copies of it fill the others
    old: String,
    /// Stop undecided after this many games
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1..=Settings::MAX_GAMES))]
    games: u64,
    /// Take the luck out of each game, which decides sooner. For Ur, after `arena solve ur`
    #[arg(long)]
    adjusted: bool,
    #[command(flatten)]
    flags: MatchArgs,
    #[command(flatten)]
    sprt: SprtArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let sprt = args.sprt.test().unwrap_or_default();
    ensure!(
        !args.adjusted || sprt.model == Model::Logistic,
        "--adjusted needs logistic bounds: normalized ones are in units of the spread, which it shrinks"
    );
    let mut comparison = Comparison::new(sprt);
    let conclusion = for_game!(&args.flags.game.game, G => play::<G>(&args, &mut comparison))?;
    if conclusion.error.is_none() {
        print_result(&conclusion, &comparison, args.flags.json);
    }
    conclude(conclusion, &args.flags)
}

fn play<G: Game>(args: &Args, comparison: &mut Comparison) -> Result<Conclusion> {
    let start: G = args.flags.game.start()?;
    let evaluator = args.adjusted.then(|| evaluator(&start)).transpose();
    let evaluator = evaluator.context("cannot use --adjusted")?;
    let mut bots = vec![one_bot(&args.new, args.flags.build)?];
    bots.resize(start.seats(), one_bot(&args.old, args.flags.build)?);
    if let Some(out) = &args.flags.out {
        ensure_same_bots(out, &bots)?;
    }
    let left_out = Vec::new();
    let request = args
        .flags
        .request(&start, Lineup { bots, left_out }, args.games);

    let (mut sides, mut scores) = (Vec::new(), Vec::new());
    let (stop, mut failure) = (stop_on_signals()?, None);
    let mut until = |run: &Manifest, scheduled: &ScheduledGame, record: &GameRecord| {
        sides.clear();
        sides.extend(scheduled.bots.iter().map(|&bot| bot.min(Comparison::OLD)));
        scores.clear();
        scores.extend((0..sides.len()).map(|seat| record.score(seat)));
        let row = Row {
            deal: Some(scheduled.deal),
            bots: &sides,
            scores: &scores,
            turns: Some(record.turns),
            at_fault: record.at_fault,
            ..Row::default()
        };
        match evaluator
            .as_deref()
            .map(|known| new_bots_luck(run, scheduled, record, known))
        {
            None => comparison.add(&row),
            Some(Ok(luck)) => comparison.add_adjusted(&row, luck),
            Some(Err(error)) => {
                failure.get_or_insert(error);
                stop.store(true, Ordering::Relaxed);
            }
        }
        if comparison.is_decided() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let conclusion = tournament::play(&request, &start, &stop, &mut until);
    failure.map_or(conclusion, Err)
}

fn new_bots_luck<G: Game>(
    run: &Manifest,
    scheduled: &ScheduledGame,
    record: &GameRecord,
    evaluator: &dyn Evaluator<G>,
) -> Result<f64> {
    let seat = usize::from(scheduled.bots[0] == Comparison::OLD);
    let luck = luck(&run.rules()?, scheduled, record, evaluator, seat);
    luck.with_context(|| format!("cannot take the luck out of game {}", scheduled.id))
}

fn one_bot(argument: &str, build: bool) -> Result<Bot> {
    let Lineup { mut bots, left_out } = gather(&[argument.to_owned()], build)?;
    if let Some(bot) = left_out.first() {
        bail!("{bot}");
    }
    let (argument, count) = (printable(argument), bots.len());
    ensure!(
        count == 1,
        "{argument} holds {count} bots; name one of them"
    );
    Ok(bots.remove(0))
}

/// A stored run numbers its bots for ever, and the test takes bot 0 to be the new one.
fn ensure_same_bots(out: &Path, bots: &[Bot]) -> Result<()> {
    let Some(stored) = Folder::stored_manifest(out)? else {
        return Ok(());
    };
    let identity = |bot: &Bot| (bot.label.clone(), bot.hash.clone(), bot.options.clone());
    let stored = stored.bots.iter().map(|entrant| identity(&entrant.bot));
    ensure!(
        stored.eq(bots.iter().map(identity)),
        "the run in {} has other bots or builds, or has them in another order; choose another --out",
        out.display()
    );
    Ok(())
}

fn print_result(conclusion: &Conclusion, comparison: &Comparison, as_json: bool) {
    let bots = &conclusion.run.manifest.bots;
    let Some(finding) = comparison.finding(&bots[0].name, &bots[1].name) else {
        return;
    };
    if as_json {
        let mut result = finding.to_json();
        result["notes"] = json!(conclusion.summary.notes);
        println!("{result:#}");
    } else {
        println!("{}\n{finding}\n", conclusion.summary);
    }
}
