//! Entering a course system's export.

use std::fs::File;
use std::path::Path;

use anyhow::Result;
use arena_entrants::{Submission, ZipLimits, list_export};
use serde::Serialize;

use crate::league::League;
use crate::names::plain_words;
use crate::receive::{Upload, receive};
use crate::refusal::Refusal;
use crate::store::teams::{self, Team};
use crate::store::versions;
use crate::{files, roster, secret, time};

/// The limit on an export that is sent to the site.
pub const MAX_BYTES: u64 = 4 << 30;

/// What became of one student's files.
#[derive(Debug, Default, Serialize)]
pub struct Imported {
    /// The student or group, as the export names them.
    pub student: String,
    /// The team that the files went to.
    pub team: Option<String>,
    /// The team's token, if it had to be added.
    pub token: Option<String>,
    /// The upload's id.
    pub id: Option<i64>,
    /// `waiting`, `accepted` or `rejected`, or `refused` if nothing was stored.
    pub state: &'static str,
    /// Why it was rejected or refused.
    pub reason: Option<String>,
}

impl Imported {
    /// Takes up the upload's verdict, if it has one by now.
    pub fn update(&mut self, league: &League) -> Result<()> {
        if let Some(id) = self.id {
            let version = versions::get(&*league.db()?, id)?;
            (self.state, self.reason) = (version.state.name(), version.reason);
        }
        Ok(())
    }
}

/// The ways in which a course system may write a name: its words run together in any rotation,
/// as in `Ann Lee`, `Lee, Ann` and `leeann`.
fn spellings(name: &str) -> Vec<String> {
    let mut words = plain_words(name);
    let rotate = |_| {
        words.rotate_left(1);
        words.concat()
    };
    (0..plain_words(name).len()).map(rotate).collect()
}

/// The teams that this student or group could be: those of that name, or else with such a member.
fn candidates<'a>(teams: &'a [Team], student: &str) -> Vec<&'a Team> {
    let wanted = plain_words(student).concat();
    let is_same = |text: &str| !wanted.is_empty() && plain_words(text).concat() == wanted;
    let is_named = |name: &str| spellings(name).contains(&wanted);
    let has_member = |team: &Team| {
        team.members.iter().any(|member| {
            let login = member.email.split('@').next().unwrap_or_default();
            is_named(&member.name) || [&member.id, &member.email, login].into_iter().any(is_same)
        })
    };
    let tests: [&dyn Fn(&Team) -> bool; 3] = [
        &|team| crate::names::key(&team.name) == crate::names::key(student),
        &|team| is_same(&team.name),
        &|team| has_member(team) || (team.members.is_empty() && is_named(&team.name)),
    ];
    let passing = |test: &dyn Fn(&Team) -> bool| teams.iter().filter(|t| test(t)).collect();
    let mut found = tests.into_iter().map(passing);
    found
        .find(|found: &Vec<_>| !found.is_empty())
        .unwrap_or_default()
}

/// Enters each student's files as an upload of their team, whatever the deadline. A student who is
/// in no team gets a new one. Files that an earlier import entered are not entered again.
pub fn import(league: &League, export: &Path) -> Result<Vec<Imported>> {
    let scratch = league.scratch()?;
    // These only bound the work of listing. Each bot is then held to the league's own limits.
    let (usual, own) = (ZipLimits::default(), &league.settings().uploads);
    let limits = ZipLimits {
        max_archive_bytes: usual.max_archive_bytes.max(own.size),
        max_unpacked_bytes: own.unpacked_size.max(256 << 20),
        max_files: usual.max_files.max(own.files),
    };
    let submissions = list_export(export, &scratch.path("export"), limits);
    let submissions = submissions.map_err(Refusal::unusable)?;
    // Teams that this import adds are for one student each, so no other student is matched to them.
    let teams = teams::list(&*league.db()?)?;
    let mut results = Vec::new();
    for submission in submissions {
        let mut result = Imported {
            student: crate::names::tidy(&submission.owner),
            ..Imported::default()
        };
        // Any failure is listed, as an early return would lose the new teams' tokens.
        if let Err(error) = enter(league, &teams, submission, &mut result) {
            (result.state, result.reason) = ("refused", Some(format!("{error:#}")));
        }
        results.push(result);
    }
    Ok(results)
}

fn enter(
    league: &League,
    teams: &[Team],
    submission: Submission,
    result: &mut Imported,
) -> Result<()> {
    let team = match &candidates(teams, &submission.owner)[..] {
        [] => {
            let (team, token) = roster::find_or_add(&*league.db()?, &submission.owner)?;
            result.token = token;
            team
        }
        [only] => (*only).clone(),
        [first, second, ..] => anyhow::bail!(
            "this could be `{}` or `{}`; name the student's folder for the team",
            first.name,
            second.name
        ),
    };
    result.team = Some(team.name.clone());
    let root = submission.files.map_err(Refusal::unusable)?.root;
    let scratch = league.scratch()?;
    let file = scratch.path("upload");
    files::zip_folder(&root, "", File::create(&file)?)?;

    let hash = secret::hash_file(&file)?;
    let earlier = versions::of_team(&*league.db()?, team.id)?;
    let upload = Upload {
        team: team.id,
        file: &file,
        file_name: &format!("{}.zip", result.student.replace(['/', '\\'], " ")),
        received: time::now(),
        is_by_staff: true,
    };
    result.id = Some(
        match earlier.iter().find(|v| v.is_by_staff && v.hash == hash) {
            Some(version) => version.id,
            None => receive(league, &upload)?.id,
        },
    );
    result.update(league)
}
