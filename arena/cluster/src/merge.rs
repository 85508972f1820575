//! Streams the games of a run's shards into one folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arena_core::end::FaultKind;
use arena_core::limits::ThinkTime;
use arena_core::warning::Warnings;
use arena_engine::tournament::{Recorder, Scorer, save_summary};
use arena_run::{FaultRow, Folder, Manifest, Recovery, Run, Writer};
use arena_stats::Summary;

use crate::shards::{mismatch, open_all, pieces, whole_manifest};

/// Joins the shards, which stay as they are. Merging again into the same folder writes it anew.
pub fn merge(paths: &[PathBuf], out: &Path, warn: Warnings) -> Result<(Run, Summary)> {
    let shards = open_all(paths)?;
    let manifest = whole_manifest(&shards)?;
    let is_this_run = |stored: Manifest| {
        mismatch(&stored, &manifest).is_none() && stored.blocks == manifest.blocks
    };
    ensure!(
        Folder::stored_manifest(out)?.is_none_or(is_this_run),
        "{} holds another run; choose another --out",
        out.display()
    );
    let mut faults = Vec::new();
    let mut think_times: BTreeMap<String, ThinkTime> = BTreeMap::new();
    for shard in &shards {
        let whole_name = |name: &str| {
            let bot = shard.manifest.bots.iter().position(|bot| bot.name == name);
            bot.map_or(name, |bot| &manifest.bots[bot].name).to_owned()
        };
        faults.extend(shard.faults()?.into_iter().map(|fault| FaultRow {
            bot: whole_name(&fault.bot),
            ..fault
        }));
        for (bot, time) in shard.thinking() {
            *think_times.entry(whole_name(&bot)).or_default() += time;
        }
    }
    // The recorder disqualifies by the whole run's games, and writes that row itself.
    faults.retain(|fault| fault.kind != FaultKind::Disqualified.name());
    faults.sort_by_key(|fault| fault.game_id);

    let folder = Folder::lock(out)?;
    folder.save_manifest(&manifest)?;
    let run = Run {
        path: out.into(),
        manifest,
    };
    let summary = folder.rewrite(|| {
        let mut recorder = Recorder {
            manifest: &run.manifest,
            writer: Writer::open(&folder, &run, &Recovery::default())?,
            scorer: Scorer::new(&run.manifest),
        };
        copy_games(&shards, &faults, &mut recorder)?;
        let summary = recorder.scorer.summary(&run.manifest, &think_times);
        folder.save_thinking(&think_times)?;
        save_summary(&folder, &summary)?;
        Ok(summary)
    });
    folder.take_warnings().into_iter().for_each(warn);
    Ok((run, summary?))
}

/// `faults` are in the order of their games.
fn copy_games(shards: &[Run], faults: &[FaultRow], recorder: &mut Recorder) -> Result<()> {
    let mut readers: Vec<_> = shards.iter().map(Run::games).collect::<Result<_>>()?;
    let mut faults = faults.iter().peekable();
    for (shard, block) in pieces(shards) {
        for _ in 0..block.len() {
            let changed = || format!("{} changed during the merge", shards[shard].path.display());
            let (scheduled, record) = readers[shard].read()?.with_context(changed)?;
            let walkover = recorder.walkover(scheduled);
            while let Some(fault) = faults.next_if(|fault| fault.game_id <= scheduled.id) {
                if walkover.is_none() {
                    recorder.writer.add_fault(fault);
                }
            }
            recorder.enter(scheduled, walkover.as_ref().unwrap_or(record))?;
        }
    }
    recorder.writer.flush()
}
