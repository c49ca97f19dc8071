//! Calls: what they call, what they give, and what they expect of their arguments.

use super::value::{Bindings, Found, Instance, Values};
use super::{ExpressionRef, MOST_TWINS, Resolver, ScopeRef, Sought, Symbol, Value};
use crate::symbols::rules::{CALL, Gives, Typing};
use crate::syntax::facts::{DeclarationKind, Expression, ExpressionId, ScopeKind, TOP, Wanted};

/// What is known of a function that is only a value.
#[derive(Default)]
pub(super) struct Signature {
    pub parameters: Values,
    pub result: Value,
    /// Null if it has none.
    pub receiver: Value,
}

/// The parts of a call.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub file: usize,
    pub callee: ExpressionId,
    pub arguments: &'a [ExpressionId],
    pub is_new: bool,
    pub is_spread: bool,
}

/// The built-in types of what the standard library calls back, with and without a receiver.
pub(super) const CALLBACK: &str = "<callback>";
pub(super) const CALLBACK_ON_THIS: &str = "<callback on this>";

impl<'a> Resolver<'a> {
    pub(super) fn call(&self, at: ExpressionRef) -> Call<'a> {
        let Expression::Call { callee, arguments, is_new, is_spread } =
            self.facts(at.file).expression(at.id)
        else {
            unreachable!("the reader gives these ids only to calls");
        };
        Call {
            file: at.file,
            callee,
            arguments: self.facts(at.file).list(arguments),
            is_new,
            is_spread,
        }
    }

    /// What the callee's name means, with the overloads that take as many arguments.
    pub(super) fn candidates(&self, at: ExpressionRef) -> Value {
        self.once(&self.memos.candidates, at, Value::Unknown, || {
            let call = self.call(at);
            let callee = match call.is_new {
                true => self.after_new(call),
                false => self.resolve(at.file, call.callee, Wanted::Function),
            };
            let Value::Declared(found) = &callee else { return callee };
            // A property that cannot be called hides no method of its name, such as an extension.
            let is_only_held = |&symbol: &Symbol| {
                self.rules(call.file).has_overloads
                    && self.is_member(symbol)
                    && self.declaration(symbol).kind == DeclarationKind::Variable
                    && !self.may_be_called(symbol)
            };
            match self.by_count(found, call).filter(|_| !found.symbols.iter().all(is_only_held)) {
                Some(fitting) => fitting.into(),
                None => self.beyond_overloads(found, call).or_else(|| callee.clone()),
            }
        })
    }

    /// Where classes are values, `new` may be given a variable. A type of the same name says best what it makes.
    fn after_new(&self, call: Call) -> Value {
        let typed = self.resolve(call.file, call.callee, Wanted::Type);
        if self.rules(call.file).typing != Typing::ByShape {
            return typed;
        }
        let hides = |variable: Symbol| {
            self.declaration(variable).kind == DeclarationKind::Variable
                && (!typed.is_known() || self.is_local(variable))
        };
        match self.apart(|| self.resolve(call.file, call.callee, Wanted::Value)).value {
            Value::Declared(found) if hides(found.symbols[0]) => Value::Declared(found),
            _ => typed,
        }
    }

    /// What a call means whose arguments suit none of the members that were `found`.
    fn beyond_overloads(&self, found: &Found, call: Call) -> Value {
        if let Value::Declared(extensions) = self.extensions_beside(found, call.file)
            && let Some(fitting) = self.by_count(&extensions, call)
        {
            return fitting.into();
        }
        // A member need not hide a function of its name that takes other arguments.
        if let Expression::Name { name, offset, .. } = self.facts(call.file).expression(call.callee)
            && let sought = (Sought {
                name: self.text_of(call.file, name),
                wanted: Wanted::Function,
                from: call.file,
            })
            && let Value::Declared(outer) =
                self.look_up(ScopeRef { file: call.file, scope: TOP }, sought, offset)
            && outer.symbols.iter().all(|&symbol| self.declaration(symbol).kind.is_callable())
            && let Some(fitting) = self.by_count(&outer, call)
        {
            return fitting.into();
        }
        self.doubt();
        Value::Unknown
    }

    /// What the callee's name means, with the overloads that suit the arguments best.
    pub(super) fn callee(&self, at: ExpressionRef) -> Value {
        self.once(&self.memos.callees, at, Value::Unknown, || match self.candidates(at) {
            Value::Declared(found) => self.by_types(&found, self.call(at)).into(),
            other => other,
        })
    }

    /// The functions or constructors that run for a call of `callee`.
    fn invoked(&self, callee: &Value, call: Call) -> Option<Found> {
        let by_count = |found: Found| self.by_count(&found, call).unwrap_or(found);
        if let Some(instance) = self.constructed(callee, call) {
            return self.constructors(&instance).map(by_count);
        }
        // Where methods and fields are apart, to call a getter is to use it.
        let direct = self.rules(call.file).separates_members.then(|| {
            self.as_function(call.file, callee).filter(|_| matches!(callee, Value::Declared(_)))
        });
        direct.flatten().or_else(|| self.as_function(call.file, &self.held(callee.clone())))
    }

    /// The value that a call makes, if `callee` is a type of the project.
    pub(super) fn constructed(&self, callee: &Value, call: Call) -> Option<Instance> {
        let typed = match callee {
            Value::Instance(_) | Value::Both(_)
                if call.is_new
                    || matches!(
                        self.facts(call.file).expression(call.callee),
                        Expression::Generic { .. }
                    ) =>
            {
                callee.clone()
            }
            Value::Module(_) => self.default_export(callee.clone(), Wanted::Type),
            Value::Declared(found) if self.declaration(found.symbols[0]).kind.is_callable() => {
                return None;
            }
            _ => {
                Some(self.held(callee.clone())).filter(|held| matches!(held, Value::Declared(_)))?
            }
        };
        match self.instance_of(call.file, typed) {
            Value::Instance(instance) => Some(instance).inspect(|made| self.doubt_factory(made)),
            Value::Both(parts) if let Value::Instance(first) = parts.at(0) => Some(first),
            _ => None,
        }
    }

    fn doubt_factory(&self, made: &Instance) {
        let Some(factory) = self.rules(made.scope.file).factory else { return };
        let has_it = |typed: &Instance| {
            self.declared(typed.scope, factory).iter().any(|own| self.declaration(own).is_static)
        };
        if has_it(made) || self.lineage(made.scope).ancestors.iter().any(has_it) {
            self.doubt();
        }
    }

    /// Whether the expression `at` is a call that makes an object of the type that it names.
    pub(super) fn is_construction(&self, at: ExpressionRef) -> bool {
        match self.facts(at.file).expression(at.id) {
            Expression::Call { is_new: true, .. } => true,
            Expression::Call { .. } => {
                matches!(self.candidates(at), Value::Declared(found) if self.declaration(found.symbols[0]).kind == DeclarationKind::Type && self.rules(at.file).typing == Typing::Dynamic)
            }
            _ => false,
        }
    }

    /// Those of the type, or else of the nearest base that has any.
    pub(super) fn constructors(&self, instance: &Instance) -> Option<Found> {
        let of = |typed: &Instance| {
            let rules = self.rules(typed.scope.file);
            // A block that extends a type may add overloads of its constructor.
            let own: Vec<Symbol> = match rules.extension_keyword.filter(|_| rules.has_overloads) {
                Some(_) => self.own_members(typed.scope, rules.constructor).to_vec(),
                None => self.declared(typed.scope, rules.constructor).iter().collect(),
            };
            let bindings = instance.bindings.and(&typed.substitute(&instance.bindings).bindings);
            (!own.is_empty()).then(|| Found { symbols: own, bindings, ..Found::default() })
        };
        of(instance).or_else(|| self.lineage(instance.scope).ancestors.iter().find_map(of))
    }

    /// The constructors that the call `at` may run.
    pub(super) fn constructor(&self, at: ExpressionRef) -> Value {
        let (call, callee) = (self.call(at), self.candidates(at));
        match self.constructed(&callee, call) {
            Some(instance) => self.invoked(&callee, call).map_or_else(
                || {
                    self.owner_of_scope(instance.scope)
                        .map_or(Value::Unknown, |owner| Value::declared(vec![owner]))
                },
                |found| self.by_types(&found, call).into(),
            ),
            None => callee,
        }
    }

    /// The declaration that says what `value` takes and gives when it is called.
    fn as_function(&self, file: usize, value: &Value) -> Option<Found> {
        let is_function = |&symbol: &Symbol| self.declaration(symbol).kind.is_callable();
        self.deeper(None, || match value {
            Value::Declared(found) => found.symbols.iter().any(is_function).then(|| Found {
                symbols: found.symbols.iter().copied().filter(is_function).collect(),
                ..Found::clone(found)
            }),
            Value::Instance(instance) => {
                let sought = |name| Sought { name, wanted: Wanted::Function, from: file };
                let names = [self.rules(file).call_member]
                    .into_iter()
                    .chain(self.only_method(instance))
                    .chain([CALL]);
                { names }.find_map(|name| {
                    self.as_function(
                        file,
                        &self.held(self.member_for_bare_name(value, sought(name))),
                    )
                })
            }
            Value::Parameter(parameter) => self.as_function(file, &self.content(*parameter)),
            Value::Either(parts) | Value::Both(parts) => {
                // The first stands for all, though another may take or give something else.
                if matches!(value, Value::Either(_)) {
                    self.doubt();
                }
                parts.iter().find_map(|part| self.as_function(file, part))
            }
            _ => None,
        })
    }

    /// The one method without a body in an interface, which a lambda can implement.
    fn only_method(&self, instance: &Instance) -> Option<&'a str> {
        let is_interface = self.scope(instance.scope).kind == ScopeKind::Interface
            && self.rules(instance.scope.file).has_overloads;
        let mut methods = is_interface.then(|| self.required_members(instance.scope))?;
        methods.retain(|&method| self.declaration(method).is_forward);
        if let [only] = methods[..] { Some(self.key(only)) } else { None }
    }

    pub(super) fn signature(&self, file: usize, value: &Value) -> Option<Signature> {
        if let Some(found) = self.as_function(file, value) {
            let function = found.symbols[0];
            let seen = |value: Value| value.substitute(&found.bindings);
            return Some(Signature {
                parameters: self
                    .parameters(function)
                    .map(|parameter| seen(self.content(parameter)))
                    .collect(),
                result: self.seen_through(&found, function),
                receiver: self
                    .declaration(function)
                    .extends
                    .map_or(Value::Null, |extended| seen(self.value(function.file, extended))),
            });
        }
        let foreign = value.alternatives().iter().find_map(|value| self.as_foreign(value))?;
        let arguments = foreign.arguments.clone();
        match foreign.name.name() {
            CALLBACK_ON_THIS => {
                Some(Signature { receiver: arguments.at(0), ..Signature::default() })
            }
            CALLBACK => Some(Signature {
                parameters: arguments,
                result: Value::Unknown,
                receiver: Value::Null,
            }),
            _ => foreign.is(self.rules(file).library.functions).then(|| Signature {
                result: arguments.last().cloned().unwrap_or_default(),
                parameters: arguments,
                receiver: Value::Null,
            }),
        }
    }

    /// A `part` of the signature of the expression `function`.
    pub(super) fn of_function(
        &self,
        file: usize,
        function: ExpressionId,
        part: impl Fn(Signature) -> Value,
    ) -> Value {
        let function = self.value(file, function);
        let signatures =
            function.alternatives().iter().filter_map(|function| self.signature(file, function));
        Value::either(signatures.map(part))
    }

    /// The definitions among `functions`, and a few of their twins, which may return something else. So may the
    /// signatures of a function that has no body.
    fn with_twins(&self, functions: &[Symbol]) -> Vec<Symbol> {
        let kept = self.definitions(functions);
        let is_forward = |function: Symbol| self.declaration(function).is_forward;
        let twins = functions
            .iter()
            .copied()
            .take(MOST_TWINS)
            .filter(|twin| !kept.contains(twin) && is_forward(*twin) == is_forward(kept[0]));
        twins.chain(kept.iter().copied()).collect()
    }

    pub(super) fn result(&self, at: ExpressionRef) -> Value {
        let (call, callee) = (self.call(at), self.callee(at));
        if let Some(instance) = self.constructed(&callee, call) {
            let infer = |found: Found| self.infer(&found, found.symbols[0], call, None);
            let inferred = (!instance.bindings.parameters.is_empty())
                .then(|| self.invoked(&callee, call).map(infer))
                .flatten();
            return Value::Instance(instance.substitute(&inferred.unwrap_or_default()));
        }
        if let Some(found) = self.invoked(&callee, call) {
            let result = |function| {
                if self.declaration(function).is_wrapped {
                    self.doubt();
                }
                let found =
                    Found { bindings: self.infer(&found, function, call, None), ..found.clone() };
                self.seen_through(&found, function)
            };
            return Value::either(self.with_twins(&found.symbols).into_iter().map(result));
        }
        match &callee {
            Value::ForeignMember(member) => self.library_member(member, Some(call)),
            Value::Outside(name) if !call.is_new => {
                self.library_helper(name, &Values::default(), call)
            }
            Value::Foreign(_) => callee,
            Value::Declared(_) if !self.rules(at.file).calls_variables && !call.is_new => {
                self.held(callee)
            }
            _ if call.is_new => self.instance_of(at.file, callee),
            _ => self
                .signature(at.file, &self.held(callee))
                .map_or(Value::Unknown, |signature| signature.result),
        }
    }

    /// What the call `at` expects of its argument at `position`.
    pub(super) fn expected(&self, at: ExpressionRef, position: usize) -> Value {
        let (call, callee) = (self.call(at), self.candidates(at));
        let Some(found) = self.invoked(&callee, call) else {
            return self.expected_by_library(&callee, call, position);
        };
        let expected = |function| {
            let parameter = self.parameter_for(&found, function, call, position)?;
            Some(self.passed_as(parameter).substitute(&self.infer(
                &found,
                function,
                call,
                Some(position),
            )))
        };
        Value::either(self.definitions(&found.symbols).into_iter().filter_map(expected))
    }

    /// The parameter, or else the field, that an argument of the call `at` names.
    pub(super) fn keyword(&self, at: ExpressionRef, sought: Sought<'a>) -> Value {
        let (call, callee) = (self.call(at), self.candidates(at));
        let functions = self.invoked(&callee, call).unwrap_or_default();
        let parameters = functions.symbols.iter().flat_map(|&function| self.parameters(function));
        let named: Vec<Symbol> =
            parameters.filter(|&parameter| self.name(parameter) == sought.name).collect();
        if !named.is_empty() {
            return self.follow(named, Wanted::Value);
        }
        match (self.constructed(&callee, call), &callee) {
            // A constructor of the project's own does as it likes with `**kwargs`.
            (Some(_), _)
                if functions.symbols.iter().any(|&function| {
                    self.parameters(function).any(|one| self.declaration(one).is_variadic)
                }) =>
            {
                Value::Unknown
            }
            (Some(instance), _) => {
                self.member(&Value::Instance(instance), Sought { wanted: Wanted::Any, ..sought })
            }
            // It may hand the argument on, as to a copy of its first one.
            (_, Value::Outside(name)) if self.helper(at.file, name) == Some(Gives::Same) => {
                self.member(&self.result(at), sought)
            }
            (_, Value::ForeignMember(member)) if self.is_universal(at.file, &member.name) => {
                self.member(&member.of, sought)
            }
            _ => Value::Unknown,
        }
    }

    /// A value of one argument for `parameter`.
    pub(super) fn passed_as(&self, parameter: Symbol) -> Value {
        match self.content(parameter) {
            Value::Foreign(all)
                if self.declaration(parameter).is_variadic && !all.arguments.is_empty() =>
            {
                all.arguments.at(0)
            }
            value => value,
        }
    }

    /// The bindings of `found`, with what the arguments say of the type parameters of `function`.
    /// While one argument is `being_read`, lambdas say nothing.
    fn infer(
        &self,
        found: &Found,
        function: Symbol,
        call: Call,
        being_read: Option<usize>,
    ) -> Bindings {
        let declaration = self.declaration(function);
        if declaration.type_parameters.length == 0
            && declaration.kind != DeclarationKind::Constructor
            && !matches!(self.content(function), Value::Parameter(_))
        {
            return found.bindings.clone();
        }
        let mut inferred: Vec<(Symbol, Value)> = found
            .bindings
            .pairs()
            .filter(|(parameter, value)| *value != Value::Parameter(*parameter))
            .collect();
        for (position, &argument) in call.arguments.iter().enumerate() {
            let is_lambda =
                matches!(self.facts(call.file).expression(argument), Expression::Declared(_));
            if let Some(parameter) = self.parameter_for(found, function, call, position)
                && being_read.is_none_or(|read| read != position && !is_lambda)
            {
                self.unify(
                    &self.passed_as(parameter),
                    &self.apart(|| self.value(call.file, argument)).value,
                    &mut inferred,
                );
            }
        }
        inferred.into_iter().collect()
    }

    /// Adds what the type parameters in `pattern` must be for `value` to fit it.
    pub(super) fn unify(
        &self,
        pattern: &Value,
        value: &Value,
        inferred: &mut Vec<(Symbol, Value)>,
    ) {
        let mut each = |patterns: &[Value], values: &[Value]| {
            patterns
                .iter()
                .zip(values)
                .for_each(|(pattern, value)| self.unify(pattern, value, inferred))
        };
        self.deeper((), || match (pattern, value) {
            (_, Value::Unknown | Value::Null) => {}
            (Value::Instance(wide), Value::Instance(narrow)) => {
                let ancestors = self.lineage(narrow.scope);
                let mut all = [narrow.clone()].into_iter().chain(
                    ancestors
                        .ancestors
                        .iter()
                        .map(|ancestor| ancestor.substitute(&narrow.bindings)),
                );
                if let Some(same) = all.find(|typed| self.is_same_type(typed.scope, wide.scope)) {
                    each(&wide.bindings.values, &same.bindings.values);
                }
            }
            (Value::Declared(function), _) => {
                let file = function.symbols[0].file;
                if let Some((wanted, given)) =
                    self.signature(file, pattern).zip(self.signature(file, value))
                {
                    each(&[wanted.result], &[given.result]);
                }
            }
            (Value::Foreign(wide), _) if let Some(narrow) = self.as_foreign(value) => {
                each(&wide.arguments, &narrow.arguments)
            }
            (Value::Tuple(patterns), Value::Tuple(values)) => each(patterns, values),
            _ => {}
        });
        if let Value::Parameter(parameter) = pattern
            && value.is_known()
        {
            inferred.push((*parameter, value.clone()));
        }
    }
}
