//! The search tool.

use slicegrep::View;

use super::call::{Call, Reply};
use super::parameters::Kind::{Choice, Count, List, Switch, Text};
use super::parameters::Parameter;
use super::tools::Tool;
use crate::arguments::DEFAULT_BUDGET;

pub(super) const TOOL: Tool = Tool {
    name: "focused_read",
    title: "Search code",
    description: DESCRIPTION,
    parameters: PARAMETERS,
    run,
};

const DESCRIPTION: &str = "\
Search a file or folder and read the code that matters, in one call: ranked slices, verbatim, with \
paths and line numbers, without repeats, inside a token budget. Choose it instead of grep followed \
by reading files, to find a definition and its uses, to learn how something works, or to locate \
the code behind an error.

How to ask (pattern is a case-insensitive regex, or plain words):
- A name: `make_context`, `class Context`, `Context.invoke`. Gives the definition, then a caller, \
a test and other uses.
- Several words or names at once: `retry|timeout|backoff`. Slices with more of them rank higher.
- A question, when you know no name: `how are redirects followed`.
- An error message, a stack trace or a bug report, pasted as it is.
- No pattern, and a location as the path: `src/a.py:120-160`, `src/a.py:120` (the definition \
around that line), `src/a.py#Cart.add`. Any location in a reply can be given back.

How to read the reply: the first line counts matches and files. NEGATIVE EVIDENCE is exact: a \
pattern \"not found\" is in no searched file, so do not grep for it again. OTHER MATCHES and NOT \
SHOWN tell what did not fit, and NEXT what to ask for: a location, or `--page 2`, which is the same \
call with page set to 2. Before an edit, set boundary to \"fn\" to get whole functions.

Files in .gitignore and dependency folders are skipped unless you name them or set no_ignore. The \
lines of secret files, such as .env, are never shown.";

const PARAMETERS: &[Parameter] = &[
    Parameter::required(
        "path",
        Text,
        "The file or folder to search, or a location to read: absolute, or relative to the project (\".\" is all of it).",
    ),
    Parameter::optional(
        "pattern",
        Text,
        "A name, a regex, a word|list, an error message or a question. Needed unless path is a location.",
    ),
    Parameter::optional("paths", List, "Further files, folders or locations, taken with path."),
    Parameter::optional(
        "page",
        Count,
        "2 for the next best slices, and so on. Keep the rest the same.",
    ),
    Parameter::optional("files_only", Switch, "List the ranked files, without code."),
    Parameter::optional("budget", Count, "Tokens for the whole reply. Default 2000, most 10000."),
    Parameter::optional(
        "boundary",
        Choice(&["auto", "fn", "none"]),
        "auto (default): trimmed along the syntax. fn: whole functions. none: the raw window.",
    ),
    Parameter::optional(
        "objective",
        Choice(&["auto", "single", "def+caller", "def+test"]),
        "What the reply must hold. auto (default): definition, caller, test. single: rank alone.",
    ),
    Parameter::optional("before", Count, "Exactly this many lines before each match."),
    Parameter::optional("after", Count, "Exactly this many lines after each match."),
    Parameter::optional("recursive", Switch, "If path is a file, search its folder."),
    Parameter::optional("dedupe", Switch, "Collapse near-duplicates. Default true."),
    Parameter::optional("case_sensitive", Switch, "Tell upper from lower case."),
    Parameter::optional("fixed_strings", Switch, "Take the pattern as literal text."),
    Parameter::optional("whole_word", Switch, "Match whole words only."),
    Parameter::optional("globs", List, "Only files that match, as \"*.py\"; \"!tests\" excludes."),
    Parameter::optional("types", List, "Only files of these ripgrep types, as \"py\", \"rust\"."),
    Parameter::optional("line_numbers", Switch, "Number each line."),
    Parameter::optional("no_ignore", Switch, "Also search ignored files and dependencies."),
    Parameter::optional("follow", Switch, "Follow symbolic links."),
    Parameter::optional(
        "semantic",
        Switch,
        "Use embeddings, if a model is installed. Default true.",
    ),
    Parameter::optional("explain", Switch, "Say why each slice ranks where it does."),
];

fn run(call: &Call) -> Reply {
    let given = &call.arguments;
    let is_set = |name| given.switch(name) == Some(true);
    let mut options = call.options.clone();
    options.budget = given.count("budget").unwrap_or(DEFAULT_BUDGET);
    options.boundary = given.text("boundary").unwrap_or("auto").parse()?;
    options.objective = given.text("objective").unwrap_or("auto").parse()?;
    options.page = given.count("page").unwrap_or(1);
    options.paths = given.list("paths").into_iter().map(Into::into).collect();
    options.view = if is_set("files_only") { View::Files } else { View::Slices };
    options.before = given.count("before");
    options.after = given.count("after");
    options.recursive = is_set("recursive");
    options.dedupe = given.switch("dedupe").unwrap_or(true);
    options.semantic = given.switch("semantic").unwrap_or(true);
    options.explain = is_set("explain");
    options.case_sensitive = is_set("case_sensitive");
    options.fixed_strings = is_set("fixed_strings");
    options.whole_word = is_set("whole_word");
    options.globs = given.list("globs");
    options.types = given.list("types");
    options.line_numbers = is_set("line_numbers");
    options.no_ignore = is_set("no_ignore");
    options.follow = is_set("follow");

    call.search(options)
}
