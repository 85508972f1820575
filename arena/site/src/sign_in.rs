//! Signing in trades a token for a session, which a cookie holds.

use anyhow::Result;
use askama::Template;

use crate::page::Frame;
use crate::reply::Reply;
use crate::request::{Caller, Request, unknown_token};
use arena_league::secret;
use arena_league::store::sessions;

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignInPage<'a> {
    frame: Frame<'a>,
}

pub fn form(request: &Request) -> Result<Reply> {
    let frame = Frame::new(request, "Sign in");
    Reply::page(&SignInPage { frame })
}

/// It names no path, so the browser keeps it for the folder of `sign-in`: the site's root.
fn cookie(request: &Request, session: &str, seconds: i64) -> String {
    let origin = request.header("origin").unwrap_or_default();
    let is_https =
        origin.starts_with("https:") || request.header("x-forwarded-proto") == Some("https");
    let (name, secure) = (&request.cookie_name, if is_https { "; Secure" } else { "" });
    format!("{name}={session}; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}")
}

pub fn sign_in(request: &Request) -> Result<Reply> {
    let (db, hash) = (request.db()?, secret::hash(request.field("token")));
    let caller = Caller::with_token_hash(&db, &hash)?.ok_or_else(unknown_token)?;
    let session = sessions::start(&db, &hash)?;
    let cookie = cookie(request, &session, sessions::LIFETIME_SECONDS);
    Ok(Reply::redirect(format!("{}{}", request.root, caller.home())).header("set-cookie", cookie))
}

pub fn sign_out(request: &Request) -> Result<Reply> {
    if let Some(session) = &request.session {
        sessions::end(&*request.db()?, session)?;
    }
    Ok(Reply::redirect(request.root.clone()).header("set-cookie", cookie(request, "", 0)))
}
