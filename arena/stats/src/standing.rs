//! The ranking: a line for each bot.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use crate::estimate::{Estimate, Interval};
use crate::graph::Graph;
use crate::lengths::{LengthSums, Lengths};
use crate::rating::Ratings;
use crate::table::TableSums;
use crate::tally::Tally;

/// One bot's figures. They leave out its games with a disqualified bot, unless it has no others.
#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    /// From 1. A retired build has none.
    pub rank: Option<usize>,
    /// As the input gave it: not yet safe to show.
    pub bot: String,
    /// Such as `depth=3,eval=race`, or empty. Not yet safe to show either.
    pub options: String,
    pub games: u64,
    /// Its mean share of the win, from 0 to 1.
    pub score: Interval,
    pub elo: Interval,
    /// From 1. Bots of different groups never met, so their ratings do not compare.
    pub group: usize,
    /// Whether the games cannot tell it from the bot ranked next.
    pub tied_with_next: bool,
    pub lengths: Option<Lengths>,
    /// Points a game.
    pub points: Option<f64>,
    /// The games that it played and forfeited, against any bot.
    pub faults: u64,
    /// Mean CPU time for a decision.
    pub think_time: Option<Duration>,
    pub disqualified: bool,
    pub retired: bool,
}

impl Standing {
    /// `disqualified`, `retired`, or nothing.
    pub fn status(&self) -> &'static str {
        match (self.disqualified, self.retired) {
            (true, _) => "disqualified",
            (_, true) => "retired",
            _ => "",
        }
    }
}

/// One bot's sums over some tables.
#[derive(Clone, Default)]
struct Record {
    games: u64,
    distinct_games: u64,
    samples: u64,
    /// Of its score at the tables with repeats, whose samples may show no spread at all.
    variance_of_repeats: f64,
    score: f64,
    points: i64,
    seats_with_points: u64,
    faults: u64,
    lengths: LengthSums,
}

/// The records and ratings that some tables give.
struct Field {
    records: Vec<Record>,
    ratings: Ratings,
}

impl Field {
    fn new(bots: usize, tables: &[&TableSums], progress: &mut dyn FnMut(f64)) -> Self {
        let mut records = vec![Record::default(); bots];
        for table in tables {
            for (place, member) in table.members.iter().enumerate() {
                let record = &mut records[member.bot];
                record.games += table.games;
                record.distinct_games += table.distinct_games();
                if table.repeats > 0 {
                    let error = table.share(place).estimate().error();
                    record.variance_of_repeats += (error * table.games as f64).powi(2);
                }
                record.samples += table.samples;
                record.score += member.score;
                record.points += member.points;
                record.seats_with_points += table.games_with_points * u64::from(member.seats);
                record.faults += member.faults;
                record.lengths += table.lengths;
            }
        }
        let ratings = Ratings::fit(bots, tables, progress);
        Self { records, ratings }
    }

    fn has(&self, bot: usize) -> bool {
        self.records[bot].games > 0
    }

    /// Each bot's Elo over the mean of a group in `graph`.
    fn elos(&self, bots_and_groups: &[(usize, usize)], graph: &Graph) -> Vec<Interval> {
        let mut zeros = BTreeMap::new();
        let leads = bots_and_groups.iter().map(|&(bot, group)| {
            let zero = || self.ratings.zero(graph, group);
            self.ratings
                .lead(bot, zeros.entry(group).or_insert_with(zero))
        });
        self.ratings.intervals(leads)
    }

    /// A bot's line, not yet ranked.
    fn standing(&self, tally: &Tally, bot: usize, elo: Interval, faults: u64) -> Standing {
        let (record, entrant) = (&self.records[bot], &tally.entrants[bot]);
        let (games, samples) = (record.games as f64, record.samples as f64);
        let copies = games / record.distinct_games as f64;
        let squares = self.ratings.noise.of_score(bot) / copies.powi(2);
        let score = Estimate::new(
            record.score / copies,
            games / copies,
            samples / copies,
            squares,
        );
        let score = score.no_surer_than(record.variance_of_repeats.sqrt() / games);
        let think_time = entrant.think_time.filter(|&(_, decisions)| decisions > 0);
        Standing {
            rank: None,
            bot: entrant.name.clone(),
            options: entrant.options.clone(),
            games: record.games,
            score: score.score(),
            elo,
            group: self.ratings.graph.group[bot],
            tied_with_next: false,
            lengths: record.lengths.lengths(),
            points: (record.seats_with_points > 0)
                .then(|| record.points as f64 / record.seats_with_points as f64),
            faults,
            think_time: think_time.map(|(total, decisions)| total.div_f64(decisions as f64)),
            disqualified: entrant.disqualified,
            retired: entrant.retired,
        }
    }
}

/// The bots that sit at these tables, best first, and the ratings from the fair tables.
pub fn standings(
    tally: &Tally,
    tables: &[&TableSums],
    progress: &mut dyn FnMut(f64),
) -> (Vec<(usize, Standing)>, Ratings) {
    let bots = tally.entrants.len();
    let mut fair_tables = tables.to_vec();
    fair_tables.retain(|table| tally.is_fair(table));
    let fair = Field::new(bots, &fair_tables, progress);
    let has_unfair = fair_tables.len() < tables.len();
    let with_disqualified = has_unfair.then(|| Field::new(bots, tables, &mut |_| ()));
    let all = with_disqualified.as_ref().unwrap_or(&fair);

    let graph = &fair.ratings.graph;
    let insiders = (0..bots).filter(|&bot| fair.has(bot));
    let insiders: Vec<_> = insiders.map(|bot| (bot, graph.group[bot])).collect();
    let rated = insiders.iter().zip(fair.elos(&insiders, graph));
    let insiders = rated.map(|(&(bot, _), elo)| {
        let faults = all.records[bot].faults;
        (bot, fair.standing(tally, bot, elo, faults))
    });
    let outsiders = (0..bots).filter(|&bot| all.has(bot) && !fair.has(bot));
    let outsiders = outsiders.map(|bot| (bot, outsider(tally, bot, &fair, all)));
    let mut lines: Vec<_> = insiders.chain(outsiders).collect();
    rank(&mut lines, &fair);
    mark_ties(&mut lines, &fair.ratings);
    (lines, fair.ratings)
}

/// The line of a bot with no fair game. It is rated from all games, against the same zero as the
/// bots that do have fair games.
fn outsider(tally: &Tally, bot: usize, fair: &Field, all: &Field) -> Standing {
    let groups = &all.ratings.graph.group;
    let peer = (0..groups.len()).find(|&peer| fair.has(peer) && groups[peer] == groups[bot]);
    let (graph, group) = match peer {
        Some(peer) => (&fair.ratings.graph, fair.ratings.graph.group[peer]),
        None => (&all.ratings.graph, groups[bot]),
    };
    let elo = all.elos(&[(bot, group)], graph)[0];
    Standing {
        group,
        ..all.standing(tally, bot, elo, all.records[bot].faults)
    }
}

/// Sorts the lines, then numbers their ranks and groups.
fn rank(lines: &mut [(usize, Standing)], fair: &Field) {
    lines.sort_by_key(|(bot, line)| {
        // Rounded, so that equal bots keep the order of the input.
        let elo = Reverse((line.elo.value * 1e4).round() as i64);
        let is_outsider = !fair.has(*bot);
        (
            line.retired,
            line.disqualified,
            is_outsider,
            line.group,
            elo,
        )
    });
    let mut numbers = BTreeMap::new();
    for (index, (_, line)) in lines.iter_mut().enumerate() {
        let next_number = numbers.len() + 1;
        line.rank = (!line.retired).then_some(index + 1);
        line.group = *numbers.entry(line.group).or_insert(next_number);
    }
}

/// Marks each ranked bot whose lead over the next may be no lead at all.
fn mark_ties(lines: &mut [(usize, Standing)], ratings: &Ratings) {
    let group = |line: usize| ratings.graph.group[lines[line].0];
    let is_comparable = |&next: &usize| !lines[next].1.retired && group(next - 1) == group(next);
    let nexts: Vec<_> = (1..lines.len()).filter(is_comparable).collect();
    let lead = |&next: &usize| ratings.lead(lines[next - 1].0, &ratings.mean(&[lines[next].0]));
    let leads = ratings.intervals(nexts.iter().map(lead));
    for (next, lead) in nexts.into_iter().zip(leads) {
        lines[next - 1].1.tied_with_next = lead.low <= 0.0;
    }
}
