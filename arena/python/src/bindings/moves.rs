//! `arena.Move` and `arena.Chance`.

use pyo3::exceptions::{PyAttributeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString, PyTuple};

use super::convert;

use crate::{Error, State};

/// A legal move. Its other attributes are the fields on the game's page.
#[pyclass(module = "arena", frozen)]
pub struct Move {
    pub state: State,
    pub index: usize,
}

impl Move {
    fn legal(&self) -> game_api::position::Move {
        self.state.position().moves()[self.index]
    }

    /// The index, among a state's legal moves, of whatever names a move.
    pub fn index_in(state: &State, named: &Bound<PyAny>) -> PyResult<usize> {
        state.mover()?;
        let position = state.position();
        if let Ok(legal) = named.cast::<Self>() {
            let legal = legal.get();
            if legal.state.is_copy_of(state) {
                return Ok(legal.index);
            }
            return Ok(position.index_of(&legal.text())?);
        }
        if let Ok(text) = named.cast::<PyString>() {
            return Ok(position.index_of(&text.to_cow()?)?);
        }
        if named.hasattr("__index__")? && !named.is_instance_of::<PyBool>() {
            let count = position.moves().len();
            let index = named.extract().ok().filter(|&index| index < count);
            let rule = || {
                format!(
                    "there is no move {named}; the indices are 0 to {}",
                    count - 1
                )
            };
            return Ok(index.ok_or_else(|| Error::Value(rule()))?);
        }
        let text = named.getattr("text").or_else(|_| named.get_item("text"));
        let text = text
            .and_then(|text| text.extract::<String>())
            .map_err(|_| {
                let advice = "give one of `moves`, its index or its text";
                PyTypeError::new_err(format!("{named:?} is not a move; {advice}"))
            })?;
        Ok(position.index_of(&text)?)
    }

    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let json = self.state.position().move_json(self.legal());
        let fields = convert::record(py, &json)?.cast_into::<PyDict>();
        // A move that is a bare number has only its text.
        let fields = fields.unwrap_or_else(|_| PyDict::new(py));
        fields.set_item("text", self.text())?;
        Ok(fields)
    }
}

#[pymethods]
impl Move {
    /// The move as people write it.
    #[getter]
    fn text(&self) -> String {
        self.state.position().move_text(self.legal())
    }

    fn __getattr__<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let fields = self.fields(py)?;
        fields.get_item(name)?.ok_or_else(|| {
            let (game, names) = (self.state.game(), fields.keys());
            PyAttributeError::new_err(format!("a move of {game} has no `{name}`, only {names}"))
        })
    }

    fn __getitem__<'py>(&self, name: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.fields(name.py())?.as_any().get_item(name)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.legal() == other.legal() && self.state.game() == other.state.game()
    }

    fn __hash__(&self) -> u64 {
        self.state.position().encode(self.legal()).into()
    }

    fn __str__(&self) -> String {
        self.text()
    }

    fn __repr__(&self) -> String {
        format!("<Move {}>", self.text())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let state = self.state.clone().into_pyobject(py)?.into_any();
        (state.get_type().getattr("_move")?, (state, self.index)).into_pyobject(py)
    }
}

/// One possible result of a roll or a draw.
#[pyclass(module = "arena", frozen)]
pub struct Chance {
    pub state: State,
    pub result: games::Chance,
    /// How likely it is.
    #[pyo3(get)]
    pub probability: f64,
}

#[pymethods]
impl Chance {
    /// What happens, such as `rolls 3`.
    #[getter]
    pub fn text(&self) -> String {
        self.state.position().describe_chance(self.result, None)
    }

    fn __repr__(&self) -> String {
        format!("<Chance {}: {:.4}>", self.text(), self.probability)
    }
}
