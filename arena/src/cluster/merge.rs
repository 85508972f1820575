//! Streams the games of a run's shards into one folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::shards::{open_all, pieces, whole_manifest};
use crate::end::FaultKind;
use crate::referee::Thinking;
use crate::run::{FaultRow, Folder, Recovery, Run, Writer};
use crate::stats::Summary;
use crate::tournament::{Ledger, Scorer};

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
    // The ledger disqualifies by the whole run's games, and writes that row itself.
    faults.retain(|fault| fault.kind != FaultKind::Disqualified.name());
    faults.sort_by_key(|fault| fault.game_id);

    let folder = Folder::lock(out)?;
    folder.save_manifest(&manifest)?;
    let run = Run {
        path: out.into(),
        manifest,
    };
    let mut ledger = Ledger {
        manifest: &run.manifest,
        writer: Writer::open(&folder, &run, &Recovery::default())?,
        scorer: Scorer::new(&run.manifest),
    };
    copy_games(&shards, &faults, &mut ledger)?;

    let mut thinking: BTreeMap<String, Thinking> = BTreeMap::new();
    for (bot, more) in shards.iter().flat_map(Run::thinking) {
        *thinking.entry(bot).or_default() += more;
    }
    let summary = ledger.scorer.summary(&run.manifest, &thinking);
    folder.save_thinking(&thinking)?;
    folder.save_summary(&summary)?;
    Ok((run, summary))
}

/// `faults` are in the order of their games.
fn copy_games(shards: &[Run], faults: &[FaultRow], ledger: &mut Ledger) -> Result<()> {
    let mut records: Vec<_> = shards.iter().map(Run::games).collect::<Result<_>>()?;
    let mut faults = faults.iter().peekable();
    for (shard, table) in pieces(shards) {
        for _ in 0..table.len() {
            let changed = || format!("{} changed during the merge", shards[shard].path.display());
            let (placing, entry) = records[shard].read()?.with_context(changed)?;
            let walkover = ledger.walkover(placing);
            while let Some(fault) = faults.next_if(|fault| fault.game_id <= placing.id) {
                if walkover.is_none() {
                    ledger.writer.add_fault(fault);
                }
            }
            ledger.enter(placing, walkover.as_ref().unwrap_or(entry))?;
        }
    }
    ledger.writer.flush()
}
