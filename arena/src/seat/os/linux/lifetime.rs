//! Keeps a seat, and all that it starts, from outliving the arena.
//!
//! The kernel kills a seat when the arena dies. A seat that may start processes also has a keeper,
//! outside the sandbox, which kills the seat's whole group when the seat dies.

use std::os::unix::process::parent_id;
use std::{io, mem, process, ptr};

use super::checked;

/// Closes every descriptor from this one up. Kernels before 5.9 cannot.
fn close_from(first: u32) -> io::Result<()> {
    // SAFETY: the callers use none of these descriptors again.
    checked(unsafe { libc::syscall(libc::SYS_close_range, first, u32::MAX, 0) }).map(drop)
}

/// Names this process, and closes whatever files the user's shell left open in it.
pub fn become_seat() {
    // SAFETY: the name is a C string.
    unsafe { libc::prctl(libc::PR_SET_NAME, c"arena-seat".as_ptr()) };
    let _ = close_from(3);
}

/// Asks for a signal when the thread that started this process ends.
fn signal_at_death_of(parent: u32, signal: libc::c_int) -> io::Result<()> {
    // SAFETY: the call takes only numbers.
    checked(unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, signal as libc::c_ulong) })?;
    match parent_id() == parent {
        true => Ok(()),
        false => Err(io::Error::other("the arena has gone")),
    }
}

/// Ties this process's life to the arena's worker that started it.
pub fn die_with(arena: u32) -> io::Result<()> {
    signal_at_death_of(arena, libc::SIGKILL)
}

/// Makes this process the parent of its descendants' orphans.
pub fn adopt_orphans() {
    // SAFETY: the call takes only numbers.
    unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong) };
}

/// Starts the keeper of this seat, which must have only one thread.
pub fn start_keeper() -> io::Result<()> {
    // An orphan that ends stays as this seat's zombie, so its CPU time is still counted.
    adopt_orphans();
    let seat = process::id();
    // SAFETY: with one thread, the copy holds no lock.
    match checked(unsafe { libc::fork() })? {
        0 => keep(seat),
        _ => Ok(()),
    }
}

fn keep(seat: u32) -> ! {
    // The arena learns of a seat's death when the last copy of its socket closes.
    if close_from(0).is_err() {
        // SAFETY: no descriptor is used again. A new seat has only a few.
        (0..64).for_each(|file| _ = unsafe { libc::close(file) });
    }
    // SAFETY: the name is a C string, and the other pointers are to a local or null.
    unsafe {
        libc::prctl(libc::PR_SET_NAME, c"arena-keeper".as_ptr());
        let mut signals = mem::zeroed();
        libc::sigfillset(&mut signals);
        libc::sigprocmask(libc::SIG_BLOCK, &signals, ptr::null_mut());
        if signal_at_death_of(seat, libc::SIGHUP).is_ok() {
            while parent_id() == seat {
                libc::sigwaitinfo(&signals, ptr::null_mut());
            }
        }
        // By its number, so that a seat which leads no group can never take down its caller's.
        libc::kill(-(seat as i32), libc::SIGKILL);
        libc::_exit(0)
    }
}
