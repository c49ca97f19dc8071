//! Converts arguments, results and errors between Python and the engine.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use pyo3::exceptions::{PyFileNotFoundError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use slicegrep::{Cache, Error, Options, View};

use crate::worker::{self, Stopped};

/// The same on every platform.
const ENOENT: i32 = 2;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Keywords {
    before: Option<usize>,
    after: Option<usize>,
    budget: usize,
    boundary: String,
    objective: String,
    recursive: bool,
    paths: Vec<PathBuf>,
    page: usize,
    outline: bool,
    files_only: bool,
    cache: bool,
    dedupe: bool,
    semantic: bool,
    explain: bool,
    case_sensitive: bool,
    fixed_strings: bool,
    whole_word: bool,
    globs: Vec<String>,
    types: Vec<String>,
    line_numbers: bool,
    no_ignore: bool,
    follow: bool,
}

impl Keywords {
    fn options(self) -> Result<Options, Error> {
        let mut options = Options::default();
        options.before = self.before;
        options.after = self.after;
        options.budget = self.budget;
        options.boundary = self.boundary.parse()?;
        options.objective = self.objective.parse()?;
        options.recursive = self.recursive;
        options.paths = self.paths;
        options.page = self.page;
        options.view = match (self.outline, self.files_only) {
            (true, true) => {
                return Err(Error::InvalidOption("choose one of outline and files_only".into()));
            }
            (true, _) => View::Outline,
            (_, true) => View::Files,
            _ => View::Slices,
        };
        options.cache = if self.cache { Cache::Default } else { Cache::Off };
        options.dedupe = self.dedupe;
        options.semantic = self.semantic;
        options.explain = self.explain;
        options.case_sensitive = self.case_sensitive;
        options.fixed_strings = self.fixed_strings;
        options.whole_word = self.whole_word;
        options.globs = self.globs;
        options.types = self.types;
        options.line_numbers = self.line_numbers;
        options.no_ignore = self.no_ignore;
        options.follow = self.follow;
        Ok(options)
    }
}

/// Returns the report as JSON and as text.
#[pyfunction]
fn search(
    python: Python<'_>,
    path: PathBuf,
    pattern: String,
    keywords: Keywords,
) -> PyResult<(String, String)> {
    let mut options = keywords.options().map_err(exception)?;
    let work = move |cancel| {
        options.cancel = Some(cancel);
        slicegrep::search(path, &pattern, &options).map(|it| (it.to_json(), it.render()))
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
