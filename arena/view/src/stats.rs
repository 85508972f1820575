//! Standings from stored results: runs' folders, CSV files and PGN files.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use arena_core::end::FaultKind;
use arena_core::files::{GAMES, MANIFEST};
use arena_core::limits::ThinkTime;
use arena_core::text::printable;
use arena_engine::tournament::RepeatFinder;
use arena_entrants::Bot;
use arena_os::RealPath;
use arena_run::{Manifest, Run, options_in_play};
use arena_stats::{
    Columns, FileCounts, Progress, Results, ResultsFile, RowCheck, Sprt, Summary, Tally,
    read_results,
};

/// Which results to sum up, and how.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Runs' folders and files. `-` is standard input.
    pub inputs: Vec<PathBuf>,
    /// Where other tools' files keep the players and the result.
    pub columns: Option<Columns>,
    /// A sequential test to put each pairing to.
    pub sprt: Option<Sprt>,
}

pub struct Stats {
    pub summary: Summary,
    /// About the inputs, in sentences that are safe to print.
    pub warnings: Vec<String>,
}

/// A file, and the run whose `games.csv` it is.
struct Input {
    /// As the caller named it.
    path: PathBuf,
    file: PathBuf,
    run: Option<Run>,
}

/// Counts the games of all inputs together. Bots with one name are one bot.
pub fn summarize(request: &Request, progress: &mut dyn FnMut(Progress)) -> Result<Stats> {
    let mut warnings = Vec::new();
    let inputs = distinct_inputs(&request.inputs, &mut warnings)?;
    let runs: Vec<&Run> = inputs.iter().flat_map(|input| &input.run).collect();
    refuse_mixtures(&runs)?;

    let sets = sets_by_deals(&inputs);
    let open = |set: &Vec<&Input>| set.iter().map(|input| open(input, request)).collect();
    let files: Vec<_> = sets.iter().map(open).collect::<Result<_>>()?;
    let Results { mut tally, files } = read_results(&files, progress)?;
    warnings.extend(files.iter().flat_map(|file| file.warnings.clone()));
    add_what_runs_know(&mut tally, &runs)?;
    mark_repeats(&mut tally, &sets);

    let mut summary = Summary::new(&tally, request.sprt.as_ref(), progress);
    ensure!(summary.games > 0, "there are no games with a result");
    for (input, counts) in sets.iter().flatten().zip(&files) {
        let check = input.run.as_ref().map(|run| check_rows(run, counts));
        let unsound = check.filter(|check| !check.is_sound());
        let named = unsound.map(|check| (shown(&input.path), check));
        summary.incomplete.extend(named);
    }
    Ok(Stats { summary, warnings })
}

/// `results/*` names the newest run twice, so repeats are dropped.
fn distinct_inputs(paths: &[PathBuf], warnings: &mut Vec<String>) -> Result<Vec<Input>> {
    let (mut inputs, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        let file = games_file(&arena_os::follow_links(path))?;
        if !seen.insert(file.real_path().unwrap_or_else(|_| file.clone())) {
            warnings.push(format!("{} is named twice, and counts once", shown(path)));
            continue;
        }
        // The rows are enough for the figures, so a damaged run is read as a loose file.
        let run = run_of(&file).unwrap_or_else(|error| {
            warnings.push(printable(&format!("reading {GAMES} alone: {error:#}")));
            None
        });
        let path = path.clone();
        inputs.push(Input { path, file, run });
    }
    Ok(inputs)
}

fn games_file(path: &Path) -> Result<PathBuf> {
    match path.join(GAMES) {
        _ if !path.is_dir() => Ok(path.into()),
        file if file.exists() => Ok(file),
        _ => bail!(
            "{} holds no {GAMES}; name a run's folder, such as results/latest, or a CSV or PGN file",
            shown(path)
        ),
    }
}

fn run_of(file: &Path) -> Result<Option<Run>> {
    let folder = file.parent().filter(|_| file.ends_with(GAMES));
    let folder = folder.filter(|folder| folder.join(MANIFEST).exists());
    folder.map(Run::open).transpose()
}

fn open(input: &Input, request: &Request) -> Result<ResultsFile> {
    let mut file = ResultsFile::open(&input.file, request.columns.as_ref())?;
    file.is_of_a_run = input.run.is_some();
    Ok(file)
}

/// The inputs, in sets within which one number means one deal.
fn sets_by_deals(inputs: &[Input]) -> Vec<Vec<&Input>> {
    let mut sets: Vec<Vec<&Input>> = Vec::new();
    for input in inputs {
        let related = |other: &Input| match (&input.run, &other.run) {
            (Some(a), Some(b)) => share_deals(&a.manifest, &b.manifest),
            _ => false,
        };
        match sets.iter_mut().find(|set| related(set[0])) {
            Some(set) => set.push(input),
            None => sets.push(vec![input]),
        }
    }
    sets
}

fn share_deals(a: &Manifest, b: &Manifest) -> bool {
    let (ours, theirs) = (&a.settings, &b.settings);
    let shards = ours.shard.zip(theirs.shard);
    let other_shard = shards.is_some_and(|(a, b)| a.count == b.count && a.index != b.index);
    a.seed == b.seed && ours.game == theirs.game && !other_shard
}

/// Runs count together only if a name means one bot, in one game.
fn refuse_mixtures(runs: &[&Run]) -> Result<()> {
    const REMEDY: &str =
        "name one run at a time or, to add them up on purpose, copies of their games.csv";
    let game = |run: &Run| {
        let settings = &run.manifest.settings;
        (
            settings.game.clone(),
            settings.game_file.clone(),
            settings.options.clone(),
        )
    };
    if let Some(other) = runs.iter().find(|run| game(run) != game(runs[0])) {
        let (first, other) = (shown(&runs[0].path), shown(&other.path));
        bail!("{first} and {other} differ in their game or its options; {REMEDY}");
    }
    let mut builds: BTreeMap<&str, Vec<&Bot>> = BTreeMap::new();
    for entrant in runs.iter().flat_map(|run| &run.manifest.bots) {
        builds.entry(&entrant.name).or_default().push(&entrant.bot);
    }
    builds.retain(|_, builds| builds.iter().any(|build| !build.is_same_build(builds[0])));
    if let Some(name) = builds.keys().next() {
        bail!(
            "{} is not the same build in every run; {REMEDY}",
            printable(name)
        );
    }
    Ok(())
}

/// Adds options and think times, and which bots retired or were disqualified.
fn add_what_runs_know(tally: &mut Tally, runs: &[&Run]) -> Result<()> {
    let mut think_times: BTreeMap<usize, ThinkTime> = BTreeMap::new();
    let mut is_always_retired = BTreeMap::new();
    for run in runs {
        let (thinking, mut faults) = (run.thinking(), run.listed_faults()?);
        // A spreadsheet may have changed a name such as `1.10`. The record has it, but is slow to read.
        let is_entrant = |name: &str| run.manifest.bots.iter().any(|entrant| entrant.name == name);
        if !faults.iter().all(|fault| is_entrant(&fault.bot)) {
            faults = run.faults()?;
        }
        for (entrant, options) in run.manifest.bots.iter().zip(options_in_play(&run.manifest)) {
            let bot = tally.bot(&entrant.name);
            tally.set_options(bot, &options);
            *is_always_retired.entry(bot).or_insert(true) &= entrant.retired;
            if let Some(&thinking) = thinking.get(&entrant.name) {
                *think_times.entry(bot).or_default() += thinking;
            }
        }
        for fault in faults {
            if fault.kind == FaultKind::Disqualified.name() {
                let bot = tally.bot(&fault.bot);
                tally.disqualify(bot);
            }
        }
    }
    for (bot, _) in is_always_retired.into_iter().filter(|&(_, is)| is) {
        tally.retire(bot);
    }
    for (bot, thinking) in think_times {
        tally.set_think_time(bot, thinking.time, thinking.decisions);
    }
    Ok(())
}

/// Rows hold no moves, so only a run's record can tell which games are repeats.
fn mark_repeats(tally: &mut Tally, sets: &[Vec<&Input>]) {
    let (mut of_all_sets, mut seated) = (RepeatFinder::default(), Vec::new());
    for set in sets {
        for (index, run) in set.iter().flat_map(|input| &input.run).enumerate() {
            let finder = RepeatFinder::of(&run.manifest.settings);
            let (Some(mut own), Ok(mut games)) = (finder, run.games()) else {
                continue;
            };
            // What a later run of a set repeats of the first already shares its sample.
            let finder = if index == 0 {
                &mut of_all_sets
            } else {
                &mut own
            };
            let entrants = run.manifest.bots.iter();
            let numbers: Vec<_> = entrants.map(|each| tally.bot(&each.name)).collect();
            while let Ok(Some((scheduled, record))) = games.read() {
                seated.clear();
                seated.extend(scheduled.bots.iter().map(|&bot| numbers[bot]));
                if finder.is_repeat(&seated, record) {
                    tally.mark_repeat(&seated);
                }
            }
        }
    }
}

fn check_rows(run: &Run, rows: &FileCounts) -> RowCheck {
    let planned = run.manifest.total_games();
    let listed = rows.games.min(planned);
    // Only the record of moves can tell games that are not yet played from rows that are lost.
    let played = if listed < planned {
        recorded_games(run).max(listed)
    } else {
        planned
    };
    RowCheck {
        planned,
        unplayed: planned - played,
        missing: played - listed,
        repeated: rows.repeated,
        extra: rows.games - listed,
    }
}

/// The games in as much of the record of moves as can be read.
fn recorded_games(run: &Run) -> u64 {
    let mut count = 0;
    if let Ok(mut games) = run.games() {
        while let Ok(Some(_)) = games.read() {
            count += 1;
        }
    }
    count
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
