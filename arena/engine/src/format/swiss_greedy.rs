//! Swiss pairings from the top down, for a stored run whose method is
//! [`Greedy`](arena_core::format::SwissMethod::Greedy). Its rounds must come out as they were played.

/// The most pairs that the search tries. Only when nearly all bots have met does it need many.
const MAX_TRIES: u32 = 1_000_000;

/// Pairs the bots, which are numbered by seed and have these points. `None` stands for a bye, and
/// `have_met` is asked about that too. There are no pairs if every way would repeat a match.
pub fn next_round(
    points: &[f64],
    have_met: impl Fn(usize, Option<usize>) -> bool,
) -> Vec<(usize, Option<usize>)> {
    let mut ranking: Vec<usize> = (0..points.len()).collect();
    ranking.sort_by(|&a, &b| points[b].total_cmp(&points[a]));
    let mut search = Search {
        points,
        have_met,
        pairs: Vec::new(),
        tries: 0,
    };
    if ranking.len().is_multiple_of(2) {
        search.pair(&ranking);
        return search.pairs;
    }
    // The bye goes to the lowest bot that has had none, and that leaves the others a way to pair.
    for (place, &bot) in ranking.iter().enumerate().rev() {
        if !(search.have_met)(bot, None) && search.pair(&without(&ranking, place)) {
            search.pairs.push((bot, None));
            break;
        }
    }
    search.pairs
}

struct Search<'a, F> {
    points: &'a [f64],
    have_met: F,
    pairs: Vec<(usize, Option<usize>)>,
    tries: u32,
}

impl<F: Fn(usize, Option<usize>) -> bool> Search<'_, F> {
    /// Pairs all of these bots, which are ranked best first, or else none of them.
    fn pair(&mut self, ranking: &[usize]) -> bool {
        let Some((&top, others)) = ranking.split_first() else {
            return true;
        };
        // The top bot tries the lowest with its own points first, and then those with fewer.
        let level = others
            .iter()
            .take_while(|&&bot| self.points[bot] == self.points[top])
            .count();
        for place in (0..level).rev().chain(level..others.len()) {
            if self.tries == MAX_TRIES || (self.have_met)(top, Some(others[place])) {
                continue;
            }
            self.tries += 1;
            self.pairs.push((top, Some(others[place])));
            if self.pair(&without(others, place)) {
                return true;
            }
            self.pairs.pop();
        }
        false
    }
}

fn without(bots: &[usize], place: usize) -> Vec<usize> {
    [&bots[..place], &bots[place + 1..]].concat()
}
