//! The process boundary on other Unix systems, where a child's CPU time and memory are not read:
//! only elapsed time limits it. Each item is documented in its Linux form.
#![allow(missing_docs, clippy::missing_safety_doc)]

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{Memory, Pid, Rights};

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

pub unsafe fn become_fork_server() {}

pub fn adopt_orphans() {}

pub fn become_seat(_: Pid) -> io::Result<()> {
    Ok(())
}

pub unsafe fn start_keeper(_: impl FnOnce()) -> io::Result<()> {
    Ok(())
}

pub unsafe fn enter_namespaces(_: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn limit_resources(_: u64, _: Option<u64>) -> io::Result<()> {
    Ok(())
}

pub fn refuse_common_calls() -> io::Result<()> {
    Ok(())
}

pub fn confine(_: &Rights) -> io::Result<()> {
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
    pub fn new(_: Pid, _: bool) -> Self {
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

/// Other systems place threads as they see fit.
pub enum CorePin {}

impl CorePin {
    pub fn for_this_thread() -> Option<Arc<Self>> {
        None
    }

    pub fn free_child(_: Pid) {}

    pub fn is_this_threads(&self) -> bool {
        false
    }

    pub fn hold(&self, _: Pid) {}

    pub fn release(&self, _: Pid) {}
}

pub fn die_with_parent(_command: &mut std::process::Command) {}
