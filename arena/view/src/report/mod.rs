//! A run as one HTML page. The markup, style and script are in `templates/report`.
//!
//! The record streams by twice: once for the figures, and once to choose games by those figures.

mod bot_view;
mod charts;
mod content;
mod convergence;
mod destination;
mod figures;
mod format_views;
mod heading;
mod page;
mod sample;
mod short_names;
mod training;

use anyhow::{Result, bail, ensure};
use arena_core::text::printable;
use arena_run::{FaultRow, Run};
use askama::Template;

pub use destination::Destination;
pub use training::render_training;

use crate::replay::Recorded;
use crate::web::Judging;
use crate::web::viewer::Viewer;
use bot_view::BotView;
use content::Content;
use figures::Figures;
use page::{AuthorPage, Page};
use sample::Sample;

/// What a report should hold.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Games to show beside the report's own choice, as the user wrote their ids.
    pub game_ids: Vec<String>,
    /// The bot whose author the report is for. Without one, it is for everybody.
    pub for_bot: Option<String>,
}

pub struct Report {
    pub html: String,
    /// The games that it shows.
    pub game_ids: Vec<u64>,
    /// It gives away the rolls or openings of no deal from this one on.
    pub first_unshown_deal: u64,
}

/// The page of a run.
pub fn render(run: &Run, request: &Request, judging: &Judging) -> Result<Report> {
    let viewer =
        |games: &[&Recorded], faults: &[FaultRow]| Viewer::new(run, games, faults, judging);
    render_page(run, request, run.manifest.settings.has_chance, &viewer)
}

type MakeViewer<'a> = &'a dyn Fn(&[&Recorded], &[FaultRow]) -> Result<Viewer>;

fn render_page(
    run: &Run,
    request: &Request,
    has_chance: bool,
    viewer: MakeViewer,
) -> Result<Report> {
    let author = request.for_bot.as_deref();
    let author = author.map(|name| find_bot(run, name)).transpose()?;
    let author = author.as_deref();
    let asked_for = request.game_ids.iter().map(|id| find_game(run, id, author));
    let asked_for = asked_for.collect::<Result<_>>()?;

    let figures = Figures::of(run)?;
    let mut faults = run.faults()?;
    // A fault's message can quote its bot's source.
    faults.retain(|fault| author.is_none_or(|name| fault.bot == name));
    let sample = Sample::choose(run, &figures.summary, asked_for, author)?;
    let games = sample.games();
    let viewer = viewer(&games, &faults)?;
    let content = Content::new(run, &figures, &faults, &sample, author);
    let html = match author {
        Some(name) => {
            let viewer = (!games.is_empty()).then_some(viewer);
            AuthorPage::new(&content, BotView::new(&content, name), viewer)?.render()?
        }
        None => Page::new(&content, viewer).render()?,
    };
    let has_secrets = has_chance || run.manifest.settings.opening_moves > 0;
    Ok(Report {
        html,
        game_ids: games.iter().map(|game| game.scheduled.id).collect(),
        // A bot's log may tell of any deal that it played.
        first_unshown_deal: if has_secrets { figures.deals } else { 0 },
    })
}

/// The run's name for a bot, which may have been left out. Letter case matters only if it must.
fn find_bot(run: &Run, wanted: &str) -> Result<String> {
    const MAX_LISTED: usize = 60;
    let entrants = run.manifest.bots.iter().map(|entrant| &*entrant.name);
    let left_out = run.manifest.left_out.iter().map(|bot| bot.name.as_str());
    let names: Vec<&str> = entrants.chain(left_out).collect();
    let is_alike = |name: &&str| name.to_lowercase() == wanted.trim().to_lowercase();
    match names.iter().copied().filter(is_alike).collect::<Vec<_>>()[..] {
        _ if names.contains(&wanted) => Ok(wanted.into()),
        [only] => Ok(only.into()),
        _ => {
            let listed = names[..names.len().min(MAX_LISTED)].join(", ");
            let more = if names.len() > MAX_LISTED {
                ", …"
            } else {
                ""
            };
            let (wanted, listed) = (printable(wanted), printable(&listed));
            bail!("the run has no bot named `{wanted}`; its bots are {listed}{more}")
        }
    }
}

fn find_game(run: &Run, id: &str, author: Option<&str>) -> Result<Recorded> {
    let game = Recorded::find(run, id)?;
    if let Some(author) = author {
        let mut bots = game.scheduled.bots.iter();
        ensure!(
            bots.any(|&bot| run.manifest.bots[bot].name == author),
            "{} did not play in game {}, and its report shows only its own games",
            printable(author),
            game.scheduled.id
        );
    }
    Ok(game)
}
