//! The staff's pages.

use std::fs;
use std::io::Write;

use anyhow::{Result, bail};
use arena_stats::Standing;
use askama::Template;

use crate::page::Frame;
use crate::reply::Reply;
use crate::request::Request;
use crate::team::marked_standings;
use arena_league::class_list::{ListedTeam, read_class_list};
use arena_league::final_run::open_until;
use arena_league::import::Imported;
use arena_league::lineup::{self, Player};
use arena_league::marks::Marks;
use arena_league::refusal::Refusal;
use arena_league::roster::{AddedTeam, add_teams};
use arena_league::settings::{shell_words, show_size};
use arena_league::store::rounds::{self, Kind, Round};
use arena_league::store::teams::{self, Team};
use arena_league::store::versions::{self, Version};
use arena_league::store::{self, Status};
use arena_league::{export, files};

const LISTED_UPLOADS: i64 = 20;
const LISTED_ROUNDS: i64 = 100;

#[derive(Template)]
#[template(path = "staff.html")]
struct OverviewPage<'a> {
    frame: Frame<'a>,
    status: Status,
    problems: Vec<(i64, String)>,
    free: String,
    waiting: Vec<Player>,
    newest: Vec<Player>,
    playing: Vec<Round>,
    open_until: Option<i64>,
    has_final: bool,
}

pub fn overview(request: &Request) -> Result<Reply> {
    let (league, db) = (request.league(), request.db()?);
    let with_teams = |versions: Vec<Version>| -> Result<Vec<Player>> {
        versions.iter().map(|v| lineup::player(&db, v.id)).collect()
    };
    let mut playing = rounds::uncounted(&db)?;
    playing.retain(|round| round.kind == Kind::Round);
    Reply::page(&OverviewPage {
        frame: Frame::new(request, "Staff"),
        status: store::status(&db)?,
        problems: league.problems(),
        free: show_size(files::free_bytes(&league.path(""))?),
        waiting: with_teams(versions::waiting(&db)?)?,
        newest: with_teams(versions::newest(&db, LISTED_UPLOADS)?)?,
        playing,
        open_until: open_until(&db, &league.settings())?,
        has_final: !rounds::finished_final(&db)?.is_empty(),
    })
}

fn back_to_overview(request: &Request) -> Result<Reply> {
    request.league().wake();
    Ok(Reply::redirect(format!("{}staff", request.root)))
}

pub fn pause(request: &Request) -> Result<Reply> {
    store::set_paused(&*request.db()?, request.switch("paused")?)?;
    back_to_overview(request)
}

pub fn start_final(request: &Request) -> Result<Reply> {
    request.league().reload_settings();
    let (db, settings) = (request.db()?, request.league().settings());
    if let Some(time) = open_until(&db, &settings)?.filter(|_| request.field("early") != "true") {
        let time = settings.show_time(time);
        bail!(Refusal::conflict(format!("teams can upload until {time}")));
    }
    store::set_final_wanted(&db, true)?;
    back_to_overview(request)
}

struct TeamRow<'a> {
    team: Team,
    playing: Option<Version>,
    standing: Option<(usize, &'a Standing)>,
}

#[derive(Template)]
#[template(path = "teams.html")]
struct TeamsPage<'a> {
    frame: Frame<'a>,
    rows: Vec<TeamRow<'a>>,
}

pub fn teams(request: &Request) -> Result<Reply> {
    let (db, standings) = (request.db()?, request.site.standings.latest());
    let frame = Frame::new(request, "Teams");
    let mut rows = Vec::new();
    for team in teams::list(&db)? {
        let mut ranked = (1..).zip(standings.ranked());
        let standing = ranked.find(|(_, (player, _))| player.team.id == team.id);
        rows.push(TeamRow {
            playing: lineup::playing(&db, &frame.settings, &team)?,
            standing: standing.map(|(rank, (_, line))| (rank, line)),
            team,
        });
    }
    Reply::page(&TeamsPage { frame, rows })
}

#[derive(Template)]
#[template(path = "tokens.html")]
struct TokensPage<'a> {
    frame: Frame<'a>,
    teams: &'a [AddedTeam],
    /// The same as CSV, for a `data:` link, since the tokens are kept nowhere.
    csv: String,
}

fn show_tokens(request: &Request, teams: &[AddedTeam]) -> Result<Reply> {
    let mut csv = Vec::new();
    AddedTeam::write_csv(teams, &mut csv)?;
    let csv: String = form_urlencoded::byte_serialize(&csv).collect();
    Reply::page(&TokensPage {
        frame: Frame::new(request, "Tokens"),
        teams,
        csv: csv.replace('+', "%20"),
    })
}

pub fn add_team(request: &Request) -> Result<Reply> {
    let listed = [ListedTeam::named(request.field("name"))];
    show_tokens(request, &add_teams(request.league(), &listed)?)
}

pub fn add_class(request: &Request) -> Result<Reply> {
    let listed = read_class_list(&fs::read(&request.sent_file()?.path)?);
    let unusable = |error| Refusal::unusable(format!("the class list cannot be used: {error:#}"));
    show_tokens(
        request,
        &add_teams(request.league(), &listed.map_err(unusable)?)?,
    )
}

pub fn replace_token(request: &Request) -> Result<Reply> {
    let team = request.team()?;
    let token = teams::replace_token(&*request.db()?, Some(team.id))?;
    show_tokens(request, &[AddedTeam::new(&team, Some(token))])
}

#[derive(Template)]
#[template(path = "import.html")]
struct ImportPage<'a> {
    frame: Frame<'a>,
    results: Vec<Imported>,
}

pub fn import(request: &Request) -> Result<Reply> {
    let sent = &request.sent_file()?.path;
    let export = sent.with_file_name("export.zip");
    fs::rename(sent, &export)?;
    Reply::page(&ImportPage {
        results: arena_league::import::import(request.league(), &export)?,
        frame: Frame::new(request, "Imported"),
    })
}

#[derive(Template)]
#[template(path = "marks.html")]
struct MarksPage<'a> {
    frame: Frame<'a>,
    marks: Marks,
}

fn all_marks(request: &Request) -> Result<Marks> {
    request.league().reload_settings();
    request.site.standings.refresh(request.league())?;
    let (standings, is_final) = marked_standings(request)?;
    Marks::new(
        &*request.db()?,
        &request.league().settings(),
        &standings,
        is_final,
    )
}

pub fn marks(request: &Request) -> Result<Reply> {
    Reply::page(&MarksPage {
        marks: all_marks(request)?,
        frame: Frame::new(request, "Marks"),
    })
}

#[derive(Template)]
#[template(path = "rounds.html")]
struct RoundsPage<'a> {
    frame: Frame<'a>,
    rounds: Vec<Round>,
    /// The `before` of the next page.
    older: Option<i64>,
}

pub fn rounds(request: &Request) -> Result<Reply> {
    let before = request.field("before").parse().unwrap_or(i64::MAX);
    let rounds = rounds::counted(&*request.db()?, before, LISTED_ROUNDS)?;
    Reply::page(&RoundsPage {
        frame: Frame::new(request, "Rounds and logs"),
        older: rounds.get(LISTED_ROUNDS as usize - 1).map(|last| last.id),
        rounds,
    })
}

#[derive(Template)]
#[template(path = "round.html")]
struct RoundPage<'a> {
    frame: Frame<'a>,
    command: String,
    log: String,
    players: Vec<Player>,
    round: Round,
}

pub fn round(request: &Request) -> Result<Reply> {
    let db = request.db()?;
    let round = rounds::get(&db, request.number("round")?)?;
    let log = request
        .league()
        .path(&round.folder)
        .join(arena_league::rounds::LOG);
    Reply::page(&RoundPage {
        frame: Frame::new(request, format!("Round {}", round.id)),
        command: format!(
            "arena run {} --out {}",
            shell_words(&round.arguments),
            round.folder
        ),
        log: fs::read_to_string(log).unwrap_or_default(),
        players: lineup::of_round(&db, round.id)?,
        round,
    })
}

pub fn csv(request: &Request) -> Result<Reply> {
    type Writer = Box<dyn FnOnce(&mut dyn Write) -> Result<()> + Send>;
    let (site, name) = (request.site.clone(), request.parameter("file"));
    let write: Writer = match name {
        "marks.csv" => {
            let marks = all_marks(request)?;
            Box::new(move |out| marks.write_csv(out))
        }
        "standings.csv" => Box::new(move |out| export::standings(&site.standings.latest(), out)),
        "uploads.csv" => Box::new(move |out| export::uploads(&site.league, out)),
        "games.csv" => Box::new(move |out| export::games(&site.league, out)),
        _ => bail!(Refusal::not_found("there is no such file")),
    };
    Ok(Reply::streamed("text/csv; charset=utf-8", write).saved_as(name))
}
