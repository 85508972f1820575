//! How a final spends its time. This is arithmetic only, so the estimate is the same plan on paper.
//!
//! 1. The marks' games, on at most half of the time. A team stops against a staff bot once its
//!    score is clear of every threshold.
//! 2. The ranking, in whole passes of the round robin. If not one fits, in groups drawn by lot.
//! 3. What is left goes to the marks that are still open.

use arena_entrants::MAX_BOTS;
use games::{Random, Rng};

use crate::store::rounds::Kind;

/// The games after which a score is first looked at. Before, two smaller runs measure the costs
/// and find the bots that only forfeit.
pub const FIRST_LOOK: u64 = 40;
pub const HOPELESS_AFTER: u64 = 12;
/// The share of the budget that is planned for. The rest covers errors in the costs.
const PLANNED: f64 = 0.95;
/// A final that is expected to be this short, and a tenth of its budget, plays all its games at once.
const SHORT_SECONDS: f64 = 900.0;
/// Games between teams are longer than those that measured the costs, so a first pass needs room.
const FIRST_PASS_MARGIN: f64 = 1.25;
const RUN_SECONDS: f64 = 0.1;
/// The referee's time for a game.
const GAME_SECONDS: f64 = 2e-5;
/// The pool starts fresh processes for each job of about this long.
const JOB_SECONDS: f64 = 1.0;
const MIN_GROUP: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Bot {
    pub is_staff: bool,
    pub seconds_a_game: f64,
    /// What it costs to start its process.
    pub start_seconds: f64,
    /// Whether it does not load.
    pub is_out: bool,
    /// Whether it forfeits nearly every game, so that no more games can change its rank.
    pub is_hopeless: bool,
}

/// A team against a staff bot that gives marks.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub team: usize,
    pub staff: usize,
    pub games: u64,
    pub is_settled: bool,
    /// The games after which it is expected to be settled.
    pub needs: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    RoundRobin,
    Knockout,
    Swiss(usize),
}

/// A final, as far as it has got.
#[derive(Clone, Debug)]
pub struct Situation {
    /// Best first.
    pub bots: Vec<Bot>,
    pub marks: Vec<Mark>,
    pub shape: Shape,
    pub seats: usize,
    pub cores: usize,
    /// The most games of a pairing.
    pub games: u64,
    /// The time that its runs took, over what their costs say.
    pub pace: f64,
    pub budget: f64,
    pub spent: f64,
    pub spent_on_marks: f64,
    /// The games of each pairing in whole passes, or of each match in the cup.
    pub ranked_games: u64,
    /// The games of all its groups.
    pub group_games: u64,
    /// Draws the groups.
    pub lot: u64,
}

/// One run.
#[derive(Clone, Debug)]
pub struct Step {
    pub kind: Kind,
    pub is_group: bool,
    /// In a run for marks, the staff bot is first, and is at every table.
    pub bots: Vec<usize>,
    /// For each table.
    pub games: u64,
    /// The time after which it is cut short, if that is before the budget ends.
    pub allowed: Option<f64>,
}

/// What the rest of a final is expected to take.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outlook {
    pub seconds: f64,
    pub games: u64,
    /// The fewest games that a mark which stays open will rest on.
    pub open_mark_games: Option<u64>,
    pub ranked_games: u64,
    pub has_groups: bool,
}

/// About how many tables each of `bots` sits at in a round robin.
fn tables_each(bots: usize, seats: usize) -> f64 {
    let choose = |n: usize, k: usize| (0..k).map(|i| (n - i) as f64 / (i + 1) as f64).product();
    match bots.checked_sub(seats) {
        None => 0.0,
        Some(spare) if spare.min(seats) <= 2 => choose(bots - 1, seats - 1),
        Some(_) => (seats * (bots - 1).div_ceil(seats * (seats - 1) * 2 / 3)) as f64,
    }
}

impl Step {
    fn new(kind: Kind, bots: Vec<usize>, games: u64) -> Self {
        Self {
            kind,
            is_group: false,
            bots,
            games,
            allowed: None,
        }
    }
}

impl Situation {
    fn deal(&self) -> u64 {
        self.seats as u64
    }

    fn most_games(&self) -> u64 {
        self.games.next_multiple_of(self.deal())
    }

    fn left(&self) -> f64 {
        PLANNED * self.budget - self.spent
    }

    /// The tables that the bot at a place of a step sits at.
    fn tables(&self, step: &Step, place: usize) -> f64 {
        let bots = step.bots.len();
        match (step.kind, self.shape) {
            (Kind::Marks, _) => {
                let each = tables_each(bots - 1, self.seats - 1);
                if place == 0 {
                    each * (bots - 1) as f64 / (self.seats - 1) as f64
                } else {
                    each
                }
            }
            (Kind::Cup, Shape::Swiss(rounds)) => rounds as f64,
            (Kind::Cup, _) => 2.0,
            _ => tables_each(bots, self.seats),
        }
    }

    pub fn games_in(&self, step: &Step) -> u64 {
        let sittings: f64 = (0..step.bots.len())
            .map(|place| self.tables(step, place))
            .sum();
        (sittings / self.seats as f64).round() as u64 * step.games
    }

    /// What the bots' costs say that a run takes, before the pace.
    pub fn plain_seconds(&self, step: &Step) -> f64 {
        let bots = || step.bots.iter().map(|&bot| &self.bots[bot]).enumerate();
        let (games, all_games) = (step.games as f64, self.games_in(step).max(1) as f64);
        let thought =
            bots().map(|(place, bot)| self.tables(step, place) * games * bot.seconds_a_game);
        let thought = thought.sum::<f64>() + all_games * GAME_SECONDS;
        let deals = (step.games / self.deal()).max(1) as f64;
        let jobs = (games * thought / all_games / JOB_SECONDS).clamp(1.0, deals);
        let starts = bots().map(|(place, bot)| {
            (1.0 + self.tables(step, place) * jobs * self.seats as f64) * bot.start_seconds
        });
        let at_once = (all_games / games * jobs).clamp(1.0, self.cores as f64);
        RUN_SECONDS + (thought + starts.sum::<f64>()) / at_once
    }

    pub fn seconds(&self, steps: &[Step]) -> f64 {
        self.pace
            * steps
                .iter()
                .map(|step| self.plain_seconds(step))
                .sum::<f64>()
    }

    /// Cuts the steps' games down until they fit, but to no less than a deal. It says whether they do.
    fn shrink(&self, steps: &mut [Step], seconds: f64) -> bool {
        while self.seconds(steps) > seconds {
            if steps.iter().all(|step| step.games == self.deal()) {
                return false;
            }
            for step in &mut *steps {
                step.games = (step.games / self.deal() * 7 / 8).max(1) * self.deal();
            }
        }
        true
    }

    fn open_marks(&self) -> impl Iterator<Item = &Mark> + Clone {
        let is_open = |mark: &&Mark| {
            !mark.is_settled && mark.games < self.games && !self.bots[mark.team].is_out
        };
        self.marks.iter().filter(is_open)
    }

    /// Whether a team that can play has no game against a staff bot.
    pub fn lacks_marks(&self) -> bool {
        self.open_marks().any(|mark| mark.games == 0)
    }

    /// Runs that take the open marks with the fewest games to the number that `target` gives for those.
    fn marks_runs(&self, target: impl Fn(u64) -> u64) -> Vec<Step> {
        let Some(fewest) = self.open_marks().map(|mark| mark.games).min() else {
            return Vec::new();
        };
        let target = target(fewest).min(self.most_games());
        let mut behind: Vec<&Mark> = self
            .open_marks()
            .filter(|mark| mark.games < target)
            .collect();
        behind.sort_by_key(|mark| mark.staff);
        let mut steps = Vec::new();
        for marks in behind
            .chunk_by(|a, b| a.staff == b.staff)
            .flat_map(|marks| marks.chunks(MAX_BOTS - 1))
        {
            let mut bots: Vec<usize> = [marks[0].staff]
                .into_iter()
                .chain(marks.iter().map(|mark| mark.team))
                .collect();
            if bots.len() < self.seats {
                let mut fillers = self.field(|_| true);
                fillers.retain(|bot| !bots.contains(bot));
                fillers.sort_by_key(|&bot| (self.bots[bot].is_hopeless, !self.bots[bot].is_staff));
                bots.extend(fillers.into_iter().take(self.seats - bots.len()));
            }
            let most = marks.iter().map(|mark| mark.games).max().unwrap_or(0);
            let games = (target - fewest).min(self.most_games() - most);
            let mut step = Step::new(Kind::Marks, bots, 0);
            if step.bots.len() >= self.seats {
                step.games = ((games as f64 / self.tables(&step, 1)).ceil() as u64)
                    .next_multiple_of(self.deal());
                steps.push(step);
            }
        }
        steps
    }

    fn marks_within(&self, seconds: f64) -> Vec<Step> {
        let next_look = |games: u64| match games {
            0 => self.deal(),
            1..HOPELESS_AFTER => HOPELESS_AFTER,
            HOPELESS_AFTER..FIRST_LOOK => FIRST_LOOK,
            _ => games + games / 2,
        };
        let mut steps = self.marks_runs(next_look);
        if self.lacks_marks() {
            return steps;
        }
        if !self.shrink(&mut steps, seconds) {
            return Vec::new();
        }
        let stretch = 1.1 * seconds / self.seconds(&steps);
        for step in &mut steps {
            step.allowed = Some(stretch * self.pace * self.plain_seconds(step));
        }
        steps
    }

    fn field(&self, is_in: impl Fn(&Bot) -> bool) -> Vec<usize> {
        (0..self.bots.len())
            .filter(|&bot| !self.bots[bot].is_out && is_in(&self.bots[bot]))
            .collect()
    }

    fn cup(&self) -> Vec<Step> {
        let field = self.field(|bot| !bot.is_staff);
        if self.ranked_games > 0 || field.len() < self.seats {
            return Vec::new();
        }
        let mut steps = vec![Step::new(Kind::Cup, field, self.most_games())];
        // A cup that is cut short ranks nobody, and its last matches cannot use every core.
        self.shrink(&mut steps, self.left() / 2.0);
        steps[0].games = steps[0].games.min(self.games);
        steps
    }

    fn round_robin(&self) -> Vec<Step> {
        let field = self.field(|bot| !bot.is_hopeless);
        let missing = self
            .games
            .saturating_sub(self.ranked_games)
            .next_multiple_of(self.deal());
        if missing == 0 || field.len() < self.seats {
            return Vec::new();
        }
        let (is_first, can_split) = (
            self.ranked_games == 0,
            field.len() >= 2 * MIN_GROUP.max(self.seats),
        );
        if field.len() <= MAX_BOTS && (!is_first || self.group_games == 0) {
            let mut steps = vec![Step::new(Kind::Final, field.clone(), missing)];
            self.shrink(&mut steps, self.left() * if is_first { 0.25 } else { 0.7 });
            let margin = if is_first && can_split {
                FIRST_PASS_MARGIN
            } else {
                1.0
            };
            if margin * self.seconds(&steps) <= self.left() {
                return steps;
            }
        }
        if is_first && can_split {
            self.groups(field)
        } else {
            Vec::new()
        }
    }

    /// A round robin in each of the largest groups that fit in half of the time that is left.
    fn groups(&self, mut field: Vec<usize>) -> Vec<Step> {
        let whole = self.games_in(&Step::new(Kind::Final, field.clone(), self.games));
        let missing = whole.saturating_sub(self.group_games);
        Rng::from_number(self.lot.wrapping_add(self.group_games)).shuffle(&mut field);
        let most = field.len() / MIN_GROUP.max(self.seats);
        let mut count = field.len().div_ceil(MAX_BOTS).max(2);
        loop {
            let group = |first| {
                let bots = field.iter().copied().skip(first).step_by(count).collect();
                Step {
                    is_group: true,
                    ..Step::new(Kind::Final, bots, self.deal())
                }
            };
            let mut steps: Vec<Step> = (0..count).map(group).collect();
            let a_deal: u64 = steps.iter().map(|step| self.games_in(step)).sum();
            let games = (missing / a_deal * self.deal()).min(self.most_games());
            steps.iter_mut().for_each(|step| step.games = games);
            if games > 0 && self.shrink(&mut steps, self.left() / 2.0) {
                return steps;
            }
            if count >= most || games == 0 {
                return Vec::new();
            }
            count = (count + count.div_ceil(4)).min(most);
        }
    }

    /// All the games at once, if that is quick. A run that turns out slow is cut short.
    fn all_at_once(&self) -> Option<Vec<Step>> {
        let field = self.field(|_| true);
        let mut steps = match self.shape {
            _ if self.spent > 0.0 || field.len() > MAX_BOTS || field.len() < self.seats => {
                return None;
            }
            Shape::RoundRobin => vec![Step::new(Kind::Final, field, self.most_games())],
            _ => self.marks_runs(|_| u64::MAX),
        };
        let (seconds, count) = (self.seconds(&steps), steps.len() as f64);
        let allowed = (4.0 * seconds + 60.0).min(self.budget / 4.0 / count);
        steps
            .iter_mut()
            .for_each(|step| step.allowed = Some(allowed));
        (count > 0.0 && seconds <= SHORT_SECONDS.min(self.budget / 10.0)).then_some(steps)
    }

    /// The runs to play next. There are none once the final is over.
    pub fn next(&self) -> Vec<Step> {
        let for_marks = (self.budget / 2.0 - self.spent_on_marks).min(self.left());
        let has_ranked = self.ranked_games + self.group_games > 0;
        let stages: [&dyn Fn() -> Vec<Step>; 4] = [
            &|| self.all_at_once().unwrap_or_default(),
            &|| {
                if has_ranked && !self.lacks_marks() {
                    Vec::new()
                } else {
                    self.marks_within(for_marks)
                }
            },
            &|| {
                if self.shape == Shape::RoundRobin {
                    self.round_robin()
                } else {
                    self.cup()
                }
            },
            &|| self.marks_within(self.left()),
        ];
        stages
            .iter()
            .map(|stage| stage())
            .find(|steps| !steps.is_empty())
            .unwrap_or_default()
    }

    /// Takes a run as played, just as it was expected to go.
    pub fn play_on_paper(&mut self, step: &Step) {
        let seconds = self.seconds(std::slice::from_ref(step));
        self.spent += seconds;
        match step.kind {
            Kind::Marks => self.spent_on_marks += seconds,
            _ if step.is_group => self.group_games += self.games_in(step),
            _ => self.ranked_games += step.games,
        }
        let mut is_in = vec![false; self.bots.len()];
        step.bots.iter().for_each(|&bot| is_in[bot] = true);
        let together = tables_each(step.bots.len() - 1, self.seats - 1).round() as u64 * step.games;
        for mark in self
            .marks
            .iter_mut()
            .filter(|mark| is_in[mark.team] && is_in[mark.staff])
        {
            if step.kind != Kind::Marks || mark.staff == step.bots[0] {
                mark.games += together;
                mark.is_settled |= mark.games >= mark.needs;
            }
        }
    }

    /// Plays these runs and then the rest on paper.
    pub fn outlook(&self, mut steps: Vec<Step>, goes_on: bool) -> Outlook {
        let (mut paper, mut games) = (self.clone(), 0);
        loop {
            for step in &steps {
                games += paper.games_in(step);
                paper.play_on_paper(step);
            }
            steps = paper.next();
            if steps.is_empty() || !goes_on {
                break;
            }
        }
        let open = paper
            .marks
            .iter()
            .filter(|mark| !mark.is_settled && !paper.bots[mark.team].is_out);
        Outlook {
            seconds: paper.spent - self.spent,
            games,
            open_mark_games: open.map(|mark| mark.games).min(),
            ranked_games: paper.ranked_games,
            has_groups: paper.group_games > 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn class(teams: usize, seats: usize, seconds_a_game: f64, budget: f64) -> Situation {
        let bot = |index| Bot {
            is_staff: index < 2,
            seconds_a_game: if index < 2 { 0.0 } else { seconds_a_game },
            start_seconds: 0.04,
            ..Bot::default()
        };
        let mark = |index: usize| Mark {
            team: 2 + index / 2,
            staff: index % 2,
            games: 0,
            is_settled: false,
            needs: [40, 40, 90, 300, 5000][index % 5],
        };
        Situation {
            bots: (0..teams + 2).map(bot).collect(),
            marks: (0..2 * teams).map(mark).collect(),
            shape: Shape::RoundRobin,
            seats,
            cores: 2,
            games: 1000,
            pace: 1.0,
            budget,
            spent: 0.0,
            spent_on_marks: 0.0,
            ranked_games: 0,
            group_games: 0,
            lot: 1,
        }
    }

    #[test]
    fn forty_slow_bots_get_their_marks_and_whole_passes_in_twelve_hours() {
        let outlook = class(40, 2, 4.0, 43_200.0).outlook(Vec::new(), true);
        assert!(
            (38_000.0..43_200.0).contains(&outlook.seconds),
            "{outlook:?}"
        );
        assert!(
            outlook.ranked_games >= 4 && !outlook.has_groups,
            "{outlook:?}"
        );
        assert!(outlook.open_mark_games >= Some(200), "{outlook:?}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_final_of_any_size_ends_within_its_budget_with_games_for_every_mark(
            teams in prop_oneof![2..50usize, 495..1100usize], seats in 2..5usize, power in -4..1, hours in 3..100,
        ) {
            let teams = if seats > 2 { teams % 40 + 2 } else { teams };
            let mut paper = class(teams, seats, 10f64.powi(power), 3600.0 * f64::from(hours));
            for _ in 0..200 {
                let steps = paper.next();
                if steps.is_empty() {
                    break;
                }
                for step in steps {
                    prop_assert!((seats..=MAX_BOTS).contains(&step.bots.len()));
                    prop_assert!(step.games > 0 && step.games % seats as u64 == 0);
                    paper.play_on_paper(&step);
                }
            }
            prop_assert!(paper.next().is_empty() && paper.spent <= paper.budget);
            prop_assert!(paper.marks.iter().all(|mark| mark.games > 0));
        }
    }
}
