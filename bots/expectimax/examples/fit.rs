//! Fits the evaluation to the table of `arena solve ur`, and prints `src/weights.rs`.

#[path = "../src/evaluation.rs"]
mod evaluation;

use std::array::from_fn;
use std::error::Error;

use bot_api::games::{Game, MoveList, Options, Phase, Random, Rng, ur::Ur};
use evaluation::{Network, UNITS, rows};
use solver::UrTable;

const GAMES: u32 = 100_000;
const FIRST_RATE: f64 = 0.1;
/// An error that all moves of a turn share changes no choice, so this much of it is forgiven.
const FORGIVEN: f64 = 0.8;

fn main() -> Result<(), Box<dyn Error>> {
    let start = Ur::new(&Options::default())?;
    let table = UrTable::open(&solver::data_folder()?, start.pieces())?;
    let mut rng = Rng::from_number(1);
    let mut random_row = || from_fn(|_| (rng.bits(16) as f32 / 65_536.0 - 0.5) / 2.0);
    let mut network = Network {
        tokens: from_fn(|_| random_row()),
        lead: random_row(),
    };
    for played in 0..GAMES {
        let rate = FIRST_RATE * (1.0 - f64::from(played) / f64::from(GAMES));
        let mut game = start;
        while let Phase::Chance(seat) = game.phase() {
            game.resolve(game.sample_chance(&mut rng));
            let choices = choices(&game, &table);
            learn(&mut network, &choices, seat, rate);
            // Random moves lead to the odd positions that a search also meets.
            let chosen = match rng.bits(2) {
                0 => rng.pick(&choices),
                _ => choices.iter().max_by(|a, b| a.1.total_cmp(&b.1)),
            };
            match chosen {
                Some(&(after, _)) => game = after,
                None => game.pass(),
            }
        }
    }
    print(&network);
    Ok(())
}

/// The position after each move, with its true value to the mover.
fn choices(game: &Ur, table: &UrTable) -> Vec<(Ur, f64)> {
    let mut moves = MoveList::new();
    let choices = moves.fill_distinct(game).iter().map(|&legal| {
        let mut after = *game;
        after.play(legal);
        (after, table.win_chance(&after, game.mover()))
    });
    choices.collect()
}

/// One step of gradient descent.
fn learn(network: &mut Network, choices: &[(Ur, f64)], seat: usize, rate: f64) {
    let error = |(after, value): &(Ur, f64)| value - network.win_chance(after, seat);
    let errors: Vec<f64> = choices.iter().map(error).collect();
    let shared = FORGIVEN * errors.iter().sum::<f64>() / errors.len() as f64;
    for ((after, _), error) in choices.iter().zip(errors) {
        let sign = if after.mover() == seat { 1.0 } else { -1.0 };
        let step = (sign * rate * (error - shared)) as f32;
        let units = network.units(after);
        let active = |unit: usize| f32::from(units[unit] > 0.0);
        let steps: [f32; UNITS] = from_fn(|unit| step * network.lead[unit] * active(unit));
        for &row in rows(after).as_flattened() {
            network.tokens[row] = from_fn(|unit| network.tokens[row][unit] + steps[unit]);
        }
        network.lead = from_fn(|unit| network.lead[unit] + step * units[unit]);
    }
}

fn print(network: &Network) {
    let text = |row: &[f32; UNITS]| row.map(|weight| format!("{weight:6.3}")).join(",");
    println!("//! Written by `examples/fit.rs`.\n\nuse super::evaluation::Network;\n");
    println!("#[rustfmt::skip]\n#[allow(clippy::approx_constant)]");
    println!("pub static NETWORK: Network = Network {{\n    tokens: [");
    for row in &network.tokens {
        println!("        [{}],", text(row));
    }
    println!("    ],\n    lead: [{}],\n}};", text(&network.lead));
}
