//! Monte Carlo tree search, with and without chance and hidden state.

use std::cell::Cell;
use std::time::Duration;

use games::{
    Game, Options, Phase, Random, Rng, dominoes::Dominoes, each_game, quoridor::Quoridor, ur::Ur,
};
use search::Budget;
use search::mcts::{Guide, Mcts, Unguided};

fn start<G: Game>(options: &str) -> G {
    G::new(&Options::parse(options.split_whitespace()).unwrap()).unwrap()
}

/// Plays on at random until a seat has a choice, and returns that seat.
fn next_choice<G: Game>(game: &mut G, rng: &mut Rng) -> Option<usize> {
    loop {
        match (game.phase(), &game.moves()[..]) {
            (Phase::Over, _) => return None,
            (Phase::Chance(_), _) => game.resolve(game.sample_chance(rng)),
            (_, []) => game.pass(),
            (_, &[forced]) => game.play(forced),
            (Phase::Move(seat), _) => return Some(seat),
        }
    }
}

/// Judges every position even, and counts the playouts.
struct Counting<'a>(&'a Cell<u64>);

impl<G: Game> Guide<G> for Counting<'_> {
    fn estimate(&self, _: &G, _: u32, scores: &mut [f64]) -> bool {
        self.0.set(self.0.get() + 1);
        scores.fill(0.5);
        true
    }
}

fn assert_legal_and_repeatable<G: Game>() {
    let mut game: G = start("");
    let seat = next_choice(&mut game, &mut Rng::from_number(1)).unwrap();
    let (search, view) = (Mcts::new(Unguided), game.view());
    let [first, second] = [0; 2].map(|_| {
        search.search_view::<G>(
            &view,
            seat,
            &[],
            Budget::nodes(30),
            &mut Rng::from_number(2),
        )
    });
    assert!(game.moves().contains(&first.unwrap().0), "{}", G::NAME);
    assert_eq!(first, second);
}

#[test]
fn every_game_gets_a_legal_move_that_repeats_with_its_seed() {
    each_game!(G => assert_legal_and_repeatable::<G>());
}

#[test]
fn a_budget_counts_playouts_and_always_allows_one() {
    let game: Quoridor = start("");
    for (budget, expected) in [
        (Budget::nodes(50), 50),
        (Budget::nodes(0), 1),
        (Budget::time(Duration::ZERO), 1),
        (Budget::depth(1), 1000),
    ] {
        let playouts = Cell::new(0);
        let best = Mcts::new(Counting(&playouts)).search(&game, budget, &mut Rng::from_number(1));
        assert!(game.moves().contains(&best.unwrap().0));
        assert_eq!(playouts.get(), expected, "{budget:?}");
    }
}

#[test]
fn there_is_no_best_move_when_none_is_legal() {
    for position in ["h/w", "w/w", "w/w/0"] {
        let game = start::<Ur>("").with_position(position).unwrap();
        let best = Mcts::new(Unguided).search(&game, Budget::nodes(9), &mut Rng::from_number(1));
        assert_eq!(best, None);
    }
}

#[test]
fn it_sees_the_reply_that_would_lose() {
    // Stepping to b2 lets white jump to its goal.
    let game: Quoridor = start("size=3");
    for seed in 0..10 {
        let best =
            Mcts::new(Unguided).search(&game, Budget::nodes(300), &mut Rng::from_number(seed));
        assert_ne!(best.unwrap().0.to_string(), "b2");
    }
}

#[test]
fn its_score_averages_over_the_dice() {
    let game = start::<Ur>("").with_position("11,13/13,h/1").unwrap();
    let search = Mcts::new(Unguided).search(&game, Budget::nodes(4000), &mut Rng::from_number(1));
    let (best, score) = search.unwrap();
    // The exact value, from `arena solve ur --value`.
    assert!((score - 0.4960).abs() < 0.04, "{best}: {score}");
}

#[test]
fn it_wins_more_than_its_share_at_a_table_of_three_with_hidden_hands() {
    const GAMES: usize = 450;
    let (search, mut rng, mut won) = (Mcts::new(Unguided), Rng::from_number(1), 0.0);
    for me in (0..3).cycle().take(GAMES) {
        let mut game: Dominoes = start("players=3 max-pip=5");
        while let Some(seat) = next_choice(&mut game, &mut rng) {
            let chosen = if seat == me {
                let best = search.search_view::<Dominoes>(
                    &game.view(),
                    me,
                    &[],
                    Budget::nodes(40),
                    &mut rng,
                );
                best.unwrap().0
            } else {
                *rng.pick(&game.moves()).unwrap()
            };
            game.try_play(chosen).unwrap();
        }
        won += game.outcome().unwrap().score(me);
    }
    // A third, and three standard errors.
    assert!(won / GAMES as f64 > 0.4, "{won}");
}

#[test]
fn a_seat_that_must_pass_does_not_play_its_opponents_remembered_moves() {
    use games::othello::Othello;

    // White has no move here, nor after Black's, so every line is Black's and ends in its win.
    let position = "xo....../......../xo....../...xx.../...xx.../......../......../xo....../x";
    let start = Othello::new(&Options::default()).unwrap();
    let game = start.with_position(position).unwrap();
    let found = Mcts::new(Unguided).search(&game, Budget::nodes(200), &mut Rng::from_number(1));
    assert_eq!(found.unwrap().1, 1.0);
}
