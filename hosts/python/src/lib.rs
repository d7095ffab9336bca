//! Ledger as the Python module `ledger_rules._native`. Its types and its documentation are in `_native.pyi`.

mod bundle;
mod episode;
mod error;
mod events;
mod values;
mod world;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs `ledger` or `ledgerc`.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| ledger_cli::either(arguments))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<bundle::Bundle>()?;
    module.add_class::<world::World>()?;
    module.add_class::<episode::Episode>()?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add_function(wrap_pyfunction!(bundle::compile, module)?)?;
    module.add_function(wrap_pyfunction!(episode::files_of_play, module)?)
}
