//! The guards that a seat puts on itself: resource limits, Landlock for files, and seccomp for the rest.

use std::os::fd::{IntoRawFd, OwnedFd};
use std::path::Path;
use std::{fs, io, ptr};

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope, make_bitflags,
};
use rustix::fs::{Mode, OFlags};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, capabilities, set_capabilities, set_no_new_privs};

use super::filter;
use crate::Rights;

/// The same on every machine, so that a bot which recurses deeply fares the same on each.
pub const STACK_BYTES: u64 = 8 << 20;
/// The first version of Landlock that keeps signals inside a sandbox.
const SCOPES_SIGNALS: i64 = 6;

/// All that a temporary folder is for. Links, devices and sockets cannot be made there.
const WRITE: BitFlags<AccessFs> = make_bitflags!(AccessFs::{
    WriteFile | Truncate | MakeReg | MakeDir | MakeFifo | RemoveFile | RemoveDir | Refer
});

/// Landlock's version, or less than 1 if the kernel lacks it.
fn landlock_version() -> i64 {
    const ASK_VERSION: u32 = 1;
    let (call, nothing) = (libc::SYS_landlock_create_ruleset, ptr::null::<u8>());
    // SAFETY: with this flag, the call reads nothing.
    unsafe { libc::syscall(call, nothing, 0usize, ASK_VERSION) as i64 }
}

/// What this system lacks and what follows, each to complete "this system ...".
pub fn missing_guards() -> Vec<&'static str> {
    let mut missing = Vec::new();
    if landlock_version() < 1 {
        missing.push("lacks Landlock, so bots can read and write your files, and find the seed");
    }
    if !filter::is_available() {
        missing.push("lacks seccomp, so bots can use the network and reach other processes");
    }
    missing
}

/// Limits that hold even while the arena is not measuring. Both are in bytes.
pub fn limit_resources(max_reserved: u64, max_file: Option<u64>) -> io::Result<()> {
    let limits = [
        (Resource::Data, max_reserved),
        (Resource::Stack, STACK_BYTES),
        // Too small for any core dump. Unlike 0, it also stops those that are piped to a program.
        (Resource::Core, 1),
    ];
    let file_limit = max_file.map(|bytes| (Resource::Fsize, bytes));
    for (resource, most) in limits.into_iter().chain(file_limit) {
        let maximum = Some(most.min(getrlimit(resource).maximum.unwrap_or(most)));
        let current = maximum;
        setrlimit(resource, Rlimit { current, maximum })?;
    }
    // If the machine runs out all the same, the kernel should kill a bot and not the arena.
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
    Ok(())
}

/// Puts this thread, and all that it starts, in the sandbox, as far as the kernel has one. It adds
/// to what [`filter::refuse_common_calls`] has refused.
pub fn confine(rights: &Rights) -> io::Result<()> {
    set_no_new_privs(true)?;
    drop_capabilities()?;
    restrict_files(rights).map_err(io::Error::other)?;
    let signals_stay_inside = rights.has_namespaces || landlock_version() >= SCOPES_SIGNALS;
    filter::refuse_seats_calls(rights, signals_stay_inside)
}

/// Root keeps only its right to other users' files, without which it could not load their bots.
/// Landlock still decides which files.
fn drop_capabilities() -> io::Result<()> {
    let mut sets = capabilities(None)?;
    sets.effective &= CapabilitySet::DAC_OVERRIDE;
    sets.permitted &= CapabilitySet::DAC_OVERRIDE;
    sets.inheritable &= CapabilitySet::DAC_OVERRIDE;
    Ok(set_capabilities(None, sets)?)
}

fn restrict_files(rights: &Rights) -> Result<(), RulesetError> {
    let mut read = AccessFs::ReadFile | AccessFs::ReadDir;
    if rights.starts_processes {
        read |= AccessFs::Execute;
    }
    // The system's own `/proc` shows other processes' command lines.
    let processes = if rights.has_namespaces {
        "/proc"
    } else {
        "/proc/self"
    };
    let mut rules = vec![
        (Path::new(processes), read),
        (Path::new("/dev/null"), read | AccessFs::WriteFile),
    ];
    rules.extend(rights.writable.map(|path| (path, read | WRITE)));
    let list = AccessFs::ReadDir.into();
    rules.extend(rights.listable.iter().map(|path| (&**path, list)));
    rules.extend(rights.readable.iter().map(|path| (&**path, read)));

    let mut ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(ABI::V6))?
        .scope(Scope::from_all(ABI::V6))?
        .create()?;
    let max_held = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX) / 2;
    for (count, (path, access)) in (0..).zip(rules) {
        let Some(file) = open_path(path) else {
            continue;
        };
        // For a file, the library drops the rights that only a folder can have.
        ruleset = ruleset.add_rule(PathBeneath::new(&file, access))?;
        // A rule belongs to an inode. On 9p (WSL2's /mnt/c) and in /proc, a path may get a new inode
        // whenever nothing holds it open, and the rule would then no longer apply.
        if count < max_held {
            let _ = file.into_raw_fd();
        }
    }
    ruleset.restrict_self().map(drop)
}

fn open_path(path: &Path) -> Option<OwnedFd> {
    rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok()
}
