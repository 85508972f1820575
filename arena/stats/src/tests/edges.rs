//! Results that break the textbook formulas, and the bookkeeping around the figures.

use std::time::Duration;

use proptest::prelude::*;

use arena_core::end::{End, FaultKind};

use super::{duel, mirrored, tally_of, wins};
use crate::sprt::Sprt;
use crate::{Interval, Row, Summary};

fn same_result(deals: u64, scores: [f64; 2]) -> Summary {
    let mut tally = tally_of(2);
    (0..deals).for_each(|deal| mirrored(&mut tally, deal, [0, 1], scores));
    tally.summary()
}

fn is_honest(Interval { value, low, high }: Interval) -> bool {
    low.is_finite() && high.is_finite() && low <= value && value <= high && low < high
}

fn has_note(summary: &Summary, text: &str) -> bool {
    summary.notes.iter().any(|note| note.contains(text))
}

#[test]
fn a_single_deal_proves_nothing() {
    for scores in [[1.0, 1.0], [0.5, 0.5], [0.0, 0.0]] {
        let summary = same_result(1, scores);
        let elo = summary.pairings[0].elo;
        assert!(elo.low < -100.0 && elo.high > 100.0, "{elo:?}");
        assert!(has_note(&summary, "cannot be told apart"));
    }
}

#[test]
fn a_long_sweep_proves_a_lead_but_not_its_size() {
    let summary = same_result(50, [1.0, 1.0]);
    let pairing = &summary.pairings[0];
    // The rule of three: 50 samples without a loss allow a losing rate of about 3 in 50.
    assert!((pairing.score.low - 0.94).abs() < 0.005, "{pairing:?}");
    assert!(pairing.elo.high > pairing.elo.value + 400.0);
    assert!(summary.standings[0].elo.low > summary.standings[1].elo.high);
    assert!(!summary.standings[0].tied_with_next);
    assert!(has_note(&summary, "one-sided for 0 and 1"));
}

#[test]
fn all_draws_narrow_the_interval_but_never_close_it() {
    let high = |deals| same_result(deals, [0.5, 0.5]).pairings[0].score.high;
    assert!(high(10) > 0.6);
    assert!((0.501..0.502).contains(&high(1000)));
}

#[test]
fn a_bot_that_lost_every_game_does_not_blur_the_others() {
    let mut tally = tally_of(3);
    for (bots, games) in [([0, 1], 600), ([1, 0], 400), ([0, 2], 1000), ([1, 2], 1000)] {
        wins(&mut tally, bots, games);
    }
    let summary = tally.summary();
    let best = summary.standings[0].elo;
    let lead = best.value - summary.standings[1].elo.value;
    assert!((lead - 70.4).abs() < 0.2 && best.high - best.low < 25.0);
    assert!(has_note(&summary, "one-sided for 2:"));
}

#[test]
fn a_disqualified_bot_is_last_and_its_earlier_games_rank_nobody() {
    let mut tally = tally_of(3);
    wins(&mut tally, [1, 2], 60);
    wins(&mut tally, [2, 1], 40);
    let without = tally.summary();
    wins(&mut tally, [0, 1], 500);
    tally.add(&Row {
        bots: &[0, 2],
        scores: &[0.0, 1.0],
        end: Some(End::Forfeit(FaultKind::Disqualified)),
        at_fault: Some(0),
        ..Row::default()
    });
    let with = tally.summary();
    assert_eq!(with.standings[..2], without.standings);
    let last = &with.standings[2];
    assert_eq!(
        (last.status(), last.games, last.faults),
        ("disqualified", 501, 0)
    );
    assert_eq!(with.crosstable[2], [Some(1.0), Some(0.0), None]);
}

#[test]
fn copies_of_a_bot_at_one_table_are_rated_seat_for_seat() {
    let mut tally = tally_of(2);
    for winner in (0..3).cycle().take(300) {
        tally.add(&Row {
            bots: &[0, 0, 1],
            scores: &[0, 1, 2].map(|seat| f64::from(seat == winner)),
            ..Row::default()
        });
    }
    let summary = tally.summary();
    assert!(summary.standings[0].elo.value.abs() < 1e-6);
    assert_eq!(summary.pairings[0].score.value, 0.5);
}

#[test]
fn the_histogram_holds_every_game_whatever_its_length() {
    let mut tally = tally_of(2);
    for turns in [7, 8, 8, 5000, u32::MAX] {
        tally.add(&Row {
            bots: &[0, 1],
            scores: &[1.0, 0.0],
            turns: Some(turns),
            ..Row::default()
        });
        let Summary {
            histogram, games, ..
        } = tally.summary();
        assert_eq!(histogram.iter().map(|bin| bin.games).sum::<u64>(), games);
        assert!(histogram[0].least <= 7 && histogram.last().unwrap().most >= turns);
    }
}

#[test]
fn names_are_harmless_in_a_terminal_and_in_a_spreadsheet() {
    let mut tally = tally_of(0);
    let bots = [tally.bot("=1+1"), tally.bot("a\x1b[2J")];
    duel(&mut tally, None, bots, 1.0);
    tally.retire(bots[0]);
    tally.set_think_time(bots[0], Duration::from_millis(5), 2);
    let (summary, mut csv) = (tally.summary(), Vec::new());
    assert!(!summary.to_string().contains('\x1b'));
    summary.write_standings(&mut csv).unwrap();
    let csv = String::from_utf8(csv).unwrap();
    assert!(csv.contains("\n,'=1+1,1,1,") && csv.contains(",retired,2.5,\n"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_results_give_finite_figures_and_open_intervals(
        games in prop::collection::vec((prop::collection::vec(0..6_usize, 2..5), 1..16_u32), 0..12),
        disqualified in 0..12_usize,
    ) {
        let mut tally = tally_of(12);
        tally.disqualify(disqualified);
        for (bots, winners) in &games {
            let winners = (winners % (1 << bots.len())).max(1);
            let share = |seat| f64::from(winners >> seat & 1) / f64::from(winners.count_ones());
            let scores: Vec<_> = (0..bots.len()).map(share).collect();
            tally.add(&Row { deal: Some(0), bots, scores: &scores, ..Row::default() });
        }
        let summary = tally.tested_summary(&Sprt::default());
        for line in &summary.standings {
            prop_assert!(is_honest(line.score) && is_honest(line.elo), "{line:?}");
        }
        for pairing in &summary.pairings {
            let intervals = [pairing.score, pairing.elo, pairing.nelo];
            prop_assert!(intervals.into_iter().all(is_honest), "{pairing:?}");
            prop_assert!((pairing.los + pairing.test.unwrap().0).is_finite());
        }
    }
}
