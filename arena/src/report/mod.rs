//! A run as one HTML page. The markup, style and script are in `templates/report`.
//!
//! The record streams by twice: once for the figures, and once to choose games by those figures.

mod axis;
mod charts;
mod convergence;
mod faults;
mod film;
mod page;
mod sample;

use anyhow::{Result, ensure};
use askama::Template;
use games::Game;

use crate::replay::{Cast, Recorded};
use crate::review::evaluator;
use crate::run::{FaultRow, Run};
use crate::stats::Summary;
use crate::tournament::{RepeatFinder, Repeats, Scorer};
use convergence::{Checkpoints, Course};
use film::Films;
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
    let films = films::<G>(run, &picks, &faults)?;
    Ok(Page::new(&run.manifest, &figures, &faults, &picks, &films)?.render()?)
}

fn figures<G: Game>(run: &Run) -> Result<Figures> {
    let (mut scorer, mut checkpoints) = (Scorer::new(&run.manifest), Checkpoints::default());
    let (mut games, mut repeats) = (run.games()?, RepeatFinder::default());
    while let Some((placing, entry)) = games.read()? {
        checkpoints.add(&scorer.tally, placing, entry);
        scorer.add(placing, entry);
        if !G::HAS_CHANCE {
            repeats.add(placing, entry);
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

fn films<G: Game>(run: &Run, picks: &[Pick], faults: &[FaultRow]) -> Result<Films> {
    let rules = run.manifest.rules::<G>()?;
    let (mut films, evaluator) = (Films::new(&rules.start), evaluator(&rules.start).ok());
    for Pick { game, .. } in picks {
        let cast = Cast::of(&run.manifest, &game.placing);
        films.add(&rules, game, &cast, faults, evaluator.as_deref())?;
    }
    Ok(films)
}
