//! All that the templates show. They escape every value but the games' JSON, which escapes itself.

use anyhow::Result;
use arena_core::text::{printable, with_commas};
use arena_run::{FaultRow, Manifest};
use arena_stats::Summary;
use askama::Template;

use super::Figures;
use super::animation::Animations;
use super::axis::Axis;
use super::charts::{Convergence, Histogram};
use super::faults::{self, FaultGroup};
use super::sample::Pick;
use crate::replay::SeatNames;

/// A crosstable of more bots could not be read, and grows with their square.
const MAX_CROSSED: usize = 64;
/// A round robin of ten bots.
const MAX_PAIRINGS: usize = 45;
const MAX_NAMED_REPEATS: usize = 5;
const MAX_MESSAGE_CHARS: usize = 400;

#[derive(Template)]
#[template(path = "report/page.html")]
pub struct Page<'a> {
    manifest: &'a Manifest,
    summary: &'a Summary,
    /// What makes the figures less than they seem.
    warnings: Vec<String>,
    /// In percent of a standing's bar.
    elo_axis: Axis,
    histogram: Histogram,
    convergence: Option<Convergence>,
    faults: Vec<FaultGroup<'a>>,
    picks: &'a [Pick],
    animations_json: String,
}

impl<'a> Page<'a> {
    pub fn new(
        manifest: &'a Manifest,
        figures: &'a Figures,
        faults: &'a [FaultRow],
        picks: &'a [Pick],
        animations: &Animations,
    ) -> Result<Self> {
        let summary = &figures.summary;
        let ranked = summary.standings.iter().filter(|line| !line.disqualified);
        let elos = ranked.flat_map(|line| [line.elo.low, line.elo.high]);
        Ok(Self {
            manifest,
            summary,
            warnings: warnings(manifest, figures),
            elo_axis: Axis::linear(elos.chain([0.0]), [4.0, 96.0]),
            histogram: Histogram::new(&summary.histogram),
            convergence: Convergence::new(&figures.courses),
            faults: faults::group(faults),
            picks,
            animations_json: animations.to_json()?,
        })
    }

    /// The game's options, and the settings that are in force.
    fn conditions(&self) -> Vec<String> {
        let settings = &self.manifest.settings;
        let options = settings
            .options
            .iter()
            .map(|(key, value)| format!("{key}={value}"));
        let (limits, time) = (settings.limits, humantime::format_duration);
        let opening = Some(settings.opening_moves).filter(|&moves| moves > 0);
        let others = [
            opening.map(|moves| format!("{moves} random opening moves")),
            limits
                .move_time
                .map(|limit| format!("{} a move", time(limit))),
            limits
                .game_time
                .map(|limit| format!("{} a game", time(limit))),
            limits.memory.map(|bytes| format!("{} MiB", bytes >> 20)),
            settings.shard.map(|shard| format!("shard {shard}")),
        ];
        options.chain(others.into_iter().flatten()).collect()
    }

    fn crossed(&self) -> usize {
        self.summary.standings.len().min(MAX_CROSSED)
    }

    fn lists_pairings(&self) -> bool {
        self.summary.pairings.len() <= MAX_PAIRINGS
    }

    fn bots_of(&self, pick: &Pick) -> String {
        SeatNames::of(self.manifest, &pick.game.scheduled)
            .names()
            .join(" v ")
    }

    fn shows_game_of(&self, fault: &FaultRow) -> bool {
        self.picks
            .iter()
            .any(|pick| pick.game.scheduled.id == fault.game_id)
    }

    /// Text from outside, on one line and of a bounded length.
    fn tidy(&self, text: &str) -> String {
        let text = printable(text);
        match text.char_indices().nth(MAX_MESSAGE_CHARS) {
            Some((cut, _)) => format!("{}…", &text[..cut]),
            None => text,
        }
    }

    /// Such as `1,000,000`.
    fn count(&self, number: &u64) -> String {
        with_commas(*number)
    }
}

fn warnings(manifest: &Manifest, figures: &Figures) -> Vec<String> {
    let mut warnings = Vec::new();
    let (found, planned) = (figures.summary.games, manifest.total_games());
    if found < planned {
        warnings.push(format!(
            "The record holds {found} of the {planned} games that were planned."
        ));
    }
    for repeats in figures.repeats.iter().take(MAX_NAMED_REPEATS) {
        let bots = SeatNames::new(repeats.bots.iter().map(|&bot| &*manifest.bots[bot].name));
        warnings.push(format!(
            "The intervals of {} are too narrow: of {} games, only {} differ.",
            bots.names().join(" v "),
            repeats.games,
            repeats.distinct
        ));
    }
    if let Some(more @ 1..) = figures.repeats.len().checked_sub(MAX_NAMED_REPEATS) {
        warnings.push(format!("{more} more pairings mostly repeat their games."));
    }
    warnings
}
