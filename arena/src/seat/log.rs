//! What bots print.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::text::printable;

/// The most that a bot's log holds, in bytes.
const LOG_BYTES: u64 = 1 << 20;
/// How much of a bot's last output goes with its fault, in bytes.
const TAIL_BYTES: usize = 1000;

/// Where a bot's output goes.
pub enum Log {
    Discard,
    /// A file that is made at the first output, and shared by all the bot's processes.
    File {
        path: PathBuf,
        open: Mutex<Option<(File, u64)>>,
    },
}

impl Log {
    pub fn file(path: PathBuf) -> Self {
        let open = Mutex::new(None);
        Self::File { path, open }
    }

    pub fn write(&self, bytes: &[u8]) {
        match self {
            Self::Discard => {}
            Self::File { path, open } => {
                let mut open = open.lock().unwrap_or_else(PoisonError::into_inner);
                // A log that cannot be written must not cost a game.
                let _ = append(path, &mut open, bytes);
            }
        }
    }
}

fn append(path: &Path, open: &mut Option<(File, u64)>, bytes: &[u8]) -> io::Result<()> {
    const CUT: &[u8] = b"\n[the log is full; later output was dropped]\n";
    let (file, size) = match open {
        Some(open) => open,
        None => {
            path.parent().map(fs::create_dir_all).transpose()?;
            let file = File::options().append(true).create(true).open(path)?;
            let size = file.metadata()?.len();
            open.insert((file, size))
        }
    };
    if *size >= LOG_BYTES {
        return Ok(());
    }
    let room = ((LOG_BYTES - *size) as usize).saturating_sub(CUT.len());
    let mut kept = bytes[..bytes.len().min(room)].to_vec();
    // A log is read with `cat`, so it must not hold escape codes either.
    for byte in &mut kept {
        if byte.is_ascii_control() && !matches!(byte, b'\n' | b'\t') {
            *byte = b'?';
        }
    }
    if bytes.len() > room {
        kept.extend(CUT);
    }
    *size += kept.len() as u64;
    file.write_all(&kept)
}

/// The end of one process's output.
#[derive(Default)]
pub struct Tail(Vec<u8>);

impl Tail {
    pub fn push(&mut self, bytes: &[u8]) {
        self.0
            .extend(&bytes[bytes.len().saturating_sub(TAIL_BYTES)..]);
        self.0.drain(..self.0.len().saturating_sub(TAIL_BYTES));
    }

    pub fn text(&self) -> String {
        printable(&String::from_utf8_lossy(&self.0))
    }
}
