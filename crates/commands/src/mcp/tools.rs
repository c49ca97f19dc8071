//! The tools, and what a model is told of them.

use rmcp::model::{self, JsonObject, ToolAnnotations};
use slicegrep::View;

use super::parameters;

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "focused_read",
        title: "Search code",
        description: SEARCH,
        view: View::Slices,
        only: None,
    },
    Tool {
        name: "outline",
        title: "Outline code",
        description: OUTLINE,
        view: View::Outline,
        only: Some(&["path", "pattern", "paths", "budget", "globs"]),
    },
];

const SEARCH: &str = "\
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

const OUTLINE: &str = "\
See what a file defines without reading it: signatures with line ranges, from its top to its end, \
inside a token budget. (+n) stands for n definitions that did not fit. Given a folder, it maps the \
files and symbols that the rest of the code uses most: a first look at an unfamiliar project. Choose \
it instead of reading a large file whole, then give focused_read a location such as \
`src/a.py:120-160` or `src/a.py#Cart.add`.";

/// A tool that only reads local files.
pub(super) struct Tool {
    pub name: &'static str,
    title: &'static str,
    /// For a model. Some clients cut it at 2 KB.
    description: &'static str,
    pub view: View,
    /// The parameters that it takes, if not all.
    only: Option<&'static [&'static str]>,
}

impl Tool {
    pub fn parameters(&self) -> JsonObject {
        let mut all = parameters::all().clone();
        all.retain(|name, _| self.only.is_none_or(|only| only.contains(&name.as_str())));
        all
    }

    /// There is no output schema: some clients drop the text when structured content comes with it.
    pub fn listing(&self) -> model::Tool {
        let hints = ToolAnnotations::with_title(self.title)
            .read_only(true)
            .destructive(false)
            .idempotent(true)
            .open_world(false);
        let schema = JsonObject::from_iter([
            ("type".into(), "object".into()),
            ("properties".into(), self.parameters().into()),
            ("required".into(), ["path"].into()),
        ]);
        model::Tool::new(self.name, self.description, schema).annotate(hints)
    }
}
