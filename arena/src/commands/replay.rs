//! `arena replay`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use arena_core::for_game;
use arena_run::Run;
use arena_seat::Isolation;
use arena_view::replay::{Recorded, SeatNames};
use arena_view::review::evaluator_at_hand;
use games::Game;

use super::seat_args::hosting;
use crate::rerun::rerun;
use crate::terminal::Terminal;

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
    /// Play the game again with its bots, and show what they print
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
}

pub fn run(args: Args) -> Result<ExitCode> {
    let run = Run::open(&args.run)?;
    let recorded = Recorded::find(&run, &args.game_id)?;
    for_game!(&run.manifest.settings.game, G => show::<G>(&args, &run, &recorded))?;
    Ok(ExitCode::SUCCESS)
}

fn show<G: Game>(args: &Args, run: &Run, recorded: &Recorded) -> Result<()> {
    let rules = run.manifest.rules::<G>()?;
    let terminal = Terminal {
        seat_names: SeatNames::of(&run.manifest, &recorded.scheduled),
        boards: !args.no_boards,
        evaluator: evaluator_at_hand(&rules.start),
    };
    let (id, deal, bots) = (
        recorded.scheduled.id,
        recorded.scheduled.deal,
        terminal.seat_names.everyone(),
    );
    println!("Game {id} of {}, on deal {deal}: {bots}", G::NAME);
    if args.rerun {
        let isolation = match args.in_process {
            true => Isolation::InProcess,
            false if args.no_sandbox => Isolation::Unsandboxed,
            false => Isolation::ChildProcess,
        };
        return rerun(
            &run.manifest,
            &rules,
            recorded,
            &hosting(isolation),
            &terminal,
        );
    }
    terminal.show_board(&rules.start);
    recorded.narrate(&rules, |moment| terminal.show(&[moment]))?;
    let faults = match recorded.record.at_fault {
        Some(_) => run.faults()?,
        None => Vec::new(),
    };
    terminal.show_result(&recorded.record, recorded.fault_message(&faults));
    Ok(())
}
