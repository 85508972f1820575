//! The final: the bots as of the deadline, on a fresh seed, as an ordinary run.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use arena_core::files::ROUNDS;
use arena_engine::format::{FormatResults, Rounds};
use arena_run::Run;
use rusqlite::Connection;
use serde::Serialize;

use crate::count::count;
use crate::league::League;
use crate::lineup::{self, Player};
use crate::queue::check_waiting_uploads;
use crate::rounds::{run, run_arguments};
use crate::settings::{Format, Settings, shell_words};
use crate::standings::Standings;
use crate::store::rounds::{self, Kind, Round};
use crate::store::teams;
use crate::{names, time};

/// Leave to do what is seldom meant.
#[derive(Clone, Copy, Debug, Default)]
pub struct FinalOptions {
    /// Play though a team's deadline has not passed.
    pub early: bool,
    /// Play a new final though the same bots have finished one.
    pub again: bool,
}

/// A line of the final's ranking.
#[derive(Debug, Serialize)]
pub struct Place {
    /// From 1.
    pub rank: usize,
    /// The team's name.
    pub team: String,
    /// Its name in the run.
    pub pseudonym: String,
    /// Whether it is a staff bot.
    pub staff: bool,
}

/// A finished final.
#[derive(Debug, Serialize)]
pub struct FinalResult {
    /// The run's folder.
    pub folder: PathBuf,
    /// The seed that it drew.
    pub seed: String,
    /// A command that plays the same games again, in the league's folder.
    pub repeat: String,
    /// Best first.
    pub ranking: Vec<Place>,
    /// The teams whose bots did not load.
    pub left_out: Vec<String>,
}

/// The last of the teams' deadlines, if it is still to come.
pub fn open_until(db: &Connection, settings: &Settings) -> Result<Option<i64>> {
    let teams = teams::list(db)?;
    let playing = teams.iter().filter(|team| !team.is_withdrawn);
    let last = settings.deadline_with(playing.filter_map(|team| team.extension).max());
    Ok(last.filter(|&last| last >= time::now()))
}

/// The kind and the arguments of each run of a final. `players` are best first, which seeds a cup.
fn runs(settings: &Settings, players: &[&Player]) -> Vec<(Kind, Vec<String>)> {
    let (all, wanted) = (|| players.iter().copied(), &settings.final_run);
    let format = match (wanted.format, wanted.rounds) {
        (Format::RoundRobin, _) => {
            return vec![(
                Kind::Final,
                run_arguments(settings, all(), [], wanted.games),
            )];
        }
        (Format::Swiss, rounds) => format!("--format swiss --rounds {}", rounds.unwrap_or(1)),
        (Format::Knockout, _) => "--format knockout".to_owned(),
    };
    let students = all().filter(|player| !player.team.is_staff_bot);
    let mut cup = run_arguments(settings, students, [], wanted.games);
    cup.extend(format.split(' ').map(String::from));
    let mut runs = vec![(Kind::Cup, cup)];
    if all().any(|player| player.team.is_staff_bot) {
        let staff = all().filter(|player| player.team.is_staff_bot);
        let marks = run_arguments(settings, all(), staff, settings.rounds.staff_games);
        runs.push((Kind::Marks, marks));
    }
    runs
}

/// Whether these runs are of the same bots and settings as those wanted, in any order of seeding.
fn is_same(
    db: &Connection,
    stored: &[Round],
    wanted: &[(Kind, Vec<String>)],
    players: &[&Player],
) -> Result<bool> {
    let sorted = |arguments: &[String]| {
        let mut arguments = arguments.to_vec();
        arguments.sort();
        arguments
    };
    let Some(first) = stored.first() else {
        return Ok(false);
    };
    let entered = lineup::of_round(db, first.id)?;
    let is_entered = |p: &&Player| entered.iter().any(|e| e.version.id == p.version.id);
    let stored = stored.iter().map(|run| (run.kind, sorted(&run.arguments)));
    let wanted = wanted.iter().map(|(kind, words)| (*kind, sorted(words)));
    Ok(players.iter().all(is_entered) && stored.eq(wanted))
}

/// The runs of the final to play: those of the latest if it is of the same bots, or else new ones.
fn prepare(league: &League, again: bool) -> Result<Vec<Round>> {
    let (settings, mut db) = (league.settings(), league.db()?);
    league.ensure_same_game(&settings)?;
    let standings = Standings::live(&db, &settings)?;
    let ranked = standings.ranked().map(|(player, _)| player);
    let players: Vec<&Player> = ranked.chain(standings.unrated()).collect();
    ensure!(
        players.iter().any(|player| !player.team.is_staff_bot),
        "no team has a bot that was accepted"
    );
    let wanted = runs(&settings, &players);

    let db = db.transaction()?;
    let latest = rounds::latest_final(&db)?;
    let is_finished = latest.iter().all(|run| run.games.is_some());
    if is_same(&db, &latest, &wanted, &players)? && !(is_finished && again) {
        return Ok(latest);
    }
    let folders = (1..).map(|number| format!("final/{number}"));
    let is_free = |folder: &String| !league.path(folder).exists();
    let folder = folders.into_iter().find(is_free).unwrap_or_default();
    let mut added = Vec::new();
    for (kind, arguments) in wanted {
        let folder = match kind {
            Kind::Marks => format!("{folder}-marks"),
            _ => folder.clone(),
        };
        let (rules, ids) = (settings.exact_rules(), players.iter().map(|p| p.version.id));
        added.push(rounds::add(
            &db,
            kind,
            Some(&folder),
            &rules,
            &arguments,
            ids,
        )?);
    }
    fs::create_dir_all(league.path(&folder))?;
    db.commit()?;
    Ok(added)
}

/// Plays the final, or the rest of one that was cut short. Uploads that are waiting are checked first.
///
/// `announce` is told each run's folder as it starts.
pub fn play_final(
    league: &League,
    options: FinalOptions,
    announce: &dyn Fn(&Path),
) -> Result<FinalResult> {
    let lock = league.try_lock("final")?;
    let _lock = lock.context("the final is being played already")?;
    let settings = league.settings();
    if let Some(time) = open_until(&*league.db()?, &settings)?.filter(|_| !options.early) {
        let time = settings.show_time(time);
        bail!("teams can upload until {time}; wait until then, or add --early");
    }
    check_waiting_uploads(league)?;
    ensure!(!league.is_stopping(), "the final was not started");
    let runs = prepare(league, options.again)?;
    for round in runs.iter().filter(|round| round.games.is_none()) {
        let folder = league.path(&round.folder);
        announce(&folder);
        let ended = run(league, round, true, &|| false)?;
        let go_on = "its games are kept, and `arena league final` goes on with it";
        ensure!(!ended.was_stopped, "the final was interrupted; {go_on}");
        ensure!(ended.status.success(), "{}; {go_on}", ended.error());
        count(league, round, &Run::open(&folder)?)?;
    }
    let standings = Standings::of_round(&*league.db()?, runs[0].id)?;
    result(league, &runs[0], &standings)
}

/// The result of a final, from the run that ranks and its standings.
pub fn result(league: &League, round: &Round, standings: &Standings) -> Result<FinalResult> {
    let run = Run::open(&league.path(&round.folder))?;
    let order: Vec<(usize, String)> = match round.kind {
        Kind::Cup => (cup_rounds(&run)?.places.into_iter())
            .map(|line| (line.place, line.bot))
            .collect(),
        _ => (1..)
            .zip(standings.ranked().map(|(_, line)| line.bot.clone()))
            .collect(),
    };
    let place = |(rank, pseudonym): (usize, String)| {
        let mut teams = standings.players.iter().map(|player| &player.team);
        let team = teams.find(|team| team.pseudonym == pseudonym)?;
        Some(Place {
            rank,
            team: team.name.clone(),
            pseudonym,
            staff: team.is_staff_bot,
        })
    };
    let is_left_out = |player: &&Player| {
        let mut left_out = run.manifest.left_out.iter();
        left_out.any(|bot| bot.argument == player.argument())
    };
    let left_out = standings.players.iter().filter(is_left_out);
    let (arguments, seed) = (shell_words(&round.arguments), run.manifest.seed.clone());
    Ok(FinalResult {
        repeat: format!("arena run {arguments} --seed {seed}"),
        ranking: order.into_iter().filter_map(place).collect(),
        left_out: left_out.map(|p| names::tidy(&p.team.name)).collect(),
        folder: run.path.clone(),
        seed,
    })
}

/// The matches and places of a Swiss or knockout run.
pub fn cup_rounds(run: &Run) -> Result<Rounds> {
    match FormatResults::read(run)? {
        Some(FormatResults::Rounds(rounds)) => Ok(rounds),
        _ => bail!("{} has lost its {ROUNDS}", run.path.display()),
    }
}
