//! Scores with the luck taken out: of each pairing, or with more than two seats, of each bot.

use std::collections::BTreeMap;

use arena_core::plan::ScheduledGame;
use arena_core::record::GameRecord;
use arena_stats::{LuckSums, Scores};
use serde::Serialize;

/// Stands for a bot's opponents, in a game of more than two seats.
const OTHERS: &str = "the others";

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
    /// By place in `mentioned`, each game's deal, score and luck. A bot meets a deal at several
    /// tables, which lie far apart in the record, and those games must count as one sample.
    games_of_bots: BTreeMap<usize, Vec<(u64, f64, f64)>>,
}

impl ScoreSums {
    /// `luck` is by seat.
    pub fn add(&mut self, scheduled: &ScheduledGame, record: &GameRecord, luck: &[f64]) {
        if let [first, second] = scheduled.bots[..] {
            let places = [self.mention(first), self.mention(second)];
            let a = usize::from(places[0] > places[1]);
            let pairing = self.pairings.entry([places[a], places[a ^ 1]]).or_default();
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
