//! One bot's part of a report: its figures, faults, results by opponent and games.

use arena_core::text::printable;
use arena_engine::format::FormatResults;
use arena_stats::{Interval, Pairing, Standing};
use askama::Template;

use super::content::{Content, FaultView, PickView};
use crate::faults::Message;
use crate::web::Linked;

/// In a report with a view for every bot, the lists of opponents grow with the square of the bots.
const MAX_OPPONENTS: usize = 64;

#[derive(Template)]
#[template(path = "report/bot.html")]
pub struct BotView<'a> {
    pub name: String,
    options: String,
    /// Why it could not play.
    left_out: Option<Message>,
    standing: Option<&'a Standing>,
    /// In a Swiss or knockout tournament.
    place: Option<usize>,
    /// The number of bots that have a rank.
    ranked: usize,
    faults: Vec<FaultView>,
    opponents: Vec<Opponent>,
    /// Among `opponents`, the ranked one that is nearest in Elo.
    rival: Option<usize>,
    /// The opponents that are not listed.
    unlisted: usize,
    picks: Vec<PickView>,
}

struct Opponent {
    rank: Option<usize>,
    name: Linked,
    /// The viewed bot's score against it.
    score: Interval,
    games: u64,
    first_loss: Option<Linked>,
    /// `None` if it is disqualified or retired.
    elo: Option<f64>,
}

impl<'a> BotView<'a> {
    pub fn new(content: &Content<'a>, name: &str) -> Self {
        let standings = &content.figures.summary.standings;
        let standing = content.lines.get(name).map(|&line| &standings[line]);
        let mut left_out = content.run.manifest.left_out.iter();
        let left_out = left_out.find(|bot| bot.name == name);
        let number = content.numbers.get(name).copied();
        let picks = number.map_or(&[][..], |bot| &content.sample.by_bot[bot]);
        let opponents = opponents(content, name);
        let gaps = opponents.iter().enumerate();
        let gaps =
            gaps.filter_map(|(at, other)| Some((at, (other.elo? - standing?.elo.value).abs())));
        Self {
            rival: gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at),
            name: printable(&content.paths.hide(name)),
            options: standing.map_or_else(String::new, |line| content.options(&line.options)),
            left_out: left_out.map(|bot| content.message(&bot.cause)),
            standing,
            place: match &content.figures.format {
                Some(FormatResults::Rounds(rounds)) => rounds.place_of(name).map(|at| at.place),
                _ => None,
            },
            ranked: standings.iter().filter(|line| !line.retired).count(),
            faults: content.fault_views(Some(name)),
            unlisted: content.pairings.get(name).map_or(0, Vec::len) - opponents.len(),
            opponents,
            picks: picks.iter().map(|p| content.pick_view(p, name)).collect(),
        }
    }

    fn closest_rival(&self) -> Option<&Opponent> {
        self.opponents.get(self.rival?)
    }
}

/// Best first.
fn opponents(content: &Content, name: &str) -> Vec<Opponent> {
    let other_line = |pairing: &Pairing| {
        let other = if pairing.a == name {
            &pairing.b
        } else {
            &pairing.a
        };
        content.lines[&**other]
    };
    let mut pairings = content.pairings.get(name).cloned().unwrap_or_default();
    if content.author.is_none() {
        pairings.sort_by_cached_key(|pairing| other_line(pairing).abs_diff(content.lines[name]));
        pairings.truncate(MAX_OPPONENTS);
    }
    pairings.sort_by_cached_key(|pairing| other_line(pairing));
    let opponent = |pairing: &Pairing| {
        let other = &content.figures.summary.standings[other_line(pairing)];
        let [own, theirs] = [name, &other.bot].map(|name| content.numbers[name]);
        let first_loss = content.sample.first_loss(own, theirs);
        let Interval { value, low, high } = pairing.score;
        Opponent {
            rank: other.rank,
            elo: other.status().is_empty().then_some(other.elo.value),
            name: content.bot_link(&other.bot),
            score: if pairing.a == name {
                pairing.score
            } else {
                Interval {
                    value: 1.0 - value,
                    low: 1.0 - high,
                    high: 1.0 - low,
                }
            },
            games: pairing.games,
            first_loss: first_loss.map(|id| content.game_link(id, name)),
        }
    };
    pairings.into_iter().map(opponent).collect()
}
