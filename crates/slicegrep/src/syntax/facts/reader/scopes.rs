//! Opens scopes, and reads inside them.

use tree_sitter::Node;

use super::Reader;
use crate::syntax::facts::{ByteRange, Facts, Scope, ScopeId, ScopeKind};

impl<'a> Reader<'a> {
    /// Makes a new scope the current one.
    pub fn open(&mut self, kind: ScopeKind, range: ByteRange) -> ScopeId {
        let (parent, bases, wildcards) = (self.scope, Vec::new(), Vec::new());
        self.scope = self.facts.scopes.len() as ScopeId;
        self.facts.scopes.push(Scope {
            kind,
            parent,
            range,
            owner: None,
            path: None,
            bases,
            wildcards,
            private_wildcards: Vec::new(),
            receiver: None,
            is_static: false,
        });
        self.scope
    }

    /// Runs `read` in a new scope, which covers `node`.
    pub fn inside<T>(
        &mut self,
        kind: ScopeKind,
        node: Node,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.within(self.scope, |reader| {
            reader.open(kind, reader.range(node));
            read(reader)
        })
    }

    /// Runs `read` in `scope`. What it narrows ends with it.
    pub fn within<T>(&mut self, scope: ScopeId, read: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, narrowings) =
            (std::mem::replace(&mut self.scope, scope), self.narrowings.len());
        let found = read(self);
        self.scope = outer;
        self.narrowings.truncate(narrowings);
        found
    }

    pub fn current(&mut self) -> &mut Scope {
        &mut self.facts.scopes[self.scope as usize]
    }

    /// The innermost scope that is `wanted`.
    pub fn nearest(&self, wanted: impl Fn(&Scope) -> bool) -> Option<ScopeId> {
        self.facts.outwards(self.scope).find(|&scope| wanted(self.facts.scope(scope)))
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }
}
