//! Tells the kinds of request apart, and leads each to its report.

use super::corpus::Corpus;
use super::route::route;
use super::{overview, reading};
use crate::error::{Error, Result};
use crate::files::{FileId, Location, Root};
use crate::options::{Options, View};
use crate::pack::EarlierPages;
use crate::query::Query;
use crate::report::{self, Report};

/// When the candidates left would not fill a page with slices this small, stage two reads more.
const LEAST_SLICE_TOKENS: usize = 40;
const DEEPEST: usize = 256;

pub(super) enum Request<'a> {
    Search(Query<'a>),
    Outline(Option<Query<'a>>),
    Locations,
}

impl<'a> Request<'a> {
    pub fn new(
        located: &[(Root, Option<Location>)],
        pattern: &'a str,
        options: &'a Options,
    ) -> Result<Request<'a>> {
        let locations = located.iter().filter(|(_, location)| location.is_some()).count();
        let cause = match (locations, options.view) {
            (0, View::Outline) if pattern.is_empty() => return Ok(Request::Outline(None)),
            (0, View::Outline) => {
                return Ok(Request::Outline(Some(Query::parse(pattern, options)?)));
            }
            (0, _) => return Query::parse(pattern, options).map(Request::Search),
            _ if !pattern.is_empty() => {
                "a location is read without a pattern; to search its file, leave out the lines or the name"
            }
            _ if locations < located.len() => {
                "without a pattern every path must be a location, such as FILE:1-40"
            }
            (_, View::Slices) if options.page == 1 => return Ok(Request::Locations),
            _ => {
                "a location has no pages, outline or list of files; its report names what did not fit"
            }
        };
        Err(Error::InvalidOption(cause.into()))
    }

    pub fn answer(&self, corpus: &mut Corpus, locations: &[(FileId, Location)]) -> Result<Report> {
        let options = corpus.options;
        Ok(match self {
            Request::Search(query) if options.view == View::Files => {
                report::list_files(&route(corpus, query)?, options)
            }
            Request::Search(query) => page(corpus, query)?,
            Request::Outline(query) => {
                report::outline(&overview::overview(corpus, query.as_ref())?, options)
            }
            Request::Locations => report::quote(&reading::find(corpus, locations)?, options),
        })
    }
}

/// No state is kept, so the pages before the one asked for are made again, exactly as they were.
fn page(corpus: &mut Corpus, query: &Query) -> Result<Report> {
    let options = corpus.options;
    let (mut findings, mut earlier) = (route(corpus, query)?, EarlierPages::default());
    for page in 1..options.page {
        let (report, shown) = report::compose(&findings, &earlier, page, options);
        options.check_cancelled()?;
        earlier = shown;
        if report.next_page.is_none() {
            findings.summary.notes.push(format!("page {page} was the last"));
            findings.ranking.clear();
            break;
        }
        earlier.strike_from(&mut findings.ranking);
        while options.is_capped()
            && corpus.depth < DEEPEST
            && findings.ranking.candidates.len() < options.budget / LEAST_SLICE_TOKENS + 1
        {
            corpus.depth *= 4;
            findings = route(corpus, query)?;
            earlier.strike_from(&mut findings.ranking);
        }
    }
    Ok(report::compose(&findings, &earlier, options.page, options).0)
}
