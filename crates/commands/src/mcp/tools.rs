//! The table of tools. To add one, write a module like `focused_read` and list it here.

use rmcp::model::{self, ToolAnnotations};

use super::call::{Call, Reply};
use super::parameters::{Parameter, schema};
use super::{focused_read, outline};

pub(super) const TOOLS: &[Tool] = &[focused_read::TOOL, outline::TOOL];

/// A tool that only reads local files.
pub(super) struct Tool {
    pub name: &'static str,
    pub title: &'static str,
    /// For a model. Some clients cut it at 2 KB.
    pub description: &'static str,
    /// One named `path` is resolved against the client's roots.
    pub parameters: &'static [Parameter],
    /// Runs on a blocking thread.
    pub run: fn(&Call) -> Reply,
}

impl Tool {
    /// There is no output schema: some clients drop the text when structured content comes with it.
    pub fn listing(&self) -> model::Tool {
        let hints = ToolAnnotations::with_title(self.title)
            .read_only(true)
            .destructive(false)
            .idempotent(true)
            .open_world(false);
        model::Tool::new(self.name, self.description, schema(self.parameters)).annotate(hints)
    }
}
