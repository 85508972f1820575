//! A request as a handler sees it: who asks, and with what.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use axum::http::HeaderMap;

use arena_league::league::{League, Scratch};
use arena_league::refusal::Refusal;
use arena_league::secret;
use arena_league::store::teams::{self, Team};
use arena_league::store::versions::{self, Version};
use arena_league::store::{Db, sessions};
use arena_league::workers::Site;

/// Who may use a route.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Public,
    /// A team, acting for itself.
    AnyTeam,
    /// The team that the path's `{team}` names, and the staff.
    ThatTeam,
    /// The team of the path's `{upload}`, and the staff.
    Uploader,
    Staff,
}

#[derive(Clone, Debug)]
pub enum Caller {
    Public,
    Team(Team),
    Staff,
}

impl Caller {
    /// Whose token has this hash.
    pub fn with_token_hash(db: &Db, hash: &str) -> Result<Option<Self>> {
        if teams::is_staff_token_hash(db, hash)? {
            return Ok(Some(Self::Staff));
        }
        Ok(teams::with_token_hash(db, hash)?.map(Self::Team))
    }

    pub fn team(&self) -> Option<&Team> {
        match self {
            Self::Team(team) => Some(team),
            _ => None,
        }
    }

    pub fn is_staff(&self) -> bool {
        matches!(self, Self::Staff)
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
            Self::Staff => "staff".to_owned(),
        }
    }
}

/// A file that came with a request. It is removed with its folder.
pub struct SentFile {
    pub path: PathBuf,
    pub name: String,
    /// When its last byte came.
    pub received: i64,
    pub _folder: Scratch,
}

pub struct Request {
    pub site: Arc<Site>,
    pub headers: HeaderMap,
    /// The way from this page to the site's root, such as `../../`. Every link starts with it, so
    /// the site works under any prefix that a proxy gives it.
    pub root: String,
    pub cookie_name: String,
    /// The parts of the path that the route leaves open.
    pub parameters: HashMap<String, String>,
    /// The fields of the query, or else of the form.
    pub fields: HashMap<String, String>,
    pub file: Option<SentFile>,
    pub caller: Caller,
    /// The cookie's secret, if that is what the caller is known by.
    pub session: Option<String>,
}

impl Request {
    pub fn league(&self) -> &League {
        &self.site.league
    }

    pub fn db(&self) -> Result<Db<'_>> {
        self.site.league.db()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    fn bearer_token(&self) -> Option<&str> {
        let header = self.header("authorization")?;
        let (scheme, token) = header.split_once(' ').unwrap_or((header, ""));
        scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
    }

    fn cookie(&self) -> Option<&str> {
        let headers = self.headers.get_all("cookie").iter();
        let cookies = headers.filter_map(|header| header.to_str().ok());
        let cookies = cookies.flat_map(|header| header.split(';'));
        let mut pairs = cookies.filter_map(|cookie| cookie.trim().split_once('='));
        Some(pairs.find(|(name, _)| *name == self.cookie_name)?.1)
    }

    pub fn has_credentials(&self) -> bool {
        self.bearer_token().or(self.cookie()).is_some()
    }

    /// Finds out who asks. A wrong token is refused, and a session that has ended is the public.
    pub fn identify(&mut self) -> Result<()> {
        let db = self.site.league.db()?;
        if let Some(token) = self.bearer_token() {
            let caller = Caller::with_token_hash(&db, &secret::hash(token))?;
            self.caller = caller.ok_or_else(unknown_token)?;
        } else if let Some(session) = self.cookie().map(str::to_owned)
            && let Some(hash) = sessions::token_hash(&db, &session)?
            && let Some(caller) = Caller::with_token_hash(&db, &hash)?
        {
            (self.caller, self.session) = (caller, Some(session));
        }
        Ok(())
    }

    pub fn authorize(&self, access: Access) -> Result<()> {
        let is_allowed = match (access, &self.caller) {
            (Access::Public, _) => true,
            (_, Caller::Public) => {
                bail!(Refusal::unauthorized("this needs a token; sign in first"))
            }
            (Access::AnyTeam, Caller::Staff) => bail!(Refusal::forbidden(
                "the staff's token names no team; upload on the team's page, or use `arena league import`"
            )),
            (_, Caller::Staff) | (Access::AnyTeam, _) => true,
            (Access::ThatTeam, Caller::Team(team)) => team.pseudonym == self.parameter("team"),
            (Access::Uploader, Caller::Team(team)) => team.id == self.version()?.team,
            (Access::Staff, Caller::Team(_)) => {
                bail!(Refusal::forbidden("this is only for the staff"))
            }
        };
        if !is_allowed {
            bail!(Refusal::forbidden(
                "this is only for its team and the staff"
            ));
        }
        Ok(())
    }

    /// Refuses a form that a browser says another site sent. A browser never adds a bearer token.
    pub fn ensure_same_origin(&self) -> Result<(), Refusal> {
        let is_same = match (self.header("sec-fetch-site"), self.header("origin")) {
            (Some(site), _) => matches!(site, "same-origin" | "none"),
            (None, Some(origin)) => {
                let host = self.header("x-forwarded-host").or(self.header("host"));
                origin.split_once("://").map(|(_, host)| host) == host
            }
            (None, None) => true,
        };
        if is_same || self.bearer_token().is_some() {
            return Ok(());
        }
        Err(Refusal::forbidden("this form was sent by another site"))
    }

    /// What this session's forms must hold. Another site cannot read it, nor work it out.
    pub fn form_key(&self) -> Option<String> {
        let key = |session| secret::hash(&format!("form {session}"));
        self.session.as_ref().map(key)
    }

    pub fn ensure_form_key(&self) -> Result<(), Refusal> {
        // Hashes are compared, so that the time taken tells nothing of the key.
        let given = secret::hash(self.field("form_key"));
        if self
            .form_key()
            .is_none_or(|key| secret::hash(&key) == given)
        {
            return Ok(());
        }
        Err(Refusal::forbidden(
            "this form is out of date or from another site; reload its page and send it again",
        ))
    }

    pub fn parameter(&self, name: &str) -> &str {
        self.parameters.get(name).map_or("", String::as_str)
    }

    pub fn number(&self, name: &str) -> Result<i64, Refusal> {
        let number = self.parameter(name).parse().ok();
        number.ok_or_else(|| Refusal::not_found(format!("there is no such {name}")))
    }

    /// Empty if it was not sent.
    pub fn field(&self, name: &str) -> &str {
        self.fields.get(name).map_or("", |value| value.trim())
    }

    /// A field that is `true` or `false`.
    pub fn switch(&self, name: &str) -> Result<bool, Refusal> {
        let value = self.field(name).parse().ok();
        value.ok_or_else(|| Refusal::invalid(format!("`{name}` must be true or false")))
    }

    pub fn sent_file(&self) -> Result<&SentFile, Refusal> {
        let missing = || Refusal::invalid("no file was sent in the multipart field `file`");
        self.file.as_ref().ok_or_else(missing)
    }

    /// The team or staff bot that the path names.
    pub fn team_or_staff_bot(&self) -> Result<Team> {
        let team = teams::with_pseudonym(&*self.db()?, self.parameter("team"))?;
        Ok(team.ok_or(Refusal::not_found("there is no such team"))?)
    }

    pub fn team(&self) -> Result<Team> {
        let team = Some(self.team_or_staff_bot()?).filter(|team| !team.is_staff_bot);
        Ok(team.ok_or(Refusal::not_found("there is no such team"))?)
    }

    /// The upload that the path names.
    pub fn version(&self) -> Result<Version> {
        let db = self.db()?;
        let version = versions::get(&db, self.number("upload")?)?;
        if teams::get(&db, version.team)?.is_staff_bot {
            bail!(Refusal::not_found("there is no such upload"));
        }
        Ok(version)
    }
}

pub fn unknown_token() -> Refusal {
    Refusal::unauthorized("this token is not known here; the staff can give a new one")
}
