//! The matches and places of a Swiss or knockout tournament, as tables for the terminal.

use std::fmt::{self, Display, Formatter};

use arena_engine::format::{MatchResult, Place, Rounds};
use arena_stats::{Column, write_table};

const MATCHES: &[Column<(usize, MatchResult, bool)>] = &[
    ("Round", |(round, ..)| round.to_string()),
    ("Pairing", |(_, each, _)| match &each.b {
        Some(b) => format!("{} v {b}", each.a),
        None => each.a.clone(),
    }),
    ("Score", |(_, each, _)| {
        each.b.as_ref().map_or(String::new(), |_| {
            format!("{} to {}", each.score_a, each.score_b)
        })
    }),
    ("Verdict", |(_, each, is_over)| verdict(each, *is_over)),
];

const PLACES: &[Column<Place>] = &[
    ("Place", |line| line.place.to_string()),
    ("Bot", |line| line.bot.clone()),
    ("Seed", |line| line.seed.to_string()),
    ("Points", |line| line.points.to_string()),
    ("Opponents' points", |line| {
        line.opponents_points
            .map(|points| points.to_string())
            .unwrap_or_default()
    }),
];

/// How a match ended, in words. `is_over` is said of its round.
pub fn verdict(each: &MatchResult, is_over: bool) -> String {
    let is_level = each.score_a == each.score_b;
    match (&each.b, &each.winner, each.tie_break_games) {
        (None, ..) => "a bye".to_owned(),
        (_, Some(winner), _) if is_level => format!("{winner} goes through as the better seed"),
        (_, Some(winner), 0) => format!("{winner} wins"),
        (_, Some(winner), games) => format!("{winner} wins after {games} more games"),
        (_, None, _) if is_over => "a draw".to_owned(),
        (_, None, _) => "not yet decided".to_owned(),
    }
}

pub struct RoundsText<'a>(pub &'a Rounds);

impl Display for RoundsText<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let rounds = self.0.rounds.iter();
        let matches = rounds.flat_map(|round| {
            let is_over = self.0.is_over(round.round);
            round
                .matches
                .iter()
                .map(move |each| (round.round, each.clone(), is_over))
        });
        write_table(f, MATCHES, &matches.collect::<Vec<_>>())?;
        write_table(f, PLACES, &self.0.places)?;
        writeln!(
            f,
            "Places go by matches won. Only the intervals above say how sure the order is."
        )
    }
}
