//! The module `arena._native`. `package/arena/_native.pyi` gives its types.

mod convert;
mod environments;
mod moves;
mod state;
mod tournaments;

#[pyo3::pymodule(name = "_native")]
mod native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::convert::BotError;
    #[pymodule_export]
    use super::environments::{PyEnvironments, pick_legal};
    #[pymodule_export]
    use super::moves::{Chance, Move};
    #[pymodule_export]
    use super::state::PyState;
    #[pymodule_export]
    use super::tournaments::call;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// What this system's sandbox cannot do, each as the end of a sentence.
    #[pyfunction]
    fn missing_guards() -> Vec<String> {
        arena_seat::missing_guards()
            .iter()
            .map(ToString::to_string)
            .collect()
    }

    /// The name of every built-in game.
    #[pyfunction]
    fn games() -> Vec<&'static str> {
        ::games::names()
    }
}
