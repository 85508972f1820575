//! What the planner needs to know of a final, from its games so far.

use anyhow::Result;
use rusqlite::Connection;

use super::plan::{Bot, FIRST_LOOK, HOPELESS_AFTER, Mark, Outlook, Shape, Situation, Step};
use crate::league::League;
use crate::lineup::Player;
use crate::settings::Scale;
use crate::standings::{Meeting, Purpose, Standings};
use crate::store::finals::Final;
use crate::store::rounds::{self, Kind, Round};
use crate::store::versions;

/// A mark is settled once every threshold is this many standard errors from its score. It is more
/// than the usual 1.96, as the score is looked at again and again.
const STANDARD_ERRORS: f64 = 2.6;
/// A bot is left out once it has failed to load this often.
const MAX_FAILURES: usize = 3;
const PACED_RUNS: usize = 4;
const PYTHON_START_SECONDS: f64 = 0.045;
const START_SECONDS: f64 = 0.005;

fn only_forfeits(forfeits: u64, games: u64) -> bool {
    games >= HOPELESS_AFTER && 10 * forfeits >= 9 * games
}

fn is_settled(
    scale: &Scale,
    Meeting {
        games,
        score,
        forfeits,
    }: Meeting,
) -> bool {
    let reach = |end: f64| score.value + (end - score.value) * STANDARD_ERRORS / 1.96;
    let is_clear =
        scale.marks(reach(score.low).max(0.0)) == scale.marks(reach(score.high).min(1.0));
    games >= FIRST_LOOK && is_clear || games >= HOPELESS_AFTER && forfeits[0] == games
}

/// The games after which a bot of this true score is expected to be settled.
fn games_to_settle(scale: &Scale, score: f64) -> u64 {
    let thresholds = scale
        .thresholds
        .iter()
        .filter(|threshold| threshold.percent > 0.0);
    let gap = thresholds
        .map(|t| (t.percent / 100.0 - score).abs())
        .fold(1.0, f64::min);
    let games = (STANDARD_ERRORS / gap).powi(2) * score * (1.0 - score);
    (games as u64).max(FIRST_LOOK)
}

/// A final as it stands.
pub struct State {
    /// Of all its games so far. A bot has the same index here and in the situation.
    pub standings: Standings,
    pub situation: Situation,
    pub runs: Vec<Round>,
}

impl State {
    /// The `live` standings say what to expect of a bot that has few games in the final yet.
    pub fn of(league: &League, of: &Final, live: &Standings) -> Result<Self> {
        let (settings, db) = (league.settings(), league.db()?);
        let standings = Standings::of_final(&db, of, Purpose::Marks)?;
        let runs = rounds::of_final(&db, of.id)?;
        let bot = |Player { team, version }: &Player| Bot {
            is_staff: team.is_staff_bot,
            seconds_a_game: version.seconds_a_game,
            start_seconds: if version.bot.contains(".py") {
                PYTHON_START_SECONDS
            } else {
                START_SECONDS
            },
            is_out: of.failures.iter().filter(|&&id| id == version.id).count() >= MAX_FAILURES,
            is_hopeless: false,
        };
        let mut bots: Vec<Bot> = standings.players.iter().map(bot).collect();
        for (index, line) in &standings.lines {
            bots[*index].is_hopeless = only_forfeits(line.faults, line.games);
        }
        let mut marks = Vec::new();
        for scale in &settings.marks {
            let Some(staff) = standings.find_staff(&scale.against) else {
                continue;
            };
            let live_staff = live.find_staff(&scale.against);
            for (team, player) in standings
                .players
                .iter()
                .enumerate()
                .filter(|(_, p)| !p.team.is_staff_bot)
            {
                let own = standings.meeting(team, staff);
                let seen = live
                    .find(player.team.id)
                    .zip(live_staff)
                    .map(|(a, b)| live.meeting(a, b));
                let seen = seen.filter(|seen| seen.games > own.games).unwrap_or(own);
                // Where nothing is known, the class is taken to be spread evenly.
                let score = if seen.games < HOPELESS_AFTER {
                    (team as f64 * 0.618).fract()
                } else {
                    seen.score.value
                };
                let needs = if only_forfeits(seen.forfeits[0], seen.games) {
                    HOPELESS_AFTER
                } else {
                    games_to_settle(scale, score)
                };
                marks.push(Mark {
                    team,
                    staff,
                    games: own.games,
                    is_settled: is_settled(scale, own),
                    needs,
                });
            }
        }
        let counted = || runs.iter().filter(|run| run.games.is_some());
        let ranked = counted().filter(|run| run.is_whole_ranking());
        let groups = counted().filter(|run| {
            run.kind == Kind::Final && run.is_partial && run.allowed_seconds.is_none()
        });
        let situation = Situation {
            bots,
            marks,
            shape: match of.terms.format.rsplit(' ').next().unwrap_or_default() {
                "" => Shape::RoundRobin,
                last => last.parse().map_or(Shape::Knockout, Shape::Swiss),
            },
            seats: league.seats(),
            cores: settings
                .final_run
                .slurm
                .as_ref()
                .map_or(league.cores(), |slurm| slurm.shards.get().into()),
            games: of.terms.games,
            pace: 1.0,
            budget: settings.final_run.time.as_secs_f64(),
            spent: of.seconds,
            spent_on_marks: runs
                .iter()
                .filter(|run| run.kind == Kind::Marks || run.allowed_seconds.is_some())
                .map(|run| run.seconds)
                .sum(),
            ranked_games: ranked.map(games_of).sum(),
            group_games: groups.filter_map(|run| run.games).sum::<i64>() as u64,
            lot: crate::secret::random_number() as u64,
        };
        let mut state = Self {
            standings,
            situation,
            runs,
        };
        state.situation.pace = state.pace(&db)?;
        Ok(state)
    }

    /// The time that the latest runs took, over what the costs that they measured say. It covers
    /// whatever those leave out, such as sleep, a slow game or a busy machine.
    fn pace(&self, db: &Connection) -> Result<f64> {
        let counted = self.runs.iter().rev().filter(|run| run.games.is_some());
        let kind = counted.clone().next().map(|run| run.kind);
        // A second of each keeps a short start from ruling it.
        let (mut taken, mut expected) = (1.0, 1.0);
        for run in counted
            .take_while(|run| Some(run.kind) == kind)
            .take(PACED_RUNS)
        {
            let step = self.step(db, run)?;
            let share =
                run.games.unwrap_or(0) as f64 / self.situation.games_in(&step).max(1) as f64;
            taken += run.seconds;
            expected += share.min(1.0) * self.situation.plain_seconds(&step);
        }
        Ok(taken / expected)
    }

    pub fn pending(&self) -> impl Iterator<Item = &Round> {
        self.runs.iter().filter(|run| run.games.is_none())
    }

    /// A stored run, as the planner sees it.
    pub fn step(&self, db: &Connection, run: &Round) -> Result<Step> {
        let players = &self.standings.players;
        let entered = versions::in_round(db, run.id)?;
        let mut bots: Vec<usize> = (0..players.len()).collect();
        bots.retain(|&bot| {
            entered
                .iter()
                .any(|version| version.id == players[bot].version.id)
        });
        bots.sort_by_key(|&bot| Some(&*players[bot].team.pseudonym) != run.value_of("--gauntlet"));
        Ok(Step {
            kind: run.kind,
            is_group: run.is_partial,
            bots,
            games: games_of(run),
            allowed: run.allowed_seconds,
        })
    }

    /// What the rest of it is expected to take.
    pub fn outlook(&self, db: &Connection, of: &Final) -> Result<Outlook> {
        let steps = self
            .pending()
            .map(|run| self.step(db, run))
            .collect::<Result<_>>()?;
        let begun: f64 = self.pending().map(|run| run.seconds).sum();
        let mut before = self.situation.clone();
        before.spent -= begun;
        let mut outlook = before.outlook(steps, !of.is_fixed);
        outlook.seconds = (outlook.seconds - begun).max(0.0);
        Ok(outlook)
    }
}

/// The games of each of a run's tables.
fn games_of(run: &Round) -> u64 {
    run.value_of("--games")
        .and_then(|games| games.parse().ok())
        .unwrap_or(1)
}
