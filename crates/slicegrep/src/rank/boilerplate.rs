//! Imports, licence notices, changelogs and minified code: shown only when they are asked for.

use super::Ranking;
use super::reason::share;
use crate::document::Document;
use crate::files::is_changelog;
use crate::span::Span;
use crate::syntax::LineKind;

/// In bytes: the mean line of a minified file is longer.
const MINIFIED_LINE: usize = 300;

impl Ranking {
    /// Marks the candidates that are boilerplate of a kind that `query` does not speak of.
    pub fn mark_boilerplate(&mut self, query: &str) {
        let title = query.lines().next().unwrap_or("").to_lowercase();
        let unasked = |words: &[&str]| !words.iter().any(|word| title.contains(word));
        let imports = unasked(&["import", "include", "require", "dependenc", "typing", "unused"]);
        let (licences, changelogs) =
            (unasked(&["licen", "copyright"]), unasked(&["changelog", "release"]));
        for candidate in &mut self.candidates {
            let (document, span) = (&self.documents[candidate.document], candidate.lines());
            let is_imports = imports
                && (document.outline.lines[candidate.line] == LineKind::Import
                    || share(document, span, LineKind::Import) > 0.5);
            let is_other = (licences && is_licence(document, span))
                || (changelogs && is_changelog(&document.project_path))
                || document.text.as_str().len() > MINIFIED_LINE * document.all_lines().len();
            (candidate.is_boilerplate, candidate.is_imports) =
                (is_imports || is_other, is_imports && !is_other);
        }
        self.admit_boilerplate_if_alone();
    }

    /// With nothing else to show, it is what was asked for.
    pub fn admit_boilerplate_if_alone(&mut self) {
        if self.candidates.iter().all(|candidate| candidate.is_boilerplate) {
            self.candidates.iter_mut().for_each(|candidate| candidate.is_boilerplate = false);
        }
    }
}

/// Whether `span` is in the legal notice that opens a file.
pub(super) fn is_licence(document: &Document, span: Span) -> bool {
    let is_notice =
        |line: &usize| matches!(document.outline.lines[*line], LineKind::Comment | LineKind::Blank);
    let signs = ["Copyright", "SPDX-License", "WARRANT", "the License"];
    span.start < 20
        && (0..span.end).all(|line| is_notice(&line))
        && signs.iter().any(|sign| document.lines(span.widen(2, 0)).contains(sign))
}
