//! The staff's accounts, and the log of who changed what.

use anyhow::ensure;
use arena_league::refusal::Refusal;
use arena_league::store::log::{self, Change};
use arena_league::store::staff;
use askama::Template;
use axum::Form;
use axum::extract::Query;
use axum::response::Redirect;

use super::overview::Older;
use super::teams::Named;
use super::tokens::{Done, once};
use super::{note, who};
use crate::error::{Result, blocking};
use crate::page::{Frame, Page, render};
use crate::visit::Visit;

const LISTED_CHANGES: i64 = 200;

#[derive(Template)]
#[template(path = "staff/accounts.html")]
struct AccountsPage<'a> {
    frame: Frame<'a>,
    accounts: Vec<String>,
    changes: Vec<Change>,
    /// The `before` of the next page.
    older: Option<i64>,
}

pub async fn page(visit: Visit, Query(query): Query<Older>) -> Page {
    blocking(move || {
        let db = visit.db()?;
        let changes = log::list(&db, query.before.unwrap_or(i64::MAX), LISTED_CHANGES)?;
        render(&AccountsPage {
            frame: Frame::new(&visit, "Accounts and changes"),
            accounts: staff::list(&db)?,
            older: changes.get(LISTED_CHANGES as usize - 1).map(|last| last.id),
            changes,
        })
    })
    .await
}

pub async fn add(visit: Visit, Form(form): Form<Named>) -> Result<Redirect> {
    blocking(move || {
        // The visitor would be signed out before the new token could be shown.
        let is_own = form.name.trim().eq_ignore_ascii_case(who(&visit));
        ensure!(
            !is_own,
            Refusal::conflict(
                "another account, or `arena league staff`, must replace your own token"
            )
        );
        once(&visit, &form.once, || {
            let token = staff::issue_token(&*visit.db()?, &form.name)?;
            note(
                &visit,
                &format!("gave the account {} a new token", form.name),
            )?;
            Ok(Done {
                account: Some((form.name.clone(), token)),
                ..Done::by(&visit)
            })
        })
    })
    .await
}

pub async fn remove(visit: Visit, Form(form): Form<Named>) -> Result<Redirect> {
    blocking(move || {
        staff::remove(&*visit.db()?, &form.name)?;
        note(&visit, &format!("removed the account {}", form.name))?;
        Ok(visit.go_to("staff/accounts"))
    })
    .await
}
