//! The queue, the rounds and their logs.

use std::fs;

use arena_league::lineup::{self, Player};
use arena_league::store::rounds::{self, Kind, Round};
use arena_league::store::versions::{self, Version};
use arena_league::store::{self, Status, unmatched};
use arena_league::units::show_size;
use arena_os::shell_words;
use askama::Template;
use axum::Form;
use axum::extract::{Path, Query};
use axum::response::Redirect;
use serde::Deserialize;

use super::note;
use crate::error::{Result, blocking};
use crate::page::{Frame, Page, render};
use crate::visit::Visit;

const LISTED_UPLOADS: i64 = 20;
const LISTED_ROUNDS: i64 = 100;

#[derive(Template)]
#[template(path = "staff/overview.html")]
struct OverviewPage<'a> {
    frame: Frame<'a>,
    status: Status,
    problems: Vec<(i64, String)>,
    free: String,
    waiting: Vec<Player>,
    newest: Vec<Player>,
    playing: Vec<Round>,
    unmatched: usize,
}

pub async fn page(visit: Visit) -> Page {
    blocking(move || {
        let (league, db) = (visit.league(), visit.db()?);
        let with_teams = |versions: Vec<Version>| -> anyhow::Result<Vec<Player>> {
            versions.iter().map(|v| lineup::player(&db, v.id)).collect()
        };
        let mut playing = rounds::uncounted(&db)?;
        playing.retain(|round| round.kind == Kind::Round);
        render(&OverviewPage {
            frame: Frame::new(&visit, "Staff"),
            status: store::status(&db)?,
            problems: league.problems(),
            free: show_size(arena_os::free_bytes(&league.path(""))?),
            waiting: with_teams(versions::waiting(&db)?)?,
            newest: with_teams(versions::newest(&db, LISTED_UPLOADS)?)?,
            playing,
            unmatched: unmatched::waiting(&db)?.len(),
        })
    })
    .await
}

#[derive(Deserialize)]
pub struct Pause {
    paused: bool,
}

pub async fn pause(visit: Visit, Form(form): Form<Pause>) -> Result<Redirect> {
    blocking(move || {
        store::set_paused(&*visit.db()?, form.paused)?;
        note(
            &visit,
            if form.paused {
                "paused the games"
            } else {
                "resumed the games"
            },
        )?;
        visit.league().wake();
        Ok(visit.go_to("staff"))
    })
    .await
}

#[derive(Template)]
#[template(path = "staff/rounds.html")]
struct RoundsPage<'a> {
    frame: Frame<'a>,
    rounds: Vec<Round>,
    /// The `before` of the next page.
    older: Option<i64>,
}

#[derive(Deserialize)]
pub struct Older {
    pub before: Option<i64>,
}

pub async fn rounds(visit: Visit, Query(query): Query<Older>) -> Page {
    blocking(move || {
        let before = query.before.unwrap_or(i64::MAX);
        let rounds = rounds::counted(&*visit.db()?, before, LISTED_ROUNDS)?;
        render(&RoundsPage {
            frame: Frame::new(&visit, "Rounds and logs"),
            older: rounds.get(LISTED_ROUNDS as usize - 1).map(|last| last.id),
            rounds,
        })
    })
    .await
}

#[derive(Template)]
#[template(path = "staff/round.html")]
struct RoundPage<'a> {
    frame: Frame<'a>,
    command: String,
    log: String,
    players: Vec<Player>,
    round: Round,
}

pub async fn round(visit: Visit, Path(id): Path<i64>) -> Page {
    blocking(move || {
        let db = visit.db()?;
        let round = rounds::get(&db, id)?;
        let log = visit
            .league()
            .path(&round.folder)
            .join(arena_league::rounds::LOG);
        render(&RoundPage {
            frame: Frame::new(&visit, format!("Round {}", round.id)),
            command: format!(
                "arena run {} --out {}",
                shell_words(&round.arguments),
                round.folder
            ),
            log: fs::read_to_string(log).unwrap_or_default(),
            players: lineup::of_round(&db, round.id)?,
            round,
        })
    })
    .await
}
