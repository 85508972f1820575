//! Luck has a mean of zero and adjusted scores have honest errors, however poor the judge.

use std::process::Command;

use arena_core::deal::Deals;
use arena_core::end::FaultKind;
use arena_core::record::GameRecord;
use arena_core::retrace::retrace;
use arena_core::rules::{Rules, Step};
use arena_engine::judge::{Judge, one_bot};
use arena_run::Run;
use arena_seat::{Hosting, Isolation};
use arena_stats::LuckSums;
use games::backgammon::Backgammon;
use games::dominoes::Dominoes;
use games::ur::Ur;
use games::{Game, Options};

use crate::support::{Ran, Scratch, repository};

/// Builds `bad.so`, whose win chances are noise with a slant.
pub fn build_bad_judge(dir: &Scratch, game: &str) -> String {
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "-O1", &format!("-DGAME={game}"), "-I"]);
    cc.arg(repository().join("bot-api/include"));
    cc.arg(repository().join("arena/tests/fixtures/bad_judge.c"));
    Ran::from(cc.arg("-o").arg(dir.path("bad.so"))).ok();
    dir.path("bad.so").to_str().unwrap().to_owned()
}

fn judge<G: Game>(start: &G, bot: &str) -> Judge<G> {
    let hosting = Hosting {
        isolation: Isolation::InProcess,
        program: env!("CARGO_BIN_EXE_arena").into(),
    };
    Judge::new(start, Some(&one_bot(bot).unwrap()), &hosting).unwrap()
}

/// The luck of each possible first roll from `start`, weighted by its probability.
fn weighted_luck_of_rolls<G: Game>(start: &G, judge: &Judge<G>) -> Vec<f64> {
    let rules = Rules {
        start: start.clone(),
        deals: Deals::new("1"),
        opening_moves: 0,
    };
    // A game that is forfeited at its first turn holds one roll and nothing else.
    let mut record = GameRecord::unplayed(2);
    record.turns = 1;
    record.forfeit(1, FaultKind::Crash);
    let first_roll = |deal| {
        let mut first = None;
        let follow = |_: &G, step| match step {
            Step::Chance { chance, .. } => first = Some(chance),
            _ => {}
        };
        retrace(&rules, deal, &record, follow).unwrap();
        first
    };
    let mut weighted = Vec::new();
    start.for_each_chance(|roll, probability| {
        let deal = (0..).find(|&deal| first_roll(deal) == Some(roll)).unwrap();
        weighted.push(probability * judge.session().luck(&rules, deal, &record).unwrap()[0]);
    });
    weighted
}

#[test]
fn the_luck_of_all_rolls_adds_up_to_zero_whoever_judges() {
    let dir = Scratch::new();
    let start = Backgammon::new(&Options::default()).unwrap();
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
#[expect(dead_code, reason = "some fields are only printed")]
struct Simulation {
    samples: usize,
    /// The share of the samples whose 95 % interval holds the true score.
    coverage: f64,
    /// The variance of the raw scores over that of the adjusted ones.
    variance_cut: f64,
    /// The first seat's mean luck, in standard errors. Mirror games do not cancel this.
    luck_bias: f64,
}

/// Plays `simple` against `random`, and reviews `samples` stretches of `games` games apart.
fn simulate<G: Game>(
    dir: &Scratch,
    flags: &str,
    bot: &str,
    samples: usize,
    games: usize,
) -> Simulation {
    let play = |seed: u32, games: usize| {
        let bots = "builtin:simple builtin:random";
        let flags = format!("{flags} --seed {seed} --games {games} --out run{seed} --json");
        let played = dir.arena(&format!("run {bots} {flags}")).json();
        played["pairings"][0]["score"].as_f64().unwrap()
    };
    let truth = play(2, 40_000);
    play(1, samples * games);

    let run = Run::open(&dir.path("run1")).unwrap();
    let (rules, mut stored) = (run.manifest.rules::<G>().unwrap(), run.games().unwrap());
    let next = || {
        Some(
            stored
                .read()
                .unwrap()
                .map(|(game, record)| (game.clone(), record.clone()))?,
        )
    };
    let played: Vec<_> = std::iter::from_fn(next).collect();
    let luck = judge(&rules.start, bot).map(&played, |session, (game, record)| {
        session.luck(&rules, game.deal, record)
    });
    let luck = luck.unwrap();

    let (mut covered, mut raw, mut adjusted) = (0, 0.0, 0.0);
    for (played, luck) in played.chunks(games).zip(luck.chunks(games)) {
        let mut sums = LuckSums::default();
        for ((game, record), luck) in played.iter().zip(luck) {
            let seat = game.bots.iter().position(|&bot| bot == 0).unwrap();
            sums.add(game.deal, record.score(seat), luck[seat]);
        }
        let scores = sums.scores();
        covered += u32::from((scores.adjusted_score - truth).abs() <= 1.96 * scores.adjusted_error);
        raw += (scores.score - truth).powi(2);
        adjusted += (scores.adjusted_score - truth).powi(2);
    }
    let by_deal = luck.chunks(2).map(|pair| pair[0][0] + pair[1][0]);
    let simulation = Simulation {
        samples,
        coverage: f64::from(covered) / samples as f64,
        variance_cut: raw / adjusted,
        luck_bias: by_deal.clone().sum::<f64>()
            / by_deal.map(|luck| luck * luck).sum::<f64>().sqrt(),
    };
    println!("{flags}, judged by {bot}: {simulation:.3?}");
    // Two and a half standard errors of the simulation itself.
    let margin = 2.5 * (0.95 * 0.05 / samples as f64).sqrt();
    assert!(simulation.coverage > 0.95 - margin, "{simulation:?}");
    assert!(simulation.luck_bias.abs() < 3.0, "{simulation:?}");
    simulation
}

/// `ARENA_SAMPLES=2000` gives closer figures.
fn samples(usual: usize) -> usize {
    std::env::var("ARENA_SAMPLES").map_or(usual, |text| text.parse().unwrap())
}

const UR: &str = "--game ur --set pieces=2";

#[test]
fn adjusted_intervals_cover_the_true_score_with_a_fair_judge() {
    let judge = "builtin:expectimax:depth=1";
    let simulation = simulate::<Ur>(&Scratch::new(), UR, judge, samples(100), 60);
    assert!(simulation.variance_cut > 1.5, "{simulation:?}");
}

#[test]
fn adjusted_intervals_cover_the_true_score_with_a_bad_judge() {
    let dir = Scratch::new();
    let simulation = simulate::<Ur>(&dir, UR, &build_bad_judge(&dir, "ur"), samples(100), 60);
    assert!(
        (0.85..1.15).contains(&simulation.variance_cut),
        "{simulation:?}"
    );
}

#[test]
fn adjusted_intervals_cover_the_true_score_with_hidden_hands() {
    let (dir, flags) = (
        Scratch::new(),
        "--game dominoes --set max-pip=3 --set hand=3",
    );
    simulate::<Dominoes>(
        &dir,
        flags,
        &build_bad_judge(&dir, "dominoes"),
        samples(40),
        60,
    );
}
