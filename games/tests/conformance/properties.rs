//! What holds for every game, over seeded random games with varied options.

#![expect(
    clippy::clone_on_copy,
    reason = "each check is expanded for every game, and only some are `Copy`"
)]

use games::{Game, Options, Phase, Random, Rng, each_game};
use proptest::prelude::{Strategy, any};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use proptest::{collection, prop_oneof, sample};

use crate::plain::{Checked, Plain};
use crate::playing::{Step, play_out, start};

/// Runs a check on the start of each of a game's variants, with seeded inputs and generators.
fn check_with<G: Checked, S: Strategy>(
    cases: u32,
    inputs: S,
    check: impl Fn(G, &mut Rng, S::Value),
) {
    for options in G::VARIANTS {
        let config = Config {
            cases,
            failure_persistence: None,
            max_shrink_iters: 50,
            ..Config::default()
        };
        let rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let cases = (any::<u64>(), &inputs);
        let result = TestRunner::new_with_rng(config, rng).run(&cases, |(seed, input)| {
            check(start(options), &mut Rng::from_number(seed), input);
            Ok(())
        });
        result.unwrap_or_else(|error| panic!("{} with `{options}`: {error}", G::NAME));
    }
}

fn check<G: Checked>(cases: u32, check: impl Fn(G, &mut Rng)) {
    check_with(cases, any::<()>(), |game, rng, ()| check(game, rng));
}

/// Every state of a random game, from the start to the end.
fn states<G: Game>(game: G, rng: &mut Rng) -> Vec<G> {
    let mut states = Vec::new();
    let end = play_out(game, rng, |game, _| states.push(game.clone()));
    states.push(end);
    states
}

#[test]
fn the_suite_of_arena_check_finds_nothing() {
    each_game!(G => check(1, |game: G, _| {
        for check in game_api::check(&game, 10) {
            assert_eq!(check.problem, None, "{}", check.rule);
        }
    }));
}

#[test]
fn pieces_and_seeds_are_conserved() {
    each_game!(G => check(10, |game: G, rng| states(game, rng).iter().for_each(G::assert_conserved)));
}

#[test]
fn the_fast_rules_agree_with_plain_ones() {
    each_game!(G => check(G::PLAIN_GAMES, |game: G, rng| {
        let mut plain = <G as Checked>::Plain::new(&game);
        play_out(game, rng, |before, step| {
            let mut after = before.clone();
            step.apply(&mut after);
            plain.follow(before, step, &after);
        });
    }));
}

#[test]
fn a_game_made_from_a_view_gives_that_view_and_its_moves() {
    each_game!(G => check(5, |game: G, rng| {
        let (mut history, mut sampler) = (Vec::new(), rng.clone());
        play_out(game, rng, |game, step| {
            let Phase::Move(seat) = game.phase() else { return };
            let view = game.view();
            let made = G::from_view(&view, seat, &history, &mut sampler);
            assert_eq!(bytemuck::bytes_of(&made.view()), bytemuck::bytes_of(&view));
            assert_eq!((made.phase(), made.moves()), (game.phase(), game.moves()));
            assert!(G::HIDES || made == *game, "{made:?} is not {game:?}");
            made.assert_conserved();
            if let (true, Step::Move(legal)) = (G::SHARES_HISTORY, step) {
                history.push(legal);
            }
        });
    }));
}

#[test]
fn games_have_only_the_kinds_of_step_that_they_declare() {
    each_game!(G => check(5, |game: G, rng| {
        let mut chances = 0;
        play_out(game, rng, |_, step| {
            chances += usize::from(matches!(step, Step::Chance(_)));
        });
        assert_eq!(chances > 0, G::HAS_CHANCE);
        assert!(!G::SHARES_HISTORY || (chances == 0 && !G::HIDES));
    }));
}

#[test]
fn positions_come_back_from_their_text() {
    each_game!(G => check(3, |first: G, rng| {
        for game in states(first.clone(), rng) {
            match game.position() {
                None => assert!(first.position().is_none() && first.with_position("").is_err()),
                Some(text) => {
                    let read = first.with_position(&text).unwrap();
                    assert_eq!((read.position(), read.moves()), (Some(text), game.moves()));
                }
            }
        }
    }));
}

#[test]
fn nothing_carries_over_from_one_game_to_the_next() {
    each_game!(G => check(10, |fresh: G, rng| {
        let mut reused = play_out(fresh.clone(), rng, |_, _| ());
        reused.clone_from(&fresh);
        let mut copy = reused.clone();
        let end = play_out(fresh, rng, |game, step| {
            copy.clone_from(game);
            assert_eq!((&reused, &copy), (game, game));
            step.apply(&mut reused);
        });
        assert_eq!(reused, end);
    }));
}

#[test]
fn a_game_lists_the_options_that_make_it_again() {
    each_game!(G => check(1, |game: G, rng| {
        let options = play_out(game.clone(), rng, |_, _| ()).options();
        assert!(options.iter().map(|(key, _)| key).eq(G::OPTIONS.iter().map(|spec| spec.key)));
        assert_eq!(G::new(&options), Ok(game));
        assert!(G::new(&options.with("unheard-of", 1)).is_err());
    }));
}

#[test]
fn a_default_opening_leaves_a_game_to_play() {
    each_game!(G => check(10, |game: G, rng| {
        let opening = game.opening_moves() as usize;
        assert!(G::HAS_CHANCE || opening > 0);
        assert!(states(game, rng).len() > opening + 1);
    }));
}

/// Any characters, and more often the pieces that notations and numbers are made of.
fn garbage() -> impl Strategy<Value = Vec<String>> {
    let pieces = "0 1 9 25 -1 127 -128 255 256 4294967296 - / , : | ( ) * w h v R B S L bar off é";
    let piece = prop_oneof![
        1 => any::<char>().prop_map(String::from),
        6 => sample::select(Vec::from_iter(pieces.split(' ').chain(["", " "]).map(String::from))),
    ];
    collection::vec(
        collection::vec(piece, 0..4).prop_map(|pieces| pieces.concat()),
        60,
    )
}

/// The text with a short stretch of it replaced.
fn spoil(text: &str, garbage: &str, rng: &mut Rng) -> String {
    let from = rng.below(text.chars().count() + 1);
    let (head, tail) = (
        text.chars().take(from),
        text.chars().skip(from + rng.below(3)),
    );
    head.chain(garbage.chars()).chain(tail).collect()
}

#[test]
fn garbage_is_refused_or_is_legal_and_never_panics() {
    each_game!(G => check_with(8, garbage(), |first: G, rng, garbage| {
        let states = states(first.clone(), rng);
        for (garbage, game) in garbage.iter().zip(states.iter().rev().step_by(3).cycle()) {
            let moves = game.moves();
            let text = rng.pick(&moves).map(ToString::to_string).unwrap_or_default();
            if let (Ok(read), Phase::Move(_)) = (game.parse_move(&spoil(&text, garbage, rng)), game.phase()) {
                assert!(moves.contains(&read));
            }
            let position = spoil(&game.position().unwrap_or_default(), garbage, rng);
            let options = rng.pick(G::OPTIONS).map(|spec| Options::default().with(spec.key, garbage));
            let made = options.and_then(|options| G::new(&options).ok());
            for game in first.with_position(&position).into_iter().chain(made) {
                play_out(game, rng, |_, _| ()).assert_conserved();
            }
        }
    }));
}
