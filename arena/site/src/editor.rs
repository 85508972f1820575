//! What the editor on a team's page asks for: the draft, and its trials. `static/editor.js` is the other end.

use anyhow::{Context, ensure};
use arena_league::receive::{Upload, receive};
use arena_league::refusal::Refusal;
use arena_league::students::drafts::{self, Files};
use arena_league::students::trials::State;
use arena_league::time;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use axum::{Form, Json};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Result, blocking};
use crate::page::JSON;
use crate::sent_file::SentFile;
use crate::visit::Visit;

/// A form has each file's old and new text, as JSON, in which a byte may take up to four.
pub const MAX_FORM_BYTES: u64 = 8 * drafts::MAX_BYTES as u64;

#[derive(Serialize)]
pub struct Saved {
    files: Files,
}

pub async fn draft(visit: Visit, Path(team): Path<String>) -> Result<Json<Saved>> {
    let files = blocking(move || drafts::get(visit.league(), &visit.team(&team)?)).await?;
    Ok(Json(Saved { files }))
}

#[derive(Deserialize)]
pub struct Edits {
    /// A list, as JSON.
    edits: String,
}

pub async fn save(
    visit: Visit,
    Path(team): Path<String>,
    Form(form): Form<Edits>,
) -> Result<Json<Saved>> {
    let files = blocking(move || {
        let edits = serde_json::from_str(&form.edits);
        let edits = edits
            .map_err(|error| Refusal::invalid(format!("the edits cannot be read: {error}")))?;
        drafts::edit(visit.league(), visit.team(&team)?.id, edits)
    });
    Ok(Json(Saved {
        files: files.await?,
    }))
}

#[derive(Deserialize)]
pub struct Source {
    version: Option<i64>,
}

/// The files of one of the team's versions, or else of the starter.
pub async fn sources(
    visit: Visit,
    Path(team): Path<String>,
    Query(source): Query<Source>,
) -> Result<Json<Saved>> {
    let files = blocking(move || {
        let Some(id) = source.version else {
            return drafts::of_starter(visit.league());
        };
        let version = visit.version(id)?;
        let is_own = version.team == visit.team(&team)?.id;
        ensure!(is_own, Refusal::not_found("there is no such upload"));
        drafts::of_version(visit.league(), &version)
    });
    Ok(Json(Saved {
        files: files.await?,
    }))
}

pub async fn hand_in(visit: Visit, Path(team): Path<String>) -> Result<Redirect> {
    blocking(move || {
        let (league, team) = (visit.league(), visit.team(&team)?);
        let scratch = league.scratch()?;
        let file = scratch.path("draft");
        let upload = Upload {
            team: team.id,
            file_name: drafts::pack(&drafts::get(league, &team)?, &file)?,
            file: &file,
            received: time::now(),
            is_by_staff: visit.caller.is_staff(),
        };
        Ok(visit.go_to(&format!("uploads/{}", receive(league, &upload)?.id)))
    })
    .await
}

#[derive(Deserialize)]
pub struct Against {
    #[serde(default)]
    against: String,
}

pub async fn try_draft(
    visit: Visit,
    Path(team): Path<String>,
    Form(form): Form<Against>,
) -> Result<impl IntoResponse> {
    let id = blocking(move || {
        let (league, team) = (visit.league(), visit.team(&team)?);
        let scratch = league.scratch()?;
        let file = scratch.path("draft");
        let name = drafts::pack(&drafts::get(league, &team)?, &file)?;
        visit
            .app
            .trials
            .add(league, &team, (&file, name), &form.against)
    });
    Ok((StatusCode::ACCEPTED, Json(json!({"id": id.await?}))))
}

pub async fn try_file(visit: Visit, sent: SentFile<Against>) -> Result<impl IntoResponse> {
    let id = blocking(move || {
        let team = visit.caller.team().context("only a team has access")?;
        let file = (&*sent.path(), &*sent.name);
        visit
            .app
            .trials
            .add(visit.league(), team, file, &sent.fields.against)
    });
    let id = id.await?;
    let location = [("location", format!("trials/{id}"))];
    Ok((StatusCode::ACCEPTED, location, Json(json!({"id": id}))))
}

pub async fn trial(visit: Visit, Path(id): Path<i64>) -> Result<Json<Value>> {
    let (trial, place) = visit.app.trials.get(id)?;
    let (state, reason) = match trial.state {
        State::Queued | State::Running(_) => ("waiting", None),
        State::Done => ("done", None),
        State::Failed(reason) => ("failed", Some(reason)),
    };
    let games = trial.scores.len();
    let score = (games > 0).then(|| trial.scores.iter().sum::<f64>() / games as f64);
    Ok(Json(json!({
        "id": id,
        "state": state,
        "place": place,
        "against": trial.opponent.name,
        "games": games,
        "score": score,
        "scores": trial.scores,
        "reason": reason,
        "log": trial.log,
    })))
}

pub async fn trial_game(
    visit: Visit,
    Path((id, game)): Path<(i64, usize)>,
) -> Result<impl IntoResponse> {
    let json = blocking(move || visit.app.trials.animations(visit.league(), id, game));
    Ok((JSON, json.await?))
}
