//! What a test of a value's type says of the code that it guards.

use tree_sitter::Node;

use super::{Read, Reader};
use crate::syntax::facts::{Expression, ExpressionId};
use crate::syntax::nodes::{children, field, first};

/// No more than this many hold at once, as each is compared with every name.
const MOST: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Narrowing<'a> {
    /// The tested expression, as it is written.
    subject: &'a str,
    /// A value of the type that it has.
    value: ExpressionId,
}

impl<'a> Reader<'a> {
    /// Until the current scope or `branch` ends, `subject` is known to be like `value`.
    pub fn narrow(&mut self, subject: Node, value: ExpressionId) {
        if self.narrowings.len() < MOST {
            self.narrowings.push(Narrowing { subject: self.text(subject), value });
        }
    }

    /// Runs `read`, and returns what it narrowed, which no longer holds.
    pub fn branch(&mut self, read: impl FnOnce(&mut Self) -> Read) -> Vec<Narrowing<'a>> {
        let before = self.narrowings.len();
        read(self);
        self.narrowings.split_off(before)
    }

    /// An `if` or its kin. What its condition says holds in the branch `then`, or if the condition
    /// `is_negated`, in all that follows that. Returns the value of whichever branch is taken.
    pub fn conditional(
        &mut self,
        node: Node,
        condition: Node,
        then: Option<Node>,
        is_negated: bool,
    ) -> Read {
        let mut values = Vec::new();
        let mut learnt = self.branch(|reader| Some(reader.read(condition)));
        self.branch(|reader| {
            reader.narrowings.extend(learnt.extract_if(.., |_| !is_negated));
            values.push(reader.pass_on(then));
            None
        });
        self.narrowings.extend(learnt);
        for part in
            children(node).into_iter().filter(|part| *part != condition && Some(*part) != then)
        {
            values.push(self.pass_on(part));
        }
        Some(self.either(&values))
    }

    /// The same, for a node with the fields `condition` and `consequence`, or else with those two first.
    pub fn if_(&mut self, node: Node) -> Read {
        let condition = field(node, "condition").or_else(|| first(node))?;
        let text = self.text(condition).trim_start_matches(['(', ' ']);
        let is_negated = text.starts_with('!')
            || text.starts_with("not ")
            || [" !is ", " is not ", " is! "].iter().any(|test| text.contains(test));
        self.conditional(
            node,
            condition,
            field(node, "consequence").or_else(|| children(node).get(1).copied()),
            is_negated,
        )
    }

    pub(super) fn narrowed(&mut self, node: Node, value: ExpressionId) -> ExpressionId {
        if self.narrowings.is_empty()
            || self.in_type
            || !matches!(
                self.expression(value),
                Expression::Name { .. } | Expression::Member { .. }
            )
        {
            return value;
        }
        let text = self.text(node);
        match self.narrowings.iter().rfind(|narrowing| narrowing.subject == text) {
            Some(&Narrowing { value: to, .. }) => self.add(Expression::Narrowed { value, to }),
            None => value,
        }
    }
}
