//! Prints how deep and how fast the bot searches Quoridor under `--move-time 100ms`.

#[path = "../src/quoridor.rs"]
mod quoridor;

use std::time::{Duration, Instant};

use bot_api::games::{Options, quoridor::Quoridor};
use bot_api::{Game, Random, Rng};
use search::Budget;
use search::negamax::{Guide, negamax};

/// Self-play from a few openings, for as long as both seats have walls. Later turns are far easier.
fn measure(name: &str, guide: &impl Guide<Quoridor>) {
    let budget = Budget::default().or_clocks(Some(Duration::from_millis(100)), None);
    let (mut depths, mut nodes, began) = (Vec::new(), 0, Instant::now());
    for seed in 0..3 {
        let mut rng = Rng::from_number(seed);
        let mut game = Quoridor::new(&Options::default()).expect("the defaults are valid");
        for _ in 0..game.opening_moves() {
            game.play(*rng.pick(&game.moves()).expect("a pawn can always move"));
        }
        while game.walls_left(0).min(game.walls_left(1)) > 0
            && let Some(found) = negamax(&game, guide, budget)
        {
            depths.push(found.depth);
            nodes += found.nodes;
            game.play(found.best);
        }
    }
    depths.sort_unstable();
    let (median, speed) = (
        depths[depths.len() / 2],
        nodes as f64 / began.elapsed().as_secs_f64(),
    );
    println!("eval={name}: median depth {median}, {speed:.0} nodes a second");
}

fn main() {
    measure("best", &quoridor::Race);
    measure("reference", &quoridor::Reference);
}
