//! Keeps a seat, and all that it starts, from outliving the arena.
//!
//! The kernel kills a seat when the arena dies. A seat that may start processes also has a keeper,
//! outside the sandbox, which kills the seat's whole group when the seat dies.

use std::io::{self, PipeReader};
use std::os::fd::AsRawFd;
use std::os::unix::process::parent_id;
use std::{mem, process, ptr};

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

/// Ties this process's life to the arena's worker thread that started it.
pub fn die_with(arena: u32) -> io::Result<()> {
    // SAFETY: the call takes only numbers.
    checked(unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) })?;
    if parent_id() == arena {
        Ok(())
    } else {
        Err(io::Error::other("the arena has gone"))
    }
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
    // The pipe closes when the seat dies. A signal would not do: Landlock keeps it in the sandbox.
    let (watched, held) = io::pipe()?;
    // SAFETY: with one thread, the copy holds no lock.
    if checked(unsafe { libc::fork() })? == 0 {
        keep(seat, &watched);
    }
    mem::forget(held);
    Ok(())
}

fn keep(seat: u32, watched: &PipeReader) -> ! {
    // SAFETY: the name is a C string, and the other pointers are to a local or null. Of the
    // descriptors, of which a new seat has only a few, only the pipe's is used again.
    unsafe {
        libc::prctl(libc::PR_SET_NAME, c"arena-keeper".as_ptr());
        let mut signals = mem::zeroed();
        libc::sigfillset(&mut signals);
        libc::sigprocmask(libc::SIG_BLOCK, &signals, ptr::null_mut());
        libc::dup2(watched.as_raw_fd(), 0);
        // The arena learns of a seat's death when the last copy of its pipe closes.
        if close_from(1).is_err() {
            (1..64).for_each(|file| _ = libc::close(file));
        }
        while libc::read(0, [0u8].as_mut_ptr().cast(), 1) > 0 {}
        // By its number, so that a seat which leads no group can never take down its caller's.
        libc::kill(-(seat as i32), libc::SIGKILL);
        libc::_exit(0)
    }
}
