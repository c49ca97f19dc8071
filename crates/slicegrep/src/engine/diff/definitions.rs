//! Each changed file and definition as a report shows it.

use super::folding::Folded;
use super::hunks::{self, Numbered};
use crate::change::{Counts, DefinitionChange, FileChange, Status};
use crate::files::Class;
use crate::layout::symbol;
use crate::report::{ChangeRow, Changed, FileRow, HunkLine, Risk};
use crate::span::Span;
use crate::syntax::{Definition, Kind, LineKind};

pub(super) struct Rows<'a> {
    pub files: &'a [FileChange],
    pub changes: &'a [DefinitionChange],
    pub path: &'a dyn Fn(&str) -> String,
}

impl Rows<'_> {
    pub fn of_files(&self) -> Vec<FileRow> {
        let row = |(number, file): (usize, &FileChange)| FileRow {
            changed: self.changed(file, None, None, file.status),
            label: self.label_of_file(
                file,
                self.changes.binary_search_by_key(&number, |change| change.file).is_ok(),
            ),
            counts: file.counts(),
            is_test: Class::of(&file.path) == Class::Test,
        };
        self.files.iter().enumerate().map(row).collect()
    }

    /// File by file. `untested` has positions among the changes.
    pub fn of_changes(&self, untested: &[usize], folded: &mut Folded) -> Vec<ChangeRow> {
        let mut rows = Vec::new();
        for (number, file) in self.files.iter().enumerate() {
            let [first, end] = [number, number + 1]
                .map(|file| self.changes.partition_point(|change| change.file < file));
            let (numbered, respaced) = (Numbered::new(file), file.respaced());
            if first == end && !respaced.is_empty() {
                rows.push(self.of_whitespace(number, &numbered, &respaced));
            } else {
                folded.whitespace += respaced.len();
            }
            for at in first..end {
                let row = self.row(&numbered, &self.changes[at], folded);
                rows.push(ChangeRow { is_untested: untested.contains(&at), ..row });
            }
        }
        rows
    }

    /// What its definitions do not say of a file.
    fn label_of_file(&self, file: &FileChange, has_changes: bool) -> Option<String> {
        Some(match (file.skip_reason.as_ref().map(|reason| &reason.text), file.status) {
            (Some(reason), Status::Added) => format!("new file; {reason}"),
            (Some(reason), Status::Removed) => format!("deleted; {reason}"),
            (Some(reason), _) => reason.clone(),
            (_, Status::Renamed) => {
                format!("renamed from {}", (self.path)(&file.old.as_ref()?.path))
            }
            (_, Status::Added) => "new file".into(),
            (_, Status::Removed) => "deleted".into(),
            _ if has_changes || !file.respaced().is_empty() => return None,
            _ if file.runs().next().is_some() => "what it lost has moved to another file".into(),
            _ => "only its mode or its last line feed differs".into(),
        })
    }

    fn changed(
        &self,
        file: &FileChange,
        definition: Option<&Definition>,
        span: Option<Span>,
        status: Status,
    ) -> Changed {
        Changed {
            file: (self.path)(&file.path),
            symbol: definition.map(|definition| symbol(definition).into_owned()),
            line_start: span.map_or(0, |span| span.start + 1),
            line_end: span.map_or(0, |span| span.end),
            status,
            diff: None,
        }
    }

    fn of_whitespace(&self, file: usize, numbered: &Numbered, positions: &[usize]) -> ChangeRow {
        let span = hull(positions.iter().map(|&at| numbered.number(at, false)));
        ChangeRow {
            file,
            changed: self.changed(numbered.file, None, Some(span), Status::Modified),
            label: "only whitespace".into(),
            is_label_plain: false,
            lines: numbered.respaced(positions),
            risk: Risk::Whitespace,
            is_untested: false,
        }
    }

    fn row(
        &self,
        numbered: &Numbered,
        change: &DefinitionChange,
        folded: &mut Folded,
    ) -> ChangeRow {
        let (file, after) = (numbered.file, change.after(self.files).map(|(_, new)| new));
        let definition = after.or(change.before(self.files).map(|(_, old)| old));
        let loose = || {
            hull(
                change
                    .lines
                    .iter()
                    .map(|&at| numbered.number(at, change.status == Status::Removed)),
            )
        };
        let relocated = change
            .is_relocated(self.files)
            .then(|| hunks::of_relocated(self.files, change))
            .flatten();
        let (lines, moved) =
            relocated.unwrap_or_else(|| (numbered.hunks(change, after.map(|new| new.span)), 0));
        folded.moved += moved;
        let of_sign = |sign| lines.iter().filter(|line| line.sign == sign).count();
        let counts = Counts { added: of_sign('+'), removed: of_sign('-') };
        ChangeRow {
            file: change.file,
            changed: self.changed(
                file,
                definition,
                Some(definition.map_or_else(loose, |own| own.span)),
                change.status,
            ),
            label: self.label(change, counts, moved > 0),
            is_label_plain: !change.status.may_break_uses() && moved == 0,
            risk: risk(file, definition, change.status, &lines),
            lines,
            is_untested: false,
        }
    }

    fn label(&self, change: &DefinitionChange, counts: Counts, is_moved: bool) -> String {
        let file = &self.files[change.file];
        let origin = change.before(self.files).map(|(version, definition)| {
            let is_same_file = version.path == file.path || file.status == Status::Renamed;
            let place = if is_same_file {
                String::new()
            } else {
                format!("{}#", (self.path)(&version.path))
            };
            format!("{place}{}", symbol(definition))
        });
        match (change.status, origin) {
            (Status::Renamed, Some(origin)) => format!("renamed from {origin}"),
            (Status::Moved, Some(origin)) => format!("moved from {origin}"),
            (Status::Signature, _) => format!("new signature, {counts}"),
            (Status::Removed, _) => "removed; old line numbers".into(),
            (Status::Added, _) => "added".into(),
            _ if is_moved => "moved within the file".into(),
            _ => counts.to_string(),
        }
    }
}

fn hull(lines: impl Iterator<Item = usize>) -> Span {
    lines.map(Span::line).reduce(Span::join).unwrap_or(Span::line(0))
}

fn risk(
    file: &FileChange,
    definition: Option<&Definition>,
    status: Status,
    lines: &[HunkLine],
) -> Risk {
    let code = || lines.iter().filter(|line| line.sign != ' ' && line.kind == LineKind::Code);
    let has_imports = || lines.iter().any(|line| line.sign != ' ' && line.kind == LineKind::Import);
    let is_function =
        definition.is_some_and(|own| matches!(own.kind, Kind::Function | Kind::Macro));
    let text = file.new.as_ref().or(file.old.as_ref()).map_or("", |version| version.text.as_str());
    match (Class::of(&file.path).refine(text), status) {
        (Class::Test, _) => Risk::Test,
        _ if definition.is_some_and(|own| own.test) => Risk::Test,
        (Class::Prose | Class::Example | Class::Vendor, _) => Risk::Docs,
        _ if code().next().is_none() => {
            if has_imports() {
                Risk::Imports
            } else {
                Risk::Comments
            }
        }
        (_, Status::Removed)
            if definition.is_some_and(Definition::is_symbol) || file.new.is_none() =>
        {
            Risk::Removed
        }
        (Class::Data, _) => Risk::Data,
        (_, Status::Added) => Risk::Added,
        (_, Status::Signature | Status::Renamed) => Risk::Redeclared,
        _ if !is_function => Risk::Declarations,
        _ if code().any(|line| line.sign == '-') => Risk::Rewritten,
        _ => Risk::Extended,
    }
}
