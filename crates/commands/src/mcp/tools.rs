//! The tools, and what a model is told of them.

use rmcp::model::{self, JsonObject, MetaObject, ToolAnnotations};
use serde_json::{Value, json};
use slicegrep::View;

use super::parameters;

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "focused_read",
        title: "Search code",
        description: SEARCH,
        view: View::Slices,
        only: None,
        advertised: search_arguments,
    },
    Tool {
        name: "outline",
        title: "Outline code",
        description: OUTLINE,
        view: View::Outline,
        only: Some(&["path", "pattern", "paths", "budget", "globs", "rev"]),
        advertised: || json!({ "path": { "type": "string" } }),
    },
];

/// What follows is paid for in every request, so the schemas name only the common arguments.
pub(super) const INSTRUCTIONS: &str = "\
Use focused_read in place of grep and file reads: one call returns whole functions with their line \
ranges, so no read need follow.";

const SEARCH: &str = "\
Search and read code; use it in place of grep and file reads. pattern: every name that you can \
guess (`retry_upload|RetryPolicy`), a regex, plain words or an error. It opens the likeliest \
functions and lists the other matches. With no pattern, path and paths are places to read: \
`a.py:120-160`, `a.py:77` (its function), `a.py#Cart.add`. \
Also takes calls, impls, rename, rev, log, globs.";

const OUTLINE: &str = "A file's definitions with their lines, or a map of a folder.";

fn search_arguments() -> Value {
    let described = |kind, description| json!({ "type": kind, "description": description });
    let or_text = |kind| json!([{ "type": kind }, { "type": "string" }]);
    json!({
        "path": described("string", "File, folder or place; . is the project"),
        "pattern": { "type": "string" },
        "paths": { "type": "array", "items": { "type": "string" } },
        "lines": described("boolean", "Only the matching lines"),
        "no_tests": { "type": "boolean" },
        "deps": described("boolean", "Search installed dependencies too"),
        "uses": described("boolean", "The lines that refer to the symbol in pattern"),
        "flow": described("boolean", "The chain of calls to the symbol in pattern, or that its words are about"),
        "to": described("string", "With flow: from pattern to this symbol"),
        "diff": { "anyOf": or_text("boolean"), "description": "What a change may break: true, or revisions" },
        "budget": { "anyOf": or_text("integer"), "description": "Tokens; default auto" },
        "page": { "type": "integer" },
    })
}

/// A tool that only reads local files.
pub(super) struct Tool {
    pub name: &'static str,
    title: &'static str,
    /// For a model. Some clients cut it at 2 KB.
    description: &'static str,
    pub view: View,
    /// The parameters that it takes, if not all.
    only: Option<&'static [&'static str]>,
    /// The schemas of those that a model is told of.
    advertised: fn() -> Value,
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
            ("properties".into(), (self.advertised)()),
            ("required".into(), ["path"].into()),
        ]);
        let mut tool = model::Tool::new(self.name, self.description, schema).annotate(hints);
        // Claude Code otherwise shows a tool only after the model has searched for it.
        tool.meta = (self.view == View::Slices).then(|| {
            let mut meta = MetaObject::default();
            meta.insert("anthropic/alwaysLoad".into(), true.into());
            meta
        });
        tool
    }
}
