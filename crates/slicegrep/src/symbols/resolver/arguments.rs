//! Whether a call has the arguments that its function takes, by their number and their names.

use super::calls::Call;
use super::value::Found;
use super::{ExpressionRef, Resolver, Symbol, Value};
use crate::symbols::has_word;
use crate::symbols::rules::Typing;
use crate::syntax::facts::{
    ByteRange, Declaration, DeclarationKind, Expression, ExpressionId, Reference, Wanted,
};
use crate::text::{count, is_among};

pub(crate) enum Arguments {
    Fit,
    Misfit(Misfit),
    /// It is no call, or what it calls or passes is not known.
    Unknown,
}

pub(crate) struct Misfit {
    pub function: Symbol,
    /// Such as `lacks heat`.
    pub cause: String,
    /// The language refuses such a call.
    pub is_error: bool,
}

impl<'a> Resolver<'a> {
    pub fn arguments(&self, file: usize, reference: &Reference) -> Arguments {
        let Some(at) = reference.call.map(|id| ExpressionRef { file, id }) else {
            return Arguments::Unknown;
        };
        let call = self.call(at);
        let called = self.apart(|| self.called(call));
        let is_sure = !called.is_doubtful
            && !self.facts(file).is_unsure(reference.at.start)
            && self.is_countable(call);
        let Some(found) = called.value.filter(|_| is_sure) else { return Arguments::Unknown };
        let causes = found.symbols.iter().map(|&function| self.complaint(&found, function, call));
        let Some(mut causes) = causes.collect::<Option<Vec<String>>>() else {
            return Arguments::Fit;
        };
        let function = found.symbols[0];
        let has_overloads = self.rules(function.file).has_overloads;
        // An extension may take what the members do not.
        if has_overloads
            && matches!(self.apart(|| self.candidates(at)).value, Value::Declared(other) if other.symbols.iter().any(|&symbol| self.declaration(symbol).kind.is_callable() && !found.symbols.contains(&symbol)))
        {
            return Arguments::Unknown;
        }
        causes.dedup();
        let cause = if causes.len() == 1 { causes.remove(0) } else { "fits no overload".into() };
        let counts = |file| (self.rules(file).counts_arguments)(self.source.path(file));
        Arguments::Misfit(Misfit {
            function,
            cause,
            is_error: counts(file) && counts(function.file),
        })
    }

    /// Whether `function` could be what `call` calls, going by its arguments.
    pub(super) fn may_take(&self, function: Symbol, call: Call) -> bool {
        let found = Found { symbols: vec![function], ..Found::default() };
        let is_counted = (self.rules(call.file).counts_arguments)(self.source.path(call.file));
        if is_counted && self.is_countable(call) && self.has_plain_parameters(function) {
            self.complaint(&found, function, call).is_none()
        } else {
            self.by_count(&found, call).is_some()
        }
    }

    /// Where a function has several results, one call can be all the arguments.
    fn is_countable(&self, call: Call) -> bool {
        let is_call = |&id: &ExpressionId| {
            matches!(
                self.facts(call.file).expression(id),
                Expression::Call { .. } | Expression::Unknown
            )
        };
        let may_be_several = self.rules(call.file).typing == Typing::ByMethods
            && matches!(call.arguments, [only] if is_call(only));
        !call.is_spread && !may_be_several
    }

    fn has_plain_parameters(&self, function: Symbol) -> bool {
        let declaration = self.declaration(function);
        declaration.kind.is_callable()
            && declaration.inside.is_some()
            && !(declaration.is_getter || declaration.is_wrapped || declaration.inherits_defaults)
            && !self.facts(function.file).is_unsure(declaration.at.start)
    }

    /// The functions that `call` names, itself or through a constant, or the own constructors of the type that it names.
    fn called(&self, call: Call) -> Option<Found> {
        let callee = self.resolve(
            call.file,
            call.callee,
            if call.is_new { Wanted::Type } else { Wanted::Function },
        );
        let Value::Declared(named) = &callee else { return None };
        let (first, declaration) = (named.symbols[0], self.declaration(named.symbols[0]));
        let found = match declaration.kind {
            DeclarationKind::Type => {
                let instance = self.constructed(&callee, call)?;
                let is_own =
                    |&constructor: &Symbol| self.owner(constructor) == Some(instance.scope);
                self.constructors(&instance).filter(|found| found.symbols.iter().all(is_own))?
            }
            DeclarationKind::Variable => {
                let is_constant = named.symbols.len() == 1
                    && !declaration.is_typed
                    && !declaration.is_reassigned
                    && !self.is_member(first)
                    && !self.is_local(first);
                let Value::Declared(held) = self.held(callee.clone()) else { return None };
                Some(Found::clone(&held))
                    .filter(|held| is_constant && !self.is_member(held.symbols[0]))?
            }
            _ => Found::clone(named),
        };
        Some(found)
            .filter(|found| found.symbols.iter().all(|&symbol| self.has_plain_parameters(symbol)))
    }

    /// Why `function` does not take the arguments of `call`.
    fn complaint(&self, found: &Found, function: Symbol, call: Call) -> Option<String> {
        let names: Vec<&str> =
            call.arguments.iter().filter_map(|&id| self.label(call.file, id)).collect();
        let (parameters, unnamed) =
            (self.open_parameters(found, function), call.arguments.len() - names.len());
        let cause = self.compare(&parameters, unnamed, &names)?;
        let fits_as_method = unnamed > 0
            && self.may_pass_receiver(function, call)
            && self.compare(&parameters, unnamed - 1, &names).is_none();
        (!fits_as_method).then_some(cause)
    }

    fn compare(&self, parameters: &[Symbol], unnamed: usize, names: &[&str]) -> Option<String> {
        let is_open = parameters.iter().any(|&parameter| self.declaration(parameter).is_variadic);
        let is_unknown =
            |name: &&&str| parameters.iter().all(|&parameter| self.name(parameter) != **name);
        if let Some(name) = names.iter().find(is_unknown).filter(|_| !is_open) {
            return Some(format!("has no parameter {name}"));
        }
        if !is_open && unnamed + names.len() > parameters.len() {
            return Some(format!(
                "takes {}, not {}",
                count(parameters.len(), "argument"),
                unnamed + names.len()
            ));
        }
        let is_needed = |&&parameter: &&Symbol| {
            let declaration = self.declaration(parameter);
            !declaration.is_optional
                && !declaration.is_variadic
                && !names.contains(&self.name(parameter))
        };
        let lacking: Vec<&str> = parameters
            .iter()
            .filter(is_needed)
            .skip(unnamed)
            .map(|&parameter| self.name(parameter))
            .collect();
        let given = unnamed + names.len();
        match lacking[..] {
            [] => None,
            // Without their types, there is no telling which of the unnamed ones is left out.
            [name] if !name.is_empty() && (unnamed == 0 || !names.is_empty()) => {
                Some(format!("needs {name}"))
            }
            _ => Some(format!("needs {}, not {given}", count(given + lacking.len(), "argument"))),
        }
    }

    fn label(&self, file: usize, argument: ExpressionId) -> Option<&'a str> {
        let Expression::Named { parameter, .. } = self.facts(file).expression(argument) else {
            return None;
        };
        let Expression::Keyword { name, .. } = self.facts(file).expression(parameter) else {
            return None;
        };
        Some(self.text_of(file, name))
    }

    /// As in `Kiln.fire(kiln, pot)`.
    fn may_pass_receiver(&self, function: Symbol, call: Call) -> bool {
        let is_of_type = || match self.facts(call.file).expression(call.callee) {
            Expression::Member { of, .. } => {
                matches!(self.value(call.file, of), Value::Declared(_))
            }
            Expression::Name { .. } => {
                self.declaration(function).kind != DeclarationKind::Constructor
            }
            _ => true,
        };
        // Where the receiver is a parameter with a keyword, a function without that has none.
        let has_receiver = || {
            let Declaration { at, whole, .. } = *self.declaration(function);
            let end = self
                .parameters(function)
                .next()
                .map_or(whole.end, |first| self.declaration(first).whole.start);
            let head = ByteRange { start: at.end, end }.of(&self.file(function.file).text);
            !is_among("self", self.rules(function.file).keywords) || has_word(head, "self", false)
        };
        let rules = self.rules(function.file);
        !rules.has_overloads
            && rules.typing != Typing::ByShape
            && self.is_member(function)
            && has_receiver()
            && is_of_type()
    }
}
