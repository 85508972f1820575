//! Times the prover: `prove GAME < FILE`, where each line of the file is the moves to a position.
//!
//! For each, it prints the mover's share of the win or `?`, the positions searched, and the CPU
//! seconds. With `moves` after the game, it proves every legal move instead.

use std::error::Error;

use cpu_time::ThreadTime;
use games::{
    Options, Phase, connect_four::ConnectFour, kalah::Kalah, othello::Othello, oware::Oware,
    oware_abapa::OwareAbapa,
};
use solver::Provable;

fn prove<G: Provable>(each_move: bool) -> Result<(), Box<dyn Error>> {
    for line in std::io::stdin().lines() {
        let mut game = G::new(&Options::default())?;
        for text in line?.split_whitespace() {
            if game.moves().is_empty() {
                game.pass();
            }
            game.play(game.parse_move(text)?);
        }
        let Phase::Move(seat) = game.phase() else {
            return Err("the game is over".into());
        };
        let after = |legal| {
            let mut after = game.clone();
            after.play(legal);
            after
        };
        let asked = match each_move {
            true => game.moves().into_iter().map(after).collect(),
            false => vec![game.clone()],
        };
        let (began, mut prover, mut nodes) = (ThreadTime::now(), game.prover(), 0);
        let scores = asked.iter().map(|position| {
            let mut meter = prover.budget(&game).start();
            let score = prover.score(position, seat, &mut meter);
            nodes += meter.nodes();
            score.map_or("?".to_owned(), |score| score.to_string())
        });
        let scores = scores.collect::<Vec<_>>().join(",");
        println!("{scores} {nodes} {:.6}", began.elapsed().as_secs_f64());
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let each_move = std::env::args().nth(2).is_some_and(|word| word == "moves");
    match std::env::args().nth(1).as_deref() {
        Some("connect-four") => prove::<ConnectFour>(each_move),
        Some("othello") => prove::<Othello>(each_move),
        Some("kalah") => prove::<Kalah>(each_move),
        Some("oware") => prove::<Oware>(each_move),
        Some("oware-abapa") => prove::<OwareAbapa>(each_move),
        _ => Err("name a game that has a prover".into()),
    }
}
