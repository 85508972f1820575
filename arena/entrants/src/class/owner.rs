//! Reads whose a file is from the name that a course system gave it.

/// What a course system put into the name of a file or folder.
#[derive(Debug, PartialEq, Eq)]
pub struct Tag {
    /// The student's name or user name.
    pub owner: String,
    /// Tells two students of one name apart.
    pub id: String,
    /// Sorts a student's attempts from first to last. Empty if the name does not tell.
    pub attempt: String,
    /// The name that the student gave the file. Empty for a folder or a receipt.
    pub file: String,
    /// `false` if a person might have chosen such a name, as with `net_64_32_small.py`.
    pub is_certain: bool,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl Tag {
    pub fn parse(name: &str) -> Option<Self> {
        let systems = [
            Self::moodle,
            Self::blackboard,
            Self::brightspace,
            Self::canvas,
        ];
        let tag = systems.iter().find_map(|parse| parse(name));
        tag.filter(|tag| !tag.owner.is_empty())
    }

    fn new(owner: &str, id: &str, file: &str) -> Self {
        Self {
            owner: owner.trim().to_owned(),
            id: id.to_owned(),
            attempt: String::new(),
            file: file.to_owned(),
            is_certain: true,
        }
    }

    /// `Ann Lee_1234_assignsubmission_file_bot.py`, or a folder without the last part.
    fn moodle(name: &str) -> Option<Self> {
        let (student, rest) = name.split_once("_assignsubmission_")?;
        let (owner, id) = student.rsplit_once('_')?;
        let file = rest.split_once('_').map_or("", |(_, file)| file);
        Some(Self::new(owner, id, file))
    }

    /// `Homework 1_alee_attempt_2025-01-31-12-00-00_bot.py`, or a receipt that ends in `.txt`.
    fn blackboard(name: &str) -> Option<Self> {
        let (student, rest) = name.split_once("_attempt_")?;
        let (time, file) = rest.split_at_checked("2025-01-31-12-00-00".len())?;
        let (_, owner) = student.rsplit_once('_')?;
        time.split('-').all(is_number).then(|| Self {
            attempt: time.to_owned(),
            ..Self::new(owner, student, file.strip_prefix('_').unwrap_or_default())
        })
    }

    /// `1234-5678 - Ann Lee - Jan 31, 2025 1200 PM - bot.py`, or a folder without the last part.
    fn brightspace(name: &str) -> Option<Self> {
        let mut parts = name.splitn(4, " - ");
        let (id, assignment) = parts.next()?.split_once('-')?;
        let (owner, _time) = (parts.next()?, parts.next()?);
        (is_number(id) && is_number(assignment))
            .then(|| Self::new(owner, id, parts.next().unwrap_or_default()))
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
            ..Self::new(&owner.join("_"), parts[at], &without_upload_count(&file))
        })
    }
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
        ] {
            let tag = Tag::parse(name).unwrap();
            assert_eq!((&*tag.owner, &*tag.file), (owner, file));
            assert!(tag.is_certain, "{name}");
        }
    }

    #[test]
    fn names_that_people_choose_are_not_taken_for_tags() {
        for name in ["ann", "bot_2.py", "my_attempt_2.py", "a - b - c", "_1_2_x"] {
            assert_eq!(Tag::parse(name), None);
        }
        assert!(!Tag::parse("net_64_32_small.py").unwrap().is_certain);
    }
}
