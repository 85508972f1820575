//! Keeps a seat, and all that it starts, from outliving the arena.
//!
//! The fork server ends when the arena does, and the kernel then kills each seat. A seat that may
//! start processes also has a keeper: a process outside the sandbox that waits for the seat to die,
//! and then kills all that the seat started.

use std::ffi::CString;
use std::io::{self, Read, Write};
use std::os::fd::IntoRawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;
use std::{fs, mem, ptr, thread};

use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_change};
use rustix::process::{self, Pid, Signal};
use rustix::thread::{UnshareFlags, set_name, unshare_unsafe};

use crate::system::process::fork;
use crate::{MAX_TEMP_FILES, MEMORY_FOLDER};

/// Closes every descriptor from this one up, and says whether it could. Kernels before 5.9 cannot.
///
/// # Safety
///
/// None of those descriptors may be used or dropped again.
unsafe fn close_from(first: u32) -> bool {
    // SAFETY: the call takes only numbers, and the caller gives up the descriptors.
    unsafe { libc::syscall(libc::SYS_close_range, first, u32::MAX, 0) == 0 }
}

/// Makes this process the parent of its descendants' orphans.
pub fn adopt_orphans() {
    let _ = process::set_child_subreaper(Some(process::getpid()));
}

/// Names this process, and closes whatever files the user's shell left open in it.
///
/// # Safety
///
/// The process must own no descriptor but the three standard ones.
pub unsafe fn become_fork_server() {
    let _ = set_name(c"arena-forks");
    adopt_orphans();
    // SAFETY: nothing owns these descriptors.
    unsafe { close_from(3) };
}

/// Names this process, and ties its life to that of the fork server, its parent.
pub fn become_seat(server: Pid) -> io::Result<()> {
    let _ = set_name(c"arena-seat");
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    if process::getppid() == Some(server) {
        Ok(())
    } else {
        Err(io::Error::other("the arena has gone"))
    }
}

/// Starts the keeper of a seat that has no namespaces. If the arena is killed, the keeper ends
/// the seat's group and calls `clean_up`.
///
/// # Safety
///
/// The process must have only one thread, and `clean_up` must use no descriptor that is open now.
pub unsafe fn start_keeper(clean_up: impl FnOnce()) -> io::Result<()> {
    // An orphan that ends stays as this seat's zombie, so its CPU time is still counted.
    adopt_orphans();
    let (seat, server) = (process::getpid(), process::getppid());
    let end_group = || {
        // While the fork server lives, it is the one to end the group, with this keeper in it.
        while [Some(seat), server].contains(&process::getppid()) {
            thread::sleep(Duration::from_millis(10));
        }
        let _ = process::setpgid(None, None);
        let _ = process::kill_process_group(seat, Signal::KILL);
        clean_up();
    };
    // SAFETY: as the caller promises.
    unsafe { fork_keeper(|| Ok(()), end_group) }
}

/// Gives the programs that this process starts their own `/proc`, which shows only them, and their
/// own [`MEMORY_FOLDER`] of this many bytes. Both vanish, with those programs, when this process
/// dies. It can start no thread afterwards, and is of no use after a failure.
///
/// # Safety
///
/// The process must have only one thread.
pub unsafe fn enter_namespaces(folder_bytes: u64) -> io::Result<()> {
    let (user, group) = (process::geteuid(), process::getegid());
    let mut namespaces = UnshareFlags::NEWNS | UnshareFlags::NEWPID;
    // In a user namespace, root would lose its right to read other users' bots.
    namespaces.set(UnshareFlags::NEWUSER, !user.is_root());
    // SAFETY: the table of descriptors is not among what is unshared.
    unsafe { unshare_unsafe(namespaces) }?;
    if !user.is_root() {
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{0} {0} 1", user.as_raw()))?;
        fs::write("/proc/self/gid_map", format!("{0} {0} 1", group.as_raw()))?;
    }
    // Without this, the mounts below would show on the whole machine.
    let one_way = MountPropagationFlags::DOWNSTREAM | MountPropagationFlags::REC;
    mount_change("/", one_way)?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    let options = format!("mode=700,size={folder_bytes},nr_inodes={MAX_TEMP_FILES}");
    mount(
        "tmpfs",
        MEMORY_FOLDER,
        "tmpfs",
        flags,
        &*CString::new(options)?,
    )?;
    // The keeper is the namespace's first process. Only a process inside can mount its `/proc`, and
    // when the first one ends, the kernel kills the rest.
    let mount_proc = || mount("proc", "/proc", "proc", flags | MountFlags::NOEXEC, None);
    // SAFETY: there is one thread, and the keeper has nothing to clean up.
    unsafe { fork_keeper(|| Ok(mount_proc()?), || ()) }
}

/// Forks a process that calls `prepare`, waits for this one to die, calls `finish`, and exits.
///
/// # Safety
///
/// The process must have only one thread, and `finish` must use no descriptor that is open now.
unsafe fn fork_keeper(
    prepare: impl FnOnce() -> io::Result<()>,
    finish: impl FnOnce(),
) -> io::Result<()> {
    // This pipe closes when the seat dies. A signal would not do: Landlock keeps it in the sandbox.
    let (watched, held) = io::pipe()?;
    let (mut ready, mut say_ready) = io::pipe()?;
    // SAFETY: there is one thread.
    if unsafe { fork() }?.is_some() {
        let _ = held.into_raw_fd();
        drop(say_ready);
        return ready.read_exact(&mut [0]);
    }
    let _ = set_name(c"arena-keeper");
    // SAFETY: zeros are a valid set, and the pointers are to a local or null.
    unsafe {
        let mut signals = mem::zeroed();
        libc::sigfillset(&mut signals);
        libc::sigprocmask(libc::SIG_BLOCK, &signals, ptr::null_mut());
    }
    let prepared = prepare().and_then(|()| Ok(rustix::stdio::dup2_stdin(&watched)?));
    if prepared.and_then(|()| say_ready.write_all(&[0])).is_ok() {
        // The arena learns of a seat's death when the last copy of its pipe closes.
        // SAFETY: this process exits below, and until then uses only standard input. A new seat has
        // few descriptors, so the loop reaches them all.
        unsafe {
            if !close_from(1) {
                (1..64).for_each(|file| _ = libc::close(file));
            }
        }
        while matches!(rustix::io::read(io::stdin(), &mut [0]), Ok(1)) {}
        finish();
    }
    // SAFETY: the call takes only a number. It runs no destructor of the seat's.
    unsafe { libc::_exit(0) }
}

/// Has the child killed when the thread that starts it ends.
pub fn die_with_parent(command: &mut Command) {
    let parent = process::getpid();
    let die = move || {
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        if process::getppid() != Some(parent) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        Ok(())
    };
    // SAFETY: it makes two system calls, and neither allocates nor locks.
    unsafe { command.pre_exec(die) };
}
