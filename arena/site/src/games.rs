//! Lists of games, and the page that steps through one. Only games that were counted are shown:
//! their round is over, and no other has its seed.

use std::sync::Arc;
use std::{fs, io};

use anyhow::bail;
use arena_league::lineup::{self, Player};
use arena_league::refusal::Refusal;
use arena_league::store::Connection;
use arena_league::store::matches::{self, Match, Outcome};
use arena_league::store::rounds::{self, Round};
use arena_league::store::teams::Team;
use arena_league::store::versions;
use arena_league::time;
use arena_run::Run;
use arena_view::web::{Shown, Viewer, game_viewer};
use askama::Template;
use axum::extract::{Path, Query};
use axum::response::IntoResponse;
use serde::Deserialize;

use crate::error::{Result, blocking};
use crate::page::{Frame, JSON, Page, render};
use crate::visit::Visit;

const LISTED_MATCHES: i64 = 40;
const LISTED_LOSSES: usize = 20;
const SHOWN_LOG_LINES: usize = 200;

/// A line in a list of games.
pub struct GameLink {
    pub round: i64,
    pub id: i64,
    /// Such as `amber-otter beat simple`.
    pub words: String,
}

fn link(db: &Connection, found: &Match, (id, outcome): (i64, Outcome)) -> anyhow::Result<GameLink> {
    let (mut winners, mut losers) = (Vec::new(), Vec::new());
    for (place, &version) in found.versions.iter().enumerate() {
        let name = lineup::player(db, version)?.team.pseudonym;
        if outcome.score(place) > 0.0 {
            winners.push(name);
        } else {
            losers.push(name);
        }
    }
    let (winners, losers) = (winners.join(" and "), losers.join(" and "));
    let words = match (&*losers, outcome.at_fault) {
        ("", _) => format!("{winners} drew"),
        (_, 0) => format!("{winners} beat {losers}"),
        _ => format!("{losers} forfeited to {winners}"),
    };
    let round = found.round;
    Ok(GameLink { round, id, words })
}

/// A version's latest forfeits, or else its latest other losses, a few from each match.
pub fn losses(db: &Connection, version: i64, forfeits: bool) -> anyhow::Result<Vec<GameLink>> {
    let found = matches::of_version(db, version, forfeits, 10 * LISTED_MATCHES)?;
    let from_each = (LISTED_LOSSES / found.len().max(1)).max(2);
    let mut links = Vec::new();
    for found in found {
        let place = found.versions.partition_point(|&other| other < version);
        let is_wanted = |(_, outcome): &(i64, Outcome)| {
            outcome.score(place) == 0.0 && outcome.is_forfeit_by(place) == forfeits
        };
        let room = from_each.min(LISTED_LOSSES - links.len());
        for game in found.games().filter(is_wanted).take(room) {
            links.push(link(db, &found, game)?);
        }
    }
    Ok(links)
}

#[derive(Template)]
#[template(path = "games.html")]
struct ListPage<'a> {
    frame: Frame<'a>,
    games: Vec<GameLink>,
}

#[derive(Deserialize)]
pub struct OfTeam {
    pub team: Option<String>,
}

pub async fn list(visit: Visit, Query(query): Query<OfTeam>) -> Page {
    blocking(move || {
        let db = visit.db()?;
        let (title, found) = match query.team.as_deref().unwrap_or_default() {
            "" => ("Games".to_owned(), matches::newest(&db, LISTED_MATCHES)?),
            pseudonym => {
                let team = visit.team_or_staff_bot(pseudonym)?;
                let mut found = Vec::new();
                for version in versions::of_team(&db, team.id)? {
                    let room = LISTED_MATCHES - found.len() as i64;
                    found.extend(matches::of_version(&db, version.id, false, room)?);
                }
                (format!("Games of {pseudonym}"), found)
            }
        };
        let first_games = found.iter().filter_map(|m| Some((m, m.games().next()?)));
        let games = first_games.map(|(found, game)| link(&db, found, game));
        render(&ListPage {
            frame: Frame::new(&visit, title),
            games: games.collect::<anyhow::Result<_>>()?,
        })
    })
    .await
}

/// A game that was counted, for the viewer.
fn viewer(visit: &Visit, (round, game): (i64, i64), shown: Shown) -> anyhow::Result<Arc<Viewer>> {
    let folder = visit
        .league()
        .path(rounds::get(&*visit.db()?, round)?.folder);
    if !folder.exists() {
        bail!(Refusal::not_found(
            "the moves of this round are no longer kept"
        ));
    }
    let make = || game_viewer(&Run::open(&folder)?, game as u64, shown).map(Arc::new);
    visit
        .app
        .viewers
        .get_or_insert_with(&(round, game, shown), make)
}

/// One of the latest games, for the projector. Another comes each second.
pub async fn any(visit: Visit) -> Result<impl IntoResponse> {
    blocking(move || {
        let (found, now) = (
            matches::newest(&*visit.db()?, LISTED_MATCHES)?,
            time::now() as usize,
        );
        let found = found.get(now % found.len().max(1));
        let played = |found: &Match| {
            let games = found.games().filter(|(_, outcome)| outcome.at_fault == 0);
            let games: Vec<_> = games.collect();
            Some((found.round, games.get(now % games.len().max(1))?.0))
        };
        let json = match found.and_then(played) {
            Some(game) => viewer(&visit, game, Shown::default())?.json.clone(),
            None => "null".to_owned(),
        };
        Ok((JSON, json))
    })
    .await
}

/// A bot in a game, whose team the caller may see.
struct Own {
    player: Player,
    has_lost: bool,
    /// The end of what it printed in the round.
    log: String,
}

#[derive(Template)]
#[template(path = "game.html")]
struct GamePage<'a> {
    frame: Frame<'a>,
    round: i64,
    viewer: String,
    is_reviewed: bool,
    own: Vec<Own>,
}

pub async fn watch(visit: Visit, Path((round, game)): Path<(i64, i64)>) -> Page {
    blocking(move || {
        let (db, caller) = (visit.db()?, &visit.caller);
        let Some(found) = matches::with_game(&db, round, game)? else {
            bail!(Refusal::not_found("there is no such game"));
        };
        let outcome = found.outcomes[(game - found.first_game) as usize];
        let (mut own, mut shown) = (Vec::new(), Shown::default());
        shown.review = caller.is_staff() || visit.league().settings().students.review;
        for (place, &version) in found.versions.iter().enumerate() {
            let player = lineup::player(&db, version)?;
            if caller.may_see(player.team.id) {
                shown.fault |= outcome.is_forfeit_by(place);
                let log = round_log(&visit, &player.team, &rounds::get(&db, round)?)?;
                let start = log
                    .rmatch_indices('\n')
                    .nth(SHOWN_LOG_LINES)
                    .map_or(0, |(at, _)| at + 1);
                own.push(Own {
                    player,
                    has_lost: outcome.score(place) == 0.0,
                    log: log[start..].to_owned(),
                });
            }
        }
        drop(db);
        let viewer = viewer(&visit, (round, game), shown)?.render()?;
        render(&GamePage {
            frame: Frame::new(&visit, format!("Round {round}, game {game}")),
            round,
            viewer: visit.league().without_path(&viewer),
            is_reviewed: shown.review,
            own,
        })
    })
    .await
}

/// What a team's bot printed in a round.
pub fn round_log(visit: &Visit, team: &Team, round: &Round) -> anyhow::Result<String> {
    // A bot can print its deals, and others are still to play those.
    if round.games.is_none() {
        bail!(Refusal::not_found("this round is still being played"));
    }
    let path = format!("{}/logs/{}.log", round.folder, team.pseudonym);
    match fs::read(visit.league().path(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        read => Ok(visit
            .league()
            .without_path(&String::from_utf8_lossy(&read?))),
    }
}
