//! The trees behind `arena.mcts`.

use pyo3::prelude::*;

use super::convert::{self, array};
use super::state::PyState;
use crate::Search;

/// The searches of several states of one game.
#[pyclass(name = "Search", module = "arena._native")]
pub struct PySearch(Search);

type Array<'py> = Bound<'py, PyAny>;

#[pymethods]
impl PySearch {
    #[new]
    fn new(
        py: Python,
        roots: Vec<(PyRef<PyState>, Vec<i64>)>,
        exploration: f32,
        seed: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let roots = roots.into_iter();
        let roots: Vec<_> = roots
            .map(|(state, taken)| (state.0.clone(), taken))
            .collect();
        let seed = convert::seed(py, seed)?;
        Ok(Self(Search::new(&roots, exploration, seed)?))
    }

    /// The observations and the masks of the turns that wait for the network.
    fn leaves<'py>(&self, py: Python<'py>) -> PyResult<(Array<'py>, Array<'py>)> {
        let (encoder, masks) = (self.0.encoder(), self.0.masks());
        let rows = masks.len() / encoder.action_count();
        let observations = array(py, &[rows, encoder.observation_size()], |rows| {
            self.0.observe(rows);
            Ok(())
        })?;
        Ok((observations, convert::rows(py, rows, masks)?))
    }

    /// Both hold `float32`.
    fn back_up(&mut self, priors: &[u8], values: &[u8]) {
        let [priors, values] = [priors, values].map(convert::numbers);
        self.0.back_up(&priors, &values);
    }

    fn simulate(&mut self, py: Python) -> PyResult<()> {
        Ok(py.detach(|| self.0.simulate())?)
    }

    fn shares<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        let shape = [self.0.count(), self.0.encoder().action_count()];
        array(py, &shape, |rows| {
            self.0.write_shares(rows);
            Ok(())
        })
    }
}
