//! The process boundary on Linux.

mod confine;
mod core_pin;
mod exit_status;
mod filter;
mod lifetime;
mod usage;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::io::Errno;

pub use confine::{confine, limit_resources, missing_guards};
pub use core_pin::{CorePin, SharedCore};
pub use exit_status::{forget_refused_memory, install_exit_handlers, was_refused_memory};
pub use filter::refuse_common_calls;
pub(super) use lifetime::{adopt_orphans, become_fork_server, become_seat};
pub use lifetime::{die_with_parent, enter_namespaces, start_keeper};
pub use usage::Usage;

/// A file of zeros with no name. Its size is fixed, or a child could crash the arena by cutting it.
pub fn shared_memory(bytes: usize) -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let file = File::from(memfd_create(c"arena", flags)?);
    file.set_len(bytes as u64)?;
    fcntl_add_seals(&file, SealFlags::SHRINK | SealFlags::GROW)?;
    Ok(file)
}

/// Leaves only the mappings that exist now able to write.
pub fn seal_read_only(file: &File) -> io::Result<()> {
    match fcntl_add_seals(file, SealFlags::FUTURE_WRITE) {
        // Kernels before 5.1 lack this seal, as they lack the sandbox, which the arena warns of.
        Err(Errno::INVAL) => Ok(()),
        result => Ok(result?),
    }
}

/// This very program, even if its file has since been rebuilt.
pub fn own_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// The bytes that the machine has free, or the limit of this container or cluster job if that is less.
pub fn free_memory() -> Option<u64> {
    let read = |path: &Path| fs::read_to_string(path).unwrap_or_default();
    let machine = read("/proc/meminfo".as_ref()).lines().find_map(|line| {
        let kibibytes = line.strip_prefix("MemAvailable:")?.trim_end_matches("kB");
        Some(kibibytes.trim().parse::<u64>().ok()? << 10)
    });
    let mut free = machine?;
    for line in read("/proc/self/cgroup".as_ref()).lines() {
        let (root, group, file) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", group, "memory.max"),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"),
            _ => continue,
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let limit = read(&Path::new(root).join(group).join(file)).trim().parse();
            free = free.min(limit.unwrap_or(free));
        }
    }
    Some(free)
}
