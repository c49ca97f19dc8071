//! The lines that stand in one relation to a symbol: its uses, what it uses, and its subtypes and overrides.

use std::collections::BTreeMap;

use super::project::{Project, occurrences};
use super::target;
use crate::files::FileId;
use crate::languages::is_code;
use crate::symbols::{DeclarationKind, Reference, Resolver, Source, Symbol, UseKind, Verdict};
use crate::syntax::LineKind;
use crate::text::{count_line_feeds, for_each_subword};

/// A call that cannot be followed is given the definitions of its name, if they are no more than this.
const MOST_GUESSES: usize = 3;

/// The best that is known of each line, which is counted from 0.
pub(in crate::engine) type Lines = BTreeMap<(FileId, usize), (Verdict, UseKind)>;

#[derive(Clone, Copy)]
pub(in crate::engine) struct Relations<'a> {
    pub project: &'a Project<'a>,
    pub resolver: &'a Resolver<'a>,
}

fn note(lines: &mut Lines, file: FileId, line: usize, found: (Verdict, UseKind)) {
    lines.entry((file, line)).and_modify(|known| *known = found.min(*known)).or_insert(found);
}

impl<'a> Relations<'a> {
    /// Every line with the name or an alias of it, bar the definition itself.
    pub fn uses(self, name: &str, symbol: Option<Symbol>) -> Lines {
        let mut lines = Lines::new();
        for (at, (alias, files)) in self.aliases(name, symbol).into_iter().enumerate() {
            for file in files {
                self.uses_in(file, &alias, symbol, at == 0, &mut lines);
            }
        }
        // A template may spell `KilnDoor` as `<kiln-door>`.
        let mut words = Vec::new();
        for_each_subword(name, |word| words.push(word.to_lowercase()));
        if words.len() > 1
            && name.starts_with(char::is_uppercase)
            && self.project.paths().iter().any(|it| it.ends_with(".vue"))
        {
            let tag = format!("<{}", words.join("-"));
            for file in self.project.having(&tag[1..], None) {
                let found = self.project.text(file).into_iter().flat_map(str::lines).enumerate();
                found.filter(|it| it.1.contains(&tag)).for_each(|(line, _)| {
                    note(&mut lines, file, line, (Verdict::Possible, UseKind::Call))
                });
            }
        }
        lines
    }

    /// `name` and each name that an import or an export gives it, with the files to look in.
    fn aliases(self, name: &str, symbol: Option<Symbol>) -> Vec<(String, Vec<FileId>)> {
        let (project, resolver) = (self.project, self.resolver);
        let mut all = vec![(name.to_owned(), project.having(name, None))];
        let Some(symbol) = symbol else { return all };
        let mut files = all[0].1.clone();
        if resolver.is_default_export(symbol) {
            let parts =
                project.paths()[symbol.file].rsplit('/').filter_map(|it| it.split('.').next());
            files.extend(
                { parts }
                    .find(|it| *it != "index")
                    .filter(|it| !it.is_empty())
                    .into_iter()
                    .flat_map(|stem| project.having(stem, None)),
            );
        }
        let mut at = 0;
        while at < all.len() {
            for file in std::mem::take(&mut files) {
                for alias in resolver
                    .aliases(file, &all[at].0)
                    .into_iter()
                    .filter(|it| resolver.is_alias_of(*it, symbol))
                {
                    let name = resolver.name(alias);
                    if all.iter().all(|it| it.0 != name) {
                        all.push((name.to_owned(), project.having(name, None)));
                    }
                }
            }
            at += 1;
            files.extend(all.get(at).into_iter().flat_map(|it| &it.1));
        }
        all
    }

    /// An alias counts only where it can be followed, or where it is a member of something unknown.
    pub fn uses_in(
        self,
        file: FileId,
        name: &str,
        symbol: Option<Symbol>,
        is_own_name: bool,
        lines: &mut Lines,
    ) {
        let (project, resolver) = (self.project, self.resolver);
        let Some(text) = project.text(file) else { return };
        let references: Vec<&Reference> =
            self.references(file).filter(|it| it.name.of(text) == name).collect();
        let declared = resolver.named(file, name);
        let (mut line, mut counted, outline) =
            (0, 0, std::cell::LazyCell::new(|| project.outline(file)));
        for at in occurrences(text, name) {
            line += count_line_feeds(&text[counted..at]);
            counted = at;
            // `$fire` is another name, where a `$` may be part of one.
            if text[..at].ends_with('$')
                && self.references(file).any(|it| it.name.0 as usize + 1 == at)
            {
                continue;
            }
            let reference = references.iter().find(|it| it.name.0 as usize == at);
            let declaration =
                declared.iter().find(|it| resolver.declaration(**it).name.0 as usize == at);
            let found = match (reference, declaration, symbol) {
                (Some(it), _, Some(symbol)) => match resolver.judge(file, it, symbol) {
                    Verdict::Possible if !is_own_name && !text[..at].ends_with(['.', ':']) => {
                        continue;
                    }
                    verdict => (verdict, it.kind),
                },
                (Some(it), _, None) => (Verdict::Possible, it.kind),
                _ if !is_own_name => continue,
                (None, Some(&it), Some(symbol)) if resolver.is_same(it, symbol) => continue,
                (None, Some(&it), Some(symbol)) => {
                    (resolver.overrides(it, symbol), UseKind::Override)
                }
                _ if outline.lines[line] == LineKind::Comment
                    || !self.may_be_code(file, &text[..at]) =>
                {
                    (Verdict::Possible, UseKind::Text)
                }
                _ if text[at + name.len()..].starts_with('(') => (Verdict::Possible, UseKind::Call),
                _ => (Verdict::Possible, UseKind::Read),
            };
            if is_own_name || found.0 != Verdict::Other {
                note(lines, file, line, found);
            }
        }
    }

    /// Of a word that the resolver has not noted, with the text `before` it.
    fn may_be_code(self, file: FileId, before: &str) -> bool {
        let path = &self.project.paths()[file];
        let head = before.rsplit('\n').next().unwrap_or("");
        let is_template = [".vue", ".svelte", ".html"].iter().any(|it| path.ends_with(it));
        is_template
            || (is_code(path)
                && !head.contains(['"', '\'', '`', '#'])
                && !head.contains("//")
                && self.project.file(file).is_none())
    }

    fn references(self, file: FileId) -> impl Iterator<Item = &'a Reference> {
        self.project.file(file).into_iter().flat_map(|it| &it.facts.references)
    }

    /// The definitions outside `symbol` that it refers to.
    pub fn calls(self, symbol: Symbol) -> Lines {
        let (project, resolver, mut lines) = (self.project, self.resolver, Lines::new());
        let text = project.text(symbol.file).unwrap_or("");
        let parts = resolver
            .named(symbol.file, resolver.name(symbol))
            .into_iter()
            .filter(|it| resolver.is_same(*it, symbol));
        let wholes: Vec<_> = parts.map(|it| resolver.declaration(it).whole).collect();
        let is_inside = |word| wholes.iter().any(|it| it.holds(word));
        for reference in self.references(symbol.file).filter(|it| is_inside(it.name)) {
            let name = reference.name.of(text);
            let (found, is_known) = match resolver.meaning(symbol.file, reference) {
                Some(found) => (target::distinct(resolver, found), true),
                None if reference.kind == UseKind::Call => {
                    let mut all = target::distinct(
                        resolver,
                        target::defined(resolver, &project.having(name, None), name),
                    );
                    all.retain(|it| {
                        resolver.judge(symbol.file, reference, *it) == Verdict::Possible
                    });
                    (if all.len() <= MOST_GUESSES { all } else { Vec::new() }, false)
                }
                None => continue,
            };
            let verdict =
                if is_known && found.len() == 1 { Verdict::Certain } else { Verdict::Possible };
            for used in found
                .into_iter()
                .filter(|it| it.file != symbol.file || !is_inside(resolver.declaration(*it).name))
            {
                note(
                    &mut lines,
                    used.file,
                    resolver.declaration(used).line as usize,
                    (verdict, reference.kind),
                );
            }
        }
        lines
    }

    /// A member's overrides, or a type's subtypes and theirs.
    pub fn implementations(self, symbol: Symbol) -> Lines {
        let (resolver, mut lines) = (self.resolver, Lines::new());
        if resolver.declaration(symbol).kind != DeclarationKind::Type {
            let name = resolver.name(symbol);
            for other in target::defined(resolver, &self.project.having(name, None), name) {
                let verdict = resolver.overrides(other, symbol);
                if verdict != Verdict::Other {
                    note(
                        &mut lines,
                        other.file,
                        resolver.declaration(other).line as usize,
                        (verdict, UseKind::Override),
                    );
                }
            }
            return lines;
        }
        let mut types = vec![(symbol, Verdict::Certain)];
        for fitting in resolver.fitting(symbol) {
            note(
                &mut lines,
                fitting.file,
                resolver.declaration(fitting).line as usize,
                (Verdict::Certain, UseKind::Extends),
            );
            types.push((fitting, Verdict::Certain));
        }
        let mut seen: foldhash::HashSet<Symbol> = types.iter().map(|it| it.0).collect();
        let (mut at, mut generation_end) = (0, 0);
        while let Some(&(base, standing)) = types.get(at) {
            if at == generation_end {
                self.project.scan_ahead(types[at..].iter().map(|it| resolver.name(it.0)));
                generation_end = types.len();
            }
            for (name, file) in self
                .aliases(resolver.name(base), Some(base))
                .iter()
                .flat_map(|(name, files)| files.iter().map(move |file| (name, *file)))
            {
                let text = self.project.text(file).unwrap_or("");
                for reference in self
                    .references(file)
                    .filter(|it| it.kind == UseKind::Extends && it.name.of(text) == name)
                {
                    let verdict = resolver.judge(file, reference, base).max(standing);
                    if verdict != Verdict::Other {
                        note(
                            &mut lines,
                            file,
                            reference.line as usize,
                            (verdict, UseKind::Extends),
                        );
                        let subtype =
                            resolver.subtype_at(file, reference).filter(|new| seen.insert(*new));
                        types.extend(subtype.map(|it| (it, verdict)));
                    }
                }
            }
            at += 1;
        }
        lines
    }

    /// The function that holds `line`.
    pub fn caller_at(self, file: FileId, line: usize) -> Option<Symbol> {
        let outline = self.project.outline(file);
        let owner = outline.owner(line).filter(|it| it.is_symbol())?;
        self.resolver
            .named(file, &owner.name)
            .into_iter()
            .find(|it| self.resolver.declaration(*it).line as usize == owner.line)
    }
}
