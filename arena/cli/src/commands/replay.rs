//! `arena replay`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use arena_core::retrace::retrace;
use arena_engine::judge::Judge;
use arena_engine::saved_game::has_person;
use arena_run::Run;
use arena_seat::Isolation;
use arena_view::replay::{Narrator, Recorded, SeatNames};
use serde_json::json;

use super::game_args::StoredGameArgs;
use super::judge_args::JudgeArgs;
use super::seat_args::hosting;
use crate::rerun::rerun;
use crate::terminal::{Output, Terminal};
use crate::transcript::{Transcript, result_json};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena replay results/latest 17
  arena replay results/latest 17 --rerun --no-boards
  gdb --args arena replay results/latest 17 --rerun --in-process")]
pub struct Args {
    /// The run's folder
    run: PathBuf,
    /// The game's id, as games.csv has it
    #[arg(allow_negative_numbers = true)]
    game_id: String,
    /// Play the game again with its bots, and show what they print. A Python bot stops at breakpoint()
    #[arg(long)]
    rerun: bool,
    /// Load plugins into the arena itself, with no guard or clock, for a debugger
    #[arg(long, requires = "rerun")]
    in_process: bool,
    /// Let the bots read and write your files and use the network, as the run may have
    #[arg(long, requires = "rerun")]
    no_sandbox: bool,
    /// List the moves without the board after each
    #[arg(long)]
    no_boards: bool,
    #[command(flatten)]
    judge: JudgeArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: StoredGameArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let run = args.game.open(&args.run)?;
    let recorded = Recorded::find(&run, &args.game_id)?;
    show(&args, &run, &recorded)?;
    Ok(ExitCode::SUCCESS)
}

fn show(args: &Args, run: &Run, recorded: &Recorded) -> Result<()> {
    let rules = run
        .manifest
        .rules()?
        .of_deal(recorded.scheduled.deal)
        .into_owned();
    let judge = args.judge.if_available(&rules.start)?;
    let output = if args.json {
        Output::Nowhere
    } else {
        Output::Standard
    };
    let terminal = Terminal {
        seat_names: SeatNames::of(&run.manifest, &recorded.scheduled),
        boards: !args.no_boards && !args.json,
        output,
    };
    let (id, deal, game) = (
        recorded.scheduled.id,
        recorded.scheduled.deal,
        rules.start.info().name,
    );
    let bots = terminal.seat_names.everyone();
    output.say(format_args!("Game {id} of {game}, on deal {deal}: {bots}"));

    let mut narrator = Narrator::new(&rules.start, rules.opening_moves, None);
    if has_person(&run.manifest) || !rules.given.is_empty() {
        narrator = narrator.with_given_opening();
    }
    let mut transcript = Transcript::new(terminal, narrator);
    if let Some(judge) = &judge {
        output.say(judge.about());
        transcript.judge_by(judge, &rules, deal);
    }
    let (record, message, comparison) = if args.rerun {
        let hosting = hosting(args.isolation());
        let again = rerun(&run.manifest, &rules, recorded, &hosting, &mut transcript)?;
        (again.record, again.message, Some(again.json))
    } else {
        transcript.terminal.show_board(&rules.start);
        let retraced = retrace(&rules, deal, &recorded.record, |_, step| {
            transcript.follow(step)
        });
        retraced.with_context(|| format!("cannot replay game {id}"))?;
        transcript.finish();
        let faults = recorded.record.at_fault.map(|_| run.faults()).transpose()?;
        let faults = faults.unwrap_or_default();
        let message = recorded.fault_message(&faults).map(str::to_owned);
        (recorded.record.clone(), message, None)
    };
    transcript.terminal.show_result(&record, message.as_deref());
    if args.json {
        let replay = json!({
            "game": game,
            "game_id": id,
            "deal": deal,
            "bots": transcript.terminal.seat_names.names(),
            "judge": judge.as_ref().map(Judge::about),
            "turns": transcript.lines,
            "result": result_json(&record, message.as_deref()),
            "rerun": comparison,
        });
        println!("{replay:#}");
    }
    Ok(())
}

impl Args {
    fn isolation(&self) -> Isolation {
        if self.in_process {
            Isolation::InProcess
        } else if self.no_sandbox {
            Isolation::Unsandboxed
        } else {
            Isolation::ChildProcess
        }
    }
}
