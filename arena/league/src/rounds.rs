//! Playing the live rounds. Each is an ordinary run, on a fresh seed that it draws itself.

use std::collections::HashMap;
use std::fs;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use arena_core::files::MANIFEST;
use arena_engine::Event;
use arena_run::Run;
use rusqlite::Connection;

use crate::child::{self, Ended};
use crate::count::count;
use crate::files;
use crate::league::League;
use crate::lineup::Player;
use crate::schedule::{Bot, Field, Plan};
use crate::settings::Settings;
use crate::standings::Standings;
use crate::store::rounds::{self, Kind, Round};
use crate::store::versions;
use crate::units::show_size;

/// What `arena run` said, in the run's folder.
pub const LOG: &str = "arena.log";
/// How long a bot that failed to load sits out.
const REST: Duration = Duration::from_secs(300);

/// The versions that failed to load, with when and why.
#[derive(Default)]
pub struct Resting(Mutex<HashMap<i64, (Instant, String)>>);

impl Resting {
    fn add(&self, league: &League, player: &Player, cause: &str) {
        let (cause, name) = (league.without_path(cause), &player.team.name);
        league.report(format!("the bot of {name} cannot play: {cause}"));
        let mut resting = self.0.lock().unwrap();
        resting.insert(player.version.id, (Instant::now(), cause));
    }

    /// Why a version sits out, if it does.
    pub fn cause(&self, version: i64) -> Option<String> {
        let resting = self.0.lock().unwrap();
        let lately = resting
            .get(&version)
            .filter(|(time, _)| time.elapsed() < REST);
        lately.map(|(_, cause)| cause.clone())
    }
}

/// The arguments of `arena run`, but for the folder and the threads. No bot is disqualified: a
/// forfeit is a loss, in the standings as in the marks.
pub(crate) fn run_arguments<'a>(
    settings: &Settings,
    players: impl IntoIterator<Item = &'a Player>,
    runners: impl IntoIterator<Item = &'a Player>,
    games: u64,
) -> Vec<String> {
    let mut arguments: Vec<_> = players.into_iter().map(Player::argument).collect();
    for runner in runners {
        arguments.extend(["--gauntlet".to_owned(), runner.team.pseudonym.clone()]);
    }
    arguments.extend(settings.flags());
    arguments.extend(["--games", &games.to_string(), "--disqualify-faults", "0"].map(String::from));
    arguments
}

/// Adds a run that is about to be played, with a folder that is its own.
pub(crate) fn add(
    league: &League,
    db: &Connection,
    kind: Kind,
    folder: Option<&str>,
    arguments: &[String],
    players: &[&Player],
) -> Result<Round> {
    let (rules, ids) = (
        league.settings().exact_rules(),
        players.iter().map(|p| p.version.id),
    );
    let round = rounds::add(db, kind, folder, &rules, arguments, ids)?;
    // A backup can hold runs that began after its database was copied. Their games are of other versions.
    files::remove_folder_if_any(&league.path(&round.folder))?;
    Ok(round)
}

/// How a run ended.
pub(crate) struct Ran {
    pub ended: Ended,
    /// The argument of each bot that did not load, and the cause.
    pub left_out: Vec<(String, String)>,
}

impl Ran {
    pub fn cause_for(&self, player: &Player) -> Option<&str> {
        let own = self
            .left_out
            .iter()
            .find(|(bot, _)| *bot == player.argument());
        own.map(|(_, cause)| &**cause)
    }
}

/// Plays a round's games, or the rest of them, and keeps what the arena said. `played` follows the
/// number of games that it has.
pub(crate) fn run(
    league: &League,
    round: &Round,
    is_urgent: bool,
    stop: &dyn Fn() -> bool,
    played: &AtomicU64,
) -> Result<Ran> {
    let mut command = league.arena();
    command.arg("run").args(&round.arguments);
    command.args(["--out", &round.folder, "--events"]);
    command.args(["--threads", &league.cores().to_string()]);
    if !is_urgent {
        arena_os::lower_priority(&mut command);
    }
    let mut left_out = Vec::new();
    let take = |event| match event {
        Event::LeftOut { bot, cause, .. } => left_out.push((bot, cause)),
        Event::Started { played: games, .. } | Event::Progress { played: games, .. } => {
            played.store(games, Ordering::Relaxed)
        }
        _ => {}
    };
    let ended = child::follow(&mut command, &|| league.is_stopping() || stop(), take)?;
    // The games matter more than the log, which a full disk may have no room for.
    let _ = fs::write(league.path(&round.folder).join(LOG), &ended.stderr);
    Ok(Ran { ended, left_out })
}

pub(crate) fn field<'a>(
    league: &League,
    standings: &Standings,
    resting: &Resting,
    played: &'a dyn Fn(usize, usize) -> u64,
) -> Field<'a> {
    let bot = |player: &Player| Bot {
        is_staff: player.team.is_staff_bot,
        is_resting: resting.cause(player.version.id).is_some(),
        seconds_a_game: player.version.seconds_a_game,
        seconds_led: player.version.seconds_led,
    };
    let settings = league.settings();
    Field {
        bots: standings.players.iter().map(bot).collect(),
        played,
        seats: league.seats(),
        games: settings.rounds.games,
        staff_games: settings.rounds.staff_games,
    }
}

/// Plays and counts one round among some of `players`.
pub(crate) fn play(
    league: &League,
    players: &[Player],
    plan: &Plan,
    is_urgent: bool,
    resting: &Resting,
    uncounted: &Uncounted,
) -> Result<()> {
    let settings = league.settings();
    league.ensure_same_game(&settings)?;
    let keep_free = settings.rounds.keep_free;
    ensure!(
        arena_os::free_bytes(&league.path(""))? >= keep_free,
        "no games are played, because the disk has under {} free (`keep_free` in league.toml)",
        show_size(keep_free)
    );
    let indices = plan.runners.iter().chain(&plan.others);
    let entered: Vec<&Player> = indices.map(|&index| &players[index]).collect();
    let runners = entered[..plan.runners.len()].iter().copied();
    let arguments = run_arguments(&settings, entered.iter().copied(), runners, plan.games);
    let round = league.change(|db| add(league, db, Kind::Round, None, &arguments, &entered))?;

    let began = Instant::now();
    let seconds = || began.elapsed().as_secs_f64();
    let is_late = || plan.max_seconds.is_some_and(|limit| seconds() > limit);
    // A final has a budget of time, and so has the machine to itself.
    let stop = || is_late() || league.is_playing_final();
    let ran = run(league, &round, is_urgent, &stop, &AtomicU64::default());
    let (seconds, lead) = (seconds(), entered[0].version.id);
    let note_time = || {
        if ran.as_ref().is_ok_and(|ran| ran.ended.was_stopped) && is_late() {
            blame_for_lateness(league, &round, &entered, seconds)?;
        }
        versions::add_seconds_led(&*league.db()?, lead, seconds)
    };
    let timed = note_time();
    uncounted.count_or_keep(league, round)?;
    let (ran, mut is_explained) = (timed.and(ran)?, false);
    for player in entered {
        if let Some(cause) = ran.cause_for(player) {
            resting.add(league, player, cause);
            is_explained = true;
        }
    }
    let ended = ran.ended;
    // A run is refused outright if too few of its bots load.
    if !(ended.status.success() || ended.was_stopped || is_explained) {
        bail!("a round failed: {}", ended.error());
    }
    Ok(())
}

/// Raises the cost of the bots whose games a round was cut short in, so that their next round is
/// smaller. A bot that sleeps uses no CPU time, and would otherwise look quick for ever.
fn blame_for_lateness(
    league: &League,
    round: &Round,
    entered: &[&Player],
    seconds: f64,
) -> Result<()> {
    let mut slow: Vec<String> = entered.iter().map(|p| p.team.pseudonym.clone()).collect();
    let mut games = 0;
    if let Ok(run) = Run::open(&league.path(&round.folder)) {
        let mut record = run.games()?;
        while record.read()?.is_some() {
            games += 1;
        }
        for block in &run.manifest.blocks {
            if games < block.len() {
                let bots = block.bots.iter();
                slow = bots
                    .map(|&bot| run.manifest.bots[bot].name.clone())
                    .collect();
                break;
            }
            games -= block.len();
        }
    }
    let db = league.db()?;
    for player in entered.iter().filter(|p| slow.contains(&p.team.pseudonym)) {
        // Counting the round takes a quarter of this.
        versions::measure(&db, player.version.id, 4.0 * seconds / (games + 1) as f64)?;
    }
    Ok(())
}

/// Counts the games of a round that has ended, or forgets it if it never began.
fn close(league: &League, round: &Round) -> Result<()> {
    let folder = league.path(&round.folder);
    if !folder.join(MANIFEST).exists() {
        files::remove_folder_if_any(&folder)?;
        return rounds::remove(&*league.db()?, round.id);
    }
    let counted = Run::open(&folder).and_then(|run| count(league, round, &run));
    counted.with_context(|| format!("cannot count {}", round.folder))
}

/// The rounds that have ended and are not counted yet, as when the disk was full.
pub(crate) struct Uncounted(Mutex<Vec<Round>>);

impl Uncounted {
    /// Those that a crash cut short. No round may be running.
    pub fn recover(league: &League) -> Result<Self> {
        let mut rounds = rounds::uncounted(&*league.db()?)?;
        rounds.retain(|round| round.kind == Kind::Round);
        let uncounted = Self(Mutex::new(rounds));
        uncounted.retry(league);
        Ok(uncounted)
    }

    fn count_or_keep(&self, league: &League, round: Round) -> Result<()> {
        close(league, &round).inspect_err(|_| self.0.lock().unwrap().push(round))
    }

    pub fn retry(&self, league: &League) {
        let rounds = std::mem::take(&mut *self.0.lock().unwrap());
        for round in rounds {
            if let Err(error) = self.count_or_keep(league, round) {
                league.report(format!("{error:#}"));
            }
        }
    }
}
