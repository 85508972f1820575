//! The page behind `arena play --web`, which needs no league.

use std::net::TcpListener;
use std::process::Command;
use std::sync::Arc;

use anyhow::Result;
use arena_league::refusal::Refusal;
use arena_league::secret;
use askama::Template;
use axum::extract::Path;
use axum::middleware::map_response;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Form, Json, Router};
use serde_json::json;

use crate::assets;
use crate::error::{Error, status_of};
use crate::guard::add_headers;
use crate::page::JSON;
use crate::tables::{Request, Tables};

#[derive(Template)]
#[template(path = "local_play.html")]
struct PlayPage<'a> {
    game: &'a str,
}

/// A page on which one person plays, and which only this machine can reach.
pub struct LocalPage {
    listener: TcpListener,
    /// Every path begins with it, so that no other user or site can use the page.
    secret: String,
    router: Router,
}

impl LocalPage {
    /// Listens on a free port. `command` gives an `arena play --page` for each game.
    pub fn bind(
        game: &str,
        command: impl Fn() -> Command + Clone + Send + Sync + 'static,
    ) -> Result<Self> {
        let (secret, tables) = (secret::new(), Arc::new(Tables::default()));
        let opened = tables.clone();
        let start = async move || {
            let id = opened.open(String::new(), command(), |cause| cause);
            id.map(|id| Json(json!({"id": id})))
        };
        // A form is also read from the query of a `GET`.
        let advance = async move |Path(id): Path<i64>, Form(request): Form<Request>| {
            let table = tables.advance("", id, request).await;
            table.map(|table| (JSON, table))
        };
        let router = Router::new()
            .route(
                &format!("/{secret}/"),
                get(Html(PlayPage { game }.render()?)),
            )
            .route(&format!("/{secret}/static/{{file}}"), get(assets::file))
            .route(&format!("/{secret}/play"), post(start))
            .route(
                &format!("/{secret}/play/{{table}}"),
                get(advance.clone()).post(advance),
            );
        Ok(Self {
            listener: TcpListener::bind("127.0.0.1:0")?,
            secret,
            router: router
                .layer(map_response(explain))
                .layer(map_response(add_headers)),
        })
    }

    /// The page's address.
    pub fn url(&self) -> Result<String> {
        Ok(format!(
            "http://{}/{}/",
            self.listener.local_addr()?,
            self.secret
        ))
    }

    /// Serves it until the process ends.
    pub fn run(self) -> Result<()> {
        self.listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            Ok(axum::serve(listener, self.router).await?)
        })
    }
}

async fn explain(response: Response) -> Response {
    let Some(Error(error)) = response.extensions().get() else {
        return response;
    };
    let status = error
        .downcast_ref::<Refusal>()
        .map_or(response.status(), status_of);
    (status, Json(json!({"error": format!("{error:#}")}))).into_response()
}
