//! What a variable holds and a function returns, and how far that can be trusted.

use super::value::Found;
use super::{Resolver, Symbol, Value};
use crate::symbols::rules::Typing;
use crate::syntax::facts::{DeclarationKind, Expression};

impl Resolver<'_> {
    /// A variable or a getter gives what it holds, and anything else stays as it is.
    pub(super) fn held(&self, value: Value) -> Value {
        let found = match &value {
            Value::Declared(found) => found,
            Value::ForeignMember(member) => return self.library_member(member, None),
            _ => return value,
        };
        let holds = |symbol: &&Symbol| {
            self.declaration(**symbol).kind == DeclarationKind::Variable
                || self.declaration(**symbol).is_getter
        };
        let holders: Vec<Symbol> = found.symbols.iter().filter(holds).copied().collect();
        if holders.is_empty() {
            return value;
        }
        Value::either(holders.into_iter().map(|symbol| self.seen_through(found, symbol)))
    }

    /// What `symbol` holds or returns, for the receiver and the type arguments of `found`.
    pub(super) fn seen_through(&self, found: &Found, symbol: Symbol) -> Value {
        let (declaration, facts) = (self.declaration(symbol), self.facts(symbol.file));
        let is_this = |id| matches!(facts.expression(id), Expression::This(_));
        let gives_this = match facts.expression(declaration.value) {
            Expression::Instance(typed) => is_this(typed),
            _ => {
                is_this(declaration.value)
                    && declaration.kind.is_callable()
                    && !declaration.is_static
            }
        };
        match &found.receiver {
            Value::Instance(_) | Value::Parameter(_) | Value::Foreign(_)
                if gives_this && !self.is_local(symbol) =>
            {
                found.receiver.clone()
            }
            _ => self.content(symbol).substitute(&found.bindings),
        }
    }

    /// What `symbol` holds or returns, in terms of the type parameters around it.
    pub(super) fn content(&self, symbol: Symbol) -> Value {
        self.once(&self.memos.held, symbol, Value::Unknown, || {
            let declaration = self.declaration(symbol);
            let value = self.value(symbol.file, declaration.value);
            if !declaration.is_typed && value.is_known() && self.may_change(symbol, &value) {
                self.doubt();
            }
            // No compiler holds a later assignment to the type that was written.
            if declaration.is_typed
                && declaration.is_reassigned
                && self.is_local(symbol)
                && self.rules(symbol.file).typing == Typing::Dynamic
            {
                self.doubt();
            }
            value
        })
    }

    /// Whether `symbol` may come to give other things than `value`, as no compiler checks it. A subclass or other code
    /// may replace a member, and add to a collection.
    fn may_change(&self, symbol: Symbol, value: &Value) -> bool {
        let rules = self.rules(symbol.file);
        let is_own = |item: &Value| matches!(item, Value::Instance(_) | Value::Either(_));
        (rules.typing == Typing::Dynamic
            || !(rules.counts_arguments)(self.source.path(symbol.file)))
            && (self.is_member(symbol)
                || matches!(value, Value::Foreign(collection) if collection.arguments.iter().any(is_own)))
    }
}
