//! The pages that anyone may see. They show pseudonyms to everyone, so that the staff can put them
//! on a projector while signed in.

use std::fs;
use std::sync::Arc;

use anyhow::{Result, bail};
use arena_run::Run;
use arena_view::web::{Linked, draw_cup};
use askama::Template;

use crate::page::{Frame, history_plot};
use crate::reply::{BYTES, Reply, TEXT};
use crate::request::Request;
use arena_league::final_run::{self, FinalResult};
use arena_league::lineup::Player;
use arena_league::refusal::Refusal;
use arena_league::settings::show_size;
use arena_league::standings::{Meeting, Standings};
use arena_league::starter::{self, STARTERS};
use arena_league::store;
use arena_league::store::rounds::{self, Kind};

/// The bots along each side of one page of the crosstable.
const CROSSTABLE_SIZE: usize = 50;
/// The plot has a colour for each of this many lines.
const PLOTTED: usize = 8;

#[derive(Template)]
#[template(path = "standings.html")]
struct StandingsPage<'a> {
    frame: Frame<'a>,
    standings: Arc<Standings>,
    is_paused: bool,
    has_final: bool,
}

pub fn standings(request: &Request) -> Result<Reply> {
    let (standings, db) = (request.site.standings.latest(), request.db()?);
    Reply::page(&StandingsPage {
        frame: Frame::new(request, "Standings"),
        standings,
        is_paused: store::status(&db)?.is_paused,
        has_final: !rounds::finished_final(&db)?.is_empty(),
    })
}

#[derive(Template)]
#[template(path = "crosstable.html")]
struct CrosstablePage<'a> {
    frame: Frame<'a>,
    /// Each bot's rank, and its meeting with each of the others.
    rows: Vec<(usize, &'a Player, Vec<Meeting>)>,
    /// The first and last rank of each page.
    pages: Vec<(usize, usize)>,
}

pub fn crosstable(request: &Request) -> Result<Reply> {
    let standings = request.site.standings.latest();
    let count = standings.lines.len();
    let from = request
        .field("from")
        .parse()
        .unwrap_or(1)
        .clamp(1, count + 1);
    let shown = || standings.lines.iter().skip(from - 1).take(CROSSTABLE_SIZE);
    let row = |(rank, (bot, _)): (usize, &(usize, _))| {
        let meetings = shown().map(|(other, _)| standings.meeting(*bot, *other));
        (rank, &standings.players[*bot], meetings.collect())
    };
    let page = |first: usize| (first, count.min(first + CROSSTABLE_SIZE - 1));
    Reply::page(&CrosstablePage {
        frame: Frame::new(request, "Crosstable"),
        rows: (from..).zip(shown()).map(row).collect(),
        pages: (1..=count).step_by(CROSSTABLE_SIZE).map(page).collect(),
    })
}

#[derive(Template)]
#[template(path = "history.html")]
struct HistoryPage<'a> {
    frame: Frame<'a>,
    plot: Option<String>,
    players: &'a [Player],
    chosen: &'a str,
}

pub fn history(request: &Request) -> Result<Reply> {
    let standings = request.site.standings.latest();
    let own = request.caller.team().map_or("", |team| &team.pseudonym);
    let chosen = request.fields.get("team").map_or(own, String::as_str);
    let mut players: Vec<&Player> = standings.ranked().map(|(player, _)| player).collect();
    players.sort_by_key(|player| player.team.pseudonym != chosen);
    players.truncate(PLOTTED);
    Reply::page(&HistoryPage {
        frame: Frame::new(request, "Ratings over time"),
        plot: history_plot(request, &players)?,
        players: &standings.players,
        chosen,
    })
}

#[derive(Template)]
#[template(path = "final.html")]
struct FinalPage<'a> {
    frame: Frame<'a>,
    result: FinalResult,
    /// The bracket or the Swiss table, as HTML.
    cup: Option<String>,
    standings: Arc<Standings>,
}

pub fn final_result(request: &Request) -> Result<Reply> {
    let db = request.db()?;
    let Some(run) = rounds::finished_final(&db)?.into_iter().next() else {
        bail!(Refusal::not_found("the final has not been played yet"));
    };
    let standings = request.site.standings.of_final(request.league(), run.id)?;
    let result = final_run::result(request.league(), &run, &standings)?;
    let cup = (run.kind == Kind::Cup).then(|| cup_html(request, &Run::open(&result.folder)?));
    Reply::page(&FinalPage {
        frame: Frame::new(request, "The final"),
        result,
        cup: cup.transpose()?,
        standings,
    })
}

fn cup_html(request: &Request, run: &Run) -> Result<String> {
    let link = |pseudonym: &str| Linked {
        text: pseudonym.to_owned(),
        link: Some(format!("{}games?team={pseudonym}", request.root)),
    };
    Ok(draw_cup(run, &final_run::cup_rounds(run)?, &link))
}

#[derive(Template)]
#[template(path = "rules.html")]
struct RulesPage<'a> {
    frame: Frame<'a>,
    summary: &'static str,
    seats: usize,
    is_plugin: bool,
    sizes: [String; 2],
    build_time: String,
}

pub fn rules(request: &Request) -> Result<Reply> {
    let (league, frame) = (request.league(), Frame::new(request, "Rules"));
    let uploads = &frame.settings.uploads;
    Reply::page(&RulesPage {
        summary: league.game_summary(),
        seats: league.seats(),
        is_plugin: league.path(&frame.settings.game).is_file(),
        sizes: [uploads.size, uploads.unpacked_size].map(show_size),
        build_time: humantime::format_duration(uploads.build_time).to_string(),
        frame,
    })
}

pub fn check_script(request: &Request) -> Result<Reply> {
    let rules = request.league().settings().rules();
    let script = format!(
        "#!/bin/sh\n# Checks a bot as the league does: sh check.sh BOT\nexec arena check --build {rules} \"$@\"\n"
    );
    Ok(Reply::new(TEXT, script).saved_as("check.sh"))
}

pub fn game_plugin(request: &Request) -> Result<Reply> {
    let league = request.league();
    let plugin = league.path(&league.settings().game);
    if !plugin.is_file() {
        bail!(Refusal::not_found("this game is built into the arena"));
    }
    Ok(Reply::new(BYTES, fs::read(plugin)?).saved_as("game.so"))
}

pub fn starter(request: &Request) -> Result<Reply> {
    let name = request.parameter("file");
    Ok(Reply::new(BYTES, starter::starter(request.league(), name)?).saved_as(name))
}

pub fn static_file(request: &Request) -> Result<Reply> {
    let (style, script) = ("text/css; charset=utf-8", "text/javascript; charset=utf-8");
    let own_style = include_str!("../templates/site.css");
    let reply = match request.parameter("file") {
        "site.css" => Reply::new(style, [arena_view::web::STYLE, own_style].concat()),
        "site.js" => Reply::new(script, include_str!("../templates/site.js")),
        "viewer.js" => Reply::new(script, arena_view::web::VIEWER_SCRIPT),
        _ => bail!(Refusal::not_found("there is no such file")),
    };
    Ok(reply.header("cache-control", "max-age=600".to_owned()))
}
