//! Keeps a worker and its quick seats on one core.
//!
//! They take turns, so they never need two. Left alone, the kernel wakes each on whichever core is
//! idle, and every batch then pays for an interrupt and for moving its memory between caches.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// Holds this thread to a core that no other of our threads is held to, until it is dropped.
pub struct CorePin {
    thread: i32,
    core: usize,
    allowed: libc::cpu_set_t,
}

thread_local! {
    static HELD: RefCell<Weak<CorePin>> = const { RefCell::new(Weak::new()) };
}

fn taken_cores() -> MutexGuard<'static, BTreeSet<usize>> {
    static TAKEN: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());
    TAKEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A failure only costs speed. Process 0 is this thread.
fn allow(process: i32, cores: &libc::cpu_set_t) {
    // SAFETY: the set has that size.
    unsafe { libc::sched_setaffinity(process, size_of_val(cores), cores) };
}

impl CorePin {
    /// This thread's pin, or a new one to the core that it is on, if that is free.
    pub fn for_this_thread() -> Option<Arc<Self>> {
        HELD.with_borrow_mut(|held| {
            let pin = held.upgrade().or_else(|| Self::new().map(Arc::new))?;
            *held = Arc::downgrade(&pin);
            Some(pin)
        })
    }

    fn new() -> Option<Self> {
        // SAFETY: zeros are an empty set, and the pointer is to a local of that size.
        let (core, allowed) = unsafe {
            let mut allowed: libc::cpu_set_t = mem::zeroed();
            let is_known = libc::sched_getaffinity(0, size_of_val(&allowed), &mut allowed) == 0;
            (libc::sched_getcpu(), is_known.then_some(allowed)?)
        };
        let core = usize::try_from(core).ok()?;
        let is_free = core < 8 * size_of_val(&allowed) && taken_cores().insert(core);
        // SAFETY: the call takes nothing.
        let thread = unsafe { libc::gettid() };
        let pin = is_free.then(|| Self {
            thread,
            core,
            allowed,
        })?;
        pin.hold(0);
        Some(pin)
    }

    /// Holds a process's first thread to the same core.
    pub fn hold(&self, process: i32) {
        // SAFETY: zeros are an empty set, and the core is within its size.
        let only = unsafe {
            let mut only = mem::zeroed();
            libc::CPU_SET(self.core, &mut only);
            only
        };
        allow(process, &only);
    }

    /// Lets a process that was held use every core again.
    pub fn free(&self, process: i32) {
        allow(process, &self.allowed);
    }
}

impl Drop for CorePin {
    fn drop(&mut self) {
        self.free(self.thread);
        taken_cores().remove(&self.core);
    }
}
