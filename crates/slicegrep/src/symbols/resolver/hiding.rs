//! Which members of a type hide the names around it, where a member needs no receiver.

use super::{Resolver, ScopeRef, Sought, Symbol, Value};
use crate::symbols::rules::BareMembers;
use crate::syntax::facts::{
    DeclarationKind, Expression, ExpressionId, Reference, ScopeKind, Wanted,
};
use crate::text::{for_each_subword, is_among};

impl Resolver<'_> {
    /// Whether a compiler gives the type of `of` a member `name` that the source does not show.
    pub(super) fn is_generated(&self, of: &Value, name: &str) -> bool {
        let Value::Instance(instance) = of else { return false };
        let is_unwritten = |symbol| {
            let declaration = self.declaration(symbol);
            declaration.kind == DeclarationKind::Unclassified && declaration.at.bytes().is_empty()
        };
        let own = self.declared(instance.scope, name);
        own.iter().next().is_some() && own.iter().all(is_unwritten)
    }

    /// Whether it takes an instance of the type at `at` to use `member`, and that type is not its own instance.
    pub(super) fn needs_instance(&self, member: Symbol, at: ScopeRef) -> bool {
        let declaration = self.declaration(member);
        let is_object =
            self.owner_of_scope(at).is_none_or(|owner| self.declaration(owner).is_singleton);
        !is_object
            && self.is_member(member)
            && !declaration.is_static
            && !declaration.kind.is_type()
    }

    /// Whether `member` is of a base of the type at `at`, and hides no name further out.
    pub(super) fn gives_way(&self, member: Symbol, at: ScopeRef) -> bool {
        let (declaration, rules) = (self.declaration(member), self.rules(at.file));
        let is_of_interface_alone = declaration.is_static
            && declaration.kind.is_callable()
            && self.scope(self.home(member)).kind == ScopeKind::Interface;
        (rules.inherits_last || declaration.is_private || is_of_interface_alone)
            && self.is_inherited(member, at)
    }

    fn is_inherited(&self, member: Symbol, at: ScopeRef) -> bool {
        let (Some(owner), Value::Instance(this)) = (self.owner(member), self.this(at)) else {
            return false;
        };
        !self.is_same_type(owner, this.scope)
    }

    /// Whether `reference`, which was followed to `found`, may rather mean a member of an outside receiver on the way, as
    /// in `view.apply { text }`. Outside types are taken to share only names of one word with the project, and their accessors.
    pub(super) fn may_be_hidden_outside(
        &self,
        file: usize,
        reference: &Reference,
        found: Symbol,
    ) -> bool {
        let Expression::Name { name, scope, offset } =
            self.facts(file).expression(reference.expression)
        else {
            return false;
        };
        let (rules, name) = (self.rules(file), self.text_of(file, name));
        let mut words = 0;
        for_each_subword(name, |word| {
            words += usize::from(!word.is_empty() && !is_among(word, "get set is Get Set Is"));
        });
        // In Ruby, what a script defines at its top comes behind any base.
        let may_be_shared =
            if rules.runs_class_bodies { !self.is_member(found) } else { words < 2 };
        rules.bare_members == BareMembers::Everywhere
            && may_be_shared
            && name.contains(char::is_lowercase)
            && !name.starts_with('_')
            && !self.is_local(found)
            && matches!(
                self.declaration(found).kind,
                DeclarationKind::Function | DeclarationKind::Variable
            )
            && self.passes_open_receiver(
                ScopeRef { file, scope },
                Sought { name, wanted: reference.wanted, from: file },
                offset,
            )
    }

    /// What the name `id` would mean without the inherited `member` that it was followed to. Whether that can be seen
    /// depends on packages, modifiers and templates, which are not all read.
    pub(super) fn behind_inherited(
        &self,
        file: usize,
        id: ExpressionId,
        member: Symbol,
        wanted: Wanted,
    ) -> Value {
        let facts = self.facts(file);
        let Expression::Name { name, scope, offset } = facts.expression(id) else {
            return Value::Unknown;
        };
        let heir = facts
            .outwards(scope)
            .map(|scope| ScopeRef { file, scope })
            .filter(|&at| self.scope(at).kind.has_members())
            .take_while(|&at| self.is_inherited(member, at))
            .find(|&at| self.owner(member).is_some_and(|owner| self.inherits(at, owner)));
        heir.map_or(Value::Unknown, |heir| {
            let sought = Sought { name: self.text_of(file, name), wanted, from: file };
            let around = ScopeRef { file, scope: self.scope(heir).parent };
            self.apart(|| self.look_up(around, sought, offset)).value
        })
    }
}
