//! The outline tool.

use slicegrep::View;

use super::call::{Call, Reply};
use super::parameters::Kind::{Count, List, Text};
use super::parameters::Parameter;
use super::tools::Tool;
use crate::arguments::DEFAULT_BUDGET;

pub(super) const TOOL: Tool = Tool {
    name: "outline",
    title: "Outline code",
    description: DESCRIPTION,
    parameters: PARAMETERS,
    run,
};

const DESCRIPTION: &str = "\
See what a file defines without reading it: signatures with line ranges, from its top to its end, \
inside a token budget. (+n) stands for n definitions that did not fit. Given a folder, it maps the \
files and symbols that the rest of the code uses most: a first look at an unfamiliar project. Choose \
it instead of reading a large file whole, then give focused_read a location such as \
`src/a.py:120-160` or `src/a.py#Cart.add`.";

const PARAMETERS: &[Parameter] = &[
    Parameter::required(
        "path",
        Text,
        "The file or folder: absolute, or relative to the project (\".\" is all of it).",
    ),
    Parameter::optional("pattern", Text, "A name, words or a question, to steer what is kept."),
    Parameter::optional("paths", List, "Further files or folders, taken with path."),
    Parameter::optional("budget", Count, "Tokens for the whole reply. Default 2000, most 10000."),
    Parameter::optional("globs", List, "Only files that match, as \"*.py\"; \"!tests\" excludes."),
];

fn run(call: &Call) -> Reply {
    let mut options = call.options.clone();
    options.view = View::Outline;
    options.budget = call.arguments.count("budget").unwrap_or(DEFAULT_BUDGET);
    options.paths = call.arguments.list("paths").into_iter().map(Into::into).collect();
    options.globs = call.arguments.list("globs");
    call.search(options)
}
