//! What an export says of who sent each hand-in, and when.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use arena_entrants::{Submission, System, Tag, ZipLimits, is_archive, list_export, unpack_archive};
use jiff::Timestamp;
use jiff::civil::DateTime;
use yaml_rust2::{Yaml, YamlLoader};
use zip::ZipArchive;

use super::class::Class;
use super::sender::Sender;
use crate::league::Scratch;
use crate::names::{self, plain_words};
use crate::refusal::Refusal;
use crate::settings::Settings;

const GRADESCOPE: &str = "submission_metadata.yml";
/// The most earlier attempts of one student that are entered, as each costs a check.
const MAX_FALLBACKS: usize = 3;
/// Names that an export or a bot's folder has, and no student.
const NOBODY: &str = "export download submissions submission handins files bot agent src source code main \
    defaultgroup studenttest teststudent";

fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

fn is_nobody(name: &str) -> bool {
    let plain = plain_words(name).concat();
    NOBODY.split(' ').any(|nobody| nobody == plain) || plain.is_empty()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let all = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    all.filter(|path| !name_of(path).starts_with('.') && !path.ends_with("__MACOSX"))
        .collect()
}

/// The folders around all of a zip's files. Unpacking strips them, though they may name the student.
fn wrapping_folders(archive: &Path) -> PathBuf {
    let Some(zip) = File::open(archive)
        .ok()
        .and_then(|file| ZipArchive::new(file).ok())
    else {
        return PathBuf::new();
    };
    let names = zip
        .file_names()
        .flatten()
        .map(|name| name.replace('\\', "/"));
    let is_hidden = |part: &str| part.starts_with('.') || part == "__MACOSX";
    let files = names.filter(|name| {
        !name
            .split('/')
            .any(|part| part.is_empty() || is_hidden(part))
    });
    let files: Vec<String> = files.collect();
    let shared = shared_start(files.iter().map(String::as_str), '/');
    files
        .first()
        .map(|first| first[..shared].into())
        .unwrap_or_default()
}

/// The folder that holds the hand-ins: the export's own, or one that only wraps them.
fn top_folder(path: &Path, scratch: &Scratch, limits: ZipLimits, class: &Class) -> Result<PathBuf> {
    let mut top = path.to_owned();
    if is_archive(path) {
        top = scratch
            .path("unpacked")
            .join(path.file_stem().unwrap_or_default());
        let unpacked = unpack_archive(path, &top.join(wrapping_folders(path)), limits.for_class());
        unpacked.map_err(|error| Refusal::unusable(error.to_string()))?;
    }
    while let [only] = &entries(&top)[..] {
        let (name, inside) = (name_of(only), entries(only));
        let is_a_system_s = |path: &PathBuf| {
            path.ends_with(GRADESCOPE)
                || Tag::parse(&name_of(path)).is_some_and(|tag| tag.is_certain)
        };
        let has_students =
            inside.len() > 1 && inside.iter().any(|path| class.knows(&name_of(path)));
        let wraps = is_nobody(&name) || has_students || inside.iter().any(is_a_system_s);
        if !wraps || inside.is_empty() || only.is_symlink() || class.knows(&name) {
            break;
        }
        top = only.clone();
    }
    Ok(top)
}

/// Each hand-in of an export, and the names of its files that are in none.
pub fn read(
    path: &Path,
    scratch: &Scratch,
    settings: &Settings,
    class: &Class,
) -> Result<(Vec<Sender>, Vec<String>)> {
    // These only bound the work of listing. Each bot is then held to the league's own limits.
    let (usual, own) = (ZipLimits::default(), &settings.uploads);
    let limits = ZipLimits {
        max_archive_bytes: usual.max_archive_bytes.max(own.size),
        max_unpacked_bytes: own.unpacked_size.max(256 << 20),
        max_files: usual.max_files.max(own.files),
    };
    let top = top_folder(path, scratch, limits, class)?;
    let submissions =
        list_export(&top, &scratch.path("export"), limits).map_err(Refusal::unusable)?;
    let tags: Vec<Option<Tag>> = submissions.iter().map(tag_of).collect();
    let blackboard = tags
        .iter()
        .flatten()
        .filter(|tag| tag.system == System::Blackboard);
    let assignment = shared_start(blackboard.map(|tag| &*tag.id), '_');
    let repository = shared_start(submissions.iter().map(|submission| &*submission.owner), '-');
    let metadata = read_metadata(&submissions)?;

    let mut senders = Vec::new();
    for (submission, tag) in submissions.iter().zip(&tags) {
        let mut sender = Sender::called(&submission.owner, submission);
        match tag {
            Some(tag) => sender.take_tag(tag, assignment, settings, class),
            None if submissions.len() == 1 => sender.take_folders(submission, &top),
            None => {}
        }
        let classroom = endings(&submission.owner, repository, '-').filter(|_| tag.is_none());
        sender
            .names
            .extend(classroom.filter(|name| class.is_on_github(name)));
        sender.take_metadata(&metadata[&*submission.owner]);
        let opened = submission.earlier.iter().filter_map(|attempt| {
            let files = attempt.open(&scratch.path("export"), limits).ok()?;
            // Without a date its number stands in, which puts it below every other hand-in.
            let time = date_of(&attempt.when, settings).or(attempt.when.parse().ok())?;
            Some((files.root, time))
        });
        sender.fallbacks.extend(opened.take(MAX_FALLBACKS));
        sender.fallbacks.reverse();
        senders.push(sender);
    }
    senders.sort_by(|one, other| one.label.cmp(&other.label));
    Ok((senders, ignored(&submissions, &top)))
}

fn date_of(attempt: &str, settings: &Settings) -> Option<i64> {
    let local = DateTime::strptime("%Y-%m-%d-%H-%M-%S", attempt).ok()?;
    Some(
        local
            .to_zoned(settings.zone())
            .ok()?
            .timestamp()
            .as_second(),
    )
}

/// The tag that gave a submission its owner.
fn tag_of(submission: &Submission) -> Option<Tag> {
    let tag = Tag::parse(&name_of(&submission.path))?;
    let namesake = format!("{} ({})", tag.owner, tag.id);
    [&tag.owner, &namesake]
        .contains(&&submission.owner)
        .then_some(tag)
}

/// The length of what all these names start with, up to and with a separator.
fn shared_start<'a>(mut names: impl Iterator<Item = &'a str> + Clone, separator: char) -> usize {
    let first = names.next().unwrap_or_default();
    let mut ends = first.rmatch_indices(separator).map(|(at, _)| at + 1);
    ends.find(|&end| names.clone().all(|name| name.starts_with(&first[..end])))
        .unwrap_or(0)
}

/// What may be the user name in `ASSIGNMENT_USER`, where both may hold the separator: the longest first.
fn endings(name: &str, shared: usize, separator: char) -> impl Iterator<Item = String> {
    let starts = name.match_indices(separator).map(|(at, _)| at + 1);
    starts
        .take_while(move |&start| start <= shared)
        .map(|start| name[start..].to_owned())
}

/// Gradescope's record of each submission, by its folder's name.
fn read_metadata(submissions: &[Submission]) -> Result<Yaml> {
    let file = submissions
        .first()
        .map(|first| first.path.with_file_name(GRADESCOPE));
    let Some(file) = file.filter(|file| file.is_file()) else {
        return Ok(Yaml::Null);
    };
    let text = fs::read_to_string(file).with_context(|| format!("cannot read {GRADESCOPE}"))?;
    let documents = YamlLoader::load_from_str(&text);
    let mut documents = documents
        .map_err(|error| Refusal::unusable(format!("{GRADESCOPE} is damaged: {error}")))?;
    Ok(documents.pop().unwrap_or(Yaml::Null))
}

fn ignored(submissions: &[Submission], top: &Path) -> Vec<String> {
    let taken: BTreeSet<&Path> = submissions
        .iter()
        .map(|submission| &*submission.path)
        .collect();
    if taken.contains(top) {
        return Vec::new();
    }
    let folders: BTreeSet<&Path> = taken
        .iter()
        .filter_map(|path| path.parent())
        .chain([top])
        .collect();
    let is_used = |path: &PathBuf| {
        let (name, mut roots) = (
            name_of(path),
            submissions
                .iter()
                .filter(|s| s.path.is_file())
                .flat_map(|s| &s.files),
        );
        taken.contains(&**path)
            || folders.iter().any(|folder| folder.starts_with(path))
            || name == GRADESCOPE
            || Tag::parse(&name).is_some_and(|tag| tag.is_certain)
            || roots.any(|files| files.root.join(&name).exists())
    };
    let rest = folders
        .iter()
        .flat_map(|folder| entries(folder))
        .filter(|path| !is_used(path));
    let names: BTreeSet<String> = rest.map(|path| names::tidy(&name_of(&path))).collect();
    names.into_iter().collect()
}

impl Sender {
    fn called(name: &str, submission: &Submission) -> Self {
        let label = names::tidy(name);
        let files = submission.files.as_ref().map(|files| files.root.clone());
        Self {
            identity: (!is_nobody(&label)).then(|| names::key(&label)),
            names: vec![label.clone()],
            together: Vec::new(),
            canvas_id: None,
            has_namesake: false,
            is_named: !is_nobody(&label),
            date: None,
            files: files.map_err(Clone::clone),
            attempts: submission.earlier.len() + 1,
            fallbacks: Vec::new(),
            label,
        }
    }

    fn take_tag(&mut self, tag: &Tag, assignment: usize, settings: &Settings, class: &Class) {
        self.date = date_of(&tag.attempt, settings);
        if tag.system == System::Blackboard {
            self.label = names::tidy(&tag.id[assignment..]);
            self.names = endings(&tag.id, assignment, '_').collect();
            self.names.push(self.label.clone());
            if let Some(known) = self.names.iter().find(|name| class.knows(name)) {
                self.label = names::tidy(known);
            }
            self.identity = Some(names::key(&self.label));
            return;
        }
        self.has_namesake = self.label != names::tidy(&tag.owner);
        self.names.push(tag.owner.clone());
        self.is_named = !is_nobody(&tag.owner) && tag.system != System::AnonymousCanvas;
        if !tag.id.is_empty() {
            self.identity = Some(format!("{} {}", names::key(&tag.owner), tag.id));
        }
        match tag.system {
            System::Canvas => self.canvas_id = Some(tag.id.clone()),
            // A group's hand-in may be named `GROUP-STUDENT`.
            System::Moodle => {
                let splits = tag
                    .owner
                    .match_indices('-')
                    .map(|(at, _)| (&tag.owner[..at], &tag.owner[at + 1..]));
                let of_group = splits.filter(|(group, _)| is_nobody(group) || class.knows(group));
                self.names
                    .extend(of_group.map(|(_, student)| student.to_owned()));
            }
            _ => {}
        }
    }

    /// For an export's only hand-in, any folder on the way to the bot may be named for the student.
    fn take_folders(&mut self, submission: &Submission, top: &Path) {
        let Ok(files) = &submission.files else { return };
        let within = files
            .entry
            .strip_prefix(&files.root)
            .unwrap_or(Path::new(""));
        let inner = within.with_extension("");
        self.names.extend(
            inner
                .iter()
                .map(|name| names::tidy(&name.to_string_lossy())),
        );
        self.names.retain(|name| !is_nobody(name));
        // The export's own name is whatever the download was saved as.
        if submission.path == top {
            (self.is_named, self.identity) = (false, None);
        }
    }

    fn take_metadata(&mut self, record: &Yaml) {
        let Some(submitters) = record[":submitters"].as_vec() else {
            return;
        };
        let all = |field: &'static str| {
            submitters
                .iter()
                .filter_map(move |submitter| match &submitter[field] {
                    Yaml::Integer(number) => Some(number.to_string()),
                    other => other
                        .as_str()
                        .map(names::tidy)
                        .filter(|text| !text.is_empty()),
                })
        };
        self.names = [":email", ":sid", ":name"]
            .into_iter()
            .flat_map(all)
            .collect();
        self.together = all(":email").collect();
        self.identity = self.names.first().map(|key| names::key(key));
        if let Some(name) = all(":name").next().or(self.names.first().cloned()) {
            self.label = name;
        }
        // Ruby leaves a space before the offset.
        let date = record[":created_at"].as_str().and_then(|text| {
            let text = text.replacen(' ', "T", 1).replace(' ', "");
            text.parse::<Timestamp>().ok()
        });
        self.date = date.map(Timestamp::as_second);
    }
}
