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
        only: Some(&["path", "pattern", "paths", "budget", "globs", "rev"]),
    },
];

/// These three are paid for in every conversation.
pub(super) const INSTRUCTIONS: &str = "\
Use focused_read in place of grep and file reads: one call returns whole functions with their line \
ranges, so no read need follow. Use outline before reading a large file.";

const SEARCH: &str = "\
Search and read code in one call. As pattern, give:
- names, known or guessed (`retry_upload|RetryPolicy`, `Cart.add`), or any regex: each definition \
whole, then uses. This is cheapest. Set lines to get just the matching lines.
- with no name to guess, plain words (`uploads are not retried`), or a pasted error or stack trace.
With no pattern, path is a place to read: `a.py:120-160`, `a.py:120` (the function there), \
`a.py#Cart.add`; further ones go in paths.
Before an edit, set uses, with pattern `Cart.add` or `a.py:120`, for every line that refers to it.
After one, set diff to \"true\" for what it touches and the tests to run.
OTHER CANDIDATES and OTHER MATCHES are places to read next. \"Not found\" is exact.";

const OUTLINE: &str = "\
A file's definitions with their line ranges, without reading it; or a map of a folder's most used ones.";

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
