//! Seeded classes, as each course system lists them and exports their hand-ins.
//!
//! The layouts follow those systems' source and documents, and not real exports.

use std::collections::BTreeSet;
use std::io::Read;

use arena_league::class_list::{Answers, read_class_list};
use arena_league::marks::Marks;
use arena_league::store::versions;
use arena_league::{import, roster};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::finals::open;
use super::site::{FIRST_MOVE, Site, zip};

#[derive(Clone, Copy, Debug, PartialEq)]
enum System {
    Moodle,
    Canvas,
    Blackboard,
    Brightspace,
    Classroom,
    Gradescope,
    Autolab,
}
use System::*;

/// Each first name, as a list and as an export spell it. They are few, so that students share names.
const FIRST_NAMES: [(&str, &str); 3] = [("Łukasz", "Lukasz"), ("Zoë", "Zoe"), ("Bo", "Bo")];
const LAST_NAMES: [&str; 3] = ["Kim", "de la Cruz", "Smith-Roe"];

struct Student {
    number: usize,
    first: (&'static str, &'static str),
    last: &'static str,
    team: usize,
}

impl Student {
    fn login(&self) -> String {
        format!("{}_s{}", self.first.1.to_lowercase(), self.number)
    }

    fn email(&self) -> String {
        format!("s{}@example.edu", self.number)
    }

    fn row(&self, system: System) -> String {
        let Self {
            number,
            first: (first, _),
            last,
            team,
        } = self;
        let (login, email) = (self.login(), self.email());
        match system {
            Moodle => format!("{first},{last},{email},\"Lab {}, Team {team}\"", number % 2),
            Canvas => format!("\"{last}, {first}\",{number},n{number},{login},Team {team}"),
            Blackboard => format!("{last},{first},{login},Team {team}"),
            Classroom => format!("{email},{},{number},,Team {team}", login.replace('_', "-")),
            _ => format!("{first} {last},{email},Team {team}"),
        }
    }

    /// Where an attempt lies in the export. Later ones sort earlier by their names alone.
    fn file(&self, system: System, attempt: usize) -> String {
        let Self {
            number,
            first: (_, first),
            last,
            ..
        } = self;
        let run_together = format!("{last}{first}")
            .to_lowercase()
            .replace([' ', '-'], "");
        match system {
            Moodle => format!("{first} {last}_{number}_assignsubmission_file/bot.py"),
            Canvas => format!("{run_together}_LATE_{number}_9{number}_bot-1.py"),
            Blackboard => format!(
                "HW_1_{}_attempt_2025-01-1{attempt}-12-00-00_bot.py",
                self.login()
            ),
            Brightspace => format!(
                "{number}-77 - {first} {last} - {} 905 AM/bot.py",
                ["Jan 31, 2025", "Feb 2, 2025"][attempt]
            ),
            Classroom => format!("hw-1-{}/bot.py", self.login().replace('_', "-")),
            Gradescope => format!("assignment_5_export/submission_{number}/bot.py"),
            Autolab => format!("{}_{}_handin.py", self.email(), 9 + attempt),
        }
    }
}

fn headings(system: System) -> &'static str {
    match system {
        Moodle => "First name,Last name,Email address,Groups",
        Canvas => "Student,ID,SIS User ID,SIS Login ID,group_name",
        Blackboard => "Last Name,First Name,Username,Group",
        Classroom => "identifier,github_username,github_id,name,team",
        _ => "Name,Email,Project group",
    }
}

/// The export, in which each bot's first line has its student's number, and `last` in the last attempt.
fn export(system: System, students: &[&Student], rng: &mut ChaCha8Rng) -> Vec<u8> {
    let (mut files, mut metadata) = (Vec::new(), "---\n".to_owned());
    for student in students {
        let has_attempts = matches!(system, Blackboard | Brightspace | Autolab);
        let attempts = if has_attempts {
            rng.random_range(1..3)
        } else {
            1
        };
        for attempt in 0..attempts {
            let word = if attempt + 1 == attempts {
                "last"
            } else {
                "early"
            };
            files.push((
                student.file(system, attempt),
                format!("# {word} {}\n{FIRST_MOVE}", student.number),
            ));
        }
        metadata += &format!(
            "submission_{}:\n  :submitters:\n  - :name: {} {}\n    :sid: ''\n    :email: {}\n  :created_at: 2025-01-31 12:00:00.000000000 -08:00\n",
            student.number,
            student.first.1,
            student.last,
            student.email()
        );
    }
    files.extend((system == Gradescope).then(|| {
        (
            "assignment_5_export/submission_metadata.yml".into(),
            metadata,
        )
    }));
    zip(&files
        .iter()
        .map(|(name, text)| (&**name, text.as_bytes()))
        .collect::<Vec<_>>())
}

fn try_class(system: System, rng: &mut ChaCha8Rng) {
    let student = |number| Student {
        number,
        first: *FIRST_NAMES.choose(rng).unwrap(),
        last: LAST_NAMES.choose(rng).unwrap(),
        team: 0,
    };
    let mut class: Vec<Student> = (1001..1009).map(student).collect();
    let site = Site::new(&[]);
    let league = open(&site);
    // The second list moves most students.
    for _ in 0..2 {
        class
            .iter_mut()
            .for_each(|student| student.team = rng.random_range(1..6));
        let rows: String = class
            .iter()
            .map(|student| student.row(system) + "\n")
            .collect();
        let answers = Answers {
            teams_like: "Team".into(),
            ..Answers::default()
        };
        let list = read_class_list(format!("{}\n{rows}", headings(system)).as_bytes(), &answers);
        roster::enrol(&league, "test", &list.unwrap(), false).unwrap();
    }
    let senders: Vec<&Student> = class
        .iter()
        .filter(|student| student.number == 1001 || rng.random_bool(0.8))
        .collect();
    site.dir.write("export.zip", export(system, &senders, rng));
    let done = import::import(&league, "test", &site.dir.path("export.zip"), false).unwrap();
    assert_eq!(
        (done.submissions.len(), &*done.ignored),
        (senders.len(), &[][..]),
        "{system:?}: {done:#?}"
    );

    let mut entered = BTreeSet::new();
    for found in done
        .submissions
        .iter()
        .filter(|found| found.state != "unmatched")
    {
        let version = versions::get(&league.db().unwrap(), found.id.unwrap()).unwrap();
        let stored =
            std::io::Cursor::new(site.dir.bytes(&format!("league/uploads/{}", version.hash)));
        let mut source = String::new();
        zip::ZipArchive::new(stored)
            .unwrap()
            .by_index(0)
            .unwrap()
            .read_to_string(&mut source)
            .unwrap();
        let student = class
            .iter()
            .find(|student| source.starts_with(&format!("# last {}", student.number)))
            .unwrap();
        assert_eq!(
            found.team,
            Some(format!("Team {}", student.team)),
            "{system:?}: {found:?}"
        );
        entered.insert(student.number);
    }
    for student in senders {
        let is_rival = |other: &Student| {
            (other.first, other.last) == (student.first, student.last) && other.team != student.team
        };
        let is_unclear = matches!(system, Moodle | Brightspace) && class.iter().any(is_rival);
        assert_eq!(
            entered.contains(&student.number),
            !is_unclear,
            "{system:?}: {done:#?}"
        );
    }
    let marks = Marks::of(&league).unwrap();
    let mut rows = marks.by_student();
    assert!(
        marks
            .teams
            .iter()
            .all(|line| line.team.name.starts_with("Team "))
    );
    for student in &class {
        let mut own = rows.extract_if(.., |row| {
            row.person
                .keys
                .values()
                .any(|key| [student.email(), student.login()].contains(key))
        });
        assert_eq!(
            own.next().unwrap().team.team.name,
            format!("Team {}", student.team)
        );
        assert!(own.next().is_none());
    }
    assert!(rows.is_empty());
}

#[test]
fn every_student_is_marked_once_and_every_hand_in_is_entered_for_its_team_or_listed() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for system in [
        Moodle,
        Canvas,
        Blackboard,
        Brightspace,
        Classroom,
        Gradescope,
        Autolab,
    ] {
        (0..4).for_each(|_| try_class(system, &mut rng));
    }
}
