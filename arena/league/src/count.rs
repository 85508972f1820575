//! Reading a run's games into the index, exactly once.

use std::collections::HashMap;

use anyhow::{Context, Result};
use arena_core::end::{End, FaultKind};
use arena_run::Run;

use crate::files;
use crate::league::League;
use crate::lineup::{self, Player};
use crate::store::matches::{self, Match, Outcome};
use crate::store::rounds::{self, Round};
use crate::store::versions;

/// The referee's own time for a game, and what a fault takes to find and confirm.
const GAME_SECONDS: f64 = 1e-5;
const FAULT_SECONDS: f64 = 0.1;

/// Gathers games into matches. A deal that was not played from every seat is left out.
#[derive(Default)]
struct Gatherer {
    matches: Vec<Match>,
    deal: Match,
}

impl Gatherer {
    fn add(&mut self, id: i64, deal: i64, versions: &[i64], outcome: Outcome) {
        let open = &mut self.deal;
        if open.first_deal != deal || open.versions != versions || open.outcomes.is_empty() {
            (open.first_game, open.first_deal) = (id, deal);
            versions.clone_into(&mut open.versions);
            open.outcomes.clear();
        }
        open.outcomes.push(outcome);
        if open.outcomes.len() < versions.len() {
            return;
        }
        let goes_on = |last: &&mut Match| {
            let games = last.outcomes.len() as i64;
            last.versions == open.versions
                && last.first_game + games == open.first_game
                && last.first_deal + games / versions.len() as i64 == deal
        };
        match self.matches.last_mut().filter(goes_on) {
            Some(last) => last.outcomes.append(&mut open.outcomes),
            None => self.matches.push(std::mem::take(open)),
        }
    }
}

/// What one version did in a run.
#[derive(Clone, Copy, Default)]
struct Effort {
    games: u64,
    fault_seconds: f64,
}

/// The version of each of a run's bots.
fn versions_of(run: &Run, players: &[Player]) -> Result<Vec<i64>> {
    let by_name = players.iter().map(|p| (&*p.team.pseudonym, &p.version));
    let by_name: HashMap<&str, _> = by_name.collect();
    let version = |bot: &arena_run::Entrant| {
        let stranger = || format!("the league did not enter `{}` in it", bot.name);
        let is_it = |version: &&&versions::Version| {
            // A bot that is entered as a folder is stored without its options.
            let rest = version.bot.strip_prefix(&bot.bot.argument);
            bot.bot.argument.starts_with(&version.bot) || rest.is_some_and(|it| it.starts_with(':'))
        };
        let version = by_name.get(&*bot.name).filter(is_it);
        version.map(|version| version.id).with_context(stranger)
    };
    run.manifest.bots.iter().map(version).collect()
}

fn read(run: &Run, versions: &[i64], hang_seconds: f64) -> Result<(Vec<Match>, Vec<Effort>)> {
    let (mut gatherer, mut table) = (Gatherer::default(), Vec::new());
    let mut efforts = vec![Effort::default(); versions.len()];
    let mut games = run.games()?;
    while let Some((game, record)) = games.read()? {
        table.clear();
        table.extend(game.bots.iter().map(|&bot| versions[bot]));
        table.sort_unstable();
        let mut outcome = Outcome::default();
        for (seat, &bot) in game.bots.iter().enumerate() {
            let bit = 1 << table.partition_point(|&version| version < versions[bot]);
            efforts[bot].games += 1;
            if record.score(seat) > 0.0 {
                outcome.winners |= bit;
            }
            if record.at_fault == Some(seat) {
                outcome.at_fault |= bit;
                efforts[bot].fault_seconds += match record.end {
                    End::Forfeit(FaultKind::Timeout) => hang_seconds,
                    _ => FAULT_SECONDS,
                };
            }
        }
        gatherer.add(game.id as i64, game.deal as i64, &table, outcome);
    }
    Ok((gatherer.matches, efforts))
}

/// Counts the games that a round's folder holds, unless it has been counted.
/// All of it is one transaction, so a round that is killed midway is counted whole at the next try.
pub fn count(league: &League, round: &Round, run: &Run) -> Result<()> {
    let mut db = league.db()?;
    let versions = versions_of(run, &lineup::of_round(&db, round.id)?)?;
    let (mut found, efforts) = read(run, &versions, league.settings().limits.hang_seconds())?;
    // The index must never name a game that a loss of power took from the folder.
    files::sync_tree(&run.path)?;

    let db = db.transaction()?;
    let games: usize = found.iter().map(|found| found.outcomes.len()).sum();
    if !rounds::set_counted(&db, round.id, games as i64)? {
        return Ok(());
    }
    for found in &mut found {
        found.round = round.id;
        matches::add(&db, found)?;
    }
    let thinking = run.thinking();
    for ((bot, version), effort) in run.manifest.bots.iter().zip(versions).zip(efforts) {
        if let Some(think) = thinking.get(&bot.name).filter(|_| effort.games > 0) {
            let seconds = think.time.as_secs_f64() + effort.fault_seconds;
            versions::measure(&db, version, GAME_SECONDS + seconds / effort.games as f64)?;
        }
    }
    db.commit()?;
    league.wake();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_deals_are_kept() {
        let mut gatherer = Gatherer::default();
        let games = [
            (0, 2),
            (0, 2),
            (1, 2),
            (1, 2),
            (2, 2),
            (0, 3),
            (0, 3),
            (1, 3),
        ];
        for (id, (deal, other)) in (0..).zip(games) {
            gatherer.add(id, deal, &[1, other], Outcome::default());
        }
        let shape = |m: &Match| (m.first_game, m.versions[1], m.outcomes.len());
        let shapes: Vec<_> = gatherer.matches.iter().map(shape).collect();
        assert_eq!(shapes, [(0, 2, 4), (5, 3, 2)]);
    }
}
