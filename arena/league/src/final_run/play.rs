//! Plays the runs that the planner asks for, one after another, until it asks for none.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use arena_run::Run;

use super::plan::{HOPELESS_AFTER, Step};
use super::situation::State;
use super::{Progress, slurm};
use crate::count::count;
use crate::files;
use crate::league::League;
use crate::lineup::{self, Player};
use crate::rounds::{self as playing, run_arguments};
use crate::standings::Standings;
use crate::store::finals::{self, Final};
use crate::store::rounds::{self, Kind, Round};

const SAVE_EVERY: Duration = Duration::from_secs(1);
/// A run is cut this share of the budget before its end, and at most a minute, to leave time to count it.
const WINDING_UP: f64 = 0.03;
const GO_ON: &str = "its games are kept, and playing the final again goes on with it";

/// A final that this thread is playing.
pub struct Playing<'a> {
    pub league: &'a League,
    pub live: &'a Standings,
    pub report: &'a dyn Fn(Progress),
    pub id: i64,
    /// The time that it had taken when this thread took it up, and when that was.
    pub before: (f64, Instant),
}

/// How a run ended.
enum End {
    Whole,
    /// Its time was up.
    Cut,
    /// So few of its bots loaded that it did not begin.
    Refused,
}

impl Playing<'_> {
    fn seconds(&self) -> f64 {
        self.before.0 + self.before.1.elapsed().as_secs_f64()
    }

    fn stored(&self) -> Result<(Final, State)> {
        let stored = Final {
            seconds: self.seconds(),
            ..finals::get(&*self.league.db()?, self.id)?
        };
        let state = State::of(self.league, &stored, self.live)?;
        Ok((stored, state))
    }

    pub fn play_out(&self) -> Result<()> {
        let (mut stored, mut state) = self.stored()?;
        // Until it has planned a run it is new, even if it was cut short just after it was stored.
        if state.runs.is_empty() && self.before.0 == 0.0 {
            state.situation.spent = 0.0;
        }
        loop {
            let budget = state.situation.budget;
            let end = if stored.is_fixed {
                f64::INFINITY
            } else {
                budget - (WINDING_UP * budget).min(60.0)
            };
            if state.pending().next().is_none() {
                let steps = if stored.is_fixed {
                    Vec::new()
                } else {
                    state.situation.next()
                };
                if steps.is_empty() {
                    return self.finish(&state);
                }
                self.add(&stored, &mut state, &steps)?;
            }
            let expected = self.seconds() + state.outlook(&*self.league.db()?, &stored)?.seconds;
            let mut played = state.standings.games;
            for run in state.pending() {
                played += self.play(&state, run, end, played, expected)?;
            }
            (stored, state) = self.stored()?;
        }
    }

    fn finish(&self, state: &State) -> Result<()> {
        ensure!(
            state.standings.games > 0,
            "too few bots can play to fill the game's seats"
        );
        let seconds = self.seconds();
        self.league.change(|db| {
            finals::set_progress(db, self.id, state.standings.games, seconds, seconds)?;
            finals::set_finished(db, self.id)
        })
    }

    fn add(&self, stored: &Final, state: &mut State, steps: &[Step]) -> Result<()> {
        let (league, settings) = (self.league, self.league.settings());
        league.ensure_same_game(&settings)?;
        ensure!(
            settings.exact_rules() == stored.terms.rules,
            "the game's options or [limits] changed during the final"
        );
        league.change(|db| {
            for step in steps {
                let players: Vec<&Player> = step
                    .bots
                    .iter()
                    .map(|&bot| &state.standings.players[bot])
                    .collect();
                let is_marks = step.kind == Kind::Marks;
                let runner = players.first().copied().filter(|_| is_marks);
                let mut arguments =
                    run_arguments(&settings, players.iter().copied(), runner, step.games);
                if step.kind == Kind::Cup {
                    arguments.extend(stored.terms.format.split(' ').map(String::from));
                }
                let first = format!("{}{}", stored.folder, if is_marks { "-marks" } else { "" });
                let mut folders = [first.clone()]
                    .into_iter()
                    .chain((2..).map(|n| format!("{first}-{n}")));
                let folder =
                    folders.find(|folder| state.runs.iter().all(|run| run.folder != *folder));
                let run = playing::add(
                    league,
                    db,
                    step.kind,
                    folder.as_deref(),
                    &arguments,
                    &players,
                )?;
                rounds::join_final(db, run.id, self.id, step.allowed)?;
                if step.is_group {
                    rounds::set_partial(db, run.id)?;
                }
                state.runs.push(rounds::get(db, run.id)?);
            }
            Ok(())
        })
    }

    /// Plays and counts a run, or drops it, and gives the games that it added.
    fn play(
        &self,
        state: &State,
        run: &Round,
        end: f64,
        played: u64,
        expected: f64,
    ) -> Result<u64> {
        let (league, folder) = (self.league, self.league.path(&run.folder));
        let players = lineup::of_round(&*league.db()?, run.id)?;
        let (how, left_out) = self.run(run, end, played, expected)?;
        let drop_run = || {
            rounds::remove(&*league.db()?, run.id)?;
            anyhow::Ok(files::remove_folder_if_any(&folder)?)
        };
        let failed = players.iter().filter_map(|player| {
            let own = left_out
                .iter()
                .find(|(bot, _)| bot.ends_with(&format!("name={}", player.team.pseudonym)));
            Some((player, league.without_path(&own?.1)))
        });
        let settings = league.settings();
        let gives_marks = |p: &Player| {
            p.team.is_staff_bot && settings.marks.iter().any(|s| s.against == p.team.name)
        };
        let give_up = |player: &Player, cause: &str| {
            if finals::get(&*league.db()?, self.id)?.is_fixed {
                files::remove_folder_if_any(&folder)?;
            } else {
                drop_run()?;
            }
            bail!(
                "the staff bot {} {cause}; no marks could be right, so mend it and play the final again",
                player.team.name
            )
        };
        for (player, cause) in failed {
            if gives_marks(player) {
                return give_up(player, &format!("does not load ({cause})"));
            }
            finals::add_failure(&*league.db()?, self.id, player.version.id)?;
        }
        let is_needed = run.kind == Kind::Cup
            || run.kind == Kind::Marks
                && state.situation.lacks_marks()
                && run.allowed_seconds.is_none();
        ensure!(
            !(matches!(how, End::Cut) && is_needed),
            "the final's time is used up before every team has played; raise `time` under [final]; {GO_ON}"
        );
        let opened = match how {
            End::Whole => Run::open(&folder)?,
            End::Cut if folder.join(arena_core::files::MANIFEST).exists() => Run::open(&folder)?,
            _ => return drop_run().map(|()| 0),
        };
        for player in players.iter().filter(|player| gives_marks(player)) {
            let (forfeits, games) = forfeits_of(&opened, player)?;
            let before = state
                .standings
                .ranked()
                .find(|(p, _)| p.team.id == player.team.id);
            let before = before.map_or((0, 0), |(_, line)| (line.faults, line.games));
            let (forfeits, games) = (forfeits + before.0, games + before.1);
            if 2 * forfeits > games && (forfeits == games || games >= HOPELESS_AFTER) {
                return give_up(
                    player,
                    &format!("forfeited {forfeits} of its {games} games"),
                );
            }
        }
        if matches!(how, End::Cut) {
            rounds::set_partial(&*league.db()?, run.id)?;
        }
        count(league, run, &opened)?;
        Ok(rounds::get(&*league.db()?, run.id)?.games.unwrap_or(0) as u64)
    }

    /// Gives how a run ended, and each bot that did not load, with the cause.
    fn run(
        &self,
        run: &Round,
        end: f64,
        played: u64,
        expected: f64,
    ) -> Result<(End, Vec<(String, String)>)> {
        let (league, began, games) = (self.league, Instant::now(), AtomicU64::default());
        let own_seconds = || run.seconds + began.elapsed().as_secs_f64();
        let save = || {
            let (games, seconds) = (played + games.load(Ordering::Relaxed), self.seconds());
            let expected_seconds = expected.max(seconds);
            (self.report)(Progress {
                games,
                seconds,
                expected_seconds,
            });
            let db = league.db()?;
            rounds::set_seconds(&db, run.id, own_seconds())?;
            finals::set_progress(&db, self.id, games, seconds, expected_seconds)?;
            anyhow::Ok(finals::get(&db, self.id)?.is_cancelled)
        };
        let (saved, is_cancelled) = (Cell::new(Instant::now()), Cell::new(save()?));
        let check_cancelled = || {
            if saved.get().elapsed() > SAVE_EVERY {
                saved.set(Instant::now());
                is_cancelled.set(save().unwrap_or(false));
            }
            is_cancelled.get()
        };
        let is_late = || {
            self.seconds() > end
                || run
                    .allowed_seconds
                    .is_some_and(|limit| own_seconds() > limit)
        };
        let settings = league.settings();
        let outcome = match &settings.final_run.slurm {
            _ if is_cancelled.get() || is_late() => (End::Cut, Vec::new()),
            Some(slurm) if run.kind != Kind::Cup => {
                match slurm::play(league, run, slurm, &check_cancelled)? {
                    true => {
                        let left_out = Run::open(&league.path(&run.folder))?
                            .manifest
                            .left_out
                            .into_iter();
                        (
                            End::Whole,
                            left_out.map(|bot| (bot.argument, bot.cause)).collect(),
                        )
                    }
                    false => (End::Cut, Vec::new()),
                }
            }
            _ => {
                let ran = playing::run(
                    league,
                    run,
                    true,
                    &|| check_cancelled() || is_late(),
                    &games,
                )?;
                let has_begun = league
                    .path(&run.folder)
                    .join(arena_core::files::MANIFEST)
                    .exists();
                let how = match &ran.ended {
                    ended if ended.status.success() => End::Whole,
                    ended if ended.was_stopped => End::Cut,
                    _ if !ran.left_out.is_empty() && !has_begun => End::Refused,
                    ended => bail!("{}; {GO_ON}", ended.error()),
                };
                (how, ran.left_out)
            }
        };
        save()?;
        let is_interrupted =
            matches!(outcome.0, End::Cut) && (league.is_stopping() || is_cancelled.get());
        ensure!(!is_interrupted, "the final was interrupted; {GO_ON}");
        Ok(outcome)
    }
}

/// The games of a run that a player forfeited, and all that it played.
fn forfeits_of(run: &Run, player: &Player) -> Result<(u64, u64)> {
    let own = run
        .manifest
        .bots
        .iter()
        .position(|bot| bot.name == player.team.pseudonym);
    let (mut record, mut forfeits, mut games) = (run.games()?, 0, 0);
    while let Some((game, record)) = record.read()? {
        if let Some(seat) = game.bots.iter().position(|&bot| Some(bot) == own) {
            games += 1;
            forfeits += u64::from(record.at_fault == Some(seat));
        }
    }
    Ok((forfeits, games))
}
