//! The pairings of a Swiss round: bots with equal points meet, and no two meet twice.

use mwmatching::{Matching, SENTINEL};

/// The seeding counts a pair as out of place by at most this much.
const MAX_OUT_OF_PLACE: usize = 7;

/// Pairs the bots, which are numbered by seed and have these points, so that the squares of the gaps
/// in points add up to the least. `None` stands for a bye, and `have_met` is asked about that too.
/// There are no pairs if every way would repeat a match.
pub fn next_round(
    points: &[f64],
    have_met: impl Fn(usize, Option<usize>) -> bool,
) -> Vec<(usize, Option<usize>)> {
    let mut ranking: Vec<usize> = (0..points.len()).collect();
    ranking.sort_by(|&a, &b| points[b].total_cmp(&points[a]));
    let field = Field {
        points: ranking.iter().map(|&bot| points[bot]).collect(),
    };
    let places = 0..ranking.len();
    let pairs = places.clone().flat_map(|b| (0..b).map(move |a| (a, b)));
    let allowed = pairs.filter(|&(a, b)| !have_met(ranking[a], Some(ranking[b])));
    let costs: Vec<_> = allowed.map(|(a, b)| (a, b, field.cost(a, b))).collect();

    // The bye is one more place to be paired with.
    let bye = ranking.len();
    let mates = if ranking.len().is_multiple_of(2) {
        cheapest_matching(costs, ranking.len())
    } else {
        // It goes to a bot with the fewest points that has had none, if the others can then pair.
        let may_rest: Vec<_> = places.filter(|&a| !have_met(ranking[a], None)).collect();
        let levels = may_rest.chunk_by(|&a, &b| field.points[a] == field.points[b]);
        levels.rev().find_map(|level| {
            let rests = level.iter().rev().enumerate();
            let rests = rests.map(|(above, &a)| (a, bye, above.min(MAX_OUT_OF_PLACE)));
            cheapest_matching(costs.iter().copied().chain(rests).collect(), bye + 1)
        })
    };
    let mates = mates.into_iter().flatten().enumerate();
    let mut pairs: Vec<_> = mates.filter(|(a, b)| a < b).collect();
    pairs.sort_by_key(|&(_, b)| b == bye);
    let bots = |(a, b): (usize, usize)| (ranking[a], ranking.get(b).copied());
    pairs.into_iter().map(bots).collect()
}

/// The points of the bots, best first.
struct Field {
    points: Vec<f64>,
}

impl Field {
    /// Of pairing two places, of which `a` is the higher. The gap in points outweighs all seeding.
    fn cost(&self, a: usize, b: usize) -> usize {
        let bots = self.points.len();
        let half_points = (2.0 * (self.points[a] - self.points[b])) as usize;
        let all_seeding = MAX_OUT_OF_PLACE * bots.div_ceil(2) + 1;
        // The matching's sums are of 32 bits. Among 500 bots, gaps of over 12 points count alike.
        let most = ((1 << 29) / bots / all_seeding).max(1);
        half_points.pow(2).min(most) * all_seeding + self.out_of_place(a, b).min(MAX_OUT_OF_PLACE)
    }

    /// Among equals the best seed should meet the worst. The one that is left over should be the
    /// middle one, and should meet the best of those below.
    fn out_of_place(&self, a: usize, b: usize) -> usize {
        let first = |of: usize| self.points.partition_point(|&p| p > self.points[of]);
        let end = self.points.partition_point(|&p| p >= self.points[a]);
        let rests = end == self.points.len() && !end.is_multiple_of(2) && end > first(a) + 1;
        let middle_twice = first(a) + end - 1 - usize::from(rests);
        if b < end {
            (a + b).abs_diff(middle_twice)
        } else {
            (2 * a).abs_diff(middle_twice) + b - first(b)
        }
    }
}

/// Each place's mate, if all can have one.
fn cheapest_matching(costs: Vec<(usize, usize, usize)>, places: usize) -> Option<Vec<usize>> {
    let dearest = costs.iter().map(|&(_, _, cost)| cost).max()?;
    let weighted = |(a, b, cost): (usize, usize, usize)| (a, b, (dearest + 1 - cost) as i32);
    let edges = costs.into_iter().map(weighted).collect();
    let mates = Matching::new(edges).max_cardinality().solve();
    (mates.len() == places && !mates.contains(&SENTINEL)).then_some(mates)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use games::{Random, Rng};

    use super::*;

    type Met = HashSet<(usize, Option<usize>)>;

    #[test]
    fn the_best_seed_meets_the_worst_and_the_last_gets_the_bye() {
        assert_eq!(
            next_round(&[0.0; 5], |_, _| false),
            [(0, Some(3)), (1, Some(2)), (4, None)]
        );
    }

    /// The points of the bot with the bye, and the sum of the squared gaps.
    fn badness(points: &[f64], (a, b): (usize, Option<usize>)) -> [f64; 2] {
        b.map_or([points[a], 0.0], |b| [0.0, (points[a] - points[b]).powi(2)])
    }

    fn add([a, b]: [f64; 2], [c, d]: [f64; 2]) -> [f64; 2] {
        [a + c, b + d]
    }

    /// The least badness of all ways to pair these.
    fn by_brute_force(points: &[f64], left: &[Option<usize>], met: &Met) -> Option<[f64; 2]> {
        let Some((&Some(a), others)) = left.split_first() else {
            return Some([0.0; 2]);
        };
        let ways = others.iter().filter(|&&b| !met.contains(&(a, b)));
        let ways = ways.filter_map(|&b| {
            let rest: Vec<_> = others.iter().copied().filter(|&c| c != b).collect();
            let rest = by_brute_force(points, &rest, met)?;
            Some(add(badness(points, (a, b)), rest))
        });
        ways.min_by(|a, b| a.partial_cmp(b).unwrap())
    }

    /// Plays rounds with random results, and shows each to `check` first.
    fn play(
        bots: usize,
        rounds: usize,
        rng: &mut Rng,
        check: impl Fn(&[f64], &Met, &[(usize, Option<usize>)]),
    ) {
        let (mut points, mut met) = (vec![0.0; bots], Met::new());
        for _ in 0..rounds {
            let round = next_round(&points, |a, b| met.contains(&(a, b)));
            check(&points, &met, &round);
            for (a, b) in round {
                assert!(met.insert((a, b)) && b.is_none_or(|b| met.insert((b, Some(a)))));
                let won = b.map_or(1.0, |_| [0.0, 0.5, 1.0, 1.0][rng.bits(2) as usize]);
                points[a] += won;
                b.into_iter().for_each(|b| points[b] += 1.0 - won);
            }
        }
    }

    #[test]
    fn no_other_pairing_has_a_lower_bye_or_closer_matches() {
        let mut rng = Rng::from_number(1);
        for bots in (2..=10).cycle().take(180) {
            play(bots, bots, &mut rng, |points, met, round| {
                let bye = (bots % 2 == 1).then_some(None);
                let all: Vec<_> = (0..bots).map(Some).chain(bye).collect();
                let found = round.iter().map(|&pair| badness(points, pair)).reduce(add);
                assert_eq!(found, by_brute_force(points, &all, met));
            });
        }
    }

    #[test]
    fn in_a_large_field_everyone_plays_and_nothing_repeats() {
        let mut rng = Rng::from_number(1);
        for (bots, rounds) in [(23, 12), (40, 20), (41, 21), (151, 8)] {
            play(bots, rounds, &mut rng, |_, _, round| {
                let playing = round.iter().flat_map(|&(a, b)| [Some(a), b]).flatten();
                let playing: HashSet<_> = playing.collect();
                assert_eq!((playing.len(), round.len()), (bots, bots.div_ceil(2)));
            });
        }
    }
}
