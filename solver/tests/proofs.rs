//! The provers against known values, and against plain minimax.

use games::{Game, Options, Phase, Random, Rng};
use games::{connect_four::ConnectFour, kalah::Kalah, othello::Othello};
use games::{oware::Oware, oware_abapa::OwareAbapa};
use solver::{Budget, Provable, Prover};

fn start<G: Game>(options: &str) -> G {
    G::new(&Options::parse(options.split_whitespace()).unwrap()).unwrap()
}

/// The positions after each legal move, or after the pass.
fn next<G: Game>(game: &G) -> Vec<G> {
    let mut moves: Vec<_> = game.moves().into_iter().map(Some).collect();
    if moves.is_empty() && game.phase() != Phase::Over {
        moves.push(None);
    }
    let step = |legal: Option<G::Move>| {
        let mut after = game.clone();
        match legal {
            Some(legal) => after.play(legal),
            None => after.pass(),
        }
        after
    };
    moves.into_iter().map(step).collect()
}

/// The least and the most that the first seat's score can be, looking `depth` moves ahead.
fn minimax<G: Game>(game: &G, depth: u32) -> [f64; 2] {
    let Phase::Move(seat) = game.phase() else {
        return [game.outcome().unwrap().score(0); 2];
    };
    if depth == 0 {
        return [0.0, 1.0];
    }
    let (pick, ideal): (fn(f64, f64) -> f64, _) = if seat == 0 {
        (f64::max, 1.0)
    } else {
        (f64::min, 0.0)
    };
    let mut range = [1.0 - ideal; 2];
    for after in next(game) {
        let [least, most] = minimax(&after, depth - 1);
        range = [pick(range[0], least), pick(range[1], most)];
        if range == [ideal; 2] {
            break;
        }
    }
    range
}

/// A random game, from its end backwards. It is drawn out by ending only where it must.
fn random_game<G: Game>(start: &G, seed: u64) -> Vec<G> {
    let mut rng = Rng::from_number(seed);
    let step = |game: &G| {
        let mut all = next(game);
        if all.iter().any(|after| after.phase() != Phase::Over) {
            all.retain(|after| after.phase() != Phase::Over);
        }
        rng.pick(&all).cloned()
    };
    let mut line: Vec<G> = std::iter::successors(Some(start.clone()), step).collect();
    line.reverse();
    line
}

/// Holds a prover to minimax in the last positions of some games. What minimax settles within
/// `depth` must be proved, and no proof may contradict it.
fn agrees_with_minimax<G: Provable>(
    options: &str,
    prover: fn(&G) -> Prover<G>,
    games: u64,
    last: usize,
    depth: u32,
) {
    let (start, mut results) = (start::<G>(options), Vec::new());
    // One prover for all games, so that a key that confuses two positions is found out.
    let mut prover = prover(&start);
    for seed in 0..games {
        for game in random_game(&start, seed).iter().take(last) {
            let [least, most] = minimax(game, depth);
            let mut score = |seat| prover.score(game, seat, &mut Budget::nodes(200_000).start());
            let shown = || format!("{options}, seed {seed}:\n{}", game.draw(None));
            match score(0) {
                Some(first) => assert!((least..=most).contains(&first), "{first} in {}", shown()),
                None => assert!(least < most, "no proof in {}", shown()),
            }
            if least == most {
                assert_eq!(score(1), Some(1.0 - least), "{}", shown());
                results.push(least);
            }
        }
    }
    assert!(
        results.contains(&0.0) && results.contains(&1.0),
        "{options}"
    );
}

#[test]
fn connect_four_agrees_with_minimax_in_late_positions_and_on_other_boards() {
    agrees_with_minimax("", ConnectFour::prover, 100, 10, 42);
    for board in [
        "",
        "columns=4 rows=4",
        "columns=5 rows=4",
        "columns=4 rows=8",
    ] {
        agrees_with_minimax(board, ConnectFour::endgame_prover, 20, 9, 42);
    }
    agrees_with_minimax("columns=12 rows=8", ConnectFour::prover, 8, 8, 4);
}

#[test]
fn othello_agrees_with_minimax() {
    agrees_with_minimax("", Othello::prover, 60, 12, 24);
}

#[test]
fn kalah_agrees_with_minimax() {
    agrees_with_minimax("pits=3 seeds=2", Kalah::prover, 10, 30, 60);
    agrees_with_minimax("", Kalah::prover, 12, 12, 8);
    agrees_with_minimax("pits=10 seeds=1", Kalah::prover, 10, 8, 7);
}

#[test]
fn both_owares_agree_with_minimax() {
    agrees_with_minimax("", OwareAbapa::prover, 12, 6, 7);
    agrees_with_minimax("", Oware::prover, 8, 4, 4);
}

/// They share no code, and minimax cannot reach the positions where most of the solver's cuts apply.
#[test]
fn both_provers_of_connect_four_agree_in_the_middle_game() {
    let start = start::<ConnectFour>("");
    let (mut solver, mut plain) = (start.prover(), start.endgame_prover());
    let mut compared = 0;
    for seed in 0..400 {
        for game in random_game(&start, seed).iter().rev().skip(18) {
            let score =
                |prover: &mut Prover<_>| prover.score(game, 0, &mut Budget::default().start());
            assert_eq!(score(&mut solver), score(&mut plain), "{}", game.draw(None));
            compared += 1;
        }
    }
    assert!(compared > 4000);
}

fn connect_four_after(moves: &str) -> ConnectFour {
    let mut game = start::<ConnectFour>("");
    for text in moves.split_whitespace() {
        game.play(game.parse_move(text).unwrap());
    }
    game
}

fn solved(moves: &str, seat: usize) -> Option<f64> {
    let game = connect_four_after(moves);
    game.prover()
        .score(&game, seat, &mut Budget::default().start())
}

#[test]
fn connect_four_has_its_known_values() {
    for line in include_str!("data/connect-four-values.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let moves = case["after"].as_str().unwrap();
        let seat = connect_four_after(moves).mover();
        for (column, value) in case["values"].as_object().unwrap() {
            assert_eq!(
                solved(&format!("{moves} {column}"), seat),
                value.as_f64(),
                "{moves} {column}"
            );
        }
    }
}

#[test]
fn only_the_middle_column_wins_from_the_start() {
    let scores = [1, 2, 3, 4, 5, 6, 7].map(|column| solved(&column.to_string(), 0).unwrap());
    assert_eq!(scores, [0.0, 0.0, 0.5, 1.0, 0.5, 0.0, 0.0]);
}

#[test]
fn a_prover_that_runs_out_says_so_and_can_go_on() {
    let game = random_game(&start::<Othello>(""), 1)[14];
    let mut prover = game.prover();
    assert_eq!(prover.score(&game, 0, &mut Budget::nodes(2).start()), None);
    let score = |prover: &mut Prover<_>| prover.score(&game, 0, &mut Budget::default().start());
    assert_eq!(
        score(&mut prover).unwrap(),
        score(&mut game.prover()).unwrap()
    );
}
