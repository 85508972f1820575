//! The module `arena._native`. `package/arena/_native.pyi` gives its types.

mod bot;
mod convert;
mod environments;
mod moves;
mod search;
mod state;
mod tournaments;

#[pyo3::pymodule(name = "_native")]
mod native {
    use std::ffi::OsString;
    use std::process::Command;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::bot::LoadedBot;
    #[pymodule_export]
    use super::convert::BotError;
    #[pymodule_export]
    use super::environments::{PyEnvironments, pick_legal};
    #[pymodule_export]
    use super::moves::{Chance, Move};
    #[pymodule_export]
    use super::search::PySearch;
    #[pymodule_export]
    use super::state::PyState;
    #[pymodule_export]
    use super::tournaments::call;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const PROGRAM_SUFFIX: &str = std::env::consts::EXE_SUFFIX;

    /// Runs a program in place of this process.
    #[pyfunction]
    fn become_program(program: OsString, arguments: Vec<OsString>) -> PyResult<()> {
        Err(arena_os::become_program(Command::new(program).args(arguments)).into())
    }

    /// The name of every built-in game.
    #[pyfunction]
    fn games() -> Vec<&'static str> {
        ::games::names()
    }
}
