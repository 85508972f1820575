//! What holds for the encoding of every game, over seeded random games.

use std::collections::BTreeSet;

use arena_encoding::{Encoder, MAX_ACTIONS, Step, Turn};
use game_api::position::Typed;
use games::backgammon::Backgammon;
use games::connect_four::ConnectFour;
use games::dominoes::Dominoes;
use games::kalah::Kalah;
use games::othello::Othello;
use games::oware::Oware;
use games::oware_abapa::OwareAbapa;
use games::quoridor::Quoridor;
use games::ur::Ur;
use games::{Chance, Game, MoveList, Options, Phase, Random, Rng, each_game};

fn start<G: Game>(options: &[&str]) -> G {
    G::new(&Options::parse(options).unwrap()).unwrap()
}

/// Visits every position of random games, their ends included, until `count` have been seen.
fn each_position<G: Game>(start: &G, count: usize, mut visit: impl FnMut(&G)) {
    let (mut rng, mut game, mut moves) = (Rng::from_number(1), start.clone(), MoveList::new());
    for _ in 0..count {
        while let Phase::Chance(_) = game.phase() {
            game.resolve(game.sample_chance(&mut rng));
        }
        visit(&game);
        match (game.phase(), rng.pick(moves.fill(&game))) {
            (Phase::Over, _) => game = start.clone(),
            (_, Some(&chosen)) => game.play(chosen),
            (_, None) => game.pass(),
        }
    }
}

fn observation<G: Game>(game: &G, seat: usize, actions: &[u32]) -> Option<Vec<f32>> {
    let encoder = Encoder::new(&Typed(game.clone()));
    let view = G::read_view(&encoder.view(&Typed(game.clone()), seat)?);
    let mut turn = Turn::new::<G>(seat, &view, &[]);
    turn.actions = actions;
    let mut row = vec![f32::NAN; encoder.observation_size()];
    encoder.observe(&turn, &mut row);
    Some(row)
}

/// Follows every sequence of actions that the masks allow, and collects the moves that they make.
fn reach(encoder: &Encoder, turn: Turn, reached: &mut BTreeSet<usize>) {
    let legal = encoder.legal_actions(&turn);
    assert!(turn.actions.is_empty() || !legal.is_empty(), "a dead end");
    for action in legal {
        match encoder.act(&turn, action as i64).unwrap() {
            Step::Move(index) => drop(reached.insert(index)),
            Step::More => {
                let actions = &[turn.actions, &[action as u32]].concat();
                assert!(actions.len() < MAX_ACTIONS);
                reach(encoder, Turn { actions, ..turn }, reached);
            }
        }
    }
}

fn check_masks<G: Game>(start: &G, count: usize) {
    let (encoder, mut rng) = (Encoder::new(&Typed(start.clone())), Rng::from_number(2));
    let (mut moves, mut distinct) = (MoveList::new(), MoveList::new());
    each_position(start, count, |game| {
        let Phase::Move(seat) = game.phase() else {
            return;
        };
        let (view, moves) = (game.view(), &*moves.fill(game));
        let turn = Turn::new::<G>(seat, &view, moves);
        let mut reached = BTreeSet::new();
        reach(&encoder, turn, &mut reached);
        // Of moves with the same effect, an encoding may offer only the first.
        if reached.len() != moves.len() {
            let reached: Vec<G::Move> = reached.iter().map(|&index| moves[index]).collect();
            assert_eq!(reached, distinct.fill_distinct(game), "{game:?}");
        }

        let (legal, all) = (encoder.legal_actions(&turn), encoder.action_count());
        let random = [(); 8].map(|()| rng.below(all) as i64);
        for action in [-1, all as i64, i64::MAX].into_iter().chain(random) {
            let allowed = legal.contains(&(action as usize));
            assert_eq!(encoder.act(&turn, action).is_ok(), allowed, "{game:?}");
        }
    });
}

#[test]
fn the_masks_allow_exactly_the_legal_moves() {
    each_game!(G => check_masks(&start::<G>(&[]), 2000));
    check_masks(&start::<Backgammon>(&["larger-die=false"]), 6000);
    check_masks(&start::<Ur>(&["pieces=2"]), 500);
    check_masks(&start::<Quoridor>(&["size=3", "walls=1"]), 200);
    check_masks(&start::<Quoridor>(&["size=25"]), 10);
    check_masks(&start::<Dominoes>(&["players=4", "max-pip=6"]), 500);
}

fn check_range<G: Game>(start: &G) {
    each_position(start, 1000, |game| {
        for row in (0..game.seats()).filter_map(|seat| observation(game, seat, &[])) {
            assert!(row.iter().all(|value| (0.0..=1.0).contains(value)));
        }
    });
}

#[test]
fn every_seat_observes_values_from_0_to_1() {
    each_game!(G => check_range(&start::<G>(&[])));
    check_range(&start::<Quoridor>(&["size=3", "walls=0"]));
    check_range(&start::<Kalah>(&["pits=10", "seeds=12"]));
    check_range(&start::<ConnectFour>(&["columns=12", "rows=8"]));
    check_range(&start::<Dominoes>(&["players=27", "hand=2"]));
}

#[test]
fn an_observation_never_depends_on_a_hidden_hand() {
    let (mut rng, mut redealt) = (Rng::from_number(3), 0);
    for players in ["players=2", "players=4"] {
        each_position(&start::<Dominoes>(&[players]), 1000, |game| {
            let Phase::Move(seat) = game.phase() else {
                return;
            };
            let (mut real, next) = (*game, (seat + 1) % game.seats());
            let mut other = Dominoes::from_view(&real.view(), seat, &[], &mut rng);
            redealt += usize::from(other.hand(next) != real.hand(next));
            assert_eq!(
                observation(&real, seat, &[]),
                observation(&other, seat, &[])
            );
            // The same holds once the seat has moved, and waits.
            if let Some(&chosen) = rng.pick(&real.moves()) {
                real.play(chosen);
                other.play(chosen);
                assert_eq!(
                    observation(&real, seat, &[]),
                    observation(&other, seat, &[])
                );
            }
        });
    }
    assert!(redealt > 1000, "only {redealt} hands differed");
}

fn check_sides<G: Game>(start: &G) {
    assert_eq!(observation(start, 0, &[]), observation(start, 1, &[]));
}

#[test]
fn both_seats_see_the_start_alike() {
    check_sides(&start::<Ur>(&[]));
    check_sides(&start::<Backgammon>(&[]));
    check_sides(&start::<Quoridor>(&[]));
    check_sides(&start::<Oware>(&[]));
    check_sides(&start::<OwareAbapa>(&[]));
    check_sides(&start::<ConnectFour>(&[]));
}

#[test]
fn one_action_means_the_same_for_both_seats() {
    fn check<G: Game>(actions: &[i64]) {
        let mut game = start::<G>(&[]);
        let encoder = Encoder::new(&Typed(game.clone()));
        for &action in actions {
            for seat in 0..2 {
                let (view, moves) = (game.view(), game.moves());
                let step = encoder.act(&Turn::new::<G>(seat, &view, &moves), action);
                let Ok(Step::Move(index)) = step else {
                    panic!("{step:?}");
                };
                game.play(moves[index]);
            }
            check_sides(&game);
        }
    }
    // A step forwards, a horizontal wall and a vertical one.
    check::<Quoridor>(&[13, 81, 81 + 64 + 13]);
    check::<OwareAbapa>(&[0]);
}

#[test]
fn backgammon_shows_the_board_and_dice_part_of_the_way_through_a_turn() {
    let mut game = start::<Backgammon>(&[]);
    game.resolve(Chance(31));
    let eight_to_five = 6 * 8 + (3 - 1);
    let row = observation(&game, 0, &[eight_to_five]).unwrap();
    let point = |point: usize| &row[4 * (point - 1)..4 * point];
    assert_eq!(point(8), [1.0, 1.0, 0.0, 0.0]);
    assert_eq!(point(5), [1.0, 0.0, 0.0, 0.0]);
    assert_eq!(row[198..], [0.25, 0.0, 0.0, 0.0, 0.0, 0.0]);
}

/// The indices of the ones in a seat's observation after these moves.
fn ones_after<G: Game>(moves: &[&str], seat: usize) -> Vec<usize> {
    let mut game = start::<G>(&[]);
    for text in moves {
        game.play(game.parse_move(text).unwrap());
    }
    let row = observation(&game, seat, &[]).unwrap();
    (0..row.len()).filter(|&at| row[at] == 1.0).collect()
}

#[test]
fn a_seats_own_discs_come_first() {
    assert_eq!(ones_after::<ConnectFour>(&["4", "4"], 1), [7 + 3, 42 + 3]);
    assert_eq!(ones_after::<Othello>(&[], 0), [28, 35, 64 + 27, 64 + 36]);
    assert_eq!(ones_after::<Othello>(&[], 1), [27, 36, 64 + 28, 64 + 35]);
}

#[test]
fn kalah_shows_which_pit_earns_another_move_and_who_moves_next() {
    let (third_pit_ends_in_store, moves_next) = (3 * 2 + 1, 38);
    assert!(ones_after::<Kalah>(&[], 0).contains(&third_pit_ends_in_store));
    assert!(ones_after::<Kalah>(&["3"], 0).contains(&moves_next));
    assert!(!ones_after::<Kalah>(&["1"], 0).contains(&moves_next));
}

#[test]
fn an_illegal_action_is_named_with_the_legal_ones() {
    let game = start::<OwareAbapa>(&[]);
    let (view, moves) = (game.view(), game.moves());
    let error =
        Encoder::new(&Typed(game.clone())).act(&Turn::new::<OwareAbapa>(0, &view, &moves), 6);
    assert_eq!(
        error.unwrap_err().to_string(),
        "action 6 is not legal; the legal actions are 0, 1, 2, 3, 4, 5"
    );
}

/// The version, the sizes, and a checksum of the observations and masks of 300 positions.
fn fingerprint<G: Game>() -> (&'static str, u32, usize, usize, u32) {
    let (game, mut sum) = (start::<G>(&[]), 0_u32);
    let encoder = Encoder::new(&Typed(game.clone()));
    each_position(&game, 300, |game| {
        if let Phase::Move(seat) = game.phase() {
            let (view, moves) = (game.view(), game.moves());
            let legal = encoder.legal_actions(&Turn::new::<G>(seat, &view, &moves));
            let row = observation(game, seat, &[]).unwrap();
            let words = row.iter().map(|value| value.to_bits());
            for word in words.chain(legal.iter().map(|&action| action as u32)) {
                sum = (sum.rotate_left(5) ^ word).wrapping_mul(0x9e37_79b1);
            }
        }
    });
    let (size, actions) = (encoder.observation_size(), encoder.action_count());
    (G::NAME, encoder.version(), size, actions, sum)
}

/// Trained networks depend on every value, so a change needs a new version.
#[test]
fn released_encodings_never_change() {
    let found = each_game!(G => fingerprint::<G>());
    for released in [
        ("ur", 1, 37, 15, 3049249053),
        ("backgammon", 1, 204, 156, 746391257),
        ("quoridor", 1, 293, 209, 3864301202),
        ("oware", 1, 111, 894, 2343453998),
        ("oware-abapa", 1, 50, 6, 3324804695),
        ("dominoes", 1, 173, 110, 977053385),
        ("connect-four", 1, 84, 7, 2458903134),
        ("othello", 1, 128, 64, 1029423251),
        ("kalah", 1, 39, 6, 2822447203),
    ] {
        assert!(found.contains(&released), "{released:?} in {found:?}");
    }
}
