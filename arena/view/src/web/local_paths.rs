//! Takes the paths of the machine that played a run out of text that others will read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use arena_os::RealPath;
use arena_run::Run;

/// The longest folder that is looked for, in bytes.
const MAX_FOLDER: usize = 1024;

pub struct LocalPaths {
    /// A file in one of these is named from there, as its author would name it.
    bot_folders: HashSet<String>,
    /// Folders that are known to be on the machine. Their names may hold spaces.
    known_folders: HashSet<String>,
}

/// The run may have been played on either system.
fn slashed(path: &Path) -> PathBuf {
    match path.to_string_lossy() {
        text if text.starts_with('/') => path.into(),
        text => text.replace('\\', "/").into(),
    }
}

impl LocalPaths {
    pub fn of(run: &Run) -> Self {
        let files = run.manifest.bots.iter().flat_map(|e| e.bot.source.file());
        let folders: Vec<PathBuf> = files
            .flat_map(|file| Some(slashed(file).parent()?.into()))
            .collect();
        let origins = run.manifest.bots.iter().flat_map(|e| e.bot.origin.clone());
        let left_out = run
            .manifest
            .left_out
            .iter()
            .map(|bot| (&bot.argument).into());
        let others: Vec<_> = origins
            .chain(left_out)
            .chain(run.path.real_path())
            .collect();
        Self::new(&folders, &others)
    }

    fn new(bot_folders: &[PathBuf], others: &[PathBuf]) -> Self {
        let (bot_folders, others) = (bot_folders.iter(), others.iter());
        let text = |folder: &Path| folder.to_string_lossy().into_owned();
        let known: Vec<PathBuf> = bot_folders
            .clone()
            .chain(others)
            .map(|it| slashed(it))
            .collect();
        Self {
            bot_folders: bot_folders.map(|folder| text(&slashed(folder))).collect(),
            known_folders: known
                .iter()
                .flat_map(|it| it.ancestors())
                .map(text)
                .collect(),
        }
    }

    /// The text with each absolute path cut down to its end.
    pub fn hide(&self, text: &str) -> String {
        let (mut shown, mut done) = (String::new(), 0);
        // It has the same length, so a place in one is that place in the other.
        let with_slashes = text.replace('\\', "/");
        for at in 0..text.len() {
            let searched = match text.as_bytes()[at..] {
                _ if at < done => continue,
                [b'/', ..] => text,
                [b'A'..=b'Z' | b'a'..=b'z', b':', b'\\' | b'/', ..] => &with_slashes,
                [b'\\', b'\\', next, ..] if next.is_ascii_alphanumeric() => &with_slashes,
                _ => continue,
            };
            let is_address = text[at..].starts_with("//") || text[at..].starts_with("/ ");
            if !is_address && let Some((length, end)) = self.path_at(&text[..at], &searched[at..]) {
                shown.extend([&text[done..at], &end]);
                done = at + length;
            }
        }
        shown + &text[done..]
    }

    /// If `text` starts with a path, its length and what to show in its place.
    fn path_at(&self, before: &str, text: &str) -> Option<(usize, String)> {
        let opener = before.chars().next_back().unwrap_or(' ');
        let may_start = opener.is_whitespace() || "\"'`([{=,:<".contains(opener);
        if !(may_start || before.ends_with("file://")) {
            return None;
        }
        let is_quoted = "\"'`".contains(opener);
        let is_end = |c: char| {
            c == '\n'
                || if is_quoted {
                    c == opener
                } else {
                    c.is_whitespace()
                }
        };
        let ends = text
            .char_indices()
            .take_while(|&(at, c)| at < MAX_FOLDER && c != '\n');
        let ends = ends.filter(|&(at, c)| at > 1 && !c.is_alphanumeric());
        let ends = ends.map(|(at, _)| at).chain([text.len()]);
        let known = ends
            .filter(|&end| self.known_folders.contains(&text[..end]))
            .last();
        let known = known.unwrap_or_default();
        let length = text[known..]
            .find(is_end)
            .map_or(text.len(), |at| known + at);
        let (path, (folder, within)) = (&text[..length], text[..length].split_at(known));
        let (above, name) = path.trim_end_matches('/').rsplit_once('/')?;
        let end = match (within.strip_prefix('/'), path.rsplit_once("-packages/")) {
            (_, Some((_, module))) => format!("…/{module}"),
            (Some(within), _) if self.bot_folders.contains(folder) => within.to_owned(),
            _ if ["", "/dev"].contains(&above) => return None,
            _ => format!("…/{name}"),
        };
        Some((length, end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_keeps_only_what_its_reader_can_use() {
        let folders = [
            "/home/t/My Class/Ann Lee".into(),
            r"C:\Users\Ann Lee\bot".into(),
        ];
        let paths = LocalPaths::new(&folders, &[]);
        for (text, shown) in [
            (
                "File \"/home/t/My Class/Ann Lee/ai/ev.py\", line 3",
                "File \"ai/ev.py\", line 3",
            ),
            (
                "at /home/t/My Class/Ann Lee/bot.py:3 and",
                "at bot.py:3 and",
            ),
            ("no /home/t/My Class/key.txt here", "no …/key.txt here"),
            ("in /home/t/My Class", "in …/My Class"),
            ("'/opt/some where/x.npy'", "'…/x.npy'"),
            (r"in C:\Users\Ann Lee\bot\ai\ev.py now", "in ai/ev.py now"),
            (r"no file 'C:\\Users\\Ann Lee\\w.bin'", "no file '…/w.bin'"),
            (r"read \\server\ann\w.bin", "read …/w.bin"),
            ("/v/lib/site-packages/torch/nn.py", "…/torch/nn.py"),
            ("w=/data/w.bin", "w=…/w.bin"),
            ("file:///data/w.bin", "file://…/w.bin"),
        ] {
            assert_eq!(paths.hide(text), shown);
        }
        let harmless = "24/18 bar/22 a / b/c /dev/null https://example.org/a/b src/lib.rs é/ /";
        assert_eq!(paths.hide(harmless), harmless);
    }
}
