//! A patch that renames a symbol, and the lines that are left to check.

mod clashes;
mod conditions;
mod edits;
mod installed;
mod patch;
mod refusals;

use std::collections::BTreeMap;

use self::edits::Edits;
use super::corpus::{Corpus, Project};
use super::coverage;
use super::uses::{self, Context, Line, Section, describe};
use crate::error::{Error, Result};
use crate::files::FileId;
use crate::query::Matcher;
use crate::report::{Listing, Renaming, Usage};
use crate::symbols::{Family, Form, Occurrence, References, Subject, Symbol, Verdict};
use crate::syntax::facts::UseKind;
use crate::text::{count, printable};

/// `searched` only picks the definition. The patch is of `whole`, the project around it.
pub(super) fn find(searched: &Corpus, whole: &Corpus, query: &str, new: &str) -> Result<Renaming> {
    let project = Project::new(whole);
    let context = Context { project: &project, references: &References::new(&project) };
    let in_searched = uses::positions_in(searched, whole);
    let named = uses::find_subject(context, query, |file| in_searched(file).is_some())?;
    let Family { members, mut doubtful, namesakes } = refusals::family_of(context, &named, new)?;
    let named = named.subject;
    let subject = Subject { name: named.name.clone(), symbols: members };
    installed::check(context, &subject)?;
    let mut occurrences = context.references.uses(&subject);
    doubtful.extend(context.references.reached_together(&subject, &occurrences));
    occurrences.extend(context.references.joined_names(&subject));
    context.references.count_strings_as_uses(&subject, &mut occurrences);
    occurrences.extend(context.references.unnamed_uses(&subject, &occurrences));
    whole.request.files.cancel.check()?;
    conditions::check(context, &subject, &occurrences)?;
    let mut edits = Edits::new(context, &subject, &occurrences, new);
    refusals::check_reach(context, &subject, &edits, new)?;
    clashes::check(context, &subject, &edits, new)?;

    let matcher = Matcher::whole_word(&subject.name, true)?;
    let scan = whole.scan_matches(&matcher)?;
    let mut summary = coverage::of_patterns(whole, &matcher, &scan, &[]);
    let (patch, not_carried) = write(context, &mut edits);
    let heading = format!("renames {} to {new}", describe(context, named.symbols[0]));
    summary.notes.push(heading);
    summary.notes.extend(not_carried);
    summary.notes.extend(uses::notes_on_large_files(whole, &scan));
    let mut lines = lines_of(&occurrences, &edits);
    if lines.values().any(|usage| usage.is_possible && usage.kind != UseKind::Text) {
        doubtful.extend(namesakes);
    }
    summary.notes.extend(add_ties(context, &subject, &doubtful, &mut lines));

    let mut listing = Listing { summary, ..Listing::default() };
    let sections = [Section { lines, ..Section::default() }];
    uses::add_rows(&mut listing, context, &sections, &subject, &|file| whole.tree.shown_path(file));
    Ok(Renaming {
        patch,
        listing,
        old: subject.name,
        lines: edits.line_count(),
        files: edits.by_file.len(),
    })
}

fn refusal(cause: String) -> Error {
    Error::InvalidOption(printable(&format!("cannot rename: {cause}")).into_owned())
}

/// The patch, and a note for each file that it cannot carry. Those are taken out of `edits`.
fn write(Context { project, .. }: Context, edits: &mut Edits) -> (String, Vec<String>) {
    let (mut patch, mut notes) = (String::new(), Vec::new());
    for file in Vec::from_iter(edits.by_file.keys().copied()) {
        if let Some(part) = patch::of_file(project, file, edits) {
            patch += &part;
            continue;
        }
        edits.repeated.remove(&file);
        notes.push(format!(
            "a patch cannot carry {}, which is not plain UTF-8 text; change its {} yourself",
            project.corpus.tree.shown_path(file),
            count(edits.by_file.remove(&file).map_or(0, |edits| edits.len()), "use")
        ));
    }
    (patch, notes)
}

/// A line is certain only if the patch leaves nothing on it to check.
fn lines_of(occurrences: &[Occurrence], edits: &Edits) -> BTreeMap<Line, Usage> {
    let mut lines: BTreeMap<Line, Usage> = BTreeMap::new();
    for occurrence in occurrences {
        let is_edited = edits.covers(occurrence.file, occurrence.range);
        let is_settled = occurrence.form == if is_edited { Form::Declaration } else { Form::Alias };
        if is_settled || matches!(occurrence.verdict, Verdict::Other(_)) {
            continue;
        }
        let usage = Usage { is_possible: !is_edited, kind: occurrence.kind };
        let weight = |usage: &Usage| (!usage.is_possible, usage.kind);
        let known = lines.entry(occurrence.into()).or_insert(usage);
        *known = std::cmp::min_by_key(*known, usage, weight);
    }
    lines
}

/// Adds the declarations that may need the old name to stay, and returns a note if a base outside the project may.
fn add_ties(
    context: Context,
    subject: &Subject,
    doubtful: &[Symbol],
    lines: &mut BTreeMap<Line, Usage>,
) -> Option<String> {
    let resolver = &context.references.resolver;
    let mut add = |file: FileId, line, kind| {
        lines.insert(Line { file, line }, Usage { is_possible: true, kind })
    };
    for &symbol in doubtful {
        add(symbol.file, resolver.line(symbol), UseKind::Override);
    }
    let may_be_required = |&member: &Symbol| {
        let declaration = resolver.declaration(member);
        let is_hidden = declaration.is_private
            || declaration.is_static
            || resolver.name(member).starts_with('_');
        !is_hidden && resolver.has_outside_base(member)
    };
    let owners: Vec<Symbol> = subject
        .symbols
        .iter()
        .copied()
        .filter(may_be_required)
        .filter_map(|member| resolver.owner_of(member))
        .collect();
    for &owner in &owners {
        add(owner.file, resolver.line(owner), UseKind::Extends);
    }
    let first = describe(context, *owners.first()?);
    Some(format!(
        "{first} has a base from outside the project; check that this does not need the old name"
    ))
}
