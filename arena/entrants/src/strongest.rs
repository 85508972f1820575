//! Finds the bot that `arena qtp` serves when none is named.

use std::path::{self, Path, PathBuf};

/// The best house bot in `./bots`, or in a `bots` folder beside the `arena` binary or beside its folder.
pub fn strongest_library(binary: &Path) -> Option<PathBuf> {
    let binary = binary.canonicalize().unwrap_or_default();
    let homes = || {
        [Path::new(".")]
            .into_iter()
            .chain(binary.ancestors().skip(1).take(2))
    };
    let libraries = ["bots/negamax.so", "bots/mcts.so", "bots/heuristic.so"].into_iter();
    let mut candidates = libraries.flat_map(|library| homes().map(move |home| home.join(library)));
    path::absolute(candidates.find(|library| library.is_file())?).ok()
}
