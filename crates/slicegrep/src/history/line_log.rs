//! The commits that changed a run of lines, as `git log -L` traces it through one file and its renames.

use super::Repository;
use crate::change::patch::path_in_header;
use crate::error::Result;
use crate::span::Span;

/// Each commit's record starts a line with this, which no line of a diff does.
const RECORD: &str = "\n\x01";

#[derive(Default)]
pub(crate) struct LineCommit {
    pub id: String,
    pub parents: Vec<String>,
    pub date: String,
    pub message: String,
    /// The file's path at that commit.
    pub path: String,
    /// What it wrote and removed among the lines.
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// The lines at that commit, whether it changed them or not.
    pub lines: Vec<String>,
}

impl LineCommit {
    /// An older git gives, as `parents`, the last commits that changed the lines.
    pub fn first_parent(&self) -> String {
        format!("{}^", self.id)
    }
}

impl Repository {
    /// Newest first, and at most `most`.
    pub fn line_log(
        &self,
        commit: &str,
        path: &str,
        span: Span,
        most: usize,
    ) -> Result<Vec<LineCommit>> {
        let (range, most) =
            (format!("-L{},{}:{path}", span.start + 1, span.end), format!("-{most}"));
        let output = self.git.output(&[
            "log",
            &range,
            &most,
            "--format=%x01%H%x00%P%x00%ad%x00%B%x00",
            "--date=short",
            "--text",
            "--src-prefix=a/",
            "--dst-prefix=b/",
            "--no-ext-diff",
            "--no-textconv",
            "--no-color",
            "--no-notes",
            "--no-follow",
            commit,
            "--",
        ])?;
        let output = format!("\n{}", String::from_utf8_lossy(&output));
        Ok(output.split(RECORD).filter_map(parse).collect())
    }

    /// The date and the message of `commit`.
    pub fn describe(&self, commit: &str) -> Result<(String, String)> {
        let output = self
            .git
            .output(&["rev-list", "-1", "--format=%ad %s", "--date=short", commit, "--"])?;
        let output = String::from_utf8_lossy(&output);
        let (date, subject) =
            output.lines().nth(1).and_then(|line| line.split_once(' ')).unwrap_or_default();
        Ok((date.to_owned(), subject.to_owned()))
    }
}

fn parse(record: &str) -> Option<LineCommit> {
    let [id, parents, date, message, diff] = *record.splitn(5, '\0').collect::<Vec<_>>() else {
        return None;
    };
    let mut commit = LineCommit {
        id: id.to_owned(),
        parents: parents.split_whitespace().map(str::to_owned).collect(),
        date: date.to_owned(),
        message: message.trim().replace("\r\n", "\n"),
        ..LineCommit::default()
    };
    let mut in_hunk = false;
    // What git prints of a merge differs by its version and its settings.
    for line in diff.lines().filter(|_| !parents.contains(' ')) {
        match line.split_at_checked(1) {
            Some(("d", _)) => in_hunk = false,
            Some(("@", _)) => in_hunk = true,
            Some(("+", text)) if in_hunk => {
                commit.added.push(text.to_owned());
                commit.lines.push(text.to_owned());
            }
            Some(("-", text)) if in_hunk => commit.removed.push(text.to_owned()),
            Some((" ", text)) if in_hunk => commit.lines.push(text.to_owned()),
            _ if let Some(path) = line.strip_prefix("+++ ").and_then(path_in_header) => {
                commit.path = path.strip_prefix("b/").unwrap_or(&path).to_owned();
            }
            _ => {}
        }
    }
    Some(commit)
}
