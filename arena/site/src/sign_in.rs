//! Signing in trades a token for a session, which a cookie holds.

use arena_league::secret;
use arena_league::store::sessions;
use askama::Template;
use axum::Form;
use axum::http::HeaderMap;
use axum::response::Redirect;
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use serde::Deserialize;

use crate::error::{Result, blocking};
use crate::guard::header;
use crate::page::{Frame, Page, render};
use crate::visit::{Caller, Visit};

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignInPage<'a> {
    frame: Frame<'a>,
}

pub async fn page(visit: Visit) -> Page {
    let frame = Frame::new(&visit, "Sign in");
    Ok(render(&SignInPage { frame })?)
}

/// It names no path, so the browser keeps it for the folder of `sign-in`: the site's root.
fn cookie(visit: &Visit, headers: &HeaderMap, session: String, seconds: i64) -> CookieJar {
    let is_https = header(headers, "origin").is_some_and(|origin| origin.starts_with("https:"))
        || header(headers, "x-forwarded-proto") == Some("https");
    let cookie = Cookie::build((visit.app.cookie_name.clone(), session))
        .max_age(cookie::time::Duration::seconds(seconds))
        .http_only(true)
        .same_site(SameSite::Lax);
    CookieJar::new().add(cookie.secure(is_https))
}

#[derive(Deserialize)]
pub struct Credentials {
    token: String,
}

pub async fn sign_in(
    visit: Visit,
    headers: HeaderMap,
    Form(Credentials { token }): Form<Credentials>,
) -> Result<(CookieJar, Redirect)> {
    blocking(move || {
        let db = visit.db()?;
        let home = Caller::with_token(&db, &token)?.home();
        let session = sessions::start(&db, &secret::hash(token.trim()))?;
        let cookie = cookie(&visit, &headers, session, sessions::LIFETIME_SECONDS);
        Ok((cookie, visit.go_to(&home)))
    })
    .await
}

pub async fn sign_out(visit: Visit, headers: HeaderMap) -> Result<(CookieJar, Redirect)> {
    let answer = (cookie(&visit, &headers, String::new(), 0), visit.go_to(""));
    if let Some(session) = visit.session.clone() {
        blocking(move || sessions::end(&*visit.db()?, &session)).await?;
    }
    Ok(answer)
}
