//! A class list: a CSV file with a row for each student or team.

mod columns;
mod groups;

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, bail, ensure};
use arena_sheet::Sheet;
use arena_sheet::cell::is_missing;
use serde::Deserialize;

use crate::names;
use crate::store::students::{Key, Person};
use columns::{Columns, Field, count_known};
use groups::{WhichGroups, groups};

/// The most bytes of a class list.
pub const MAX_BYTES: u64 = 5 << 20;
const MAX_MEMBERS: usize = 100;

/// A team of a class list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ListedTeam {
    /// `None` for one student whom the list puts in no team.
    pub name: Option<String>,
    /// Empty if the list does not say.
    pub members: Vec<Person>,
}

/// A class list, read.
#[derive(Debug, Default)]
pub struct ClassList {
    /// In the order in which the list first names them.
    pub teams: Vec<ListedTeam>,
    /// Whether it has a column of teams. Without one, it moves nobody.
    pub has_teams: bool,
    /// Each row or group that was not taken, with the reason.
    pub skipped: Vec<String>,
}

impl ClassList {
    /// Adds a team whose members are not known.
    pub fn add_name(&mut self, name: &str) {
        let (name, members) = (Some(name.to_owned()), Vec::new());
        self.teams.push(ListedTeam { name, members });
    }
}

/// The staff's answers to what a list leaves open. Each is empty until it is given.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Answers {
    /// The heading of the teams' column, or `none`.
    pub team_column: String,
    /// What the names of the groups that are teams start with. Commas part several.
    pub teams_like: String,
    /// The same for the groups that are no teams.
    pub not_teams: String,
}

/// Each row's line and cells.
type Rows = Vec<(u64, Vec<String>)>;

fn read_rows(bytes: &[u8], team_column: &str) -> Result<(Columns, Rows)> {
    let sheet = Sheet::from_bytes(bytes)?;
    let known = sheet.headers()?.map(|h| (count_known(&h.headings()), h));
    let best = known.filter(|(count, _)| *count > 0);
    let (_, header) = best
        .min_by_key(|(count, _)| std::cmp::Reverse(*count))
        .context(
            "no row of headings was found; start the file with a line such as `team,name,email`",
        )?;
    let headings = header.headings().iter().map(|h| names::tidy(h)).collect();
    let columns = Columns::of(headings, team_column)?;
    let (mut rows, mut reader) = (Vec::new(), sheet.rows(&header)?);
    while let Some(row) = reader.next_row()? {
        let line = row.line();
        ensure!(
            row.is_utf_8(),
            "line {line}: its text is not UTF-8, so names could be misread; save it as \"CSV UTF-8\""
        );
        ensure!(
            header.check_length(row, 0).is_ok(),
            "line {line}: it has more cells than there are headings; put quotes around a name that holds a comma"
        );
        ensure!(
            columns
                .used()
                .all(|column| row.text(column).trim().lines().count() < 2),
            "line {line}: a cell runs over several lines; is a quote left open?"
        );
        let cells = (0..columns.headings.len()).map(|column| {
            let cell = names::tidy(&row.text(column));
            // After `, ` a quote is no longer the first thing in its cell.
            let unquoted = cell.strip_prefix('"').and_then(|c| c.strip_suffix('"'));
            unquoted.map_or(cell.clone(), |cell| cell.trim().to_owned())
        });
        rows.push((line, cells.collect()));
    }
    Ok((columns, rows))
}

/// Reads a class list. What it leaves open is an error that asks for one of the [`Answers`].
pub fn read_class_list(bytes: &[u8], answers: &Answers) -> Result<ClassList> {
    ensure!(
        bytes.len() as u64 <= MAX_BYTES,
        "a class list has at most {} MB",
        MAX_BYTES >> 20
    );
    let (columns, rows) = read_rows(bytes, &answers.team_column)?;
    let which = WhichGroups::of(answers);
    let by_row = rows.iter().map(|(_, cells)| groups(&columns, cells));
    which.ensure_clear(by_row.clone())?;
    let mut reader = Reader::default();
    reader.list.has_teams = columns.team.is_some();
    reader.list.skipped.extend(which.note(by_row.flatten()));
    for (line, cells) in &rows {
        let team = which.team_of(groups(&columns, cells));
        let added = team.and_then(|team| reader.add(*line, team, people(&columns, cells)?));
        added.with_context(|| format!("line {line}"))?;
    }
    ensure!(
        !reader.list.teams.is_empty(),
        "it has headings but no students"
    );
    Ok(reader.list)
}

/// The students whom a cell names. `Lee, Ann` is one.
fn split_names(cell: &str) -> Vec<&str> {
    let parts = cell
        .split([';', '&', '/'])
        .flat_map(|part| part.split(" and "));
    let by_commas = parts.flat_map(|part| {
        let are_whole = part
            .split(',')
            .all(|name| name.trim().is_empty() || name.trim().contains([' ', '@']));
        part.split(move |c| c == ',' && are_whole)
    });
    by_commas
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .collect()
}

fn people(columns: &Columns, cells: &[String]) -> Result<Vec<Person>> {
    let mut people = Vec::new();
    for fields in &columns.members {
        let values = fields
            .iter()
            .map(|(field, &column)| (*field, &*cells[column]));
        let values: BTreeMap<Field, &str> = values.collect();
        let plural = fields
            .get(&Field::Name)
            .filter(|&&column| columns.is_plural(column));
        let names = plural.map_or(Vec::new(), |&column| split_names(&cells[column]));
        if names.len() < 2 {
            people.push(person(&values));
            continue;
        }
        for (index, name) in names.iter().enumerate() {
            let mut own = BTreeMap::from([(Field::Name, *name)]);
            for (field, cell) in &values {
                let parts: Vec<&str> = cell.split([';', ',']).map(str::trim).collect();
                if matches!(field, Field::Key(key) if *key != Key::Section) && !cell.is_empty() {
                    ensure!(
                        parts.len() == names.len(),
                        "it names {} students, but `{cell}` is not one for each; give each student a row",
                        names.len()
                    );
                    own.insert(*field, parts[index]);
                }
            }
            people.push(person(&own));
        }
    }
    people.retain(|person| !person.label().is_empty());
    Ok(people)
}

fn person(values: &BTreeMap<Field, &str>) -> Person {
    let [name, first, last] =
        [Field::Name, Field::FirstName, Field::LastName].map(|f| values.get(&f).copied());
    // `Name` beside `Surname` is the first name, and beside `First name` the last.
    let parts = [
        first,
        name.filter(|_| first.is_none() || last.is_none()),
        last,
    ];
    let mut person = Person {
        name: names::tidy(&parts.map(Option::unwrap_or_default).join(" ")),
        ..Person::default()
    };
    for (field, value) in values {
        if let Field::Key(key) = field
            && !is_missing(value.as_bytes())
        {
            // Brightspace puts `#` before its keys.
            person
                .keys
                .insert(*key, value.trim_start_matches('#').to_owned());
        }
    }
    let texts = || person.keys.values().chain([&person.name]);
    let email = texts()
        .find(|text| text.contains('@') && !text.contains(' '))
        .cloned();
    if let Some(email) = email {
        person.keys.entry(Key::Email).or_insert(email);
    }
    person
}

/// Canvas adds the first two to every class, and the third ends a list copied from Markdown. A
/// spreadsheet may end in a line such as `Total: 13`.
fn is_nobody(name: &str) -> bool {
    let mut words = names::plain_words(name);
    words.retain(|word| word.parse::<u32>().is_err() && word != "students");
    matches!(name, "Points Possible" | "Student, Test" | "```") || words == ["total"]
}

#[derive(Default)]
struct Reader {
    list: ClassList,
    /// Each named team's index in the list, by its key.
    teams: HashMap<String, usize>,
    /// By each key, or by the name if there is none: the line, and the indices of team and member.
    seen: HashMap<(Option<Key>, String), (u64, usize, usize)>,
}

impl Reader {
    fn add(&mut self, line: u64, team: Option<&str>, mut people: Vec<Person>) -> Result<()> {
        let listed = people.len();
        people.retain(|person| !is_nobody(&person.name));
        if people.is_empty() && (listed > 0 || team.is_none_or(is_nobody)) {
            self.list
                .skipped
                .push(format!("line {line} names no student, and was not taken"));
            return Ok(());
        }
        // A row of several students is a team, whether or not it has a name.
        let labels: Vec<&str> = people.iter().map(Person::label).collect();
        let of_row = (people.len() > 1).then(|| labels.join(" & "));
        let name = team
            .or(of_row.as_deref())
            .map(names::team_name)
            .transpose()?;
        let new = self.list.teams.len();
        let index = name.as_ref().map_or(new, |name| {
            *self.teams.entry(names::key(name)).or_insert(new)
        });
        if index == new {
            let most = names::MAX_TEAMS;
            ensure!((index as i64) < most, "a league has at most {most} teams");
            let members = Vec::new();
            self.list.teams.push(ListedTeam { name, members });
        }
        for person in people {
            self.add_member(line, index, person)?;
        }
        self.list
            .teams
            .pop_if(|team| *team == ListedTeam::default());
        Ok(())
    }

    fn add_member(&mut self, line: u64, index: usize, person: Person) -> Result<()> {
        let teams = &mut self.list.teams;
        let mut keys: Vec<_> = person
            .telling_keys()
            .map(|(kind, key)| (Some(kind), key))
            .collect();
        if keys.is_empty() {
            keys.push((None, names::key(&person.name)));
        }
        for key in &keys {
            let Some(&(earlier, team, member)) = self.seen.get(key) else {
                continue;
            };
            let (other, label) = (&teams[team].members[member], person.label());
            let is_same = names::sorted_words(&other.name) == names::sorted_words(&person.name)
                && !other.contradicts(&person);
            match key.0 {
                // Such a column may number the teams.
                Some(Key::Id) if !is_same => continue,
                _ if is_same && teams[team].name == teams[index].name => return Ok(()),
                None => bail!(
                    "line {earlier} also has `{label}`; keep one, or tell the two apart by a column `email`"
                ),
                _ if is_same => bail!("line {earlier} has `{label}` in another team; keep one"),
                _ => bail!("line {earlier} gives `{}` to another student", key.1),
            }
        }
        let members = &mut teams[index].members;
        ensure!(
            members.len() < MAX_MEMBERS,
            "a team has at most {MAX_MEMBERS} members"
        );
        self.seen.extend(
            keys.into_iter()
                .map(|key| (key, (line, index, members.len()))),
        );
        members.push(person);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answered(text: &str, team_column: &str, teams_like: &str) -> String {
        let (team_column, teams_like) = (team_column.into(), teams_like.into());
        shown(
            text,
            &Answers {
                team_column,
                teams_like,
                ..Answers::default()
            },
        )
    }

    fn shown(text: &str, answers: &Answers) -> String {
        let show = |team: &ListedTeam| {
            let names: Vec<_> = team.members.iter().map(Person::full_label).collect();
            format!(
                "{}: {}",
                team.name.as_deref().unwrap_or("-"),
                names.join(" + ")
            )
        };
        match read_class_list(text.as_bytes(), answers) {
            Ok(list) => list.teams.iter().map(show).collect::<Vec<_>>().join("; "),
            Err(error) => format!("{error:#}"),
        }
    }

    fn read(text: &str) -> String {
        answered(text, "", "")
    }

    #[test]
    fn each_course_system_s_list_gives_its_students_and_teams() {
        for (text, teams) in [
            (
                "identifier,github_username,github_id,name\na@x,ann1,11,A A\nb@x,ben2,12,\nc@x,cy3,13,",
                "-: A A (a@x); -: b@x; -: c@x",
            ),
            (
                "name,group\nA A,Red\nB B,No group\nC C,No group",
                "Red: A A; -: B B; -: C C",
            ),
            ("Name,Project group\nA A,Red\nB B,Red", "Red: A A + B B"),
            (
                "Team,Member 1,Member 2,Email 1,Email 2\nRed,A A,B B,a@x,b@x\nBlue,C C,,c@x,",
                "Red: A A (a@x) + B B (b@x); Blue: C C (c@x)",
            ),
            (
                "team,members,emails\nRed,A A; B B,a@x; b@x",
                "Red: A A (a@x) + B B (b@x)",
            ),
            (
                "Team,Team members\nRed,\"A A, B B\"\nBlue,\"C, C\"",
                "Red: A A + B B; Blue: C, C",
            ),
            (
                "Vorname,Nachname,E-Mail-Adresse,Gruppen\nA,A,a@x,Rot",
                "Rot: A A (a@x)",
            ),
            (
                "Student,ID,SIS Login ID\n  Points Possible,,\n\"A, A\",7,aa\n\"Student, Test\",8,f0",
                "-: A, A (aa)",
            ),
            (
                "Last Name,First Name,Username\nA,A,a_a\nA,A,a_a2",
                "-: A A (a_a); -: A A (a_a2)",
            ),
        ] {
            assert_eq!(read(text), teams);
        }
    }

    #[test]
    fn what_a_list_leaves_open_is_asked() {
        let moodle = "Name,Groups\nA,\"Lab 1, Team A\"\nB,\"Lab 2, Team A\"\nC,Lab 1\nD,Lab 1";
        assert!(read(moodle).contains("which of the groups are teams?"));
        assert_eq!(answered(moodle, "", "team"), "Team A: A + B; -: C; -: D");
        assert!(answered(moodle, "", "Squad").contains("no group's name"));
        let named_freely = "Name,Groups\nA,\"Lab 1, Owls\"\nB,\"Foxes, Lab 2\"\nC,Lab 1";
        let not_teams = "lab".to_owned();
        assert_eq!(
            shown(
                named_freely,
                &Answers {
                    not_teams,
                    ..Answers::default()
                }
            ),
            "Owls: A; Foxes: B; -: C"
        );
        let labs = "Name,Lab group\nA,1\nB,1";
        assert!(read(labs).contains("It could be `Lab group`"));
        assert_eq!(answered(labs, "lab group", ""), "1: A + B");
        assert_eq!(answered(labs, "none", ""), "-: A; -: B");
    }

    #[test]
    fn a_list_reads_the_same_however_it_was_saved() {
        for text in [
            "team,name\nRed,Zoë A\nBlue,B B\nRed,C C\n",
            "\u{feff}Team;Name;\r\nRed;Zoë A;\r\n;;\r\nBlue;B B;\r\nred ;C  C;\r\n",
            "Students\n\nGroup\tFirst name\tSurname\rRed\tZoe\u{308}\tA\rBlue\tB\tB\rRed\tC\tC",
            "sep=;\nName;Surname;Team name\nZoë;A;Red\nB;B;Blue\nName;Surname;Team name\nC;C;Red",
            "```csv\nteam,name\nRed,Zoë A\nBlue,B B\nＲｅｄ.,C C\n```\n",
            "Team;Name\nRed;Zoë A\nBlue;B B\nRed;C C\nTotal: 3;\n;Total students: 3",
            "team, name\n\"Red\", \"Zoë A\"\nBlue, B B\nRed, C C\nRed, C C\n",
        ] {
            assert_eq!(read(text), "Red: Zoë A + C C; Blue: B B", "{text}");
        }
    }

    #[test]
    fn a_student_with_no_team_is_a_team() {
        assert_eq!(read("name,team\nA A,\nB B,1\n"), "-: A A; 1: B B");
        assert_eq!(read("team\nRed\nTeam\nBlue"), "Red: ; Blue: ");
    }

    #[test]
    fn an_unclear_list_is_refused_with_its_cause() {
        for (text, cause) in [
            ("Red,A\n", "no row of headings"),
            ("team,name\n", "no students"),
            (
                "team,name,Team\nRed,A,Blue\n",
                "which column has the teams?",
            ),
            ("team,name\nRed,A, B\n", "line 2: it has more cells"),
            ("team,name\nRed,\"A\nBlue,B\n", "quote left open"),
            ("name,email,Email\nA,a@x,b@x\n", "two columns"),
            ("team,name\nRed,A A\nBlue,A A\n", "line 3: line 2 also has"),
            ("team,email\nRed,a@x\nBlue,A@x\n", "in another team"),
            ("name,email\nA,a@x\nB,a@x\n", "to another student"),
        ] {
            assert!(read(text).contains(cause), "{}", read(text));
        }
    }
}
