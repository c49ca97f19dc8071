//! Functions, their parameters and their results.

use tree_sitter::Node;

use super::{DONE, Expected, Read, Reader, Value};
use crate::symbols::rules::CONSTRUCTOR;
use crate::syntax::facts::{
    ByteRange, DeclarationId, DeclarationKind, Expression, ExpressionId, ScopeKind, UNKNOWN,
};

/// What is known of the function that is being read.
#[derive(Default)]
pub(super) struct Frame<'a> {
    /// A value of the function type that its place calls for.
    expected: ExpressionId,
    parameters: Vec<DeclarationId>,
    /// A value of the type that it says it returns.
    result: Option<ExpressionId>,
    returned: Vec<ExpressionId>,
    /// Names that it says are declared further out.
    outer_names: Vec<&'a str>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Parameter<'t> {
    /// Without one, it is anonymous or a pattern.
    pub name: Option<Node<'t>>,
    /// A value of its type.
    pub typed: Option<ExpressionId>,
    pub default: Option<Node<'t>>,
    pub is_optional: bool,
    pub is_variadic: bool,
}

impl<'a> Reader<'a> {
    /// Runs `read` inside the declaration `function`, and returns the function as a value.
    pub fn function(
        &mut self,
        function: DeclarationId,
        node: Node,
        read: impl FnOnce(&mut Self) -> Read,
    ) -> Read {
        let frame = Frame { expected: self.expectation(), ..Frame::default() };
        let outer = std::mem::replace(&mut self.frame, frame);
        self.inside(ScopeKind::Function, node, |reader| {
            reader.current().owner = Some(function);
            reader.edit(function).inside = Some(reader.scope);
            reader.as_type(false, read)
        });
        let Frame { parameters, result, returned, .. } = std::mem::replace(&mut self.frame, outer);
        let value = result.map_or_else(|| self.either(&returned).into(), Value::typed);
        self.edit(function).parameters = self.list(&parameters);
        self.set(function, value);
        Some(self.add(Expression::Declared(function)))
    }

    /// A function without a name, or the type of one.
    pub fn lambda(&mut self, node: Node, read: impl FnOnce(&mut Self) -> Read) -> Read {
        let function = self.declare(None, node, DeclarationKind::Function);
        self.function(function, node, read)
    }

    /// Declares the next parameter. Without a type, it holds what the function's place says.
    pub fn parameter(&mut self, whole: Node, parameter: Parameter) -> DeclarationId {
        let Parameter { name, typed, default, is_optional, is_variadic } = parameter;
        let passed = self.passed(self.frame.parameters.len());
        self.initial(typed, default);
        let id = self.declare(name, whole, DeclarationKind::Variable);
        self.set(id, typed.map_or(passed.into(), Value::typed));
        let declaration = self.edit(id);
        (declaration.is_optional, declaration.is_variadic) =
            (is_optional || default.is_some(), is_variadic);
        self.frame.parameters.push(id);
        id
    }

    /// A parameter that declares a field of its own name. Returns the field.
    pub fn field_parameter(&mut self, whole: Node, parameter: Parameter) -> Option<DeclarationId> {
        let at = self.range(parameter.name?);
        let value = Value::typed(parameter.typed.unwrap_or(UNKNOWN));
        self.parameter(whole, Parameter { name: None, ..parameter });
        self.field_of_parameter(at, at, whole, value);
        let field = *self.frame.parameters.last()?;
        self.edit(field).is_variadic = parameter.is_variadic;
        Some(field)
    }

    /// Declares the constructor whose parameters, at `node`, follow the name of their type.
    pub fn primary_constructor(
        &mut self,
        node: Node,
        read: impl FnOnce(&mut Self) -> Read,
    ) -> Read {
        let constructor = self.next_declaration();
        let value = self.special_function(CONSTRUCTOR, node, read);
        self.edit(constructor).kind = DeclarationKind::Constructor;
        value
    }

    /// For a parameter that declares a field: the field is named `at`, and the parameter, written
    /// `variable`, is another name for it.
    pub fn field_of_parameter(
        &mut self,
        at: ByteRange,
        variable: ByteRange,
        whole: Node,
        value: Value,
    ) {
        let (class, whole) = (self.current().parent, self.range(whole));
        let field = self.within(class, |reader| {
            reader.declare_at(at, at.into(), whole, DeclarationKind::Variable)
        });
        self.set(field, value);
        let link = self.declare_at(
            ByteRange::default(),
            variable.into(),
            ByteRange::default(),
            DeclarationKind::Import,
        );
        self.edit(link).value = self.add(Expression::Declared(field));
        if let Some(parameter) = self.frame.parameters.pop() {
            self.edit(field).is_optional = self.edit(parameter).is_optional;
            self.frame.parameters.push(field);
        }
    }

    /// What the function's place says that it is called with.
    pub fn passed(&mut self, position: usize) -> ExpressionId {
        let position = u8::try_from(position).unwrap_or(u8::MAX);
        self.derive(self.frame.expected, |function| Expression::ParameterOf { function, position })
    }

    /// For a language in which the place of a lambda may give it a receiver.
    pub fn take_receiver(&mut self) {
        self.current().receiver = Some(self.derive(self.frame.expected, Expression::ReceiverOf));
    }

    /// `value` is one of the type that the function says it returns.
    pub fn declare_result(&mut self, value: ExpressionId) {
        self.frame.result = Some(value);
    }

    /// Reads the type that the function says it returns, if it does.
    pub fn result_type(&mut self, node: Option<Node>) {
        self.frame.result = node.map(|node| self.typed(node)).or(self.frame.result);
    }

    /// What the function is to return.
    pub fn expected_result(&mut self) -> ExpressionId {
        self.frame.result.unwrap_or_else(|| self.derive(self.frame.expected, Expression::ResultOf))
    }

    /// Reads what the function returns.
    pub fn returns(&mut self, node: Option<Node>) -> Read {
        let result = self.expected_result();
        let expected = Expected::Like(self.derive(result, Expression::Awaited));
        let value = self.read_expecting(node, expected);
        self.frame.returned.extend(node.map(|_| value));
        DONE
    }

    /// Reads a body that is a block of the kind `block`, or else the result.
    pub fn body(&mut self, node: Option<Node>, block: &str) -> Read {
        match node {
            Some(node) if node.kind() == block => self.read_but(node, &[]),
            _ => self.returns(node),
        }
    }

    /// A `yield`, for which the function's result is not what its `return` statements say.
    pub fn yields(&mut self, node: Node) -> Read {
        self.frame.returned.push(UNKNOWN);
        self.read_but(node, &[])
    }

    pub fn declare_outer(&mut self, name: Node) {
        self.frame.outer_names.push(self.text(name));
    }

    pub fn is_outer(&self, name: Node) -> bool {
        self.frame.outer_names.contains(&self.text(name))
    }
}
