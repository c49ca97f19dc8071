//! What ties a declaration to its name, besides its uses.

use super::{Certainty, ExpressionRef, Resolver, Symbol, Value};
use crate::symbols::is_name_part;
use crate::symbols::rules::Typing;
use crate::syntax::facts::{Expression, ExpressionId, ScopeKind, TOP, UNKNOWN, Wanted};
use crate::text::is_among;

impl Resolver<'_> {
    /// Whether the language, or a type outside the project, surely calls `symbol` by its name.
    pub fn is_bound_outside(&self, symbol: Symbol) -> bool {
        let (rules, name, declaration) =
            (self.rules(symbol.file), self.name(symbol), self.declaration(symbol));
        let is_operator =
            !name.is_empty() && !name.contains(|letter| is_name_part(letter) || letter == '$');
        if is_operator || (name.len() > 4 && name.starts_with("__") && name.ends_with("__")) {
            return true;
        }
        if declaration.kind.is_callable()
            && is_among(name, rules.entry_points)
            && (declaration.is_static || !self.is_member(symbol))
        {
            return true;
        }
        if self.is_reserved(symbol) || self.is_in_library_namespace(symbol) {
            return true;
        }
        if self.is_in_literal(symbol) {
            return self.is_given_outside(symbol);
        }
        let is_protocol = (declaration.kind.is_callable()
            && is_among(name, rules.library.protocol))
            || (declaration.is_private && is_among(name, rules.library.private_protocol));
        // All that a block for one trait holds is the trait's.
        let is_in_trait_block = self.implementer(symbol).is_some_and(|scope| {
            matches!(self.scope(scope).kind, ScopeKind::Extension(_))
                && !self.scope(scope).bases.is_empty()
                && !rules.has_overloads
                && rules.extension_keyword.is_some()
        });
        let may_be_overridden =
            |base| !rules.has_overloads || self.overrides(symbol, base) != Certainty::No;
        self.is_member(symbol)
            && (is_protocol
                || self.completes_protocol(symbol)
                || ((declaration.is_override || is_in_trait_block)
                    && !self.namesakes_above(symbol).into_iter().any(may_be_overridden)))
    }

    /// As `begin` does beside `end`.
    fn completes_protocol(&self, member: Symbol) -> bool {
        let Some(owner) = self.owner(member) else { return false };
        let is_plain_method = |&symbol: &Symbol| {
            self.declaration(symbol).kind.is_callable() && self.parameters(symbol).len() == 0
        };
        let has = |entry: &str| match entry.strip_suffix("()") {
            Some(method) => self.own_members(owner, method).iter().any(is_plain_method),
            None => !self.own_members(owner, entry).is_empty(),
        };
        let is_it = |entry: &str| entry.trim_end_matches("()") == self.name(member);
        let mut sets = self.rules(member.file).library.protocol_sets.iter();
        sets.any(|set| set.split(' ').any(is_it) && set.split(' ').all(has))
    }

    /// Whether `symbol` declares again what the standard library has.
    pub(super) fn is_reserved(&self, symbol: Symbol) -> bool {
        // In TypeScript, a module's names are its own, and only a global interface adds to the library's.
        let is_at_top = match self.rules(symbol.file).typing {
            Typing::ByShape => {
                self.is_interface(symbol) && (self.is_global(symbol) || self.is_misread(symbol))
            }
            _ => self.home(symbol).scope == TOP && !self.is_private(symbol),
        };
        is_at_top && is_among(self.name(symbol), self.rules(symbol.file).library.reserved)
    }

    /// An extension is put there only to be seen without an import.
    fn is_in_library_namespace(&self, symbol: Symbol) -> bool {
        let (namespace, declaration) =
            (self.rules(symbol.file).library.namespace, self.declaration(symbol));
        let root = self
            .scope(self.home(symbol))
            .path
            .and_then(|path| self.text_of(symbol.file, path).split('.').next());
        !namespace.is_empty()
            && root == Some(namespace)
            && !declaration.is_private
            && declaration.extends.is_none()
    }

    /// Whether the literal of `member` is of an outside type, or is an argument or the result of an outside function.
    fn is_given_outside(&self, member: Symbol) -> bool {
        let scope = self.home(member);
        let (lineage, file) = (self.lineage(scope), scope.file);
        let mut place = self.scope(scope).bases.first().copied().unwrap_or(UNKNOWN);
        let mut is_in_outside = false;
        while let Expression::Member { of, .. } | Expression::Element(of) =
            self.facts(file).expression(place)
        {
            is_in_outside |= self.is_of_package(file, place);
            place = of;
        }
        let is_argument = match self.facts(file).expression(place) {
            Expression::Expected(argument) => {
                matches!(self.callee(ExpressionRef { file, id: argument.call }), Value::Outside(name) if self.helper(file, &name).is_none())
            }
            Expression::Awaited(result)
                if let Expression::ResultOf(function) = self.facts(file).expression(result) =>
            {
                matches!(self.value(file, function), Value::Foreign(typed) if !typed.name.module.is_empty() && !typed.is(self.rules(file).library.functions))
            }
            _ => false,
        };
        let is_tied = |base| self.overrides(member, base) == Certainty::Yes;
        !self.namesakes_above(member).into_iter().any(is_tied)
            && (is_argument
                || is_in_outside
                || lineage.foreign.iter().any(|base| {
                    !base.name.module.is_empty() || base.is(self.rules(file).library.closed)
                }))
    }

    /// Whether the expression `id` is a member of a type that an outside package declares.
    fn is_of_package(&self, file: usize, id: ExpressionId) -> bool {
        let Value::ForeignMember(member) = self.resolve(file, id, Wanted::Value) else {
            return false;
        };
        matches!(&member.of, Value::Foreign(typed) if !typed.name.module.is_empty())
    }

    /// Whether the type of `member` has a base outside the project that may have members, or one that was not found.
    pub fn has_outside_base(&self, member: Symbol) -> bool {
        let lineage = self.implementer(member).map(|scope| self.lineage(scope));
        lineage.is_some_and(|lineage| {
            lineage.has_unknown
                || lineage
                    .foreign
                    .iter()
                    .any(|base| !base.is(self.rules(member.file).library.markers))
        })
    }

    /// Whether the type `typed` has a base that is not the project's, or was not found.
    pub fn extends_outside(&self, typed: Symbol) -> bool {
        let lineage = self.inside(typed).map(|scope| self.lineage(scope));
        lineage.is_some_and(|lineage| lineage.has_unknown || !lineage.foreign.is_empty())
    }

    /// The namesakes of `member` in the bases of the type `typed`.
    pub fn in_bases(&self, typed: Symbol, member: Symbol) -> Vec<Symbol> {
        self.inside(typed)
            .map_or_else(Vec::new, |scope| self.members_above(scope, self.key(member)))
    }

    /// Whether `member` is of an interface that a type has by its methods alone.
    pub fn is_implemented_implicitly(&self, member: Symbol) -> bool {
        self.rules(member.file).typing == Typing::ByMethods && self.is_of_shape(member)
    }

    /// Whether one of two members of unrelated types could implement the other.
    pub fn can_stand_for(&self, a: Symbol, b: Symbol) -> bool {
        let (rules, [first, second]) =
            (self.rules(a.file), [a, b].map(|symbol| self.declaration(symbol)));
        let is_required = |symbol: Symbol| {
            let declaration = self.declaration(symbol);
            (declaration.is_forward && declaration.kind.is_callable())
                || self.owner_of(symbol).is_some_and(|owner| self.is_interface(owner))
        };
        let is_typed = rules.has_overloads || rules.typing == Typing::ByMethods;
        // A trait's members are its own, whatever else a type has.
        (rules.extension_keyword.is_none() || rules.has_overloads)
            && !first.is_static
            && !second.is_static
            && !self.differ_by_mark(a, b)
            && (is_required(a) || is_required(b) || rules.typing == Typing::Dynamic)
            && (!is_typed || (first.kind == second.kind && self.has_same_parameters(a, b)))
    }

    /// Whether two fields are of Go structs with the same names, so that one may be converted to the other.
    pub fn may_be_converted(&self, a: Symbol, b: Symbol) -> bool {
        let is_field = |symbol: Symbol| {
            self.rules(symbol.file).typing == Typing::ByMethods
                && self.scope(self.home(symbol)).kind == ScopeKind::Type
        };
        let names = |field: Symbol| {
            let all = self.symbols_in(field.file);
            all.filter(move |&other| self.home(other) == self.home(field))
                .map(|other| self.name(other))
        };
        is_field(a) && is_field(b) && names(a).eq(names(b))
    }

    /// Whether `member` is what the type `typed` has under its name.
    pub fn inherits_member(&self, typed: Symbol, member: Symbol) -> bool {
        self.member_of(typed, self.name(member)).into_iter().any(|own| self.is_same(own, member))
    }

    /// Whether the language forbids `own` to be named like `other`, though their scopes differ.
    pub fn share_names(&self, own: Symbol, other: Symbol) -> bool {
        let rules = self.rules(own.file);
        // A parameter may declare a field.
        let are_parameters = own.file == other.file
            && self
                .owner_of_scope(self.home(other))
                .is_some_and(|function| self.parameters(function).any(|one| one == own));
        // An import is of one Go file, and clashes with all of its package.
        let is_import = rules.exports_by_case
            && self.declaration(other).kind.is_link()
            && [own, other].iter().all(|&one| self.home(one).scope == TOP)
            && self.share_a_package(own.file, other.file);
        let is_owner = rules.reserves_type_name && self.owner_of(own) == Some(other);
        are_parameters || is_import || is_owner
    }

    /// Whether two declarations are made in one scope, or in one type or package.
    pub fn are_neighbours(&self, a: Symbol, b: Symbol) -> bool {
        self.home(a) == self.home(b) || self.is_same_home(a, b)
    }
}
