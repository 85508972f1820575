//! Solving Ur by value iteration.
//!
//! A game never returns to a layer that it has left, so layers are solved one by one from the end
//! of the game backwards. Each is solved by one thread from finished layers alone, which is why
//! the table does not depend on the number of threads.

mod entry;
mod layer;
mod store;
mod sweep;

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use crate::layout::{Layout, Stage, pairs};
use crate::{TableError, UrTable, table};
use layer::Layer;
use store::Store;

/// Solves Ur on rayon's current pool, and puts the table in `folder` in place of any that is there.
/// The file appears whole or not at all. `progress` is told the positions solved, and their total.
///
/// ```
/// use games::{Game, Options, ur::Ur};
///
/// let folder = tempfile::tempdir()?;
/// let table = solver::solve_ur(folder.path(), 1, |_, _| {})?;
/// let start = Ur::new(&Options::parse(["pieces=1"])?)?;
/// assert!((table.win_chance(&start, 0) - 0.53005).abs() < 1e-5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve_ur(
    folder: &Path,
    pieces: usize,
    progress: impl Fn(u64, u64) + Sync,
) -> Result<UrTable, TableError> {
    let layout = table::layout(pieces)?;
    let write = || {
        let store = Store::new(folder, &layout)?;
        solve_layers(&layout, &store, &progress)?;
        store.publish(folder)
    };
    write().map_err(TableError::io(folder))?;
    UrTable::open(folder, pieces)
}

fn solve_layers(
    layout: &Layout,
    store: &Store,
    progress: &(dyn Fn(u64, u64) + Sync),
) -> io::Result<()> {
    // A layer is solved together with its mirror image, where the other side is to move.
    let layers = pairs(Stage::all(layout.pieces())).filter(|[first, second]| first <= second);
    let mut layers: Vec<_> = layers.collect();
    layers.sort_by_key(|&stages| distance(stages));

    let solved = AtomicU64::new(0);
    for wave in layers.chunk_by(|&a, &b| distance(a) == distance(b)) {
        wave.iter().par_bridge().try_for_each(|&stages| {
            let mut layer = Layer::new(stages, store)?;
            sweep::converge(&mut layer);
            let saved = layer.save(store)? as u64;
            let before = solved.fetch_add(saved, Ordering::Relaxed);
            progress(before + saved, layout.positions() as u64);
            io::Result::Ok(())
        })?;
    }
    Ok(())
}

/// Falls with every move that leaves a layer, so layers at one distance do not depend on each other.
fn distance(stages: [Stage; 2]) -> u8 {
    let of = |Stage { exposed, safe }| 3 * exposed + 2 * (safe & 1) + (safe >> 1);
    stages.map(of).iter().sum()
}
