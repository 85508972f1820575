//! `arena moves`.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use arena_core::deal::{Deals, DiceState};
use arena_view::gnubg::GnubgId;
use games::Phase;
use serde_json::{Value, json};

use super::match_args::parse_seed;
use super::position_args::PositionArgs;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  arena moves --game ur --position 2,w,w,w,w,w,h/4,5,w,w,w,w,h/3
  arena moves --game quoridor --after \"e8 e2 a3h\" --json")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Without --position, the first roll or deal is that of a run with this seed
    #[arg(long, default_value = "0", value_parser = parse_seed)]
    seed: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    list(&args)?;
    Ok(ExitCode::SUCCESS)
}

fn list(args: &Args) -> Result<()> {
    let mut game = args.position.reach()?;
    let deals = Deals::new(&args.seed);
    let mut dice_states = vec![DiceState::EMPTY; game.seats()];
    while let Phase::Chance(seat) = game.phase() {
        ensure!(
            args.position.position.is_none(),
            "the position has no roll; add it after a last `/`"
        );
        let chance = game.sample_chance(&mut deals.dice(&0, seat, &mut dice_states[seat]));
        game.resolve(chance);
    }

    let moves = game.moves();
    if args.json {
        let described = moves.iter().map(|&legal| {
            let after = game.after(legal);
            let mut described = json!({"move": game.move_text(legal)});
            if let Some(position) = after.position() {
                described["after"] = json!(position);
            }
            if let Some(id) = GnubgId::of(&after) {
                described["after_id"] = json!(id.position_id);
            }
            described
        });
        let points: Vec<i32> = (0..game.seats()).map(|seat| game.points(seat)).collect();
        let over = game.phase() == Phase::Over;
        let mut listed =
            json!({"over": over, "points": points, "moves": described.collect::<Value>()});
        if let Some(id) = GnubgId::of(&game) {
            listed["position_id"] = json!(id.position_id);
            listed["match_id"] = json!(id.match_id);
        }
        println!("{listed}");
        return Ok(());
    }
    println!("{}", game.draw(None));
    if let Some(id) = GnubgId::of(&game) {
        println!("GNU Backgammon ID: {id}");
    }
    match (game.phase(), moves.len()) {
        (Phase::Move(seat), 0) => println!("Seat {} has no legal move, and passes.", seat + 1),
        (Phase::Move(seat), count) => println!("Legal moves of seat {} ({count}):", seat + 1),
        _ => println!("The game is over."),
    }
    moves
        .iter()
        .for_each(|&legal| println!("{}", game.move_text(legal)));
    Ok(())
}
