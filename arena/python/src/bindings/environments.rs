//! The games behind `arena.gym_env` and `arena.vector_env`.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use super::convert::{self, array};
use crate::{
    Batch, Caller, Environments, Error, Opponent, Settings, Status, environments, hosting,
};

/// How often a long call looks for Ctrl-C. Each look waits for Python's lock.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);

/// Python, as a call that runs without its lock reaches it.
struct PythonCaller<'a> {
    /// Takes a [`Batch`]'s fields, and gives the bytes of an `int64` for each row.
    policies: &'a Py<PyAny>,
    /// The exception of a signal or of a policy, which stops the call.
    raised: Option<PyErr>,
    looked: Instant,
}

impl Caller for PythonCaller<'_> {
    fn is_interrupted(&mut self) -> bool {
        if self.looked.elapsed() > SIGNAL_INTERVAL {
            self.raised = Python::attach(|py| py.check_signals()).err();
            self.looked = Instant::now();
        }
        self.raised.is_some()
    }

    fn choose(&mut self, batch: &Batch) -> crate::Result<Vec<i64>> {
        let actions = Python::attach(|py| -> PyResult<_> {
            let rows = batch.game_ids.len();
            let arrays = (
                convert::rows(py, rows, &batch.game_ids)?,
                convert::rows(py, rows, &batch.random)?,
                convert::rows(py, rows, &batch.masks)?,
                convert::rows(py, rows, &batch.observations)?,
            );
            let policies = self.policies.bind(py);
            let answer = policies.call1((batch.opponent, batch.seat, arrays))?;
            Ok(convert::numbers(answer.cast::<PyBytes>()?.as_bytes()))
        });
        actions.map_err(|error| {
            self.raised = Some(error);
            Error::Interrupted
        })
    }
}

/// A set of games, against opponents or in self-play.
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

    /// Plays without Python's lock.
    fn play(
        &self,
        policies: &Bound<PyAny>,
        call: impl FnOnce(&mut dyn Environments, &mut dyn Caller) -> crate::Result<()> + Send,
    ) -> PyResult<()> {
        let mut caller = PythonCaller {
            policies: policies.as_unbound(),
            raised: None,
            looked: Instant::now(),
        };
        let result = (policies.py()).detach(|| call(&mut **self.lock()?, &mut caller));
        caller.raised.map_or(result.map_err(PyErr::from), Err)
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
    /// Each of `opponents` is a name, and whether it is a policy's.
    #[new]
    #[pyo3(signature = (game, options, *, count, seat, opening_moves, opponents, illegal_loses, sandbox, command))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        game: String,
        options: &Bound<PyDict>,
        count: i64,
        seat: Option<i64>,
        opening_moves: i64,
        opponents: Vec<(String, bool)>,
        illegal_loses: bool,
        sandbox: bool,
        command: PathBuf,
    ) -> PyResult<Self> {
        let opponent = |(name, is_policy)| match is_policy {
            true => Opponent::Policy(name),
            false => Opponent::Bot(name),
        };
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
            opponents: opponents.into_iter().map(opponent).collect(),
            hosting: hosting(command, sandbox),
            illegal_loses,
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

    /// `seeds` holds a `uint64` for each game.
    fn reset(&self, seeds: &[u8], policies: &Bound<PyAny>) -> PyResult<()> {
        let seeds = convert::numbers(seeds);
        self.play(policies, |games, caller| games.reset(&seeds, caller))
    }

    /// `actions` holds an `int64` for each game.
    fn step(&self, actions: &[u8], policies: &Bound<PyAny>) -> PyResult<()> {
        let actions = convert::numbers(actions);
        self.play(policies, |games, caller| games.step(&actions, caller))
    }

    fn restart_ended(&self, policies: &Bound<PyAny>) -> PyResult<()> {
        self.play(policies, |games, caller| games.restart_ended(caller))
    }

    fn save(&self) -> PyResult<String> {
        Ok(self.lock()?.save())
    }

    fn load(&self, saved: &str, policies: &Bound<PyAny>) -> PyResult<()> {
        self.play(policies, |games, caller| games.load(saved, caller))
    }

    /// The agent's seat in each game.
    fn seats<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        let games = self.lock()?;
        array(py, &[games.count()], |seats| {
            games.write_seats(seats);
            Ok(())
        })
    }

    /// Every seat's reward, with a row for each game.
    fn rewards<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        let games = self.lock()?;
        array(py, &[games.count(), games.seats()], |rows| {
            games.write_rewards(rows);
            Ok(())
        })
    }

    /// As `int8`, which games were lost by an illegal action.
    fn forfeits<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        self.each_status(py, |status| i8::from(status.is_forfeited))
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
