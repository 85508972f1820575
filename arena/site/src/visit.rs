//! Who asks, and of which league. Every handler can extract a [`Visit`].

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use arena_league::league::League;
use arena_league::refusal::Refusal;
use arena_league::secret;
use arena_league::store::Db;
use arena_league::store::teams::{self, Team};
use arena_league::store::versions::{self, Version};
use arena_league::students::by_hand::ByHand;
use arena_league::students::example::Python;
use arena_league::students::improvement::Comparisons;
use arena_league::students::trials::Trials;
use arena_league::workers::Site;
use arena_view::web::{Shown, Viewer};
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::Redirect;
use quick_cache::sync::Cache;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::error::Error;
use crate::tables::Tables;

/// What all requests share.
pub struct App {
    pub site: Site,
    pub prefix: String,
    /// It holds the league's id, as cookies do not tell two ports of one host apart.
    pub cookie_name: String,
    /// Each caller's turns at slow requests, by the caller's own page.
    pub turns: Mutex<HashMap<String, Arc<Semaphore>>>,
    /// The viewers of games, whose review can take a second. Each is known by its round and its game.
    pub viewers: Cache<(i64, i64, Shown), Arc<Viewer>>,
    /// What the page of rules says of Python, by the period in which it was asked.
    pub python: Cache<i64, Option<Python>>,
    pub trials: Trials,
    pub comparisons: Comparisons,
    pub by_hand: ByHand,
    pub tables: Arc<Tables>,
    pub staff: crate::staff::Memory,
}

#[derive(Clone, Debug)]
pub enum Caller {
    Public,
    Team(Team),
    /// A member of the staff, by name.
    Staff(String),
}

impl Caller {
    /// Whose token has this hash.
    pub fn with_token_hash(db: &Db, hash: &str) -> Result<Option<Self>> {
        if let Some(name) = teams::staff_name(db, hash)? {
            return Ok(Some(Self::Staff(name)));
        }
        Ok(teams::with_token_hash(db, hash)?.map(Self::Team))
    }

    pub fn with_token(db: &Db, token: &str) -> Result<Self> {
        let unknown = "this token is not known here; the staff can give a new one";
        let caller = Self::with_token_hash(db, &secret::hash(token.trim()))?;
        Ok(caller.ok_or(Refusal::unauthorized(unknown))?)
    }

    pub fn team(&self) -> Option<&Team> {
        match self {
            Self::Team(team) => Some(team),
            _ => None,
        }
    }

    pub fn staff_name(&self) -> Option<&str> {
        match self {
            Self::Staff(name) => Some(name),
            _ => None,
        }
    }

    pub fn is_staff(&self) -> bool {
        self.staff_name().is_some()
    }

    /// Whether it may see a team's name, code and logs.
    pub fn may_see(&self, team: i64) -> bool {
        self.is_staff() || self.team().is_some_and(|own| own.id == team)
    }

    /// Its own page, from the site's root.
    pub fn home(&self) -> String {
        match self {
            Self::Public => String::new(),
            Self::Team(team) => format!("teams/{}", team.pseudonym),
            Self::Staff(_) => "staff".to_owned(),
        }
    }
}

/// A request that the guard has admitted.
#[derive(Clone)]
pub struct Visit {
    pub app: Arc<App>,
    /// The way from this page to the site's root, such as `../../`. Every link starts with it, so
    /// the site works under any prefix that a proxy gives it.
    pub root: String,
    pub caller: Caller,
    /// The cookie's secret, if that is what the caller is known by.
    pub session: Option<String>,
    /// The most bytes that the route's form or file may have.
    pub limit: u64,
    /// A slow request's turn. It lasts as long as the work does, even if the client goes away.
    pub turn: Option<Arc<OwnedSemaphorePermit>>,
}

impl<S: Sync> FromRequestParts<S> for Visit {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Error> {
        let visit = parts.extensions.get().cloned();
        Ok(visit.context("the route has no guard")?)
    }
}

impl Visit {
    pub fn site(&self) -> &Site {
        &self.app.site
    }

    pub fn league(&self) -> &League {
        &self.app.site.league
    }

    pub fn db(&self) -> Result<Db> {
        self.league().db()
    }

    /// Sends the browser to a page, named from the site's root.
    pub fn go_to(&self, page: &str) -> Redirect {
        Redirect::to(&format!("{}{page}", self.root))
    }

    /// What this session's forms must hold. Another site cannot read it, nor work it out.
    pub fn form_key(&self) -> Option<String> {
        let key = |session| secret::hash(&format!("form {session}"));
        self.session.as_ref().map(key)
    }

    pub fn ensure_form_key(&self, given: &str) -> Result<(), Refusal> {
        // Hashes are compared, so that the time taken tells nothing of the key.
        match self.form_key() {
            Some(key) if secret::hash(&key) != secret::hash(given) => Err(Refusal::forbidden(
                "this form is out of date or from another site; reload its page and send it again",
            )),
            _ => Ok(()),
        }
    }

    pub fn team_or_staff_bot(&self, pseudonym: &str) -> Result<Team> {
        let team = teams::with_pseudonym(&*self.db()?, pseudonym)?;
        Ok(team.ok_or(Refusal::not_found("there is no such team"))?)
    }

    pub fn team(&self, pseudonym: &str) -> Result<Team> {
        let team = Some(self.team_or_staff_bot(pseudonym)?).filter(|team| !team.is_staff_bot);
        Ok(team.ok_or(Refusal::not_found("there is no such team"))?)
    }

    /// A team's upload. A staff bot's version is none.
    pub fn version(&self, id: i64) -> Result<Version> {
        let db = self.db()?;
        let version = versions::get(&db, id)?;
        if teams::get(&db, version.team)?.is_staff_bot {
            bail!(Refusal::not_found("there is no such upload"));
        }
        Ok(version)
    }
}
