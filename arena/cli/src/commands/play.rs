//! `arena play`.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use arena_core::deal::fresh_seed;
use arena_core::text::printable;
use arena_engine::saved_game::{PERSON, SavedGame, ensure_free, person};
use arena_entrants::{Bot, distinct_names, gather};
use arena_os::shell_word;
use arena_seat::Launcher;
use arena_site::LocalPage;
use arena_view::replay::{SeatNames, StartingPoint};
use games::Phase;
use serde_json::json;

use super::judge_args::JudgeChoice;
use super::match_args::parse_seed;
use super::seat_args::SeatArgs;
use super::start_args::{Start, StartArgs};
use crate::play::{LazyJudge, Played, Screen, play, play_on_page};
use crate::terminal::{Output, Prints, Terminal};
use crate::transcript::result_json;

/// The opponent when none is named, once it has been built.
const HOUSE_BOT: &str = "bots/heuristic.so";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena play --game ur
  arena play --game backgammon --web
  arena play builtin:negamax:depth=4 --game quoridor --seat 2
  arena play builtin:mcts builtin:random --game dominoes --set players=3
  arena play mybot.py --run results/latest --game-id 17 --turn 23")]
pub struct Args {
    /// The opponents, in seat order. They repeat until the seats are full [default: bots/heuristic.so if it is there, else builtin:random]
    #[arg(value_name = "BOT")]
    bots: Vec<String>,
    #[command(flatten)]
    start: StartArgs,
    /// Decides every roll and deal [default: 128 random bits]
    #[arg(long, value_parser = parse_seed)]
    seed: Option<String>,
    /// Your seat, from 1 [default: 1, or the seat to move in the position that you start from]
    #[arg(long, value_name = "N")]
    seat: Option<usize>,
    /// Play by clicking, in a browser on this machine
    #[arg(long, conflicts_with = "judge")]
    web: bool,
    /// Be the process behind one game of a page
    #[arg(long, hide = true)]
    page: bool,
    /// Show what the bots print as they print it
    #[arg(long)]
    show_prints: bool,
    #[command(flatten)]
    judge: JudgeChoice,
    /// The folder to save the game in [default: results/play-GAME-TIMESTAMP]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Do not save the game
    #[arg(long, conflicts_with = "out")]
    no_save: bool,
    /// Print the result as JSON, and all else on standard error
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    seats: SeatArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    play_from(&args, &args.start.open()?)?;
    Ok(ExitCode::SUCCESS)
}

/// Serves the page until Ctrl-C. Each of its games is this same command again, with `--page`.
fn serve_page(args: &Args, game: &str) -> Result<()> {
    let program = std::env::current_exe()?;
    let page = LocalPage::bind(game, move || {
        let mut command = Command::new(&program);
        command
            .args(["play", "--page"])
            .args(std::env::args_os().skip(2));
        command
    })?;
    match args.json {
        true => println!("{}", json!({"url": page.url()?})),
        false => println!("Open {} to play. Ctrl-C ends it.", page.url()?),
    }
    page.run()
}

fn play_from(args: &Args, start: &Start) -> Result<()> {
    let point = start.point(args.seed.clone().map_or_else(fresh_seed, Ok)?)?;
    let (game, own) = (&point.rules.start, own_seat(args, start, &point)?);
    let bots = seating(&args.bots, game.seats(), own)?;
    args.out.as_deref().map(ensure_free).transpose()?;
    let (limits, hosting) = (args.seats.limits_or(point.limits), args.seats.hosting());
    let output = if args.json || args.page {
        Output::Error
    } else {
        Output::Standard
    };

    let (prints, mut launchers) = (Prints::default(), Vec::new());
    let cannot_play = |bot: &Bot| format!("{} cannot play", printable(&bot.argument));
    for (seat, (name, bot)) in bots.iter().enumerate().filter(|&(seat, _)| seat != own) {
        let mut launcher = Launcher::new(bot, game, limits, &hosting, Arc::default());
        launcher.probe().with_context(|| cannot_play(bot))?;
        launcher.log = prints.log(
            name,
            if args.show_prints && !args.page {
                output
            } else {
                Output::Nowhere
            },
        );
        launchers.push((seat, bot, launcher));
    }
    if args.web && !args.page {
        return serve_page(args, game.info().name);
    }
    let launch = || {
        let launch = |(seat, bot, launcher): &(_, &Bot, Launcher)| {
            launcher.launch(*seat).with_context(|| cannot_play(bot))
        };
        launchers.iter().map(launch).collect()
    };

    let (choice, judged, judge_hosting) = (args.judge.clone(), game.clone(), hosting.clone());
    let judge = LazyJudge::new(Box::new(move || choice.judge(&judged, &judge_hosting)));
    if let Some(Err(error)) = args.judge.judge.as_ref().map(|_| &*judge) {
        bail!("{error:#}");
    }
    let seat_names = SeatNames::new(bots.iter().map(|(name, _)| name.as_str()));
    let dice = match start.run {
        Some(_) => "on the deal of the stored game".to_owned(),
        None => format!("with --seed {}", shell_word(&point.seed)),
    };
    output.say(format_args!(
        "A game of {}: {}, {dice}",
        game.info().name,
        seat_names.everyone()
    ));
    let played = if args.page {
        let prints = Some(prints).filter(|_| args.show_prints || args.web);
        play_on_page(&point, own, &seat_names, prints, launch()?)?
    } else {
        let terminal = Terminal {
            seat_names,
            boards: false,
            output,
        };
        let screen = Screen::new(&point.rules, own, terminal, prints, judge);
        play(&point, own, screen, launch)?
    };

    let names: Vec<String> = bots.iter().map(|(name, _)| name.clone()).collect();
    let saved = SavedGame {
        seed: &point.seed,
        rules: &point.rules,
        deal: point.deal,
        position: point.position.clone(),
        limits,
        bots,
    };
    let folder = save(args, saved, &played, output)?;
    if args.json && !args.page {
        let result = result_json(&played.record, played.message.as_deref());
        let finished = played.is_finished;
        let game = json!({"bots": names, "seat": own + 1, "finished": finished, "result": result, "run": folder});
        println!("{game:#}");
    }
    Ok(())
}

/// From 0.
fn own_seat(args: &Args, start: &Start, point: &StartingPoint) -> Result<usize> {
    let is_set_up = start.run.is_some() || point.position.is_some() || !point.moves.is_empty();
    let seat = match (args.seat, point.game.phase()) {
        (Some(seat), _) => seat,
        (None, Phase::Move(mover)) if is_set_up => mover + 1,
        (None, _) => 1,
    };
    let (game, seats) = (point.game.info().name, point.game.seats());
    ensure!(
        (1..=seats).contains(&seat),
        "--seat {seat}: {game} has seats 1 to {seats}"
    );
    Ok(seat - 1)
}

/// Each seat's name and bot, with the person in seat `own`.
fn seating(named: &[String], seats: usize, own: usize) -> Result<Vec<(String, Bot)>> {
    let lineup = match named {
        [] if Path::new(HOUSE_BOT).exists() => gather(&[HOUSE_BOT.to_owned()])?,
        [] => gather(&["builtin:random".to_owned()])?,
        named => gather(named)?,
    };
    if let Some(bot) = lineup.left_out.first() {
        bail!("{bot}");
    }
    let (count, free_seats) = (lineup.bots.len(), seats - 1);
    ensure!(
        (1..=free_seats).contains(&count),
        "{count} bots are named, but the game has room for {free_seats} beside you"
    );
    let bots: Vec<&Bot> = lineup.bots.iter().cycle().take(free_seats).collect();
    let names = distinct_names(&bots, &lineup.bots, [PERSON].into_iter());
    let mut seating: Vec<_> = names.into_iter().zip(bots.into_iter().cloned()).collect();
    seating.insert(own, (PERSON.to_owned(), person()));
    Ok(seating)
}

/// Gives the folder, unless the user wants none or left before any move.
fn save(args: &Args, game: SavedGame, played: &Played, output: Output) -> Result<Option<PathBuf>> {
    let Played {
        record,
        message,
        is_finished,
    } = played;
    let nothing_happened = !is_finished && record.turns <= game.rules.opening_moves + 1;
    if args.no_save || nothing_happened && args.out.is_none() {
        return Ok(None);
    }
    let folder = match game.save(args.out.as_deref(), record, message.as_deref()) {
        Ok(folder) => folder,
        Err(error) if args.out.is_some() => return Err(error.context("cannot save the game")),
        Err(error) => {
            eprintln!("warning: the game is not saved: {error:#}");
            return Ok(None);
        }
    };
    let path = shell_word(&folder.to_string_lossy());
    output.say(if *is_finished {
        format!("The game is saved. To see your mistakes: arena replay {path} 0")
    } else {
        let (bots, turn) = (
            args.bots.iter().map(|bot| shell_word(bot) + " "),
            record.turns,
        );
        let bots: String = bots.collect();
        format!("The game is saved. To go on: arena play {bots}--run {path} --turn {turn}")
    });
    Ok(Some(folder))
}
