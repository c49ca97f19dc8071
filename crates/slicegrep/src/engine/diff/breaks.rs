//! Tells the uses that a change has broken from those that it may have, by resolving them after it.

use foldhash::{HashMap, HashSet};

use super::reach::KeptUse;
use super::versions::{Line, Versions};
use crate::change::{DefinitionChange, FileChange, Status};
use crate::files::FileId;
use crate::languages::is_code;
use crate::layout::{ShownLine, symbol};
use crate::report::{Danger, Use, UseRow};
use crate::span::Span;
use crate::symbols::layout::{file_name, folder};
use crate::symbols::rules::Packages;
use crate::symbols::{Arguments, Fate, Misfit, References, Source, Verdict};
use crate::syntax::facts::{Reference, UseKind};

const LONGEST_LINE: usize = 200;
/// Of a larger change, the further added lines and moved files are not checked.
const MOST_ADDED_LINES: usize = 20_000;
const MOST_MOVED_FILES: usize = 300;

pub(super) struct Checker<'a> {
    pub versions: &'a Versions<'a>,
    pub before: &'a References<'a>,
    pub after: &'a References<'a>,
    pub shown: &'a dyn Fn(&str) -> String,
}

/// A use, before it is worded.
struct Finding<'a> {
    at: Line,
    word: &'a str,
    kind: UseKind,
    is_certain: bool,
    of: String,
    status: Status,
    danger: Danger,
    cause: Option<String>,
}

pub(super) fn notes_on_limits(files: &[FileChange]) -> impl Iterator<Item = String> {
    let added = files.iter().flat_map(|file| &file.lines).filter(|line| line.old.is_none()).count();
    let is_gone = |file: &&FileChange| {
        matches!(file.status, Status::Renamed | Status::Removed) && is_code(&file.path)
    };
    let limits = [
        (added, MOST_ADDED_LINES, "added lines"),
        (files.iter().filter(is_gone).count(), MOST_MOVED_FILES, "moved or deleted modules"),
    ];
    limits.into_iter().filter(|(all, most, _)| all > most).map(|(all, most, what)| {
        format!("only {most} of the {all} {what} were checked for broken uses; give a path to check the rest")
    })
}

impl<'a> Checker<'a> {
    /// One for each line, the most urgent first.
    pub fn rows(&self, kept: &[KeptUse], changes: &[DefinitionChange]) -> Vec<UseRow> {
        let _span = tracing::debug_span!("breaks").entered();
        let mut all = self.importers();
        all.extend(kept.iter().filter_map(|kept| self.judge(kept)));
        all.extend(self.in_added_lines(changes));
        let is_test =
            |found: &Finding| self.versions.after.project.is_test_at(found.at.file, found.at.line);
        let no_tests = self.versions.after.project.corpus.request.counting.no_tests;
        all.retain(|found| !is_test(found) || (found.danger != Danger::None && !no_tests));
        all.sort_by_cached_key(|found| {
            (
                found.danger,
                found.kind == UseKind::Text,
                !found.is_certain,
                found.danger != Danger::Broken && is_test(found),
            )
        });
        let mut listed = HashSet::default();
        all.retain(|found| listed.insert(found.at));
        all.into_iter().map(|found| self.row(found)).collect()
    }

    /// `None` if the line is not worth listing.
    fn judge(&self, KeptUse { occurrence, now, of }: &KeptUse) -> Option<Finding<'a>> {
        let word = occurrence.range.of(self.before.source.text(occurrence.file)?);
        let (kind, is_certain) = (occurrence.kind, occurrence.verdict == Verdict::Certain);
        let finding = |danger, cause| Finding {
            at: *now,
            word,
            kind,
            is_certain,
            of: of.qualified.clone(),
            status: of.status,
            danger,
            cause,
        };
        if !of.may_break() {
            return (kind != UseKind::Import).then(|| finding(Danger::None, None));
        }
        if kind == UseKind::Override && of.status != Status::Moved {
            return Some(finding(
                Danger::Possible,
                Some("declares it too, and is unchanged".into()),
            ));
        }
        let references =
            || self.references_on(*now).filter(|reference| self.word(now.file, reference) == word);
        let fate =
            references().map(|reference| self.after.resolver.fate(now.file, reference)).min();
        if is_certain && fate.is_some_and(|fate| is_lost(fate, of.status)) {
            return Some(finding(Danger::Broken, None));
        }
        let old = self
            .before
            .source
            .file(occurrence.file)
            .and_then(|read| read.facts.references_at(occurrence.range).next());
        let did_fit = old.is_some_and(|old| {
            matches!(self.before.resolver.arguments(occurrence.file, old), Arguments::Fit)
        });
        let arguments =
            references().map(|reference| self.after.resolver.arguments(now.file, reference));
        let worst = arguments.min_by_key(|arguments| match arguments {
            Arguments::Misfit(_) => 0,
            Arguments::Unknown => 1,
            Arguments::Fit => 2,
        });
        match (worst.filter(|_| did_fit), of.status, fate) {
            (Some(Arguments::Misfit(Misfit { cause, is_error, .. })), ..) => {
                Some(finding(if is_error { Danger::Broken } else { Danger::Possible }, Some(cause)))
            }
            (Some(Arguments::Fit), Status::Signature, _) if of.only_gains_parameters => {
                Some(finding(Danger::None, None))
            }
            (_, Status::Signature, Some(Fate::Found)) if kind == UseKind::Import => None,
            (_, Status::Moved, Some(Fate::Found)) => None,
            // A call through an interface outlives one of its implementations.
            (_, Status::Removed, Some(Fate::Found)) if !is_certain => None,
            (_, Status::Removed | Status::Renamed, Some(Fate::Found)) => {
                Some(finding(Danger::Possible, Some("means something else now".into())))
            }
            _ => Some(finding(Danger::Possible, None)),
        }
    }

    /// The new calls that do not fit, and the new lines with a name that is gone.
    fn in_added_lines(&self, changes: &[DefinitionChange]) -> Vec<Finding<'a>> {
        let Versions { files, after, .. } = self.versions;
        let old = |change: &'_ DefinitionChange| {
            change.before(files).map(|(_, old)| old).filter(|old| old.is_symbol() && !old.test)
        };
        let gone: HashMap<&str, &DefinitionChange> = changes
            .iter()
            .filter(|change| matches!(change.status, Status::Removed | Status::Renamed))
            .filter_map(|change| Some((&*old(change)?.name, change)))
            .collect();
        let redeclared: HashSet<(FileId, usize)> = changes
            .iter()
            .filter(|change| change.status == Status::Signature)
            .filter_map(|change| Some((after.numbers[change.file]?, change.new?.definition)))
            .collect();
        let added = files.iter().zip(&after.numbers).flat_map(|(change, &file)| {
            let lines = change.lines.iter().filter(|line| line.old.is_none());
            lines.filter_map(move |line| Some(Line { file: file?, line: line.new? }))
        });
        let check = |at: Line, reference: &Reference| match gone.get(self.word(at.file, reference))
        {
            Some(&change) if let Some(found) = self.leftover(at, reference, change) => Some(found),
            _ => self.misfit(at, reference, &redeclared),
        };
        let added = added.take(MOST_ADDED_LINES).take_while(|_| !self.after.source.is_cancelled());
        added
            .flat_map(|at| self.references_on(at).filter_map(move |reference| check(at, reference)))
            .collect()
    }

    fn leftover(
        &self,
        at: Line,
        reference: &Reference,
        change: &DefinitionChange,
    ) -> Option<Finding<'a>> {
        let (fate, word) =
            (self.after.resolver.fate(at.file, reference), self.word(at.file, reference));
        let is_undefined = fate != Fate::Found && self.after.defined(word).is_empty();
        let (_, old) =
            change.before(self.versions.files).filter(|_| is_undefined && !reference.may_define)?;
        let (kind, is_certain) = (reference.kind, is_lost(fate, change.status));
        let danger = if is_certain { Danger::Broken } else { Danger::Possible };
        Some(Finding {
            at,
            word,
            kind,
            is_certain,
            of: symbol(old).into_owned(),
            status: change.status,
            danger,
            cause: None,
        })
    }

    /// `redeclared` has the definitions with a new signature, by file and position in its outline.
    fn misfit(
        &self,
        at: Line,
        reference: &Reference,
        redeclared: &HashSet<(FileId, usize)>,
    ) -> Option<Finding<'a>> {
        let resolver = &self.after.resolver;
        let Arguments::Misfit(Misfit { function, cause, is_error: true }) =
            resolver.arguments(at.file, reference)
        else {
            return None;
        };
        let definition = resolver.declaration(function).definition.map(|at| at as usize);
        let is_redeclared = definition.is_some_and(|at| redeclared.contains(&(function.file, at)));
        // An overload that the resolver has not seen may take the call.
        if resolver.rules(function.file).has_overloads
            && (!is_redeclared || resolver.has_unseen_base(function))
        {
            return None;
        }
        let word = self.word(at.file, reference);
        let of = definition.map_or(word.into(), |at| {
            symbol(&self.after.source.outline(function.file).definitions[at]).into_owned()
        });
        let status = if is_redeclared { Status::Signature } else { Status::Modified };
        Some(Finding {
            at,
            word,
            kind: UseKind::Call,
            is_certain: true,
            of,
            status,
            danger: Danger::Broken,
            cause: Some(cause),
        })
    }

    /// The lines that name a module which was moved or deleted, and now find nothing.
    fn importers(&self) -> Vec<Finding<'a>> {
        let Versions { files, before, .. } = self.versions;
        let gone = files
            .iter()
            .zip(&before.numbers)
            .filter(|(change, _)| matches!(change.status, Status::Renamed | Status::Removed));
        let gone = gone.filter_map(|(change, &file)| {
            Some((change, file.filter(|&file| before.project.file(file).is_some())?))
        });
        let mut found = Vec::new();
        for (change, module) in gone.take(MOST_MOVED_FILES) {
            let (path, word) = (self.before.source.path(module), self.before.module_name(module));
            let mut importers = self.before.importers(module);
            if self.before.resolver.rules(module).packages == Packages::ByFolder {
                importers = self
                    .before
                    .source
                    .having(
                        file_name(folder(path)),
                        false,
                        Some(self.before.resolver.file(module).family),
                    )
                    .to_vec();
            }
            for (at, used) in
                importers.into_iter().flat_map(|file| self.lost_imports(file, path, word))
            {
                let status =
                    if change.status == Status::Renamed { Status::Moved } else { Status::Removed };
                found.push(Finding {
                    at,
                    word: "",
                    kind: UseKind::Import,
                    is_certain: true,
                    of: (self.shown)(&used),
                    status,
                    danger: Danger::Broken,
                    cause: None,
                });
            }
        }
        found
    }

    /// The imports in `file` of `path` or its folder that no longer resolve, each with the path that it named.
    fn lost_imports(&self, file: FileId, path: &str, word: &str) -> Vec<(Line, String)> {
        let was = self.before.resolver.module_uses(file, word);
        let is_package = |used: &str| {
            used == folder(path) && self.before.resolver.rules(file).packages == Packages::ByFolder
        };
        let named = was.iter().filter(|used| used.path == path || is_package(&used.path));
        let lost = named.filter_map(|used| {
            let now = self.versions.kept(file, used.line)?;
            let is = self.after.resolver.module_uses(now.file, word);
            let fewer = is.iter().filter(|other| other.line == now.line).count()
                < was.iter().filter(|other| other.line == used.line).count();
            fewer.then(|| (now, used.path.to_string()))
        });
        lost.collect()
    }

    fn references_on(&self, at: Line) -> impl Iterator<Item = &'a Reference> + use<'a> {
        let read = self.after.source.file(at.file);
        read.into_iter()
            .flat_map(move |read| read.facts.references_in(read.bytes_of(Span::line(at.line))))
    }

    fn word(&self, file: FileId, reference: &Reference) -> &'a str {
        reference.at.of(&self.after.resolver.file(file).text)
    }

    fn row(
        &self,
        Finding { at, word, kind, is_certain, of, status, danger, cause }: Finding,
    ) -> UseRow {
        let project = &self.versions.after.project;
        let text = project.text(at.file).and_then(|text| text.lines().nth(at.line)).unwrap_or("");
        let shown = ShownLine::excerpt(
            text,
            text.find(word).map(|at| at..at + word.len()),
            LONGEST_LINE,
            LONGEST_LINE / 3,
        );
        let owner = project.outline(at.file).owner(at.line).map(|owner| symbol(owner).into_owned());
        let (path, line) = self.on_disk(at);
        let usage = Use {
            file: (self.shown)(path),
            line: line + 1,
            symbol: owner,
            certain: is_certain,
            kind,
        };
        UseRow { usage, text: shown.text.trim().to_owned(), of, status, danger, cause }
    }

    /// A patch that is not applied has left the lines where they were.
    fn on_disk(&self, at: Line) -> (&'a str, usize) {
        let Versions { files, before, after } = self.versions;
        let unapplied = || {
            let position = *after.positions.get(&at.file)?;
            let (old, corpus) = (before.numbers[position]?, before.project.corpus);
            let line = files[position]
                .lines
                .get(at.line..)?
                .iter()
                .find(|line| line.new == Some(at.line))?
                .old?;
            let is_elsewhere = line != at.line || old != at.file;
            let is_old = || {
                old < corpus.tree.files.len()
                    && corpus.whole_text(old).as_deref() == before.project.text(old)
            };
            (is_elsewhere && is_old()).then(|| (before.project.path(old), line))
        };
        unapplied().unwrap_or((after.project.path(at.file), at.line))
    }
}

/// What was removed may have made way for an outside name of the same spelling.
fn is_lost(fate: Fate, status: Status) -> bool {
    match status {
        Status::Renamed => fate <= Fate::Undeclared,
        Status::Removed | Status::Moved => fate == Fate::Lost,
        _ => false,
    }
}
