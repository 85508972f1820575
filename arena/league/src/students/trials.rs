//! A few games of a bot that is not handed in. A trial makes no version, and ends with the server.
//!
//! Each core plays one trial at a time. One that is slow gives up its place after a moment, and goes
//! on beside the next, so a bot that hangs holds up only its own team.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::allowance::Allowance;
use super::opponents::{self, Opponent, Owner};
use super::trial_games::{self, Event};
use crate::checker::prepare;
use crate::league::{League, WORK, ensure_sandbox};
use crate::refusal::Refusal;
use crate::store::teams::Team;
use crate::{files, time};

/// For each team, the trials that may wait or run, and those that are kept in all.
const MAX_UNFINISHED: usize = 3;
const KEPT: usize = 10;
/// How long a trial keeps a core to itself.
const HEAD_START: Duration = Duration::from_secs(1);
/// Slow trials take memory, so only this many run for each core.
const MAX_RUNNING_A_CORE: usize = 8;
/// No game begins later than this.
const TIME: Duration = Duration::from_secs(20);
const MAX_LOG_BYTES: usize = 64 << 10;
const UPLOAD: &str = "upload";

/// Where a trial stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    /// It is in the queue.
    Queued,
    /// Its games began at this time.
    Running(Instant),
    /// Its games are played.
    Done,
    /// The bot did not load or forfeited a game, or the trial could not be played, for this reason.
    Failed(String),
}

/// A trial, with its results so far.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The id of its team.
    pub team: i64,
    /// Whom it plays.
    pub opponent: Opponent,
    /// Where it stands.
    pub state: State,
    /// The bot's share of the win in each game.
    pub scores: Vec<f64>,
    /// What the build and the bot printed.
    pub log: String,
    file_name: String,
}

impl Trial {
    fn is_finished(&self) -> bool {
        matches!(self.state, State::Done | State::Failed(_))
    }
}

/// The trials of a running site.
pub struct Trials {
    by_id: Mutex<BTreeMap<i64, Trial>>,
    changed: Condvar,
    allowance: Allowance,
}

fn folder(id: i64) -> String {
    format!("{WORK}/trials/{id}")
}

/// The ids of the trials that wait, in order: every team's first, then every team's second.
fn queue(trials: &BTreeMap<i64, Trial>) -> Vec<i64> {
    let (mut counts, mut queue) = (HashMap::new(), Vec::new());
    for (&id, trial) in trials.iter().filter(|(_, trial)| !trial.is_finished()) {
        let ahead = *counts
            .entry(trial.team)
            .and_modify(|count| *count += 1)
            .or_insert(0);
        queue.extend((trial.state == State::Queued).then_some((ahead, id)));
    }
    queue.sort();
    queue.into_iter().map(|(_, id)| id).collect()
}

impl Trials {
    /// Removes the files of an earlier server's trials.
    pub fn new(league: &League) -> Result<Self> {
        files::remove_folder_if_any(&league.path(format!("{WORK}/trials")))?;
        Ok(Self {
            by_id: Mutex::default(),
            changed: Condvar::new(),
            allowance: Allowance::default(),
        })
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<i64, Trial>> {
        self.by_id.lock().unwrap()
    }

    /// Queues a trial of `file`, which is moved away from its scratch folder, and gives its id.
    pub fn add(
        &self,
        league: &League,
        team: &Team,
        (file, file_name): (&Path, &str),
        against: &str,
    ) -> Result<i64> {
        ensure_sandbox().map_err(|error| Refusal::unavailable(format!("{error:#}")))?;
        ensure!(
            !team.is_withdrawn,
            Refusal::forbidden("the staff have withdrawn this team")
        );
        let trial = Trial {
            team: team.id,
            opponent: opponents::find(league, Some(team.id), against)?,
            state: State::Queued,
            scores: Vec::new(),
            log: String::new(),
            file_name: file_name
                .rsplit(['/', '\\'])
                .next()
                .unwrap_or_default()
                .to_owned(),
        };
        let mut trials = self.lock();
        let own = trials.iter().filter(|(_, other)| other.team == team.id);
        let (finished, unfinished): (Vec<_>, Vec<_>) = own.partition(|(_, own)| own.is_finished());
        ensure!(
            unfinished.len() < MAX_UNFINISHED,
            Refusal::too_many(format!(
                "the team has {MAX_UNFINISHED} trials in hand; wait for one to end"
            ))
        );
        let oldest = (finished.len() + unfinished.len() >= KEPT).then(|| *finished[0].0);
        let limit = league.settings().students.trials_per_hour;
        self.allowance.spend(team.id, limit, "trials")?;
        // Ids rise with the time, so that none of an earlier server's is given again.
        let id = trials
            .keys()
            .next_back()
            .map_or(0, |last| last + 1)
            .max(1000 * time::now());
        fs::create_dir_all(league.path(folder(id)))?;
        fs::rename(file, league.path(folder(id)).join(UPLOAD))?;
        trials.insert(id, trial);
        trials.retain(|&id, _| Some(id) != oldest);
        drop(trials);
        self.changed.notify_all();
        oldest
            .map(|id| files::remove_folder_if_any(&league.path(folder(id))))
            .transpose()?;
        Ok(id)
    }

    /// A trial, and its place in the queue from 1, while it waits.
    pub fn get(&self, id: i64) -> Result<(Trial, Option<usize>), Refusal> {
        let trials = self.lock();
        let unknown = || Refusal::not_found("there is no such trial, or it is no longer kept");
        let place = queue(&trials).iter().position(|&other| other == id);
        Ok((
            trials.get(&id).ok_or_else(unknown)?.clone(),
            place.map(|index| index + 1),
        ))
    }

    /// One of a trial's games, from 0, as JSON for the viewer.
    pub fn animations(&self, league: &League, id: i64, game: usize) -> Result<Vec<u8>> {
        let is_played = game < self.get(id)?.0.scores.len();
        ensure!(is_played, Refusal::not_found("there is no such game"));
        Ok(fs::read(
            league.path(format!("{}/{game}.json", folder(id))),
        )?)
    }

    /// Starts each trial when its turn comes, until the league is told to stop.
    pub fn work<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>, league: &'scope League) {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let mut trials = self.lock();
        while !league.is_stopping() {
            let running = trials.values().filter_map(|trial| match trial.state {
                State::Running(began) => Some((trial.team, began.elapsed() < HEAD_START)),
                _ => None,
            });
            let running: HashMap<i64, bool> = running.collect();
            let has_room = running.values().filter(|&&is_new| is_new).count() < cores
                && running.len() < MAX_RUNNING_A_CORE * cores;
            let mut ready = queue(&trials).into_iter();
            let Some(id) = ready.find(|id| has_room && !running.contains_key(&trials[id].team))
            else {
                trials = self.changed.wait_timeout(trials, HEAD_START / 4).unwrap().0;
                continue;
            };
            let trial = trials.get_mut(&id).expect("it is in the queue");
            trial.state = State::Running(Instant::now());
            let trial = trial.clone();
            scope.spawn(move || self.finish(league, id, self.play(league, id, &trial)));
        }
    }

    fn change(&self, id: i64, change: impl FnOnce(&mut Trial)) {
        self.lock().entry(id).and_modify(change);
    }

    fn finish(&self, league: &League, id: i64, played: Result<()>) {
        let bot = league.path(folder(id)).join("bot");
        let _ = (
            files::remove_folder_if_any(&bot),
            fs::remove_file(bot.with_file_name(UPLOAD)),
        );
        let state = match played.map_err(anyhow::Error::downcast::<Refusal>) {
            Ok(()) => State::Done,
            Err(Ok(refusal)) => State::Failed(as_the_team_names_it(league, id, &refusal.message)),
            Err(Err(error)) => {
                league.report(format!("a trial failed: {error:#}"));
                State::Failed("the site failed; the staff's page has the cause".to_owned())
            }
        };
        self.change(id, |trial| trial.state = state);
        self.changed.notify_all();
    }

    /// A [`Refusal`] is the bot's own failure.
    fn play(&self, league: &League, id: i64, trial: &Trial) -> Result<()> {
        let (folder, settings) = (league.path(folder(id)), league.settings());
        let add_to_log = |text: &str| {
            let text = as_the_team_names_it(league, id, text);
            self.change(id, |trial| {
                if trial.log.len() < MAX_LOG_BYTES {
                    trial.log += &text;
                }
            });
        };
        let (file, mut log) = (folder.join(UPLOAD), String::new());
        let bot = prepare(
            league,
            &file,
            &trial.file_name,
            &folder.join("bot"),
            &mut log,
        );
        add_to_log(&log);
        let (bot, own) = (bot?, format!("{}/bot", self::folder(id)));
        let bot = bot.strip_prefix(league.path(""))?.display();
        let bot = format!("{bot}:with={own},name=your-bot");

        let (opponent, games) = (&trial.opponent, settings.students.trial_games.get().into());
        let mut command = trial_games::command(league, &[&bot], &[&opponent.argument], games, TIME);
        command.arg("--boards");
        let (mut played, mut failure) = (0, None);
        let take = |event| {
            match event {
                Event::Game {
                    score,
                    fault,
                    log,
                    animations,
                    ..
                } => {
                    let animations =
                        as_the_team_names_it(league, id, &animations.unwrap_or_default());
                    fs::write(folder.join(format!("{played}.json")), animations)?;
                    (played, failure) = (played + 1, fault);
                    if !log.is_empty() {
                        add_to_log(&format!("Game {played}\n{log}"));
                    }
                    self.change(id, |trial| trial.scores.push(score));
                }
                Event::BotFailed { cause, log } => {
                    add_to_log(&log);
                    failure = Some(cause);
                }
                Event::OpponentFailed { cause, .. } if opponent.owner == Owner::Team => {
                    failure = Some(format!("{} cannot play: {cause}", opponent.name));
                }
                Event::OpponentFailed { cause, .. } => {
                    bail!("{} cannot play: {cause}", opponent.name)
                }
            }
            Ok(())
        };
        let limit = settings.uploads.check_time;
        if !trial_games::play(league, command, limit, take)? {
            let limit = humantime::format_duration(limit);
            failure = Some(format!(
                "the trial took over {limit}; make the bot play faster"
            ));
        }
        failure.map_or(Ok(()), |cause| Err(Refusal::unusable(cause).into()))
    }
}

/// Text in which the bot's files have only the names that its team gave them.
fn as_the_team_names_it(league: &League, id: i64, text: &str) -> String {
    league
        .without_path(text)
        .replace(&format!("{}/bot/", folder(id)), "")
}
