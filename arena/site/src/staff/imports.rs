//! Class lists and exports. Each first shows what it would do.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use arena_league::class_list::{Answers, read_class_list};
use arena_league::import::{self, Import, Owner};
use arena_league::league::Scratch;
use arena_league::refusal::Refusal;
use arena_league::roster::{Enrolled, enrol};
use arena_league::secret;
use arena_league::store::unmatched;
use askama::Template;
use axum::Form;
use axum::extract::{Path, Query};
use axum::response::Redirect;
use serde::Deserialize;

use super::tokens::{Done, once};
use super::{refresh_and_go, who};
use crate::download::Download;
use crate::error::{Result, blocking};
use crate::page::{Frame, Page, render};
use crate::sent_file::SentFile;
use crate::visit::Visit;

/// Keeps a file, under the name that it came with, and goes to its preview.
fn keep(visit: &Visit, file: &SentFile, page: &str) -> anyhow::Result<Redirect> {
    let (key, scratch) = (secret::new(), visit.league().scratch()?);
    let is_plain = |c: char| c.is_alphanumeric() || " -_.".contains(c);
    let name: Vec<char> = file.name.chars().filter(|&c| is_plain(c)).collect();
    let name: String = name[name.len().saturating_sub(60)..].iter().collect();
    let name = Some(name.trim_start_matches('.')).filter(|name| name.contains('.'));
    fs::rename(file.path(), scratch.path(name.unwrap_or("export.zip")))?;
    visit.app.staff.sent.insert(key.clone(), Arc::new(scratch));
    Ok(visit.go_to(&format!("staff/{page}/{key}")))
}

/// A file that was kept. It stays while its folder is held.
fn kept(visit: &Visit, key: &str) -> anyhow::Result<(PathBuf, Arc<Scratch>)> {
    let gone = || Refusal::not_found("this file is no longer kept; send it again");
    let scratch = visit.app.staff.sent.get(key).ok_or_else(gone)?;
    let file = fs::read_dir(scratch.path(""))?.next().ok_or_else(gone)??;
    Ok((file.path(), scratch))
}

pub async fn take_class_list(visit: Visit, file: SentFile) -> Result<Redirect> {
    blocking(move || keep(&visit, &file, "class-list")).await
}

pub async fn take_export(visit: Visit, file: SentFile) -> Result<Redirect> {
    blocking(move || keep(&visit, &file, "import")).await
}

fn take_list(
    visit: &Visit,
    key: &str,
    answered: &Answers,
    is_dry_run: bool,
) -> anyhow::Result<Enrolled> {
    let (file, _held) = kept(visit, key)?;
    let list = read_class_list(&fs::read(file)?, answered);
    let list = list.map_err(|error| Refusal::unusable(format!("{error:#}")))?;
    enrol(visit.league(), who(visit), &list, is_dry_run)
}

#[derive(Template)]
#[template(path = "staff/class_list.html")]
struct ClassListPage<'a> {
    frame: Frame<'a>,
    answered: Answers,
    /// What it would do, or why it cannot be used.
    enrolled: Result<Enrolled, String>,
}

pub async fn preview_class_list(
    visit: Visit,
    Path(key): Path<String>,
    Query(answered): Query<Answers>,
) -> Page {
    blocking(move || {
        kept(&visit, &key)?;
        let enrolled = match take_list(&visit, &key, &answered, true) {
            Ok(enrolled) => Ok(enrolled),
            Err(error) => Err(error.downcast::<Refusal>()?.message),
        };
        render(&ClassListPage {
            frame: Frame::new(&visit, "Class list"),
            answered,
            enrolled,
        })
    })
    .await
}

pub async fn add_class_list(
    visit: Visit,
    Path(key): Path<String>,
    Form(answered): Form<Answers>,
) -> Result<Redirect> {
    blocking(move || {
        once(&visit, &key, || {
            let Enrolled { teams, notes } = take_list(&visit, &key, &answered, false)?;
            visit.app.staff.sent.remove(&key);
            Ok(Done {
                teams,
                notes,
                ..Done::by(&visit)
            })
        })
    })
    .await
}

#[derive(Template)]
#[template(path = "staff/import.html")]
struct ImportPage<'a> {
    frame: Frame<'a>,
    import: Import,
}

pub async fn preview_export(visit: Visit, Path(key): Path<String>) -> Page {
    blocking(move || {
        let (file, _held) = kept(&visit, &key)?;
        let import = import::import(visit.league(), who(&visit), &file, true)?;
        render(&ImportPage {
            frame: Frame::new(&visit, "Import"),
            import,
        })
    })
    .await
}

pub async fn enter_export(visit: Visit, Path(key): Path<String>) -> Result<Redirect> {
    blocking(move || {
        once(&visit, &key, || {
            let (file, _held) = kept(&visit, &key)?;
            let import = Some(import::import(visit.league(), who(&visit), &file, false)?);
            visit.app.staff.sent.remove(&key);
            Ok(Done {
                import,
                ..Done::by(&visit)
            })
        })
    })
    .await
}

#[derive(Deserialize)]
pub struct Assignment {
    id: i64,
    #[serde(default)]
    owner: String,
    #[serde(default)]
    drop: bool,
}

pub async fn assign(visit: Visit, Form(form): Form<Assignment>) -> Result<Redirect> {
    blocking(move || {
        let owner = if form.drop {
            Owner::Nobody
        } else {
            Owner::named(&*visit.db()?, &form.owner)?
        };
        import::assign(visit.league(), who(&visit), form.id, &owner)?;
        refresh_and_go(&visit, "staff/teams")
    })
    .await
}

/// The files of an unmatched hand-in, which may tell whose it is.
pub async fn unmatched_file(visit: Visit, Path(id): Path<i64>) -> Result<Download> {
    blocking(move || {
        let found = unmatched::get(&*visit.db()?, id)?;
        Download::of_upload(visit, &format!("hand-in-{id}.zip"), &found.hash)
    })
    .await
}
