//! A team's own page, and what is done there.

use arena_league::marks::TeamMarks;
use arena_league::receive::{Upload, ensure_open, receive};
use arena_league::store::rounds;
use arena_league::store::teams::Team;
use arena_league::store::versions::{self, Version};
use arena_league::students::improvement::{self, Improvement};
use arena_league::students::opponents::{self, Opponent};
use arena_league::units::show_size;
use arena_league::{lineup, time};
use arena_stats::Standing;
use arena_view::web::Viewer;
use askama::Template;
use axum::Json;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect};

use crate::error::{Result, blocking};
use crate::games::{GameLink, losses, round_log};
use crate::page::{Frame, Page, history_plot, render};
use crate::sent_file::SentFile;
use crate::visit::Visit;

#[derive(Template)]
#[template(path = "team.html")]
struct TeamPage<'a> {
    frame: Frame<'a>,
    team: &'a Team,
    deadline: Option<i64>,
    /// Why it cannot upload.
    closed: Option<String>,
    size_limit: String,
    uploads_left: usize,
    playing: Option<Version>,
    /// Why its bot sits out.
    trouble: Option<String>,
    /// Its rank and its line, and the number of lines.
    standing: Option<(usize, &'a Standing, usize)>,
    marks: TeamMarks,
    is_final: bool,
    /// Each with how it fared beside the one before, if that is known.
    versions: Vec<(Version, Option<Improvement>)>,
    opponents: Vec<Opponent>,
    forfeits: Vec<GameLink>,
    losses: Vec<GameLink>,
    plot: Option<String>,
}

impl TeamPage<'_> {
    fn has_older(&self, version: &Version) -> bool {
        let mut all = self.versions.iter().map(|(other, _)| other);
        version.can_play() && all.any(|other| other.can_play() && other.number < version.number)
    }

    fn is_playing(&self, version: &Version) -> bool {
        self.playing.as_ref().is_some_and(|v| v.id == version.id)
    }
}

fn marks(visit: &Visit, team: Team) -> anyhow::Result<(TeamMarks, bool)> {
    let (standings, is_final) = visit.site().standings.marked(visit.league())?;
    let settings = visit.league().settings();
    let marks = TeamMarks::new(&*visit.db()?, &settings, &standings, team)?;
    Ok((marks, is_final))
}

pub async fn page(visit: Visit, Path(team): Path<String>) -> Page {
    blocking(move || {
        let (team, db) = (visit.team(&team)?, visit.db()?);
        let (settings, standings) = (visit.league().settings(), visit.site().standings.latest());
        let playing = lineup::playing(&db, &settings, &team)?;
        let id = playing.as_ref().map(|version| version.id);
        let lost = |forfeits| id.map_or(Ok(Vec::new()), |id| losses(&db, id, forfeits));
        let mut ranked = (1..).zip(standings.ranked());
        let standing = ranked.find(|(_, (player, _))| Some(player.version.id) == id);
        let (marks, is_final) = marks(&visit, team.clone())?;
        let own = standings.players.iter().filter(|p| p.team.id == team.id);
        let staff = standings.players.iter().filter(|p| p.team.is_staff_bot);
        let used = versions::times_today(&db, team.id)?.len();
        let closed = ensure_open(&settings, &team, time::now()).err();
        let mut versions = Vec::new();
        for version in versions::of_team(&db, team.id)? {
            let compared = improvement::stored(visit.league(), &db, version.id)?;
            versions.push((version, compared));
        }
        render(&TeamPage {
            frame: Frame::new(&visit, &team.name),
            team: &team,
            deadline: settings.deadline_with(team.extension),
            closed: closed.map(|refusal| refusal.message),
            size_limit: show_size(settings.uploads.size),
            uploads_left: settings.uploads.per_day.saturating_sub(used),
            trouble: id.and_then(|id| visit.site().resting.cause(id)),
            standing: standing.map(|(rank, (_, line))| (rank, line, standings.lines.len())),
            marks,
            is_final,
            versions,
            opponents: opponents::offered(visit.league(), Some(team.id))?,
            forfeits: lost(true)?,
            losses: lost(false)?,
            plot: history_plot(&visit, &own.chain(staff).collect::<Vec<_>>())?,
            playing,
        })
    })
    .await
}

pub async fn gradescope(visit: Visit, Path(team): Path<String>) -> Result<impl IntoResponse> {
    blocking(move || Ok(Json(marks(&visit, visit.team(&team)?)?.0.to_gradescope()))).await
}

/// What the team's bot printed in a round.
pub async fn log(visit: Visit, Path((team, round)): Path<(String, i64)>) -> Result<String> {
    blocking(move || {
        let round = rounds::get(&*visit.db()?, round)?;
        let text = round_log(&visit, &visit.team_or_staff_bot(&team)?, &round)?;
        if text.is_empty() {
            return Ok("The bot printed nothing in this round.\n".to_owned());
        }
        Ok(text)
    })
    .await
}

pub fn receive_sent_file(visit: &Visit, team: &Team, file: &SentFile) -> anyhow::Result<Version> {
    let upload = Upload {
        team: team.id,
        file: &file.path(),
        file_name: &file.name,
        received: file.received,
        is_by_staff: visit.caller.is_staff(),
    };
    let version = receive(visit.league(), &upload)?;
    crate::staff::note(
        visit,
        &format!("uploaded version {} of {}", version.number, team.name),
    )?;
    Ok(version)
}

pub async fn upload(visit: Visit, Path(team): Path<String>, file: SentFile) -> Result<Redirect> {
    blocking(move || {
        let id = receive_sent_file(&visit, &visit.team(&team)?, &file)?.id;
        Ok(visit.go_to(&format!("uploads/{id}")))
    })
    .await
}

/// Goes to a team's page, once the standings show a change to who plays.
pub fn back_to(visit: &Visit, team: &Team) -> anyhow::Result<Redirect> {
    visit.site().standings.refresh(visit.league())?;
    visit.league().wake();
    Ok(visit.go_to(&format!("teams/{}", team.pseudonym)))
}
