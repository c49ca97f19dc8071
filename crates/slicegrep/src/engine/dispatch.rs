//! Leads a request to its report. The only match on [`Route`] is here.

use tracing::debug_span;

use super::corpus::{Corpus, Limits};
use super::revisions::Comparison;
use super::route::Route;
use super::{
    dependencies, diff, error_message, flow, lines, location, log, lookup, outline, question,
    rename, uses,
};
use crate::error::{Error, Result};
use crate::files::{FileId, Location};
use crate::options::View;
use crate::pack::EarlierPages;
use crate::query::{PatternOptions, Query};
use crate::report::{self, Findings, Report};
use crate::request::Request;

/// When the candidates left would not fill a page with slices this small, stage two reads more.
const LEAST_SLICE_TOKENS: usize = 40;
const DEEPEST: usize = 256;
const MOST_CORRECTIONS: usize = 4;

/// The kind of report that is asked for.
pub(super) enum ReportKind<'a> {
    Slices(Query<'a>),
    Files(Query<'a>),
    /// Lines, parts or counts.
    Lines(Query<'a>),
    AllFiles,
    /// The uses, calls or implementations of this symbol, or its rename.
    Uses(&'a str),
    /// A symbol, or plain words.
    Flow(&'a str),
    Outline(Option<Query<'a>>),
    Locations,
    Diff(Comparison<'a>),
    Log,
}

impl<'a> ReportKind<'a> {
    pub fn diff(pattern: &str, locations: usize, comparison: Comparison<'a>) -> Result<Self> {
        let cause = "a diff takes files or folders, and neither a pattern nor a location";
        let is_plain = pattern.is_empty() && locations == 0;
        is_plain.then_some(ReportKind::Diff(comparison)).ok_or(Error::InvalidOption(cause.into()))
    }

    /// Whether it needs the whole project, though only a part is searched.
    pub fn resolves_names(&self) -> bool {
        match self {
            ReportKind::Uses(_) | ReportKind::Flow(_) | ReportKind::Diff(_) => true,
            ReportKind::Slices(_)
            | ReportKind::Files(_)
            | ReportKind::Lines(_)
            | ReportKind::AllFiles
            | ReportKind::Outline(_)
            | ReportKind::Locations
            | ReportKind::Log => false,
        }
    }

    /// Of the `paths`, `locations` name lines or a definition.
    pub fn new(
        pattern: &'a str,
        paths: usize,
        locations: usize,
        request: &Request,
    ) -> Result<Self> {
        let query = || Query::parse(pattern, request.pattern);
        let cause = match (locations, request.view) {
            (_, View::Log) if pattern.is_empty() && paths == 1 && request.report.page == 1 => {
                return Ok(ReportKind::Log);
            }
            (_, View::Log) => {
                "a log is of one location, such as FILE#name or FILE:1-40, and has no pattern or pages"
            }
            (0, View::Slices) => return query().map(ReportKind::Slices),
            (0, View::Files) => return query().map(ReportKind::Files),
            (0, View::Lines | View::OnlyMatching | View::Counts) => {
                return query().map(ReportKind::Lines);
            }
            (0, View::AllFiles) if pattern.is_empty() => return Ok(ReportKind::AllFiles),
            (0, View::AllFiles) => "the list of all files takes no pattern; narrow it with a glob",
            (0, View::Uses | View::Calls | View::Implementations) if !pattern.is_empty() => {
                return Ok(ReportKind::Uses(pattern));
            }
            (0, View::Flow) if !pattern.is_empty() => return Ok(ReportKind::Flow(pattern)),
            (_, View::Uses | View::Calls | View::Implementations | View::Flow) => {
                "give the symbol or its location as the pattern, and the folder to search as the path"
            }
            (0, View::Outline) => {
                return (!pattern.is_empty()).then(query).transpose().map(ReportKind::Outline);
            }
            _ if !pattern.is_empty() => {
                "a location is read without a pattern; to search its file, leave out the lines or the name"
            }
            _ if locations < paths => {
                "without a pattern every path must be a file or a location, such as FILE:1-40"
            }
            (_, View::Slices) if request.report.page == 1 => return Ok(ReportKind::Locations),
            _ => {
                "a location has no pages, outline or list of files; its report names what did not fit"
            }
        };
        Err(Error::InvalidOption(cause.into()))
    }
}

/// `project` is for uses and diffs, if `corpus` is only a part of it.
pub(super) fn answer(
    corpus: &mut Corpus,
    project: Option<&Corpus>,
    kind: &ReportKind,
    locations: &[(FileId, Location)],
) -> Result<Report> {
    let options = &corpus.request.report;
    Ok(match kind {
        ReportKind::Slices(query) => page(corpus, query)?,
        ReportKind::Files(query) => report::list_files(find(corpus, query)?, options),
        ReportKind::Lines(query) => {
            report::list(&lines::find(corpus, query)?, corpus.request.view, options)
        }
        ReportKind::AllFiles => report::list(&lines::all_files(corpus), View::AllFiles, options),
        ReportKind::Uses(symbol) if let Some(new) = &corpus.request.rename => {
            report::rename(rename::find(corpus, project.unwrap_or(corpus), symbol, new)?, options)
        }
        ReportKind::Uses(symbol) => match uses::find(corpus, project.unwrap_or(corpus), symbol)? {
            Some(listing) => report::list(&listing, corpus.request.view, options),
            None => absent(corpus, symbol)?,
        },
        ReportKind::Flow(query) => match flow::find(corpus, project.unwrap_or(corpus), query)? {
            flow::Answer::Flows(flows) => report::flows(&flows, options),
            flow::Answer::Absent(symbol) => absent(corpus, &symbol)?,
        },
        ReportKind::Outline(query) => {
            let findings = query.as_ref().map(|query| find(corpus, query)).transpose()?;
            report::outline(&outline::overview(corpus, findings)?, options)
        }
        ReportKind::Diff(comparison) => {
            report::review(&diff::find(corpus, project.unwrap_or(corpus), comparison)?, options)
        }
        ReportKind::Log => report::log(&log::find(corpus, locations)?, options),
        ReportKind::Locations => report::quote(&location::find(corpus, locations)?, options),
    })
}

/// A look-up says that `symbol` is absent, and suggests the nearest.
fn absent(corpus: &mut Corpus, symbol: &str) -> Result<Report> {
    let exact =
        PatternOptions { case_sensitive: true, whole_word: true, ..PatternOptions::default() };
    page(corpus, &Query::parse(symbol, exact)?)
}

fn find(corpus: &Corpus, query: &Query) -> Result<Findings> {
    let route = Route::classify(corpus, query)?;
    let _span = debug_span!("route", name = <&str>::from(&route)).entered();
    let mut findings = match route {
        Route::Lookup(matcher, scan) => lookup::answer(corpus, query, &matcher, &scan),
        Route::Sentence(matcher, scan) => error_message::add_origin(
            corpus,
            query,
            lookup::answer(corpus, query, &matcher, &scan)?,
        ),
        Route::AbsentPhrase(matcher, scan, context) => {
            let mut findings = lookup::answer(corpus, query, &matcher, &scan)?;
            findings
                .summary
                .notes
                .extend(dependencies::hint(corpus, query.text, &context.question, &findings));
            question::add_related(corpus, query, &context, findings)
        }
        Route::WordList(matcher, scan) => {
            question::answer_word_list(corpus, query, &matcher, &scan)
        }
        Route::ErrorMessage(origin, context) => {
            error_message::answer(corpus, query, &origin, &context)
        }
        Route::Question(context) => answer_question(corpus, query, &context),
    }?;
    findings.ranking.mark_boilerplate(query.text);
    if corpus.request.counting.no_tests {
        EarlierPages::default().strike_from(&mut findings.ranking);
    }
    Ok(findings)
}

fn answer_question(
    corpus: &Corpus,
    query: &Query,
    context: &question::QuestionContext,
) -> Result<Findings> {
    let mut findings = question::answer(corpus, query, context)?;
    findings.flow = flow::beside_slices(corpus, context, &findings.ranking);
    dependencies::add_frames(corpus, &context.question, &mut findings);
    findings
        .summary
        .notes
        .extend(dependencies::hint(corpus, query.text, &context.question, &findings));
    Ok(findings)
}

/// No state is kept, so the pages before the one asked for are made again, exactly as they were.
fn page(corpus: &mut Corpus, query: &Query) -> Result<Report> {
    let options = &corpus.request.report;
    let (mut findings, mut earlier) = (find(corpus, query)?, EarlierPages::default());
    for page in 1..options.page {
        let (report, shown) = compose(corpus, &mut findings, &earlier, page);
        corpus.request.files.cancel.check()?;
        earlier = shown;
        if report.next_page.is_none() {
            findings.summary.notes.push(format!("page {page} was the last"));
            (findings.ranking.candidates, findings.ranking.required) = Default::default();
            break;
        }
        earlier.strike_from(&mut findings.ranking);
        let needed = options.budget.cap().map_or(0, |cap| cap / LEAST_SLICE_TOKENS + 1);
        while corpus.limits.depth < DEEPEST && findings.ranking.candidates.len() < needed {
            corpus.limits = Limits::new(options, corpus.limits.depth * 4);
            findings = find(corpus, query)?;
            earlier.strike_from(&mut findings.ranking);
        }
    }
    let _span = debug_span!("pack").entered();
    let (report, _) = compose(corpus, &mut findings, &earlier, options.page);
    Ok(report)
}

/// Which lines a look-up labels is known only once the budget is spent, so they are checked then.
fn compose(
    corpus: &Corpus,
    findings: &mut Findings,
    earlier: &EarlierPages,
    page: usize,
) -> (Report, EarlierPages) {
    let options = &corpus.request.report;
    for _ in 0..MOST_CORRECTIONS {
        let (report, shown) = report::compose(findings, earlier, page, options);
        if !lookup::labels::correct(corpus, &mut findings.ranking, &report) {
            return (report, shown);
        }
    }
    report::compose(findings, earlier, page, options)
}
