//! Fits the evaluation to the table of `arena solve ur`, and prints `src/weights.rs`.

#[path = "../src/evaluation.rs"]
mod evaluation;

use std::array::from_fn;
use std::error::Error;

use bot_api::games::{Game, MoveList, Options, Phase, Random, Rng, ur::Ur};
use evaluation::{FIRST, Network, SECOND, add_scaled, rows};
use solver::UrTable;

const GAMES: u32 = 350_000;
const FIRST_RATE: f32 = 0.003;
/// An error that all moves of a turn share changes no choice, so this much of it is forgiven.
const FORGIVEN: f64 = 0.9;
/// One move in this many is random, which leads to the odd positions that other bots reach.
const RANDOM_MOVE: usize = 16;

fn main() -> Result<(), Box<dyn Error>> {
    let start = Ur::new(&Options::default())?;
    let table = UrTable::open(&solver::data_folder()?, start.pieces())?;
    let mut rng = Rng::from_number(1);
    let mut network = filled(|| (rng.unit() as f32 - 0.5) / 3.0);
    let mut adam = Adam {
        means: filled(|| 0.0),
        squares: filled(|| 0.0),
    };
    for played in 0..GAMES {
        let (mut game, mut gradient) = (start, filled(|| 0.0));
        while let Phase::Chance(seat) = game.phase() {
            game.resolve(game.sample_chance(&mut rng));
            let choices = choices(&game, &table);
            add_gradient(&mut gradient, &network, &choices, seat);
            let chosen = match rng.below(RANDOM_MOVE) {
                0 => rng.pick(&choices),
                _ => choices.iter().max_by(|a, b| a.1.total_cmp(&b.1)),
            };
            match chosen {
                Some(&(after, _)) => game = after,
                None => game.pass(),
            }
        }
        let rate = FIRST_RATE * (1.0 - played as f32 / GAMES as f32);
        adam.step(&mut network, &mut gradient, rate);
    }
    print(&network);
    Ok(())
}

fn filled(mut weight: impl FnMut() -> f32) -> Network {
    Network {
        tokens: from_fn(|_| from_fn(|_| weight())),
        hidden: from_fn(|_| from_fn(|_| weight())),
        lead: from_fn(|_| weight()),
    }
}

fn layers(network: &mut Network) -> [&mut [f32]; 3] {
    [
        network.tokens.as_flattened_mut(),
        network.hidden.as_flattened_mut(),
        &mut network.lead,
    ]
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

/// Adds the direction in which the network's errors in one turn shrink.
fn add_gradient(gradient: &mut Network, network: &Network, choices: &[(Ur, f64)], seat: usize) {
    let evaluate = |&(after, value): &(Ur, f64)| {
        let units = network.units(&after);
        (after, value - units.win_chance(&after, seat), units)
    };
    let evaluated: Vec<_> = choices.iter().map(evaluate).collect();
    let total: f64 = evaluated.iter().map(|(_, error, _)| error).sum();
    let shared = FORGIVEN * total / choices.len() as f64;
    for (after, error, units) in evaluated {
        let sign = if after.mover() == seat { 1.0 } else { -1.0 };
        // The root of the S-curve's slope, so that nearly decided games still count for a little.
        let lead = (sign * (error - shared)) as f32 / (1.0 + units.lead * units.lead).sqrt();
        add_scaled(&mut gradient.lead, &units.second, lead);
        let second: [f32; SECOND] =
            from_fn(|unit| lead * network.lead[unit] * f32::from(units.second[unit] > 0.0));
        let mut first = [0.0; FIRST];
        for unit in (0..FIRST).filter(|&unit| units.first[unit] > 0.0) {
            add_scaled(&mut gradient.hidden[unit], &second, units.first[unit]);
            first[unit] = second
                .iter()
                .zip(&network.hidden[unit])
                .map(|(s, w)| s * w)
                .sum();
        }
        for &row in rows(&after).as_flattened() {
            add_scaled(&mut gradient.tokens[row], &first, 1.0);
        }
    }
}

/// Gradient descent that scales each weight's step by the recent size of its gradient.
struct Adam {
    means: Network,
    squares: Network,
}

impl Adam {
    fn step(&mut self, network: &mut Network, gradient: &mut Network, rate: f32) {
        let moments = layers(&mut self.means)
            .into_iter()
            .zip(layers(&mut self.squares));
        for ((weights, slopes), (means, squares)) in layers(network)
            .into_iter()
            .zip(layers(gradient))
            .zip(moments)
        {
            for index in 0..weights.len() {
                // The tiny terms keep the moments of an unused weight from becoming denormal, which is slow.
                means[index] += 0.1 * (slopes[index] + 1e-20 - means[index]);
                squares[index] += 0.002 * (slopes[index].powi(2) + 1e-12 - squares[index]);
                weights[index] += rate * means[index] / squares[index].sqrt();
            }
        }
    }
}

fn print(network: &Network) {
    let row = |row: &[f32]| {
        let weights: Vec<String> = row.iter().map(|weight| format!("{weight:7.4}")).collect();
        let lines: Vec<String> = weights.chunks(SECOND).map(|line| line.join(",")).collect();
        format!("[{}]", lines.join(",\n         "))
    };
    println!("//! Written by `examples/fit.rs`.\n\nuse super::evaluation::Network;\n");
    println!("#[rustfmt::skip]\n#[allow(clippy::approx_constant)]");
    println!("pub static NETWORK: Network = Network {{\n    tokens: [");
    network
        .tokens
        .iter()
        .for_each(|weights| println!("        {},", row(weights)));
    println!("    ],\n    hidden: [");
    network
        .hidden
        .iter()
        .for_each(|weights| println!("        {},", row(weights)));
    println!("    ],\n    lead: {},\n}};", row(&network.lead));
}
