//! Who meets whom in a Swiss tournament.

use std::collections::HashMap;

use crate::support::Scratch;

#[test]
fn where_all_can_meet_an_equal_they_do() {
    let bots: String = (1..=12)
        .map(|n| format!("builtin:random:name=r{n} "))
        .collect();
    let line = format!("run {bots} --game ur --games 2 --format swiss --seed 7 --json");
    let result = Scratch::new().arena(&line).json();
    let (mut points, mut met) = (HashMap::<&str, f64>::new(), Vec::new());
    for round in result["rounds"].as_array().unwrap() {
        let matches = round["matches"].as_array().unwrap();
        let sides = |index: usize| ["a", "b"].map(|side| matches[index][side].as_str().unwrap());
        let pairs: Vec<_> = (0..matches.len()).map(sides).collect();
        let gap = |[a, b]: [&str; 2]| {
            let [a, b] = [a, b].map(|bot| points.get(bot).copied().unwrap_or(0.0));
            (a - b).powi(2)
        };
        let played: f64 = pairs.iter().copied().map(gap).sum();
        assert_eq!(played, least(&pairs.concat(), &met, &gap), "{round}");
        for (each, [a, b]) in matches.iter().zip(pairs) {
            let won = each["winner"].as_str().map_or(0.5, |w| f64::from(w == a));
            *points.entry(a).or_default() += won;
            *points.entry(b).or_default() += 1.0 - won;
            met.extend([[a, b], [b, a]]);
        }
    }
    assert_eq!(met.len(), 4 * 12);
}

/// The least sum of gaps among all ways to pair these bots.
fn least(bots: &[&str], met: &[[&str; 2]], gap: &dyn Fn([&str; 2]) -> f64) -> f64 {
    let Some((&a, others)) = bots.split_first() else {
        return 0.0;
    };
    let with = |&b: &&str| {
        let rest: Vec<_> = others.iter().copied().filter(|&c| c != b).collect();
        gap([a, b]) + least(&rest, met, gap)
    };
    let allowed = others.iter().filter(|&&b| !met.contains(&[a, b]));
    allowed.map(with).fold(f64::INFINITY, f64::min)
}
