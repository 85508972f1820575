//! What each heading of a class list means.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

use crate::names::plain_words;
use crate::store::students::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Name,
    FirstName,
    LastName,
    Key(Key),
}

/// The headings of each field, without case or punctuation. Earlier ones are preferred.
#[rustfmt::skip]
const FIELDS: [(Field, &str); 9] = [
    (Field::Name, "fullname studentname student name students members member names partner vollstandigername nombrecompleto nomcomplet"),
    (Field::FirstName, "firstname givenname forename first vorname nombre prenom nome voornaam imie"),
    (Field::LastName, "lastname surname familyname last nachname apellidos apellido nom nomdefamille cognome sobrenome achternaam nazwisko"),
    (Field::Key(Key::Email), "email emailaddress mail studentemail emails emailadresse direcciondecorreo correo adressedecourriel courriel indirizzoemail enderecodeemail emailadres adresemail"),
    (Field::Key(Key::Number), "studentid studentnumber sid idnumber sisuserid orgdefinedid matrikelnummer idnummer numerodeid numerodidentification"),
    (Field::Key(Key::Username), "username login loginid sisloginid netid userid anmeldename nombredeusuario nomdutilisateur"),
    (Field::Key(Key::Id), "id ids"),
    (Field::Key(Key::Identifier), "identifier"),
    (Field::Key(Key::Github), "githubusername github"),
];
const TEAM: &str = "team teams equipo equipe squadra";
/// A group may as well be a lab or a tutorial.
const GROUP: &str = "group gruppe grupo groupe gruppo groep grupa";
/// Under these, Moodle lists all of a student's groups.
const GROUPS: &str = "groups gruppen grupos groupes gruppi groepen grupy";
/// Words that leave no doubt that a group is a team.
const OF_A_TEAM: &str = "name number no id project assignment contest competition student";

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// A heading's field, how much it is preferred, and the member whose it is, as in `Email 2`.
fn meaning(heading: &str) -> Option<(Field, usize, u32)> {
    let whole = plain_words(heading).concat();
    let member: String = whole.chars().filter(char::is_ascii_digit).collect();
    let name: String = whole.chars().filter(|c| !c.is_ascii_digit()).collect();
    let without = |prefixes: [&str; 2]| prefixes.iter().find_map(|p| name.strip_prefix(p));
    let member_s = without(["member", "partner"]).or(without(["teammember", "groupmember"]));
    let bare = is_among(&name, "teammember groupmember teammembers groupmembers");
    let choices = [
        Some(&*name),
        member_s,
        bare.then(|| name.trim_start_matches("team").trim_start_matches("group")),
    ];
    choices.into_iter().flatten().find_map(|name| {
        FIELDS.iter().find_map(|(field, headings)| {
            let rank = headings.split(' ').position(|heading| heading == name)?;
            Some((*field, rank, member.parse().unwrap_or(1)))
        })
    })
}

/// How surely a heading names the teams: 0 is best, and `None` is only perhaps.
fn team_rank(heading: &str) -> Option<Option<usize>> {
    let mut words = plain_words(heading);
    if let [word] = &words[..] {
        let split = ["team", "group"]
            .iter()
            .find_map(|p| Some([*p, word.strip_prefix(p)?]));
        if let Some(split) = split.filter(|[_, rest]| is_among(rest, OF_A_TEAM)) {
            words = split.map(String::from).into();
        }
    }
    let is_team = words.iter().any(|word| is_among(word, TEAM));
    let is_kind = |word: &String| {
        [TEAM, GROUP, GROUPS]
            .iter()
            .any(|kind| is_among(word, kind))
    };
    let is_sure = words
        .iter()
        .all(|word| is_kind(word) || is_among(word, OF_A_TEAM));
    let is_number = words.iter().any(|word| is_among(word, "number no id"));
    let rank = 2 * usize::from(!is_team) + usize::from(is_number);
    (words.iter().any(is_kind) && meaning(heading).is_none()).then_some(is_sure.then_some(rank))
}

/// How many of these headings are known.
pub fn count_known(headings: &[String]) -> usize {
    let is_known = |h: &&String| meaning(h).is_some() || team_rank(h).flatten().is_some();
    headings.iter().filter(is_known).count()
}

pub struct Columns {
    pub headings: Vec<String>,
    pub team: Option<usize>,
    /// The columns of each student in a row.
    pub members: Vec<BTreeMap<Field, usize>>,
}

impl Columns {
    /// `team_column` is the heading of the teams, or `none`, or empty if it was not given.
    pub fn of(headings: Vec<String>, team_column: &str) -> Result<Self> {
        let team = team_column_of(&headings, team_column)?;
        let has = |wanted: &str| {
            headings
                .iter()
                .position(|h| plain_words(h).concat() == wanted)
        };
        let is_canvas = has("sisuserid").or(has("sisloginid")).is_some();
        let mut best: BTreeMap<u32, BTreeMap<Field, (usize, usize)>> = BTreeMap::new();
        for (column, heading) in headings
            .iter()
            .enumerate()
            .filter(|(c, _)| Some(*c) != team)
        {
            let Some((mut field, rank, member)) = meaning(heading) else {
                continue;
            };
            if is_canvas && field == Field::Key(Key::Id) {
                field = Field::Key(Key::Canvas);
            }
            let kept = best
                .entry(member)
                .or_default()
                .entry(field)
                .or_insert((rank, column));
            ensure!(
                kept.0 != rank || kept.1 == column,
                "two columns are headed `{heading}`"
            );
            *kept = (rank, column).min(*kept);
        }
        let columns = |fields: BTreeMap<Field, (usize, usize)>| {
            fields
                .into_iter()
                .map(|(field, (_, column))| (field, column))
                .collect()
        };
        let mut members: Vec<BTreeMap<Field, usize>> = best.into_values().map(columns).collect();
        let is_named =
            |fields: &BTreeMap<Field, usize>| fields.keys().any(|f| !matches!(f, Field::Key(_)));
        // `Email 2` beside one name is that student's second address.
        if let [first, others @ ..] = &mut members[..]
            && is_named(first)
            && !others.iter().any(is_named)
        {
            let other = others
                .iter()
                .find_map(|fields| fields.get(&Field::Key(Key::Email)));
            first.extend(other.map(|&column| (Field::Key(Key::OtherEmail), column)));
            first.extend(has("section").map(|column| (Field::Key(Key::Section), column)));
            members.truncate(1);
        }
        Ok(Self {
            headings,
            team,
            members,
        })
    }

    pub fn used(&self) -> impl Iterator<Item = usize> {
        let of_members = self
            .members
            .iter()
            .flat_map(|fields| fields.values().copied());
        of_members.chain(self.team)
    }

    /// Whether a cell of the teams' column lists several groups, joined by commas.
    pub fn lists_groups(&self) -> bool {
        let words = self.team.map(|column| plain_words(&self.headings[column]));
        words.iter().flatten().any(|word| is_among(word, GROUPS))
    }

    /// Whether a cell of this column may name several students.
    pub fn is_plural(&self, column: usize) -> bool {
        let heading = plain_words(&self.headings[column]).concat();
        ["members", "students", "names"]
            .iter()
            .any(|end| heading.ends_with(end))
    }
}

fn team_column_of(headings: &[String], wanted: &str) -> Result<Option<usize>> {
    let quoted = |columns: &mut dyn Iterator<Item = usize>| {
        let quoted: Vec<_> = columns
            .take(30)
            .map(|c| format!("`{}`", headings[c]))
            .collect();
        quoted.join(", ")
    };
    match &*plain_words(wanted).concat() {
        "" => {}
        "none" => return Ok(None),
        plain => match headings
            .iter()
            .position(|h| plain_words(h).concat() == plain)
        {
            None => bail!(
                "no column is headed `{wanted}`; it has {}",
                quoted(&mut (0..headings.len()))
            ),
            found => return Ok(found),
        },
    }
    let ranks = headings
        .iter()
        .map(|heading| team_rank(heading))
        .enumerate();
    let ranks: Vec<_> = ranks
        .filter_map(|(column, rank)| Some((column, rank?)))
        .collect();
    let best = ranks.iter().filter_map(|(_, rank)| *rank).min();
    let mut choices = ranks
        .iter()
        .filter(|(_, rank)| *rank == best)
        .map(|(column, _)| *column);
    match (best, choices.clone().count()) {
        (_, 0) => Ok(None),
        (Some(_), 1) => Ok(choices.next()),
        _ => bail!(
            "which column has the teams? It could be {}; give that heading, or `none`, as the team column (--team-column)",
            quoted(&mut choices)
        ),
    }
}
