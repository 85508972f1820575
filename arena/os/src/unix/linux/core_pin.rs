//! Keeps a worker and its quick seats on one core.
//!
//! They take turns, so they never need two. Left alone, the kernel wakes each on whichever core is
//! idle, and every batch then pays for an interrupt and for moving its memory between caches.
//! A failure here only costs speed, so none is reported.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::process::Child;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, ThreadId};

use rustix::process::Pid;
use rustix::thread::{CpuSet, gettid, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// Holds a thread to a core that no other of our threads is held to, until it is dropped.
pub struct CorePin {
    thread: ThreadId,
    /// The kernel's id for that thread.
    task: Pid,
    core: usize,
    /// The cores that the thread had before.
    allowed: CpuSet,
}

thread_local! {
    static HELD: RefCell<Weak<CorePin>> = const { RefCell::new(Weak::new()) };
}

fn taken_cores() -> MutexGuard<'static, BTreeSet<usize>> {
    static TAKEN: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());
    TAKEN.lock().unwrap_or_else(PoisonError::into_inner)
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
        let (core, allowed) = (sched_getcpu(), sched_getaffinity(None).ok()?);
        let is_free = core < CpuSet::MAX_CPU && taken_cores().insert(core);
        let pin = is_free.then(|| Self {
            thread: thread::current().id(),
            task: gettid(),
            core,
            allowed,
        })?;
        pin.hold(pin.task);
        Some(pin)
    }

    /// Frees a process that this thread has just started from the pin that it may have inherited.
    pub fn free_child(child: Pid) {
        if let Some(pin) = HELD.with_borrow(Weak::upgrade) {
            pin.release(child);
        }
    }

    /// Whether the calling thread is the one that is held.
    pub fn is_this_threads(&self) -> bool {
        self.thread == thread::current().id()
    }

    /// Holds a process's first thread to the same core.
    pub fn hold(&self, process: Pid) {
        let mut only = CpuSet::new();
        only.set(self.core);
        let _ = sched_setaffinity(Some(process), &only);
    }

    /// Undoes [`hold`](Self::hold).
    pub fn release(&self, process: Pid) {
        let _ = sched_setaffinity(Some(process), &self.allowed);
    }
}

impl Drop for CorePin {
    fn drop(&mut self) {
        self.release(self.task);
        taken_cores().remove(&self.core);
    }
}

/// Holds this thread and a child that it takes turns with to one core, until it is dropped.
pub struct SharedCore(Arc<CorePin>, Pid);

impl SharedCore {
    /// `None` if the thread's core is not free.
    pub fn with(child: &Child) -> Option<Self> {
        let (pin, child) = (CorePin::for_this_thread()?, Pid::from_child(child));
        pin.hold(child);
        Some(Self(pin, child))
    }
}

impl Drop for SharedCore {
    fn drop(&mut self) {
        self.0.release(self.1);
    }
}
