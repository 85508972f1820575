//! Swiss and knockout tournaments: rounds of matches between two bots, each round on fresh deals.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use arena_core::format::{FormatSettings, SwissMethod};
use arena_core::plan::Block;
use arena_run::{Manifest, Run};

use super::plan::GrowingPlan;
use super::results::{FormatResults, MatchResult, Place, Round, Rounds, VERSION};
use super::{Entries, FinishedGame, Format, knockout, swiss, swiss_greedy};

/// A level match of a knockout goes on with 2 games, then 4, and so on, this many times. Two equal
/// bots without chance tie for ever, so after that the better seed goes through.
const MAX_TIE_BREAKS: u32 = 6;

/// Bots are numbered by seed, which is the order in which they were named.
#[derive(Default)]
pub struct Matches {
    /// `None` in a knockout.
    swiss_rounds: Option<usize>,
    swiss_method: SwissMethod,
    bots: usize,
    games_a_match: u64,
    plan: GrowingPlan,
    rounds: Vec<Vec<Match>>,
    /// How many tie-breaks the latest round has had.
    tie_breaks: u32,
}

struct Match {
    a: usize,
    /// `None` for a bye.
    b: Option<usize>,
    games: u64,
    score_a: f64,
    /// Set when its round is over: 1 if `a` won, a half for a draw, or 0.
    points_a: Option<f64>,
}

impl Match {
    fn lead(&self) -> f64 {
        2.0 * self.score_a - self.games as f64
    }

    fn winner(&self) -> Option<usize> {
        match self.points_a? {
            1.0 => Some(self.a),
            0.0 => self.b,
            _ => None,
        }
    }
}

impl Matches {
    fn start_round(&mut self, pairs: Vec<(usize, Option<usize>)>) {
        let first_deal = self.plan.unused_deal();
        let mut round = Vec::new();
        for (a, b) in pairs {
            if let Some(b) = b {
                self.plan
                    .push(vec![a, b], Vec::new(), first_deal, self.games_a_match);
            }
            round.push(Match {
                a,
                b,
                games: 0,
                score_a: 0.0,
                points_a: None,
            });
        }
        self.rounds
            .extend(Some(round).filter(|round| !round.is_empty()));
        self.tie_breaks = 0;
    }

    /// Plans what follows once every planned game is in: tie-breaks, the next round, or nothing.
    fn advance(&mut self) {
        let is_knockout = self.swiss_rounds.is_none();
        let Some(round) = self.rounds.last_mut() else {
            return;
        };
        if is_knockout && self.tie_breaks < MAX_TIE_BREAKS {
            self.tie_breaks += 1;
            let first_deal = self.plan.unused_deal();
            let level = round.iter().filter(|each| each.lead() == 0.0);
            for (a, b) in level.filter_map(|each| Some((each.a, each.b?))) {
                self.plan
                    .push(vec![a, b], Vec::new(), first_deal, 1 << self.tie_breaks);
            }
            if !self.plan.is_played() {
                return;
            }
        }
        for each in round.iter_mut() {
            each.points_a = Some(match each.lead() {
                0.0 if each.b.is_some() && !is_knockout => 0.5,
                0.0.. => 1.0,
                _ => 0.0,
            });
        }
        let winners: Vec<usize> = round.iter().filter_map(Match::winner).collect();
        match self.swiss_rounds {
            None => self.start_round(knockout::next_round(&winners)),
            Some(rounds) if self.rounds.len() < rounds => self.start_swiss_round(),
            Some(_) => {}
        }
    }

    fn start_swiss_round(&mut self) {
        let met: HashSet<_> = self
            .sides()
            .map(|(bot, opponent, ..)| (bot, opponent))
            .collect();
        let (points, have_met) = (self.points(), |a, b| met.contains(&(a, b)));
        self.start_round(match self.swiss_method {
            SwissMethod::Matching => swiss::next_round(&points, have_met),
            SwissMethod::Greedy => swiss_greedy::next_round(&points, have_met),
        });
    }

    /// Each finished match from each side: the bot, its opponent, its points, and its lead in games.
    fn sides(&self) -> impl Iterator<Item = (usize, Option<usize>, f64, f64)> {
        let both = |each: &Match| {
            let points = each.points_a?;
            let other = each
                .b
                .map(|b| (b, Some(each.a), 1.0 - points, -each.lead()));
            Some([Some((each.a, each.b, points, each.lead())), other])
        };
        self.rounds
            .iter()
            .flatten()
            .filter_map(both)
            .flatten()
            .flatten()
    }

    /// By bot.
    fn points(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.bots];
        self.sides()
            .for_each(|(bot, _, points, _)| totals[bot] += points);
        totals
    }

    /// A Swiss tournament breaks ties by the opponents' points, then by the lead in games, then by seed.
    fn places(&self, run: &Manifest) -> Vec<Place> {
        let (points, is_swiss) = (self.points(), self.swiss_rounds.is_some());
        let mut keys: Vec<[f64; 3]> = points.iter().map(|&own| [own, 0.0, 0.0]).collect();
        for (bot, opponent, _, lead) in self.sides().filter(|_| is_swiss) {
            keys[bot][1] += opponent.map_or(0.0, |opponent| points[opponent]);
            keys[bot][2] += lead;
        }
        let mut ranking: Vec<usize> = (0..self.bots).collect();
        ranking.sort_by(|&a, &b| keys[b].partial_cmp(&keys[a]).expect("points are numbers"));
        let place = |(index, bot): (usize, usize)| Place {
            place: 1 + if is_swiss {
                index
            } else {
                points.iter().filter(|&&other| other > points[bot]).count()
            },
            bot: run.bots[bot].name.clone(),
            seed: bot + 1,
            points: points[bot],
            opponents_points: is_swiss.then_some(keys[bot][1]),
        };
        ranking.into_iter().enumerate().map(place).collect()
    }
}

impl Format for Matches {
    fn start(&mut self, run: &Run, entries: &Entries) -> Result<()> {
        entries.ensure_as_stored(run)?;
        let (settings, bots) = (&run.manifest.settings, entries.ids.len());
        (self.bots, self.games_a_match) = (bots, settings.games);
        if let FormatSettings::Swiss { rounds, method } = settings.format {
            let max_rounds = bots.next_multiple_of(2) - 1;
            ensure!(
                rounds as usize <= max_rounds,
                "in {rounds} rounds some of {bots} bots would meet twice; --rounds is at most {max_rounds} here"
            );
            (self.swiss_rounds, self.swiss_method) = (Some(rounds as usize), method);
            self.start_swiss_round();
        } else {
            self.start_round(knockout::first_round(bots));
        }
        Ok(())
    }

    fn observe(&mut self, game: &FinishedGame) {
        let mut round = self.rounds.last_mut().into_iter().flatten();
        if let Some((each, (score, _))) =
            round.find_map(|each| game.score_and_luck(each.a).map(|found| (each, found)))
        {
            each.games += 1;
            each.score_a += score;
        }
        if self.plan.count_game() {
            self.advance();
        }
    }

    fn plan(&self, _: &Manifest, _: u64) -> Vec<Block> {
        self.plan.blocks.clone()
    }

    fn results(&self, run: &Manifest) -> Option<FormatResults> {
        let name = |bot: usize| run.bots[bot].name.clone();
        let result = |each: &Match| MatchResult {
            a: name(each.a),
            b: each.b.map(name),
            games: each.games,
            tie_break_games: each.games.saturating_sub(self.games_a_match),
            score_a: each.score_a,
            score_b: each.games as f64 - each.score_a,
            winner: each.winner().map(name),
        };
        let round = |(round, matches): (usize, &Vec<Match>)| Round {
            round,
            matches: matches.iter().map(result).collect(),
        };
        Some(FormatResults::Rounds(Rounds {
            format: VERSION,
            rounds: (1..).zip(&self.rounds).map(round).collect(),
            places: self.places(run),
        }))
    }

    fn warning(&self) -> Option<String> {
        let (played, wanted) = (self.rounds.len(), self.swiss_rounds?);
        (self.plan.is_played() && played < wanted).then(|| {
            format!("the tournament ends after {played} of its {wanted} rounds, as there is no way to pair the bots without a repeat")
        })
    }
}
