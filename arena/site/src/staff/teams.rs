//! The teams and their students.

use anyhow::{bail, ensure};
use arena_league::class_list::ClassList;
use arena_league::import::Class;
use arena_league::lineup::{self, Entry};
use arena_league::refusal::Refusal;
use arena_league::roster::{self, find_team};
use arena_league::store::students;
use arena_league::store::teams::{self, Team};
use arena_league::store::unmatched::{self, Unmatched};
use arena_league::store::versions::{self, Version};
use arena_league::time;
use arena_stats::Standing;
use askama::Template;
use axum::Form;
use axum::extract::Path;
use axum::response::Redirect;
use serde::Deserialize;

use super::tokens::{Done, once};
use super::{note, refresh_and_go, who};
use crate::error::{Result, blocking};
use crate::page::{Frame, Page, render};
use crate::team::back_to;
use crate::visit::Visit;

struct TeamRow<'a> {
    team: Team,
    entry: Entry,
    playing: Option<Version>,
    /// The versions that the staff must choose among.
    rivals: Vec<Version>,
    standing: Option<(usize, &'a Standing)>,
}

#[derive(Template)]
#[template(path = "staff/teams.html")]
struct TeamsPage<'a> {
    frame: Frame<'a>,
    rows: Vec<TeamRow<'a>>,
    /// Each with the students whom it may be from.
    unmatched: Vec<(Unmatched, Vec<String>)>,
    /// The key and the time of each page of new tokens that can still be shown.
    done: Vec<(String, i64)>,
}

pub async fn list(visit: Visit) -> Page {
    blocking(move || {
        let (db, standings) = (visit.db()?, visit.site().standings.latest());
        let (frame, class) = (Frame::new(&visit, "Teams"), Class::of(&db)?);
        let mut rows = Vec::new();
        for team in class.teams().iter().cloned() {
            let mut ranked = (1..).zip(standings.ranked());
            let standing = ranked.find(|(_, (player, _))| player.team.id == team.id);
            rows.push(TeamRow {
                entry: Entry::of(&db, &frame.settings, &team)?,
                playing: lineup::playing(&db, &frame.settings, &team)?,
                rivals: lineup::rivals(&db, &frame.settings, &team)?,
                standing: standing.map(|(rank, (_, line))| (rank, line)),
                team,
            });
        }
        let with_near = |found: Unmatched| {
            let near = class.near(&found.student);
            (found, near)
        };
        let unmatched = unmatched::waiting(&db)?
            .into_iter()
            .map(with_near)
            .collect();
        let done = visit
            .app
            .staff
            .done
            .iter()
            .filter(|(_, done)| done.has_tokens() && done.is_for(&visit));
        let mut done: Vec<_> = done.map(|(key, done)| (key, done.time)).collect();
        done.sort_by_key(|(_, time)| -time);
        render(&TeamsPage {
            frame,
            rows,
            unmatched,
            done,
        })
    })
    .await
}

#[derive(Deserialize)]
pub struct Named {
    pub name: String,
    #[serde(default)]
    pub once: String,
}

pub async fn add(visit: Visit, Form(form): Form<Named>) -> Result<Redirect> {
    blocking(move || {
        let mut list = ClassList::default();
        list.add_name(&form.name);
        once(&visit, &form.once, || {
            let teams = roster::enrol(visit.league(), who(&visit), &list, false)?.teams;
            Ok(Done {
                teams,
                ..Done::by(&visit)
            })
        })
    })
    .await
}

pub async fn rename(
    visit: Visit,
    Path(team): Path<String>,
    Form(form): Form<Named>,
) -> Result<Redirect> {
    blocking(move || {
        let team = find_team(&*visit.db()?, &visit.team(&team)?.pseudonym)?;
        roster::rename(visit.league(), who(&visit), &team, &form.name)?;
        back_to(&visit, &team)
    })
    .await
}

pub async fn merge(
    visit: Visit,
    Path(team): Path<String>,
    Form(form): Form<Named>,
) -> Result<Redirect> {
    blocking(move || {
        let db = visit.db()?;
        let (from, into) = (
            find_team(&db, &visit.team(&team)?.pseudonym)?,
            find_team(&db, &form.name)?,
        );
        roster::merge(visit.league(), who(&visit), &from, &into)?;
        back_to(&visit, &into)
    })
    .await
}

#[derive(Deserialize)]
pub struct Confirmed {
    #[serde(default)]
    confirm: bool,
}

pub async fn delete(
    visit: Visit,
    Path(team): Path<String>,
    Form(form): Form<Confirmed>,
) -> Result<Redirect> {
    blocking(move || {
        ensure!(
            form.confirm,
            Refusal::invalid("tick the box to delete the team")
        );
        roster::delete(visit.league(), who(&visit), &visit.team(&team)?)?;
        refresh_and_go(&visit, "staff/teams")
    })
    .await
}

#[derive(Deserialize)]
pub struct Move {
    student: i64,
    #[serde(default)]
    team: String,
    #[serde(default)]
    out: bool,
}

pub async fn move_student(visit: Visit, Form(form): Form<Move>) -> Result<Redirect> {
    blocking(move || {
        let db = visit.db()?;
        let student = students::get(&db, form.student)?;
        let to = (!form.out)
            .then(|| find_team(&db, &form.team))
            .transpose()?;
        roster::move_student(visit.league(), who(&visit), &student, to.as_ref())?;
        back_to(
            &visit,
            &to.map_or_else(|| teams::get(&db, student.team), Ok)?,
        )
    })
    .await
}

#[derive(Deserialize)]
pub struct Withdrawal {
    withdrawn: bool,
}

impl Withdrawal {
    fn verb(&self) -> &str {
        if self.withdrawn {
            "withdrew"
        } else {
            "restored"
        }
    }
}

pub async fn withdraw(
    visit: Visit,
    Path(team): Path<String>,
    Form(form): Form<Withdrawal>,
) -> Result<Redirect> {
    blocking(move || {
        let team = visit.team(&team)?;
        teams::set_withdrawn(&*visit.db()?, team.id, form.withdrawn)?;
        note(&visit, &format!("{} {}", form.verb(), team.name))?;
        back_to(&visit, &team)
    })
    .await
}

#[derive(Deserialize)]
pub struct Extension {
    until: String,
}

pub async fn extend(
    visit: Visit,
    Path(team): Path<String>,
    Form(form): Form<Extension>,
) -> Result<Redirect> {
    blocking(move || {
        visit.league().reload_settings();
        let (team, settings) = (visit.team(&team)?, visit.league().settings());
        let until = match (form.until.trim(), settings.deadline()) {
            ("", _) => None,
            (_, None) => bail!(Refusal::conflict("the league has no deadline to extend")),
            (text, Some(deadline)) => {
                let until = time::parse(text, Some(&settings.zone()));
                let until = until.map_err(|error| Refusal::invalid(error.to_string()))?;
                let until = until.timestamp().as_second();
                if until <= deadline {
                    let deadline = settings.show_time(deadline);
                    bail!(Refusal::invalid(format!(
                        "an extension must end after {deadline}"
                    )));
                }
                Some(until)
            }
        };
        teams::set_extension(&*visit.db()?, team.id, until)?;
        let shown = until.map_or("none".to_owned(), |until| settings.show_time(until));
        note(
            &visit,
            &format!("set the extension of {} to {shown}", team.name),
        )?;
        back_to(&visit, &team)
    })
    .await
}

pub async fn withdraw_upload(
    visit: Visit,
    Path(id): Path<i64>,
    Form(form): Form<Withdrawal>,
) -> Result<Redirect> {
    blocking(move || {
        let (version, db) = (visit.version(id)?, visit.db()?);
        versions::set_withdrawn(&db, version.id, form.withdrawn)?;
        let team = teams::get(&db, version.team)?;
        note(
            &visit,
            &format!(
                "{} version {} of {}",
                form.verb(),
                version.number,
                team.name
            ),
        )?;
        back_to(&visit, &team)
    })
    .await
}
