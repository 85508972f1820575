//! One upload: its receipt, its verdict and its results.

use anyhow::bail;
use arena_league::lineup::{self, Player};
use arena_league::receive::ensure_open;
use arena_league::refusal::Refusal;
use arena_league::standings::Meeting;
use arena_league::store::rounds::{self, Round};
use arena_league::store::teams::{self, Team};
use arena_league::store::versions::{self, State, Version};
use arena_league::store::{Db, hand_ins};
use arena_league::students::improvement::{self, Improvement};
use arena_league::time;
use askama::Template;
use axum::extract::Path;
use axum::response::Redirect;

use crate::download::Download;
use crate::error::{Result, blocking};
use crate::games::{GameLink, losses};
use crate::page::{Frame, Page, render};
use crate::team::back_to;
use crate::visit::Visit;

const LISTED_ROUNDS: i64 = 20;

#[derive(Template)]
#[template(path = "upload.html")]
struct UploadPage<'a> {
    frame: Frame<'a>,
    team: Team,
    version: Version,
    is_playing: bool,
    may_choose: bool,
    /// The uploads that have waited longer.
    ahead: usize,
    log: Option<String>,
    /// While it plays, its results against each of the others.
    meetings: Vec<(&'a Player, Meeting)>,
    forfeits: Vec<GameLink>,
    losses: Vec<GameLink>,
    rounds: Vec<Round>,
    comparison: Option<Comparison>,
}

/// How a version fares beside the one before it.
enum Comparison {
    Known(Improvement),
    /// This many comparisons are to be played before it.
    Waiting(usize),
}

/// A version is compared once somebody looks at it.
fn comparison(visit: &Visit, db: &Db, version: &Version) -> anyhow::Result<Option<Comparison>> {
    if let Some(known) = improvement::stored(visit.league(), db, version.id)? {
        return Ok(Some(Comparison::Known(known)));
    }
    let want = |_| Comparison::Waiting(visit.app.comparisons.want(visit.league(), version));
    Ok(improvement::previous(db, version)?.map(want))
}

/// A refusal unless the caller may make this version the one that plays.
fn ensure_choosable(visit: &Visit, team: &Team, version: &Version) -> anyhow::Result<()> {
    let settings = visit.league().settings();
    if !version.can_play() {
        bail!(Refusal::conflict(
            "only a version that was accepted, and is not withdrawn, can play",
        ));
    }
    let deadline = settings.deadline_with(team.extension);
    if team.is_withdrawn || !hand_ins::can_be_chosen(&*visit.db()?, team.id, version.id, deadline)?
    {
        ensure_open(&settings, team, version.received)?;
    }
    if !visit.caller.is_staff() {
        ensure_open(&settings, team, time::now())?;
    }
    Ok(())
}

pub async fn page(visit: Visit, Path(id): Path<i64>) -> Page {
    blocking(move || {
        let (version, db) = (visit.version(id)?, visit.db()?);
        let (team, standings) = (
            teams::get(&db, version.team)?,
            visit.site().standings.latest(),
        );
        let playing = lineup::playing(&db, &visit.league().settings(), &team)?;
        let own = standings
            .players
            .iter()
            .position(|p| p.version.id == version.id);
        let meeting = |(other, _): &(usize, _)| {
            let meeting = standings.meeting(own?, *other);
            (meeting.games > 0).then(|| (&standings.players[*other], meeting))
        };
        let waiting = versions::waiting(&db)?;
        render(&UploadPage {
            frame: Frame::new(&visit, format!("{}, version {}", team.name, version.number)),
            is_playing: playing.is_some_and(|playing| playing.id == version.id),
            may_choose: ensure_choosable(&visit, &team, &version).is_ok(),
            ahead: waiting.iter().filter(|other| other.id < version.id).count(),
            log: versions::check_log(&db, version.id)?,
            meetings: standings.lines.iter().filter_map(meeting).collect(),
            forfeits: losses(&db, version.id, true)?,
            losses: losses(&db, version.id, false)?,
            rounds: rounds::of_version(&db, version.id, LISTED_ROUNDS)?,
            comparison: comparison(&visit, &db, &version)?,
            team,
            version,
        })
    })
    .await
}

pub async fn file(visit: Visit, Path(id): Path<i64>) -> Result<Download> {
    blocking(move || {
        let version = visit.version(id)?;
        if version.file_name.is_empty() {
            bail!(Refusal::not_found("this bot was not uploaded as a file"));
        }
        Download::of_upload(visit, &version.file_name, &version.hash)
    })
    .await
}

pub async fn choose(visit: Visit, Path(id): Path<i64>) -> Result<Redirect> {
    blocking(move || {
        visit.league().reload_settings();
        let (version, db) = (visit.version(id)?, visit.db()?);
        let team = teams::get(&db, version.team)?;
        ensure_choosable(&visit, &team, &version)?;
        hand_ins::choose(&db, version.id)?;
        crate::staff::note(
            &visit,
            &format!("chose version {} of {}", version.number, team.name),
        )?;
        back_to(&visit, &team)
    })
    .await
}
