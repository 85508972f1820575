//! Runs a long call on a thread of its own, so that Python's can show progress and take Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use arena_engine::Cancel;
use pyo3::prelude::*;

use crate::{Call, Error};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Makes a [`Call`]. It, its events and its results are JSON.
///
/// An exception from a signal or from `on_event` cancels it, and is raised once the run's files are
/// closed. A second one is raised at once.
#[pyfunction]
pub fn call(py: Python, request: &str, on_event: &Bound<PyAny>) -> PyResult<String> {
    let call: Call = serde_json::from_str(request).map_err(Error::value)?;
    let (cancel, writes_files) = (Cancel::new(), call.writes_files());
    let (sender, mut events) = mpsc::channel();
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn({
        let cancel = cancel.clone();
        // Nobody listens to a call that has been abandoned.
        move || call.make(&cancel, &mut |event| drop(sender.send(event)))
    })?;

    let mut raised = None;
    loop {
        let receiver = &mut events;
        let shown = match py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
            Ok(event) => on_event.call1((event.to_string(),)).map(drop),
            Err(RecvTimeoutError::Timeout) => Ok(()),
            Err(RecvTimeoutError::Disconnected) => break,
        };
        if let Err(error) = shown.and_then(|()| py.check_signals()) {
            cancel.cancel();
            if raised.is_some() || !writes_files {
                return Err(error);
            }
            raised = Some(error);
        }
    }
    if let Some(error) = raised {
        return Err(error);
    }
    let panicked = |_| Error::Runtime("the arena has panicked, as printed above".to_owned());
    Ok(worker.join().map_err(panicked)??.to_string())
}
