//! Finds where a new name would clash or be shadowed, by resolving the project as the patch leaves it.

use std::collections::BTreeMap;

use super::edits::{Edits, apply};
use super::refusal;
use crate::engine::corpus::Project;
use crate::engine::uses::Context;
use crate::error::Result;
use crate::files::FileId;
use crate::symbols::{Form, Occurrence, References, Source, Subject, Symbol, Verdict};
use crate::syntax::facts::{ByteRange, DeclarationKind};

/// The project after the rename.
struct Renamed<'a> {
    references: &'a References<'a>,
    /// Where the edits stand in it, in order.
    places: BTreeMap<FileId, Vec<ByteRange>>,
}

pub(super) fn check(
    Context { project, references }: Context,
    old: &Subject,
    edits: &Edits,
    new: &str,
) -> Result<()> {
    let rules = references.resolver.rules(old.symbols[0].file);
    if project
        .having(new, rules.ignores_case, Some(references.resolver.file(old.symbols[0].file).family))
        .is_empty()
    {
        return Ok(());
    }
    let (mut after, mut places) = (Project::new(project.corpus), BTreeMap::new());
    for (&file, edits) in &edits.by_file {
        let (text, edited) = apply(project.text(file).unwrap_or(""), edits);
        after.replace(Some(file), project.path(file), Some(&text));
        places.insert(file, edited);
    }
    let renamed = Renamed { references: &References::new(&after), places };
    let lines: foldhash::HashSet<_> =
        old.symbols.iter().map(|&symbol| (symbol.file, references.resolver.line(symbol))).collect();
    let clash = renamed
        .declared_beside(new)
        .or_else(|| renamed.misled(new, |file, line| lines.contains(&(file, line))));
    clash.map_or(Ok(()), |Clash { file, line, cause }| {
        Err(refusal(format!(
            "'{new}' {cause} at {}:{}; choose another name",
            project.corpus.tree.shown_path(file),
            line + 1
        )))
    })
}

struct Clash {
    file: FileId,
    /// From 0.
    line: usize,
    cause: &'static str,
}

impl Renamed<'_> {
    fn is_edited(&self, file: FileId, range: ByteRange) -> bool {
        let places = self.places.get(&file).map_or(&[][..], Vec::as_slice);
        places
            .get(places.partition_point(|place| place.end < range.end))
            .is_some_and(|place| place.holds(range))
    }

    /// The declarations of `name`, those that were renamed and the others.
    fn declarations(&self, name: &str) -> (Vec<Symbol>, Vec<Symbol>) {
        let resolver = &self.references.resolver;
        let files = self.references.source.having(name, true, None);
        resolver.read_ahead(&files);
        let is_named = |&symbol: &Symbol| {
            resolver.name(symbol) == name
                || (resolver.declaration(symbol).kind.is_link() && resolver.key(symbol) == name)
                || (resolver.rules(symbol.file).ignores_case
                    && resolver.name(symbol).eq_ignore_ascii_case(name))
        };
        let all = files.iter().flat_map(|&file| resolver.symbols_in(file)).filter(is_named);
        all.partition(|&symbol| self.is_edited(symbol.file, resolver.declaration(symbol).at))
    }

    /// Another declaration of the name in the scope of one that was renamed, or in a base or a subtype of its type.
    fn declared_beside(&self, name: &str) -> Option<Clash> {
        let resolver = &self.references.resolver;
        let (renamed, mut others) = self.declarations(name);
        others.retain(|&other| resolver.declaration(other).kind != DeclarationKind::Unclassified);
        let is_beside = |own: Symbol, other: Symbol| {
            let [a, b] = [own, other].map(|symbol| resolver.declaration(symbol).kind);
            let are_apart = resolver.rules(own.file).separates_members
                && resolver.is_member(own)
                && a.is_callable() != b.is_callable();
            !are_apart
                && (resolver.are_neighbours(own, other)
                    || resolver.share_names(own, other)
                    || resolver.namesakes_above(own).contains(&other)
                    || resolver.namesakes_above(other).contains(&own))
        };
        let other =
            others.into_iter().find(|&other| renamed.iter().any(|&own| is_beside(own, other)))?;
        // A Go import does not spell its name.
        let declaration = resolver.declaration(other);
        let line =
            resolver.file(other.file).line_of(declaration.at.start.max(declaration.whole.start));
        Some(Clash { file: other.file, line, cause: "is already declared" })
    }

    /// Whether the name at `range` comes from several modules at once, as through two `export *`.
    fn is_ambiguous(&self, file: FileId, range: ByteRange) -> bool {
        let resolver = &self.references.resolver;
        let Some(read) = self.references.source.file(file) else { return false };
        let references = read.facts.references_at(range);
        let mut meant =
            references.filter_map(|reference| resolver.meaning(file, reference)).flatten();
        let is_other = |symbol: Symbol| {
            !resolver.is_member(symbol)
                && !resolver.is_local(symbol)
                && !self.is_edited(symbol.file, resolver.declaration(symbol).at)
        };
        !read.rules.has_overloads && meant.any(is_other)
    }

    /// A renamed use that no longer means the symbol, or another that now does.
    fn misled(&self, name: &str, is_definition: impl Fn(FileId, usize) -> bool) -> Option<Clash> {
        let resolver = &self.references.resolver;
        let mut symbols = self.declarations(name).0;
        symbols.retain(|&symbol| {
            is_definition(symbol.file, resolver.line(symbol))
                && !resolver.declaration(symbol).kind.is_link()
        });
        let clash = |Occurrence { file, range, line, verdict, form, .. }| {
            let cause = match (self.is_edited(file, range), verdict) {
                (true, Verdict::Other(_)) => "would be shadowed",
                (true, Verdict::Possible) if self.is_ambiguous(file, range) => "would be ambiguous",
                (false, Verdict::Certain) if form != Form::Alias => {
                    "would take the place of what it now means"
                }
                _ => return None,
            };
            Some(Clash { file, line, cause })
        };
        self.references
            .uses(&Subject { name: name.to_owned(), symbols })
            .into_iter()
            .find_map(clash)
    }
}
