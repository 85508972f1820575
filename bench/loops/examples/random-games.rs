//! Prints random games without chance, for another program to check: `random-games GAME COUNT`.
//!
//! A line is a game, with `;` between its turns and before the first seat's score. A turn is the
//! seat, the position, the move that was played and every legal move, with spaces between.

use games::{Game, Options, Phase, Random, Rng};

fn print<G: Game>(games: u64) {
    let mut rng = Rng::from_number(1);
    for _ in 0..games {
        let mut game = G::new(&Options::default()).expect("the defaults are valid");
        let mut line = String::new();
        while let Phase::Move(seat) = game.phase() {
            let (position, moves) = (game.position().unwrap_or_default(), game.moves());
            let picked = rng.pick(&moves).copied();
            let played = picked.map_or("pass".to_owned(), |legal| legal.to_string());
            let legal: String = moves.iter().map(|legal| format!(" {legal}")).collect();
            line += &format!("{seat} {position} {played}{legal};");
            match picked {
                Some(legal) => game.play(legal),
                None => game.pass(),
            }
        }
        let outcome = game.outcome().expect("the game has no chance");
        println!("{line}{}", outcome.score(0));
    }
}

fn main() {
    const USAGE: &str = "usage: random-games GAME COUNT";
    let word = |index| std::env::args().nth(index).expect(USAGE);
    let games: u64 = word(2).parse().expect(USAGE);
    games::with_game!(&word(1), G => print::<G>(games)).expect(USAGE);
}
