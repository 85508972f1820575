//! What to play next. Every pairing gets the same number of games, and this only decides the order.
//!
//! A round is planned around one bot, its *lead*: the one that has had the least of the machine's
//! time. So a newcomer goes first, and a slow bot cannot hold up the rest.

/// The estimated cost of starting a pairing's processes.
const START_SECONDS: f64 = 0.05;
/// A pairing that takes less than this is not split over rounds, as each part starts processes.
const MIN_PAIRING_SECONDS: f64 = 2.0;
/// Each round starts its bots anew, so shorter ones cost more. Its games count only when it ends.
const ROUND_SECONDS: f64 = 60.0;
const FIRST_ROUND_SECONDS: f64 = 4.0;
const FIRST_ROUND_DEALS: u64 = 20;
const MIN_FIRST_OPPONENTS: usize = 2;
const MAX_FIRST_OPPONENTS: usize = 6;
/// Showing one game reads its round up to there.
const MAX_ROUND_GAMES: u64 = 200_000;
const MAX_ROUND_BOTS: usize = 400;

#[derive(Clone, Copy, Debug, Default)]
pub struct Bot {
    pub is_staff: bool,
    /// Whether it failed to load lately.
    pub is_resting: bool,
    pub seconds_a_game: f64,
    pub seconds_led: f64,
}

/// The bots that play now, and what they have played.
pub struct Field<'a> {
    pub bots: Vec<Bot>,
    pub played: &'a dyn Fn(usize, usize) -> u64,
    pub seats: usize,
    /// The games that a pairing is to have, and one of a team with a staff bot.
    pub games: u64,
    pub staff_games: u64,
}

/// A round: each of the `runners` plays every other bot in it. Bots are indices into the field.
#[derive(Debug, PartialEq)]
pub struct Plan {
    /// The lead is first.
    pub runners: Vec<usize>,
    pub others: Vec<usize>,
    /// For each pairing: a whole number of deals.
    pub games: u64,
    /// The time after which it is cut short. `None` if it could not be smaller.
    pub max_seconds: Option<f64>,
}

impl Field<'_> {
    fn wanted(&self, a: usize, b: usize) -> u64 {
        let is_for_marks = self.bots[a].is_staff != self.bots[b].is_staff;
        let games = if is_for_marks {
            self.staff_games
        } else {
            self.games
        };
        games.next_multiple_of(self.seats as u64)
    }

    fn missing(&self, a: usize, b: usize) -> u64 {
        let missing = self.wanted(a, b).saturating_sub((self.played)(a, b));
        missing.next_multiple_of(self.seats as u64)
    }

    fn seconds_a_game(&self, a: usize, b: usize) -> f64 {
        let pair = self.bots[a].seconds_a_game + self.bots[b].seconds_a_game;
        (pair * self.seats as f64 / 2.0).max(1e-6)
    }

    fn seconds(&self, a: usize, b: usize, games: u64) -> f64 {
        START_SECONDS + games as f64 * self.seconds_a_game(a, b)
    }

    /// The whole deals that fit in some time, as games: one deal at least.
    fn games_within(&self, seconds: f64, seconds_a_game: f64) -> u64 {
        let seats = self.seats as u64;
        ((seconds / seconds_a_game) as u64 / seats).max(1) * seats
    }

    fn is_new(&self, bot: usize) -> bool {
        (0..self.bots.len()).all(|other| (self.played)(bot, other) == 0)
    }

    /// Those that can play, with the next lead first.
    fn by_turn(&self) -> Vec<usize> {
        let mut bots: Vec<_> = (0..self.bots.len()).collect();
        bots.retain(|&bot| !self.bots[bot].is_resting);
        bots.sort_by(|&a, &b| f64::total_cmp(&self.bots[a].seconds_led, &self.bots[b].seconds_led));
        bots
    }

    /// A short round that gives a bot with no games its first rating. The quickest goes first.
    pub fn first_round(&self) -> Option<Plan> {
        let mut bots = self.by_turn();
        let cost = |bot: usize| self.bots[bot].seconds_a_game;
        bots.sort_by(|&a, &b| f64::total_cmp(&cost(a), &cost(b)));
        let new = bots.iter().copied().filter(|&bot| self.is_new(bot));
        let lead = new.min_by_key(|&bot| self.bots[bot].is_staff)?;
        bots.retain(|&bot| bot != lead);
        // Meeting the staff's bots links each newcomer to all the others. Meeting teams as well
        // would split those pairings, and the rest of them would need rounds of their own.
        let is_quick = |bot| self.seconds(lead, bot, self.seats as u64) < FIRST_ROUND_SECONDS;
        let is_link = |bot: usize| self.bots[bot].is_staff && is_quick(bot);
        bots.sort_by_key(|&bot| !is_link(bot));
        let links = bots.partition_point(|&bot| is_link(bot));
        let count = links.clamp(MIN_FIRST_OPPONENTS, MAX_FIRST_OPPONENTS);
        let opponents = &bots[..bots.len().min(count)];
        let cost: f64 = opponents
            .iter()
            .map(|&b| self.seconds_a_game(lead, b))
            .sum();
        let missing = opponents.iter().map(|&bot| self.missing(lead, bot)).min()?;
        let games = self.games_within(FIRST_ROUND_SECONDS, cost);
        let games = games
            .min(missing)
            .min(FIRST_ROUND_DEALS * self.seats as u64);
        self.plan(lead, opponents, &bots, games, FIRST_ROUND_SECONDS)
    }

    /// A round for bots that have a rating, if any of their pairings lacks games.
    pub fn next_round(&self) -> Option<Plan> {
        let mut bots = self.by_turn();
        bots.retain(|&bot| !self.is_new(bot));
        let lacks = |a: usize, b: usize| a != b && self.missing(a, b) > 0;
        let lead = *bots.iter().find(|&&a| bots.iter().any(|&b| lacks(a, b)))?;
        let mut opponents = bots.clone();
        opponents.retain(|&bot| lacks(lead, bot));
        let share = |bot| (self.played)(lead, bot) as f64 / self.wanted(lead, bot) as f64;
        opponents.sort_by(|&a, &b| f64::total_cmp(&share(a), &share(b)));

        // Slow bots play a little against everyone, and quick ones finish a pairing in one go.
        let cost: f64 = opponents
            .iter()
            .map(|&b| self.seconds_a_game(lead, b))
            .sum();
        let worth_a_start =
            self.games_within(MIN_PAIRING_SECONDS, self.seconds_a_game(lead, opponents[0]));
        let missing = self.missing(lead, opponents[0]);
        let games = self.games_within(ROUND_SECONDS, cost).max(worth_a_start);
        let games = games
            .min(missing)
            .min(self.games_within(MAX_ROUND_GAMES as f64, 1.0));
        let suits = |a: usize, b: usize| match self.missing(a, b) {
            other if games == missing => other == games,
            other => other >= games,
        };
        opponents.retain(|&bot| suits(lead, bot));
        let mut plan = self.plan(lead, &opponents, &bots, games, ROUND_SECONDS)?;
        if self.seats == 2 {
            self.add_runners(&mut plan, &suits);
        }
        Some(plan)
    }

    /// The lead against as many of the opponents as fit. `fillers` take any seats that are left.
    fn plan(
        &self,
        lead: usize,
        opponents: &[usize],
        fillers: &[usize],
        games: u64,
        budget: f64,
    ) -> Option<Plan> {
        let (mut others, mut seconds) = (Vec::new(), 0.0);
        let room = (MAX_ROUND_BOTS - 1).min((MAX_ROUND_GAMES / games) as usize);
        for &bot in opponents {
            let more = self.seconds(lead, bot, games);
            if others.is_empty() || (seconds + more <= budget && others.len() < room) {
                others.push(bot);
                seconds += more;
            }
        }
        for &bot in fillers {
            if others.len() + 1 < self.seats && bot != lead && !others.contains(&bot) {
                others.push(bot);
            }
        }
        let is_smallest = others.len() + 1 == self.seats && games == self.seats as u64;
        (others.len() + 1 >= self.seats).then(|| Plan {
            runners: vec![lead],
            others,
            games,
            max_seconds: (!is_smallest).then_some(2.0 * budget + 10.0),
        })
    }

    /// Lets the lead's opponents meet each other too, where they need to and there is time.
    fn add_runners(&self, plan: &mut Plan, suits: &dyn Fn(usize, usize) -> bool) {
        let games = plan.games;
        let seconds_against = |bot: usize, others: &[usize]| -> f64 {
            others.iter().map(|&b| self.seconds(bot, b, games)).sum()
        };
        let mut seconds = seconds_against(plan.runners[0], &plan.others);
        let mut pairings = plan.others.len();
        for bot in plan.others.clone() {
            let mut rest = plan.others.clone();
            rest.retain(|&other| other != bot);
            let more = seconds_against(bot, &rest);
            if !rest.is_empty()
                && seconds + more <= ROUND_SECONDS
                && (pairings + rest.len()) as u64 * games <= MAX_ROUND_GAMES
                && rest.iter().all(|&other| suits(bot, other))
            {
                seconds += more;
                pairings += rest.len();
                plan.runners.push(bot);
                plan.others = rest;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Plays rounds of a two-seat game on paper until none is left, and gives them.
    fn play_out(bots: &mut [Bot], played: &mut [Vec<u64>]) -> Vec<Plan> {
        let mut plans = Vec::new();
        loop {
            let so_far = played.to_vec();
            let field = Field {
                bots: bots.to_vec(),
                played: &|a, b| so_far[a][b],
                seats: 2,
                games: 29,
                staff_games: 60,
            };
            let Some(plan) = field.first_round().or_else(|| field.next_round()) else {
                return plans;
            };
            for (index, &a) in plan.runners.iter().enumerate() {
                for &b in plan.runners[index + 1..].iter().chain(&plan.others) {
                    played[a][b] += plan.games;
                    played[b][a] += plan.games;
                    bots[plan.runners[0]].seconds_led += field.seconds(a, b, plan.games);
                }
            }
            plans.push(plan);
        }
    }

    fn bots(costs: &[f64]) -> Vec<Bot> {
        let bot = |(index, &seconds_a_game)| Bot {
            is_staff: index == 0,
            seconds_a_game,
            ..Bot::default()
        };
        costs.iter().enumerate().map(bot).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn every_pairing_gets_exactly_its_games(powers in prop::collection::vec(-6..2, 2..10)) {
            let costs: Vec<f64> = powers.iter().map(|&power| 10f64.powi(power)).collect();
            let mut played = vec![vec![0; costs.len()]; costs.len()];
            play_out(&mut bots(&costs), &mut played);
            for (a, row) in played.iter().enumerate() {
                for &games in &row[a + 1..] {
                    prop_assert_eq!(games, if a == 0 { 60 } else { 30 });
                }
            }
        }
    }

    #[test]
    fn a_class_of_quick_bots_splits_no_pairing_of_two_teams() {
        let mut bots = bots(&[0.001; 22]);
        bots[1].is_staff = true;
        let plans = play_out(&mut bots, &mut vec![vec![0; 22]; 22]);
        for plan in &plans {
            let entered = plan.runners.iter().chain(&plan.others);
            let has_staff = entered.clone().any(|&bot| bots[bot].is_staff);
            assert!(has_staff || plan.games == 30, "{plan:?}");
        }
        let mut first_rounds = plans[..20].iter();
        assert!(first_rounds.all(|plan| plan.others.iter().all(|&bot| bot < 2)));
    }

    #[test]
    fn a_newcomer_is_rated_first_and_without_the_slow_bot() {
        let mut bots = bots(&[0.001, 60.0, 0.001, 0.001]);
        let mut played = vec![vec![0; 4]; 4];
        for (a, b) in [(0, 1), (0, 2), (1, 2)] {
            (played[a][b], played[b][a]) = (2, 2);
            bots[a].seconds_led = 100.0;
            bots[b].seconds_led = 100.0;
        }
        let plans = play_out(&mut bots, &mut played);
        assert_eq!((plans[0].runners[0], &*plans[0].others), (3, &[0, 2][..]));
        assert_eq!(plans[1].runners[0], 3);
    }
}
