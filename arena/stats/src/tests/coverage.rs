//! A 95 % interval holds the truth about 95 times in 100.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{duel, mirrored, tally_of};
use crate::estimate::expected_score;
use crate::{Interval, Row, Summary, Tally};

/// How often intervals held the truth.
#[derive(Default)]
struct Coverage {
    held: u32,
    tried: u32,
}

impl Coverage {
    fn check(&mut self, interval: Interval, truth: f64) {
        self.held += u32::from((interval.low..=interval.high).contains(&truth));
        self.tried += 1;
    }

    #[track_caller]
    fn assert_about_95(&self, what: &str) {
        let share = 100.0 * f64::from(self.held) / f64::from(self.tried);
        println!("{what}: {share:.1} % of {}", self.tried);
        assert!((92.5..=98.0).contains(&share), "{what}: {share} %");
    }
}

/// Checks every interval of many tournaments among bots with these ratings, whose mean is zero.
/// `win_rate` gives a bot's true one.
fn simulate(
    elos: &[f64],
    tournaments: u32,
    win_rate: impl Fn(usize) -> f64,
    play: impl Fn(&mut Tally, &mut ChaCha8Rng),
) {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let [mut ratings, mut win_rates, mut leads] = <[Coverage; 3]>::default();
    let number = |name: &str| name.parse::<usize>().unwrap();
    for _ in 0..tournaments {
        let mut tally = tally_of(elos.len());
        play(&mut tally, &mut rng);
        let Summary {
            standings,
            pairings,
            ..
        } = tally.summary();
        for line in standings {
            ratings.check(line.elo, elos[number(&line.bot)]);
            win_rates.check(line.score, win_rate(number(&line.bot)));
        }
        for pairing in pairings {
            leads.check(
                pairing.elo,
                elos[number(&pairing.a)] - elos[number(&pairing.b)],
            );
        }
    }
    ratings.assert_about_95("ratings");
    win_rates.assert_about_95("win rates");
    leads.assert_about_95("pairings");
}

/// A round robin. `play` adds one deal of all pairings, given the first bot's expected score.
fn round_robin(
    elos: &[f64],
    (tournaments, deals): (u32, u64),
    play: impl Fn(&mut Tally, &mut ChaCha8Rng, u64, &[([usize; 2], f64)]),
) {
    let bots = || 0..elos.len();
    let chance = |a: usize, b: usize| expected_score(elos[a] - elos[b]);
    let pairings = bots().flat_map(|b| (0..b).map(move |a| ([a, b], chance(a, b))));
    let pairings: Vec<_> = pairings.collect();
    let win_rate = |a| (bots().map(|b| chance(a, b)).sum::<f64>() - 0.5) / (elos.len() - 1) as f64;
    simulate(elos, tournaments, win_rate, |tally, rng| {
        (0..deals).for_each(|deal| play(tally, rng, deal, &pairings));
    });
}

fn single_games(tally: &mut Tally, rng: &mut ChaCha8Rng, _: u64, pairings: &[([usize; 2], f64)]) {
    for &(bots, chance) in pairings {
        duel(tally, None, bots, rng.random_bool(chance).into());
    }
}

#[test]
fn intervals_cover_the_truth_in_single_games() {
    round_robin(&[-150.0, 30.0, 120.0], (400, 100), single_games);
}

#[test]
fn intervals_cover_the_truth_in_a_short_match() {
    round_robin(&[-40.0, 40.0], (1000, 20), single_games);
}

#[test]
fn intervals_cover_the_truth_in_a_lopsided_match() {
    round_robin(&[-300.0, 300.0], (600, 200), single_games);
}

/// The seat with the better dice mostly wins both games, so a pair varies far less than two games.
#[test]
fn intervals_cover_the_truth_when_mirror_games_cancel_luck() {
    round_robin(&[-50.0, 50.0], (600, 120), |tally, rng, deal, pairings| {
        let ((bots, chance), dice) = (pairings[0], rng.random::<f64>());
        let scores = [dice < chance, 1.0 - dice < chance].map(f64::from);
        mirrored(tally, deal, bots, scores);
    });
}

/// The worst case: a deal suits bot 0 alike in both games of all its pairings, as it does when its
/// opponents play much the same way.
#[test]
fn intervals_cover_the_truth_when_pairings_share_their_luck() {
    let elos = [60.0, -15.0, -15.0, -15.0, -15.0];
    round_robin(&elos, (250, 70), |tally, rng, deal, pairings| {
        let shared = rng.random::<f64>();
        for &(bots, chance) in pairings {
            let dice = if bots[0] == 0 { shared } else { rng.random() };
            mirrored(tally, deal, bots, [f64::from(dice < chance); 2]);
        }
    });
}

#[test]
fn intervals_cover_the_truth_at_tables_of_three() {
    let elos = [-100.0, -20.0, 40.0, 80.0];
    let tables = [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]];
    let odds = |bot: usize| 10_f64.powf(elos[bot] / 400.0);
    let share = |bot, table: &[usize; 3]| odds(bot) / table.map(odds).iter().sum::<f64>();
    let win_rate = |bot| {
        let own = tables.iter().filter(|table| table.contains(&bot));
        own.map(|table| share(bot, table)).sum::<f64>() / 3.0
    };
    simulate(&elos, 250, win_rate, |tally, rng| {
        for (deal, mut bots) in (0..40).flat_map(|deal| tables.map(|table| (deal, table))) {
            let dice = rng.random::<f64>();
            for _ in 0..3 {
                bots.rotate_left(1);
                let [first, second, _] = bots.map(|bot| share(bot, &bots));
                let winner = usize::from(dice > first) + usize::from(dice > first + second);
                tally.add(&Row {
                    deal: Some(deal),
                    bots: &bots,
                    scores: &[0, 1, 2].map(|seat| f64::from(seat == winner)),
                    ..Row::default()
                });
            }
        }
    });
}

#[test]
fn the_seat_interval_covers_the_truth_when_the_deal_decides_every_game() {
    let (mut rng, mut coverage) = (ChaCha8Rng::seed_from_u64(1), Coverage::default());
    for _ in 0..400 {
        let mut tally = tally_of(3);
        for deal in 0..60 {
            let first = f64::from(rng.random_bool(0.55));
            for bots in [[0, 1], [0, 2]] {
                mirrored(&mut tally, deal, bots, [first, 1.0 - first]);
            }
        }
        coverage.check(tally.summary().seats[0].score, 0.55);
    }
    coverage.assert_about_95("seats");
}
