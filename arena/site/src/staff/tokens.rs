//! Forms that give out tokens. Each has a key of its own and is acted on once, so that a reload or
//! a double click shows the same tokens again.

use std::sync::Arc;

use anyhow::ensure;
use arena_league::import::Import;
use arena_league::refusal::Refusal;
use arena_league::roster::{AddedTeam, replace_tokens};
use arena_league::store::teams;
use arena_league::{secret, time};
use askama::Template;
use axum::Form;
use axum::extract::Path;
use axum::response::Redirect;
use serde::Deserialize;

use super::who;
use crate::download::BYTE_ORDER_MARK;
use crate::error::{Result, blocking};
use crate::page::{Frame, Page, render};
use crate::visit::Visit;

/// How long new tokens can be shown again.
const KEPT_SECONDS: i64 = time::DAY;

/// What a form did.
#[derive(Default)]
pub struct Done {
    pub who: String,
    pub time: i64,
    pub teams: Vec<AddedTeam>,
    pub notes: Vec<String>,
    pub import: Option<Import>,
    /// A staff account's name and token.
    pub account: Option<(String, String)>,
}

impl Done {
    pub fn by(visit: &Visit) -> Self {
        Self {
            who: who(visit).to_owned(),
            time: time::now(),
            ..Self::default()
        }
    }

    pub fn is_for(&self, visit: &Visit) -> bool {
        self.who == who(visit) && time::now() < self.time + KEPT_SECONDS
    }

    pub fn has_tokens(&self) -> bool {
        let imported = self.import.iter().flat_map(|import| &import.submissions);
        let mut tokens = self
            .teams
            .iter()
            .map(|team| &team.token)
            .chain(imported.map(|found| &found.token));
        self.account.is_some() || tokens.any(Option::is_some)
    }
}

/// Does a form's work, unless a form with this key has done it, and goes to what was done.
pub fn once(
    visit: &Visit,
    key: &str,
    work: impl FnOnce() -> anyhow::Result<Done>,
) -> anyhow::Result<Redirect> {
    let key = if key.is_empty() {
        secret::new()
    } else {
        secret::hash(key)
    };
    visit
        .app
        .staff
        .done
        .get_or_insert_with(&key, || work().map(Arc::new))?;
    Ok(visit.go_to(&format!("staff/done/{key}")))
}

#[derive(Template)]
#[template(path = "staff/done.html")]
struct DonePage<'a> {
    frame: Frame<'a>,
    done: &'a Done,
    /// With the verdicts that there are by now.
    import: Option<Import>,
    /// The teams as CSV, for a `data:` link.
    csv: String,
}

pub async fn page(visit: Visit, Path(key): Path<String>) -> Page {
    blocking(move || {
        let done = visit
            .app
            .staff
            .done
            .get(&key)
            .filter(|done| done.is_for(&visit));
        let gone = "these tokens are no longer kept; the page of teams gives out new ones";
        let done = done.ok_or(Refusal::not_found(gone))?;
        let (mut import, mut csv) = (done.import.clone(), BYTE_ORDER_MARK.to_vec());
        import
            .iter_mut()
            .try_for_each(|import| import.update(visit.league()))?;
        AddedTeam::write_csv(&done.teams, &mut csv)?;
        let csv: String = form_urlencoded::byte_serialize(&csv).collect();
        let frame = Frame::new(
            &visit,
            if import.is_some() {
                "Imported"
            } else {
                "Tokens"
            },
        );
        render(&DonePage {
            frame,
            done: &done,
            import,
            csv: csv.replace('+', "%20"),
        })
    })
    .await
}

#[derive(Deserialize)]
pub struct Replacement {
    #[serde(default)]
    once: String,
    #[serde(default)]
    confirm: bool,
}

pub async fn replace(
    visit: Visit,
    Path(team): Path<String>,
    Form(form): Form<Replacement>,
) -> Result<Redirect> {
    blocking(move || {
        once(&visit, &form.once, || {
            let teams = replace_tokens(visit.league(), who(&visit), &[visit.team(&team)?])?;
            Ok(Done {
                teams,
                ..Done::by(&visit)
            })
        })
    })
    .await
}

pub async fn replace_all(visit: Visit, Form(form): Form<Replacement>) -> Result<Redirect> {
    blocking(move || {
        ensure!(
            form.confirm,
            Refusal::invalid("tick the box to replace every team's token")
        );
        once(&visit, &form.once, || {
            let teams = replace_tokens(visit.league(), who(&visit), &teams::list(&*visit.db()?)?)?;
            Ok(Done {
                teams,
                ..Done::by(&visit)
            })
        })
    })
    .await
}
