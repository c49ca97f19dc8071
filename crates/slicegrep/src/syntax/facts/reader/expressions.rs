//! Builds the expressions that say what a value is made from.

use tree_sitter::Node;

use super::{Expected, MOST_ALTERNATIVES, Reader};
use crate::syntax::facts::{Expression, ExpressionId, List, UNKNOWN};

impl<'a> Reader<'a> {
    pub fn add(&mut self, expression: Expression) -> ExpressionId {
        self.facts.expressions.push(expression);
        self.facts.expressions.len() as ExpressionId - 1
    }

    /// What `make` makes of `of`, unless that is unknown.
    pub fn derive(
        &mut self,
        of: ExpressionId,
        make: impl FnOnce(ExpressionId) -> Expression,
    ) -> ExpressionId {
        if of == UNKNOWN { UNKNOWN } else { self.add(make(of)) }
    }

    pub fn expression(&self, expression: ExpressionId) -> Expression {
        self.facts.expression(expression)
    }

    pub fn list(&mut self, items: &[u32]) -> List {
        let start = self.facts.items.len() as u32;
        self.facts.items.extend(items);
        List { start, length: items.len() as u32 }
    }

    /// One of the expressions that hold a list.
    pub fn combine(
        &mut self,
        make: fn(List) -> Expression,
        parts: &[ExpressionId],
    ) -> ExpressionId {
        let list = self.list(parts);
        self.add(make(list))
    }

    pub fn either(&mut self, parts: &[ExpressionId]) -> ExpressionId {
        match *parts {
            [only] => only,
            _ if parts.is_empty()
                || parts.len() > MOST_ALTERNATIVES
                || parts.contains(&UNKNOWN) =>
            {
                UNKNOWN
            }
            _ => self.combine(Expression::Either, parts),
        }
    }

    pub fn both(&mut self, parts: &[ExpressionId]) -> ExpressionId {
        match *parts {
            [] => UNKNOWN,
            [only] => only,
            _ => self.combine(Expression::Both, parts),
        }
    }

    pub fn builtin(&mut self, name: &str, arguments: &[ExpressionId]) -> ExpressionId {
        let (name, arguments) = (self.make_name(name), self.list(arguments));
        self.add(Expression::Builtin { name, arguments })
    }

    /// `base` with the types at `arguments`.
    pub fn generic(&mut self, base: ExpressionId, arguments: Vec<Node>) -> ExpressionId {
        let arguments = self.typed_each(arguments);
        let arguments = self.list(&arguments);
        self.derive(base, |base| Expression::Generic { base, arguments })
    }

    pub fn nth(&mut self, of: ExpressionId, position: usize) -> ExpressionId {
        let Ok(position) = u8::try_from(position) else { return UNKNOWN };
        self.derive(of, |of| Expression::Nth { of, position })
    }

    /// The value that the place of the current node calls for.
    pub fn expectation(&mut self) -> ExpressionId {
        match self.expected {
            Expected::Nothing => UNKNOWN,
            Expected::Like(value) => value,
            Expected::Argument(argument) => self.add(Expression::Expected(argument)),
        }
    }
}
