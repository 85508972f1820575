//! The process boundary on other Unix systems, where a child's CPU time and memory are not read:
//! only elapsed time limits it.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use super::Memory;
use crate::sandbox::Grants;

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

pub fn adopt_orphans() {}

pub fn die_with(_: u32) -> io::Result<()> {
    Ok(())
}

pub fn start_keeper() -> io::Result<()> {
    Ok(())
}

pub fn limit_resources(_: u64) -> io::Result<()> {
    Ok(())
}

pub fn confine(_: &Grants, _: bool) -> io::Result<()> {
    Ok(())
}

pub fn missing_guards() -> Vec<&'static str> {
    vec![
        "is not Linux, so bots have no sandbox and no limit on memory, and are timed by the wall clock",
    ]
}

pub fn leave_last_words() {}

pub fn forget_refused_memory() {}

pub fn was_refused_memory() -> bool {
    false
}

pub struct Usage;

impl Usage {
    pub fn new(_: u32, _: bool) -> Self {
        Self
    }

    pub fn cpu(&mut self) -> Duration {
        Duration::ZERO
    }

    pub fn memory(&mut self) -> Memory {
        Memory::default()
    }

    pub fn processes(&self) -> impl ExactSizeIterator<Item = i32> {
        std::iter::empty()
    }

    pub fn is_runnable(&mut self) -> bool {
        false
    }
}

/// Other systems place threads as they see fit.
pub enum CorePin {}

impl CorePin {
    pub fn for_this_thread() -> Option<std::sync::Arc<Self>> {
        None
    }

    pub fn hold(&self, _: i32) {}

    pub fn free(&self, _: i32) {}
}
