//! The process boundary on other Unix systems, where a child's CPU time and memory are not read:
//! only elapsed time limits it.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

pub fn shared_memory(bytes: usize) -> io::Result<File> {
    let file = tempfile::tempfile()?;
    file.set_len(bytes as u64)?;
    Ok(file)
}

pub fn seal_read_only(_: &File) -> io::Result<()> {
    Ok(())
}

pub fn own_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn become_seat() {}

pub struct Usage;

impl Usage {
    pub fn new(_: u32) -> Self {
        Self
    }

    pub fn cpu(&mut self) -> Duration {
        Duration::ZERO
    }

    pub fn memory(&mut self) -> u64 {
        0
    }

    pub fn is_runnable(&mut self) -> bool {
        false
    }
}
