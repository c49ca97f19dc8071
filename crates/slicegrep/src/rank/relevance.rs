//! Where a pattern led, for an outline to keep.

use foldhash::HashMap;

use super::Ranking;
use crate::document::Document;
use crate::files::{Class, FileId};

/// The most that a map names of one file.
pub(super) const MAPPED_DEFINITIONS: usize = 12;

/// Each file's weight, and its best lines in rank order.
pub(crate) struct Relevance(HashMap<FileId, (f32, Vec<usize>)>);

impl Relevance {
    pub fn new(ranking: &Ranking) -> Relevance {
        let mut files: HashMap<FileId, (f32, Vec<usize>)> = HashMap::default();
        for candidate in ranking.required.primary.iter().chain(&ranking.candidates).take(200) {
            let document = &ranking.documents[candidate.document];
            let weight = if document.class == Class::Source { 1.0 } else { 0.2 }
                / (2.0 + files.len() as f32);
            let (_, lines) = files.entry(document.file).or_insert((weight, Vec::new()));
            lines.extend(
                (lines.len() < MAPPED_DEFINITIONS).then_some(document.offset + candidate.line),
            );
        }
        Relevance(files)
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.0.keys().copied()
    }

    pub fn of_file(&self, file: FileId) -> f32 {
        self.0.get(&file).map_or(0.0, |&(weight, _)| weight)
    }

    /// The definitions that the best lines are in, best first.
    pub(super) fn definitions(&self, document: &Document) -> Vec<usize> {
        let lines = self.0.get(&document.file).into_iter().flat_map(|(_, lines)| lines);
        let owners =
            lines.filter_map(|line| document.outline.owner(line.checked_sub(document.offset)?));
        let mut found = Vec::new();
        for at in owners.filter_map(|owner| document.outline.definitions.element_offset(owner)) {
            found.extend((!found.contains(&at)).then_some(at));
        }
        found
    }
}
