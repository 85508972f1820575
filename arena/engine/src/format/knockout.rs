//! The bracket of a knockout. Bots are numbered by seed, the best first.

/// The first round, in the order of the bracket. The best seeds get the byes, and the two best can
/// meet only in the final.
pub fn first_round(bots: usize) -> Vec<(usize, Option<usize>)> {
    let mut order = vec![0];
    while order.len() < bots {
        let last = 2 * order.len() - 1;
        order = order
            .into_iter()
            .flat_map(|seed| [seed, last - seed])
            .collect();
    }
    let pair = |two: &[usize]| (two[0], Some(two[1]).filter(|&seed| seed < bots));
    order.chunks(2).map(pair).collect()
}

/// The round after one with these winners, with the better seed of each match first. There is none
/// after the final.
pub fn next_round(winners: &[usize]) -> Vec<(usize, Option<usize>)> {
    let pair = |&[a, b]: &[usize; 2]| (a.min(b), Some(a.max(b)));
    winners.as_chunks().0.iter().map(pair).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_seeds_get_the_byes() {
        assert_eq!(first_round(2), [(0, Some(1))]);
        assert_eq!(
            first_round(6),
            [(0, None), (3, Some(4)), (1, None), (2, Some(5))]
        );
    }

    #[test]
    fn if_the_better_seed_always_wins_each_round_holds_the_best_seeds() {
        for bots in 2..=70 {
            let mut round = first_round(bots);
            while !round.is_empty() {
                let winners: Vec<usize> = round.iter().map(|&(better, _)| better).collect();
                assert!(
                    winners.iter().all(|&seed| seed < winners.len()),
                    "{bots} bots"
                );
                round = next_round(&winners);
            }
        }
    }
}
