//! Converts arguments, results and errors between Python and the engine.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use pyo3::exceptions::{PyFileNotFoundError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use slicegrep::{Error, Options};
use slicegrep_cli::{SearchOptions, start_log};

use crate::worker::{self, Stopped};

/// The same on every platform.
const ENOENT: i32 = 2;

/// `keywords` are a JSON object. Returns the report as JSON and as text.
#[pyfunction]
fn search(
    python: Python<'_>,
    path: PathBuf,
    pattern: String,
    paths: Vec<PathBuf>,
    keywords: &str,
) -> PyResult<(String, String)> {
    start_log().map_err(PyValueError::new_err)?;
    let keywords: SearchOptions =
        serde_json::from_str(keywords).map_err(|error| PyValueError::new_err(error.to_string()))?;
    let mut options = Options::default();
    options.paths = paths;
    keywords.apply(&mut options).map_err(exception)?;
    let work = move |cancel| {
        options.cancel = Some(cancel);
        slicegrep::search(path, &pattern, &options)
            .map(|report| (report.to_json(), report.render()))
    };
    // A daemon thread may still be waiting while the interpreter shuts down.
    let check_signals = || Python::try_attach(|python| python.check_signals()).unwrap_or(Ok(()));
    match python.detach(|| worker::run(work, check_signals)) {
        Ok(searched) => searched.map_err(exception),
        Err(Stopped::Interrupted(error)) => Err(error),
        Err(Stopped::Failed(message)) => Err(PyRuntimeError::new_err(message)),
    }
}

/// Runs the command, and returns its exit status. `words` starts with the program's name.
#[pyfunction]
fn run_command(python: Python<'_>, words: Vec<OsString>) -> u8 {
    python.detach(|| slicegrep_cli::main(words))
}

fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::PathNotFound { path, advice, .. } => {
            let cause = format!("No such file or folder ({advice})");
            PyFileNotFoundError::new_err((ENOENT, cause, path.into_os_string()))
        }
        Error::Unreadable { source, .. } => io::Error::new(source.kind(), message).into(),
        Error::InvalidPattern(_) | Error::InvalidOption(_) => PyValueError::new_err(message),
        Error::System(_) => PyOSError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(search, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}
