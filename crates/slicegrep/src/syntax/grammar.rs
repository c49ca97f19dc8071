//! A tree-sitter grammar, with what its kinds of node mean.

use std::sync::OnceLock;

use tree_sitter::{Language, Node};

use super::outline::NodeRule;

/// Kinds of node, separated by spaces, each group with its meaning.
pub(crate) type Table<T> = &'static [(&'static str, T)];

pub(crate) struct Grammar {
    pub language: fn() -> Language,
    /// Whether a text is safe to parse.
    pub guard: fn(&str) -> bool,
    /// The kinds of node that are a definition's body, where no field says so.
    pub bodies: &'static str,
    outline: &'static [Table<NodeRule>],
    outline_by_id: OnceLock<Vec<Vec<NodeRule>>>,
}

impl Grammar {
    /// Related grammars share some of their `outline` tables.
    pub const fn new(language: fn() -> Language, outline: &'static [Table<NodeRule>]) -> Grammar {
        Grammar { language, guard: |_| true, bodies: "", outline, outline_by_id: OnceLock::new() }
    }

    pub const fn guarded_by(mut self, guard: fn(&str) -> bool) -> Grammar {
        self.guard = guard;
        self
    }

    pub const fn with_bodies(mut self, kinds: &'static str) -> Grammar {
        self.bodies = kinds;
        self
    }

    pub(super) fn outline_rules(&self, node: Node) -> &[NodeRule] {
        let rules = self.outline_by_id.get_or_init(|| self.by_id(self.outline));
        rules.get(usize::from(node.kind_id())).map_or(&[], Vec::as_slice)
    }

    fn by_id<T: Copy>(&self, tables: &[Table<T>]) -> Vec<Vec<T>> {
        let language = (self.language)();
        let mut meanings = vec![Vec::new(); language.node_kind_count()];
        for &(kinds, meaning) in tables.iter().copied().flatten() {
            // Id 0 stands for a kind that only a related grammar has.
            let ids = kinds.split_whitespace().map(|kind| language.id_for_node_kind(kind, true));
            ids.filter(|&id| id != 0).for_each(|id| meanings[usize::from(id)].push(meaning));
        }
        meanings
    }

    /// The kinds of node that its tables name.
    #[cfg(test)]
    pub fn named_kinds(&self) -> impl Iterator<Item = &'static str> {
        let outline = self.outline.iter().copied().flatten().map(|(kinds, _)| *kinds);
        outline.chain([self.bodies]).flat_map(str::split_whitespace)
    }
}
