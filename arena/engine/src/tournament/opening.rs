//! Opens a run's folder, new or used. Whatever is refused is refused before a file changes.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use arena_core::deal::fresh_seed;
use arena_core::format::FormatSettings;
use arena_core::plan::split_blocks;
use arena_run::{Folder, Manifest, Run, Writer, enter, recover};

use super::roster::Roster;
use super::scorer::Scorer;
use crate::event::{Event, Events};
use crate::format::{Entries, FinishedGame, Format};
use crate::request::Request;

/// The run that is already in the folder, if there is one and the request agrees with it.
pub fn stored_run(request: &Request, path: &Path) -> Result<Option<Manifest>> {
    let Some(mut stored) = Folder::stored_manifest(path)? else {
        return Ok(None);
    };
    let (wanted, settings) = (
        request.settings_to_go_on(&stored.settings),
        &mut stored.settings,
    );
    if settings.format == FormatSettings::RoundRobin && settings.shard.is_none() {
        settings.games = settings.games.max(wanted.games);
    }
    let other_seed = request
        .seed
        .as_ref()
        .is_some_and(|seed| *seed != stored.seed);
    let difference = settings.difference(&wanted);
    match difference.or(other_seed.then(|| "another --seed".to_owned())) {
        Some(difference) => bail!(
            "the run in {} has {difference}; give its settings, which run.json lists, or choose another --out",
            path.display()
        ),
        None => {
            // The build is the same, but it may have moved.
            stored.settings.game_file = wanted.game_file;
            Ok(Some(stored))
        }
    }
}

pub struct Opened {
    pub run: Run,
    /// For each of the roster's bots, its number in the run.
    pub ids: Vec<usize>,
    pub writer: Writer,
    pub scorer: Scorer,
    /// How many games were already there.
    pub played: u64,
}

/// Enters the bots, counts the stored games, and plans the rest.
pub fn open(
    request: &Request,
    roster: &Roster,
    folder: &Folder,
    format: &mut dyn Format,
    events: Events,
) -> Result<Opened> {
    let mut manifest = match (stored_run(request, folder.path())?, &request.seed) {
        (Some(stored), _) => stored,
        (None, Some(seed)) => Manifest::new(seed.clone(), request.settings.clone()),
        (None, None) => Manifest::new(fresh_seed()?, request.settings.clone()),
    };
    roster.ensure_none_lost(&manifest)?;
    let stored_bots = manifest.bots.len();
    let ids = enter(&mut manifest, &roster.bots)?;
    let entries = Entries {
        ids: &ids,
        gauntlet: &roster.gauntlet,
        have_changed: stored_bots > 0
            && (ids.len(), manifest.bots.len()) != (stored_bots, stored_bots),
    };
    let mut run = Run {
        path: folder.path().into(),
        manifest,
    };
    format.start(&run, &entries)?;

    let mut scorer = Scorer::new(&run.manifest);
    let mut failure = None;
    let recovery = recover(&run, |scheduled, record| {
        scorer.add(scheduled, record);
        let luck = request.luck.as_ref().filter(|_| failure.is_none());
        match luck
            .map(|luck| luck.luck(&run.manifest, scheduled, record))
            .transpose()
        {
            Ok(luck) => format.observe(&FinishedGame {
                scheduled,
                record,
                luck: luck.as_deref(),
                is_repeat: scorer.was_repeat,
            }),
            Err(error) => failure = Some(error),
        }
    })?;
    failure
        .map_or(Ok(()), Err)
        .context("cannot take the luck out of the stored games")?;

    let blocks = format.plan(&run.manifest, recovery.games);
    let planned: u64 = blocks.iter().map(|block| block.len()).sum();
    let listed = recovery.games + recovery.rows_beyond_record;
    let agree_up_to =
        |games| split_blocks(&blocks, games).0 == split_blocks(&run.manifest.blocks, games).0;
    let path = run.path.display();
    ensure!(
        agree_up_to(recovery.games),
        "the run in {path} was played in another order; give its settings and its bots as they were, or choose another --out"
    );
    // A format that plays in rounds plans the lost ones again, as it gets to them.
    let has_rounds = run.manifest.settings.format != FormatSettings::RoundRobin;
    ensure!(
        agree_up_to(if has_rounds {
            listed.min(planned)
        } else {
            listed
        }),
        "the record of moves in {path} is damaged, and the bots that could play its lost games again are not all here; restore moves.bin, or choose another --out"
    );
    if recovery.rows_beyond_record > 0 {
        let lost = recovery.rows_beyond_record;
        events(Event::Warning {
            message: format!(
                "the record of moves has lost {lost} games, which will be played again"
            ),
        });
    }
    run.manifest.blocks = blocks;
    run.manifest.left_out.clone_from(&roster.left_out);

    folder.save_manifest(&run.manifest)?;
    Ok(Opened {
        writer: Writer::open(folder, &run, &recovery)?,
        run,
        ids,
        scorer,
        played: recovery.games,
    })
}
