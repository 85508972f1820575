//! Opens a run's folder, new or used. Whatever is refused is refused before a file changes.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use arena_core::deal::fresh_seed;
use arena_core::plan::{Block, split_blocks};
use arena_run::{Folder, Manifest, Run, Writer, recover};

use super::repeats::RepeatFinder;
use super::roster::Roster;
use super::scorer::Scorer;
use super::{Request, Until, league};

/// The run that is already in the folder, if there is one and the request agrees with it.
pub fn stored_run(request: &Request, path: &Path) -> Result<Option<Manifest>> {
    let Some(stored) = Folder::stored_manifest(path)? else {
        return Ok(None);
    };
    let other_seed = request
        .seed
        .as_ref()
        .is_some_and(|seed| *seed != stored.seed);
    let difference = stored.settings.difference(&request.settings);
    match difference.or(other_seed.then(|| "another --seed".to_owned())) {
        Some(difference) => bail!(
            "the run in {} has {difference}; give its settings, which run.json lists, or choose another --out",
            path.display()
        ),
        None => Ok(Some(stored)),
    }
}

pub struct Opened {
    pub run: Run,
    pub writer: Writer,
    pub scorer: Scorer,
    /// How many games were already there.
    pub played: u64,
    /// What is left to play.
    pub blocks: Vec<Block>,
}

/// Counts the stored games, and plans the rest.
pub fn open(
    request: &Request,
    roster: &Roster,
    folder: &Folder,
    repeats: &mut Option<RepeatFinder>,
    until: Until,
) -> Result<Opened> {
    let manifest = match (stored_run(request, folder.path())?, &request.seed) {
        (Some(stored), _) => stored,
        (None, Some(seed)) => Manifest::new(seed.clone(), request.settings.clone()),
        (None, None) => Manifest::new(fresh_seed()?, request.settings.clone()),
    };
    let path = folder.path().into();
    let mut run = Run { path, manifest };

    let (mut scorer, mut flow) = (Scorer::new(&run.manifest), ControlFlow::Continue(()));
    let recovery = recover(&run, |scheduled, record| {
        scorer.add(scheduled, record);
        repeats
            .iter_mut()
            .for_each(|finder| finder.add(scheduled, record));
        flow = until(&run.manifest, scheduled, record);
    })?;

    let listed = recovery.games + recovery.rows_beyond_record;
    let (listed_before, _) = split_blocks(&run.manifest.blocks, listed);
    league::plan(
        &mut run.manifest,
        &roster.bots,
        roster.gauntlet,
        recovery.games,
    )?;
    ensure!(
        split_blocks(&run.manifest.blocks, listed).0 == listed_before,
        "the record of moves in {} is damaged, and the bots that could play its lost games again are not all here; restore moves.bin, or choose another --out",
        run.path.display()
    );
    if recovery.rows_beyond_record > 0 {
        eprintln!(
            "warning: the record of moves has lost {} games, which will be played again",
            recovery.rows_beyond_record
        );
    }
    let (played, mut blocks) = split_blocks(&run.manifest.blocks, recovery.games);
    if flow.is_break() {
        (run.manifest.blocks, blocks) = (played, Vec::new());
    }
    run.manifest.left_out.clone_from(&roster.left_out);
    scorer.enter(&run.manifest);

    folder.save_manifest(&run.manifest)?;
    Ok(Opened {
        writer: Writer::open(folder, &run, &recovery)?,
        run,
        scorer,
        played: recovery.games,
        blocks,
    })
}
