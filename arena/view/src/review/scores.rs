//! Scores with the luck taken out: of each pairing, or with more than two seats, of each bot.

use std::collections::BTreeMap;

use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_engine::judge::Assessment;
use arena_stats::{LuckSums, Scores};
use serde::Serialize;

/// Stands for a bot's opponents, in a game of more than two seats.
const OTHERS: &str = "the others";
/// A bot beats another if its score is this many standard errors above a half: 95 %, one-sided.
const ERRORS_TO_BEAT: f64 = 1.645;

#[derive(Debug, Serialize)]
pub struct PairingReview {
    /// The one of the two that `games.csv` names first. The scores are its own.
    pub a: String,
    pub b: String,
    #[serde(flatten)]
    pub scores: Scores,
}

#[derive(Default)]
pub struct ScoreSums {
    /// The run's bots, in order of first mention.
    pub mentioned: Vec<usize>,
    /// By two places in `mentioned`, the lower first.
    pairings: BTreeMap<[usize; 2], LuckSums>,
    /// By the same places, how much more the first gave away than the second.
    extra_losses: BTreeMap<[usize; 2], f64>,
    /// By place in `mentioned`, each game's deal, score and luck. A bot meets a deal at several
    /// tables, which lie far apart in the record, and those games must count as one sample.
    games_of_bots: BTreeMap<usize, Vec<(u64, f64, f64)>>,
}

impl ScoreSums {
    pub fn add(&mut self, scheduled: &ScheduledGame, record: &GameRecord, assessment: &Assessment) {
        let Assessment { luck, seats } = assessment;
        if let [first, second] = scheduled.bots[..] {
            let places = [self.mention(first), self.mention(second)];
            let a = usize::from(places[0] > places[1]);
            let places = [places[a], places[a ^ 1]];
            *self.extra_losses.entry(places).or_default() += seats[a].loss - seats[a ^ 1].loss;
            let pairing = self.pairings.entry(places).or_default();
            return pairing.add(scheduled.deal, record.score(a), luck[a]);
        }
        for (seat, &bot) in scheduled.bots.iter().enumerate() {
            let place = self.mention(bot);
            let games = self.games_of_bots.entry(place).or_default();
            games.push((scheduled.deal, record.score(seat), luck[seat]));
        }
    }

    fn mention(&mut self, bot: usize) -> usize {
        let place = self.mentioned.iter().position(|&known| known == bot);
        place.unwrap_or_else(|| {
            self.mentioned.push(bot);
            self.mentioned.len() - 1
        })
    }

    /// The bots that show the judge to be wrong, each with a bot that it beats: the judge itself,
    /// or one that the judge found to play better in those very games.
    pub fn upsets(&self, is_judge: impl Fn(usize) -> bool) -> BTreeMap<usize, usize> {
        let upset = |(places, sums): (&[usize; 2], &LuckSums)| {
            let (scores, [a, b]) = (sums.scores(), places.map(|place| self.mentioned[place]));
            let lead = scores.adjusted_score - 0.5;
            let [winner, loser] = if lead > 0.0 { [a, b] } else { [b, a] };
            let is_clear = lead.abs() > ERRORS_TO_BEAT * scores.adjusted_error;
            let is_charged_more = lead * self.extra_losses[places] > 0.0;
            (is_clear && (is_charged_more || is_judge(loser))).then_some((winner, loser))
        };
        self.pairings.iter().filter_map(upset).collect()
    }

    pub fn review(self, name: impl Fn(usize) -> String) -> Vec<PairingReview> {
        let name = |place: usize| name(self.mentioned[place]);
        let pairings = self.pairings.iter().map(|(&[a, b], sums)| PairingReview {
            a: name(a),
            b: name(b),
            scores: sums.scores(),
        });
        let bots = self.games_of_bots.into_iter().map(|(place, mut games)| {
            let mut sums = LuckSums::default();
            games.sort_by_key(|&(deal, ..)| deal);
            for (deal, score, luck) in games {
                sums.add(deal, score, luck);
            }
            PairingReview {
                a: name(place),
                b: OTHERS.to_owned(),
                scores: sums.scores(),
            }
        });
        pairings.chain(bots).collect()
    }
}
