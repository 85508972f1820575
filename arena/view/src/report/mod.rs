//! A run as one HTML page. The markup, style and script are in `templates/report`.
//!
//! The record streams by twice: once for the figures, and once to choose games by those figures.

mod animation;
mod axis;
mod charts;
mod convergence;
mod faults;
mod page;
mod sample;

use anyhow::{Result, ensure};
use arena_engine::tournament::{RepeatFinder, Repeats, Scorer};
use arena_run::{FaultRow, Run};
use arena_stats::Summary;
use askama::Template;
use games::Game;

use crate::replay::{Recorded, SeatNames};
use crate::review::evaluator;
use animation::Animations;
use convergence::{Checkpoints, Course};
use page::Page;
use sample::Pick;

/// What one pass over the record gives.
struct Figures {
    summary: Summary,
    courses: Vec<Course>,
    repeats: Vec<Repeats>,
}

/// The page of a run, with the games of these ids beside its own choice of games.
pub fn render<G: Game>(run: &Run, game_ids: &[String]) -> Result<String> {
    let asked_for = game_ids.iter().map(|id| Recorded::find(run, id));
    let asked_for = asked_for.collect::<Result<_>>()?;
    let (figures, faults) = (figures::<G>(run)?, run.faults()?);
    let picks = sample::choose(run, &figures.summary, asked_for)?;
    let animations = animations::<G>(run, &picks, &faults)?;
    Ok(Page::new(&run.manifest, &figures, &faults, &picks, &animations)?.render()?)
}

fn figures<G: Game>(run: &Run) -> Result<Figures> {
    let (mut scorer, mut checkpoints) = (Scorer::new(&run.manifest), Checkpoints::default());
    let (mut games, mut repeats) = (run.games()?, RepeatFinder::default());
    while let Some((scheduled, record)) = games.read()? {
        checkpoints.add(&scorer.tally, scheduled, record);
        scorer.add(scheduled, record);
        if !G::HAS_CHANCE {
            repeats.add(scheduled, record);
        }
    }
    let summary = scorer.summary(&run.manifest, &run.thinking());
    ensure!(
        summary.games > 0,
        "{} has no recorded game",
        run.path.display()
    );
    Ok(Figures {
        courses: checkpoints.courses(&summary),
        repeats: repeats.finish(),
        summary,
    })
}

fn animations<G: Game>(run: &Run, picks: &[Pick], faults: &[FaultRow]) -> Result<Animations> {
    let rules = run.manifest.rules::<G>()?;
    let (mut animations, evaluator) = (Animations::new(&rules.start), evaluator(&rules.start).ok());
    for Pick { game, .. } in picks {
        let seat_names = SeatNames::of(&run.manifest, &game.scheduled);
        animations.add(&rules, game, &seat_names, faults, evaluator.as_deref())?;
    }
    Ok(animations)
}
