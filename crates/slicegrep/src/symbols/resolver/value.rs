//! What an expression stands for.

use std::rc::Rc;

use super::{ScopeRef, Symbol};

/// Values with more parts than this are cut, as nesting could double them at every step.
const MOST_PARTS: usize = 120;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Value {
    #[default]
    Unknown,
    Null,
    /// A module, type or function of another project, or of the language.
    Outside(Rc<OutsideName>),
    /// A value of such a type.
    Foreign(Rc<Foreign>),
    /// A member of such a value, which a type of this project may implement.
    ForeignMember(Rc<ForeignMember>),
    /// A path with dots, or a folder. One that the project lacks is another project's.
    Package(Rc<str>),
    Module(ScopeRef),
    Declared(Rc<Found>),
    Instance(Instance),
    /// A value whose type is this type parameter.
    Parameter(Symbol),
    Tuple(Values),
    Either(Values),
    Both(Values),
}

/// A name from outside the project.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct OutsideName {
    /// As it is imported. Empty for what the language has built in.
    pub module: String,
    /// Below the module, with dots. Empty for the module itself.
    pub path: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Foreign {
    /// No type of the project can stand in for it.
    pub is_concrete: bool,
    pub name: Rc<OutsideName>,
    pub arguments: Values,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct ForeignMember {
    pub of: Value,
    pub name: String,
    pub type_arguments: Values,
    /// The file that names it, whose language says what it gives.
    pub from: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Found {
    /// Several are overloads, or declarations of which any may be meant.
    pub symbols: Vec<Symbol>,
    /// The value whose members they are.
    pub receiver: Value,
    pub bindings: Bindings,
    /// They were reached through an alias.
    pub is_aliased: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Instance {
    pub scope: ScopeRef,
    pub bindings: Bindings,
}

/// What type parameters stand for. Of two bindings of one, the first counts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Bindings {
    pub parameters: Rc<[Symbol]>,
    pub values: Values,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Values {
    items: Rc<[Value]>,
    parts: usize,
}

impl std::ops::Deref for Values {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.items
    }
}

impl FromIterator<Value> for Values {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Values {
        let mut parts = 0;
        let within_bounds = |value: Value| {
            let value = if parts + value.parts() > MOST_PARTS && value.parts() > 1 {
                Value::Unknown
            } else {
                value
            };
            parts += value.parts();
            value
        };
        Values { items: values.into_iter().map(within_bounds).collect(), parts }
    }
}

impl Values {
    pub fn at(&self, position: usize) -> Value {
        self.get(position).cloned().unwrap_or_default()
    }
}

impl FromIterator<(Symbol, Value)> for Bindings {
    fn from_iter<I: IntoIterator<Item = (Symbol, Value)>>(pairs: I) -> Bindings {
        let (parameters, values): (Vec<Symbol>, Vec<Value>) = pairs.into_iter().unzip();
        Bindings { parameters: parameters.into(), values: values.into_iter().collect() }
    }
}

impl Bindings {
    pub fn get(&self, parameter: Symbol) -> Option<&Value> {
        self.parameters.iter().position(|&known| known == parameter).map(|at| &self.values[at])
    }

    pub fn pairs(&self) -> impl Iterator<Item = (Symbol, Value)> {
        self.parameters.iter().copied().zip(self.values.iter().cloned())
    }

    pub fn and(&self, more: &Bindings) -> Bindings {
        if more.parameters.is_empty() {
            return self.clone();
        }
        self.pairs()
            .chain(more.pairs().filter(|(parameter, _)| self.get(*parameter).is_none()))
            .collect()
    }

    /// Those of both, where a parameter that each binds may have either value.
    pub fn or(&self, other: &Bindings) -> Bindings {
        let either = |(parameter, value): (Symbol, Value)| match other.get(parameter) {
            Some(second) => (parameter, Value::either([value, second.clone()])),
            None => (parameter, value),
        };
        self.pairs().map(either).collect::<Bindings>().and(other)
    }

    fn substitute(&self, bindings: &Bindings) -> Bindings {
        Bindings {
            parameters: self.parameters.clone(),
            values: self.values.iter().map(|value| value.substitute(bindings)).collect(),
        }
    }
}

impl Value {
    pub fn declared(symbols: Vec<Symbol>) -> Value {
        Found { symbols, ..Found::default() }.into()
    }

    pub fn outside(module: &str, path: &str) -> Value {
        Value::Outside(OutsideName { module: module.to_owned(), path: path.to_owned() }.into())
    }

    pub fn builtin(name: &str, arguments: impl IntoIterator<Item = Value>) -> Value {
        let name = OutsideName { module: String::new(), path: name.to_owned() }.into();
        Value::Foreign(
            Foreign { name, arguments: arguments.into_iter().collect(), is_concrete: false }.into(),
        )
    }

    /// Any one of `values`, nulls aside.
    pub fn either(values: impl IntoIterator<Item = Value>) -> Value {
        let (mut all, mut has_null) = (Vec::new(), false);
        for value in values {
            for value in value.alternatives() {
                match value {
                    Value::Unknown => return Value::Unknown,
                    Value::Null => has_null = true,
                    _ if all.contains(value) => {}
                    _ => all.push(value.clone()),
                }
            }
        }
        match all.len() {
            0 if has_null => Value::Null,
            0 | 1 => all.pop().unwrap_or_default(),
            count if count > MOST_PARTS / 2 => Value::Unknown,
            _ => Value::Either(all.into_iter().collect()),
        }
    }

    pub fn alternatives(&self) -> &[Value] {
        if let Value::Either(all) = self { all } else { std::slice::from_ref(self) }
    }

    pub fn is_known(&self) -> bool {
        !matches!(self, Value::Unknown | Value::Null)
    }

    /// `self`, or what `other` gives if that is not known.
    pub fn or_else(self, other: impl FnOnce() -> Value) -> Value {
        if self.is_known() { self } else { other() }
    }

    fn parts(&self) -> usize {
        1 + match self {
            Value::Foreign(foreign) => foreign.arguments.parts,
            Value::ForeignMember(member) => member.of.parts(),
            Value::Declared(found) => found.receiver.parts() + found.bindings.values.parts,
            Value::Instance(instance) => instance.bindings.values.parts,
            Value::Tuple(parts) | Value::Either(parts) | Value::Both(parts) => parts.parts,
            _ => 0,
        }
    }

    /// With what `bindings` has for its type parameters.
    pub fn substitute(&self, bindings: &Bindings) -> Value {
        let each = |values: &Values| {
            values.iter().map(|value| value.substitute(bindings)).collect::<Values>()
        };
        match self {
            _ if bindings.parameters.is_empty() => self.clone(),
            Value::Parameter(parameter) => {
                bindings.get(*parameter).filter(|value| value.is_known()).unwrap_or(self).clone()
            }
            Value::Foreign(foreign) if !foreign.arguments.is_empty() => Value::Foreign(
                Foreign { arguments: each(&foreign.arguments), ..Foreign::clone(foreign) }.into(),
            ),
            Value::Declared(found) => Found {
                bindings: found.bindings.substitute(bindings).and(bindings),
                ..Found::clone(found)
            }
            .into(),
            Value::Instance(instance) => Value::Instance(instance.substitute(bindings)),
            Value::Tuple(parts) => Value::Tuple(each(parts)),
            Value::Either(parts) => Value::either(each(parts).iter().cloned()),
            Value::Both(parts) => Value::Both(each(parts)),
            _ => self.clone(),
        }
    }
}

impl From<Found> for Value {
    fn from(found: Found) -> Value {
        if found.symbols.is_empty() { Value::Unknown } else { Value::Declared(found.into()) }
    }
}

impl Instance {
    pub fn substitute(&self, bindings: &Bindings) -> Instance {
        Instance { scope: self.scope, bindings: self.bindings.substitute(bindings) }
    }
}

impl OutsideName {
    /// Its last part.
    pub fn name(&self) -> &str {
        let whole = if self.path.is_empty() { &self.module } else { &self.path };
        whole.rsplit('.').next().unwrap_or(whole)
    }

    pub(super) fn member(&self, name: &str) -> OutsideName {
        let path =
            if self.path.is_empty() { name.to_owned() } else { format!("{}.{name}", self.path) };
        OutsideName { module: self.module.clone(), path }
    }
}

impl Foreign {
    pub fn is(&self, names: &str) -> bool {
        crate::text::is_among(self.name.name(), names)
    }
}
