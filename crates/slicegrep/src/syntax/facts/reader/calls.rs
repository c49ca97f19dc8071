//! Calls, and the operators whose results tell overloads apart.

use tree_sitter::Node;

use super::{Expected, Read, Reader};
use crate::syntax::facts::{Argument, Expression, ExpressionId, List, UNKNOWN, UseKind, Wanted};
use crate::syntax::nodes::{field, last};
use crate::text::is_among;

/// An argument as it is written.
#[derive(Clone, Copy)]
pub(crate) struct Given<'t> {
    pub name: Option<Node<'t>>,
    pub value: Node<'t>,
    pub is_spread: bool,
}

impl<'t> From<Node<'t>> for Given<'t> {
    fn from(value: Node<'t>) -> Given<'t> {
        Given { name: None, value, is_spread: false }
    }
}

impl Reader<'_> {
    /// A call of what was just read as `callee`.
    pub fn call<'t>(
        &mut self,
        callee: ExpressionId,
        arguments: impl IntoIterator<Item = impl Into<Given<'t>>>,
    ) -> ExpressionId {
        self.invoke(callee, arguments.into_iter().map(Into::into).collect(), false)
    }

    /// The same, where the callee can only be a type.
    pub fn construct<'t>(
        &mut self,
        typed: ExpressionId,
        arguments: impl IntoIterator<Item = impl Into<Given<'t>>>,
    ) -> ExpressionId {
        self.invoke(typed, arguments.into_iter().map(Into::into).collect(), true)
    }

    /// A constructor that is handed on as a value, and so may be any of those of `typed`.
    pub fn construct_with_any(&mut self, typed: ExpressionId) {
        let call = self.invoke(typed, Vec::new(), true);
        self.facts.expressions[call as usize] = Expression::Call {
            callee: typed,
            arguments: List::default(),
            is_new: true,
            is_spread: true,
        };
    }

    /// A call of a constructor by a keyword at `word`, such as `super`. `typed` is what that stands for.
    pub fn construct_by<'t>(
        &mut self,
        word: Node,
        typed: Expression,
        arguments: impl IntoIterator<Item = impl Into<Given<'t>>>,
    ) -> ExpressionId {
        let typed = self.refer(self.range(word), typed);
        self.construct(typed, arguments)
    }

    fn invoke(&mut self, callee: ExpressionId, given: Vec<Given>, is_new: bool) -> ExpressionId {
        let is_spread = given.iter().any(|argument| argument.is_spread);
        // The arguments refer to the call, for what it expects of them.
        let call =
            self.add(Expression::Call { callee, arguments: List::default(), is_new, is_spread });
        // In `(value as Handler)(…)` the type is not what is called.
        let is_cast = !is_new && matches!(self.expression(callee), Expression::Instance(_));
        if let Some(reference) = self.reference(callee).filter(|_| !is_cast) {
            let wanted = if is_new { Wanted::Type } else { Wanted::Function };
            (reference.kind, reference.wanted, reference.call) =
                (UseKind::Call, wanted, Some(call));
        }
        let read = |(position, argument)| {
            self.as_type(false, |reader| reader.argument(call, position, argument))
        };
        let values: Vec<ExpressionId> = given.into_iter().enumerate().map(read).collect();
        let arguments = self.list(&values);
        self.facts.expressions[call as usize] =
            Expression::Call { callee, arguments, is_new, is_spread };
        call
    }

    fn argument(&mut self, call: ExpressionId, position: usize, argument: Given) -> ExpressionId {
        let position = u8::try_from(position).unwrap_or(u8::MAX);
        let Some(at) = argument.name.map(|name| self.range(name)) else {
            return self
                .read_expecting(argument.value, Expected::Argument(Argument { call, position }));
        };
        let parameter = self.refer(at, Expression::Keyword { call, name: at.into() });
        self.mark(parameter, UseKind::Write, Wanted::Value);
        let value = self.read_expecting(argument.value, Expected::Like(parameter));
        self.add(Expression::Named { parameter, value })
    }

    /// A node with the fields `left`, `operator` and `right`. `boolean` names that type.
    pub fn binary(&mut self, node: Node, boolean: &str) -> Read {
        let (left, right) = (field(node, "left")?, field(node, "right")?);
        let operator = field(node, "operator").map_or("", |operator| self.text(operator));
        if is_among(operator, "?? ?:") {
            let left = self.pass_on(left);
            let parts = [left, self.read_expecting(right, Expected::Like(left))];
            return Some(self.either(&parts));
        }
        let first = self.read(left);
        let parts = [first, self.read_expecting(right, Expected::Like(first))];
        // A grammar may take the call `make<T>(size)` for two comparisons.
        let is_misread =
            operator == ">" && field(left, "operator").is_some_and(|inner| self.text(inner) == "<");
        Some(match is_among(operator, "== != === !== < > <= >= && ||") {
            true if is_misread => UNKNOWN,
            true => self.builtin(boolean, &[]),
            // The count of a shift does not widen it.
            false if operator.starts_with(['<', '>']) => {
                self.combine(Expression::Arithmetic, &[first; 2])
            }
            false => self.combine(Expression::Arithmetic, &parts),
        })
    }

    /// A cast, with its type in the field `typed`.
    pub fn cast(&mut self, node: Node, typed: Option<Node>) -> Read {
        let value = self.typed(typed?);
        for part in
            crate::syntax::nodes::children(node).into_iter().filter(|part| Some(*part) != typed)
        {
            self.read_expecting(part, Expected::Like(value));
        }
        Some(value)
    }

    /// Reads `node`, and returns what a loop over it yields.
    pub fn element_of(&mut self, node: Node) -> ExpressionId {
        let all = self.read(node);
        self.derive(all, Expression::Element)
    }

    /// `collection[index]`
    pub fn subscript(&mut self, node: Node) -> Read {
        let collection = self.as_type(false, |reader| reader.read_first(node));
        // A range takes a part of the collection. C# has it in a list of arguments.
        let mut index = std::iter::successors(last(node), |&inner| last(inner)).take(3);
        let is_slice = index.any(|part| is_among(part.kind(), "range range_expression slice"));
        Some(if is_slice { UNKNOWN } else { self.derive(collection, Expression::Indexed) })
    }

    /// A literal of the built-in collection `name`. Its first items say what it holds.
    pub fn collection(&mut self, name: &str, items: Vec<Node>) -> Read {
        const TELLING: usize = 8;
        let whole = self.expectation();
        let expected = Expected::Like(self.derive(whole, Expression::Element));
        let values: Vec<ExpressionId> =
            items.into_iter().map(|item| self.read_expecting(item, expected)).collect();
        let held = if values.len() > TELLING { &[][..] } else { &values };
        let element = self.either(held);
        Some(self.builtin(name, &[element]))
    }
}
