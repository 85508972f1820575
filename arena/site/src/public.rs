//! The pages that anyone may see. They show pseudonyms to everyone, so that the staff can put them
//! on a projector while signed in.

use std::sync::Arc;

use anyhow::bail;
use arena_league::final_run::{self, FinalResult};
use arena_league::lineup::Player;
use arena_league::refusal::Refusal;
use arena_league::standings::{Meeting, Purpose, Standings};
use arena_league::store;
use arena_league::store::finals;
use arena_run::Run;
use arena_view::web::{Linked, Viewer, draw_cup};
use askama::Template;
use axum::extract::Query;
use serde::Deserialize;

use crate::error::blocking;
use crate::games::OfTeam;
use crate::page::{Frame, Page, history_plot, render};
use crate::visit::{Caller, Visit};

/// The bots along each side of one page of the crosstable.
const CROSSTABLE_SIZE: usize = 50;
/// The plot has a colour for each of this many lines.
const PLOTTED: usize = 8;

#[derive(Template)]
#[template(path = "standings.html")]
struct StandingsPage<'a> {
    frame: Frame<'a>,
    standings: Arc<Standings>,
    is_paused: bool,
    has_final: bool,
}

pub async fn standings(visit: Visit) -> Page {
    blocking(move || {
        let (standings, db) = (visit.site().standings.latest(), visit.db()?);
        render(&StandingsPage {
            frame: Frame::new(&visit, "Standings"),
            standings,
            is_paused: store::status(&db)?.is_paused,
            has_final: finals::finished(&db)?.is_some(),
        })
    })
    .await
}

#[derive(Template)]
#[template(path = "crosstable.html")]
struct CrosstablePage<'a> {
    frame: Frame<'a>,
    /// Each bot's rank, and its meeting with each of the others.
    rows: Vec<(usize, &'a Player, Vec<Meeting>)>,
    /// The first and last rank of each page.
    pages: Vec<(usize, usize)>,
}

#[derive(Deserialize)]
pub struct Ranks {
    from: Option<usize>,
}

pub async fn crosstable(visit: Visit, Query(query): Query<Ranks>) -> Page {
    blocking(move || {
        let standings = visit.site().standings.latest();
        let count = standings.lines.len();
        let from = query.from.unwrap_or(1).clamp(1, count + 1);
        let shown = || standings.lines.iter().skip(from - 1).take(CROSSTABLE_SIZE);
        let row = |(rank, (bot, _)): (usize, &(usize, _))| {
            let meetings = shown().map(|(other, _)| standings.meeting(*bot, *other));
            (rank, &standings.players[*bot], meetings.collect())
        };
        let page = |first: usize| (first, count.min(first + CROSSTABLE_SIZE - 1));
        render(&CrosstablePage {
            frame: Frame::new(&visit, "Crosstable"),
            rows: (from..).zip(shown()).map(row).collect(),
            pages: (1..=count).step_by(CROSSTABLE_SIZE).map(page).collect(),
        })
    })
    .await
}

#[derive(Template)]
#[template(path = "history.html")]
struct HistoryPage<'a> {
    frame: Frame<'a>,
    plot: Option<String>,
    players: &'a [Player],
    chosen: &'a str,
}

pub async fn history(visit: Visit, Query(query): Query<OfTeam>) -> Page {
    blocking(move || {
        let standings = visit.site().standings.latest();
        let own = visit.caller.team().map_or("", |team| &team.pseudonym);
        let chosen = query.team.as_deref().unwrap_or(own);
        let mut players: Vec<&Player> = standings.ranked().map(|(player, _)| player).collect();
        players.sort_by_key(|player| player.team.pseudonym != chosen);
        players.truncate(PLOTTED);
        render(&HistoryPage {
            frame: Frame::new(&visit, "Ratings over time"),
            plot: history_plot(&visit, &players)?,
            players: &standings.players,
            chosen,
        })
    })
    .await
}

#[derive(Template)]
#[template(path = "final.html")]
struct FinalPage<'a> {
    frame: Frame<'a>,
    result: FinalResult,
    /// The bracket or the Swiss table, as HTML.
    cup: Option<String>,
    standings: Arc<Standings>,
}

pub async fn final_result(visit: Visit) -> Page {
    blocking(move || {
        let db = visit.db()?;
        let Some(finished) = finals::finished(&db)? else {
            bail!(Refusal::not_found("the final has not been played yet"));
        };
        let standings =
            visit
                .site()
                .standings
                .of_final(visit.league(), &finished, Purpose::Ranking)?;
        let result = FinalResult::of(visit.league(), &finished, &standings)?;
        let cup = (result.is_cup).then(|| cup_html(&visit, &Run::open(&result.first.folder)?));
        render(&FinalPage {
            frame: Frame::new(&visit, "The final"),
            result,
            cup: cup.transpose()?,
            standings,
        })
    })
    .await
}

fn cup_html(visit: &Visit, run: &Run) -> anyhow::Result<String> {
    let link = |pseudonym: &str| Linked {
        text: pseudonym.to_owned(),
        link: Some(format!("{}games?team={pseudonym}", visit.root)),
    };
    Ok(draw_cup(run, &final_run::cup_rounds(run)?, &link))
}

#[derive(Template)]
#[template(path = "projector.html")]
struct ProjectorPage<'a> {
    frame: Frame<'a>,
    standings: Arc<Standings>,
}

pub async fn projector(mut visit: Visit) -> Page {
    // No team is marked as the reader's own.
    visit.caller = Caller::Public;
    blocking(move || {
        render(&ProjectorPage {
            frame: Frame::new(&visit, "Standings"),
            standings: visit.site().standings.latest(),
        })
    })
    .await
}
