//! The routes for programs. `docs/json/league.md` describes their fields.

use anyhow::Context;
use arena_league::standings::Standings;
use arena_league::store::versions::{self, Version};
use arena_league::time;
use axum::Json;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde::Serialize;
use serde_json::{Value, json};

use crate::error::{Result, blocking};
use crate::page::JSON;
use crate::sent_file::SentFile;
use crate::team::receive_sent_file;
use crate::visit::{Caller, Visit};

#[derive(Serialize)]
struct Line<'a> {
    rank: usize,
    team: &'a str,
    pseudonym: &'a str,
    staff: bool,
    games: u64,
    forfeits: u64,
    score: f64,
    score_low: f64,
    score_high: f64,
    elo: f64,
    elo_low: f64,
    elo_high: f64,
}

#[derive(Serialize)]
struct Table<'a> {
    games: u64,
    standings: Vec<Line<'a>>,
}

pub async fn standings(visit: Visit) -> Result<impl IntoResponse> {
    blocking(move || {
        let standings = visit.site().standings.latest();
        let write = || standings_json(&standings, &visit.caller);
        let json = match visit.caller {
            Caller::Public => standings.public_json.get_or_init(write).clone(),
            _ => write(),
        };
        Ok((JSON, json))
    })
    .await
}

fn standings_json(standings: &Standings, caller: &Caller) -> Vec<u8> {
    let lines = (1..).zip(standings.ranked()).map(|(rank, (player, line))| {
        let team = &player.team;
        let may_see = caller.may_see(team.id);
        Line {
            rank,
            team: if may_see { &team.name } else { &team.pseudonym },
            pseudonym: &team.pseudonym,
            staff: team.is_staff_bot,
            games: line.games,
            forfeits: line.faults,
            score: line.score.value,
            score_low: line.score.low,
            score_high: line.score.high,
            elo: line.elo.value,
            elo_low: line.elo.low,
            elo_high: line.elo.high,
        }
    });
    let table = Table {
        games: standings.games,
        standings: lines.collect(),
    };
    serde_json::to_vec(&table).expect("the table is plain data")
}

fn describe(version: &Version) -> Value {
    json!({
        "id": version.id,
        "version": version.number,
        "hash": version.hash,
        "received": time::rfc_3339(version.received),
        "state": version.state.name(),
        "reason": version.reason,
    })
}

pub async fn upload(visit: Visit, file: SentFile) -> Result<impl IntoResponse> {
    blocking(move || {
        let team = visit.caller.team().context("only a team has access")?;
        let version = receive_sent_file(&visit, team, &file)?;
        let location = format!("uploads/{}", version.id);
        Ok((
            StatusCode::ACCEPTED,
            [("location", location)],
            Json(describe(&version)),
        ))
    })
    .await
}

pub async fn verdict(visit: Visit, Path(id): Path<i64>) -> Result<Json<Value>> {
    blocking(move || {
        let version = visit.version(id)?;
        let mut answer = describe(&version);
        answer["log"] = versions::check_log(&*visit.db()?, version.id)?.into();
        Ok(Json(answer))
    })
    .await
}
