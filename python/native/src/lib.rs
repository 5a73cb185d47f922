//! The native half of the Python package, `groundrules._native`. `python/groundrules` turns Python's values
//! into text, and documents the result; nothing is decided there or here.

mod certify;
mod evaluation;
mod failure;
mod policy;
mod run;
mod stages;
mod worker;

use std::ffi::OsString;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyfunction]
fn command_line(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| groundrules::command_line(arguments))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(command_line, module)?)?;
    module.add_class::<policy::Policy>()?;
    module.add_class::<evaluation::Evaluation>()?;
    module.add_class::<run::Running>()?;
    module.add_class::<stages::Stages>()
}
