//! Gives a seat that runs out of memory or stack an exit status that says so.
//!
//! A bot that is refused memory dies in many ways: it aborts, exits, or follows a null pointer.
//! What they share is that `errno` still says `ENOMEM`.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{io, mem, ptr};

use super::confine::STACK_BYTES;
use crate::{OUT_OF_MEMORY, OUT_OF_STACK, flush_c_output};

/// An address near the start of the main thread's stack, which grows down.
static STACK_TOP: AtomicUsize = AtomicUsize::new(0);

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

/// Whether this thread's last failed call was for want of memory.
pub fn was_refused_memory() -> bool {
    io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM)
}

/// A refusal that the bot survived does not explain its later faults.
pub fn forget_refused_memory() {
    // SAFETY: the pointer is to this thread's `errno`.
    unsafe { *libc::__errno_location() = 0 };
}

extern "C" fn on_exit() {
    if was_refused_memory() {
        flush_c_output();
        // SAFETY: the process is ending anyway.
        unsafe { libc::_exit(OUT_OF_MEMORY) };
    }
}

extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel gives valid information, and a handler may call `_exit` and `raise`.
    unsafe {
        let depth = (STACK_TOP.load(Relaxed)).wrapping_sub((*info).si_addr() as usize);
        if signal == libc::SIGSEGV && (STACK_BYTES / 2..STACK_BYTES * 8).contains(&(depth as u64)) {
            libc::_exit(OUT_OF_STACK);
        }
        if was_refused_memory() {
            libc::_exit(OUT_OF_MEMORY);
        }
        libc::raise(signal);
    }
}

/// From here on, death by want of memory or stack has its own exit status, and what C prints is
/// not lost in a buffer.
///
/// # Safety
///
/// It must be called on the main thread, before C's standard output is first used.
pub unsafe fn install_exit_handlers() {
    // SAFETY: zeros are a valid action, the handlers have the types that their callers expect, and
    // nothing has been printed yet. Rust has given the main thread a stack for signals.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        STACK_TOP.store(&raw const action as usize, Relaxed);
        action.sa_sigaction = on_signal as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESETHAND;
        for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGABRT, libc::SIGILL] {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
        libc::atexit(on_exit);
        libc::setvbuf(stdout, ptr::null_mut(), libc::_IOLBF, 0);
    }
}
