//! Plays random games on the rules alone, with no bot, record or output: `rules-only GAME COUNT`.

use games::{Game, MoveList, Options, Phase, Random, Rng};

fn play<G: Game>(games: u64) -> u64 {
    let start = G::new(&Options::default()).expect("the defaults are valid");
    let (mut game, mut moves) = (start.clone(), MoveList::new());
    let (mut rng, mut turns) = (Rng::from_number(1), 0);
    for _ in 0..games {
        game.clone_from(&start);
        loop {
            match game.phase() {
                Phase::Chance(_) => game.resolve(game.sample_chance(&mut rng)),
                Phase::Move(_) => {
                    turns += 1;
                    match rng.pick(moves.fill(&game)) {
                        Some(&picked) => game.play(picked),
                        None => game.pass(),
                    }
                }
                Phase::Over => break,
            }
        }
    }
    turns
}

fn main() {
    const USAGE: &str = "usage: rules-only GAME COUNT";
    let word = |index| std::env::args().nth(index).expect(USAGE);
    let games: u64 = word(2).parse().expect(USAGE);
    let turns = games::with_game!(&word(1), G => play::<G>(games)).expect(USAGE);
    println!("{:.2} turns a game", turns as f64 / games as f64);
}
