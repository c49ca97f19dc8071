//! The report of the ranked files alone.

use super::pager::{Page, Pager, Rows};
use super::{Findings, Report, SearchSummary, text};
use crate::pack::{Budget, LAST_PAGE, ReportOptions};
use crate::text::{count, printable};

struct RankedFiles<'a> {
    paths: Vec<&'a str>,
    summary: &'a SearchSummary,
    budget: Budget,
}

pub(crate) fn list_files(mut findings: Findings, options: &ReportOptions) -> Report {
    let ranked = ranked_files(&findings).len();
    if findings.summary.question.is_some() && findings.summary.files_matched > ranked {
        findings.summary.notes.push(format!("a question ranks only its {ranked} likeliest files"));
    }
    let summary = &findings.summary;
    let files = RankedFiles { paths: ranked_files(&findings), summary, budget: options.budget };
    let Page { mut report, rows } =
        Pager { rows: &files, summary, options, pages: 1..=LAST_PAGE }.page();
    report.files = files.paths[rows].iter().map(|&path| path.to_owned()).collect();
    report
}

impl Rows for RankedFiles<'_> {
    fn count(&self) -> usize {
        self.paths.len()
    }

    fn print(&self, at: usize, _: bool) -> String {
        printable(self.paths[at]).into_owned()
    }

    fn verdict(&self, shown: usize, page: usize, tokens: usize) -> String {
        text::verdict(self.summary, &text::on_page(shown, "file", page), tokens, self.budget)
    }

    fn not_shown(&self, first: usize, _: bool) -> String {
        format!("NOT SHOWN: {}", count(self.paths.len() - first, "file"))
    }
}

/// For a question, the files that were ranked. Otherwise every file with a match: those that were
/// ranked, then the rest in path order.
fn ranked_files(findings: &Findings) -> Vec<&str> {
    let Findings { ranking, summary, .. } = findings;
    let is_question = summary.question.is_some();
    let candidates = ranking.required.certain().into_iter().chain(&ranking.candidates);
    let documents = candidates
        .map(|candidate| &ranking.documents[candidate.document])
        .chain(ranking.documents.iter().filter(|_| !is_question));
    let ranked = documents
        .filter(|document| is_question || !document.hits.is_empty())
        .map(|document| document.path.as_str());
    let places = summary.unread.iter().chain(&summary.withheld);
    let mut seen = foldhash::HashSet::default();
    ranked
        .chain(places.map(|place| place.file.as_str()))
        .filter(|file| seen.insert(*file))
        .collect()
}
