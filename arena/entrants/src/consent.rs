//! What the user has agreed to, once for all, on a system that lacks a guard.

use std::path::PathBuf;
use std::{env, fs, io};

/// A guard that the user may do without. The consent is an empty file among their settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consent {
    /// Bots and builds run with as much of the sandbox as the system has, which may be none.
    NoSandbox,
    /// A run goes on in a folder that cannot be locked.
    NoLock,
}

impl Consent {
    fn file(self) -> Option<PathBuf> {
        let named = env::var_os("XDG_CONFIG_HOME").filter(|value| !value.is_empty());
        let settings = named.map(PathBuf::from);
        let settings = settings.or_else(|| Some(env::home_dir()?.join(".config")))?;
        Some(settings.join("arena").join(match self {
            Self::NoSandbox => "allow-no-sandbox",
            Self::NoLock => "allow-no-lock",
        }))
    }

    pub fn is_given(self) -> bool {
        self.file().is_some_and(|file| file.exists())
    }

    /// Remembers it, and gives the file to delete to take it back.
    pub fn give(self) -> io::Result<PathBuf> {
        let file = self.file().ok_or(io::ErrorKind::NotFound)?;
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&file, "").map(|()| file)
    }

    /// How the user gives it, as the end of a message.
    pub fn how_to_give(self) -> String {
        match self.file() {
            Some(file) => {
                // So that the file is all that is missing.
                let _ = file.parent().map(fs::create_dir_all);
                format!("create the empty file {}", file.display())
            }
            None => "set HOME, so that the arena can keep a setting".to_owned(),
        }
    }
}
