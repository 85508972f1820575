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
}

impl Graph {
    pub fn new(bots: usize, tables: &[&TableSums]) -> Self {
        Self {
            group: components(bots, tables, |_| true),
            tier: components(bots, tables, |score| score > 0.0),
        }
    }

    pub fn spans_tiers(&self, table: &TableSums) -> bool {
        let first = self.tier[table.members[0].bot];
        table.bots().any(|bot| self.tier[bot] != first)
    }

    /// The bots whose mean rating is a group's zero: its largest tier, so that a bot that lost
    /// every game does not blur the others. If each bot is a tier, the whole group.
    pub fn anchors(&self, group: usize) -> Vec<usize> {
        let bots = (0..self.group.len()).filter(|&bot| self.group[bot] == group);
        let mut bots: Vec<_> = bots.collect();
        bots.sort_by_key(|&bot| self.tier[bot]);
        let tiers = bots.chunk_by(|&a, &b| self.tier[a] == self.tier[b]);
        match tiers.rev().max_by_key(|tier| tier.len()) {
            Some(largest) if largest.len() > 1 => largest.to_vec(),
            _ => bots,
        }
    }
}

/// For each bot, the lowest bot that it both reaches and is reached by. A bot whose score at a
/// table `links` reaches the others there.
fn components(bots: usize, tables: &[&TableSums], links: impl Fn(f64) -> bool) -> Vec<usize> {
    let mut reaches = vec![vec![false; bots]; bots];
    for table in tables {
        for member in table.members.iter().filter(|member| links(member.score)) {
            for other in table.bots() {
                reaches[member.bot][other] = true;
            }
        }
    }
    for through in 0..bots {
        let onward = reaches[through].clone();
        for row in reaches.iter_mut().filter(|row| row[through]) {
            row.iter_mut().zip(&onward).for_each(|(a, b)| *a |= b);
        }
    }
    let lowest = |a: usize| (0..a).find(|&b| reaches[a][b] && reaches[b][a]);
    (0..bots).map(|bot| lowest(bot).unwrap_or(bot)).collect()
}
