//! Which bots can be compared at all.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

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

    /// The bots of a group, whose mean rating is its zero.
    pub fn members(&self, group: usize) -> Vec<usize> {
        let bots = 0..self.group.len();
        bots.filter(|&bot| self.group[bot] == group).collect()
    }

    /// The bots against which a group's intervals are measured: its largest tier, so that a bot
    /// that lost every game does not blur the others. If each bot is a tier, the whole group.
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
/// table `links` reaches the others there.
fn components(bots: usize, tables: &[&TableSums], links: impl Fn(f64) -> bool) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<_> = (0..bots).map(|_| graph.add_node(())).collect();
    for table in tables {
        for member in table.members.iter().filter(|member| links(member.score)) {
            for other in table.bots().filter(|&other| other != member.bot) {
                graph.add_edge(nodes[member.bot], nodes[other], ());
            }
        }
    }
    let mut lowest = vec![0; bots];
    // Tarjan's version recurses, and a ladder of 5,000 players is a deep path.
    for component in kosaraju_scc(&graph) {
        let members = || component.iter().map(|node| node.index());
        let name = members().min().unwrap_or_default();
        members().for_each(|bot| lowest[bot] = name);
    }
    lowest
}
