//! The sequential test keeps its error rates, and gives a usable ratio for any results.

use std::array::from_fn;

use proptest::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::estimate::{NELO_PER_DEVIATION, expected_score};
use crate::sprt::{Model, Sprt, Verdict};
use crate::{Comparison, Row};

const TESTS: u32 = 400;

/// How many of the tests end in `wrong`. `deal` gives the new bot's result in each seat.
fn errors<const SEATS: usize>(
    sprt: Sprt,
    wrong: Verdict,
    deal: impl Fn(&mut ChaCha8Rng) -> [bool; SEATS],
) -> u32 {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut test = || {
        let mut comparison = Comparison::new(sprt);
        for number in 0.. {
            for (seat, wins) in deal(&mut rng).into_iter().enumerate() {
                let winner = if wins { seat } else { (seat + 1) % SEATS };
                comparison.add(
                    &Row {
                        deal: Some(number),
                        bots: &from_fn::<_, SEATS, _>(|other| usize::from(other != seat)),
                        scores: &from_fn::<_, SEATS, _>(|other| f64::from(other == winner)),
                        ..Row::default()
                    },
                    false,
                );
            }
            if comparison.is_decided() {
                break;
            }
        }
        comparison.finding("new", "old").unwrap().verdict
    };
    (0..TESTS).map(|_| u32::from(test() == wrong)).sum()
}

/// Pairs of which 40 % go wholly to one bot, and in which the new bot scores `mean`.
fn pairs(mean: f64) -> impl Fn(&mut ChaCha8Rng) -> [bool; 2] {
    move |rng| {
        let dice = rng.random::<f64>();
        [dice < mean - 0.3, dice < mean + 0.3]
    }
}

#[track_caller]
fn assert_about(errors: u32, rate: f64) {
    let expected = rate * f64::from(TESTS);
    println!("{errors} errors in {TESTS} tests, where {expected} are allowed on average");
    assert!((f64::from(errors) - expected).abs() < 2.5 * expected.sqrt());
}

#[test]
fn the_logistic_test_keeps_both_error_rates() {
    let sprt = Sprt {
        elo1: 60.0,
        beta: 0.1,
        ..Sprt::default()
    };
    assert_about(errors(sprt, Verdict::Better, pairs(0.5)), 0.05);
    assert_about(
        errors(sprt, Verdict::NotBetter, pairs(expected_score(60.0))),
        0.1,
    );
}

#[test]
fn the_normalized_test_keeps_both_error_rates() {
    // A pair's variance is 0.1 less the square of the lead, and a game's is twice that.
    let lead = 0.1_f64;
    let sprt = Sprt {
        elo1: lead / (2.0 * (0.1 - lead * lead)).sqrt() * NELO_PER_DEVIATION,
        model: Model::Normalized,
        ..Sprt::default()
    };
    assert_about(errors(sprt, Verdict::Better, pairs(0.5)), 0.05);
    assert_about(errors(sprt, Verdict::NotBetter, pairs(0.5 + lead)), 0.05);
}

#[test]
fn the_test_keeps_both_error_rates_against_two_copies_of_the_old_bot() {
    let sprt = Sprt {
        elo1: 80.0,
        ..Sprt::default()
    };
    let deals = |elo: f64| {
        let odds = 10_f64.powf(elo / 400.0);
        move |rng: &mut ChaCha8Rng| [(); 3].map(|()| rng.random_bool(odds / (odds + 2.0)))
    };
    assert_about(errors(sprt, Verdict::Better, deals(0.0)), 0.05);
    assert_about(errors(sprt, Verdict::NotBetter, deals(80.0)), 0.05);
}

#[test]
fn identical_bots_are_found_not_better() {
    for model in [Model::Logistic, Model::Normalized] {
        let sprt = Sprt {
            model,
            ..Sprt::default()
        };
        let verdict = |pairs| sprt.verdict(sprt.weighted_llr([(0.5, pairs)], 2.0));
        assert_eq!(verdict(10.0), Verdict::Undecided);
        assert_eq!(verdict(20_000.0), Verdict::NotBetter);
    }
}

#[test]
fn real_valued_scores_give_the_ratio_of_two_normal_curves() {
    let (sprt, mean, deviation, count) = (Sprt::default(), 0.51, 0.7, 10_000.0);
    let samples = [mean - deviation, mean + deviation].map(|score| (score, count / 2.0));
    let upper = expected_score(sprt.elo1);
    let normal = count * (upper - 0.5) * (mean - (0.5 + upper) / 2.0) / (deviation * deviation);
    assert!((sprt.weighted_llr(samples, 2.0) - normal).abs() < 0.001);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn swapping_the_bots_and_the_bounds_negates_the_ratio(
        counts in prop::array::uniform5(prop_oneof![Just(0_u32), 0..5_u32, 0..100_000_u32]),
        elo0 in prop_oneof![-10.0..10.0, -1000.0..900.0],
        gap in 0.1..100.0,
        model in prop_oneof![Just(Model::Logistic), Just(Model::Normalized)],
    ) {
        let llr = |elo0, elo1, scores: [f64; 5]| {
            let sprt = Sprt { elo0, elo1, model, ..Sprt::default() };
            sprt.weighted_llr(scores.into_iter().zip(counts.map(f64::from)), 2.0)
        };
        let forward = llr(elo0, elo0 + gap, [0.0, 0.25, 0.5, 0.75, 1.0]);
        let back = llr(-elo0 - gap, -elo0, [1.0, 0.75, 0.5, 0.25, 0.0]);
        prop_assert!(forward.abs() < 1e7);
        prop_assert!((forward + back).abs() < 1e-4 * (1.0 + forward.abs()), "{forward} {back}");
    }
}
