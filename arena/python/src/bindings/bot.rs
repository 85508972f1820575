//! The bot behind `arena.Bot`.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;

use super::convert;
use super::moves::Move;
use super::state::PyState;
use crate::{Bot, hosting};

/// A bot that is loaded for the game and the options of one state.
#[pyclass(module = "arena._native", frozen)]
pub struct LoadedBot(Mutex<Bot>);

impl LoadedBot {
    fn ask<T: Send>(
        &self,
        py: Python,
        question: impl FnOnce(&mut Bot) -> crate::Result<T> + Send,
    ) -> PyResult<T> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(py.detach(|| question(&mut lock()))?)
    }
}

#[pymethods]
impl LoadedBot {
    #[new]
    fn new(
        py: Python,
        name: &str,
        state: &PyState,
        sandbox: bool,
        command: PathBuf,
    ) -> PyResult<Self> {
        let (state, hosting) = (state.0.clone(), hosting(command, sandbox));
        let bot = py.detach(|| Bot::for_state(name, &hosting, &state))?;
        Ok(Self(Mutex::new(bot)))
    }

    fn choose(&self, py: Python, state: &PyState, seed: Option<&Bound<PyAny>>) -> PyResult<Move> {
        let (state, seed) = (state.0.clone(), convert::seed(py, seed)?);
        let index = self.ask(py, |bot| bot.choose(&state, seed))?;
        Ok(Move { state, index })
    }

    fn win_chances(
        &self,
        py: Python,
        state: &PyState,
        seed: Option<&Bound<PyAny>>,
    ) -> PyResult<Option<Vec<f64>>> {
        let (state, seed) = (state.0.clone(), convert::seed(py, seed)?);
        self.ask(py, |bot| bot.win_chances(&state, seed))
    }
}
