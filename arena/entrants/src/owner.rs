//! Reads whose a file is from the name that a course system gave it.

/// A course system, as the names in its exports show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// It gives the student's or the group's name.
    Moodle,
    /// It gives the user name, and the date.
    Blackboard,
    /// It gives the name, and the date.
    Brightspace,
    /// It gives the name run together, and its own id of the student.
    Canvas,
    /// Canvas, where hand-ins are marked anonymously.
    AnonymousCanvas,
    /// It gives the mail address, and the number of the attempt.
    Autolab,
}

/// What a course system put into the name of a file or folder.
#[derive(Debug, PartialEq, Eq)]
pub struct Tag {
    /// The system that made the name.
    pub system: System,
    /// The student's name or user name.
    pub owner: String,
    /// Tells two students of one name apart. For Blackboard it is `ASSIGNMENT_USER`.
    pub id: String,
    /// Sorts a student's attempts from first to last. A date is `2025-01-31-12-00-00`. Empty if the
    /// name does not tell.
    pub attempt: String,
    /// The name that the student gave the file. Empty for a folder or a receipt.
    pub file: String,
    /// The name with the count that Canvas may have added, or the student, as in `net-1.npy`.
    pub counted_file: Option<String>,
    /// `false` if a person might have chosen such a name, as with `net_64_32_small.py`.
    pub is_certain: bool,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a course system gave a file or a folder this name.
pub fn is_named_by_course_system(name: &str) -> bool {
    Tag::parse(name).is_some_and(|tag| tag.is_certain)
}

impl Tag {
    /// The tag in the name of a file or folder, if it has one.
    pub fn parse(name: &str) -> Option<Self> {
        let systems = [
            Self::moodle,
            Self::blackboard,
            Self::brightspace,
            Self::autolab,
            Self::anonymous_canvas,
            Self::canvas,
            Self::canvas_page,
        ];
        let tag = systems.iter().find_map(|parse| parse(name));
        tag.filter(|tag| !tag.owner.is_empty())
    }

    fn new(system: System, owner: &str, id: &str, file: &str) -> Self {
        Self {
            system,
            owner: owner.trim().to_owned(),
            id: id.to_owned(),
            attempt: String::new(),
            file: file.to_owned(),
            counted_file: None,
            is_certain: true,
        }
    }

    /// `Ann Lee_1234_assignsubmission_file_bot.py`, or a folder without the last part. A group
    /// may have no id.
    fn moodle(name: &str) -> Option<Self> {
        let (student, rest) = name.split_once("_assignsubmission_")?;
        let with_id = student.rsplit_once('_').filter(|(_, id)| is_number(id));
        let (owner, id) = with_id.unwrap_or((student, ""));
        let file = rest.split_once('_').map_or("", |(_, file)| file);
        Some(Self::new(System::Moodle, owner, id, file))
    }

    /// `Homework 1_alee_attempt_2025-01-31-12-00-00_bot.py`, or a receipt that ends in `.txt`.
    fn blackboard(name: &str) -> Option<Self> {
        let (student, rest) = name.split_once("_attempt_")?;
        let (time, file) = rest.split_at_checked("2025-01-31-12-00-00".len())?;
        let (_, owner) = student.rsplit_once('_')?;
        time.split('-').all(is_number).then(|| Self {
            attempt: time.to_owned(),
            ..Self::new(
                System::Blackboard,
                owner,
                student,
                file.strip_prefix('_').unwrap_or_default(),
            )
        })
    }

    /// `1234-5678 - Ann Lee - Jan 31, 2025 1200 PM - bot.py`, or a folder without the last part.
    fn brightspace(name: &str) -> Option<Self> {
        let mut parts = name.splitn(4, " - ");
        let (id, assignment) = parts.next()?.split_once('-')?;
        let (owner, time) = (parts.next()?, parts.next()?);
        let file = parts.next().unwrap_or_default();
        (is_number(id) && is_number(assignment)).then(|| Self {
            attempt: brightspace_date(time).unwrap_or_default(),
            ..Self::new(System::Brightspace, owner, id, file)
        })
    }

    /// `ann@example.edu_3_handin.py`.
    fn autolab(name: &str) -> Option<Self> {
        let (mailbox, rest) = name.split_once('@')?;
        let (domain, rest) = rest.split_once('_')?;
        let (version, file) = rest.split_once('_')?;
        (is_number(version) && domain.contains('.')).then(|| Self {
            attempt: format!("{version:0>9}"),
            ..Self::new(System::Autolab, &format!("{mailbox}@{domain}"), "", file)
        })
    }

    /// `anon_Ab3xZ_56789_bot.py`, with `LATE` before the five letters if it was.
    fn anonymous_canvas(name: &str) -> Option<Self> {
        let rest = name
            .strip_prefix("anon_")
            .or(name.strip_prefix("LATE_anon_"))?;
        let mut parts = rest.strip_prefix("LATE_").unwrap_or(rest).splitn(3, '_');
        let (code, id, file) = (parts.next()?, parts.next()?, parts.next()?);
        let (owner, file) = (format!("anon_{code}"), without_upload_count(file));
        (code.len() == 5 && is_number(id))
            .then(|| Self::new(System::AnonymousCanvas, &owner, "", &file))
    }

    /// `leeann_1234_link.html`, for a student who handed in an address or a text, and no file.
    fn canvas_page(name: &str) -> Option<Self> {
        let (student, file) = name.rsplit_once('_')?;
        let (owner, id) = student.rsplit_once('_')?;
        let owner = owner.strip_suffix("_LATE").unwrap_or(owner);
        (is_number(id) && matches!(file, "link.html" | "text.html"))
            .then(|| Self::new(System::Canvas, owner, id, file))
    }

    /// `leeann_1234_56789_bot.py`, with `LATE` after the name if it was.
    fn canvas(name: &str) -> Option<Self> {
        let parts: Vec<&str> = name.split('_').collect();
        let has_ids = |&at: &usize| is_number(parts[at]) && is_number(parts[at + 1]);
        let at = (1..parts.len().saturating_sub(2)).find(has_ids)?;
        let owner = match &parts[..at] {
            [owner @ .., "LATE" | "late"] => owner,
            owner => owner,
        };
        let file = parts[at + 2..].join("_");
        let has_long_ids = parts[at].len() >= 4 && parts[at + 1].len() >= 4;
        let is_usual_file = matches!(&*file, "bot.py" | "agent.py") || file.ends_with(".zip");
        Some(Self {
            is_certain: has_long_ids || is_usual_file,
            counted_file: (without_upload_count(&file) != file).then(|| file.clone()),
            ..Self::new(
                System::Canvas,
                &owner.join("_"),
                parts[at],
                &without_upload_count(&file),
            )
        })
    }
}

/// Reads `Jan 31, 2025 905 PM` or `31 January 2025 21_05`.
fn brightspace_date(text: &str) -> Option<String> {
    const MONTHS: [&str; 12] = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
    ];
    let text = text
        .to_lowercase()
        .replace([':', '_', '.'], "")
        .replace(',', " ");
    let words: Vec<&str> = text.split_whitespace().collect();
    let month = |word: &&str| MONTHS.iter().position(|month| word.starts_with(month));
    let month = words.iter().find_map(month)? + 1;
    let numbers: Vec<u32> = words.iter().filter_map(|word| word.parse().ok()).collect();
    let [day, year, clock] = numbers[..] else {
        return None;
    };
    let hour = match *words.last()? {
        "am" => clock / 100 % 12,
        "pm" => clock / 100 % 12 + 12,
        _ => clock / 100,
    };
    Some(format!(
        "{year}-{month:02}-{day:02}-{hour:02}-{:02}-00",
        clock % 100
    ))
}

/// Canvas renames a file that is handed in again: `ev.py` becomes `ev-1.py`.
fn without_upload_count(file: &str) -> String {
    let Some((stem, extension)) = file.rsplit_once('.') else {
        return file.to_owned();
    };
    match stem.rsplit_once('-') {
        Some((stem, count)) if is_number(count) && count.len() <= 2 => {
            format!("{stem}.{extension}")
        }
        _ => file.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_gives_the_owner_and_the_name_of_the_file() {
        for (name, owner, file) in [
            ("Ann Lee_71_assignsubmission_file_", "Ann Lee", ""),
            ("Ann Lee_71_assignsubmission_file", "Ann Lee", ""),
            ("Ása_71_assignsubmission_file_my_bot.py", "Ása", "my_bot.py"),
            (
                "HW_1_alee_attempt_2025-01-31-12-00-00_a.zip",
                "alee",
                "a.zip",
            ),
            ("HW_alee_attempt_2025-01-31-12-00-00.txt", "alee", ""),
            ("12-34 - Ann Lee - Jan 31, 2025 1200 PM", "Ann Lee", ""),
            ("leeann_1234_56789_my_bot.py", "leeann", "my_bot.py"),
            ("leeann_LATE_1234_56789_ev-2.py", "leeann", "ev.py"),
            ("leeann_1234_link.html", "leeann", "link.html"),
            ("anon_Ab3xZ_56789_bot.py", "anon_Ab3xZ", "bot.py"),
            ("Default group_assignsubmission_file", "Default group", ""),
            (
                "a_b@example.edu_12_handin.py",
                "a_b@example.edu",
                "handin.py",
            ),
        ] {
            let tag = Tag::parse(name).unwrap();
            assert_eq!((&*tag.owner, &*tag.file), (owner, file));
            assert!(tag.is_certain, "{name}");
        }
    }

    #[test]
    fn attempts_sort_by_their_dates() {
        let times = [
            "Jan 31, 2025 1205 AM",
            "Jan 31, 2025 905 AM",
            "31 January 2025 12:00 PM",
            "Feb 2, 2025 100 PM",
        ];
        let attempts = times.map(|time| Tag::parse(&format!("1-2 - A - {time}")).unwrap().attempt);
        assert!(
            attempts.is_sorted() && attempts[0] == "2025-01-31-00-05-00",
            "{attempts:?}"
        );
    }

    #[test]
    fn names_that_people_choose_are_not_taken_for_tags() {
        for name in ["ann", "bot_2.py", "my_attempt_2.py", "a - b - c", "_1_2_x"] {
            assert_eq!(Tag::parse(name), None);
        }
        assert!(!Tag::parse("net_64_32_small.py").unwrap().is_certain);
    }
}
