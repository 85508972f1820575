//! The file that a report goes to. Nothing but an untouched report is ever replaced, and only in one step.

use std::fs::{self};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use arena_core::files::MANIFEST;
use arena_os::RealPath;
use arena_run::file_stem;

use crate::own_file::{BLANK_SEAL, Occupant, seal};

const TITLE_END: &str = ": arena report</title>";

/// A place that is fit to take a report.
pub struct Destination {
    /// As the caller named it.
    path: PathBuf,
    /// With links followed.
    target: PathBuf,
}

impl Destination {
    /// An error says why the report must not go there.
    pub fn new(path: &Path) -> Result<Self> {
        let (target, shown) = (path.real_path().unwrap_or(path.into()), path.display());
        ensure!(
            !target.is_dir(),
            "{shown} is a folder; name a file with --out, such as {}",
            path.join("report.html").display()
        );
        let extension = target.extension().unwrap_or_default().to_ascii_lowercase();
        if extension != "html" && extension != "htm" {
            let folder = folder_of(&target);
            let is_in_a_run = folder.join(MANIFEST).exists()
                || folder.ends_with("logs") && folder.with_file_name(MANIFEST).exists();
            ensure!(
                !is_in_a_run,
                "{shown} could replace one of a run's own files; give --out a name that ends in .html"
            );
        }
        let occupant =
            Occupant::of(&target, TITLE_END).with_context(|| format!("cannot read {shown}"))?;
        ensure!(
            occupant != Occupant::Person,
            "{shown} is not a report, or has been edited, so it is left as it is; move it away, or name another file with --out"
        );
        let path = path.into();
        Ok(Self { path, target })
    }

    /// In a run's folder: `report.html`, or `report-NAME.html` for one bot's author.
    pub fn usual_path(run: &Path, for_bot: Option<&str>) -> PathBuf {
        let suffix = for_bot.map(|bot| format!("-{}", file_stem(bot)));
        run.join(format!("report{}.html", suffix.unwrap_or_default()))
    }

    /// If this fails, the file is as it was.
    pub fn write(&self, html: &str) -> Result<()> {
        self.replace(html).with_context(|| {
            let path = self.path.display();
            format!("cannot write {path}; name another file with --out")
        })
    }

    fn replace(&self, html: &str) -> io::Result<()> {
        let old = fs::metadata(&self.target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A pipe or a device.
            return fs::write(&self.target, html);
        }
        let mode = old.map_or(0o666, |old| arena_os::mode(&old));
        let mut file = arena_os::draft_in(folder_of(&self.target), mode)?;
        let (doctype, rest) = html.split_once('\n').unwrap_or((html, ""));
        write!(file, "{doctype}\n<!-- {BLANK_SEAL} -->\n{rest}")?;
        seal(file.as_file_mut())?;
        file.as_file().sync_all()?;
        Occupant::of(&self.target, TITLE_END)?.keep(&self.target)?;
        arena_os::put_in_place(file, &self.target)
    }
}

fn folder_of(file: &Path) -> &Path {
    let folder = file
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty());
    folder.unwrap_or(Path::new("."))
}
