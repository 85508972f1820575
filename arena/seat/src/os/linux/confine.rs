//! The guards that a seat puts on itself: resource limits, Landlock for files, and seccomp for the rest.

use std::{fs, io, ptr};

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

use super::{checked, filter};
use crate::sandbox::Grants;

/// The same on every machine, so that a bot which recurses deeply fares the same on each.
pub const STACK_BYTES: u64 = 8 << 20;
/// The first version of Landlock that keeps signals inside a sandbox.
const SCOPES_SIGNALS: i64 = 6;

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

/// Backstops that hold even while the arena is not looking.
pub fn limit_resources(max_reserved: u64) -> io::Result<()> {
    let limits = [
        (libc::RLIMIT_DATA, max_reserved),
        (libc::RLIMIT_STACK, STACK_BYTES),
        // Too small for any core dump. Unlike 0, it also stops those that are piped to a program.
        (libc::RLIMIT_CORE, 1),
    ];
    for (resource, most) in limits {
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: the pointers are to a local.
        unsafe {
            checked(libc::getrlimit(resource, &mut limit))?;
            limit.rlim_max = limit.rlim_max.min(most as _);
            limit.rlim_cur = limit.rlim_max;
            checked(libc::setrlimit(resource, &limit))?;
        }
    }
    // If the machine runs out all the same, the kernel should kill a bot and not the arena.
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
    Ok(())
}

/// Puts this thread, and all that it starts, in the sandbox, as far as the kernel has one.
pub fn confine(grants: &Grants, starts_processes: bool) -> io::Result<()> {
    // SAFETY: the call takes only numbers.
    checked(unsafe { libc::syscall(libc::SYS_prctl, libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) })?;
    drop_capabilities()?;
    restrict_files(grants, starts_processes).map_err(io::Error::other)?;
    if filter::is_available() {
        filter::apply(starts_processes, landlock_version() >= SCOPES_SIGNALS)
    } else {
        Ok(())
    }
}

/// Root keeps only its right to other users' files, without which it could not load their bots.
/// Landlock still decides which files.
fn drop_capabilities() -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    const DAC_OVERRIDE: u32 = 1 << 1;
    // A version and a process, then the effective, permitted and inheritable sets, in two halves.
    let (mut header, mut sets) = ([VERSION_3, 0], [[0u32; 3]; 2]);
    // SAFETY: the arrays have the layouts of the kernel's structs.
    unsafe {
        checked(libc::syscall(libc::SYS_capget, &mut header, &mut sets))?;
        sets = [sets[0].map(|set| set & DAC_OVERRIDE), [0; 3]];
        checked(libc::syscall(libc::SYS_capset, &mut header, &sets)).map(drop)
    }
}

fn restrict_files(grants: &Grants, may_execute: bool) -> Result<(), RulesetError> {
    let mut read = AccessFs::ReadFile | AccessFs::ReadDir;
    if may_execute {
        read |= AccessFs::Execute;
    }
    Ruleset::default()
        .handle_access(AccessFs::from_all(ABI::V6))?
        .scope(Scope::from_all(ABI::V6))?
        .create()?
        .add_rules(path_beneath_rules(&grants.readable, read))?
        .add_rules(path_beneath_rules(&grants.listable, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(["/proc/self"], read))?
        .add_rules(path_beneath_rules(
            ["/dev/null"],
            read | AccessFs::WriteFile,
        ))?
        .restrict_self()
        .map(drop)
}
