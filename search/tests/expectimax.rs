//! Expectimax against a plain recursion, and within its budgets.

use std::time::Duration;

use games::{Game, Options, Phase, Random, Rng, ur::Ur};
use search::{Budget, expectimax::Expectimax};

fn race(game: &Ur, seat: usize) -> f64 {
    let run = |seat| game.tokens(seat).map(f64::from).iter().sum::<f64>();
    0.5 + (run(seat) - run(1 - seat)) / 256.0
}

fn plain(game: Ur, seat: usize, depth: u32) -> f64 {
    let after = |step: &dyn Fn(&mut Ur), depth| {
        let mut next = game;
        step(&mut next);
        plain(next, seat, depth)
    };
    match game.phase() {
        Phase::Over => game.outcome().unwrap().score(seat),
        _ if depth == 0 => race(&game, seat),
        Phase::Chance(_) => {
            let mut mean = 0.0;
            game.for_each_chance(|roll, p| mean += p * after(&|g| g.resolve(roll), depth));
            mean
        }
        Phase::Move(mover) => {
            let moves = game.moves().into_iter();
            let values = moves.map(|legal| after(&|g| g.play(legal), depth - 1));
            let best = values.reduce(if mover == seat { f64::max } else { f64::min });
            best.unwrap_or_else(|| after(&Ur::pass, depth - 1))
        }
    }
}

fn start() -> Ur {
    Ur::new(&Options::parse(["pieces=3"]).unwrap()).unwrap()
}

#[test]
fn the_move_and_its_value_are_those_of_a_plain_search() {
    let (mut game, mut rng, mut search) = (start(), Rng::from_number(1), Expectimax::new());
    while let Phase::Chance(seat) = game.phase() {
        game.resolve(game.sample_chance(&mut rng));
        for depth in 1..=3 {
            let found = search.search(&game, Budget::depth(depth), race);
            assert_eq!(found.is_none(), game.moves().is_empty());
            if let Some((best, value)) = found {
                let mut after = game;
                after.try_play(best).unwrap();
                assert_eq!(value, plain(game, seat, depth));
                assert_eq!(value, plain(after, seat, depth - 1));
            }
        }
        match rng.pick(&game.moves()) {
            Some(&chosen) => game.play(chosen),
            None => game.pass(),
        }
    }
}

#[test]
fn a_budget_that_runs_out_gives_the_deepest_finished_search() {
    let game = start().with_position("w,2,8/w,5,6/2").unwrap();
    let search = |budget| Expectimax::new().search(&game, budget, race);
    assert_eq!(
        search(Budget::time(Duration::ZERO)),
        search(Budget::depth(1))
    );
    assert_eq!(search(Budget::nodes(1)), search(Budget::depth(1)));
    assert_eq!(search(Budget::nodes(50)), search(Budget::depth(2)));
}
