//! Checks that some folders are the shards of one run, and puts their tables together.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use arena_core::plan::{Block, Shard};
use arena_run::{Entrant, Manifest, Run};

/// Whether a run's record holds all its games.
pub fn is_finished(run: &Run) -> Result<bool> {
    let (mut games, mut count) = (run.games()?, 0);
    while games.read()?.is_some() {
        count += 1;
    }
    Ok(count == run.manifest.total_games())
}

fn open(path: &Path) -> Result<(Shard, Run)> {
    ensure!(
        path.exists(),
        "the shard {} is missing; play it first",
        path.display()
    );
    let run = Run::open(path)?;
    let shard = run.manifest.settings.shard;
    let whole = || {
        format!(
            "{} is a whole run, not a shard; `arena stats` reads several together",
            path.display()
        )
    };
    Ok((shard.with_context(whole)?, run))
}

/// How one shard's run differs from another's, if it does.
pub fn mismatch(ours: &Manifest, theirs: &Manifest) -> Option<String> {
    let mut settings = ours.settings.clone();
    if let (Some(ours), Some(theirs)) = (&mut settings.shard, theirs.settings.shard)
        && ours.count == theirs.count
    {
        ours.index = theirs.index;
    }
    let is_same = |ours: &Entrant, theirs: &Entrant| {
        let (one, other) = (&ours.bot, &theirs.bot);
        (ours.name == theirs.name || one.was_named_for_file(other) || other.was_named_for_file(one))
            && one.is_same_build(other)
    };
    let is_in = |bot: &Entrant, run: &Manifest| run.bots.iter().any(|other| is_same(bot, other));
    let mut all = ours.bots.iter().chain(&theirs.bots);
    let odd = all.find(|bot| !(is_in(bot, ours) && is_in(bot, theirs)));
    let is_in_order = ours.bots.len() == theirs.bots.len()
        && (ours.bots.iter().zip(&theirs.bots)).all(|(ours, theirs)| is_same(ours, theirs));
    match (settings.difference(&theirs.settings), odd) {
        (Some(difference), _) => Some(difference),
        _ if ours.seed != theirs.seed => Some("another --seed".to_owned()),
        (_, Some(bot)) => Some(format!("other bots or builds, such as {}", bot.name)),
        _ => (!is_in_order).then(|| "its bots in another order".to_owned()),
    }
}

/// Every shard of one run, each finished, in the order of their numbers.
pub fn open_all(paths: &[PathBuf]) -> Result<Vec<Run>> {
    let mut shards: Vec<(Shard, Run)> =
        paths.iter().map(|path| open(path)).collect::<Result<_>>()?;
    shards.sort_by_key(|(shard, _)| shard.index);
    let (Shard { count, .. }, first) = shards.first().context("name the shards to merge")?;
    for (shard, run) in &shards {
        if let Some(difference) = mismatch(&run.manifest, &first.manifest) {
            let (path, other) = (run.path.display(), first.path.display());
            bail!(
                "shard {shard}, in {path}, does not match the one in {other}: it has {difference}"
            );
        }
    }
    if let Some([(shard, one), (_, other)]) = shards.windows(2).find(|pair| pair[0].0 == pair[1].0)
    {
        let (one, other) = (one.path.display(), other.path.display());
        bail!("shard {shard} is repeated, in {one} and {other}; name it once");
    }
    let all = (1..=*count).map(|index| Shard {
        index,
        count: *count,
    });
    let missing = all.filter(|wanted| shards.iter().all(|(shard, _)| shard != wanted));
    let missing: Vec<String> = missing.map(|shard| shard.to_string()).collect();
    ensure!(
        missing.is_empty(),
        "missing shard {}; play and name all {count}",
        missing.join(", ")
    );
    for (shard, run) in &shards {
        let path = run.path.display();
        ensure!(
            is_finished(run)?,
            "shard {shard}, in {path}, is unfinished; run its command again"
        );
    }
    Ok(shards.into_iter().map(|(_, run)| run).collect())
}

/// The shards' tables in the order of the whole run, each with the index of its shard.
pub fn pieces(shards: &[Run]) -> Vec<(usize, &Block)> {
    let numbered = shards.iter().enumerate();
    let pieces = numbered
        .flat_map(|(index, run)| run.manifest.blocks.iter().map(move |block| (index, block)));
    let mut pieces: Vec<_> = pieces.collect();
    pieces.sort_by_key(|(_, block)| block.first_id);
    pieces
}

/// The manifest that one run would have had.
pub fn whole_manifest(shards: &[Run]) -> Result<Manifest> {
    let mut whole = shards[0].manifest.clone();
    (whole.settings.shard, whole.blocks) = (None, Vec::new());
    let misfit = |shard: usize| {
        let path = shards[shard].path.display();
        format!(
            "the pairings in {path} do not fit those of the other shards; give all the same --gauntlet"
        )
    };
    let (games, mut next_id, mut last_shard) = (whole.settings.games, 0, 0);
    for (shard, piece) in pieces(shards) {
        ensure!(
            piece.first_id == next_id && piece.games.start == next_id % games,
            misfit(shard)
        );
        match whole.blocks.last_mut().filter(|_| piece.games.start > 0) {
            Some(block) if block.bots == piece.bots => block.games.end = piece.games.end,
            Some(_) => bail!(misfit(shard)),
            None => whole.blocks.push(piece.clone()),
        }
        (next_id, last_shard) = (next_id + piece.len(), shard);
    }
    ensure!(next_id % games == 0, misfit(last_shard));
    Ok(whole)
}
