//! Turns occurrences into lines, and sorts those by the definition that they are about.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::engine::corpus::is_in_package;
use crate::files::FileId;
use crate::options::View;
use crate::report::Usage;
use crate::request::Request;
use crate::symbols::{
    Bounds, Direction, Form, Link, Meaning, Occurrence, References, Step, Subject, Symbol, Verdict,
};
use crate::syntax::facts::UseKind;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::engine) struct Line {
    pub file: FileId,
    /// From 0.
    pub line: usize,
}

/// The lines of one symbol, or those that may be of any.
#[derive(Default)]
pub(in crate::engine) struct Section {
    /// Named in its headers, if the report has several.
    pub symbol: Option<Symbol>,
    /// The best that is known of each.
    pub lines: BTreeMap<Line, Usage>,
    /// For what a symbol refers to: where each stands in the list.
    pub order: HashMap<Line, Turn>,
}

/// Functions come first, in the order of their calls.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::engine) struct Turn {
    pub is_not_called: bool,
    pub position: usize,
}

#[derive(Default)]
pub(super) struct Found {
    pub sections: Vec<Section>,
    /// The lines where the name means only other things, each with the first of those.
    pub others: BTreeMap<Line, Meaning>,
}

impl Section {
    fn note(&mut self, line: Line, occurrence: &Occurrence) {
        let usage =
            Usage { is_possible: occurrence.verdict != Verdict::Certain, kind: occurrence.kind };
        self.lines.entry(line).and_modify(|known| *known = usage.min(*known)).or_insert(usage);
    }
}

impl From<&Occurrence> for Line {
    fn from(occurrence: &Occurrence) -> Line {
        Line { file: occurrence.file, line: occurrence.line }
    }
}

/// A section for each definition, and then one for each caller or callee, level by level.
pub(super) fn find(
    references: &References,
    subject: &Subject,
    request: &Request,
    is_listed: impl Fn(FileId, usize) -> bool,
) -> Found {
    let mut found = match request.view {
        View::Implementations => implementations(references, subject),
        View::Calls => callees(references, subject, request.depth),
        _ => callers(references, subject, request.depth),
    };
    for section in &mut found.sections {
        section.lines.retain(|place, _| is_listed(place.file, place.line));
    }
    found.others.retain(|place, _| is_listed(place.file, place.line));
    found
}

fn bounds(depth: usize) -> Bounds<()> {
    Bounds { depth, steps: usize::MAX, files: |_| usize::MAX }
}

/// The definitions at the other ends of the `links` that surely run.
fn onward(links: &[Link], is_sure: impl Fn(&Link) -> bool) -> Vec<(Symbol, ())> {
    let runs = |link: &&Link| {
        matches!(link.occurrence.kind, UseKind::Call | UseKind::Read) && is_sure(link)
    };
    links.iter().filter(runs).filter_map(|link| Some((link.symbol?, ()))).collect()
}

fn implementations(references: &References, subject: &Subject) -> Found {
    let section = |&symbol: &Symbol| {
        let mut section =
            Section { symbol: (subject.symbols.len() > 1).then_some(symbol), ..Section::default() };
        references
            .implementations(symbol)
            .iter()
            .for_each(|link| section.note((&link.occurrence).into(), &link.occurrence));
        section
    };
    Found { sections: subject.symbols.iter().map(section).collect(), ..Found::default() }
}

fn callees(references: &References, subject: &Subject, depth: usize) -> Found {
    let starts = subject.symbols.iter().map(|&symbol| Step {
        subject: references.subject(symbol),
        depth: 0,
        state: (),
    });
    let mut found = Found::default();
    references.walk(Direction::Callees, starts.collect(), &bounds(depth), |step, links| {
        let (links, is_alone) =
            (links.unwrap_or_default(), step.depth == 0 && subject.symbols.len() == 1);
        let mut section = Section {
            symbol: step.subject.symbols.first().copied().filter(|_| !is_alone),
            ..Section::default()
        };
        for (position, link) in links.iter().enumerate() {
            let Some(used) = link.symbol else { continue };
            let line = Line { file: used.file, line: references.resolver.line(used) };
            section.note(line, &link.occurrence);
            let is_called = link.occurrence.kind == UseKind::Call
                || references.resolver.declaration(used).kind.is_callable();
            let turn = Turn { is_not_called: !is_called, position };
            section.order.entry(line).and_modify(|known| *known = turn.min(*known)).or_insert(turn);
        }
        found.sections.push(section);
        onward(&links, |link| link.occurrence.verdict == Verdict::Certain)
            .into_iter()
            .filter(|(symbol, ())| !is_in_package(symbol.file))
            .collect()
    });
    found
}

fn callers(references: &References, subject: &Subject, depth: usize) -> Found {
    let mut found = Found::default();
    let start = Step { subject: subject.clone(), depth: 0, state: () };
    references.walk(Direction::Callers, vec![start], &bounds(depth), |step, links| {
        let links = links.unwrap_or_default();
        let occurrences = links.iter().map(|link| &link.occurrence);
        if step.depth == 0 {
            found = by_definition(subject, occurrences);
        } else {
            let mut section =
                Section { symbol: step.subject.symbols.first().copied(), ..Section::default() };
            occurrences
                .filter(|occurrence| occurrence.is_use())
                .for_each(|occurrence| section.note(occurrence.into(), occurrence));
            found.sections.push(section);
        }
        let goes_on = |link: &Link| {
            step.depth + 1 < depth && references.surely_reaches(&link.occurrence, &step.subject)
        };
        onward(&links, goes_on)
    });
    found
}

/// Leaves each line in the section of a definition that it means, or else in one for them all.
fn by_definition<'a>(
    subject: &Subject,
    occurrences: impl Iterator<Item = &'a Occurrence> + Clone,
) -> Found {
    let has_several = subject.symbols.len() > 1;
    let own = subject
        .symbols
        .iter()
        .filter(|_| has_several)
        .map(|&symbol| Section { symbol: Some(symbol), ..Section::default() });
    let mut found =
        Found { sections: own.chain([Section::default()]).collect(), ..Found::default() };
    let shared = found.sections.len() - 1;
    for occurrence in occurrences.clone().filter(|occurrence| occurrence.form != Form::Declaration)
    {
        match &occurrence.verdict {
            Verdict::Other(meaning) => {
                _ = found.others.entry(occurrence.into()).or_insert_with(|| meaning.clone())
            }
            _ => found.sections[occurrence.target.filter(|_| has_several).unwrap_or(shared)]
                .note(occurrence.into(), occurrence),
        }
    }
    for occurrence in
        occurrences.filter(|occurrence| !matches!(occurrence.verdict, Verdict::Other(_)))
    {
        found.others.remove(&occurrence.into());
        if has_several && occurrence.target.is_some() && occurrence.form != Form::Declaration {
            found.sections[shared].lines.remove(&occurrence.into());
        }
    }
    found
}
