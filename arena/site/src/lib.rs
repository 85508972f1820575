//! The site's pages and its API.
//!
//! `routes` lists every route with who may use it. `dispatch` holds each request to that before it
//! reads the body, and then calls the handler, an ordinary function, on a thread that may block.

mod api;
mod body;
mod client;
mod dispatch;
mod games;
mod page;
mod public;
mod reply;
mod request;
mod routes;
mod sign_in;
mod staff;
mod team;
mod upload;

use std::fs::File;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::serve::ListenerExt;

use arena_league::league::League;
use arena_league::recent::Recent;
use arena_league::rounds::Uncounted;
use arena_league::standings::LiveStandings;
use arena_league::store;
use arena_league::workers::{self, Site};
pub use client::{Client, Receipt, Verdict};
use dispatch::Dispatcher;
pub use routes::routes;

const MAX_HANDLER_THREADS: usize = 32;
const KEPT_VIEWERS: usize = 32;
/// How long requests have to finish once the server is told to stop.
const GRACE: Duration = Duration::from_secs(3);

/// A league's site that is listening, and does its work once it is [run](Self::run).
pub struct Server {
    site: Arc<Site>,
    listener: TcpListener,
    prefix: String,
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
        league.clear_scratch()?;
        let site = Site {
            uncounted: Uncounted::recover(&league)?,
            league,
            standings: LiveStandings::new()?,
            resting: Default::default(),
            viewers: Recent::new(KEPT_VIEWERS),
        };
        site.standings.refresh(&site.league)?;
        Ok(Self {
            site: Arc::new(site),
            listener,
            prefix,
            _lock: lock,
        })
    }

    /// Where it listens.
    pub fn address(&self) -> Result<SocketAddr> {
        Ok(self.listener.local_addr()?)
    }

    /// The address of the front page.
    pub fn url(&self) -> Result<String> {
        Ok(format!("http://{}{}/", self.address()?, self.prefix))
    }

    /// Serves pages, checks uploads and plays games until the league is told to stop.
    pub fn run(self) -> Result<()> {
        let site = &*self.site;
        let id = store::status(&*site.league.db()?)?.id;
        let router = Dispatcher::new(self.site.clone(), &id, self.prefix).into_router();
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_all();
        let runtime = runtime.max_blocking_threads(MAX_HANDLER_THREADS).build()?;
        self.listener.set_nonblocking(true)?;
        let serve = async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
            let server = axum::serve(listener, router);
            let server = server.with_graceful_shutdown(stopping(self.site.clone()));
            let server = tokio::spawn(server.into_future());
            stopping(self.site.clone()).await;
            drop(tokio::time::timeout(GRACE, server).await);
            Ok(())
        };
        let served = thread::scope(|scope| {
            workers::start(scope, site);
            let served = runtime.block_on(serve);
            site.league.stop_flag().store(true, Ordering::Relaxed);
            site.league.wake();
            served
        });
        runtime.shutdown_timeout(GRACE);
        served
    }
}

async fn stopping(site: Arc<Site>) {
    while !site.league.is_stopping() {
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}
