//! Keeps a worker and its quick seats on one core.
//!
//! They take turns, so they never need two. Left alone, the kernel wakes each on whichever core is
//! idle, and every batch then pays for an interrupt and for moving its memory between caches.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::mem;
use std::rc::{Rc, Weak};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Holds this thread to a core that no other of our threads is held to, until it is dropped.
pub struct CorePin {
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
    pub fn for_this_thread() -> Option<Rc<Self>> {
        HELD.with_borrow_mut(|held| {
            let pin = held.upgrade().or_else(|| Self::new().map(Rc::new))?;
            *held = Rc::downgrade(&pin);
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
        let pin = is_free.then(|| Self { core, allowed })?;
        pin.hold(0);
        Some(pin)
    }

    /// Holds a process's first thread to the same core, for good.
    pub fn hold(&self, process: i32) {
        // SAFETY: zeros are an empty set, and the core is within its size.
        let only = unsafe {
            let mut only = mem::zeroed();
            libc::CPU_SET(self.core, &mut only);
            only
        };
        allow(process, &only);
    }
}

impl Drop for CorePin {
    fn drop(&mut self) {
        allow(0, &self.allowed);
        taken_cores().remove(&self.core);
    }
}
