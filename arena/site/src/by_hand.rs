//! The page on which a team or the staff play by clicking.

use std::process::Stdio;

use arena_league::students::opponents::{self, Opponent};
use askama::Template;
use axum::extract::{Path, Query};
use axum::response::IntoResponse;
use axum::{Form, Json};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{Result, blocking};
use crate::page::{Frame, JSON, Page, render};
use crate::tables::Request;
use crate::visit::Visit;

#[derive(Template)]
#[template(path = "play.html")]
struct PlayPage<'a> {
    frame: Frame<'a>,
    opponents: Vec<Opponent>,
    seats: usize,
}

pub async fn page(visit: Visit) -> Page {
    blocking(move || {
        let team = visit.caller.team().map(|team| team.id);
        render(&PlayPage {
            frame: Frame::new(&visit, "Play"),
            opponents: opponents::offered(visit.league(), team)?,
            seats: visit.league().seats(),
        })
    })
    .await
}

#[derive(Deserialize)]
pub struct NewGame {
    against: String,
    seat: usize,
}

pub async fn start(
    visit: Visit,
    Form(NewGame { against, seat }): Form<NewGame>,
) -> Result<Json<Value>> {
    let (app, owner, asker) = (visit.app.clone(), visit.caller.home(), visit.clone());
    let command =
        move || (asker.app.by_hand).command(asker.league(), asker.caller.team(), &against, seat);
    let mut command = blocking(command).await?;
    command.stderr(Stdio::null());
    // The cause could quote a staff bot's source.
    let explain = move |cause| {
        app.site
            .league
            .report(format!("a game by hand failed: {cause}"));
        "that bot cannot play now; the staff's page has the cause".to_owned()
    };
    Ok(Json(
        json!({"id": visit.app.tables.open(owner, command, explain)?}),
    ))
}

pub async fn wait(
    visit: Visit,
    path: Path<i64>,
    Query(request): Query<Request>,
) -> Result<impl IntoResponse> {
    play(visit, path, Form(request.without_move())).await
}

pub async fn play(
    visit: Visit,
    Path(id): Path<i64>,
    Form(request): Form<Request>,
) -> Result<impl IntoResponse> {
    Ok((
        JSON,
        visit
            .app
            .tables
            .advance(&visit.caller.home(), id, request)
            .await?,
    ))
}
