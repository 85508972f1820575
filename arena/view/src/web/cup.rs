//! A knockout's bracket, and the table of a Swiss tournament's rounds.

use arena_core::format::FormatSettings;
use arena_engine::format::{MatchResult, Place, Rounds};
use arena_run::Run;
use askama::Template;

use super::Linked;
use crate::rounds::verdict;

/// Gives a bot's name as the page shows it.
type BotLink<'a> = &'a dyn Fn(&str) -> Linked;

/// The matches of a knockout or Swiss run, as a piece of HTML.
pub fn draw_cup(run: &Run, rounds: &Rounds, link: BotLink) -> String {
    let settings = &run.manifest.settings;
    match settings.format {
        FormatSettings::Knockout => Bracket::new(rounds, link).to_string(),
        _ => SwissTable::new(rounds, settings.games, link).to_string(),
    }
}

/// A score, in which a draw between three or more may leave a long fraction.
fn rounded(score: f64) -> f64 {
    (100.0 * score).round() / 100.0
}

#[derive(Template)]
#[template(path = "web/bracket.html")]
struct Bracket {
    /// Each round's name and matches. A match whose bots are not yet known has no sides.
    rounds: Vec<(String, Vec<BracketMatch>)>,
    champion: Option<Linked>,
}

#[derive(Default)]
struct BracketMatch {
    sides: Vec<BracketSide>,
    /// Empty unless the scores leave something unsaid.
    remark: String,
}

struct BracketSide {
    bot: Linked,
    seed: usize,
    score: Option<f64>,
    has_won: bool,
}

impl Bracket {
    fn new(results: &Rounds, link: BotLink) -> Self {
        let side = |each: &MatchResult, bot: &String, score| BracketSide {
            bot: link(bot),
            seed: results.place_of(bot).map_or(0, |place| place.seed),
            score: (each.games > 0).then_some(rounded(score)),
            has_won: each.winner.as_ref() == Some(bot),
        };
        let drawn = |each: &MatchResult| {
            let b = each.b.iter().map(|b| side(each, b, each.score_b));
            let is_plain = each.b.is_some()
                && each.winner.is_some()
                && each.tie_break_games == 0
                && each.score_a != each.score_b;
            BracketMatch {
                sides: std::iter::once(side(each, &each.a, each.score_a))
                    .chain(b)
                    .collect(),
                remark: if is_plain {
                    String::new()
                } else {
                    // A knockout match that is over has a winner.
                    verdict(each, false)
                },
            }
        };
        let first_matches = results.rounds.first().map_or(0, |r| r.matches.len());
        let sizes = std::iter::successors(Some(first_matches), |size| Some(size / 2));
        let round = |(index, size): (usize, usize)| {
            let known = results.rounds.get(index).into_iter();
            let mut matches: Vec<_> = known.flat_map(|round| &round.matches).map(drawn).collect();
            matches.resize_with(size, BracketMatch::default);
            let name = match size {
                1 => "Final".into(),
                2 => "Semi-finals".into(),
                4 => "Quarter-finals".into(),
                _ => format!("Round {}", index + 1),
            };
            (name, matches)
        };
        let champion = match results.rounds.last().map(|round| &round.matches[..]) {
            Some([last]) => last.winner.as_ref(),
            _ => None,
        };
        Self {
            rounds: sizes
                .take_while(|&size| size > 0)
                .enumerate()
                .map(round)
                .collect(),
            champion: champion.map(|bot| link(bot)),
        }
    }
}

#[derive(Template)]
#[template(path = "web/swiss.html")]
struct SwissTable<'a> {
    rounds: usize,
    lines: Vec<(&'a Place, Linked, Vec<SwissCell>)>,
}

/// One bot's match in one round.
#[derive(Default)]
struct SwissCell {
    /// `won`, `lost`, `drew`, `bye`, or nothing while the round goes on.
    outcome: &'static str,
    /// The bot's own first.
    scores: String,
    opponent: Option<Linked>,
}

impl<'a> SwissTable<'a> {
    fn new(results: &'a Rounds, games: u64, link: BotLink) -> Self {
        let line = |place: &'a Place| {
            let rounds = results.rounds.iter();
            let cells = rounds.map(|round| SwissCell::new(&round.matches, &place.bot, games, link));
            (place, link(&place.bot), cells.collect())
        };
        Self {
            rounds: results.rounds.len(),
            lines: results.places.iter().map(line).collect(),
        }
    }
}

impl SwissCell {
    /// A whole match has this many `games`.
    fn new(matches: &[MatchResult], bot: &String, games: u64, link: BotLink) -> Self {
        let is_own = |each: &&MatchResult| each.a == *bot || each.b.as_ref() == Some(bot);
        let Some(each) = matches.iter().find(is_own) else {
            return Self::default();
        };
        let (opponent, own, theirs) = match &each.b {
            Some(b) if b == bot => (&each.a, each.score_b, each.score_a),
            Some(b) => (b, each.score_a, each.score_b),
            None => {
                return Self {
                    outcome: "bye",
                    ..Self::default()
                };
            }
        };
        let is_over = each.games >= games;
        Self {
            outcome: match &each.winner {
                Some(winner) if winner == bot => "won",
                Some(_) => "lost",
                None if is_over && own == theirs => "drew",
                None => "",
            },
            scores: format!("{}–{}", rounded(own), rounded(theirs)),
            opponent: Some(link(opponent)),
        }
    }
}
