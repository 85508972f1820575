//! A team's own page, and what is done there.

use std::sync::Arc;
use std::{fs, io};

use anyhow::{Result, bail};
use arena_stats::Standing;
use askama::Template;

use crate::games::{GameLink, losses};
use crate::page::{Frame, history_plot};
use crate::reply::{Reply, TEXT};
use crate::request::Request;
use arena_league::marks::TeamMarks;
use arena_league::receive::{Upload, ensure_open, receive};
use arena_league::refusal::Refusal;
use arena_league::settings::show_size;
use arena_league::standings::Standings;
use arena_league::store::rounds;
use arena_league::store::teams::{self, Team};
use arena_league::store::versions::{self, Version};
use arena_league::{lineup, time};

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
    versions: Vec<Version>,
    forfeits: Vec<GameLink>,
    losses: Vec<GameLink>,
    plot: Option<String>,
}

impl TeamPage<'_> {
    fn is_playing(&self, version: &Version) -> bool {
        self.playing.as_ref().is_some_and(|v| v.id == version.id)
    }

    /// As a `datetime-local` field holds it.
    fn extension(&self) -> String {
        let show = |time| time::format(time, &self.frame.settings.zone(), "%Y-%m-%dT%H:%M");
        self.team.extension.map(show).unwrap_or_default()
    }
}

/// The standings that marks come from, and whether they are the final's.
pub fn marked_standings(request: &Request) -> Result<(Arc<Standings>, bool)> {
    let (db, standings) = (request.db()?, &request.site.standings);
    Ok(match rounds::finished_final(&db)?.pop() {
        Some(run) => (standings.of_final(request.league(), run.id)?, true),
        None => (standings.latest(), false),
    })
}

fn marks(request: &Request, team: Team) -> Result<(TeamMarks, bool)> {
    let (standings, is_final) = marked_standings(request)?;
    let settings = request.league().settings();
    let marks = TeamMarks::new(&*request.db()?, &settings, &standings, team)?;
    Ok((marks, is_final))
}

pub fn page(request: &Request) -> Result<Reply> {
    let (team, db) = (request.team()?, request.db()?);
    let (settings, standings) = (request.league().settings(), request.site.standings.latest());
    let playing = lineup::playing(&db, &settings, &team)?;
    let id = playing.as_ref().map(|version| version.id);
    let lost = |forfeits| id.map_or(Ok(Vec::new()), |id| losses(&db, id, forfeits));
    let mut ranked = (1..).zip(standings.ranked());
    let standing = ranked.find(|(_, (player, _))| Some(player.version.id) == id);
    let (marks, is_final) = marks(request, team.clone())?;
    let own = standings.players.iter().filter(|p| p.team.id == team.id);
    let staff = standings.players.iter().filter(|p| p.team.is_staff_bot);
    let used = versions::times_today(&db, team.id)?.len();
    let closed = ensure_open(&settings, &team, time::now()).err();
    Reply::page(&TeamPage {
        frame: Frame::new(request, &team.name),
        team: &team,
        deadline: settings.deadline_with(team.extension),
        closed: closed.map(|refusal| refusal.message),
        size_limit: show_size(settings.uploads.size),
        uploads_left: settings.uploads.per_day.saturating_sub(used),
        trouble: id.and_then(|id| request.site.resting.cause(id)),
        standing: standing.map(|(rank, (_, line))| (rank, line, standings.lines.len())),
        marks,
        is_final,
        versions: versions::of_team(&db, team.id)?,
        forfeits: lost(true)?,
        losses: lost(false)?,
        plot: history_plot(request, &own.chain(staff).collect::<Vec<_>>())?,
        playing,
    })
}

pub fn gradescope(request: &Request) -> Result<Reply> {
    Reply::json(&marks(request, request.team()?)?.0.to_gradescope())
}

/// What the team's bot printed in a round.
pub fn log(request: &Request) -> Result<Reply> {
    let (team, league) = (request.team_or_staff_bot()?, request.league());
    let round = rounds::get(&*request.db()?, request.number("round")?)?;
    // A bot can print its deals, and others are still to play those.
    if round.games.is_none() {
        bail!(Refusal::not_found("this round is still being played"));
    }
    let path = format!("{}/logs/{}.log", round.folder, team.pseudonym);
    let text = match fs::read(league.path(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        read => league.without_path(&String::from_utf8_lossy(&read?)),
    };
    if text.is_empty() {
        return Ok(Reply::new(TEXT, "The bot printed nothing in this round.\n"));
    }
    Ok(Reply::new(TEXT, text))
}

pub fn receive_sent_file(request: &Request, team: &Team) -> Result<Version> {
    let file = request.sent_file()?;
    let upload = Upload {
        team: team.id,
        file: &file.path,
        file_name: &file.name,
        received: file.received,
        is_by_staff: request.caller.is_staff(),
    };
    receive(request.league(), &upload)
}

pub fn upload(request: &Request) -> Result<Reply> {
    let id = receive_sent_file(request, &request.team()?)?.id;
    Ok(Reply::redirect(format!("{}uploads/{id}", request.root)))
}

/// Goes to a team's page, once the standings show a change to who plays.
pub fn back_to(request: &Request, team: &Team) -> Result<Reply> {
    request.site.standings.refresh(request.league())?;
    request.league().wake();
    let (root, name) = (&request.root, &team.pseudonym);
    Ok(Reply::redirect(format!("{root}teams/{name}")))
}

pub fn withdraw(request: &Request) -> Result<Reply> {
    let team = request.team()?;
    teams::set_withdrawn(&*request.db()?, team.id, request.switch("withdrawn")?)?;
    back_to(request, &team)
}

pub fn extend(request: &Request) -> Result<Reply> {
    request.league().reload_settings();
    let (team, settings) = (request.team()?, request.league().settings());
    let until = match (request.field("until"), settings.deadline()) {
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
    teams::set_extension(&*request.db()?, team.id, until)?;
    back_to(request, &team)
}
