//! The middleware of every route: who asks, whether they may, and what they are told of an error.

use std::sync::Arc;
use std::time::Duration;

use anyhow::bail;
use arena_league::receive::too_large;
use arena_league::refusal::{Refusal, is_full_disk};
use arena_league::store::sessions;
use askama::Template;
use axum::Json;
use axum::body::to_bytes;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum_extra::extract::CookieJar;
use futures_util::StreamExt;
use serde::Deserialize;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::error::{Error, Result, blocking, status_of};
use crate::page::{Frame, render};
use crate::route::{Access, FORM_BYTES, Input, Rule};
use crate::sent_file::{DRAIN_TIME, too_slow};
use crate::visit::{App, Caller, Visit};

/// Further slow requests of one caller wait their turn, so that no caller can take all threads.
const SLOW_REQUESTS_AT_ONCE: usize = 3;
const FORM_TIME: Duration = Duration::from_secs(30);
/// No script runs but the site's own files, and nothing loads from another host.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// The parts of a path that decide who may use it.
#[derive(Deserialize)]
pub struct Owner {
    team: Option<String>,
    upload: Option<String>,
    trial: Option<String>,
}

pub async fn guard(
    State((app, rule)): State<(Arc<App>, Rule)>,
    Path(owner): Path<Owner>,
    mut request: Request,
    next: Next,
) -> Response {
    let (prefix, path) = (&app.prefix, request.uri().path());
    let wants_json = path.starts_with(&format!("{prefix}/api/"))
        || header(request.headers(), "accept") == Some("application/json");
    let mut visit = Visit {
        root: match path.strip_prefix(&format!("{prefix}/")) {
            Some(path) => format!("./{}", "../".repeat(path.matches('/').count().min(20))),
            None => format!("{prefix}/"),
        },
        caller: Caller::Public,
        session: None,
        limit: (rule.limit)(&app.site.league.settings()),
        turn: None,
        app,
    };
    let response = match admit(&mut visit, rule, owner, &mut request).await {
        Ok(()) => next.run(request).await,
        Err(error) => refuse(request, error).await,
    };
    if response.status() < StatusCode::BAD_REQUEST {
        return response;
    }
    let (status, message) = explain(&visit, rule, response).await;
    let challenge =
        (status == StatusCode::UNAUTHORIZED).then_some([("www-authenticate", "Bearer")]);
    if wants_json {
        let error = Json(serde_json::json!({"error": message}));
        return (status, challenge, error).into_response();
    }
    (status, challenge, error_page(&visit, status, &message)).into_response()
}

/// No body is read before its sender is known to be allowed.
async fn admit(visit: &mut Visit, rule: Rule, owner: Owner, request: &mut Request) -> Result<()> {
    let token = bearer_token(request.headers()).map(str::to_owned);
    let cookies = CookieJar::from_headers(request.headers());
    let session = cookies.get(&visit.app.cookie_name);
    let session = session.map(|cookie| cookie.value().to_owned());
    if token.is_some() || session.is_some() {
        let unknown = visit.clone();
        *visit = blocking(move || identify(unknown, token, session)).await?;
    }
    authorize(visit, rule.access, owner).await?;
    if rule.input != Input::Nothing && !is_same_origin(request.headers()) {
        return Err(Refusal::forbidden("this form was sent by another site").into());
    }
    let length = header(request.headers(), "content-length").and_then(|text| text.parse().ok());
    if rule.input == Input::Form {
        check_form(visit, request).await?;
    } else if length > Some(visit.limit + FORM_BYTES) {
        return Err(too_large(visit.limit).into());
    }
    if rule.is_slow {
        let new = || Arc::new(Semaphore::new(SLOW_REQUESTS_AT_ONCE));
        let home = visit.caller.home();
        let turns = Arc::clone(
            visit
                .app
                .turns
                .lock()
                .unwrap()
                .entry(home)
                .or_insert_with(new),
        );
        visit.turn = Some(Arc::new(turns.acquire_owned().await?));
    }
    request.extensions_mut().insert(visit.clone());
    Ok(())
}

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let header = header(headers, "authorization")?;
    let (scheme, token) = header.split_once(' ').unwrap_or((header, ""));
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}

/// A wrong token is refused, and a session that has ended is the public.
fn identify(
    mut visit: Visit,
    token: Option<String>,
    session: Option<String>,
) -> anyhow::Result<Visit> {
    let db = visit.app.site.league.db()?;
    if let Some(token) = token {
        visit.caller = Caller::with_token(&db, &token)?;
    } else if let Some(session) = session
        && let Some(hash) = sessions::token_hash(&db, &session)?
        && let Some(caller) = Caller::with_token_hash(&db, &hash)?
    {
        (visit.caller, visit.session) = (caller, Some(session));
    }
    drop(db);
    Ok(visit)
}

async fn authorize(visit: &Visit, access: Access, owner: Owner) -> Result<()> {
    let not_own = || Refusal::forbidden("this is only for its team and the staff");
    let refusal = match (access, &visit.caller) {
        (Access::Public, _) => return Ok(()),
        (_, Caller::Public) => Refusal::unauthorized("this needs a token; sign in first"),
        (Access::AnyTeam, Caller::Staff(_)) => Refusal::forbidden(
            "the staff's token names no team; use the team's page, or `arena league import`",
        ),
        (_, Caller::Staff(_)) | (Access::AnyTeam | Access::SignedIn, _) => return Ok(()),
        (Access::Staff, _) => Refusal::forbidden("this is only for the staff"),
        (Access::ThatTeam, Caller::Team(own)) if Some(&own.pseudonym) == owner.team.as_ref() => {
            return Ok(());
        }
        (Access::ThatTeam, _) => not_own(),
        (Access::Trier, caller) => {
            let id = owner.trial.and_then(|id| id.parse().ok());
            match visit.app.trials.get(id.unwrap_or(0))?.0.team {
                team if caller.may_see(team) => return Ok(()),
                _ => not_own(),
            }
        }
        (Access::Uploader, _) => {
            let (visit, id) = (visit.clone(), owner.upload.and_then(|id| id.parse().ok()));
            let check = move || match visit.version(id.unwrap_or(0))?.team {
                team if visit.caller.may_see(team) => Ok(()),
                _ => bail!(not_own()),
            };
            return blocking(check).await;
        }
    };
    Err(refusal.into())
}

/// Whether a browser says that this site sent the form. A browser never adds a bearer token.
fn is_same_origin(headers: &HeaderMap) -> bool {
    let header = |name| header(headers, name);
    let is_same = match (header("sec-fetch-site"), header("origin")) {
        (Some(site), _) => matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => {
            let host = header("x-forwarded-host").or(header("host"));
            origin.split_once("://").map(|(_, host)| host) == host
        }
        (None, None) => true,
    };
    is_same || bearer_token(headers).is_some()
}

/// Checks a form's key here, where no handler can forget to, and puts the form back for its `Form`.
async fn check_form(visit: &Visit, request: &mut Request) -> Result<()> {
    let read = to_bytes(std::mem::take(request.body_mut()), visit.limit as usize);
    let bytes = timeout(FORM_TIME, read).await.map_err(too_slow)?;
    let bytes = bytes.map_err(|_| Refusal::too_large("the form is too large, or was cut short"))?;
    let key = form_urlencoded::parse(&bytes).find(|(name, _)| name == "form_key");
    visit.ensure_form_key(&key.unwrap_or_default().1)?;
    *request.body_mut() = bytes.into();
    let kind = HeaderValue::from_static("application/x-www-form-urlencoded");
    request.headers_mut().insert("content-type", kind);
    Ok(())
}

/// Reads what is left of a refused request, for a while. Many clients listen only once they have
/// sent it all, and would see a broken connection instead of the cause.
async fn refuse(request: Request, error: Error) -> Response {
    // A client that waits for leave to send has sent nothing.
    if !request.headers().contains_key("expect") {
        let mut body = request.into_body().into_data_stream();
        let read = async { while let Some(Ok(_)) = body.next().await {} };
        let _ = timeout(DRAIN_TIME, read).await;
    }
    error.into_response()
}

pub async fn no_such_page(request: Request) -> Response {
    refuse(request, Refusal::not_found("there is no such page").into()).await
}

/// What the caller is told. Only the staff learn the cause of an error that is the site's own.
async fn explain(visit: &Visit, rule: Rule, response: Response) -> (StatusCode, String) {
    let Some(Error(error)) = response.extensions().get() else {
        // One of axum's extractors has refused the path, the query or the form.
        let text = to_bytes(response.into_body(), usize::MAX).await;
        let text = String::from_utf8_lossy(&text.unwrap_or_default()).into();
        return (StatusCode::BAD_REQUEST, text);
    };
    if let Some(refusal) = error.downcast_ref::<Refusal>() {
        return (status_of(refusal), refusal.message.clone());
    }
    visit.league().report(format!("{}: {error:#}", rule.path));
    if is_full_disk(error) {
        let message = "the site's disk is full, so this was not stored; tell the staff";
        return (StatusCode::INSUFFICIENT_STORAGE, message.into());
    }
    let message = "the site failed; the staff's page has the cause";
    (StatusCode::INTERNAL_SERVER_ERROR, message.into())
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    frame: Frame<'a>,
    status: StatusCode,
    message: &'a str,
}

fn error_page(
    visit: &Visit,
    status: StatusCode,
    message: &str,
) -> Result<impl IntoResponse + use<>> {
    let title = match status {
        StatusCode::UNAUTHORIZED => "Sign in",
        StatusCode::NOT_FOUND => "Not found",
        _ if status.is_server_error() => "The site failed",
        _ => "Refused",
    };
    Ok(render(&ErrorPage {
        frame: Frame::new(visit, title),
        status,
        message,
    })?)
}

pub async fn add_headers(mut response: Response) -> Response {
    for (name, value) in [
        ("content-security-policy", POLICY),
        ("x-content-type-options", "nosniff"),
        ("referrer-policy", "same-origin"),
        ("cache-control", "no-store"),
    ] {
        let entry = response.headers_mut().entry(name);
        entry.or_insert(HeaderValue::from_static(value));
    }
    response
}
