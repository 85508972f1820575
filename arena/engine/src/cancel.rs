//! Stops a tournament from another thread, or from a signal handler.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

/// A switch that stops a tournament. Its clones are the same switch.
///
/// The games that are done stay on disk, and playing the tournament again in that folder goes on from there.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that is off.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks the tournament to stop, and returns at once.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Gives `work` a flag that cancelling sets. The work may set it too, which leaves this switch off.
    pub(crate) fn with_stop_flag<R>(&self, work: impl FnOnce(&Arc<AtomicBool>) -> R) -> R {
        const TICK: Duration = Duration::from_millis(20);
        let stop = &Arc::new(AtomicBool::new(self.is_cancelled()));
        thread::scope(|scope| {
            let (_working, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                while ended.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                    stop.fetch_or(self.is_cancelled(), Relaxed);
                }
            });
            work(stop)
        })
    }
}

/// A switch that is on once the flag is set, as by a signal handler.
impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}
