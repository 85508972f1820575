//! Entering a course system's export. Each of its entries is entered or listed, all in one
//! transaction.

mod class;
mod export;
mod order;
mod sender;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use anyhow::Result;
use rusqlite::Connection;
use serde::Serialize;

use crate::league::{League, UPLOADS, ensure_sandbox};
use crate::receive::{Package, hash_contents};
use crate::refusal::Refusal;
use crate::store::students::Student;
use crate::store::teams::{self, Team};
use crate::store::unmatched::{self, Unmatched};
use crate::store::{log, versions};
use crate::{files, lineup, roster};
pub use class::Class;
pub use order::Effect;
use sender::Sender;

/// The limit on an export that is sent to the site.
pub const MAX_BYTES: u64 = 4 << 30;

/// What became of one student's files.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Imported {
    /// The student or group, as the export names them.
    pub student: String,
    /// The team that the files went to.
    pub team: Option<String>,
    /// The team's token, if it had to be added.
    pub token: Option<String>,
    /// The upload's id.
    pub id: Option<i64>,
    /// `waiting`, `accepted` or `rejected`; `unmatched` if it is not known whose it is; or
    /// `refused` if nothing was stored.
    pub state: &'static str,
    /// Why it was rejected, unmatched or refused.
    pub reason: Option<String>,
    /// What it means for the team.
    pub effect: Option<Effect>,
    /// The number by which the staff assign it, if it is unmatched.
    pub unmatched: Option<i64>,
    /// How many attempts the export has, of which this is the last.
    pub attempts: usize,
    /// How many of the earlier ones were entered too.
    #[serde(skip)]
    fallbacks: usize,
}

impl Imported {
    /// What the staff should know of it, beside its reason.
    pub fn notes(&self) -> Vec<String> {
        let Self {
            attempts,
            fallbacks,
            ..
        } = self;
        let rest = match (fallbacks, &self.team) {
            (0, Some(_)) => "no earlier one holds a bot".to_owned(),
            (0, None) => "import again once it is assigned, to enter the earlier ones".to_owned(),
            _ => format!("the league also takes {fallbacks} before it, in case it cannot play"),
        };
        let of_attempts =
            (*attempts > 1).then(|| format!("it is the last of {attempts} attempts; {rest}"));
        let of_effect = self.effect.and_then(Effect::note).map(String::from);
        of_effect.into_iter().chain(of_attempts).collect()
    }
}

/// What an import did, or would do.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Import {
    /// In the order of their names.
    pub submissions: Vec<Imported>,
    /// The export's files that are in nobody's hand-in.
    pub ignored: Vec<String>,
}

impl Import {
    /// Takes up the verdicts that there are by now.
    pub fn update(&mut self, league: &League) -> Result<()> {
        let (db, settings) = (league.db()?, league.settings());
        for result in &mut self.submissions {
            let Some(id) = result.id else { continue };
            let version = versions::get(&db, id)?;
            if result.effect == Some(Effect::Undecided) && version.state != versions::State::Waiting
            {
                let rivals = lineup::rivals(&db, &settings, &teams::get(&db, version.team)?)?;
                if rivals.iter().all(|rival| rival.id != id) {
                    result.effect = Some(Effect::New);
                }
            }
            (result.state, result.reason) = (version.state.name(), version.reason);
        }
        Ok(())
    }
}

/// A folder of a student's as an upload, by way of `file`, or the reason why it is none.
fn pack(
    league: &League,
    root: &Path,
    file: &Path,
    student: &str,
) -> Result<Result<Package, String>> {
    if let Err(error) = files::zip_folder(root, "", File::create(file)?) {
        let is_ours = crate::refusal::is_full_disk(&error);
        return if is_ours {
            Err(error)
        } else {
            Ok(Err(format!("{error:#}")))
        };
    }
    match Package::inspect(league, file, &file_name(student)) {
        Ok(package) => Ok(Ok(package)),
        Err(error) => Ok(Err(error.downcast::<Refusal>()?.message)),
    }
}

fn file_name(student: &str) -> String {
    format!("{}.zip", student.replace(['/', '\\'], " "))
}

/// Enters each student's files as a hand-in of their team, whatever the deadline.
///
/// What cannot be matched waits for the staff to [`assign`] it. Only in a league that has no class
/// list does an unknown student get a new team.
pub fn import(league: &League, who: &str, path: &Path, is_dry_run: bool) -> Result<Import> {
    ensure_sandbox().map_err(|error| Refusal::unavailable(format!("{error:#}")))?;
    league.reload_settings();
    let (scratch, class) = (league.scratch()?, Class::of(&*league.db()?)?);
    let (senders, ignored) = export::read(path, &scratch, &league.settings(), &class)?;
    let mut count = 0;
    let mut packed = |root: &Path, student: &str| {
        count += 1;
        let package = pack(league, root, &scratch.path(&count.to_string()), student)?;
        if let Some(package) = package.as_ref().ok().filter(|_| !is_dry_run) {
            package.keep(league)?;
        }
        anyhow::Ok(package)
    };
    let mut packages = Vec::new();
    for sender in &senders {
        let mut fallbacks = Vec::new();
        for (root, time) in &sender.fallbacks {
            fallbacks.extend(packed(root, &sender.label)?.map(|package| (package, *time)));
        }
        let package = match &sender.files {
            Ok(root) => packed(root, &sender.label)?,
            Err(cause) => Err(cause.clone()),
        };
        packages.push((package, fallbacks));
    }
    for team in class.teams() {
        hash_contents(league, team.id)?;
    }

    let mut db = league.db()?;
    let db = db.transaction()?;
    // Teams that this import adds are for one student each, so no other student is matched to them.
    let class = Class::of(&db)?;
    let (mut submissions, mut by_team) = (Vec::new(), BTreeMap::<i64, (Vec<_>, Vec<_>)>::new());
    for (index, (sender, (package, fallbacks))) in senders.iter().zip(&packages).enumerate() {
        let (mut result, team) = place(&db, &class, sender, package)?;
        if let Some(team) = team.filter(|_| package.is_ok() || !fallbacks.is_empty()) {
            let (held, earlier) = by_team.entry(team).or_default();
            held.extend(
                package
                    .iter()
                    .map(|package| (index, (package, sender.date))),
            );
            earlier.extend(fallbacks.iter().map(|(package, time)| (package, *time)));
            result.fallbacks = fallbacks.len();
        }
        submissions.push(result);
    }
    for (team, (held, earlier)) in by_team {
        let (indices, held): (Vec<usize>, Vec<_>) = held.into_iter().unzip();
        let entered = order::enter(&db, &league.settings(), team, &held, &earlier, true)?;
        for (index, (version, effect)) in indices.into_iter().zip(entered) {
            let result = &mut submissions[index];
            (result.id, result.effect) = (Some(version.id), Some(effect));
            (result.state, result.reason) = (version.state.name(), version.reason);
        }
    }
    if is_dry_run {
        for result in &mut submissions {
            (result.id, result.unmatched) = (None, None);
            result.token.iter_mut().for_each(String::clear);
        }
    } else {
        log::add(
            &db,
            who,
            &format!("imported {} hand-ins", submissions.len()),
        )?;
        db.commit()?;
        league.wake();
    }
    Ok(Import {
        submissions,
        ignored,
    })
}

/// Finds a submission's team, or else keeps it for the staff.
fn place(
    db: &Connection,
    class: &Class,
    sender: &Sender,
    package: &Result<Package, String>,
) -> Result<(Imported, Option<i64>)> {
    let mut result = Imported {
        student: sender.label.clone(),
        state: "refused",
        attempts: sender.attempts,
        reason: package.as_ref().err().cloned(),
        ..Imported::default()
    };
    let hash = package.as_ref().map_or("", |package| &package.hash);
    let identity = sender.identity.clone().unwrap_or_else(|| hash.to_owned());
    let found = match unmatched::remembered_team(db, &identity)? {
        Some(team) => Ok(Some(team)),
        None => class.team_of(sender),
    };
    let team = match found {
        Ok(Some(team)) => teams::get(db, team)?,
        Ok(None) => {
            let team;
            (team, result.token) = roster::find_or_add(db, &sender.label)?;
            team
        }
        Err(_) if package.is_err() => return Ok((result, None)),
        Err(reason) => {
            let new = Unmatched {
                sender: identity,
                student: sender.label.clone(),
                hash: hash.to_owned(),
                date: sender.date,
                reason,
                ..Unmatched::default()
            };
            let kept = unmatched::add(db, &new)?;
            result.reason = Some("the staff dropped it".to_owned());
            if !kept.is_dropped {
                (result.state, result.reason) = ("unmatched", Some(kept.reason));
                result.unmatched = Some(kept.id);
            }
            return Ok((result, None));
        }
    };
    unmatched::forget(db, &identity)?;
    teams::set_refused(db, team.id, result.reason.as_deref())?;
    result.team = Some(team.name);
    Ok((result, Some(team.id)))
}

/// Whose an unmatched hand-in is.
pub enum Owner {
    /// A student's, and so that of whichever team the student is in.
    Student(Student),
    /// A team's.
    Team(Team),
    /// Nobody's. It is not listed again.
    Nobody,
}

impl Owner {
    /// The student or the team that a key or a name stands for.
    pub fn named(db: &Connection, text: &str) -> Result<Self> {
        match (roster::find_student(db, text), roster::find_team(db, text)) {
            (Ok(student), _) => Ok(Self::Student(student)),
            (Err(error), _)
                if error
                    .downcast_ref::<Refusal>()
                    .is_none_or(|r| r.kind != crate::refusal::Kind::NotFound) =>
            {
                Err(error)
            }
            (_, Ok(team)) => Ok(Self::Team(team)),
            _ => Err(Refusal::not_found(format!(
                "there is no student or team `{}`",
                crate::names::tidy(text)
            ))
            .into()),
        }
    }
}

/// Enters an unmatched hand-in, and remembers its sender for later imports.
pub fn assign(league: &League, who: &str, id: i64, owner: &Owner) -> Result<()> {
    let found = unmatched::get(&*league.db()?, id)?;
    let (team, student, label) = match owner {
        Owner::Student(student) => (student.team, Some(student.id), student.person.full_label()),
        Owner::Team(team) => (team.id, None, team.name.clone()),
        Owner::Nobody => {
            return league.change(|db| {
                unmatched::set_dropped(db, id)?;
                log::add(
                    db,
                    who,
                    &format!("dropped the hand-in of {}", found.student),
                )
            });
        }
    };
    let file = league.path(UPLOADS).join(&found.hash);
    let package = Package::inspect(league, &file, &file_name(&found.student))?;
    hash_contents(league, team)?;
    league.change(|db| {
        unmatched::get(db, id)?;
        order::enter(
            db,
            &league.settings(),
            team,
            &[(&package, found.date)],
            &[],
            false,
        )?;
        unmatched::remember(db, &found.sender, student, team)?;
        unmatched::forget(db, &found.sender)?;
        log::add(
            db,
            who,
            &format!("assigned the hand-in of {} to {label}", found.student),
        )
    })
}
