//! Sorts changed lines by definition, and says what became of each.

use foldhash::HashMap;
use serde::Serialize;

use super::matching::{DefinitionId, defined, definitions, successors};
use super::signature::{is_extended, signature};
use super::{FileChange, FileVersion};
use crate::syntax::{Definition, Kind};

/// What a change did to a definition or a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It is gone.
    Removed,
    /// It has another name.
    Renamed,
    /// It is in another file, or has another owner.
    Moved,
    /// It has another signature.
    Signature,
    /// Its lines differ.
    Modified,
    /// It is new.
    Added,
}

impl Status {
    pub(crate) fn may_break_uses(self) -> bool {
        !matches!(self, Status::Modified | Status::Added)
    }

    /// Of a file, by the sides on which it exists.
    pub(crate) fn of_file<T>(old: &Option<T>, new: &Option<T>) -> Status {
        match (old, new) {
            (None, _) => Status::Added,
            (_, None) => Status::Removed,
            _ => Status::Modified,
        }
    }
}

pub(crate) struct DefinitionChange {
    pub file: usize,
    /// With neither, these are lines outside any definition.
    pub old: Option<DefinitionId>,
    pub new: Option<DefinitionId>,
    pub status: Status,
    /// Positions in the file's `lines`.
    pub lines: Vec<usize>,
}

impl DefinitionChange {
    pub fn before<'a>(&self, files: &'a [FileChange]) -> Option<(&'a FileVersion, &'a Definition)> {
        self.old.and_then(|id| defined(&files[id.file].old, id.definition))
    }

    pub fn after<'a>(&self, files: &'a [FileChange]) -> Option<(&'a FileVersion, &'a Definition)> {
        self.new.and_then(|id| defined(&files[id.file].new, id.definition))
    }

    /// Whether its signature has only gained parameters, at the end.
    pub fn only_gains_parameters(&self, files: &[FileChange]) -> bool {
        let [old, new] = [self.before(files), self.after(files)]
            .map(|side| side.map(|(version, definition)| signature(version, definition)));
        old.zip(new).is_some_and(|(old, new)| is_extended(&old, &new))
    }

    /// Whether it stands in another file, or behind other lines of its own.
    pub fn is_relocated(&self, files: &[FileChange]) -> bool {
        let Some(((_, old), (_, new))) = self.before(files).zip(self.after(files)) else {
            return false;
        };
        let file = &files[self.file];
        let is_rewritten = || {
            old.span
                .lines()
                .chain(old.span.start.checked_sub(1))
                .all(|line| file.kept(line).is_none_or(|now| !new.span.widen(1, 0).contains(now)))
        };
        self.old.is_some_and(|id| id.file != self.file) || (old.name == new.name && is_rewritten())
    }
}

/// File by file, in line order.
pub(crate) fn changed_definitions(files: &[FileChange]) -> Vec<DefinitionChange> {
    let successors = successors(files);
    let origins: HashMap<DefinitionId, DefinitionId> =
        successors.iter().map(|(old, new)| (*new, *old)).collect();
    let mut changes: Vec<DefinitionChange> = Vec::new();
    for (number, file) in files.iter().enumerate() {
        let (mut positions, id) =
            (HashMap::default(), |definition| DefinitionId { file: number, definition });
        let is_blank = |at: &usize| file.text_of(file.lines[*at]).trim().is_empty();
        for at in file.runs().filter(|run| !file.is_rewrapped(run.clone())).flatten() {
            let line = file.lines[at];
            let (version, others) =
                if line.new.is_some() { (&file.new, &origins) } else { (&file.old, &successors) };
            let own = version.as_ref().zip(line.new.or(line.old)).and_then(|(version, line)| {
                owner(version, line, |at| others.contains_key(&id(at)))
            });
            // The space between two definitions belongs to neither.
            if is_blank(&at)
                && own.is_none_or(|own| {
                    definitions(version)[own].kind != Kind::Function
                        && others.contains_key(&id(own))
                })
            {
                continue;
            }
            let own = own.map(id);
            let other = own.and_then(|own| others.get(&own).copied());
            let (old, new) = if line.new.is_some() { (other, own) } else { (own, other) };
            // What moved to another file is reported there.
            if new.is_none_or(|new| new.file == number) {
                let position = *positions.entry((old, new)).or_insert_with(|| {
                    changes.push(DefinitionChange {
                        file: number,
                        old,
                        new,
                        status: Status::Modified,
                        lines: Vec::new(),
                    });
                    changes.len() - 1
                });
                changes[position].lines.push(at);
            }
        }
    }
    changes.iter_mut().for_each(|change| change.status = status(change, files, &successors));
    changes
}

/// The definition that answers for `line`. One that is new or gone answers for all its members.
fn owner(version: &FileVersion, line: usize, lasts: impl Fn(usize) -> bool) -> Option<usize> {
    let all = &version.outline.definitions;
    let own = version.outline.owner(line)?;
    let mut at = all.partition_point(|definition| definition.span.start < own.span.start);
    at += all[at..].iter().position(|definition| std::ptr::eq(definition, own))?;
    while let Some(parent) = all[at].parent.filter(|&parent| {
        !lasts(at) && !lasts(parent) && matches!(all[parent].kind, Kind::Type | Kind::Function)
    }) {
        at = parent;
    }
    Some(at)
}

fn status(
    change: &DefinitionChange,
    files: &[FileChange],
    successors: &HashMap<DefinitionId, DefinitionId>,
) -> Status {
    let (Some((before, old)), Some((after, new))) = (change.before(files), change.after(files))
    else {
        return match (change.old, change.new, files[change.file].status) {
            (Some(_), ..) | (None, None, Status::Removed) => Status::Removed,
            (_, Some(_), _) | (.., Status::Added) => Status::Added,
            _ => Status::Modified,
        };
    };
    let old_file = change.old.map_or(change.file, |old| old.file);
    let parent = old
        .parent
        .and_then(|parent| successors.get(&DefinitionId { file: old_file, definition: parent }))
        .map(|successor| successor.definition);
    if old.name != new.name {
        Status::Renamed
    } else if old_file != change.file || (old.qualified != new.qualified && parent != new.parent) {
        Status::Moved
    } else if old.kind == Kind::Function && signature(before, old) != signature(after, new) {
        Status::Signature
    } else {
        Status::Modified
    }
}
