//! What bots print.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use arena_core::end::{Fault, FaultKind};
use arena_core::text::{printable, printable_lines};

/// The most that a bot's log holds, in bytes.
const LOG_BYTES: u64 = 1 << 20;
/// How much of a bot's last output goes with its fault, in bytes.
const TAIL_BYTES: usize = 8 << 10;

/// The line of a fault's message above what the bot printed.
const OUTPUT_HEADING: &str = "The end of what it printed:";

/// Where a bot's output goes.
pub enum Log {
    Discard,
    /// A file that is made at the first output, and shared by all the bot's processes.
    File {
        path: PathBuf,
        open: Mutex<Option<(File, u64)>>,
    },
    Lines(Mutex<Lines>),
}

impl Log {
    pub fn file(path: PathBuf) -> Self {
        let open = Mutex::new(None);
        Self::File { path, open }
    }

    /// Calls `show` with each line, which has no control character and no line feed.
    pub fn lines(show: impl FnMut(&str) + Send + 'static) -> Self {
        Self::Lines(Mutex::new(Lines {
            show: Box::new(show),
            line: Vec::new(),
            room: LOG_BYTES as usize,
        }))
    }

    pub fn write(&self, bytes: &[u8]) {
        match self {
            Self::Discard => {}
            Self::File { path, open } => {
                let mut open = open.lock().unwrap_or_else(PoisonError::into_inner);
                // A log that cannot be written must not cost a game.
                let _ = append(path, &mut open, bytes);
            }
            Self::Lines(lines) => lines
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(bytes),
        }
    }
}

/// Hands on a bot's output a whole line at a time.
pub struct Lines {
    show: Box<dyn FnMut(&str) + Send>,
    line: Vec<u8>,
    /// How many more bytes will be shown.
    room: usize,
}

impl Lines {
    fn push(&mut self, bytes: &[u8]) {
        let kept = &bytes[..bytes.len().min(self.room)];
        for piece in kept.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(piece);
            if piece.ends_with(b"\n") {
                self.end_line();
            }
        }
        self.room -= kept.len();
        if self.room == 0 && !kept.is_empty() {
            self.line.extend(b" [later output is dropped]");
            self.end_line();
        }
    }

    fn end_line(&mut self) {
        // The mark keeps the line's indent from being trimmed.
        let marked = printable(&format!(">{}", String::from_utf8_lossy(&self.line)));
        (self.show)(&marked[1..]);
        self.line.clear();
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        if !self.line.is_empty() {
            self.end_line();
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
    let bytes = without_carriage_returns(bytes);
    let mut kept = without_controls(&bytes[..bytes.len().min(room)]);
    if bytes.len() > room {
        kept.extend(CUT);
    }
    *size += kept.len() as u64;
    file.write_all(&kept)
}

/// A program for Windows writes one before each line feed, which may come in the next piece.
fn without_carriage_returns(bytes: &[u8]) -> Vec<u8> {
    let ends_line =
        |at: usize| bytes[at] == b'\r' && matches!(bytes.get(at + 1), None | Some(b'\n'));
    let kept = (0..bytes.len()).filter(|&at| !ends_line(at));
    kept.map(|at| bytes[at]).collect()
}

/// A log is read with `cat`, so it must not hold escape codes. Each byte of a control character, or
/// of what is not UTF-8, becomes `?`.
fn without_controls(bytes: &[u8]) -> Vec<u8> {
    let mut kept = bytes.to_vec();
    let mut at = 0;
    for chunk in bytes.utf8_chunks() {
        let is_control = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
        for (offset, control) in chunk.valid().match_indices(is_control) {
            kept[at + offset..][..control.len()].fill(b'?');
        }
        at += chunk.valid().len();
        kept[at..][..chunk.invalid().len()].fill(b'?');
        at += chunk.invalid().len();
    }
    kept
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
        printable_lines(&String::from_utf8_lossy(&self.0))
    }

    /// Adds the output to a fault's message, whose first line must do as a summary.
    pub fn add_to(&self, fault: &mut Fault) {
        let text = self.text();
        let mut lines: Vec<&str> = text.lines().collect();
        if fault.kind == FaultKind::Panic {
            // Rust has printed the panic, and Python the traceback, that the message already holds.
            let panic =
                |line: &&str| line.starts_with("thread '") && line.contains(" panicked at ");
            lines.truncate(lines.iter().rposition(panic).unwrap_or(lines.len()));
            let told = printable_lines(&fault.message);
            let is_told = |line: &mut &str| {
                line.is_empty() || told.lines().any(|told| told.trim() == line.trim())
            };
            while lines.pop_if(is_told).is_some() {}
        } else if let Some(last) = lines.last() {
            fault.message += &format!("; its last output: {}", last.trim());
        }
        if lines.len() > usize::from(fault.kind != FaultKind::Panic) {
            fault.message += &format!("\n{OUTPUT_HEADING}\n{}", lines.join("\n"));
        }
    }
}
