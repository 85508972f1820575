//! Which bots can be compared at all.

use crate::table::TableSums;

/// Two ways to sort the bots into sets. Each set is named by its lowest bot.
#[derive(Clone, Debug)]
pub struct Graph {
    /// A group's bots are linked by games, directly or through other bots.
    pub group: Vec<usize>,
    /// A tier's bots have each scored against the others, directly or through other bots. Only
    /// within a tier do the games alone set a finite gap between two ratings.
    pub tier: Vec<usize>,
    /// By group.
    anchors: Vec<Vec<usize>>,
}

impl Graph {
    pub fn new(bots: usize, tables: &[&TableSums]) -> Self {
        let group = components(bots, tables, |_| true);
        let tier = components(bots, tables, |score| score > 0.0);
        let mut members = vec![Vec::new(); bots];
        (0..bots).for_each(|bot| members[group[bot]].push(bot));
        let anchors = members.into_iter().map(|bots| largest_tier(bots, &tier));
        Self {
            anchors: anchors.collect(),
            group,
            tier,
        }
    }

    pub fn spans_tiers(&self, table: &TableSums) -> bool {
        let first = self.tier[table.members[0].bot];
        table.bots().any(|bot| self.tier[bot] != first)
    }

    /// The bots whose mean rating is a group's zero: its largest tier, so that a bot that lost
    /// every game does not blur the others. If each bot is a tier, the whole group.
    pub fn anchors(&self, group: usize) -> &[usize] {
        &self.anchors[group]
    }
}

fn largest_tier(mut bots: Vec<usize>, tier: &[usize]) -> Vec<usize> {
    bots.sort_by_key(|&bot| tier[bot]);
    let tiers = bots.chunk_by(|&a, &b| tier[a] == tier[b]);
    match tiers.rev().max_by_key(|tier| tier.len()) {
        Some(largest) if largest.len() > 1 => largest.to_vec(),
        _ => bots,
    }
}

/// For each bot, the lowest bot that it both reaches and is reached by. A bot whose score at a
/// table `links` reaches the others there. This is Kosaraju's algorithm.
fn components(bots: usize, tables: &[&TableSums], links: impl Fn(f64) -> bool) -> Vec<usize> {
    let (mut onward, mut backward) = (vec![Vec::new(); bots], vec![Vec::new(); bots]);
    for table in tables {
        for member in table.members.iter().filter(|member| links(member.score)) {
            for other in table.bots().filter(|&other| other != member.bot) {
                onward[member.bot].push(other);
                backward[other].push(member.bot);
            }
        }
    }
    let mut seen = vec![false; bots];
    let finished = (0..bots).flat_map(|bot| explore(bot, &mut onward, &mut seen));
    let finished: Vec<_> = finished.collect();
    seen.fill(false);
    let mut lowest = vec![0; bots];
    for bot in finished.into_iter().rev() {
        let component = explore(bot, &mut backward, &mut seen);
        let name = component.iter().copied().fold(bot, usize::min);
        component.into_iter().for_each(|bot| lowest[bot] = name);
    }
    lowest
}

/// The bots not yet seen that `start` reaches, in the order in which a search in depth leaves them.
/// It uses up the arrows that it follows.
fn explore(start: usize, arrows: &mut [Vec<usize>], seen: &mut [bool]) -> Vec<usize> {
    let mut is_new = |bot: usize| !std::mem::replace(&mut seen[bot], true);
    let mut path = Vec::from_iter(is_new(start).then_some(start));
    let mut finished = Vec::new();
    while let Some(&bot) = path.last() {
        match arrows[bot].pop() {
            Some(next) => path.extend(is_new(next).then_some(next)),
            None => finished.extend(path.pop()),
        }
    }
    finished
}
