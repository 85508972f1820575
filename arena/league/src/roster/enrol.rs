//! Bringing the teams and students in line with a class list.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail, ensure};
use rusqlite::Connection;

use super::{AddedTeam, find_or_add};
use crate::class_list::{ClassList, ListedTeam};
use crate::league::League;
use crate::names;
use crate::refusal::Refusal;
use crate::store::log;
use crate::store::students::{self, Person, Student};
use crate::store::teams::{self, Team};

/// What a class list did, or would do.
#[derive(Clone, Debug, Default)]
pub struct Enrolled {
    /// The list's teams. Those that are new have a token.
    pub teams: Vec<AddedTeam>,
    /// Each student who moved or left, and each row that was not taken.
    pub notes: Vec<String>,
}

/// Adds a list's teams and students, all or none. A student who is known moves to the listed team.
/// A team that the list names keeps only the members that it lists.
pub fn enrol(league: &League, who: &str, list: &ClassList, is_dry_run: bool) -> Result<Enrolled> {
    let mut db = league.db()?;
    let db = db.transaction()?;
    let known = students::list(&db)?;
    let mut records = recognise(&db, &known, list)?.into_iter();
    let named = list.teams.iter().filter_map(|team| team.name.as_deref());
    let named: HashSet<String> = named.map(names::key).collect();
    let (mut added, mut listed, mut changes) = (Vec::new(), HashSet::new(), Vec::new());
    for ListedTeam { name, members } in &list.teams {
        let records: Vec<Vec<&Student>> = records.by_ref().take(members.len()).collect();
        let (team, token) = match name {
            Some(name) => find_or_add(&db, name)?,
            None => team_of_one(
                &db,
                &members[0],
                records[0].first().copied(),
                list.has_teams,
                &named,
            )?,
        };
        for (person, records) in members.iter().zip(records) {
            for record in records.iter().filter(|record| record.team != team.id) {
                let from = teams::get(&db, record.team)?.name;
                changes.push(format!(
                    "moved {} from {from} to {}",
                    person.full_label(),
                    team.name
                ));
            }
            listed.insert(update(&db, person, &records, team.id)?);
        }
        added.push((team.id, token, name.is_some() && !members.is_empty()));
    }
    let (mut enrolled, mut shown) = (Enrolled::default(), HashSet::new());
    for (id, token, is_whole) in added {
        let mut team = teams::get(&db, id)?;
        for gone in team
            .members
            .extract_if(.., |m| is_whole && !listed.contains(&m.id))
        {
            students::remove(&db, gone.id)?;
            let label = gone.person.full_label();
            changes.push(format!(
                "removed {label}, who is not listed, from {} and the class",
                team.name
            ));
        }
        if shown.insert(id) {
            enrolled.teams.push(AddedTeam::new(&team, token));
        }
    }
    ensure_none_doubled(&db, &known, &listed)?;
    let new = enrolled
        .teams
        .iter()
        .filter(|team| team.token.is_some())
        .count();
    let what = format!(
        "listed {} students in {} teams, of which {new} are new",
        listed.len(),
        shown.len()
    );
    for what in [&what].into_iter().chain(&changes) {
        log::add(&db, who, what)?;
    }
    enrolled.notes = [changes, list.skipped.clone()].concat();
    if !is_dry_run {
        db.commit()?;
    }
    Ok(enrolled)
}

/// A new student who has the name of one whom the list leaves out may be that student with another
/// key, and would then be marked twice. `listed` has the ids of the list's students.
fn ensure_none_doubled(db: &Connection, known: &[Student], listed: &HashSet<i64>) -> Result<()> {
    let (now, name) = (students::list(db)?, |of: &Student| {
        names::sorted_words(&of.person.name)
    });
    let known: HashSet<i64> = known.iter().map(|student| student.id).collect();
    let left_out = now.iter().filter(|student| !listed.contains(&student.id));
    let left_out: HashMap<_, _> = left_out.map(|student| (name(student), student)).collect();
    let is_new =
        |student: &&Student| !known.contains(&student.id) && !student.person.name.is_empty();
    for new in now.iter().filter(is_new) {
        if let Some(other) = left_out.get(&name(new)) {
            bail!(Refusal::conflict(format!(
                "is {} the same student as {} of {}? Their keys differ. If so, correct the list or first remove that student; if not, list them both",
                new.person.full_label(),
                other.person.full_label(),
                teams::get(db, other.team)?.name
            )));
        }
    }
    Ok(())
}

/// For each listed student, the records of that student: by a key, or by a name that nobody shares.
fn recognise<'a>(
    db: &Connection,
    known: &'a [Student],
    list: &ClassList,
) -> Result<Vec<Vec<&'a Student>>> {
    let (mut by_key, mut by_name) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for student in known {
        for (_, key) in student.person.telling_keys() {
            by_key.entry(key).or_default().push(student);
        }
        by_name
            .entry(names::sorted_words(&student.person.name))
            .or_default()
            .push(student);
    }
    let listed = || {
        list.teams
            .iter()
            .flat_map(|team| team.members.iter().map(move |person| (team, person)))
    };
    let (mut found, mut claimed, mut namesakes) =
        (Vec::new(), HashSet::new(), HashMap::<_, u32>::new());
    for (_, person) in listed() {
        let sharing = person
            .telling_keys()
            .filter_map(|(_, key)| by_key.get(&key))
            .flatten();
        let mut records: Vec<&Student> = sharing
            .copied()
            .filter(|s| s.person.shares_key_with(person))
            .collect();
        records.sort_by_key(|student| student.id);
        records.dedup_by_key(|student| student.id);
        for student in &records {
            let label = student.person.full_label();
            ensure!(
                claimed.insert(student.id),
                Refusal::conflict(format!("two rows of the list have keys of {label}"))
            );
        }
        *namesakes
            .entry(names::sorted_words(&person.name))
            .or_default() += u32::from(records.is_empty());
        found.push(records);
    }
    for ((team, person), records) in listed()
        .zip(&mut found)
        .filter(|(_, records)| records.is_empty())
    {
        let name = names::sorted_words(&person.name);
        let alike = by_name
            .get(&name)
            .filter(|_| !name.is_empty())
            .into_iter()
            .flatten()
            .copied();
        records.extend(alike.filter(|s| !claimed.contains(&s.id) && !s.person.contradicts(person)));
        if records.len() > 1 || !records.is_empty() && namesakes[&name] > 1 {
            let team = team
                .name
                .as_deref()
                .map(|name| teams::named(db, name))
                .transpose()?
                .flatten();
            records.retain(|student| team.as_ref().is_some_and(|team| team.id == student.team));
            if records.len() != 1 {
                bail!(Refusal::conflict(format!(
                    "several students are called {}, and no key tells which is which; add a key that the league knows, such as the mail address, or first remove them from their teams",
                    person.name
                )));
            }
        }
        claimed.extend(records.iter().map(|student| student.id));
    }
    Ok(found)
}

/// Makes one record of a student's records and what the list says, and gives its id.
fn update(db: &Connection, listed: &Person, records: &[&Student], team: i64) -> Result<i64> {
    let mut person = Person::default();
    for each in records.iter().map(|record| &record.person).chain([listed]) {
        person.update(each);
    }
    for repeat in records.iter().skip(1) {
        students::remove(db, repeat.id)?;
    }
    students::put(db, records.first().map(|record| record.id), team, &person)
}

/// The team of a student whom the list puts in none. `named` has the keys of the list's teams.
fn team_of_one(
    db: &Connection,
    person: &Person,
    record: Option<&Student>,
    has_teams: bool,
    named: &HashSet<String>,
) -> Result<(Team, Option<String>)> {
    if let Some(record) = record {
        let team = teams::get(db, record.team)?;
        if !has_teams || team.members.len() == 1 && !named.contains(&names::key(&team.name)) {
            return Ok((team, None));
        }
    }
    let numbered = (2..).map(|number| format!("{} ({number})", person.label()));
    for name in [person.label().to_owned(), person.full_label()]
        .into_iter()
        .chain(numbered)
    {
        let is_empty = teams::named(db, &name)?.is_none_or(|team| team.members.is_empty());
        if is_empty && !named.contains(&names::key(&name)) {
            return find_or_add(db, &name);
        }
    }
    unreachable!("the numbers do not end")
}
