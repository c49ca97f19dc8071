//! A tree-sitter grammar, with what its kinds of node mean.

use std::sync::OnceLock;

use foldhash::HashMap;
use tree_sitter::{Language, Node};

use super::facts::reader::{Reader, Role};
use super::outline::NodeRule;
use crate::text::is_among;

/// Kinds of node, separated by spaces, each group with its meaning. A keyword is in single quotes.
pub(crate) type Table<T> = &'static [(&'static str, T)];

pub(crate) struct Grammar {
    pub language: fn() -> Language,
    /// Whether a text is safe to parse.
    pub guard: fn(&str) -> bool,
    /// The kinds of node that are a definition's body, where no field says so.
    pub bodies: &'static str,
    /// Words such as `Self` or `null`, where the grammar takes them for any other name.
    reserved: Table<Role>,
    /// For a text that the grammar misreads: one of the same length that it may read better.
    pub(super) repair: Option<fn(&str) -> Option<String>>,
    /// Reads the facts of what is blanked in the code that was parsed, which it is given.
    pub(super) read_rest: Option<fn(&mut Reader, &str)>,
    outline: &'static [Table<NodeRule>],
    roles: &'static [Table<Role>],
    outline_by_id: OnceLock<Vec<Vec<NodeRule>>>,
    roles_by_id: OnceLock<Vec<Option<Role>>>,
}

impl Grammar {
    /// Related grammars share some of their tables. Of two `roles` for a kind, the later counts.
    pub const fn new(
        language: fn() -> Language,
        outline: &'static [Table<NodeRule>],
        roles: &'static [Table<Role>],
    ) -> Grammar {
        Grammar {
            language,
            guard: |_| true,
            bodies: "",
            reserved: &[],
            repair: None,
            read_rest: None,
            outline,
            roles,
            outline_by_id: OnceLock::new(),
            roles_by_id: OnceLock::new(),
        }
    }

    pub const fn guarded_by(mut self, guard: fn(&str) -> bool) -> Grammar {
        self.guard = guard;
        self
    }

    pub const fn with_bodies(mut self, kinds: &'static str) -> Grammar {
        self.bodies = kinds;
        self
    }

    pub const fn with_reserved(mut self, words: Table<Role>) -> Grammar {
        self.reserved = words;
        self
    }

    pub const fn repaired_by(mut self, repair: fn(&str) -> Option<String>) -> Grammar {
        self.repair = Some(repair);
        self
    }

    pub const fn with_rest(mut self, read: fn(&mut Reader, &str)) -> Grammar {
        self.read_rest = Some(read);
        self
    }

    pub(super) fn role(&self, node: Node) -> Option<Role> {
        let last = |roles: Vec<Role>| roles.last().copied();
        let roles =
            self.roles_by_id.get_or_init(|| self.by_id(self.roles).into_iter().map(last).collect());
        *roles.get(usize::from(node.kind_id()))?
    }

    pub(super) fn reserved_role(&self, word: &str) -> Option<Role> {
        self.reserved.iter().find(|(words, _)| is_among(word, words)).map(|&(_, role)| role)
    }

    pub(super) fn outline_rules(&self, node: Node) -> &[NodeRule] {
        let rules = self.outline_by_id.get_or_init(|| self.by_id(self.outline));
        rules.get(usize::from(node.kind_id())).map_or(&[], Vec::as_slice)
    }

    fn by_id<T: Copy>(&self, tables: &[Table<T>]) -> Vec<Vec<T>> {
        let language = (self.language)();
        let mut by_kind: HashMap<&str, Vec<T>> = HashMap::default();
        for &(kinds, meaning) in tables.iter().copied().flatten() {
            kinds
                .split_whitespace()
                .for_each(|kind| by_kind.entry(kind).or_default().push(meaning));
        }
        let meanings = |id| {
            let kind = language.node_kind_for_id(id)?;
            let quote = if language.node_kind_is_named(id) { "" } else { "'" };
            by_kind.get(&*format!("{quote}{kind}{quote}")).cloned()
        };
        (0..language.node_kind_count() as u16).map(|id| meanings(id).unwrap_or_default()).collect()
    }

    /// The kinds of node that its tables name.
    #[cfg(test)]
    pub fn named_kinds(&self) -> impl Iterator<Item = &'static str> {
        let outline = self.outline.iter().copied().flatten().map(|(kinds, _)| *kinds);
        let roles = self.roles.iter().copied().flatten().map(|(kinds, _)| *kinds);
        outline.chain(roles).chain([self.bodies]).flat_map(str::split_whitespace)
    }
}
