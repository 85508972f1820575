//! Luck has a mean of zero and adjusted scores have honest errors, however poor the judge.

use std::process::Command;

use arena_core::end::FaultKind;
use arena_core::record::GameRecord;
use arena_core::retrace::retrace;
use arena_core::rules::{Rules, Step};
use arena_engine::judge::{Judge, one_bot};
use arena_run::Run;
use arena_seat::{Hosting, Isolation};
use arena_stats::LuckSums;
use game_api::position::Position;
use games::backgammon::Backgammon;
use games::{Game, Options, Random, Rng};

use crate::support::{Ran, Scratch, repository};

/// Builds `bad.so`, whose win chances are noise with a slant.
pub fn build_bad_judge(dir: &Scratch, game: &str) -> String {
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "-O1", &format!("-DGAME={game}"), "-I"]);
    cc.arg(repository().join("bot-api/include"));
    cc.arg(repository().join("arena/cli/tests/fixtures/bad_judge.c"));
    Ran::from(cc.arg("-o").arg(dir.path("bad.so"))).ok();
    dir.path("bad.so").to_str().unwrap().to_owned()
}

fn judge(start: &Position, bot: &str) -> Judge {
    let hosting = Hosting {
        isolation: Isolation::InProcess,
        program: env!("CARGO_BIN_EXE_arena").into(),
    };
    Judge::new(start, Some(&one_bot(bot).unwrap()), &hosting).unwrap()
}

/// The luck of each possible first roll from `start`, weighted by its probability.
fn weighted_luck_of_rolls(start: &Position, judge: &Judge) -> Vec<f64> {
    let rules = Rules::without_opening(start.clone(), "1");
    // A game that is forfeited at its first turn holds one roll and nothing else.
    let mut record = GameRecord::unplayed(2);
    record.turns = 1;
    record.forfeit(1, FaultKind::Crash);
    let first_roll = |deal| {
        let mut first = None;
        let follow = |_: &Position, step| {
            if let Step::Chance { chance, .. } = step {
                first = Some(chance);
            }
        };
        retrace(&rules, deal, &record, follow).unwrap();
        first
    };
    let mut weighted = Vec::new();
    for (roll, probability) in start.chances() {
        let deal = (0..).find(|&deal| first_roll(deal) == Some(roll)).unwrap();
        weighted.push(probability * judge.session().luck(&rules, deal, &record).unwrap()[0]);
    }
    weighted
}

#[test]
fn the_luck_of_all_rolls_adds_up_to_zero_whoever_judges() {
    let dir = Scratch::new();
    let start = Position::of(Backgammon::new(&Options::default()).unwrap());
    // The opening; and for each seat, a checker on the bar against five points, with many passes.
    let positions = [
        "0,-2,0,0,0,0,5,0,3,0,0,0,-5,5,0,0,0,-3,0,-5,0,0,0,0,2,0,0,0,0/1",
        "0,2,2,2,2,2,0,0,0,0,0,0,-4,4,0,0,0,0,0,0,-2,-2,-2,-2,-2,1,-1,0,0/1",
        "0,2,2,2,2,2,0,0,0,0,0,0,-4,4,0,0,0,0,0,0,-2,-2,-2,-2,-2,1,-1,0,0/-1",
    ];
    for bot in [
        &*build_bad_judge(&dir, "backgammon"),
        "builtin:neural:plies=0",
    ] {
        let judge = judge(&start, bot);
        for position in positions {
            let weighted = weighted_luck_of_rolls(&start.with_position(position).unwrap(), &judge);
            assert!(
                weighted.iter().sum::<f64>().abs() < 1e-12,
                "{bot} {position}"
            );
            assert!(
                weighted.iter().any(|luck| luck.abs() > 1e-3),
                "{bot} {position}"
            );
        }
    }
}

/// What many small reviews of one pairing say of its true score.
#[derive(Debug)]
struct Simulation {
    /// The share of the reviews whose 95 % interval holds the true score, for each size of review.
    coverage: [f64; 2],
    /// The variance of the raw scores over that of the adjusted ones.
    variance_cut: f64,
    /// The mean luck of `simple` and of the first seat, in standard errors. Mirror games cancel a
    /// seat's bias in the first, but not in the second.
    luck_bias: [f64; 2],
}

const REVIEWS: u32 = 4000;
const DEALS_A_REVIEW: [u64; 2] = [50, 250];

/// Plays `simple` against `random` on many deals, which stand for all that there are, so that their
/// mean score is the true one. Each small review draws its deals from them at random.
fn simulate(dir: &Scratch, flags: &str, bot: &str, deals: u64) -> Simulation {
    let (bots, games) = ("builtin:simple builtin:random", 2 * deals);
    dir.arena(&format!(
        "run {bots} {flags} --seed 1 --games {games} --out run"
    ))
    .ok();
    let run = Run::open(&dir.path("run")).unwrap();
    let (rules, mut stored) = (run.manifest.rules().unwrap(), run.games().unwrap());
    let mut played = Vec::new();
    while let Some((game, record)) = stored.read().unwrap() {
        played.push((game.clone(), record.clone()));
    }
    // Of each game: the score and the luck of `simple`, and the luck of the first seat.
    let games = judge(&rules.start, bot).map(&played, |session, (game, record)| {
        let seat = game.bots.iter().position(|&bot| bot == 0).unwrap();
        let luck = session.luck(&rules, game.deal, record)?;
        Ok([record.score(seat), luck[seat], luck[0]])
    });
    let games = games.unwrap();
    let truth = games.iter().map(|[score, ..]| score).sum::<f64>() / games.len() as f64;
    let deals: Vec<_> = games.chunks(2).collect();

    // Luck averages to zero over all deals, but only nearly over these. The reviews get it centred,
    // and `luck_bias` checks that no more than chance is taken away.
    let mean_luck = games.iter().map(|[_, luck, _]| luck).sum::<f64>() / games.len() as f64;
    let bias = |column: usize| {
        let luck = deals
            .iter()
            .map(|games| games[0][column] + games[1][column]);
        luck.clone().sum::<f64>() / luck.map(|luck| luck * luck).sum::<f64>().sqrt()
    };

    let (mut rng, mut raw, mut adjusted) = (Rng::from_number(1), 0.0, 0.0);
    let coverage = DEALS_A_REVIEW.map(|size| {
        let mut covered = 0;
        for _ in 0..REVIEWS {
            let mut sums = LuckSums::default();
            for deal in 0..size {
                for &[score, luck, _] in *rng.pick(&deals).unwrap() {
                    sums.add(deal, score, luck - mean_luck);
                }
            }
            let scores = sums.scores();
            let miss = scores.adjusted_score - truth;
            covered += u32::from(miss.abs() <= 1.96 * scores.adjusted_error);
            raw += (scores.score - truth).powi(2);
            adjusted += miss.powi(2);
        }
        f64::from(covered) / f64::from(REVIEWS)
    });
    let simulation = Simulation {
        coverage,
        variance_cut: raw / adjusted,
        luck_bias: [bias(1), bias(2)],
    };
    println!("{flags}, judged by {bot}: {simulation:.3?}");
    assert!(
        simulation
            .coverage
            .iter()
            .all(|share| (0.93..0.97).contains(share)),
        "{simulation:?}"
    );
    assert!(
        simulation.luck_bias.iter().all(|bias| bias.abs() < 3.0),
        "{simulation:?}"
    );
    simulation
}

const UR: &str = "--game ur --set pieces=2";

#[test]
fn adjusted_intervals_cover_the_true_score_with_a_fair_judge() {
    let simulation = simulate(&Scratch::new(), UR, "builtin:expectimax:depth=1", 1500);
    assert!(simulation.variance_cut > 2.0, "{simulation:?}");
}

#[test]
fn adjusted_intervals_cover_the_true_score_with_a_bad_judge() {
    let dir = Scratch::new();
    let simulation = simulate(&dir, UR, &build_bad_judge(&dir, "ur"), 500);
    assert!(
        (0.9..1.1).contains(&simulation.variance_cut),
        "{simulation:?}"
    );
}

#[test]
fn adjusted_intervals_cover_the_true_score_with_hidden_hands() {
    let (dir, flags) = (
        Scratch::new(),
        "--game dominoes --set max-pip=3 --set hand=3",
    );
    simulate(&dir, flags, &build_bad_judge(&dir, "dominoes"), 300);
}
