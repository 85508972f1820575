//! The way of every request: who asks, whether they may, the body, the handler, and any error.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use askama::Template;
use axum::Router;
use axum::body::BodyDataStream;
use axum::extract::{FromRequestParts, RawPathParams};
use axum::http::request::Parts;
use axum::response::Response;
use axum::routing::{MethodFilter, get, on};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::body;
use crate::page::Frame;
use crate::reply::Reply;
use crate::request::{Caller, Request};
use crate::routes::{Input, ROUTES, Route};
use arena_league::refusal::{Refusal, is_full_disk};
use arena_league::workers::Site;
use arena_league::{class_list, import};

/// Further slow requests of one caller wait their turn, so that no caller can take all threads.
const SLOW_REQUESTS_AT_ONCE: usize = 3;

pub struct Dispatcher {
    site: Arc<Site>,
    /// It holds the league's id, as cookies do not tell two ports of one host apart.
    cookie_name: String,
    prefix: String,
    /// By the caller's own page.
    turns: Mutex<HashMap<String, Arc<Semaphore>>>,
}

impl Dispatcher {
    pub fn new(site: Arc<Site>, league_id: &str, prefix: String) -> Arc<Self> {
        Arc::new(Self {
            site,
            cookie_name: format!("arena_{league_id}"),
            prefix,
            turns: Mutex::default(),
        })
    }

    pub fn into_router(self: Arc<Self>) -> Router {
        let mut router = Router::new();
        let handler = |route| {
            let dispatcher = self.clone();
            move |http| dispatcher.handle(route, http)
        };
        for route in ROUTES {
            let method = match route.input {
                Input::Nothing => MethodFilter::GET,
                _ => MethodFilter::POST,
            };
            let path = format!("{}{}", self.prefix, route.path);
            router = router.route(&path, on(method, handler(Some(route))));
        }
        if let Some((_, last)) = self.prefix.rsplit_once('/') {
            let location = format!("{last}/");
            let redirect = async move || Reply::redirect(location.clone()).into_response(None);
            router = router.route(&self.prefix, get(redirect));
        }
        router.fallback(handler(None))
    }

    async fn request(&self, parts: &mut Parts) -> Box<Request> {
        let parameters = RawPathParams::from_request_parts(parts, &()).await;
        let parameters = parameters.iter().flatten();
        let parameters = parameters.map(|(name, value)| (name.to_owned(), value.to_owned()));
        let query = parts.uri.query().unwrap_or_default().as_bytes();
        let root = match parts.uri.path().strip_prefix(&format!("{}/", self.prefix)) {
            Some(path) => format!("./{}", "../".repeat(path.matches('/').count().min(20))),
            None => format!("{}/", self.prefix),
        };
        Box::new(Request {
            site: self.site.clone(),
            headers: std::mem::take(&mut parts.headers),
            root,
            cookie_name: self.cookie_name.clone(),
            parameters: parameters.collect(),
            fields: form_urlencoded::parse(query).into_owned().collect(),
            file: None,
            caller: Caller::Public,
            session: None,
        })
    }

    async fn handle(
        self: Arc<Self>,
        route: Option<&'static Route>,
        http: axum::extract::Request,
    ) -> Response {
        let (mut parts, body) = http.into_parts();
        let (mut body, mut permit) = (body.into_data_stream(), None);
        let mut request = Some(self.request(&mut parts).await);
        let result = match route {
            Some(route) => {
                self.answer(route, &mut request, &mut body, &mut permit)
                    .await
            }
            None => Err(Refusal::not_found("there is no such page").into()),
        };
        let error = match result {
            Ok(reply) => return reply.into_response(permit),
            Err(error) => error,
        };
        drop(permit);
        // A client that waits for leave to send has sent nothing, unless reading has begun.
        let waits = request
            .as_ref()
            .is_some_and(|r| r.header("expect").is_some());
        if !waits || !error.is::<Refusal>() {
            body::drain(&mut body).await;
        }
        let is_api = parts
            .uri
            .path()
            .starts_with(&format!("{}/api/", self.prefix));
        let refusal = self.refusal(error, route);
        let reply = match request.filter(|_| !is_api) {
            Some(request) => Reply::page(&ErrorPage::new(&request, &refusal)),
            None => Reply::json(&serde_json::json!({"error": refusal.message})),
        };
        let mut reply = reply.unwrap_or_else(|_| Reply::new(crate::reply::TEXT, refusal.message));
        if refusal.status == 401 {
            reply = reply.header("www-authenticate", "Bearer".to_owned());
        }
        reply.status(refusal.status).into_response(None)
    }

    async fn answer(
        &self,
        route: &'static Route,
        slot: &mut Option<Box<Request>>,
        body: &mut BodyDataStream,
        permit: &mut Option<OwnedSemaphorePermit>,
    ) -> Result<Reply> {
        let request = lent(slot)?;
        if request.has_credentials() {
            let admit = |request: &mut Request| {
                request.identify()?;
                request.authorize(route.access)
            };
            on_a_thread(slot, admit).await?;
        } else {
            request.authorize(route.access)?;
        }

        let request = lent(slot)?;
        if route.input != Input::Nothing {
            request.ensure_same_origin()?;
        }
        if route.input == Input::Form {
            body::read_form(request, body).await?;
        }
        if route.is_slow {
            *permit = Some(self.turn_of(&request.caller).acquire_owned().await?);
        }
        let file_limit = match route.input {
            Input::Nothing | Input::Form => None,
            Input::Bot => Some(self.site.league.settings().uploads.size),
            Input::ClassList => Some(class_list::MAX_BYTES),
            Input::Export => Some(import::MAX_BYTES),
        };
        if let Some(limit) = file_limit {
            body::read_file(request, body, limit).await?;
        }
        // The thread holds the turn, since it works on even if the client goes away.
        let held = permit.take();
        let handle = move |request: &mut Request| Ok(((route.handler)(request)?, held));
        let (reply, held) = on_a_thread(slot, handle).await?;
        *permit = held;
        Ok(reply)
    }

    fn turn_of(&self, caller: &Caller) -> Arc<Semaphore> {
        let mut turns = self.turns.lock().unwrap();
        let new = || Arc::new(Semaphore::new(SLOW_REQUESTS_AT_ONCE));
        turns.entry(caller.home()).or_insert_with(new).clone()
    }

    /// What the caller is told. Only the staff learn the cause of an error that is the site's own.
    fn refusal(&self, error: anyhow::Error, route: Option<&Route>) -> Refusal {
        let error = match error.downcast() {
            Ok(refusal) => return refusal,
            Err(error) => error,
        };
        let path = route.map_or("", |route| route.path);
        self.site.league.report(format!("{path}: {error:#}"));
        let (status, message) = if is_full_disk(&error) {
            (
                507,
                "the site's disk is full, so this was not stored; tell the staff",
            )
        } else {
            (500, "the site failed; the staff's page has the cause")
        };
        Refusal {
            status,
            message: message.to_owned(),
        }
    }
}

fn lent(slot: &mut Option<Box<Request>>) -> Result<&mut Request> {
    slot.as_deref_mut().ok_or(anyhow!("the server is stopping"))
}

/// Lends the request to a thread that may block.
async fn on_a_thread<T: Send + 'static>(
    slot: &mut Option<Box<Request>>,
    work: impl FnOnce(&mut Request) -> Result<T> + Send + 'static,
) -> Result<T> {
    let mut moved = slot.take();
    let task = tokio::task::spawn_blocking(move || {
        let result = catch_unwind(AssertUnwindSafe(|| work(lent(&mut moved)?)));
        (moved, result)
    });
    let (moved, result) = task.await?;
    *slot = moved;
    result.unwrap_or_else(|_| Err(anyhow!("the handler panicked; see the server's output")))
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    frame: Frame<'a>,
    refusal: &'a Refusal,
}

impl<'a> ErrorPage<'a> {
    fn new(request: &'a Request, refusal: &'a Refusal) -> Self {
        let title = match refusal.status {
            401 => "Sign in",
            404 => "Not found",
            500.. => "The site failed",
            _ => "Refused",
        };
        let frame = Frame::new(request, title);
        Self { frame, refusal }
    }
}
