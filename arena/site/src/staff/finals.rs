//! Starting, following, cancelling and discarding a final.

use anyhow::{bail, ensure};
use arena_league::final_run::{self, Estimate, FinalResult, open_until};
use arena_league::refusal::Refusal;
use arena_league::standings::Purpose;
use arena_league::store::finals::{self, Final};
use arena_league::store::{self};
use arena_league::time::show_seconds;
use askama::Template;
use axum::Form;
use axum::response::Redirect;
use serde::Deserialize;

use super::{note, who};
use crate::error::{Result, blocking};
use crate::page::{Frame, Page, render};
use crate::visit::Visit;

#[derive(Template)]
#[template(path = "staff/final.html")]
struct FinalPage<'a> {
    frame: Frame<'a>,
    is_playing: bool,
    latest: Option<Final>,
    /// Unless it is being played: what it would take, or why it cannot be played.
    estimate: Option<Result<Estimate, String>>,
    open_until: Option<i64>,
    result: Option<FinalResult>,
    /// The teams that have no marks from that result.
    unmarked: Vec<String>,
    /// Why the server last failed to play it.
    failure: Option<String>,
}

impl FinalPage<'_> {
    fn span(&self, seconds: impl std::borrow::Borrow<f64>) -> String {
        show_seconds(*seconds.borrow())
    }
}

/// The result of the final that gives the marks.
pub fn result(visit: &Visit) -> anyhow::Result<Option<FinalResult>> {
    let Some(finished) = finals::finished(&*visit.db()?)? else {
        return Ok(None);
    };
    let standings = visit
        .site()
        .standings
        .of_final(visit.league(), &finished, Purpose::Ranking)?;
    FinalResult::of(visit.league(), &finished, &standings).map(Some)
}

pub async fn page(visit: Visit) -> Page {
    blocking(move || {
        let (league, db) = (visit.league(), visit.db()?);
        league.reload_settings();
        let is_playing = store::status(&db)?.is_final_wanted || league.is_playing_final();
        let estimate = match (!is_playing).then(|| final_run::estimate(league)) {
            None => None,
            Some(Ok(estimate)) => Some(estimate.obstacle.clone().map_or(Ok(estimate), Err)),
            Some(Err(error)) => Some(Err(error.downcast::<Refusal>()?.message)),
        };
        let (result, mut unmarked) = (result(&visit)?, Vec::new());
        if result.is_some() {
            let teams = super::marks::all_marks(&visit)?.teams.into_iter();
            unmarked.extend(
                teams
                    .filter(|line| line.marks().0.is_none())
                    .map(|line| line.team.name),
            );
        }
        render(&FinalPage {
            frame: Frame::new(&visit, "The final"),
            is_playing,
            latest: finals::latest(&db)?,
            estimate,
            open_until: open_until(&db, &league.settings())?,
            result,
            unmarked,
            failure: visit.site().final_failure.lock().unwrap().clone(),
        })
    })
    .await
}

#[derive(Deserialize)]
pub struct Start {
    #[serde(default)]
    confirm: bool,
    #[serde(default)]
    early: bool,
}

pub async fn start(visit: Visit, Form(form): Form<Start>) -> Result<Redirect> {
    blocking(move || {
        visit.league().reload_settings();
        let (db, settings) = (visit.db()?, visit.league().settings());
        if form.confirm && !visit.league().is_playing_final() {
            if let Some(time) = open_until(&db, &settings)?.filter(|_| !form.early) {
                let time = settings.show_time(time);
                bail!(Refusal::conflict(format!("teams can upload until {time}")));
            }
            store::set_final_wanted(&db, true)?;
            note(&visit, "started the final")?;
            visit.league().wake();
        }
        Ok(visit.go_to("staff/final"))
    })
    .await
}

pub async fn cancel(visit: Visit) -> Result<Redirect> {
    blocking(move || {
        final_run::cancel(visit.league(), who(&visit))?;
        Ok(visit.go_to("staff/final"))
    })
    .await
}

#[derive(Deserialize)]
pub struct Discard {
    id: i64,
    #[serde(default)]
    confirm: bool,
}

pub async fn discard(visit: Visit, Form(form): Form<Discard>) -> Result<Redirect> {
    blocking(move || {
        ensure!(
            form.confirm,
            Refusal::invalid("tick the box to discard the final")
        );
        final_run::discard(visit.league(), who(&visit), Some(form.id))?;
        Ok(visit.go_to("staff/final"))
    })
    .await
}
