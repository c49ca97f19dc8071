//! The order in which an outline grows. A budget takes as many of the items as it can.

use std::cmp::Reverse;

use super::References;
use super::relevance::{MAPPED_DEFINITIONS, Relevance};
use crate::document::Document;
use crate::syntax::{Definition, Kind, Outline};

/// Shows a definition, and all that it is inside of, by its name or by its signature.
#[derive(Clone, Copy)]
pub(crate) struct OutlineItem {
    pub document: usize,
    pub definition: usize,
    pub with_signature: bool,
}

/// Depth goes before the tail does: each level is named in full before the next one starts.
pub(crate) fn file_items(
    documents: &[Document],
    relevance: Option<&Relevance>,
) -> Vec<OutlineItem> {
    let mut items = Vec::new();
    for (index, document) in documents.iter().enumerate() {
        let steered =
            relevance.map(|relevance| relevance.definitions(document)).unwrap_or_default();
        for (at, definition) in document.outline.definitions.iter().enumerate() {
            let tiers =
                if steered.contains(&at) { [1, 1] } else { tiers(&document.outline, definition) };
            for (tier, with_signature) in tiers.into_iter().zip([false, true]) {
                let is_private =
                    definition.name.starts_with(['_', '#']) && !definition.name.ends_with("__");
                let order =
                    (tier, definition.declaration, is_private, Reverse(definition.span.len()));
                items
                    .push((order, OutlineItem { document: index, definition: at, with_signature }));
            }
        }
    }
    items.sort_by_key(|&(order, _)| order);
    items.into_iter().map(|(_, item)| item).collect()
}

/// When a definition gets its name, and when its signature.
fn tiers(outline: &Outline, definition: &Definition) -> [usize; 2] {
    let parents = || {
        std::iter::successors(definition.parent, |&at| outline.definitions[at].parent)
            .map(|at| &outline.definitions[at])
    };
    // A namespace or a class that is much of the file adds no depth: its members are the file.
    let depth = parents().filter(|parent| 3 * parent.span.len() < outline.lines.len()).count();
    let is_minor = definition.test
        || (definition.declaration && definition.parent.is_none())
        || parents().any(|parent| parent.kind == Kind::Function);
    let level = 10 * (depth + usize::from(is_minor));
    match definition.kind {
        Kind::Type | Kind::Module if !is_minor && definition.span.len() > 1 => [0, level + 3],
        Kind::Value => [level + 12 + 10 * depth, level + 14 + 10 * depth],
        _ => [level + 1 + usize::from(level == 0), level + 3],
    }
}

/// `documents` are best first. Each gets its best definition before any gets its tenth.
pub(crate) fn map_items(
    documents: &[Document],
    references: &References,
    relevance: Option<&Relevance>,
) -> Vec<OutlineItem> {
    let mut items = Vec::new();
    for (index, document) in documents.iter().enumerate() {
        let definitions = &document.outline.definitions;
        let mut used: Vec<usize> = (0..definitions.len())
            .filter(|&at| definitions[at].kind != Kind::Block && !definitions[at].test)
            .collect();
        let is_entry_point = references.entry_points(document.file);
        used.sort_by_cached_key(|&at| {
            Reverse((
                is_entry_point(&definitions[at]),
                references.of_definition(&definitions[at]).to_bits(),
                !definitions[at].declaration,
            ))
        });
        let mut names = foldhash::HashSet::default();
        let best = relevance
            .map(|relevance| relevance.definitions(document))
            .unwrap_or_default()
            .into_iter()
            .chain(used);
        for (place, at) in best
            .filter(|&at| names.insert(&definitions[at].qualified))
            .take(MAPPED_DEFINITIONS)
            .enumerate()
        {
            items.push((
                (index + 3) * (place + 1),
                OutlineItem { document: index, definition: at, with_signature: true },
            ));
        }
    }
    items.sort_by_key(|&(order, _)| order);
    items.into_iter().map(|(_, item)| item).collect()
}
