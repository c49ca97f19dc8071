//! Finds the lines that a location stands for.

use super::corpus::{Corpus, Loader};
use super::coverage;
use crate::blocks;
use crate::document::Document;
use crate::error::{Error, Result};
use crate::files::{FileId, LARGEST_WHOLE, Location};
use crate::layout::Cost;
use crate::options::Boundary;
use crate::pack::{Budget, ReportOptions};
use crate::query::{LineMatcher, Matcher, Name};
use crate::rank::{Candidate, Extent, Order, Ranking, Role};
use crate::report::Findings;
use crate::scan::Skips;
use crate::span::Span;
use crate::syntax::{Definition, LineKind, may_define};
use crate::text::{count, count_line_feeds, printable};

/// Shown each side of a line that no definition of some size is around.
const MARGIN: usize = 10;
/// In a very large file, the definition around a line is sought this far each way.
const SOUGHT_LINES: usize = 500;

pub(super) fn find(corpus: &Corpus, locations: &[(FileId, Location)]) -> Result<Findings> {
    let mut summary = coverage::summary(corpus, Skips::default());
    let (options, mut loader) = (&corpus.request.report, Loader::new(corpus, None, None));
    let mut candidates = Vec::new();
    for (file, location) in locations {
        let path = printable(&corpus.tree.shown_path(*file)).into_owned();
        if corpus.tree.files[*file].secret {
            return Err(Error::InvalidOption(format!(
                "'{path}' holds secrets, so its lines are withheld; a search gives the places of matches"
            )));
        }
        let known = candidates.len();
        for index in load(corpus, &mut loader, *file, location)? {
            let document = &mut loader.documents[index];
            // No line costs more tokens than it has bytes.
            let affordable = options.budget.cap().unwrap_or(usize::MAX);
            document.longest_line = document.longest_line.max(affordable);
            summary.notes.extend(note_on_unread(corpus, document, location));
            let mut spans = lines_of(document, location, options);
            if let (Location::Name(name), true) = (location, spans.is_empty())
                && let Some(name) = Name::parse(name)
                && let Some(line) = possible_definition(corpus, document, &name)?
            {
                summary.notes.push(format!(
                    "the outline has no '{}', but line {} may define it",
                    name.spelling(),
                    document.number(line)
                ));
                spans.push((
                    Span::line(line).widen(1, MARGIN).within(document.all_lines()),
                    line,
                    Role::Lines,
                ));
            }
            candidates.extend(spans.into_iter().map(|(span, line, role)| Candidate {
                extent: Extent::Lines(span),
                role,
                ..Candidate::at(index, line, Vec::new())
            }));
        }
        match location {
            _ if candidates.len() > known => {}
            Location::Name(name) => {
                summary.absences.push(format!("No definition found for '{name}' in {path}"));
                summary.notes.extend(
                    near_name(&loader.documents, *file, name)
                        .map(|near| format!("did you mean {path}#{near}?")),
                );
            }
            Location::Lines(1, usize::MAX) if corpus.tree.files[*file].size == 0 => {
                summary.notes.push(format!("{path} is empty"))
            }
            Location::Line(_) | Location::Lines(..) => {
                return Err(out_of_range(corpus, *file, &path));
            }
        }
    }
    // Chunks are ordered by score.
    candidates
        .iter_mut()
        .zip(1..)
        .for_each(|(candidate, place)| candidate.score = 1.0 / place as f32);
    let ranking = Ranking {
        documents: loader.documents,
        candidates,
        order: Order::Given,
        ..Ranking::default()
    };
    Ok(Findings { ranking, summary, matches: None, flow: None })
}

/// The positions among the documents of the parts of `file` that `location` may be in.
fn load(
    corpus: &Corpus,
    loader: &mut Loader,
    file: FileId,
    location: &Location,
) -> Result<Vec<usize>> {
    let known = loader.documents.len();
    match *location {
        _ if corpus.tree.files[file].size <= LARGEST_WHOLE => {
            loader.load(&[file])?;
            return Ok(Vec::from_iter(
                loader.documents.iter().position(|document| document.file == file),
            ));
        }
        Location::Name(_) => loader.load_whole(file)?,
        Location::Line(line) => {
            loader.load_lines(file, Span::new(line, line).widen(SOUGHT_LINES, SOUGHT_LINES))
        }
        Location::Lines(first, last) => {
            loader.load_lines(file, Span::new(first.saturating_sub(1), last))
        }
    }
    Ok((known..loader.documents.len()).collect())
}

/// Of a very large file, a search holds only so much, which may be less than the range.
fn note_on_unread(corpus: &Corpus, document: &Document, location: &Location) -> Option<String> {
    let &Location::Lines(_, last) = location else { return None };
    let read = document.offset + document.all_lines().end;
    let is_full = corpus.tree.files[document.file].size > LARGEST_WHOLE
        && document.text.as_str().len() >= corpus.limits.large_file_bytes;
    (is_full && read < last).then(|| {
        format!(
            "{} is very large, so lines after {read} were not read or counted",
            printable(&document.path)
        )
    })
}

/// Each run of lines, with the one that must be shown.
fn lines_of(
    document: &Document,
    location: &Location,
    options: &ReportOptions,
) -> Vec<(Span, usize, Role)> {
    let all = document.all_lines();
    let index =
        |number: usize| number.checked_sub(document.offset + 1).filter(|&line| all.contains(line));
    let around = |line: usize| {
        let window =
            |before, after| (Span::line(line).widen(before, after).within(all), line, Role::Lines);
        match document.outline.owner(line).filter(|owner| owner.span.len() > 1) {
            _ if options.boundary == Boundary::None => window(options.before, options.after),
            Some(owner) if is_too_long(document, owner.span, options) => {
                (blocks::around(document, owner.span, line, MARGIN), line, Role::Lines)
            }
            Some(owner) => (owner.span, line, Role::Definition),
            None => window(MARGIN, MARGIN),
        }
    };
    match location {
        Location::Lines(first, last) => {
            let start = index(*first).filter(|_| first <= last);
            Vec::from_iter(start.map(|start| {
                (Span::new(start, last - document.offset).within(all), start, Role::Lines)
            }))
        }
        Location::Line(number) => Vec::from_iter(index(*number).map(around)),
        Location::Name(name) => named(document, name)
            .into_iter()
            .map(|definition| (definition.span, definition.line, Role::Definition))
            .collect(),
    }
}

/// Whether a definition is too long to be shown for one of its lines.
fn is_too_long(document: &Document, span: Span, options: &ReportOptions) -> bool {
    options.budget == Budget::Auto
        && options.boundary == Boundary::Auto
        && !Cost::of(document.lines(span)).fits(options.budget.room().times(0.95))
}

/// The definitions that fit `name` in the closest way that any does, those with a body first.
fn named<'a>(document: &'a Document, name: &str) -> Vec<&'a Definition> {
    let dotted = name.trim_end_matches("()").replace("::", ".").replace('#', ".");
    let ending = format!(".{dotted}");
    let ways: [&dyn Fn(&Definition) -> bool; 4] = [
        &|definition| definition.qualified == dotted || definition.qualified == name,
        &|definition| definition.qualified.ends_with(&ending) || definition.name == name,
        // A header shortens a long name.
        &|definition| {
            name.strip_suffix('…').is_some_and(|start| {
                definition.name.starts_with(start) || definition.qualified.starts_with(start)
            })
        },
        &|definition| {
            format!(".{}", definition.qualified).to_lowercase().ends_with(&ending.to_lowercase())
        },
    ];
    let fitting = |way: &&dyn Fn(&Definition) -> bool| {
        document.outline.definitions.iter().filter(|definition| way(definition)).collect::<Vec<_>>()
    };
    let mut found = ways.iter().map(fitting).find(|found| !found.is_empty()).unwrap_or_default();
    found.sort_by_key(|definition| definition.declaration);
    found
}

fn near_name<'a>(documents: &'a [Document], file: FileId, name: &str) -> Option<&'a str> {
    let name = Name::parse(name)?;
    let definitions = documents
        .iter()
        .filter(|document| document.file == file)
        .flat_map(|document| &document.outline.definitions);
    let near = definitions.filter_map(|definition| {
        Some((
            name.distance(&definition.name)?,
            !name.is_owned(&definition.qualified, ""),
            definition.qualified.as_str(),
        ))
    });
    near.min().map(|(.., qualified)| qualified)
}

fn out_of_range(corpus: &Corpus, file: FileId, path: &str) -> Error {
    let mut lines = 0;
    let read = corpus.tree.read(file, |block| {
        lines += count_line_feeds(block) + usize::from(!block.ends_with('\n'));
        std::ops::ControlFlow::Continue(())
    });
    Error::InvalidOption(match read {
        Ok(()) => format!(
            "'{path}' has {}; give lines within it, counted from 1, the lower first",
            count(lines, "line")
        ),
        Err(_) => format!("'{path}' has vanished or has a line of over 128 MB; check the file"),
    })
}

/// A line that may define `name`, though the outline does not have it.
fn possible_definition(corpus: &Corpus, document: &Document, name: &Name) -> Result<Option<usize>> {
    let (text, matcher) = (document.text.as_str(), Matcher::whole_word(&name.member, false)?);
    if Option::as_ref(&corpus.caches.parses.bindings(
        &document.project_path,
        text,
        corpus.store.as_ref(),
    ))
    .is_some_and(|bindings| !bindings.has(&name.member, false))
    {
        return Ok(None);
    }
    let mut hits = matcher.hits(text);
    let is_outlined = |line| {
        document
            .outline
            .around(line)
            .any(|definition| definition.line == line && name.is_member(&definition.name))
    };
    hits.retain(|hit| document.outline.lines[hit.line] == LineKind::Code);
    let known = hits.iter().filter(|hit| is_outlined(hit.line)).count();
    hits.retain(|hit| !is_outlined(hit.line));
    // Many keys share a name, so those behind their owner come first.
    if let Some(owner) = &name.owner
        && let Some(owner) = Matcher::whole_word(owner, false)?.hits(text).first()
    {
        hits.sort_by_key(|hit| hit.line < owner.line);
    }
    let likely = hits.iter().find(|hit| may_define(document.line(hit.line), hit.range.clone()));
    Ok(likely.or(hits.first().filter(|_| known == 0)).map(|hit| hit.line))
}
