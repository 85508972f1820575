//! The process boundary on other Unix systems, where a child's CPU time and memory are not read:
//! only elapsed time limits it. Each item is documented in its Linux form.
#![allow(missing_docs, clippy::missing_safety_doc)]

use std::fs::File;
use std::io;
use std::time::Duration;

use crate::{Memory, Pid, Process};

pub fn shared_memory(bytes: usize) -> io::Result<File> {
    let file = tempfile::tempfile()?;
    file.set_len(bytes as u64)?;
    Ok(file)
}

pub(super) unsafe fn become_fork_server() {}

pub(super) fn adopt_orphans() {}

pub(super) fn become_seat(_: Pid) -> io::Result<()> {
    Ok(())
}

pub fn limit_resources(_: u64, _: Option<u64>) -> io::Result<()> {
    Ok(())
}

pub fn missing_guards() -> Vec<&'static str> {
    vec![
        "is not Linux, so bots have no sandbox and no limit on memory, and are timed by the wall clock",
    ]
}

pub unsafe fn install_exit_handlers() {}

pub fn forget_refused_memory() {}

pub fn was_refused_memory() -> bool {
    false
}

pub struct Usage;

impl Usage {
    pub fn new(_: &Process, _: bool) -> Self {
        Self
    }

    pub fn look_again(&mut self) {}

    pub fn cpu(&mut self) -> Duration {
        Duration::ZERO
    }

    pub fn memory(&mut self) -> Memory {
        Memory::default()
    }

    pub fn distinct_memory(&mut self) -> u64 {
        0
    }

    pub fn deleted_files(&self) -> u64 {
        0
    }

    pub fn processes(&self) -> impl ExactSizeIterator<Item = Pid> {
        std::iter::empty()
    }

    pub fn is_runnable(&self) -> bool {
        false
    }
}

pub fn die_with_parent(_command: &mut std::process::Command) {}

pub fn free_memory() -> Option<u64> {
    None
}
