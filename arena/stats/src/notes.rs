//! The sentences that say what the figures cannot show.

use std::collections::HashSet;

use arena_core::text::printable;
use unicode_normalization::UnicodeNormalization;

use crate::graph::Graph;
use crate::standing::Standing;
use crate::table::TableSums;
use crate::tally::Tally;
use crate::uncertainty::deal_groups_used;

/// Below this many deals, the luck that tables share cannot be measured well.
const FEW_DEALS: usize = 10;

/// With more ties than this, they are given by rank alone, in one sentence.
const MAX_NAMED_TIES: usize = 3;

/// A longer list ends in "and 7 more".
const MAX_LISTED: usize = 12;

pub fn notes(
    tally: &Tally,
    tables: &[&TableSums],
    standings: &[Standing],
    graph: &Graph,
) -> Vec<String> {
    let mut notes = ties(standings);
    notes.extend(groups(standings));
    notes.extend(sweeps(tally, tables, graph));
    notes.extend(disqualified(standings));
    notes.extend(retired(standings));
    notes.extend(repeats(tally, tables));
    notes.extend(deals(tally, tables));
    notes.extend(unranked(tally, standings));
    notes.extend(namesakes(standings));
    notes
}

fn ties(standings: &[Standing]) -> Vec<String> {
    // Only ranked bots are ever tied.
    let rank = |line: &Standing| line.rank.unwrap_or_default();
    let tied = standings.windows(2).filter(|two| two[0].tied_with_next);
    if tied.clone().count() <= MAX_NAMED_TIES {
        let sentence = |two: &[Standing]| {
            let (bots, a, b) = (names(two), rank(&two[0]), rank(&two[1]));
            format!("{bots} (ranks {a} and {b}) cannot be told apart by these games.")
        };
        return tied.map(sentence).collect();
    }
    let chains = standings.chunk_by(|above, _| above.tied_with_next);
    let spans = chains.filter_map(|chain| match chain {
        [first, .., last] => Some(format!("{}-{}", rank(first), rank(last))),
        _ => None,
    });
    let spans = list(spans);
    vec![format!(
        "Within ranks {spans}, neighbours cannot be told apart by these games."
    )]
}

fn groups(standings: &[Standing]) -> Option<String> {
    let ranked = || standings.iter().filter(|line| !line.disqualified);
    let count = ranked().map(|line| line.group).max().filter(|&n| n > 1)?;
    let group = |group| format!("({})", names(ranked().filter(|line| line.group == group)));
    let groups = list((1..=count).map(group));
    Some(format!(
        "These groups never met, so ranks and ratings compare only within each: {groups}."
    ))
}

/// Names the bots that stand outside the largest tier of their group.
fn sweeps(tally: &Tally, tables: &[&TableSums], graph: &Graph) -> Option<String> {
    let mut swept = vec![false; tally.entrants.len()];
    let one_sided = |table: &&&TableSums| tally.is_fair(table) && graph.spans_tiers(table);
    for table in tables.iter().filter(one_sided) {
        table.bots().for_each(|bot| swept[bot] = true);
    }
    let apart = |&bot: &usize| {
        let anchors = graph.anchors(graph.group[bot]);
        anchors.iter().any(|&a| graph.tier[a] != graph.tier[bot])
    };
    let bots = (0..swept.len()).filter(|&bot| swept[bot]).filter(apart);
    let bots = list(bots.map(|bot| printable(&tally.entrants[bot].name)));
    (!bots.is_empty()).then(|| {
        format!(
            "Results were wholly one-sided for {bots}: the true gap in Elo may be far wider than shown."
        )
    })
}

fn disqualified(standings: &[Standing]) -> Option<String> {
    let bots = names(standings.iter().filter(|line| line.disqualified));
    (!bots.is_empty()).then(|| {
        format!("Disqualified: {bots}. Those games do not count toward the other bots' ranks.")
    })
}

fn retired(standings: &[Standing]) -> Option<String> {
    let bots = names(standings.iter().filter(|line| line.retired));
    (!bots.is_empty()).then(|| {
        format!("Retired, as the last command did not name that build: {bots}. Those games still count, but a retired build takes no rank.")
    })
}

/// Names the tables at which a tenth or more of the games are repeats.
fn repeats(tally: &Tally, tables: &[&TableSums]) -> Option<String> {
    let described = |table: &&TableSums| {
        let bots: Vec<_> = table
            .bots()
            .map(|bot| printable(&tally.entrants[bot].name))
            .collect();
        let (bots, distinct, games) = (bots.join(" v "), table.distinct_games(), table.games);
        format!("{bots} ({distinct} distinct in {games})")
    };
    let repeating = tables
        .iter()
        .filter(|table| 10 * table.repeats >= table.games);
    let repeating = list(repeating.map(described));
    (!repeating.is_empty()).then(|| {
        format!("A repeated game counts once in intervals and tests: {repeating}. More --opening-moves, or a longer file of --openings, give more games that differ.")
    })
}

fn deals(tally: &Tally, tables: &[&TableSums]) -> Option<String> {
    if !tally.follows_deals() {
        return Some(
            "With this many tables, the standings' intervals leave out the luck that tables share by playing the same deals.".into(),
        );
    }
    let deals = deal_groups_used(tables);
    let few = |table: &&TableSums| table.samples < FEW_DEALS as u64;
    let shared = tables.len() > 1 && (1..FEW_DEALS).contains(&deals) && tables.iter().all(few);
    shared.then(|| {
        format!(
            "All games come from fewer than {FEW_DEALS} deals, so the standings may be less sure than their intervals say."
        )
    })
}

fn unranked(tally: &Tally, standings: &[Standing]) -> Vec<String> {
    let mut notes = Vec::new();
    let alone = tally.tables.iter().filter(|table| table.members.len() == 1);
    let games: u64 = alone.map(|table| table.games).sum();
    if games > 0 {
        notes.push(format!(
            "Games of a bot against itself ({games}) count only toward seats and game lengths."
        ));
    }
    let bots = tally.entrants.iter().map(|entrant| &entrant.name);
    let listed: HashSet<_> = standings.iter().map(|line| &line.bot).collect();
    let absent = bots.filter(|name| !listed.contains(name));
    let absent = list(absent.map(|name| printable(name)));
    if !absent.is_empty() {
        notes.push(format!("Not ranked, having met no other bot: {absent}."));
    }
    notes
}

/// In a file edited by hand these are one bot mistyped, but in a class they may well be two.
fn namesakes(standings: &[Standing]) -> Vec<String> {
    let folded = |line: &Standing| {
        let letters = line.bot.trim_end_matches('.').nfkc();
        letters.collect::<String>().to_lowercase()
    };
    let mut lines: Vec<_> = standings.iter().map(|line| (folded(line), line)).collect();
    lines.sort_by(|a, b| a.0.cmp(&b.0));
    let sentence = |alike: &[(String, &Standing)]| {
        let lines = || alike.iter().map(|&(_, line)| line);
        let spellings: HashSet<_> = lines().map(|line| line.bot.to_lowercase()).collect();
        let difference = match spellings.len() {
            1 => "letter case",
            _ if lines().any(|line| line.bot.ends_with('.')) => {
                "a final full stop or the form of their letters"
            }
            _ => "their Unicode form (how the same letters are stored) or letter case",
        };
        let bots = names(lines());
        format!("{bots} differ only in {difference}, and count as different bots.")
    };
    let alike = lines.chunk_by(|a, b| a.0 == b.0);
    alike
        .filter(|lines| lines.len() > 1)
        .map(sentence)
        .collect()
}

fn names<'a>(lines: impl IntoIterator<Item = &'a Standing>) -> String {
    list(lines.into_iter().map(|line| printable(&line.bot)))
}

/// "a", "a and b", "a, b and c".
fn list(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.collect();
    if items.len() > MAX_LISTED + 1 {
        let more = items.drain(MAX_LISTED..).count();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    }
}
