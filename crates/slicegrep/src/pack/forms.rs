//! The sets of lines by which a candidate can be shown, from the fullest to the barest.

use super::edges::{around, reaching, to_statement_end, without_imports};
use super::options::{Budget, ReportOptions};
use crate::document::Document;
use crate::options::Boundary;
use crate::rank::{Candidate, Extent};
use crate::span::{Span, merge};
use crate::syntax::{Definition, Kind};

/// Sorted runs of lines. Every form of a candidate holds the candidate's line.
pub(super) type Form = Vec<Span>;

const USE_MARGIN: usize = 3;
const UNIT_MARGIN: usize = 4;
const EDIT_MARGIN: usize = 2;

/// The longest neighbour that a slice takes in whole, so as not to end in the middle of it.
const NEIGHBOUR: usize = 8;
/// The same where there is room to spare.
const LONG_NEIGHBOUR: usize = 30;
/// A doc comment longer than this is folded before any code is dropped.
const LONG_DOC: usize = 12;
/// About a screenful: the lines from the signature on that are kept the longest.
const HEAD: usize = 28;
/// Whoever seeks a definition no longer than this in one file reads its neighbours next.
const SHORT: usize = 40;
/// A member that starts this soon after its class is a part of its head.
const LOOKED_AT: usize = 25;
/// A class or a section longer than this does not stand for a match that is somewhere in it.
const LARGEST_HOLDER: usize = 60;

pub(super) fn forms(
    document: &Document,
    candidate: &Candidate,
    options: &ReportOptions,
) -> Vec<Form> {
    let ReportOptions { before, after, budget, .. } = *options;
    let window = Span::line(candidate.line).widen(before, after).within(document.all_lines());
    if options.boundary == Boundary::None {
        return vec![vec![window]];
    }
    let whole = options.boundary == Boundary::Function;
    let forms = match candidate.extent {
        Extent::Lines(span) => vec![vec![span]],
        Extent::Definition(index) if budget == Budget::Unlimited && !whole => {
            vec![vec![window, document.outline.definitions[index].span]]
        }
        Extent::Definition(index) => definition_forms(document, index, options),
        _ if whole => {
            let whole = document
                .outline
                .owner(candidate.line)
                .map_or_else(|| document.trim(window), |owner| owner.span);
            [vec![vec![whole]], holder_forms(document, candidate.line)].concat()
        }
        Extent::Unit(span) => {
            let neighbour = if budget == Budget::Auto { 0 } else { NEIGHBOUR };
            let fullest = around(document, span, UNIT_MARGIN, neighbour);
            vec![vec![fullest], vec![span], vec![Span::line(candidate.line)]]
        }
        _ if budget == Budget::Unlimited => vec![vec![window]],
        Extent::Holder => {
            let mut forms = holder_forms(document, candidate.line);
            let lines = |form: &Form| form.iter().map(|span| span.len()).max().unwrap_or(0);
            forms.retain(|form| budget != Budget::Auto || lines(form) <= LARGEST_HOLDER);
            forms
        }
        Extent::Neighbourhood => {
            let line = Span::line(candidate.line);
            let sizes: &[_] = if budget == Budget::Auto {
                &[(1, 0)]
            } else {
                &[(USE_MARGIN, LONG_NEIGHBOUR), (USE_MARGIN, 0), (1, 0)]
            };
            let spans =
                sizes.iter().map(|&(margin, neighbour)| around(document, line, margin, neighbour));
            spans.chain([line]).map(|span| vec![span]).collect()
        }
    };
    let with_line = |mut form: Form| {
        // A use is shown with its three lines each side, whatever they are.
        if budget != Budget::Unlimited && !whole && candidate.extent != Extent::Neighbourhood {
            let holder = form.iter_mut().filter(|span| span.contains(candidate.line));
            holder.for_each(|span| *span = without_imports(document, *span, candidate.line));
        }
        form.push(Span::line(candidate.line));
        merge(form)
    };
    let mut forms: Vec<Form> = forms.into_iter().map(with_line).collect();
    // An edit must quote the lines around it, even those of another definition. `auto` leaves them to a read.
    let context = match candidate.extent {
        _ if whole || !budget.is_ample() => None,
        Extent::Unit(span) => Some(reaching(document, span, EDIT_MARGIN)),
        Extent::Holder | Extent::Neighbourhood => {
            Some(reaching(document, Span::line(candidate.line), USE_MARGIN))
        }
        Extent::Lines(_) | Extent::Definition(_) => None,
    };
    if let Some(context) = context {
        let widened = |form: &Form| merge([&form[..], &[context]].concat());
        let first = widened(&forms[0]);
        if first != forms[0] {
            forms.insert(0, first);
        }
    }
    forms
}

/// The lines that stand for a candidate that was left out.
pub(crate) fn usual_form(
    document: &Document,
    candidate: &Candidate,
    options: &ReportOptions,
) -> Span {
    let fullest = forms(document, candidate, options).swap_remove(0);
    fullest
        .into_iter()
        .find(|span| span.contains(candidate.line))
        .unwrap_or(Span::line(candidate.line))
}

pub(super) fn narrower_windows(document: &Document, candidate: &Candidate) -> Vec<Form> {
    let window = |margin| {
        vec![Span::line(candidate.line).widen(margin, margin).within(document.all_lines())]
    };
    [30, 20, 14, 9, 6, 4, 2, 1, 0].map(window).to_vec()
}

fn near(document: &Document, line: usize, margin: usize) -> Span {
    around(document, Span::line(line), margin, 0)
}

pub(super) fn holder_forms(document: &Document, line: usize) -> Vec<Form> {
    let owner = document.outline.owner(line).filter(|owner| {
        matches!(owner.kind, Kind::Function | Kind::Macro) || owner.span.len() <= LARGEST_HOLDER
    });
    let margin = near(document, line, USE_MARGIN);
    let mut forms = Vec::new();
    if let Some(owner) = owner {
        forms.push(vec![owner.span, margin]);
        if owner.doc.len() > LONG_DOC {
            forms.push([folded(document, owner, 2), vec![margin]].concat());
        }
        let inside = |lines| near(document, line, lines).within(owner.span).join(margin);
        forms.extend([40, 20, 10, USE_MARGIN].map(|lines| vec![owner.signature, inside(lines)]));
        forms.push(vec![Span::line(owner.line), near(document, line, 1)]);
    } else {
        forms.extend([8, USE_MARGIN, 1].map(|lines| vec![near(document, line, lines)]));
    }
    forms.push(vec![Span::line(line)]);
    forms
}

/// All of `definition` but the end of its doc comment, of which `kept` lines stay.
fn folded(document: &Document, definition: &Definition, kept: usize) -> Form {
    let Definition { span, doc, .. } = *definition;
    vec![
        document.trim(Span::new(span.start, doc.end.min(doc.start + kept))),
        Span::new(doc.end, span.end),
    ]
}

fn definition_forms(document: &Document, index: usize, options: &ReportOptions) -> Vec<Form> {
    let definition = &document.outline.definitions[index];
    let Definition { span, doc, signature, .. } = *definition;
    let doc_is_above = doc.end <= signature.start;
    let mut forms = vec![vec![span]];
    if options.boundary == Boundary::Function {
        // Nothing but the definition.
    } else if document.is_named && options.budget == Budget::Auto && span.len() <= SHORT {
        forms.insert(0, vec![around(document, span, USE_MARGIN, LONG_NEIGHBOUR)]);
    } else if span.end - signature.start <= 2 {
        forms.insert(0, vec![around(document, span, USE_MARGIN, NEIGHBOUR)]);
    }
    if doc.len() > LONG_DOC {
        forms.extend([140, 70, HEAD, 3].map(|kept| folded(document, definition, kept)));
    }
    // A long comment above is skipped, so that the lines go to the code.
    let top = if doc_is_above && doc.len() > LONG_DOC { doc.end } else { span.start };
    let head = |lines: usize| {
        let head = document.trim(Span::new(top, signature.start + lines).within(span));
        // A class's head stops before the member that it would cut.
        let is_cut = |definition: &&Definition| {
            definition.parent == Some(index)
                && definition.span.end > head.end
                && definition.span.start > signature.start + LOOKED_AT
        };
        let member = document
            .outline
            .around(head.end - 1)
            .find(is_cut)
            .filter(|_| definition.kind != Kind::Function);
        member.map_or_else(
            || if lines > HEAD { to_statement_end(document, head) } else { head },
            |definition| document.trim(Span::new(top, definition.span.start)),
        )
    };

    let mut seen = foldhash::HashSet::default();
    let mut members: Vec<&Definition> = document.outline.definitions[index + 1..]
        .iter()
        .take_while(|inner| inner.span.start < span.end)
        .filter(|inner| {
            inner.parent == Some(index) && matches!(inner.kind, Kind::Function | Kind::Type)
        })
        .filter(|inner| seen.insert(&inner.name))
        .collect();
    // When not all fit, the public ones go first.
    members.sort_by_key(|inner| {
        inner.name.starts_with(['_', '#'])
            || document.line(inner.line).trim_start().starts_with("private ")
    });
    let members: Vec<Span> = members
        .iter()
        .map(
            |inner| {
                if inner.signature.len() <= 3 { inner.signature } else { Span::line(inner.line) }
            },
        )
        .collect();
    if definition.kind != Kind::Function && !members.is_empty() {
        let with = |lines: usize, count: usize| {
            [&[head(lines)], &members[..count.min(members.len())]].concat()
        };
        let counts = [usize::MAX, 60, 40, 28, 20, 14, 9, 5];
        // With little to spend, the names of the members tell more than the opening lines.
        let heads: &[usize] = if options.budget.stated() >= 1000 { &[HEAD, 3] } else { &[3] };
        forms.push(with(HEAD, usize::MAX));
        forms.extend(heads.iter().flat_map(|&lines| counts.map(|count| with(lines, count))));
    }
    forms.extend(
        [400, 280, 200, 140, 100, 75, 55, 40, HEAD, 18, 12, 7, 4].map(|lines| vec![head(lines)]),
    );
    forms.extend([vec![signature], vec![Span::line(definition.line)]]);
    forms
}
