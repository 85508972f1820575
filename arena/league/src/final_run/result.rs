//! The ranking of a finished final.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use arena_core::files::ROUNDS;
use arena_core::text::spreadsheet_text;
use arena_engine::format::{FormatResults, Rounds};
use arena_os::shell_words;
use arena_run::Run;
use serde::Serialize;

use crate::league::League;
use crate::lineup::Player;
use crate::standings::Standings;
use crate::store::finals::Final;
use crate::store::rounds::{self, Kind, Round};
use crate::store::versions;

/// A line of the final's ranking.
#[derive(Debug, Serialize)]
pub struct Place {
    /// From 1.
    pub rank: usize,
    /// The team's name.
    pub team: String,
    /// Its name in the runs.
    pub pseudonym: String,
    /// Whether it is a staff bot.
    pub staff: bool,
    /// Whether the games cannot tell it from the team ranked next. A cup's places are never tied so.
    pub tied_with_next: bool,
}

/// One of a final's runs.
#[derive(Clone, Debug, Serialize)]
pub struct FinalRun {
    /// Its folder.
    pub folder: PathBuf,
    /// The seed that it drew.
    pub seed: String,
    /// A command that plays the same games again, in the league's folder.
    pub repeat: String,
}

/// A finished final.
#[derive(Debug, Serialize)]
pub struct FinalResult {
    /// The first of the runs that rank.
    #[serde(flatten)]
    pub first: FinalRun,
    /// All its runs, in order.
    pub runs: Vec<FinalRun>,
    /// Best first. Bots that forfeited nearly every game, and so were not rated, are last.
    pub ranking: Vec<Place>,
    /// How many games the ranking rests on, in all of its runs.
    pub games: u64,
    /// The teams whose bots failed to load in a run.
    pub left_out: Vec<String>,
    /// Whether the first run is a Swiss or a knockout.
    #[serde(skip)]
    pub is_cup: bool,
}

impl FinalResult {
    /// The result of a finished final, given its standings for [`Purpose::Ranking`](crate::standings::Purpose).
    pub fn of(league: &League, of: &Final, standings: &Standings) -> Result<Self> {
        let db = league.db()?;
        let stored = rounds::of_final(&db, of.id)?;
        let ranks = stored.iter().position(Round::is_whole_ranking);
        let first = ranks
            .or(stored.iter().position(|run| run.kind != Kind::Marks))
            .unwrap_or(0);
        let is_cup = stored.get(first).context("the final has no runs")?.kind == Kind::Cup;
        let (mut runs, mut left_out, mut order) = (Vec::new(), of.failures.clone(), Vec::new());
        for (index, round) in stored.iter().enumerate() {
            let run = Run::open(&league.path(&round.folder))?;
            let is_named = |p: &&Player| {
                run.manifest.left_out.iter().any(|bot| {
                    bot.argument
                        .ends_with(&format!("name={}", p.team.pseudonym))
                })
            };
            left_out.extend(
                standings
                    .players
                    .iter()
                    .filter(is_named)
                    .map(|p| p.version.id),
            );
            if is_cup && index == first {
                order.extend(
                    cup_rounds(&run)?
                        .places
                        .into_iter()
                        .map(|line| (line.place, line.bot)),
                );
            }
            let (arguments, seed) = (shell_words(&round.arguments), run.manifest.seed);
            let repeat = format!("arena run {arguments} --seed {seed}");
            runs.push(FinalRun {
                folder: run.path,
                seed,
                repeat,
            });
        }
        if !is_cup {
            order.extend((1..).zip(standings.ranked().map(|(_, line)| line.bot.clone())));
            let (last, entered) = (order.len() + 1, versions::in_round(&db, stored[first].id)?);
            let sat_out = |p: &&Player| {
                !left_out.contains(&p.version.id) && entered.iter().all(|v| v.id != p.version.id)
            };
            order.extend(
                standings
                    .unrated()
                    .into_iter()
                    .filter(sat_out)
                    .map(|p| (last, p.team.pseudonym.clone())),
            );
        }
        let place = |(rank, pseudonym): (usize, String)| {
            let mut teams = standings.players.iter().map(|player| &player.team);
            let team = teams.find(|team| team.pseudonym == pseudonym)?;
            let line = standings.ranked().find(|(_, line)| line.bot == pseudonym);
            Some(Place {
                rank,
                tied_with_next: !is_cup && line.is_some_and(|(_, line)| line.tied_with_next),
                team: team.name.clone(),
                pseudonym,
                staff: team.is_staff_bot,
            })
        };
        let left_out = standings
            .players
            .iter()
            .filter(|p| left_out.contains(&p.version.id));
        Ok(Self {
            first: runs[first].clone(),
            runs,
            games: standings.games,
            ranking: order.into_iter().filter_map(place).collect(),
            left_out: left_out.map(|player| player.team.name.clone()).collect(),
            is_cup,
        })
    }

    /// Writes the ranking.
    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(["rank", "team", "pseudonym", "staff"])?;
        for place in &self.ranking {
            csv.serialize((
                place.rank,
                spreadsheet_text(&place.team),
                &place.pseudonym,
                place.staff,
            ))?;
        }
        Ok(csv.flush()?)
    }
}

/// The matches and places of a Swiss or knockout run.
pub fn cup_rounds(run: &Run) -> Result<Rounds> {
    match FormatResults::read(run)? {
        Some(FormatResults::Rounds(rounds)) => Ok(rounds),
        _ => bail!("{} has lost its {ROUNDS}", run.path.display()),
    }
}
