//! One upload: its receipt, its verdict and its results.

use std::fs::File;
use std::io;

use anyhow::{Result, bail};
use askama::Template;

use crate::games::{GameLink, losses};
use crate::page::Frame;
use crate::reply::{BYTES, Reply};
use crate::request::Request;
use crate::team::back_to;
use arena_league::league::UPLOADS;
use arena_league::lineup::{self, Player};
use arena_league::receive::ensure_open;
use arena_league::refusal::Refusal;
use arena_league::standings::Meeting;
use arena_league::store::rounds::{self, Round};
use arena_league::store::teams::{self, Team};
use arena_league::store::versions::{self, State, Version};
use arena_league::time;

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
}

/// A refusal unless the caller may make this version the one that plays.
fn ensure_choosable(request: &Request, team: &Team, version: &Version) -> Result<(), Refusal> {
    let settings = request.league().settings();
    if !version.can_play() {
        return Err(Refusal::conflict(
            "only a version that was accepted, and is not withdrawn, can play",
        ));
    }
    if !version.is_by_staff {
        ensure_open(&settings, team, version.received)?;
    }
    if !request.caller.is_staff() {
        ensure_open(&settings, team, time::now())?;
    }
    Ok(())
}

pub fn page(request: &Request) -> Result<Reply> {
    let (version, db) = (request.version()?, request.db()?);
    let (team, standings) = (
        teams::get(&db, version.team)?,
        request.site.standings.latest(),
    );
    let playing = lineup::playing(&db, &request.league().settings(), &team)?;
    let own = standings
        .players
        .iter()
        .position(|p| p.version.id == version.id);
    let meeting = |(other, _): &(usize, _)| {
        let meeting = standings.meeting(own?, *other);
        (meeting.games > 0).then(|| (&standings.players[*other], meeting))
    };
    let waiting = versions::waiting(&db)?;
    Reply::page(&UploadPage {
        frame: Frame::new(
            request,
            format!("{}, version {}", team.name, version.number),
        ),
        is_playing: playing.is_some_and(|playing| playing.id == version.id),
        may_choose: ensure_choosable(request, &team, &version).is_ok(),
        ahead: waiting.iter().filter(|other| other.id < version.id).count(),
        log: versions::check_log(&db, version.id)?,
        meetings: standings.lines.iter().filter_map(meeting).collect(),
        forfeits: losses(&db, version.id, true)?,
        losses: losses(&db, version.id, false)?,
        rounds: rounds::of_version(&db, version.id, LISTED_ROUNDS)?,
        team,
        version,
    })
}

pub fn file(request: &Request) -> Result<Reply> {
    let version = request.version()?;
    if version.file_name.is_empty() {
        bail!(Refusal::not_found("this bot was not uploaded as a file"));
    }
    let mut file = File::open(request.league().path(UPLOADS).join(&version.hash))?;
    let reply = Reply::streamed(BYTES, move |out| Ok(io::copy(&mut file, out).map(drop)?));
    Ok(reply.saved_as(&version.file_name))
}

pub fn choose(request: &Request) -> Result<Reply> {
    request.league().reload_settings();
    let (version, db) = (request.version()?, request.db()?);
    let team = teams::get(&db, version.team)?;
    ensure_choosable(request, &team, &version)?;
    teams::set_chosen(&db, team.id, Some(version.id))?;
    back_to(request, &team)
}

pub fn withdraw(request: &Request) -> Result<Reply> {
    let (version, db) = (request.version()?, request.db()?);
    versions::set_withdrawn(&db, version.id, request.switch("withdrawn")?)?;
    back_to(request, &teams::get(&db, version.team)?)
}
