//! The top of a report: the game, its conditions, and what makes the figures less than they seem.

use arena_core::text::with_commas;
use arena_run::{Manifest, Settings};

use super::content::Content;
use super::figures::Figures;

pub struct Heading {
    pub game: String,
    pub bots: usize,
    pub games: String,
    /// The game's options, and the settings that are in force.
    pub conditions: Vec<String>,
    pub warnings: Vec<String>,
}

impl Heading {
    pub fn new(content: &Content) -> Self {
        let (manifest, figures) = (&content.run.manifest, content.figures);
        Self {
            game: content.paths.hide(&manifest.settings.game),
            bots: figures.summary.standings.len(),
            games: with_commas(figures.summary.games),
            conditions: conditions(&manifest.settings),
            warnings: warnings(manifest, figures),
        }
    }
}

fn conditions(settings: &Settings) -> Vec<String> {
    let options = settings.options.iter();
    let options = options.map(|(key, value)| format!("{key}={value}"));
    let (limits, time) = (settings.limits, humantime::format_duration);
    let opening = Some(settings.opening_moves).filter(|&moves| moves > 0);
    let others = [
        opening.map(|moves| format!("{moves} random opening moves")),
        (limits.move_time).map(|limit| format!("{} a move", time(limit))),
        limits
            .game_time_text()
            .map(|limit| format!("{limit} a game")),
        limits.memory.map(|bytes| format!("{} MiB", bytes >> 20)),
        settings.shard.map(|shard| format!("shard {shard}")),
    ];
    options.chain(others.into_iter().flatten()).collect()
}

fn warnings(manifest: &Manifest, figures: &Figures) -> Vec<String> {
    let (found, planned) = (figures.summary.games, manifest.total_games());
    let warning = || format!("The record holds {found} of the {planned} games that were planned.");
    Vec::from_iter((found < planned).then(warning))
}
