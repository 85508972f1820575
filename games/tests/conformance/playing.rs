//! Random games, taken step by step.

use std::fmt::{Debug, Display};

use games::{Chance, Game, Options, Phase, Random, Rng};

/// One thing that happens in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<M> {
    Chance(Chance),
    Move(M),
    Pass,
}

impl<M: Copy> Step<M> {
    pub fn apply<G: Game<Move = M>>(self, game: &mut G) {
        match self {
            Self::Chance(chance) => game.resolve(chance),
            Self::Move(legal) => game.play(legal),
            Self::Pass => game.pass(),
        }
    }
}

/// The start of a game whose options are written `KEY=VALUE KEY=VALUE`.
pub fn start<G: Game>(options: &str) -> G {
    G::new(&Options::parse(options.split_whitespace()).unwrap()).unwrap()
}

/// A random step, or none if the game is over. The order of the legal moves does not affect it.
pub fn random_step<G: Game>(game: &G, rng: &mut Rng) -> Option<Step<G::Move>> {
    match game.phase() {
        Phase::Over => None,
        Phase::Chance(_) => Some(Step::Chance(game.sample_chance(rng))),
        Phase::Move(_) => {
            let mut moves = game.moves();
            moves.sort_unstable_by_key(|&legal| G::encode(legal));
            Some(rng.pick(&moves).copied().map_or(Step::Pass, Step::Move))
        }
    }
}

/// Plays at random to the end, and shows `visit` each step before it is taken.
pub fn play_out<G: Game>(
    mut game: G,
    rng: &mut Rng,
    mut visit: impl FnMut(&G, Step<G::Move>),
) -> G {
    const MAX_STEPS: usize = 100_000;
    for _ in 0..MAX_STEPS {
        let Some(step) = random_step(&game, rng) else {
            return game;
        };
        visit(&game, step);
        step.apply(&mut game);
    }
    panic!("the game does not end:\n{}", game.draw(None));
}

/// The number of sequences of 1, 2 and so on up to `depth` moves, in a game without chance.
pub fn perft<G: Game>(game: &G, depth: usize) -> Vec<usize> {
    fn count<G: Game>(game: &G, counts: &mut [usize]) {
        let (moves, (here, deeper)) = (game.moves(), counts.split_first_mut().unwrap());
        *here += moves.len();
        if !deeper.is_empty() {
            for legal in moves {
                let mut next = game.clone();
                next.play(legal);
                count(&next, deeper);
            }
        }
    }
    let mut counts = vec![0; depth];
    count(game, &mut counts);
    counts
}

/// The mean number of steps in random games.
pub fn mean_steps<G: Game>(game: &G, games: u32) -> f64 {
    let (mut rng, mut steps) = (Rng::from_number(1), 0);
    for _ in 0..games {
        play_out(game.clone(), &mut rng, |_, _| steps += 1);
    }
    f64::from(steps) / f64::from(games)
}

/// The first seat's mean score in random games.
pub fn mean_score<G: Game>(game: &G, games: u32) -> f64 {
    let mut rng = Rng::from_number(1);
    let score = |_| {
        play_out(game.clone(), &mut rng, |_, _| ())
            .outcome()
            .unwrap()
            .score(0)
    };
    (0..games).map(score).sum::<f64>() / f64::from(games)
}

/// Asserts that each text is refused, and that the error names the rule.
#[track_caller]
pub fn assert_refused<T: Debug, E: Display>(
    read: impl Fn(&str) -> Result<T, E>,
    cases: &[(&str, &str)],
) {
    for (text, rule) in cases {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains(rule), "{error}");
    }
}
