//! The marks, the starter's marks, likely copies, and the files to download.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Mutex;
use std::thread;

use arena_league::copies::{self, Pair};
use arena_league::marks::{self, Gradebook, Marks, Part};
use arena_league::refusal::Refusal;
use arena_league::sources::write_sources;
use arena_league::{League, export, files};
use askama::Template;
use axum::extract::Path;
use axum::response::Redirect;

use super::Memory;
use crate::download::{BYTE_ORDER_MARK, Download};
use crate::error::{Result, blocking};
use crate::page::{Frame, Page, render};
use crate::visit::Visit;

/// How far some work has got that plays games, and so may outlast a request.
#[derive(Clone, Default)]
enum Work<T> {
    #[default]
    NotAsked,
    Playing,
    Done(T),
    Failed(String),
}

#[derive(Default)]
pub struct Job<T>(Mutex<Work<T>>);

/// Starts a job, unless it is under way.
fn start<T: Send + 'static>(
    visit: &Visit,
    job: fn(&Memory) -> &Job<T>,
    work: fn(&League) -> anyhow::Result<T>,
) -> Redirect {
    let app = visit.app.clone();
    let before = std::mem::replace(&mut *job(&app.staff).0.lock().unwrap(), Work::Playing);
    if !matches!(before, Work::Playing) {
        thread::spawn(move || {
            let done = work(&app.site.league);
            *job(&app.staff).0.lock().unwrap() =
                done.map_or_else(|error| Work::Failed(format!("{error:#}")), Work::Done);
        });
    }
    visit.go_to("staff/marks")
}

pub async fn try_starter(visit: Visit) -> Redirect {
    start(&visit, |memory| &memory.starter, marks::of_starter)
}

pub async fn find_copies(visit: Visit) -> Redirect {
    start(&visit, |memory| &memory.copies, copies::find_copies)
}

#[derive(Template)]
#[template(path = "staff/marks.html")]
struct MarksPage<'a> {
    frame: Frame<'a>,
    marks: Marks,
    starter: Work<Vec<Part>>,
    copies: Work<Vec<Pair>>,
}

impl MarksPage<'_> {
    fn percent(&self, share: &f64) -> String {
        format!("{:.1}", 100.0 * share)
    }

    fn total(&self, parts: &[Part]) -> String {
        format!("{} of {}", marks::sum(parts), marks::out_of(parts))
    }
}

pub fn all_marks(visit: &Visit) -> anyhow::Result<Marks> {
    let (league, standings) = (visit.league(), &visit.site().standings);
    league.reload_settings();
    standings.refresh(league)?;
    Marks::new(
        &*visit.db()?,
        &league.settings(),
        &standings.marked(league)?.0,
    )
}

pub async fn page(visit: Visit) -> Page {
    blocking(move || {
        let starter = visit.app.staff.starter.0.lock().unwrap().clone();
        let copies = visit.app.staff.copies.0.lock().unwrap().clone();
        render(&MarksPage {
            marks: all_marks(&visit)?,
            frame: Frame::new(&visit, "Marks"),
            starter,
            copies,
        })
    })
    .await
}

/// A file that has a row for each team or student, and so is small.
fn small_file(visit: &Visit, name: &str) -> anyhow::Result<Download> {
    let mut bytes = Vec::new();
    match name {
        "marks.csv" => all_marks(visit)?.write_csv(&mut bytes)?,
        "students.csv" => {
            bytes.extend(BYTE_ORDER_MARK);
            all_marks(visit)?.write_students_csv(&mut bytes)?;
        }
        "canvas.csv" => bytes = all_marks(visit)?.for_gradebook(Gradebook::Canvas)?,
        "moodle.csv" => bytes = all_marks(visit)?.for_gradebook(Gradebook::Moodle)?,
        "blackboard.csv" => bytes = all_marks(visit)?.for_gradebook(Gradebook::Blackboard)?,
        "standings.csv" => export::standings(&visit.site().standings.latest(), &mut bytes)?,
        "final.csv" => {
            let result = super::finals::result(visit)?;
            result
                .ok_or(Refusal::not_found("the final has not been played yet"))?
                .write_csv(&mut bytes)?;
        }
        _ => return Err(Refusal::not_found("there is no such file").into()),
    }
    Ok(Download::new(name, bytes))
}

pub async fn csv(visit: Visit, Path(name): Path<String>) -> Result<Download> {
    let write: fn(&League, &mut dyn Write) -> anyhow::Result<()> = match &*name {
        "uploads.csv" => export::uploads,
        "games.csv" => export::games,
        _ => return blocking(move || small_file(&visit, &name)).await,
    };
    Ok(Download::streamed(visit, &name, move |visit, out| {
        write(visit.league(), out)
    }))
}

pub async fn sources(visit: Visit) -> Result<Download> {
    blocking(move || {
        let scratch = visit.league().scratch()?;
        let (folder, zip) = (scratch.path("sources"), scratch.path("zip"));
        write_sources(visit.league(), &folder)?;
        files::zip_folder(&folder, "sources/", File::create(&zip)?)?;
        let mut zip = File::open(zip)?;
        Ok(Download::streamed(visit, "sources.zip", move |_, out| {
            Ok(io::copy(&mut zip, out).map(drop)?)
        }))
    })
    .await
}
