//! The report of the ranked files alone.

use super::compose::EVIDENCE_SHARE;
use super::text::{self, Frame, cost};
use super::{Findings, Report};
use crate::layout::Cost;
use crate::options::Options;
use crate::text::{count, printable};

pub(crate) fn list_files(findings: &Findings, options: &Options) -> Report {
    let (account, budget) = (&findings.account, Cost::of_budget(options.budget));
    let (mut report, files) = (account.report(options.budget), ranked_files(findings));
    let remarks = text::remarks(&report, budget.times(EVIDENCE_SHARE));
    let verdict = |shown, page, tokens| {
        text::verdict(account, &text::on_page(shown, "file", page), tokens, options.budget)
    };
    let closing = |left: usize, page: usize| match left {
        0 => Vec::new(),
        _ if page >= Options::LAST_PAGE => vec![format!("NOT SHOWN: {}", count(left, "file"))],
        _ => vec![
            format!("NOT SHOWN: {}", count(left, "file")),
            format!("NEXT: --page {}", page + 1),
        ],
    };
    // The same for every page, and each has at least one file, so that they follow on.
    let frame = Cost::of(&verdict(files.len(), 99, options.budget))
        + cost(&remarks)
        + cost(&closing(files.len(), 98));
    let (mut page, mut rest) = (&files[..0], &files[..]);
    for _ in 0..options.page {
        let mut spent = frame;
        let fitting = rest.iter().take_while(|file| {
            spent += Cost::of(&printable(file));
            spent.fits(budget)
        });
        (page, rest) = rest.split_at(fitting.count().max(1).min(rest.len()));
    }
    let rows: Vec<String> = page.iter().map(|file| printable(file).into_owned()).collect();
    let closing = closing(rest.len(), options.page);
    let body = cost(&remarks) + cost(&rows) + cost(&closing);
    report.total_tokens =
        (body + Cost::of(&verdict(rows.len(), options.page, body.tokens()))).tokens();
    report.files = page.iter().map(|&file| file.to_owned()).collect();
    report.next_page = (closing.len() > 1).then_some(options.page + 1);
    report.negative_evidence.extend(account.not_searched());
    let opening = [vec![verdict(rows.len(), options.page, report.total_tokens)], remarks].concat();
    report.frame = Frame { opening, rows, closing, ..Frame::default() };
    report
}

/// For a question, the files that were ranked. Otherwise every file with a match: those that were
/// ranked, then the rest in path order.
fn ranked_files(findings: &Findings) -> Vec<&str> {
    let Findings { ranking, account } = findings;
    let is_question = account.question.is_some();
    let offers =
        ranking.musts.leaders.iter().filter(|it| it.score >= 1.0).take(1).chain(&ranking.offers);
    let documents = offers
        .map(|offer| &ranking.documents[offer.document])
        .chain(ranking.documents.iter().filter(|_| !is_question));
    let ranked =
        documents.filter(|it| is_question || !it.hits.is_empty()).map(|it| it.path.as_str());
    let places = account.unread.iter().map(|it| &it.first).chain(&account.withheld);
    let mut seen = foldhash::HashSet::default();
    ranked
        .chain(places.map(|place| place.file.as_str()))
        .filter(|file| seen.insert(*file))
        .collect()
}
