//! The top of a report: the game, its conditions, and what makes the figures less than they seem.

use arena_core::text::with_commas;
use arena_run::{Manifest, Settings};

use super::content::Content;
use super::figures::Figures;
use crate::replay::SeatNames;

const MAX_NAMED_REPEATS: usize = 5;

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
            warnings: warnings(manifest, figures, content.author),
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
        (limits.game_time).map(|limit| format!("{} a game", time(limit))),
        limits.memory.map(|bytes| format!("{} MiB", bytes >> 20)),
        settings.shard.map(|shard| format!("shard {shard}")),
    ];
    options.chain(others.into_iter().flatten()).collect()
}

fn warnings(manifest: &Manifest, figures: &Figures, author: Option<&str>) -> Vec<String> {
    let mut warnings = Vec::new();
    let (found, planned) = (figures.summary.games, manifest.total_games());
    if found < planned {
        warnings.push(format!(
            "The record holds {found} of the {planned} games that were planned."
        ));
    }
    let name = |&bot: &usize| &*manifest.bots[bot].name;
    let mut repeated: Vec<_> = figures.repeats.iter().collect();
    repeated.retain(|repeats| {
        author.is_none_or(|author| repeats.bots.iter().any(|bot| name(bot) == author))
    });
    for repeats in repeated.iter().take(MAX_NAMED_REPEATS) {
        let bots = SeatNames::new(repeats.bots.iter().map(name));
        warnings.push(format!(
            "The intervals of {} are too narrow: of {} games, only {} differ.",
            bots.names().join(" v "),
            repeats.games,
            repeats.distinct
        ));
    }
    if let Some(more @ 1..) = repeated.len().checked_sub(MAX_NAMED_REPEATS) {
        warnings.push(format!("{more} more pairings mostly repeat their games."));
    }
    warnings
}
