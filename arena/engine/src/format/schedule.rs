//! Chooses who meets whom.

use games::Random;

/// The tables of `seats` among `bots` bots, numbered from 0. With a `gauntlet`, every table has that bot.
pub fn tables(
    bots: usize,
    seats: usize,
    gauntlet: Option<usize>,
    rng: &mut impl Random,
) -> Vec<Vec<usize>> {
    let Some(runner) = gauntlet else {
        return balanced(bots, seats, rng);
    };
    let others = balanced(bots - 1, seats - 1, rng).into_iter();
    let with_runner = |table: Vec<usize>| {
        let others = table
            .into_iter()
            .map(|bot| bot + usize::from(bot >= runner));
        [runner].into_iter().chain(others).collect()
    };
    others.map(with_runner).collect()
}

/// Every bot sits at as many tables, and every two bots meet. That is every subset while there are
/// no more subsets than pairs of bots, and a cyclic design beyond.
fn balanced(bots: usize, seats: usize, rng: &mut impl Random) -> Vec<Vec<usize>> {
    if plays_every_table(bots, seats) {
        subsets(bots, seats)
    } else {
        cyclic(bots, seats, rng)
    }
}

pub fn plays_every_table(bots: usize, seats: usize) -> bool {
    seats.min(bots - seats) <= 2
}

/// In dictionary order.
fn subsets(bots: usize, seats: usize) -> Vec<Vec<usize>> {
    let (mut all, mut subset): (_, Vec<usize>) = (Vec::new(), (0..seats).collect());
    loop {
        all.push(subset.clone());
        let Some(seat) = (0..seats).rfind(|&seat| subset[seat] < bots - seats + seat) else {
            return all;
        };
        let next = subset[seat] + 1;
        subset[seat..]
            .iter_mut()
            .zip(next..)
            .for_each(|(bot, next)| *bot = next);
    }
}

/// With the bots in a ring, a round is one table and its every shift. Each round's table is the
/// candidate whose distances round the ring have been used least, so pairs meet about equally often.
fn cyclic(bots: usize, seats: usize, rng: &mut impl Random) -> Vec<Vec<usize>> {
    const CANDIDATES: usize = 200;
    let meetings_after = |before: &[u32], table: &[usize]| {
        let mut meetings = before.to_vec();
        for (&a, &b) in table.iter().flat_map(|a| table.iter().map(move |b| (a, b))) {
            meetings[(bots + a - b) % bots] += u32::from(a != b);
        }
        meetings
    };
    let unevenness = |meetings: &[u32]| meetings.iter().map(|count| count * count).sum::<u32>();

    let (mut tables, mut meetings) = (Vec::new(), vec![0; bots]);
    let mut ring: Vec<usize> = (0..bots).collect();
    while let Some(unmet) = (1..bots).find(|&distance| meetings[distance] == 0) {
        let candidates = (0..CANDIDATES).map(|_| {
            rng.shuffle(&mut ring);
            let others = ring.iter().copied().filter(|&bot| bot != 0 && bot != unmet);
            [0, unmet]
                .into_iter()
                .chain(others)
                .take(seats)
                .collect::<Vec<_>>()
        });
        let base = candidates.min_by_key(|table| unevenness(&meetings_after(&meetings, table)));
        let mut base = base.expect("there are candidates");
        rng.shuffle(&mut base);
        meetings = meetings_after(&meetings, &base);
        tables.extend((0..bots).map(|shift| base.iter().map(|bot| (bot + shift) % bots).collect()));
    }
    // A table that is its own shift appears more than once, and would replay the same deals.
    let mut seen = std::collections::HashSet::new();
    tables.retain(|table: &Vec<usize>| seen.insert(sorted(table)));
    tables
}

/// The same for every order of a table's bots.
pub fn sorted(bots: &[usize]) -> Vec<usize> {
    let mut bots = bots.to_vec();
    bots.sort_unstable();
    bots
}

#[cfg(test)]
mod tests {
    use games::Rng;

    use super::*;

    #[test]
    fn every_bot_sits_equally_often_and_meets_every_other() {
        for (bots, seats) in [
            (2, 2),
            (5, 2),
            (4, 4),
            (5, 3),
            (6, 3),
            (8, 4),
            (12, 6),
            (40, 4),
        ] {
            let tables = tables(bots, seats, None, &mut Rng::from_number(1));
            assert!(
                tables.len() <= bots * bots / 2,
                "{bots} bots, {seats} seats"
            );
            let together = |a, b| {
                tables
                    .iter()
                    .filter(|t| t.contains(&a) && t.contains(&b))
                    .count()
            };
            for a in 0..bots {
                assert_eq!(together(a, a) * bots, tables.len() * seats);
                assert!((0..bots).all(|b| together(a, b) > 0));
            }
        }
    }

    #[test]
    fn a_gauntlet_is_at_every_table() {
        let rng = &mut Rng::from_number(1);
        assert_eq!(tables(4, 2, Some(1), rng), [[1, 0], [1, 2], [1, 3]]);
        assert_eq!(
            tables(4, 3, Some(3), rng),
            [[3, 0, 1], [3, 0, 2], [3, 1, 2]]
        );
    }
}
