//! Which files of a folder are bots.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// The file of a course agent.
const AGENT: &str = "agent.py";
/// The course's modules, which students keep beside their agents.
const COURSE_MODULES: [&str; 2] = ["Backgammon.py", "flipped_agent.py"];

/// In any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let found = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|wanted| found.eq_ignore_ascii_case(wanted))
}

pub fn is_python_file(path: &Path) -> bool {
    has_extension(path, &["py"])
}

/// The libraries and Python bots directly in a folder, in order. A course agent's folder stands
/// for the agent.
pub fn bot_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let has_agent = folder.join(AGENT).is_file();
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with('.') {
            continue;
        }
        if path.is_dir() {
            files.extend(Some(path.join(AGENT)).filter(|agent| !has_agent && agent.is_file()));
        } else if is_library(&path) || is_python_file(&path) && !is_helper(&path, &name, has_agent)
        {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

fn is_library(path: &Path) -> bool {
    has_extension(path, &["so", "dylib"])
}

/// Beside a course agent, scripts train it and modules serve it. Elsewhere any file may be a bot,
/// and one that is broken should be reported rather than passed over.
fn is_helper(path: &Path, name: &str, has_agent: bool) -> bool {
    let defines_choose = || {
        path.is_file() && fs::read_to_string(path).is_ok_and(|text| text.contains("def choose("))
    };
    name.starts_with('_')
        || COURSE_MODULES.contains(&name)
        || has_agent && name != AGENT && !defines_choose()
}
