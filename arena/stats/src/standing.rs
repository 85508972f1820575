//! The ranking: a line for each bot.

use std::cmp::Reverse;
use std::time::Duration;

use crate::estimate::{Estimate, Interval};
use crate::lengths::{LengthSums, Lengths};
use crate::rating::Ratings;
use crate::table::TableSums;
use crate::tally::Tally;

/// One bot's figures. They leave out its games with a disqualified bot, unless it has no others.
#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    /// From 1.
    pub rank: usize,
    /// As the input gave it: not yet safe to show.
    pub bot: String,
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
    /// The games that it forfeited, against any bot.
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
    samples: u64,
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
    fn new(bots: usize, tables: &[&TableSums]) -> Self {
        let mut records = vec![Record::default(); bots];
        for table in tables {
            for member in &table.members {
                let record = &mut records[member.bot];
                record.games += table.games;
                record.samples += table.samples;
                record.score += member.score;
                record.points += member.points;
                record.seats_with_points += table.games_with_points * u64::from(member.seats);
                record.faults += member.faults;
                record.lengths += table.lengths;
            }
        }
        let ratings = Ratings::fit(bots, tables);
        Self { records, ratings }
    }

    fn has(&self, bot: usize) -> bool {
        self.records[bot].games > 0
    }

    /// A bot's line, not yet ranked.
    fn standing(&self, tally: &Tally, bot: usize, elo: Interval, faults: u64) -> Standing {
        let (record, entrant) = (&self.records[bot], &tally.entrants[bot]);
        let (games, samples) = (record.games as f64, record.samples as f64);
        let squares = self.ratings.noise.of_score(bot);
        let think_time = entrant.think_time.filter(|&(_, decisions)| decisions > 0);
        Standing {
            rank: 0,
            bot: entrant.name.clone(),
            games: record.games,
            score: Estimate::new(record.score, games, samples, squares).score(),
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
pub fn standings(tally: &Tally, tables: &[&TableSums]) -> (Vec<(usize, Standing)>, Ratings) {
    let bots = tally.entrants.len();
    let mut fair_tables = tables.to_vec();
    fair_tables.retain(|table| tally.is_fair(table));
    let fair = Field::new(bots, &fair_tables);
    let with_disqualified = (fair_tables.len() < tables.len()).then(|| Field::new(bots, tables));
    let all = with_disqualified.as_ref().unwrap_or(&fair);
    let line = |bot: usize| {
        let faults = all.records[bot].faults;
        if fair.has(bot) {
            (
                bot,
                fair.standing(tally, bot, fair.ratings.elo(bot), faults),
            )
        } else {
            (bot, outsider(tally, bot, &fair, all))
        }
    };
    let mut lines: Vec<_> = (0..bots).filter(|&bot| all.has(bot)).map(line).collect();
    rank(&mut lines, &fair);
    (lines, fair.ratings)
}

/// The line of a bot with no fair game. It is rated from all games, against the same zero as the
/// bots that do have fair games.
fn outsider(tally: &Tally, bot: usize, fair: &Field, all: &Field) -> Standing {
    let groups = &all.ratings.graph.group;
    let peer = (0..groups.len()).find(|&peer| fair.has(peer) && groups[peer] == groups[bot]);
    let faults = all.records[bot].faults;
    let Some(peer) = peer else {
        return all.standing(tally, bot, all.ratings.elo(bot), faults);
    };
    let group = fair.ratings.graph.group[peer];
    let elo = all.ratings.lead(bot, &fair.ratings.graph.anchors(group));
    Standing {
        group,
        ..all.standing(tally, bot, elo, faults)
    }
}

/// Sorts the lines, then numbers their ranks and groups and marks the ties.
fn rank(lines: &mut [(usize, Standing)], fair: &Field) {
    lines.sort_by_key(|(bot, line)| {
        // Rounded, so that equal bots keep the order of the input.
        let elo = Reverse((line.elo.value * 1e4).round() as i64);
        (line.disqualified, !fair.has(*bot), line.group, elo)
    });
    let mut groups = Vec::new();
    for (index, (_, line)) in lines.iter_mut().enumerate() {
        if !groups.contains(&line.group) {
            groups.push(line.group);
        }
        line.rank = index + 1;
        line.group = 1 + groups.iter().take_while(|&&g| g != line.group).count();
    }
    for next in 1..lines.len() {
        let (a, b) = (lines[next - 1].0, lines[next].0);
        let met = fair.ratings.graph.group[a] == fair.ratings.graph.group[b];
        lines[next - 1].1.tied_with_next = met && fair.ratings.lead(a, &[b]).low <= 0.0;
    }
}
