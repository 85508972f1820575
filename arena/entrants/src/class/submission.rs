//! Sorts a folder's entries by their owners, and finds each owner's bot.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::open::{SubmissionFiles, open};
use super::scratch::Scratch;
use crate::archive::ZipLimits;
use crate::file_set::same_python_bot;
use crate::files::{has_extension, is_archive, is_clutter, name_of, stem_of};
use crate::owner::Tag;

/// One of a student's entries in the export, with its tag if it has one.
type Part<'a> = (&'a Path, Option<Tag>);

/// What one student or team handed in.
#[derive(Debug)]
pub struct Submission {
    /// The student's name. No two in one export are the same.
    pub owner: String,
    /// The first of the student's files or folders in the export.
    pub path: PathBuf,
    /// An error gives the cause and the remedy, and no local path.
    pub files: Result<SubmissionFiles, String>,
    /// The attempts before that last one, the latest first.
    pub earlier: Vec<Attempt>,
}

/// One of a student's attempts, which is not yet opened.
#[derive(Debug)]
pub struct Attempt {
    /// As in its [`Tag`].
    pub when: String,
    paths: Vec<PathBuf>,
}

impl Attempt {
    /// Finds its bot. `folder` and `limits` are as for [`list_export`](super::list_export).
    pub fn open(&self, folder: &Path, limits: ZipLimits) -> Result<SubmissionFiles, String> {
        let parts = self
            .paths
            .iter()
            .map(|path| (&**path, Tag::parse(&name_of(path))));
        files_of(&parts.collect::<Vec<_>>(), Scratch { folder, limits })
    }
}

/// The tag of each path that a course system named.
pub fn tags(paths: &[PathBuf]) -> BTreeMap<&Path, Tag> {
    let tagged = paths
        .iter()
        .map(|path| (&**path, Tag::parse(&name_of(path))));
    let mut tags: BTreeMap<_, _> = tagged
        .filter_map(|(path, tag)| Some((path, tag?)))
        .collect();
    let student = |tag: &Tag| (tag.owner.clone(), tag.id.clone());
    let certain = tags.values().filter(|tag| tag.is_certain);
    let certain: HashSet<_> = certain.map(student).collect();
    tags.retain(|_, tag| certain.contains(&student(tag)));
    tags
}

/// One submission for each owner of these folders, zips and tagged files.
pub fn by_owner(paths: &[PathBuf], scratch: Scratch) -> Vec<Submission> {
    let mut tags = tags(paths);
    let mut students: BTreeMap<(String, String), Vec<Part>> = BTreeMap::new();
    for path in paths {
        let tag = tags.remove(&**path);
        let student = match &tag {
            Some(tag) => (tag.owner.clone(), tag.id.clone()),
            None if path.is_dir() => (name_of(path), String::new()),
            None => (stem_of(path), String::new()),
        };
        students.entry(student).or_default().push((path, tag));
    }
    let owners: Vec<String> = students.keys().map(|(owner, _)| owner.clone()).collect();
    let submissions = students.into_iter().map(|((owner, id), mut parts)| {
        let attempt = |tag: &Option<Tag>| tag.as_ref().map(|tag| tag.attempt.clone());
        let last_attempt = parts.iter().map(|(_, tag)| attempt(tag)).max();
        let mut earlier = BTreeMap::<_, Vec<_>>::new();
        for (path, tag) in parts.extract_if(.., |(_, tag)| Some(attempt(tag)) != last_attempt) {
            let when = attempt(&tag).unwrap_or_default();
            earlier.entry(when).or_default().push(path.to_owned());
        }
        let earlier = earlier.into_iter().rev();
        let has_namesake = owners.iter().filter(|other| **other == owner).count() > 1;
        Submission {
            owner: if has_namesake && !id.is_empty() {
                format!("{owner} ({id})")
            } else {
                owner
            },
            path: parts[0].0.to_owned(),
            files: files_of(&parts, scratch),
            earlier: earlier
                .map(|(when, paths)| Attempt { when, paths })
                .collect(),
        }
    });
    submissions.collect()
}

/// Each folder or zip of a student is searched alone, and the loose files together.
fn files_of(parts: &[Part], scratch: Scratch) -> Result<SubmissionFiles, String> {
    let (mut found, mut loose) = (Vec::new(), Vec::<(PathBuf, PathBuf)>::new());
    for (path, tag) in parts {
        match tag {
            Some(Tag {
                file, counted_file, ..
            }) if !path.is_dir() && !is_archive(path) => {
                // The bot may open its data by either name. Code with a count could not be imported.
                let is_data = !has_extension(
                    path,
                    &[
                        "py",
                        "ipynb",
                        "c",
                        "cpp",
                        "cc",
                        "h",
                        "java",
                        "so",
                        arena_os::LIBRARY,
                    ],
                );
                if let Some(counted) = counted_file.as_ref().filter(|_| is_data && path.is_file()) {
                    loose.push((path.into(), counted.into()));
                    if parts
                        .iter()
                        .filter(|(_, other)| {
                            other.as_ref().is_some_and(|other| other.file == *file)
                        })
                        .count()
                        > 1
                    {
                        continue;
                    }
                }
                if loose.iter().any(|(_, name)| name == Path::new(file)) {
                    return Err(ambiguous(&format!("{file} was handed in twice")));
                }
                if path.is_file() && !file.is_empty() && !is_clutter(file) {
                    loose.push((path.into(), file.into()));
                }
            }
            _ => found.push((name_of(path), open(path, scratch))),
        }
    }
    if !loose.is_empty() || found.is_empty() {
        let folder = scratch.collect(&loose).map_err(|error| error.to_string());
        let files = folder.and_then(|folder| open(&folder, scratch));
        found.push(("the loose files".to_owned(), files));
    }

    let (mut bots, failures): (Vec<_>, Vec<_>) = found.into_iter().partition(|(_, f)| f.is_ok());
    bots.dedup_by(|(_, one), (_, other)| {
        matches!((one, other), (Ok(one), Ok(other)) if same_python_bot(&one.entry, &other.entry))
    });
    if let [(one, _), (other, _), ..] = &bots[..] {
        return Err(ambiguous(&format!("{one} and {other} each hold a bot")));
    }
    let (_, files) = (bots.into_iter().chain(failures).next()).expect("there is at least one part");
    files
}

fn ambiguous(cause: &str) -> String {
    arena_core::text::printable(&format!("its entry file is ambiguous: {cause}; keep one"))
}
