//! What an expression stands for, and what type its value has.

use super::value::{Bindings, Foreign, ForeignMember, Found, Instance, Values};
use super::{ExpressionRef, MOST_TWINS, OutsideName, Resolver, ScopeRef, Sought, Symbol, Value};
use crate::symbols::rules::Typing;
use crate::syntax::facts::{
    DeclarationKind, Expression, ExpressionId, List, ScopeKind, UNKNOWN, Wanted,
};
use crate::text::is_among;

impl<'a> Resolver<'a> {
    /// A name gives its declaration, past any imports.
    pub(super) fn resolve(&self, file: usize, id: ExpressionId, wanted: Wanted) -> Value {
        if id == UNKNOWN {
            return Value::Unknown;
        }
        let key = (ExpressionRef { file, id }, wanted);
        self.once(&self.memos.resolved, key, Value::Unknown, || self.evaluate(file, id, wanted))
    }

    /// As `resolve`, but a variable gives what it holds.
    pub(super) fn value(&self, file: usize, id: ExpressionId) -> Value {
        self.held(self.resolve(file, id, Wanted::Value))
    }

    pub(super) fn values(&self, file: usize, list: List) -> impl Iterator<Item = Value> {
        self.facts(file).list(list).iter().map(move |&id| self.value(file, id))
    }

    fn evaluate(&self, file: usize, id: ExpressionId, wanted: Wanted) -> Value {
        let scope_ref = |scope| ScopeRef { file, scope };
        let sought = |name| Sought { name: self.text_of(file, name), wanted, from: file };
        match self.facts(file).expression(id) {
            Expression::Unknown => Value::Unknown,
            Expression::Null => Value::Null,
            Expression::Builtin { name, arguments } => {
                let name = OutsideName {
                    module: String::new(),
                    path: self.text_of(file, name).to_owned(),
                };
                self.foreign(file, name, self.values(file, arguments).collect())
            }
            Expression::Name { name, scope, offset } => {
                self.look_up(scope_ref(scope), sought(name), offset)
            }
            Expression::Member { of, name } | Expression::Scoped { of, name }
                if let Some(own) = self.type_of_own_extension(of, sought(name)) =>
            {
                own
            }
            Expression::Member { of, name } => self.member(&self.value(file, of), sought(name)),
            Expression::Scoped { of, .. } if self.is_pointer(file, of) => Value::Unknown,
            Expression::Scoped { of, name } => {
                self.scoped(&self.held(self.resolve(file, of, Wanted::Type)), sought(name))
            }
            Expression::Key { of, variable, is_label } => {
                self.key_or_variable(file, &self.value(file, of), variable, is_label)
            }
            Expression::Qualifier { variable, member } => {
                self.qualifier(file, variable, Sought { wanted: Wanted::Any, ..sought(member) })
            }
            Expression::Pattern(name) => self.type_or_constant(file, name),
            Expression::Nullable(typed) => self.nullable(self.resolve(file, typed, wanted)),
            Expression::Held(variable) => self.value(file, variable),
            Expression::Declared(index) => self.follow(vec![Symbol { file, index }], wanted),
            Expression::This(scope) => self.this(scope_ref(scope)),
            Expression::OwnType(scope) => self.type_of(&self.this(scope_ref(scope))),
            Expression::Super(scope) => self.superclass(scope_ref(scope)),
            Expression::Inside(scope) if self.scope(scope_ref(scope)).kind == ScopeKind::Module => {
                Value::Module(scope_ref(scope))
            }
            Expression::Inside(scope) => Value::Instance(self.own_instance(scope_ref(scope))),
            Expression::Module(import) => self.module(file, self.text_of(file, import), wanted),
            Expression::Default(module) => {
                self.default_export(self.resolve(file, module, Wanted::Any), wanted)
            }
            Expression::Package(path) => Value::Package(self.text_of(file, path).into()),
            Expression::Fixture(name) => self.fixture(file, self.text_of(file, name)),
            Expression::Instance(typed) => self.value_of_type(file, typed),
            Expression::Concrete(typed) => self.concrete(file, typed),
            Expression::Generic { base, arguments } => self.apply(
                file,
                self.resolve(file, base, wanted),
                self.values(file, arguments).collect(),
                wanted,
            ),
            Expression::Call { .. } => self.result(ExpressionRef { file, id }),
            Expression::Named { value, .. } => self.value(file, value),
            Expression::Keyword { call, name } => {
                self.keyword(ExpressionRef { file, id: call }, sought(name))
            }
            composed @ (Expression::Tuple(_)
            | Expression::Either(_)
            | Expression::FirstKnown(_)
            | Expression::Parent(_)
            | Expression::Both(_)
            | Expression::Arithmetic(_)
            | Expression::Narrowed { .. }
            | Expression::Nth { .. }
            | Expression::Element(_)
            | Expression::Indexed(_)
            | Expression::Pointee(_)
            | Expression::Awaited(_)
            | Expression::Entered(_)
            | Expression::Expected(_)
            | Expression::ParameterOf { .. }
            | Expression::ResultOf(_)
            | Expression::ReceiverOf(_)) => self.evaluate_composed(file, composed),
        }
    }

    fn value_of_type(&self, file: usize, typed: ExpressionId) -> Value {
        match self.resolve(file, typed, Wanted::Type) {
            // As in TypeScript's `typeof kiln`.
            module @ Value::Module(_)
                if matches!(self.facts(file).expression(typed), Expression::Held(_)) =>
            {
                module
            }
            other => self.instance_of(file, other),
        }
    }

    /// A value of exactly the type `typed`, and of no subtype.
    fn concrete(&self, file: usize, typed: ExpressionId) -> Value {
        match self.instance_of(file, self.resolve(file, typed, Wanted::Type)) {
            Value::Foreign(foreign) => {
                Value::Foreign(Foreign { is_concrete: true, ..Foreign::clone(&foreign) }.into())
            }
            other => other,
        }
    }

    /// Whether the type `typed` is one such as `Box<Kiln>`. It is taken for what it holds, but has other static members.
    fn is_pointer(&self, file: usize, typed: ExpressionId) -> bool {
        let is_alias_of_one = |&symbol: &Symbol| {
            let declaration = self.declaration(symbol);
            declaration.kind == DeclarationKind::TypeAlias
                && self.is_pointer(symbol.file, declaration.value)
        };
        self.deeper(false, || match self.facts(file).expression(typed) {
            Expression::Instance(inner) => self.is_pointer(file, inner),
            Expression::Generic { base, .. } => {
                matches!(self.resolve(file, base, Wanted::Type), Value::Outside(name) if is_among(name.name(), self.rules(file).library.pointers))
                    || self.is_pointer(file, base)
            }
            _ => matches!(self.resolve(file, typed, Wanted::Type), Value::Declared(found) if found.symbols.iter().any(is_alias_of_one)),
        })
    }

    /// `Kiln::heat` is the method, where a field has the same name.
    fn scoped(&self, of: &Value, sought: Sought<'a>) -> Value {
        let is_field = |&symbol: &Symbol| {
            self.declaration(symbol).kind == DeclarationKind::Variable
                && self.is_member(symbol)
                && !self.declaration(symbol).is_static
        };
        match self.member(of, sought) {
            // In PHP, a string may be the name of a class.
            Value::ForeignMember(_)
                if self.rules(sought.from).typing == Typing::Dynamic
                    && matches!(of, Value::Foreign(held) if held.is("string")) =>
            {
                Value::Unknown
            }
            Value::Declared(found) if found.symbols.iter().all(is_field) => {
                match self.member(of, Sought { wanted: Wanted::Function, ..sought }) {
                    method @ Value::Declared(_) => method,
                    _ => Value::Declared(found),
                }
            }
            other => other,
        }
    }

    /// The expressions that put values together or take them apart, and look up no name.
    fn evaluate_composed(&self, file: usize, expression: Expression) -> Value {
        match expression {
            Expression::Tuple(parts) => Value::Tuple(self.values(file, parts).collect()),
            Expression::Either(parts) => Value::either(self.values(file, parts)),
            Expression::FirstKnown(parts) => {
                self.values(file, parts).find(Value::is_known).unwrap_or_default()
            }
            Expression::Parent(module) => {
                self.parent_module(&self.resolve(file, module, Wanted::Type))
            }
            Expression::Both(parts) => Value::Both(self.values(file, parts).collect()),
            Expression::Arithmetic(parts) => {
                self.arithmetic(file, self.values(file, parts).collect())
            }
            Expression::Narrowed { value, to } => {
                self.narrowed(self.value(file, value), self.value(file, to))
            }
            Expression::Nth { of, position } => {
                self.each(file, of, |value| self.nth(value, usize::from(position)))
            }
            Expression::Element(of) => self.each(file, of, |value| self.element(file, value)),
            Expression::Indexed(of) => self.each(file, of, |value| self.indexed(file, value)),
            Expression::Pointee(of) => self.each(file, of, |value| self.pointee(file, value)),
            Expression::Awaited(of) => self.each(file, of, |value| self.awaited(file, value)),
            Expression::Entered(of) => self.each(file, of, |value| self.entered(file, value)),
            Expression::Expected(argument) => self.expected(
                ExpressionRef { file, id: argument.call },
                usize::from(argument.position),
            ),
            Expression::ParameterOf { function, position } => {
                self.of_function(file, function, |signature| {
                    signature.parameters.at(usize::from(position))
                })
            }
            Expression::ResultOf(function) => {
                self.of_function(file, function, |signature| signature.result)
            }
            Expression::ReceiverOf(function) => {
                self.of_function(file, function, |signature| signature.receiver)
            }
            _ => Value::Unknown,
        }
    }

    fn qualifier(&self, file: usize, variable: ExpressionId, member: Sought<'a>) -> Value {
        let named = self.resolve(file, variable, Wanted::Value);
        let Value::Declared(found) = &named else { return named };
        let name = self.key(found.symbols[0]);
        if !name.starts_with(char::is_uppercase) {
            return named;
        }
        let held = self.apart(|| self.held(named.clone())).value;
        let is_static = |member: Value| matches!(member, Value::Declared(found) if found.symbols.iter().all(|&symbol| self.declaration(symbol).is_static || self.declaration(symbol).kind.is_type()));
        match self.type_of(&held) {
            Value::Declared(typed)
                if self.key(typed.symbols[0]) == name && is_static(self.member(&held, member)) =>
            {
                Value::Declared(typed)
            }
            _ => named,
        }
    }

    fn type_or_constant(&self, file: usize, name: ExpressionId) -> Value {
        let is_of_instance = |symbol: Symbol| {
            let declaration = self.declaration(symbol);
            self.is_member(symbol) && !declaration.is_static && !declaration.kind.is_type()
        };
        match self.resolve(file, name, Wanted::Any) {
            Value::Declared(found) if is_of_instance(found.symbols[0]) => {
                self.resolve(file, name, Wanted::Type)
            }
            other => other,
        }
    }

    /// The wrapper of a struct is taken for the struct, unless that too has a `Value`.
    fn nullable(&self, typed: Value) -> Value {
        let has_own = |&symbol: &Symbol| {
            self.declaration(symbol).is_struct
                && self
                    .inside(symbol)
                    .is_some_and(|inside| !self.own_members(inside, "Value").is_empty())
        };
        match &typed {
            Value::Declared(found) if found.symbols.iter().any(has_own) => Value::Unknown,
            _ => typed,
        }
    }

    /// What `take` gives for whichever of its alternatives the expression `of` is.
    fn each(&self, file: usize, of: ExpressionId, take: impl Fn(&Value) -> Value) -> Value {
        Value::either(self.value(file, of).alternatives().iter().map(take))
    }

    fn narrowed(&self, value: Value, to: Value) -> Value {
        // The reader does not know exactly how far a test holds.
        self.doubt();
        match (&value, &to) {
            (Value::Instance(wide), Value::Instance(narrow))
                if self.inherits(narrow.scope, wide.scope) =>
            {
                to
            }
            (Value::Either(_) | Value::Unknown | Value::Null, _) => to,
            _ => Value::Both([value, to].into_iter().collect()),
        }
    }

    /// A value of the type `typed`, as the file `file` names it.
    pub(super) fn instance_of(&self, file: usize, typed: Value) -> Value {
        match &typed {
            Value::Declared(found) => self.deeper(Value::Unknown, || self.instance_of_any(found)),
            Value::Outside(name) => self.foreign(file, OutsideName::clone(name), Values::default()),
            Value::Package(path) => self.instance_of(file, self.outside_package(file, path)),
            Value::ForeignMember(member) => self.library_member(member, None),
            Value::Module(_) => Value::Unknown,
            _ => typed,
        }
    }

    /// Twins for two platforms may be aliases of different types.
    fn instance_of_any(&self, found: &Found) -> Value {
        // C gives a struct's own name to an alias.
        let is_alias = |&symbol: &Symbol| {
            let declaration = self.declaration(symbol);
            declaration.kind == DeclarationKind::TypeAlias
                && !["", self.key(symbol)].contains(&self.spelling(symbol.file, declaration.value))
        };
        let mut symbols: Vec<Symbol> =
            found.symbols.iter().copied().filter(is_alias).take(MOST_TWINS + 1).collect();
        if symbols.len() > MOST_TWINS {
            return Value::Unknown;
        }
        symbols.extend(self.definitions(&found.symbols));
        symbols.dedup();
        Value::either(symbols.into_iter().map(|symbol| self.instance_of_symbol(found, symbol)))
    }

    fn instance_of_symbol(&self, found: &Found, symbol: Symbol) -> Value {
        match self.declaration(symbol).kind {
            DeclarationKind::Type => self
                .inside(symbol)
                .map_or(Value::Unknown, |scope| Value::Instance(self.own_instance(scope))),
            DeclarationKind::TypeAlias => self.seen_through(found, symbol),
            DeclarationKind::TypeParameter => Value::Parameter(symbol),
            // A variable may hold a type, or a function that is written as one.
            DeclarationKind::Variable => match self.content(symbol) {
                typed @ (Value::Declared(_) | Value::Outside(_)) => {
                    self.instance_of(symbol.file, typed)
                }
                _ => Value::Unknown,
            },
            _ if self.name(symbol).is_empty() => {
                Found { symbols: vec![symbol], ..found.clone() }.into()
            }
            _ => Value::Unknown,
        }
    }

    fn foreign(&self, file: usize, name: OutsideName, arguments: Values) -> Value {
        let library = &self.rules(file).library;
        match name.name() {
            // As the `Ref<K, V>` of a concurrent map, which is not the library's.
            plain
                if is_among(plain, library.pointers)
                    && arguments.len() > 1
                    && self.rules(file).typing == Typing::Nominal =>
            {
                Value::Unknown
            }
            plain if is_among(plain, library.pointers) && !arguments.is_empty() => arguments.at(0),
            plain if is_among(plain, library.any) => Value::Unknown,
            _ => {
                Value::Foreign(Foreign { name: name.into(), arguments, is_concrete: false }.into())
            }
        }
    }

    /// The type or function `base` with its type arguments.
    fn apply(&self, file: usize, base: Value, arguments: Values, wanted: Wanted) -> Value {
        match &base {
            Value::Declared(found) => {
                let bind =
                    |&symbol: &Symbol| self.type_parameters(symbol).zip(arguments.iter().cloned());
                let bindings: Bindings = found.symbols.iter().flat_map(bind).collect();
                if found.symbols.iter().all(|&symbol| self.declaration(symbol).kind.is_type()) {
                    return self.instance_of(file, base.clone()).substitute(&bindings);
                }
                Found { bindings: bindings.and(&found.bindings), ..Found::clone(found) }.into()
            }
            Value::ForeignMember(member) => Value::ForeignMember(
                ForeignMember {
                    of: member.of.clone(),
                    name: member.name.clone(),
                    type_arguments: arguments,
                    from: file,
                }
                .into(),
            ),
            Value::Outside(name)
                if wanted == Wanted::Function && self.helper(file, name).is_some() =>
            {
                let (of, name) = (base.clone(), name.name().to_owned());
                Value::ForeignMember(
                    ForeignMember { of, name, type_arguments: arguments, from: file }.into(),
                )
            }
            Value::Outside(name) => self.foreign(file, OutsideName::clone(name), arguments),
            Value::Package(path) => {
                self.apply(file, self.outside_package(file, path), arguments, wanted)
            }
            _ => base,
        }
    }

    pub(super) fn type_parameters(
        &self,
        symbol: Symbol,
    ) -> impl ExactSizeIterator<Item = Symbol> + Clone {
        self.symbols(symbol.file, self.declaration(symbol).type_parameters)
    }

    /// A value of the type or literal at `scope`, whose type parameters stand for themselves.
    pub(super) fn own_instance(&self, scope: ScopeRef) -> Instance {
        let owners = self
            .facts(scope.file)
            .outwards(scope.scope)
            .filter_map(|around| self.facts(scope.file).scope(around).owner);
        // A type without a name has the parameters of what it stands in.
        let owners = owners.take(if self.scope(scope).owner.is_some() { 1 } else { 3 });
        let parameters =
            owners.flat_map(|index| self.type_parameters(Symbol { file: scope.file, index }));
        Instance {
            scope,
            bindings: parameters
                .map(|parameter| (parameter, Value::Parameter(parameter)))
                .collect(),
        }
    }

    /// The value of `this` or `self` at `at`.
    pub(super) fn this(&self, at: ScopeRef) -> Value {
        let facts = self.facts(at.file);
        for scope in facts.outwards(at.scope) {
            let receiver =
                facts.scope(scope).receiver.map(|receiver| self.value(at.file, receiver));
            match (facts.scope(scope).kind, receiver) {
                (_, Some(Value::Unknown)) => self.doubt(),
                (_, Some(receiver)) if receiver != Value::Null => return receiver,
                (ScopeKind::Extension(extended), _) => return self.value(at.file, extended),
                (kind, _) if kind.has_members() => {
                    return Value::Instance(self.own_instance(ScopeRef { scope, ..at }));
                }
                _ => {}
            }
        }
        Value::Unknown
    }

    /// The type of which `value` is an instance.
    pub(super) fn type_of(&self, value: &Value) -> Value {
        match value {
            Value::Instance(instance) => self
                .owner_of_scope(instance.scope)
                .map_or(Value::Unknown, |symbol| Value::declared(vec![symbol])),
            _ => Value::Unknown,
        }
    }

    fn superclass(&self, at: ScopeRef) -> Value {
        let Value::Instance(this) = self.this(at) else { return Value::Unknown };
        match &self.bases(this.scope)[..] {
            [] => Value::Unknown,
            [only] => only.clone(),
            several => Value::Both(several.iter().cloned().collect()),
        }
    }
}
