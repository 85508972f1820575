//! The site's pages and its API.
//!
//! It is an axum service. `routes` lists every route with who may use it, and the middleware in
//! `guard` holds each request to that before its body is read. Handlers do their work in `blocking`.

mod api;
mod assets;
mod by_hand;
mod client;
mod download;
mod editor;
mod error;
mod games;
mod guard;
mod local_page;
mod markdown;
mod page;
mod public;
mod route;
mod routes;
mod rules;
mod sent_file;
mod sign_in;
mod staff;
mod tables;
mod team;
mod upload;
mod visit;

use std::fs::File;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::serve::ListenerExt;

use arena_league::league::League;
use arena_league::store;
use arena_league::students::trials::Trials;
use arena_league::workers::{self, Site};
pub use client::{Client, Receipt, Verdict};
pub use local_page::LocalPage;
pub use routes::routes;
use visit::App;

const MAX_HANDLER_THREADS: usize = 32;
const KEPT_VIEWERS: usize = 32;
/// How long requests have to finish once the server is told to stop.
const GRACE: Duration = Duration::from_secs(3);

/// A league's site that is listening, and does its work once it is [run](Self::run).
pub struct Server {
    app: Arc<App>,
    listener: TcpListener,
    _lock: File,
}

impl Server {
    /// Listens at `address`. Every page is under `prefix`, such as `/contest`, which may be empty.
    pub fn bind(league: League, address: &str, prefix: &str) -> Result<Self> {
        let parts = prefix.split('/').filter(|part| !part.is_empty());
        let prefix: String = parts.map(|part| format!("/{part}")).collect();
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "/-_~.".contains(c);
        ensure!(
            prefix.chars().all(is_plain) && !prefix.contains("/."),
            "a prefix is a path of letters, digits, `-` and `_`, such as /contest"
        );
        let lock = league.try_lock("serve")?;
        let lock = lock.context("another `arena serve` is serving this league")?;
        let listener = TcpListener::bind(address).with_context(|| {
            format!("cannot listen on `{address}`; --listen takes a free address and port, such as 127.0.0.1:8081")
        })?;
        let site = Site::open(league)?;
        let id = store::status(&*site.league.db()?)?.id;
        let app = App {
            trials: Trials::new(&site.league)?,
            comparisons: Default::default(),
            by_hand: Default::default(),
            tables: Default::default(),
            python: quick_cache::sync::Cache::new(4),
            site,
            prefix,
            cookie_name: format!("arena_{id}"),
            turns: Default::default(),
            staff: Default::default(),
            viewers: quick_cache::sync::Cache::new(KEPT_VIEWERS),
        };
        Ok(Self {
            app: Arc::new(app),
            listener,
            _lock: lock,
        })
    }

    /// Where it listens.
    pub fn address(&self) -> Result<SocketAddr> {
        Ok(self.listener.local_addr()?)
    }

    /// The address of the front page.
    pub fn url(&self) -> Result<String> {
        Ok(format!("http://{}{}/", self.address()?, self.app.prefix))
    }

    /// Serves pages, checks uploads and plays games until the league is told to stop.
    pub fn run(self) -> Result<()> {
        let (app, site) = (&self.app, &self.app.site);
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_all();
        let runtime = runtime.max_blocking_threads(MAX_HANDLER_THREADS).build()?;
        self.listener.set_nonblocking(true)?;
        let serve = async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
            let server = axum::serve(listener, routes::router(&self.app));
            let server = server.with_graceful_shutdown(stopping(self.app.clone()));
            let server = tokio::spawn(server.into_future());
            stopping(self.app.clone()).await;
            drop(tokio::time::timeout(GRACE, server).await);
            Ok(())
        };
        let served = thread::scope(|scope| {
            workers::start(scope, site);
            scope.spawn(|| app.trials.work(scope, &site.league));
            scope.spawn(|| app.comparisons.work(&site.league));
            let served = runtime.block_on(serve);
            site.league.stop_flag().store(true, Ordering::Relaxed);
            site.league.wake();
            served
        });
        runtime.shutdown_timeout(GRACE);
        served
    }
}

async fn stopping(app: Arc<App>) {
    while !app.site.league.is_stopping() {
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}
