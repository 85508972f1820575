//! A class list: a CSV file with a row for each student or team.

use anyhow::{Context, Result, bail, ensure};

use crate::names;
use crate::store::teams::Member;

pub const MAX_BYTES: u64 = 5 << 20;
const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The lines of title that may stand above the header.
const MAX_TITLE_LINES: usize = 30;

/// A team to add.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ListedTeam {
    pub name: String,
    pub members: Vec<Member>,
}

impl ListedTeam {
    /// A team whose members are not known.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            members: Vec::new(),
        }
    }
}

/// The headings that mean each column, without case or punctuation. Earlier ones are preferred.
const TEAM: &str =
    "team teamname group groupname groups teams teamid teamnumber groupid groupnumber";
const NAME: &str = "fullname studentname student name students members member names";
const FIRST_NAME: &str = "firstname givenname forename first";
const LAST_NAME: &str = "lastname surname familyname last";
const EMAIL: &str = "email emailaddress mail studentemail";
const ID: &str =
    "studentid studentnumber sid idnumber sisuserid username login loginid netid userid id";

struct Columns {
    team: Option<usize>,
    name: Option<usize>,
    first_name: Option<usize>,
    last_name: Option<usize>,
    email: Option<usize>,
    id: Option<usize>,
    headings: Vec<String>,
}

fn headings(cells: &[String]) -> Vec<String> {
    let heading = |cell: &String| names::plain_words(cell).concat();
    cells.iter().map(heading).collect()
}

impl Columns {
    fn of(cells: &[String]) -> Self {
        let headings = headings(cells);
        let find = |choices: &str| {
            let mut choices = choices.split(' ');
            choices.find_map(|choice| headings.iter().position(|heading| heading == choice))
        };
        Self {
            team: find(TEAM),
            name: find(NAME),
            first_name: find(FIRST_NAME),
            last_name: find(LAST_NAME),
            email: find(EMAIL),
            id: find(ID),
            headings,
        }
    }

    fn known(&self) -> impl Iterator<Item = usize> {
        let names = [self.name, self.first_name, self.last_name];
        let others = [self.team, self.email, self.id];
        names.into_iter().chain(others).flatten()
    }

    fn member(&self, cells: &[String]) -> Member {
        let parts = [self.first_name, self.last_name].map(|column| cell(cells, column));
        let name = match (cell(cells, self.name), self.first_name, self.last_name) {
            (_, Some(_), Some(_)) | ("", _, _) => names::tidy(&parts.join(" ")),
            // `Name` beside `Surname` is the first name, and beside `First name` the last.
            (name, _, _) => names::tidy(&[parts[0], name, parts[1]].join(" ")),
        };
        Member {
            name,
            email: cell(cells, self.email).to_owned(),
            id: cell(cells, self.id).to_owned(),
        }
    }
}

fn cell(cells: &[String], column: Option<usize>) -> &str {
    let found = column.and_then(|column| cells.get(column));
    found.map_or("", String::as_str)
}

/// Each row's cells, with the number of its line.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = (u64, csv::StringRecord)> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true);
    let records = builder.delimiter(delimiter).from_reader(text.as_bytes());
    let numbered = |record: csv::StringRecord| (record.position().map_or(0, |p| p.line()), record);
    records.into_records().flatten().map(numbered)
}

fn tidy(record: &csv::StringRecord) -> Vec<String> {
    let cell = |cell: &str| {
        let cell = names::tidy(cell);
        // After `, ` a quote is no longer the first thing in its cell.
        let unquoted = cell.strip_prefix('"').and_then(|c| c.strip_suffix('"'));
        unquoted.map_or(cell.clone(), |cell| cell.trim().to_owned())
    };
    record.iter().map(cell).collect()
}

/// The delimiter, the header's index among the rows, and its columns: of the first rows, the one
/// with the most headings that are known.
fn find_header(text: &str) -> Option<(u8, usize, Columns)> {
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        let first = rows(text, delimiter).take(MAX_TITLE_LINES).enumerate();
        first.map(move |(index, (_, row))| (delimiter, index, Columns::of(&tidy(&row))))
    });
    let known = candidates.filter(|(_, _, columns)| columns.known().next().is_some());
    known.min_by_key(|(_, index, columns)| (std::cmp::Reverse(columns.known().count()), *index))
}

fn decode(bytes: &[u8]) -> Result<String> {
    ensure!(
        !bytes.starts_with(b"PK\x03\x04") && !bytes.starts_with(b"\xd0\xcf"),
        "this is a workbook or an archive; save the sheet as CSV"
    );
    // A byte order mark chooses the encoding.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(
        !is_malformed && !text.contains('\0'),
        "its text is not UTF-8, so names could be misread; save it as \"CSV UTF-8\""
    );
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The teams of a class list, in the order in which it first names them. A student with no team is
/// a team of one.
pub fn read_class_list(bytes: &[u8]) -> Result<Vec<ListedTeam>> {
    ensure!(
        bytes.len() as u64 <= MAX_BYTES,
        "a class list has at most {} MB",
        MAX_BYTES >> 20
    );
    let text = decode(bytes)?;
    let (delimiter, header, columns) = find_header(&text).context(
        "no row of headings was found; start the file with a line such as `team,name,email`",
    )?;
    for column in columns.known() {
        let heading = &columns.headings[column];
        let count = columns.headings.iter().filter(|h| *h == heading).count();
        ensure!(count == 1, "two columns are headed `{heading}`");
    }
    let mut teams = Teams::default();
    for (line, record) in rows(&text, delimiter).skip(header + 1) {
        let cells = tidy(&record);
        if headings(&cells) == columns.headings {
            continue;
        }
        let added = check_row(&columns, &record, &cells).and_then(|()| teams.add(&columns, &cells));
        added.with_context(|| format!("line {line}"))?;
    }
    ensure!(!teams.list.is_empty(), "it has headings but no students");
    Ok(teams.list)
}

fn check_row(columns: &Columns, record: &csv::StringRecord, cells: &[String]) -> Result<()> {
    let mut spilled = cells.iter().skip(columns.headings.len());
    ensure!(
        spilled.all(String::is_empty),
        "it has more cells than there are headings; put quotes around a name that holds a comma"
    );
    let mut used = columns.known().filter_map(|column| record.get(column));
    ensure!(
        !used.any(|cell| cell.trim().lines().count() > 1),
        "a cell runs over several lines; is a quote left open?"
    );
    Ok(())
}

#[derive(Default)]
struct Teams {
    list: Vec<ListedTeam>,
    /// By key: the index in `list`, and whether the team is named for its one student.
    index: std::collections::HashMap<String, (usize, bool)>,
}

impl Teams {
    fn add(&mut self, columns: &Columns, cells: &[String]) -> Result<()> {
        let (member, team) = (columns.member(cells), cell(cells, columns.team));
        let choices = [team, &member.name, &member.email, &member.id];
        let Some(name) = choices.into_iter().find(|name| !name.is_empty()) else {
            return Ok(());
        };
        // Canvas puts the first under its headings, and the second ends a list copied from Markdown.
        if matches!(name, "Points Possible" | "```") {
            return Ok(());
        }
        let name = names::team_name(name)?;
        let new = (self.list.len(), team.is_empty());
        let (index, is_alone) = *self.index.entry(names::key(&name)).or_insert(new);
        if index == self.list.len() {
            ensure!(
                (index as i64) < names::MAX_TEAMS,
                "a league has at most {} teams",
                names::MAX_TEAMS
            );
            self.list.push(ListedTeam::named(&name));
        }
        let members = &mut self.list[index].members;
        if member == Member::default() || members.contains(&member) {
            return Ok(());
        }
        if (is_alone || team.is_empty()) && index != new.0 {
            bail!("an earlier row is also called `{name}`; give each its own name under `team`");
        }
        ensure!(members.len() < 100, "`{name}` has over 100 members");
        members.push(member);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let show = |team: &ListedTeam| {
            let names: Vec<_> = team.members.iter().map(|m| &*m.name).collect();
            format!("{}: {}", team.name, names.join(" + "))
        };
        match read_class_list(text.as_bytes()) {
            Ok(teams) => teams.iter().map(show).collect::<Vec<_>>().join("; "),
            Err(error) => format!("{error:#}"),
        }
    }

    #[test]
    fn a_list_reads_the_same_however_it_was_saved() {
        for text in [
            "team,name\nRed,Zoë A\nBlue,B B\nRed,C C\n",
            "\u{feff}Team;Name;\r\nRed;Zoë A;\r\n;;\r\nBlue;B B;\r\nred ;C  C;\r\n",
            "Students\n\nGroup\tFirst name\tSurname\rRed\tZoe\u{308}\tA\rBlue\tB\tB\rRed\tC\tC",
            "sep=;\nName;Surname;Team name\nZoë;A;Red\nB;B;Blue\nName;Surname;Team name\nC;C;Red",
            "```csv\nteam,name\nRed,Zoë A\nBlue,B B\nＲｅｄ.,C C\n```\n",
            "team, name\n\"Red\", \"Zoë A\"\nBlue, B B\nRed, C C\nRed, C C\n",
        ] {
            assert_eq!(read(text), "Red: Zoë A + C C; Blue: B B", "{text}");
        }
    }

    #[test]
    fn a_student_with_no_team_is_a_team() {
        assert_eq!(read("name,team\nA A,\nB B,1\n"), "A A: A A; 1: B B");
        assert_eq!(read("team\nRed\nTeam\nBlue"), "Red: ; Blue: ");
    }

    #[test]
    fn an_unclear_list_is_refused_with_its_cause() {
        for (text, cause) in [
            ("Red,A\n", "no row of headings"),
            ("team,name\n", "no students"),
            ("team,name,Team\nRed,A,Blue\n", "two columns"),
            ("team,name\nRed,A, B\n", "line 2: it has more cells"),
            ("team,name\nRed,\"A\nBlue,B\n", "quote left open"),
            ("name,id\nA A,1\nA A,2\n", "line 3: an earlier row"),
        ] {
            assert!(read(text).contains(cause), "{}", read(text));
        }
    }
}
