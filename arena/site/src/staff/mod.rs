//! The staff's pages.

use std::fs;
use std::io::Write;

use anyhow::bail;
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
use arena_league::{class_list, export, files, import, time};
use arena_stats::Standing;
use askama::Template;
use axum::Form;
use axum::extract::{Path, Query};
use axum::response::{Html, Redirect};
use serde::Deserialize;

use crate::download::Download;
use crate::error::{Result, blocking};
use crate::page::{Frame, Page, render};
use crate::route::Access::Staff;
use crate::route::{Route, file, form, get};
use crate::sent_file::SentFile;
use crate::team::{back_to, marked_standings};
use crate::visit::Visit;

const LISTED_UPLOADS: i64 = 20;
const LISTED_ROUNDS: i64 = 100;

/// The staff's part of the table of routes.
#[rustfmt::skip]
pub fn routes() -> Vec<Route> {
    vec![
        get("/staff", Staff, overview),
        form("/staff/pause", Staff, pause),
        form("/staff/final", Staff, start_final),
        get("/staff/teams", Staff, teams),
        form("/staff/teams", Staff, add_team),
        file("/staff/class-list", Staff, add_class).up_to(|_| class_list::MAX_BYTES),
        file("/staff/import", Staff, import_export).up_to(|_| import::MAX_BYTES),
        get("/staff/marks", Staff, marks).slow(true),
        get("/staff/rounds", Staff, rounds),
        get("/staff/rounds/{round}", Staff, round),
        get("/staff/csv/{file}", Staff, csv).slow(true),
        form("/teams/{team}/withdraw", Staff, withdraw_team),
        form("/teams/{team}/extension", Staff, extend),
        form("/teams/{team}/token", Staff, replace_token),
        form("/uploads/{upload}/withdraw", Staff, withdraw_upload),
    ]
}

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
    open_until: Option<i64>,
    has_final: bool,
}

pub async fn overview(visit: Visit) -> Page {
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
            free: show_size(files::free_bytes(&league.path(""))?),
            waiting: with_teams(versions::waiting(&db)?)?,
            newest: with_teams(versions::newest(&db, LISTED_UPLOADS)?)?,
            playing,
            open_until: open_until(&db, &league.settings())?,
            has_final: !rounds::finished_final(&db)?.is_empty(),
        })
    })
    .await
}

fn back_to_overview(visit: &Visit) -> anyhow::Result<Redirect> {
    visit.league().wake();
    Ok(visit.go_to("staff"))
}

#[derive(Deserialize)]
pub struct Pause {
    paused: bool,
}

pub async fn pause(visit: Visit, Form(form): Form<Pause>) -> Result<Redirect> {
    blocking(move || {
        store::set_paused(&*visit.db()?, form.paused)?;
        back_to_overview(&visit)
    })
    .await
}

#[derive(Deserialize)]
pub struct StartFinal {
    #[serde(default)]
    early: bool,
}

pub async fn start_final(visit: Visit, Form(form): Form<StartFinal>) -> Result<Redirect> {
    blocking(move || {
        visit.league().reload_settings();
        let (db, settings) = (visit.db()?, visit.league().settings());
        if let Some(time) = open_until(&db, &settings)?.filter(|_| !form.early) {
            let time = settings.show_time(time);
            bail!(Refusal::conflict(format!("teams can upload until {time}")));
        }
        store::set_final_wanted(&db, true)?;
        back_to_overview(&visit)
    })
    .await
}

struct TeamRow<'a> {
    team: Team,
    playing: Option<Version>,
    standing: Option<(usize, &'a Standing)>,
}

#[derive(Template)]
#[template(path = "staff/teams.html")]
struct TeamsPage<'a> {
    frame: Frame<'a>,
    rows: Vec<TeamRow<'a>>,
}

pub async fn teams(visit: Visit) -> Page {
    blocking(move || {
        let (db, standings) = (visit.db()?, visit.site().standings.latest());
        let frame = Frame::new(&visit, "Teams");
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
        render(&TeamsPage { frame, rows })
    })
    .await
}

#[derive(Template)]
#[template(path = "staff/tokens.html")]
struct TokensPage<'a> {
    frame: Frame<'a>,
    teams: &'a [AddedTeam],
    /// The same as CSV, for a `data:` link, since the tokens are kept nowhere.
    csv: String,
}

fn show_tokens(visit: &Visit, teams: &[AddedTeam]) -> anyhow::Result<Html<String>> {
    let mut csv = Vec::new();
    AddedTeam::write_csv(teams, &mut csv)?;
    let csv: String = form_urlencoded::byte_serialize(&csv).collect();
    render(&TokensPage {
        frame: Frame::new(visit, "Tokens"),
        teams,
        csv: csv.replace('+', "%20"),
    })
}

#[derive(Deserialize)]
pub struct NewTeam {
    name: String,
}

pub async fn add_team(visit: Visit, Form(form): Form<NewTeam>) -> Page {
    blocking(move || {
        let listed = [ListedTeam::named(form.name.trim())];
        show_tokens(&visit, &add_teams(visit.league(), &listed)?)
    })
    .await
}

pub async fn add_class(visit: Visit, file: SentFile) -> Page {
    blocking(move || {
        let listed = read_class_list(&fs::read(file.path())?);
        let unusable =
            |error| Refusal::unusable(format!("the class list cannot be used: {error:#}"));
        show_tokens(
            &visit,
            &add_teams(visit.league(), &listed.map_err(unusable)?)?,
        )
    })
    .await
}

pub async fn replace_token(visit: Visit, Path(team): Path<String>) -> Page {
    blocking(move || {
        let team = visit.team(&team)?;
        let token = teams::replace_token(&*visit.db()?, Some(team.id))?;
        show_tokens(&visit, &[AddedTeam::new(&team, Some(token))])
    })
    .await
}

#[derive(Template)]
#[template(path = "staff/import.html")]
struct ImportPage<'a> {
    frame: Frame<'a>,
    results: Vec<Imported>,
}

pub async fn import_export(visit: Visit, file: SentFile) -> Page {
    blocking(move || {
        let sent = &file.path();
        let export = sent.with_file_name("export.zip");
        fs::rename(sent, &export)?;
        render(&ImportPage {
            results: import::import(visit.league(), &export)?,
            frame: Frame::new(&visit, "Imported"),
        })
    })
    .await
}

#[derive(Template)]
#[template(path = "staff/marks.html")]
struct MarksPage<'a> {
    frame: Frame<'a>,
    marks: Marks,
}

fn all_marks(visit: &Visit) -> anyhow::Result<Marks> {
    visit.league().reload_settings();
    visit.site().standings.refresh(visit.league())?;
    let (standings, is_final) = marked_standings(visit)?;
    Marks::new(
        &*visit.db()?,
        &visit.league().settings(),
        &standings,
        is_final,
    )
}

pub async fn marks(visit: Visit) -> Page {
    blocking(move || {
        render(&MarksPage {
            marks: all_marks(&visit)?,
            frame: Frame::new(&visit, "Marks"),
        })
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
    before: Option<i64>,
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

#[derive(Deserialize)]
pub struct Withdrawal {
    withdrawn: bool,
}

pub async fn withdraw_team(
    visit: Visit,
    Path(team): Path<String>,
    Form(form): Form<Withdrawal>,
) -> Result<Redirect> {
    blocking(move || {
        let team = visit.team(&team)?;
        teams::set_withdrawn(&*visit.db()?, team.id, form.withdrawn)?;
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
        back_to(&visit, &teams::get(&db, version.team)?)
    })
    .await
}

pub async fn csv(visit: Visit, Path(name): Path<String>) -> Result<Download> {
    let write: fn(&Visit, &mut dyn Write) -> anyhow::Result<()> = match &*name {
        "marks.csv" => {
            let marks = blocking({
                let visit = visit.clone();
                move || all_marks(&visit)
            })
            .await?;
            return Ok(Download::streamed(visit, &name, move |_, out| {
                marks.write_csv(out)
            }));
        }
        "standings.csv" => |visit, out| export::standings(&visit.site().standings.latest(), out),
        "uploads.csv" => |visit, out| export::uploads(visit.league(), out),
        "games.csv" => |visit, out| export::games(visit.league(), out),
        _ => return Err(Refusal::not_found("there is no such file").into()),
    };
    Ok(Download::streamed(visit, &name, write))
}

/// What the staff's pages keep between requests.
#[derive(Default)]
pub struct Memory {}
