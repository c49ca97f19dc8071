//! The report of the ranked files alone.

use super::text::{self, Sections, cost};
use super::{Findings, Report};
use crate::layout::Cost;
use crate::pack::{LAST_PAGE, ReportOptions};
use crate::text::{count, printable};

pub(crate) fn list_files(findings: &Findings, options: &ReportOptions) -> Report {
    let (summary, budget) = (&findings.summary, options.budget.room());
    let (mut report, files) = (summary.report(options.budget.stated()), ranked_files(findings));
    if summary.question.is_some() && summary.files_matched > files.len() {
        report.notes.push(format!("a question ranks only its {} likeliest files", files.len()));
    }
    let verdict = |shown, page, tokens| {
        text::verdict(summary, &text::on_page(shown, "file", page), tokens, options.budget)
    };
    let closing = |left: usize| {
        Vec::from_iter((left > 0).then(|| format!("NOT SHOWN: {}", count(left, "file"))))
    };
    // The same for every page, and each has at least one file, so that they follow on.
    let sections = Cost::of(&verdict(files.len(), 99, options.budget.stated()))
        + cost(&report.usual_remarks())
        + cost(&text::with_follow_up(closing(files.len()), Some("--page 99")));
    let (mut page, mut rest) = (&files[..0], &files[..]);
    for _ in 0..options.page {
        let mut spent = sections;
        let fitting = rest.iter().take_while(|file| {
            spent += Cost::of(&printable(file));
            spent.fits(budget)
        });
        (page, rest) = rest.split_at(fitting.count().max(1).min(rest.len()));
    }
    if page.is_empty() && !files.is_empty() {
        report.notes.push(format!("page {} is past the last", options.page));
    }
    report.files = page.iter().map(|&file| file.to_owned()).collect();
    report.next_page = (!rest.is_empty() && options.page < LAST_PAGE).then_some(options.page + 1);
    report.follow_up = report.next_page.map(|next| format!("--page {next}"));
    let rows = page.iter().map(|file| printable(file).into_owned()).collect();
    let sections = Sections {
        remarks: report.usual_remarks(),
        rows,
        closing: closing(rest.len()),
        ..Sections::default()
    };
    report.finish(summary, sections, Cost::default(), |tokens| {
        verdict(page.len(), options.page, tokens)
    });
    report
}

/// For a question, the files that were ranked. Otherwise every file with a match: those that were
/// ranked, then the rest in path order.
fn ranked_files(findings: &Findings) -> Vec<&str> {
    let Findings { ranking, summary } = findings;
    let is_question = summary.question.is_some();
    let candidates = ranking.required.certain().into_iter().chain(&ranking.candidates);
    let documents = candidates
        .map(|candidate| &ranking.documents[candidate.document])
        .chain(ranking.documents.iter().filter(|_| !is_question));
    let ranked =
        documents.filter(|it| is_question || !it.hits.is_empty()).map(|it| it.path.as_str());
    let places = summary.unread.iter().chain(&summary.withheld);
    let mut seen = foldhash::HashSet::default();
    ranked
        .chain(places.map(|place| place.file.as_str()))
        .filter(|file| seen.insert(*file))
        .collect()
}
