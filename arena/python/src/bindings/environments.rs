//! The games behind `arena.gym_env` and `arena.vector_env`.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::convert::{self, array};
use crate::{
    Environments, Error, Interrupted, OpponentSettings, Settings, Status, environments, hosting,
};

/// How often a long call looks for Ctrl-C. Each look waits for Python's lock.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);

/// Runs a long call without Python's lock. A signal's exception, such as Ctrl-C's, stops it.
fn interruptible(
    py: Python,
    call: impl FnOnce(Interrupted) -> crate::Result<()> + Send,
) -> PyResult<()> {
    let (mut raised, mut looked) = (None, Instant::now());
    let result = py.detach(|| {
        call(&mut || {
            if looked.elapsed() > SIGNAL_INTERVAL {
                raised = Python::attach(|py| py.check_signals()).err();
                looked = Instant::now();
            }
            raised.is_some()
        })
    });
    raised.map_or(result.map_err(PyErr::from), Err)
}

/// A set of games against a bot.
#[pyclass(name = "Environments", module = "arena._native", frozen)]
pub struct PyEnvironments(Mutex<Box<dyn Environments>>);

type Array<'py> = Bound<'py, PyAny>;

impl PyEnvironments {
    fn lock(&self) -> crate::Result<MutexGuard<'_, Box<dyn Environments>>> {
        let message = "this environment is in use by another thread, or has failed";
        self.0
            .try_lock()
            .map_err(|_| Error::Runtime(message.to_owned()))
    }

    fn each_status<'py, T: convert::Element>(
        &self,
        py: Python<'py>,
        read: impl Fn(&Status) -> T,
    ) -> PyResult<Array<'py>> {
        let games = self.lock()?;
        array(py, &[games.count()], |values| {
            for (value, status) in values.iter_mut().zip(games.statuses()) {
                *value = read(status);
            }
            Ok(())
        })
    }
}

#[pymethods]
impl PyEnvironments {
    #[new]
    #[pyo3(signature = (game, options, *, count, seat, opening_moves, opponent, sandbox, command))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        game: String,
        options: &Bound<PyDict>,
        count: i64,
        seat: Option<i64>,
        opening_moves: i64,
        opponent: String,
        sandbox: bool,
        command: PathBuf,
    ) -> PyResult<Self> {
        let settings = Settings {
            rules: convert::rules(game, Some(options))?,
            count,
            seat,
            opening_moves: opening_moves.try_into().map_err(|_| {
                let rule = "it takes a number of moves";
                Error::Value(format!(
                    "`opening_moves={opening_moves}` is not allowed: {rule}"
                ))
            })?,
            opponent: OpponentSettings {
                bot: opponent,
                hosting: hosting(command, sandbox),
            },
        };
        let games = options.py().detach(|| environments(&settings))?;
        Ok(Self(Mutex::new(games)))
    }

    /// The encoding's version, the size of an observation, and the number of actions.
    fn encoding(&self) -> PyResult<(u32, usize, usize)> {
        let encoder = self.lock()?.encoder().clone();
        let (size, actions) = (encoder.observation_size(), encoder.action_count());
        Ok((encoder.version(), size, actions))
    }

    fn reset(&self, py: Python, seed: u64) -> PyResult<()> {
        interruptible(py, |interrupted| self.lock()?.reset(seed, interrupted))
    }

    /// `actions` holds an `int64` for each game.
    fn step(&self, py: Python, actions: &[u8]) -> PyResult<()> {
        let actions = actions.as_chunks().0.iter();
        let actions: Vec<i64> = actions.map(|&bytes| i64::from_ne_bytes(bytes)).collect();
        interruptible(py, |interrupted| self.lock()?.step(&actions, interrupted))
    }

    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        let games = self.lock()?;
        let shape = [games.count(), games.encoder().observation_size()];
        array(py, &shape, |rows| {
            games.observe(rows);
            Ok(())
        })
    }

    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        let games = self.lock()?;
        let shape = [games.count(), games.encoder().action_count()];
        array(py, &shape, |rows| {
            games.mask(rows);
            Ok(())
        })
    }

    /// The rewards, and as `int8` which games were terminated and which truncated.
    fn outcomes<'py>(&self, py: Python<'py>) -> PyResult<(Array<'py>, Array<'py>, Array<'py>)> {
        Ok((
            self.each_status(py, |status| status.reward)?,
            self.each_status(py, |status| i8::from(status.terminated))?,
            self.each_status(py, |status| i8::from(status.truncated))?,
        ))
    }

    fn draw(&self, index: usize) -> PyResult<String> {
        Ok(self.lock()?.draw(index))
    }
}

/// A legal action from each row of masks. `draws` holds a `float64` for each, from 0 to below 1.
#[pyfunction]
pub fn pick_legal<'py>(py: Python<'py>, masks: &[u8], draws: &[u8]) -> PyResult<Array<'py>> {
    let draws = draws.as_chunks().0;
    let rows = masks.chunks_exact((masks.len() / draws.len().max(1)).max(1));
    array(py, &[draws.len()], |actions: &mut [i64]| {
        for ((action, row), &draw) in actions.iter_mut().zip(rows).zip(draws) {
            let legal: u32 = row.iter().map(|&flag| u32::from(flag)).sum();
            let skipped = (f64::from_ne_bytes(draw) * f64::from(legal)) as u32;
            // Counting has no branch for the processor to guess wrong, as a search would.
            let mut seen = 0;
            for &flag in row {
                seen += u32::from(flag);
                *action += i64::from(seen <= skipped);
            }
        }
        Ok(())
    })
}
