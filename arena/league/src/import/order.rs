//! Where an export's hand-ins stand among a team's others. The latest plays, and where it cannot
//! be known which that is, the staff choose.

use anyhow::Result;
use rusqlite::Connection;
use serde::Serialize;

use crate::receive::Package;
use crate::settings::Settings;
use crate::store::hand_ins::{self, HandIn, Kind};
use crate::store::teams;
use crate::store::versions::Version;
use crate::time;

/// An export's dates have no zone. With no deadline to give one, they may be out by this much.
const ZONE_DOUBT: i64 = 14 * time::HOUR;

/// What an imported hand-in means for its team.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// It is the team's latest, and plays if it is accepted.
    New,
    /// The last import held it too.
    Unchanged,
    /// The team has a later hand-in.
    Older,
    /// It may or may not be the team's latest.
    Undecided,
}

impl Effect {
    /// What the staff should know of it, if anything.
    pub(super) fn note(self) -> Option<&'static str> {
        Some(match self {
            Self::New => return None,
            Self::Unchanged => "it was imported before",
            Self::Older => "the team has a later hand-in",
            Self::Undecided => "another hand-in of the team may be later, so the staff must choose",
        })
    }
}

/// A version's id, and its date if the export gives one.
type Held = (i64, Option<i64>);

/// How to enter the hand-ins that are new in an export, given the team's latest so far.
fn kinds(fresh: &[Held], latest: Option<HandIn>, doubt: i64) -> Vec<Kind> {
    let last = fresh.iter().map(|(_, date)| *date).max().flatten();
    let are_dated = fresh.iter().all(|(_, date)| date.is_some());
    let mut contenders = fresh
        .iter()
        .filter(|(_, date)| !are_dated || *date == last)
        .map(|(id, _)| *id);
    let first = contenders.next();
    let is_one = contenders.all(|other| Some(other) == first);
    let is_known = |latest: HandIn| match (latest.kind, last.filter(|_| are_dated)) {
        (Kind::Dated(other), Some(date)) => other != date,
        (Kind::Team | Kind::Choice, Some(date)) => (latest.time - date).abs() > doubt,
        (Kind::Team | Kind::Choice, None) | (Kind::Open, _) => false,
        // Of two acts of the staff, the later holds.
        (Kind::Staff | Kind::Dated(_), _) => true,
    };
    let is_sure =
        is_one && latest.is_none_or(|latest| Some(latest.version) == first || is_known(latest));
    let kind = |&(_, date): &Held| match date.filter(|_| are_dated) {
        Some(own) if date != last => Kind::Dated(own),
        _ if !is_sure => Kind::Open,
        // An earlier import without dates says only when it was made.
        Some(own) if latest.is_none_or(|l| l.kind != Kind::Staff || l.time < own) => {
            Kind::Dated(own)
        }
        _ => Kind::Staff,
    };
    fresh.iter().map(kind).collect()
}

/// Enters a team's hand-ins, each with its date. They are all that an export holds of the team's,
/// or else an addition to what the last one held. `fallbacks` are earlier attempts, with their times.
pub fn enter(
    db: &Connection,
    settings: &Settings,
    team: i64,
    packages: &[(&Package, Option<i64>)],
    fallbacks: &[(&Package, i64)],
    is_whole_export: bool,
) -> Result<Vec<(Version, Effect)>> {
    let deadline = settings.deadline_with(teams::get(db, team)?.extension);
    let latest = || {
        anyhow::Ok(
            hand_ins::standing(db, team, deadline, true)?
                .first()
                .copied(),
        )
    };
    let (now, mut versions, mut held) = (time::now(), Vec::new(), Vec::new());
    let (before, earlier) = (latest()?, hand_ins::last_imported(db, team)?);
    let version_of = |package: &Package| {
        let twin = package.twin(db, team)?;
        twin.map_or_else(|| package.add_version(db, team, now, true), Ok)
    };
    for &(package, time) in fallbacks {
        hand_ins::add(db, version_of(package)?.id, Kind::Dated(time), now)?;
    }
    for (package, date) in packages {
        let version = version_of(package)?;
        held.push((version.id, *date));
        versions.push(version);
    }
    let is_fresh = |&(id, date): &Held| {
        !earlier
            .iter()
            .any(|old| old.0 == id && old.1.is_none_or(|_| old.1 == date))
    };
    let fresh: Vec<Held> = held.iter().copied().filter(is_fresh).collect();
    let doubt = if deadline.is_some() { 0 } else { ZONE_DOUBT };
    let mut kinds = kinds(&fresh, before, doubt);
    if !is_whole_export && !earlier.is_empty() && fresh.iter().any(|(_, date)| date.is_none()) {
        kinds.fill(Kind::Open);
    }
    for ((version, _), kind) in fresh.iter().zip(&kinds) {
        hand_ins::add(db, *version, *kind, now)?;
    }
    let after = latest()?.map(|hand_in| hand_in.version);
    let effect = |held: &Held| match fresh.iter().position(|new| new == held) {
        None => Effect::Unchanged,
        Some(index) if kinds[index] == Kind::Open => Effect::Undecided,
        Some(_) if after.is_none_or(|after| after == held.0) => Effect::New,
        Some(_) => Effect::Older,
    };
    let entered = versions.into_iter().zip(held.iter().map(effect)).collect();
    held.extend(earlier.iter().filter(|_| !is_whole_export));
    hand_ins::set_last_imported(db, team, &held)?;
    Ok(entered)
}
