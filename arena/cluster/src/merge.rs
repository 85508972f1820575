//! Streams the games of a run's shards into one folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arena_core::end::FaultKind;
use arena_core::limits::ThinkTime;
use arena_engine::tournament::{Recorder, Scorer, save_summary};
use arena_run::{FaultRow, Folder, Recovery, Run, Writer};
use arena_stats::Summary;

use crate::shards::{open_all, pieces, whole_manifest};

/// Joins the shards, which stay as they are. Merging again into the same folder writes it anew.
pub fn merge(paths: &[PathBuf], out: &Path) -> Result<(Run, Summary)> {
    let shards = open_all(paths)?;
    let manifest = whole_manifest(&shards)?;
    ensure!(
        Folder::stored_manifest(out)?.is_none_or(|stored| stored == manifest),
        "{} holds another run; choose another --out",
        out.display()
    );
    let mut faults: Vec<FaultRow> = shards
        .iter()
        .map(Run::faults)
        .collect::<Result<Vec<_>>>()?
        .concat();
    // The recorder disqualifies by the whole run's games, and writes that row itself.
    faults.retain(|fault| fault.kind != FaultKind::Disqualified.name());
    faults.sort_by_key(|fault| fault.game_id);

    let folder = Folder::lock(out)?;
    folder.save_manifest(&manifest)?;
    let run = Run {
        path: out.into(),
        manifest,
    };
    let mut recorder = Recorder {
        manifest: &run.manifest,
        writer: Writer::open(&folder, &run, &Recovery::default())?,
        scorer: Scorer::new(&run.manifest),
    };
    copy_games(&shards, &faults, &mut recorder)?;

    let mut thinking: BTreeMap<String, ThinkTime> = BTreeMap::new();
    for (bot, more) in shards.iter().flat_map(Run::thinking) {
        *thinking.entry(bot).or_default() += more;
    }
    let summary = recorder.scorer.summary(&run.manifest, &thinking);
    folder.save_thinking(&thinking)?;
    save_summary(&folder, &summary)?;
    Ok((run, summary))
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
