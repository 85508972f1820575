//! What a format adds to a report: a knockout's bracket, a Swiss table, or the paths of tuning.

use arena_core::format::FormatSettings;
use arena_engine::format::{FormatResults, MatchResult, ParameterPath, Place, Rounds, TuningPaths};
use askama::Template;

use super::content::{Content, Linked};
use crate::rounds::verdict;
use crate::web::{Line, LinePlot, line_plot};

/// A path of more steps is drawn through every second, third, and so on.
const MAX_PATH_POINTS: usize = 500;

/// The section's name in the page's menu, and its HTML. A round robin has none.
pub fn section(content: &Content) -> Option<(&'static str, String)> {
    let is_knockout = content.run.manifest.settings.format == FormatSettings::Knockout;
    Some(match content.figures.format.as_ref()? {
        FormatResults::Rounds(rounds) if is_knockout => {
            ("Bracket", Bracket::new(content, rounds).to_string())
        }
        FormatResults::Rounds(rounds) => ("Rounds", SwissTable::new(content, rounds).to_string()),
        FormatResults::Tuning(paths) => ("Tuning", Paths::new(paths).to_string()),
    })
}

/// A score, in which a draw between three or more may leave a long fraction.
fn rounded(score: f64) -> f64 {
    (100.0 * score).round() / 100.0
}

#[derive(Template)]
#[template(path = "report/bracket.html")]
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
    fn new(content: &Content, results: &Rounds) -> Self {
        let side = |each: &MatchResult, bot: &String, score| BracketSide {
            bot: content.bot_link(bot),
            seed: place_of(results, bot).map_or(0, |place| place.seed),
            score: (each.games > 0).then_some(rounded(score)),
            has_won: each.winner.as_ref() == Some(bot),
        };
        let drawn = |each: &MatchResult| {
            let b = each.b.iter().map(|b| side(each, b, each.score_b));
            let is_plain =
                each.b.is_some() && each.tie_break_games == 0 && each.score_a != each.score_b;
            BracketMatch {
                sides: std::iter::once(side(each, &each.a, each.score_a))
                    .chain(b)
                    .collect(),
                remark: if is_plain {
                    String::new()
                } else {
                    verdict(each)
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
            champion: champion.map(|bot| content.bot_link(bot)),
        }
    }
}

pub fn place_of<'a>(results: &'a Rounds, bot: &str) -> Option<&'a Place> {
    results.places.iter().find(|place| place.bot == bot)
}

#[derive(Template)]
#[template(path = "report/swiss.html")]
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
    fn new(content: &Content, results: &'a Rounds) -> Self {
        let line = |place: &'a Place| {
            let rounds = results.rounds.iter();
            let cells = rounds.map(|round| SwissCell::new(content, &round.matches, &place.bot));
            (place, content.bot_link(&place.bot), cells.collect())
        };
        Self {
            rounds: results.rounds.len(),
            lines: results.places.iter().map(line).collect(),
        }
    }
}

impl SwissCell {
    fn new(content: &Content, matches: &[MatchResult], bot: &String) -> Self {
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
        let is_over = each.games >= content.run.manifest.settings.games;
        Self {
            outcome: match &each.winner {
                Some(winner) if winner == bot => "won",
                Some(_) => "lost",
                None if is_over && own == theirs => "drew",
                None => "",
            },
            scores: format!("{}–{}", rounded(own), rounded(theirs)),
            opponent: Some(content.bot_link(opponent)),
        }
    }
}

#[derive(Template)]
#[template(path = "report/tuning.html")]
struct Paths<'a> {
    /// Each with its plot.
    parameters: Vec<(&'a ParameterPath, String)>,
}

impl<'a> Paths<'a> {
    fn new(paths: &'a TuningPaths) -> Self {
        let plotted = |parameter: &'a ParameterPath| {
            let games = paths.games.iter().map(|&games| games as f64);
            let steps: Vec<_> = games.zip(parameter.values.iter().copied()).collect();
            let stride = steps.len().div_ceil(MAX_PATH_POINTS).max(1);
            let path = steps.iter().step_by(stride).chain(steps.last());
            let answer = steps.first().into_iter().chain(steps.last());
            let line = |name: &str, points| Line {
                name: name.into(),
                points,
            };
            let plot = LinePlot {
                x_label: "games played",
                y_label: &parameter.name,
                lines: vec![
                    line("its path", path.copied().collect()),
                    line(
                        "the answer",
                        answer.map(|&(x, _)| (x, parameter.best)).collect(),
                    ),
                ],
                ..LinePlot::default()
            };
            (parameter, line_plot(&plot))
        };
        Self {
            parameters: paths.parameters.iter().map(plotted).collect(),
        }
    }
}
