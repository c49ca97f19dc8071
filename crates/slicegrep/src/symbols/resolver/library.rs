//! What collections and wrappers hold, going by what a language's table says of its standard library.

use std::rc::Rc;

use super::calls::{CALLBACK, CALLBACK_ON_THIS, Call};
use super::value::{Foreign, ForeignMember, Values};
use super::{OutsideName, Resolver, Sought, Value};
use crate::symbols::rules::{ARROW, Gives, Typing};
use crate::syntax::Table;
use crate::syntax::facts::{Expression, ExpressionId, Wanted};
use crate::text::is_among;

/// The built-in type of what holds others, where its own name does not matter.
pub(super) const SEQUENCE: &str = "<sequence>";

fn find(table: Table<Gives>, name: &str) -> Option<Gives> {
    table.iter().find(|(names, _)| is_among(name, names)).map(|&(_, gives)| gives)
}

fn sequence(of: Value) -> Value {
    Value::builtin(SEQUENCE, [of])
}

fn pair(first: Value, second: Value) -> Value {
    Value::Tuple([first, second].into_iter().collect())
}

impl<'a> Resolver<'a> {
    /// The types of the keys and the values of a map.
    fn as_map(&self, file: usize, value: &Value) -> Option<Values> {
        self.as_foreign(value)
            .filter(|foreign| foreign.is(self.rules(file).library.maps))
            .map(|map| map.arguments.clone())
    }

    /// What a collection or a wrapper holds. Of several type arguments, a type that is not known may hold any.
    fn first_argument(&self, file: usize, value: &Value) -> Value {
        if let Value::Instance(instance) = value {
            // A base such as `Comparable<T>` or `From<T>` says nothing of what a type holds.
            let library = &self.rules(file).library;
            let lineage = self.lineage(instance.scope);
            let mut generic = lineage.foreign.iter().filter(|base| !base.arguments.is_empty());
            let Some(first) = generic.next() else { return Value::Unknown };
            if generic.any(|other| other.arguments != first.arguments) {
                return Value::Unknown;
            }
            if !first.is(library.closed) && !first.is(library.holders) {
                self.doubt();
            }
        }
        let holds_first = |foreign: &Rc<Foreign>| {
            foreign.is(self.rules(file).library.holders)
                || !foreign.arguments.iter().skip(1).any(Value::is_known)
        };
        self.as_foreign(value)
            .filter(holds_first)
            .map_or(Value::Unknown, |foreign| foreign.arguments.at(0))
    }

    /// What the project's own method `name` of `value` returns.
    fn operator(&self, file: usize, value: &Value, name: &'a str) -> Option<Value> {
        let Value::Instance(instance) = value else { return None };
        let found = self.inherited(
            instance,
            name,
            Sought { name, wanted: Wanted::Function, from: file },
            &|_| true,
        )?;
        Some(Value::either(found.symbols.iter().map(|&method| self.seen_through(&found, method))))
    }

    pub(super) fn element(&self, file: usize, of: &Value) -> Value {
        match (of, self.as_map(file, of)) {
            (Value::Tuple(parts), _) => Value::either(parts.iter().cloned()),
            (_, Some(map)) if self.rules(file).library.loops_over_keys => map.at(0),
            (_, Some(map)) => pair(map.at(0), map.at(1)),
            _ => self.first_argument(file, of),
        }
    }

    pub(super) fn indexed(&self, file: usize, of: &Value) -> Value {
        let own = self.operator(file, of, self.rules(file).index_member);
        own.unwrap_or_else(|| {
            self.as_map(file, of).map_or_else(|| self.element(file, of), |map| map.at(1))
        })
    }

    pub(super) fn nth(&self, of: &Value, position: usize) -> Value {
        match of {
            Value::Tuple(parts) => parts.at(position),
            Value::Foreign(foreign) if foreign.arguments.len() > 1 => {
                foreign.arguments.at(position)
            }
            _ => Value::Unknown,
        }
    }

    pub(super) fn pointee(&self, file: usize, of: &Value) -> Value {
        match of {
            Value::Instance(_) => self
                .operator(file, of, ARROW)
                .map_or_else(|| of.clone(), |pointer| self.first_argument(file, &pointer)),
            Value::Parameter(_) => Value::Unknown,
            _ => self.element(file, of),
        }
    }

    pub(super) fn awaited(&self, file: usize, of: &Value) -> Value {
        match of {
            Value::Foreign(future) if future.is(self.rules(file).library.futures) => {
                future.arguments.last().cloned().unwrap_or_default()
            }
            // It is either what an async function gives, or a future of the project's own.
            Value::Instance(own)
                if self
                    .lineage(own.scope)
                    .foreign
                    .iter()
                    .any(|base| base.is(self.rules(file).library.futures)) =>
            {
                Value::Unknown
            }
            _ => of.clone(),
        }
    }

    pub(super) fn entered(&self, file: usize, of: &Value) -> Value {
        self.operator(file, of, self.rules(file).enter_member).unwrap_or_else(|| {
            if matches!(of, Value::Foreign(_)) {
                self.first_argument(file, of)
            } else {
                Value::Unknown
            }
        })
    }

    /// Whether the standard library gives any value a member `name`.
    pub(super) fn is_universal(&self, file: usize, name: &str) -> bool {
        matches!(
            find(self.rules(file).library.methods, name),
            Some(Gives::Itself | Gives::Visits { .. })
        )
    }

    pub(super) fn helper(&self, file: usize, function: &OutsideName) -> Option<Gives> {
        let helpers = self.rules(file).library.helpers;
        let mut parts = function.path.rsplit('.').chain(function.module.rsplit(['.', '/']));
        let (name, owner) = (parts.next()?, parts.next().unwrap_or(""));
        find(helpers, &format!("{owner}.{name}")).or_else(|| find(helpers, name))
    }

    /// What a member of an outside value holds, or gives for `call`.
    pub(super) fn library_member(&self, member: &ForeignMember, call: Option<Call>) -> Value {
        if let (Value::Outside(function), Some(call)) = (&member.of, call) {
            return self.library_helper(function, &member.type_arguments, call);
        }
        let gives = find(self.rules(member.from).library.methods, &member.name);
        gives.map_or(Value::Unknown, |gives| {
            self.given(member.from, gives, &member.of, &member.type_arguments, call)
        })
    }

    /// What an outside function gives.
    pub(super) fn library_helper(
        &self,
        function: &OutsideName,
        type_arguments: &Values,
        call: Call,
    ) -> Value {
        let Some(gives) = self.helper(call.file, function) else { return Value::Unknown };
        let first = match call.arguments {
            _ if gives == Gives::SequenceOfIt && !type_arguments.is_empty() => type_arguments.at(0),
            all if gives == Gives::SequenceOfIt => {
                Value::either(all.iter().map(|&argument| self.value(call.file, argument)))
            }
            [first, ..] => self.value(call.file, *first),
            [] => Value::Unknown,
        };
        // As in `Array.from(pots, weigh)`.
        if gives == Gives::Sequence && self.second_argument(call).is_some() {
            return sequence(Value::Unknown);
        }
        self.given(call.file, gives, &first, type_arguments, Some(call))
    }

    /// If it has no name, and the language does not hold it to the type of the first.
    fn second_argument(&self, call: Call) -> Option<ExpressionId> {
        let is_loose = matches!(self.rules(call.file).typing, Typing::ByShape | Typing::Dynamic);
        let is_named =
            |&id: &u32| matches!(self.facts(call.file).expression(id), Expression::Named { .. });
        call.arguments.get(1).copied().filter(|id| is_loose && !is_named(id))
    }

    fn given(
        &self,
        file: usize,
        gives: Gives,
        of: &Value,
        type_arguments: &Values,
        call: Option<Call>,
    ) -> Value {
        let map = || self.as_map(file, of);
        let returned = || {
            let function = call.and_then(|call| Some(self.value(file, *call.arguments.last()?)));
            function
                .and_then(|function| self.signature(file, &function))
                .map_or(Value::Unknown, |signature| signature.result)
        };
        match gives {
            Gives::Itself | Gives::Same | Gives::Visits { gives_itself: true, .. } => of.clone(),
            Gives::Item => {
                let default =
                    call.and_then(|call| self.second_argument(call)).map(|id| self.value(file, id));
                Value::either([self.indexed(file, of)].into_iter().chain(default))
            }
            Gives::WrappedItem => {
                // Only a collection surely wraps what it gives: `Cell::get` does not.
                let library = &self.rules(file).library;
                let is_collection =
                    |of: &Foreign| of.is(SEQUENCE) || of.is(library.closed) || of.is(library.maps);
                if !self.as_foreign(of).is_some_and(|of| is_collection(&of)) {
                    self.doubt();
                }
                sequence(self.indexed(file, of))
            }
            Gives::Sequence => sequence(self.element(file, of)),
            Gives::SequenceOfIt => sequence(of.clone()),
            Gives::Keys => map().map_or(Value::Unknown, |map| sequence(map.at(0))),
            Gives::Values => sequence(self.indexed(file, of)),
            Gives::Entries => {
                map().map_or(Value::Unknown, |map| sequence(pair(map.at(0), map.at(1))))
            }
            Gives::Numbered => sequence(pair(Value::Unknown, self.element(file, of))),
            Gives::First | Gives::Second => {
                self.nth(of, usize::from(gives == Gives::Second)).or_else(|| {
                    if gives == Gives::First || self.is_wrapper(of) {
                        self.first_argument(file, of)
                    } else {
                        Value::Unknown
                    }
                })
            }
            Gives::Mapped => sequence(returned()),
            Gives::Returned | Gives::Visits { .. } => returned(),
            Gives::Argument => type_arguments.at(0),
            Gives::Type(name) => Value::builtin(name, type_arguments.iter().cloned()),
        }
    }

    fn is_wrapper(&self, value: &Value) -> bool {
        matches!(value, Value::Foreign(foreign) if foreign.arguments.len() == 1)
    }

    /// What an outside function expects of the argument at `position`.
    pub(super) fn expected_by_library(&self, callee: &Value, call: Call, position: usize) -> Value {
        let library = &self.rules(call.file).library;
        let (gives, of) = match callee {
            Value::ForeignMember(member) if is_among(&member.name, library.callbacks) => {
                let element = self.element(call.file, &member.of);
                return match &element {
                    Value::Tuple(parts) if library.spreads_pairs => {
                        Value::builtin(CALLBACK, parts.iter().cloned())
                    }
                    _ => Value::builtin(CALLBACK, [element]),
                };
            }
            Value::ForeignMember(member) if is_among(&member.name, library.adders) => {
                return self.indexed(call.file, &member.of);
            }
            Value::ForeignMember(member) => {
                (find(library.methods, &member.name), member.of.clone())
            }
            Value::Outside(function) if position > 0 => {
                (self.helper(call.file, function), self.value(call.file, call.arguments[0]))
            }
            _ => return Value::Unknown,
        };
        match gives {
            Some(Gives::Visits { as_this, .. }) => {
                Value::builtin(if as_this { CALLBACK_ON_THIS } else { CALLBACK }, [of])
            }
            _ => Value::Unknown,
        }
    }
}
