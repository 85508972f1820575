//! A league's results as CSV, for the staff.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;
use arena_core::text::spreadsheet_text;

use crate::league::League;
use crate::lineup;
use crate::roster::AddedTeam;
use crate::standings::Standings;
use crate::store::{matches, rounds, teams, versions};
use crate::time;

fn text(cell: &str) -> String {
    spreadsheet_text(cell).into()
}

fn start<'a>(out: &'a mut dyn Write, header: &str) -> Result<csv::Writer<&'a mut dyn Write>> {
    writeln!(out, "{header}")?;
    Ok(csv::WriterBuilder::new()
        .has_headers(false)
        .from_writer(out))
}

impl AddedTeam {
    /// Writes teams with their tokens, ready for a mail merge.
    pub fn write_csv(teams: &[Self], out: &mut dyn Write) -> Result<()> {
        let mut csv = start(out, "team,token,pseudonym,members,emails")?;
        for team in teams {
            let token = team.token.as_deref().unwrap_or_default();
            let cells = [
                &team.team,
                token,
                &team.pseudonym,
                &team.members,
                &team.emails,
            ];
            csv.write_record(cells.map(text))?;
        }
        Ok(csv.flush()?)
    }
}

/// The live standings, with team names.
pub fn standings(standings: &Standings, out: &mut dyn Write) -> Result<()> {
    let header = "rank,team,pseudonym,staff,version,games,forfeits,\
        score,score_low,score_high,elo,elo_low,elo_high";
    let mut csv = start(out, header)?;
    for (rank, (player, line)) in (1..).zip(standings.ranked()) {
        let (team, score, elo) = (&player.team, line.score, line.elo);
        csv.serialize((
            (rank, text(&team.name), &team.pseudonym, team.is_staff_bot),
            (player.version.number, line.games, line.faults),
            [score.value, score.low, score.high].map(|score| format!("{score:.4}")),
            [elo.value, elo.low, elo.high].map(|elo| format!("{elo:.1}")),
        ))?;
    }
    Ok(csv.flush()?)
}

/// Every receipt, with its verdict and its results.
pub fn uploads(league: &League, out: &mut dyn Write) -> Result<()> {
    let db = league.db()?;
    let header =
        "id,team,version,file,hash,received,by_staff,state,reason,withdrawn,games,wins,forfeits";
    let mut csv = start(out, header)?;
    for team in teams::list(&db)? {
        for v in versions::of_team(&db, team.id)?.iter().rev() {
            let reason = text(v.reason.as_deref().unwrap_or_default());
            csv.serialize((
                (v.id, text(&team.name), v.number, text(&v.file_name)),
                (&v.hash, time::rfc_3339(v.received), v.is_by_staff),
                (v.state.name(), reason, v.is_withdrawn),
                (v.games, v.wins, v.forfeits),
            ))?;
        }
    }
    Ok(csv.flush()?)
}

/// Every game that was counted. Bots are listed in a fixed order, and not by seat.
pub fn games(league: &League, out: &mut dyn Write) -> Result<()> {
    let db = league.db()?;
    let seats = matches::max_seats(&db)?.unwrap_or(league.seats());
    let mut header = "run,game_id".to_owned();
    for number in 1..=seats {
        header += &format!(",team_{number},version_{number},score_{number}");
    }
    let mut csv = start(out, &format!("{header},at_fault"))?;
    for id in rounds::counted_ids(&db)? {
        let round = rounds::get(&db, id)?;
        let players = lineup::of_round(&db, round.id)?.into_iter();
        let cells = players.map(|p| (p.version.id, (text(&p.team.name), p.version.number)));
        let cells: HashMap<i64, (String, i64)> = cells.collect();
        // The round is read first, as a slow download must not keep the database from tidying up.
        let mut found = Vec::new();
        matches::visit_round(&db, round.id, |each| {
            found.push(each);
            Ok(())
        })?;
        for found in found {
            for (id, outcome) in found.games() {
                let team = |place: usize| found.versions.get(place).map(|version| &cells[version]);
                let seat = |place| match team(place) {
                    Some((name, number)) => (&**name, Some(*number), Some(outcome.score(place))),
                    None => ("", None, None),
                };
                let at_fault = (0..seats).find(|&place| outcome.is_forfeit_by(place));
                let at_fault = at_fault.and_then(team).map(|(name, _)| name);
                let seats: Vec<_> = (0..seats).map(seat).collect();
                csv.serialize((&round.folder, id, seats, at_fault))?;
            }
        }
    }
    Ok(csv.flush()?)
}
