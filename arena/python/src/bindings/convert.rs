//! Values on their way to and from Python.

use bytemuck::Pod;
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyDict};

use crate::{Error, Rules};

pyo3::create_exception!(
    arena,
    BotError,
    PyRuntimeError,
    "A bot did not load, or made a fault where no forfeit can stand for it."
);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Value(message) => PyValueError::new_err(message),
            Error::Bot(message) => BotError::new_err(message),
            Error::Runtime(message) => PyRuntimeError::new_err(message),
            Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        }
    }
}

/// A game's name with the keyword arguments that are its options.
pub fn rules(game: String, options: Option<&Bound<PyDict>>) -> PyResult<Rules> {
    if arena_game_loader::is_python(&game) {
        Python::attach(|py| {
            py.import("arena._command")?
                .call_method0("offer_this_python")
                .map(drop)
        })?;
    }
    let pairs = options.into_iter().flatten();
    let options = pairs.map(|(key, value)| Ok((key.extract()?, value.str()?.extract()?)));
    let options = options.collect::<PyResult<_>>()?;
    Ok(Rules { game, options })
}

/// The caller's seed, or else one from Python's `random`, which the arena seeds for every bot.
pub fn seed(py: Python, seed: Option<&Bound<PyAny>>) -> PyResult<u64> {
    static DRAW: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let Some(seed) = seed else {
        return DRAW
            .import(py, "random", "getrandbits")?
            .call1((64,))?
            .extract();
    };
    seed.extract().map_err(|_| {
        let rule = "it takes a whole number from 0 to 2**64 - 1";
        PyValueError::new_err(format!("`seed={seed:?}` is not allowed: {rule}"))
    })
}

/// JSON as lists, and dicts whose fields are also attributes.
pub fn record<'py>(py: Python<'py>, json: &str) -> PyResult<Bound<'py, PyAny>> {
    static DECODE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    DECODE.import(py, "arena._record", "decode")?.call1((json,))
}

/// What a numpy array can hold.
pub trait Element: Pod {
    const DTYPE: &str;
}

impl Element for f32 {
    const DTYPE: &str = "float32";
}

impl Element for f64 {
    const DTYPE: &str = "float64";
}

impl Element for i64 {
    const DTYPE: &str = "int64";
}

impl Element for i8 {
    const DTYPE: &str = "int8";
}

/// A new numpy array of these values, in so many rows.
pub fn rows<'py, T: Element>(
    py: Python<'py>,
    count: usize,
    values: &[T],
) -> PyResult<Bound<'py, PyAny>> {
    array(py, &[count, values.len() / count.max(1)], |copy| {
        copy.copy_from_slice(values);
        Ok(())
    })
}

/// The numbers that the bytes of a numpy array hold.
pub fn numbers<T: Pod>(bytes: &[u8]) -> Vec<T> {
    let mut numbers = vec![T::zeroed(); bytes.len() / size_of::<T>()];
    bytemuck::cast_slice_mut(&mut numbers).copy_from_slice(bytes);
    numbers
}

/// A new numpy array, which `fill` writes in place.
pub fn array<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
    fill: impl FnOnce(&mut [T]) -> crate::Result<()>,
) -> PyResult<Bound<'py, PyAny>> {
    static NDARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let ndarray = NDARRAY.import(py, "numpy", "ndarray")?;
    let bytes = size_of::<T>() * shape.iter().product::<usize>();
    let memory = PyByteArray::new_with(py, bytes, |bytes| {
        Ok(fill(bytemuck::cast_slice_mut(bytes))?)
    })?;
    ndarray.call1((shape, T::DTYPE, memory))
}
