//! Ruby's blocks, which the method that takes them may run with another `self`.

use super::{ExpressionRef, Resolver, ScopeRef, Symbol, Value};
use crate::syntax::facts::{ByteRange, Expression, ExpressionId, Reference};

/// No more names than this are taken to stand between a call and its block.
const MOST_ARGUMENTS: usize = 32;

impl Resolver<'_> {
    /// Whether the name at `reference` is in a block that a method of the project runs with another `self`.
    pub(super) fn is_run_with_other_self(&self, file: usize, reference: &Reference) -> bool {
        let facts = self.facts(file);
        let Expression::Name { scope, .. } = facts.expression(reference.expression) else {
            return false;
        };
        let evaluates = |&method: &Symbol| {
            let text = self.declaration(method).whole.of(&self.file(method.file).text);
            self.rules(file)
                .evaluators
                .split(' ')
                .chain(["define_method"])
                .any(|word| text.contains(word))
        };
        let mut blocks =
            facts.outwards(scope).filter(|&scope| self.may_run_elsewhere(ScopeRef { file, scope }));
        blocks.any(|block| match self.taker_of(ScopeRef { file, scope: block }) {
            Value::Declared(found) => found
                .symbols
                .iter()
                .any(|method| self.declaration(*method).kind.is_callable() && evaluates(method)),
            _ => false,
        })
    }

    /// What is called with the block at `at`.
    fn taker_of(&self, at: ScopeRef) -> Value {
        let (facts, block) = (self.facts(at.file), self.scope(at));
        let is_block = |&id: &ExpressionId| matches!(facts.expression(id), Expression::Declared(own) if Some(own) == block.owner);
        let before = facts.references_in(ByteRange { start: 0, end: block.range.start });
        let mut calls = before
            .iter()
            .rev()
            .take(MOST_ARGUMENTS)
            .filter_map(|reference| Some(ExpressionRef { file: at.file, id: reference.call? }));
        let call = calls.find(|&call| self.call(call).arguments.last().is_some_and(is_block));
        call.map_or(Value::Unknown, |call| {
            self.apart(|| {
                if self.call(call).is_new { self.constructor(call) } else { self.callee(call) }
            })
            .value
        })
    }
}
