//! What an expression stands for, and what type its value has.

use std::rc::Rc;

use super::{Language, Place, Resolver, Symbol, Value};
use crate::symbols::facts::{DeclarationKind, Expression, Index, UNKNOWN, Wanted};

/// The usual methods of collections and wrappers that give what is held, and that give it still wrapped.
const TAKING: &[&str] =
    &["get", "pop", "unwrap", "expect", "unwrap_or_default", "orElseThrow", "First"];
const KEEPING: &[&str] = &[
    "iter", "iter_mut", "into_iter", "as_ref", "as_mut", "clone", "ok", "ok_or", "ok_or_else",
    "map_err",
];

impl Resolver<'_> {
    /// A name gives its declaration, past any imports.
    pub(super) fn resolve(&self, file: usize, expression: Index, wanted: Wanted) -> Value {
        if expression == UNKNOWN {
            return Value::Unknown;
        }
        self.once(&self.resolved, (file, expression, wanted), Value::Unknown, || {
            self.evaluate(file, expression, wanted)
        })
    }

    fn evaluate(&self, file: usize, expression: Index, wanted: Wanted) -> Value {
        let (text, place) = (&self.file(file).text, |scope| Place { file, scope });
        match self.facts(file).expressions[expression as usize] {
            Expression::Unknown | Expression::Key => Value::Unknown,
            Expression::Builtin => Value::Builtin,
            Expression::Null => Value::Null,
            Expression::Root => Value::Package("".into()),
            Expression::Name(name, scope) => self.look_up(place(scope), name, wanted),
            Expression::Member(of, name) => {
                self.member(&self.value(file, of), name.of(text), wanted, file)
            }
            Expression::Module(path, scope) => self.module(place(scope), path.of(text)),
            Expression::Default(module) => match self.resolve(file, module, Wanted::Any) {
                Value::Module(module) => {
                    self.resolve(module.file, self.facts(module.file).default, wanted)
                }
                other => other,
            },
            Expression::Declared(index) => Value::Declared([Symbol { file, index }].into()),
            Expression::Fixture(name) => {
                self.fixture(file, name.of(text)).map_or(Value::Unknown, |it| self.returned(it))
            }
            Expression::Object(scope) => Value::Instance(place(scope)),
            Expression::This(scope) => self.this(place(scope)),
            Expression::Super(scope) => match self.this(place(scope)) {
                Value::Instance(this) => match &self.bases(this)[..] {
                    [only] => only.clone(),
                    [first, ..] if !self.facts(file).language.declares_by_assigning() => {
                        first.clone()
                    }
                    _ => Value::Unknown,
                },
                _ => Value::Unknown,
            },
            Expression::Instance(typed) | Expression::New(typed) => self.instance(file, typed),
            Expression::Call(callee, count) => self.result(file, callee, count),
            Expression::List(element) => Value::List(self.instance(file, element).into()),
            Expression::Generic(base, held) => match self.instance(file, base) {
                Value::Foreign | Value::List(_) => Value::List(self.instance(file, held).into()),
                Value::Unknown
                    if self.resolve(file, base, Wanted::Type) == Value::Unknown
                        && held != UNKNOWN
                        && self.is_bare(file, base) =>
                {
                    Value::List(self.instance(file, held).into())
                }
                other => other,
            },
            Expression::Element(of) => self.element(self.value(file, of)),
            Expression::Awaited(of) => match self.value(file, of) {
                Value::List(held) => (*held).clone(),
                other => other,
            },
            Expression::Tuple(ref parts) => {
                let part = |&it: &Index| {
                    if wanted == Wanted::Type {
                        self.instance(file, it)
                    } else {
                        self.value(file, it)
                    }
                };
                Value::Tuple(parts.iter().map(part).collect())
            }
            Expression::Nth(of, at) => match self.value(file, of) {
                Value::Tuple(parts) => {
                    parts.get(usize::from(at)).cloned().unwrap_or(Value::Unknown)
                }
                only if at == 0 && self.facts(file).language == Language::Go => only,
                _ => Value::Unknown,
            },
        }
    }

    /// The type of the local variable `expression`, if all that it ever holds is one new object.
    pub(super) fn exact_type(&self, file: usize, expression: Index) -> Option<Value> {
        let Value::Declared(found) = self.resolve(file, expression, Wanted::Value) else {
            return None;
        };
        let declaration = self.declaration(found[0]);
        let is_fixed = found.len() == 1
            && self.is_local(found[0])
            && declaration.kind == DeclarationKind::Value
            && !declaration.is_reassigned;
        match self.facts(found[0].file).expressions[declaration.value as usize] {
            Expression::New(typed) if is_fixed => Some(self.instance(found[0].file, typed)),
            _ => None,
        }
    }

    /// Whether `expression`, whose value is unknown, could be a module. A call gives one only if it loads it.
    pub(super) fn may_be_module(&self, file: usize, expression: Index) -> bool {
        let (text, expressions) = (&self.file(file).text, &self.facts(file).expressions);
        self.deeper(true, || match expressions[expression as usize] {
            Expression::Call(callee, _) => match expressions[callee as usize] {
                Expression::Name(name, _) | Expression::Member(_, name) => {
                    ["import", "require", "load", "module"]
                        .iter()
                        .any(|it| name.of(text).to_lowercase().contains(it))
                }
                _ => true,
            },
            Expression::Awaited(of) | Expression::Element(of) => self.may_be_module(file, of),
            Expression::Name(..) | Expression::Member(..)
                if let Value::Declared(found) = self.resolve(file, expression, Wanted::Value) =>
            {
                let declaration = self.declaration(found[0]);
                found.len() > 1
                    || declaration.is_reassigned
                    || self.may_be_module(found[0].file, declaration.value)
            }
            Expression::Member(of, _) => {
                matches!(expressions[of as usize], Expression::This(_))
                    || self.may_be_module(file, of)
            }
            Expression::New(_) | Expression::Builtin => false,
            _ => true,
        })
    }

    fn is_bare(&self, file: usize, expression: Index) -> bool {
        matches!(self.facts(file).expressions[expression as usize], Expression::Name(..))
    }

    /// As `resolve`, but a variable gives what it holds.
    pub(super) fn value(&self, file: usize, expression: Index) -> Value {
        self.held(self.resolve(file, expression, Wanted::Value))
    }

    fn held(&self, value: Value) -> Value {
        let Value::Declared(symbols) = &value else {
            return if value == Value::ForeignMember { Value::Unknown } else { value };
        };
        let typed = symbols.iter().find(|&&it| self.declaration(it).typed != UNKNOWN);
        match (self.declaration(symbols[0]).kind, typed) {
            (DeclarationKind::Value, Some(&it)) => {
                self.instance(it.file, self.declaration(it).typed)
            }
            // In a script, a second value may have a second type.
            (DeclarationKind::Value, None)
                if self.declaration(symbols[0]).is_reassigned
                    && self.facts(symbols[0].file).language != Language::Go
                    && self.facts(symbols[0].file).language.is_structural() =>
            {
                Value::Unknown
            }
            (DeclarationKind::Value, None) => {
                self.once(&self.held, symbols.clone(), Value::Unknown, || {
                    agreed(
                        symbols.iter().map(|&it| self.value(it.file, self.declaration(it).value)),
                    )
                })
            }
            _ => value,
        }
    }

    /// A value of the type that `typed` names.
    pub(super) fn instance(&self, file: usize, typed: Index) -> Value {
        self.instance_of(self.resolve(file, typed, Wanted::Type))
    }

    pub(super) fn instance_of(&self, typed: Value) -> Value {
        match &typed {
            Value::Declared(symbols) => self.deeper(Value::Unknown, || {
                let (symbol, declaration) = (symbols[0], self.declaration(symbols[0]));
                match declaration.kind {
                    _ if !symbols.iter().all(|it| self.is_same(*it, symbol)) => Value::Unknown,
                    DeclarationKind::Type => {
                        self.inside(symbol).map_or(Value::Unknown, Value::Instance)
                    }
                    DeclarationKind::Alias => self.instance(symbol.file, declaration.typed),
                    DeclarationKind::Value => match self.held(typed.clone()) {
                        named @ Value::Declared(_) => self.instance_of(named),
                        _ => Value::Unknown,
                    },
                    _ => Value::Unknown,
                }
            }),
            Value::External | Value::Package(_) => Value::Foreign,
            Value::Module(_) | Value::ForeignMember => Value::Unknown,
            _ => typed,
        }
    }

    fn element(&self, of: Value) -> Value {
        match of {
            Value::List(held) => (*held).clone(),
            // `type Kilns []Kiln`
            Value::Instance(place) => match self
                .type_symbol(place)
                .map(|it| self.instance(it.file, self.declaration(it).typed))
            {
                Some(Value::List(held)) => (*held).clone(),
                _ => Value::Unknown,
            },
            _ => Value::Unknown,
        }
    }

    fn returned(&self, function: Symbol) -> Value {
        match self.declaration(function) {
            it if it.typed == UNKNOWN => self.value(function.file, it.value),
            it => self.instance(function.file, it.typed),
        }
    }

    fn result(&self, file: usize, callee: Index, count: Option<u8>) -> Value {
        let receiver = match self.facts(file).expressions[callee as usize] {
            Expression::Member(of, name) => {
                Some((self.value(file, of), name.of(&self.file(file).text)))
            }
            _ => None,
        };
        match &receiver {
            Some((Value::List(held), name)) if TAKING.contains(name) => return (**held).clone(),
            Some((list @ Value::List(_), name)) if KEEPING.contains(name) => return list.clone(),
            // With no type argument and no argument to infer one from, another project's method cannot give a type of this one.
            Some((of, name))
                if count == Some(0)
                    && self.facts(file).language == Language::Java
                    && (matches!(of, Value::Foreign | Value::Builtin) || *name == "getClass") =>
            {
                return Value::Foreign;
            }
            _ => {}
        }
        let Value::Declared(symbols) =
            self.held(self.resolve(file, callee, Wanted::Function(count)))
        else {
            return Value::Unknown;
        };
        agreed(symbols.iter().map(|&symbol| {
            let declaration = self.declaration(symbol);
            let returns_this = matches!(
                self.facts(symbol.file).expressions[declaration.typed as usize],
                Expression::This(_)
            );
            match (declaration.kind, &receiver) {
                (DeclarationKind::Function, Some((this @ Value::Instance(_), _)))
                    if returns_this =>
                {
                    this.clone()
                }
                (DeclarationKind::Function, _) => self.returned(symbol),
                _ => self.instance_of(Value::Declared(Rc::from([symbol]))),
            }
        }))
    }
}

/// The value that all have, nulls aside.
fn agreed(values: impl Iterator<Item = Value>) -> Value {
    let mut values = values.filter(|it| *it != Value::Null);
    let first = values.next().unwrap_or(Value::Unknown);
    if values.all(|it| it == first) { first } else { Value::Unknown }
}
