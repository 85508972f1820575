//! What only Linux does, for the other systems. Each item is documented in its Linux form.
#![allow(missing_docs, clippy::missing_safety_doc)]

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use crate::{Pid, Rights};

pub fn seal_read_only(_: &File) -> io::Result<()> {
    Ok(())
}

pub fn own_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub unsafe fn start_keeper(_: impl FnOnce()) -> io::Result<()> {
    Ok(())
}

pub unsafe fn enter_namespaces(_: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn refuse_common_calls() -> io::Result<()> {
    Ok(())
}

pub fn confine(_: &Rights) -> io::Result<()> {
    Ok(())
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

pub enum SharedCore {}

impl SharedCore {
    pub fn with(_: &std::process::Child) -> Option<Self> {
        None
    }
}
