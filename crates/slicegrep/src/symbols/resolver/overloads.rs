//! Chooses among functions of one name, by the number and the types of a call's arguments.

use super::calls::Call;
use super::value::{Foreign, Found};
use super::{Certainty, ExpressionRef, Resolver, ScopeRef, Symbol, Value};
use crate::symbols::File;
use crate::symbols::rules::Library;
use crate::syntax::facts::{DeclarationKind, Expression};
use crate::text::is_among;

/// How far a type is from one that takes anything.
const FAR: usize = 100;
/// Of more overloads than this, a call may mean any.
const MOST_OVERLOADS: usize = 200;

/// How well an argument suits a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    /// In this many steps of conversion or inheritance.
    Sure(usize),
    Unknown,
    No,
}

impl Resolver<'_> {
    fn is_overloadable(&self, symbol: Symbol) -> bool {
        self.rules(symbol.file).has_overloads && self.declaration(symbol).kind.is_callable()
    }

    /// The parameters that the arguments of a call of `found` go to.
    pub(super) fn open_parameters(&self, found: &Found, function: Symbol) -> Vec<Symbol> {
        let mut parameters: Vec<Symbol> = self.parameters(function).collect();
        // An extension may have its receiver as its first parameter.
        let is_receiver = |first: &Symbol| {
            self.declaration(function).extends == Some(self.declaration(*first).value)
        };
        let is_on_value = found.receiver.is_known()
            && !matches!(&found.receiver, Value::Instance(of) if self.owner(function).is_some_and(|owner| self.is_same_type(owner, of.scope)));
        if is_on_value && parameters.first().is_some_and(is_receiver) {
            parameters.remove(0);
        }
        parameters
    }

    /// The parameter of `function` that gets the argument at `position`.
    pub(super) fn parameter_for(
        &self,
        found: &Found,
        function: Symbol,
        call: Call,
        position: usize,
    ) -> Option<Symbol> {
        let (parameters, facts) = (self.open_parameters(found, function), self.facts(call.file));
        let last = parameters.last().copied();
        match facts.expression(*call.arguments.get(position)?) {
            Expression::Named { parameter, .. } => {
                let Expression::Keyword { name, .. } = facts.expression(parameter) else {
                    return None;
                };
                parameters
                    .into_iter()
                    .find(|&parameter| self.name(parameter) == self.text_of(call.file, name))
            }
            // A lambda behind the brackets goes to the last parameter, past those with defaults.
            Expression::Declared(_)
                if position + 1 == call.arguments.len()
                    && position + 1 < parameters.len()
                    && matches!(self.content(last?), Value::Declared(_))
                    && !matches!(self.content(parameters[position]), Value::Declared(_)) =>
            {
                last
            }
            _ => {
                let variadic = parameters
                    .iter()
                    .take(position)
                    .copied()
                    .find(|&parameter| self.declaration(parameter).is_variadic);
                variadic.or(parameters.get(position).copied())
            }
        }
    }

    /// Whether `function` takes as many arguments as `call` has. A default may be in another declaration of it.
    pub(super) fn takes(&self, found: &Found, function: Symbol, call: Call) -> bool {
        let parameters = self.open_parameters(found, function);
        let needed = parameters
            .iter()
            .filter(|&&parameter| {
                !self.declaration(parameter).is_optional && !self.declaration(parameter).is_variadic
            })
            .count();
        let is_open = parameters.iter().any(|&parameter| self.declaration(parameter).is_variadic);
        let may_lack_defaults = self.declaration(function).inherits_defaults;
        call.is_spread
            || ((needed <= call.arguments.len() || may_lack_defaults)
                && (is_open || call.arguments.len() <= parameters.len()))
    }

    /// Whether `function` could take the arguments of `call`.
    pub(super) fn accepts(&self, function: Symbol, call: Call) -> bool {
        let found = Found { symbols: vec![function], ..Found::default() };
        // Where a function has several results, one call can be all the arguments.
        let is_one_call = matches!(call.arguments, [only] if matches!(self.facts(call.file).expression(*only), Expression::Call { .. }));
        // A trait's method may be given its receiver as an argument.
        is_one_call
            || self.rules(function.file).extension_keyword.is_some()
            || self.takes(&found, function, call)
    }

    /// `found` without the overloads that take other numbers of arguments. `None` if that leaves none.
    pub(super) fn by_count(&self, found: &Found, call: Call) -> Option<Found> {
        if found.symbols.len() > MOST_OVERLOADS {
            return Some(found.clone());
        }
        let fits =
            |&symbol: &Symbol| !self.is_overloadable(symbol) || self.takes(found, symbol, call);
        let symbols: Vec<Symbol> = found.symbols.iter().copied().filter(fits).collect();
        (!symbols.is_empty()).then(|| Found { symbols, ..found.clone() })
    }

    /// `found` without the overloads that the types of the arguments rule out, or that another suits better.
    pub(super) fn by_types(&self, found: &Found, call: Call) -> Found {
        if found.symbols.len() > MOST_OVERLOADS {
            return found.clone();
        }
        let functions = self.definitions(&found.symbols);
        if functions.len() < 2
            || call.is_spread
            || !functions.iter().all(|&symbol| self.is_overloadable(symbol))
        {
            return found.clone();
        }
        let arguments: Vec<Value> = call
            .arguments
            .iter()
            .map(|&argument| self.apart(|| self.value(call.file, argument)).value)
            .collect();
        let mut rated: Vec<Rated> = functions
            .into_iter()
            .map(|function| self.rate(found, function, call, &arguments))
            .collect();
        rated.retain(|candidate| !candidate.fits.contains(&Fit::No));
        rated.retain(|candidate| self.is_seen_from(candidate.function, call.file) != Certainty::No);
        let is_seen = |one: &Rated| self.is_seen_from(one.function, call.file) == Certainty::Yes;
        let is_beaten = |candidate: &Rated| {
            rated.iter().any(|other| {
                other.beats(candidate)
                    && !candidate.beats(other)
                    && (is_seen(other) || !is_seen(candidate))
            })
        };
        let symbols: Vec<Symbol> = rated
            .iter()
            .filter(|candidate| !is_beaten(candidate))
            .map(|candidate| candidate.function)
            .collect();
        if symbols.is_empty() { found.clone() } else { Found { symbols, ..found.clone() } }
    }

    /// Whether `file` may call `function`. An overload that it cannot see takes no part in the choice.
    fn is_seen_from(&self, function: Symbol, file: usize) -> Certainty {
        let declaration = self.declaration(function);
        let is_open =
            function.file == file || !(declaration.is_private || declaration.is_restricted);
        let Some(owner) = self.owner_of(function).filter(|_| !is_open) else {
            return Certainty::Yes;
        };
        let has_packages = self.rules(function.file).type_file_suffix.is_some();
        match () {
            () if self.twins(owner).iter().any(|part| part.file == file) => Certainty::Yes,
            () if declaration.is_private => Certainty::No,
            () if has_packages && self.share_a_package(function.file, file) => Certainty::Yes,
            () => Certainty::Maybe,
        }
    }

    /// Whether a bare call may be of the standard library's function, as the project's of that name do not suit it exactly.
    pub(super) fn may_call_library(&self, at: ExpressionRef) -> bool {
        let (call, rules) = (self.call(at), self.rules(at.file));
        let Expression::Name { name, .. } = self.facts(at.file).expression(call.callee) else {
            return false;
        };
        if !rules.has_overloads || !is_among(self.text_of(at.file, name), rules.library.globals) {
            return false;
        }
        let Value::Declared(found) = self.callee(at) else { return false };
        let value = |&argument| self.apart(|| self.value(at.file, argument)).value;
        let arguments: Vec<Value> = call.arguments.iter().map(value).collect();
        let suits = |&symbol: &Symbol| {
            let is_exact = || {
                self.rate(&found, symbol, call, &arguments)
                    .fits
                    .iter()
                    .all(|&fit| fit == Fit::Sure(0))
            };
            !self.is_overloadable(symbol) || (self.takes(&found, symbol, call) && is_exact())
        };
        !found.symbols.iter().any(suits)
    }

    /// Whether a call may be of an extension, as it surely suits none of the members.
    pub(super) fn may_call_extension(&self, at: ExpressionRef) -> bool {
        let (call, rules) = (self.call(at), self.rules(at.file));
        if !rules.has_overloads || !rules.has_extensions || call.is_spread {
            return false;
        }
        let Value::Declared(found) = self.callee(at) else { return false };
        let Value::Declared(extensions) = self.extensions_beside(&found, at.file) else {
            return false;
        };
        let value = |&argument| self.apart(|| self.value(at.file, argument)).value;
        let arguments: Vec<Value> = call.arguments.iter().map(value).collect();
        let fits = |found: &Found, symbol: Symbol| self.rate(found, symbol, call, &arguments).fits;
        let is_generic =
            matches!(self.facts(at.file).expression(call.callee), Expression::Generic { .. });
        let surely_suits = |&member: &Symbol| {
            let declaration = self.declaration(member);
            let is_closed = declaration.is_private && member.file != at.file;
            !self.is_overloadable(member)
                || (!is_closed
                    && (!is_generic || declaration.type_parameters.length > 0)
                    && fits(&found, member).iter().all(|fit| matches!(fit, Fit::Sure(_))))
        };
        let may_suit = |all: Found| {
            all.symbols
                .iter()
                .any(|&one| !self.is_overloadable(one) || !fits(&all, one).contains(&Fit::No))
        };
        !found.symbols.iter().any(surely_suits)
            && extensions.symbols.iter().all(|extension| !found.symbols.contains(extension))
            && self.by_count(&extensions, call).is_some_and(may_suit)
    }

    fn rate(&self, found: &Found, function: Symbol, call: Call, arguments: &[Value]) -> Rated {
        let library = &self.rules(call.file).library;
        let has_one_each = self.open_parameters(found, function).len() == arguments.len();
        let (mut fits, mut types, mut is_padded) = (Vec::new(), Vec::new(), !has_one_each);
        for (position, argument) in arguments.iter().enumerate() {
            let parameter = self.parameter_for(found, function, call, position);
            let typed = parameter.map(|parameter| {
                self.apart(|| self.content(parameter)).value.substitute(&found.bindings)
            });
            let mut fit =
                typed.as_ref().map_or(Fit::No, |typed| self.fit(library, argument, typed));
            if let Some(all) = parameter.filter(|&parameter| {
                self.declaration(parameter).is_variadic && !matches!(fit, Fit::Sure(_))
            }) {
                is_padded = true;
                fit = match (self.fit(library, argument, &self.passed_as(all)), fit) {
                    // It may be the whole array.
                    _ if *argument == Value::Unknown && has_one_each => Fit::Unknown,
                    (Fit::Sure(steps), _) => Fit::Sure(steps + 2 * FAR),
                    (Fit::No, whole) => whole,
                    (one, _) => one,
                };
            }
            fits.push(fit);
            types.push(typed.unwrap_or_default());
        }
        Rated { function, fits, types, is_padded }
    }

    fn fit(&self, library: &Library, argument: &Value, parameter: &Value) -> Fit {
        let is_number = |foreign: &Foreign| rank(library, foreign).is_some();
        let is_closed = |foreign: &Foreign| is_number(foreign) || foreign.is(library.closed);
        match (argument, parameter) {
            (_, Value::Parameter(typed)) if !self.content(*typed).is_known() => Fit::Sure(FAR - 1),
            (_, Value::Foreign(top)) if top.is(library.top) => {
                Fit::Sure(if argument == parameter { 0 } else { FAR })
            }
            (Value::Unknown, _) | (_, Value::Unknown | Value::Null) => Fit::Unknown,
            (_, Value::Parameter(typed)) => match self
                .deeper(Fit::Unknown, || self.fit(library, argument, &self.content(*typed)))
            {
                _ if argument == parameter => Fit::Sure(0),
                Fit::Sure(steps) => Fit::Sure(steps + 1),
                other => other,
            },
            (Value::Parameter(typed), _) => {
                self.deeper(Fit::Unknown, || self.fit(library, &self.content(*typed), parameter))
            }
            (Value::Null, Value::Foreign(foreign))
                if is_number(foreign)
                    && foreign.name.name().starts_with(char::is_lowercase)
                    && library.has_primitives =>
            {
                Fit::No
            }
            (Value::Instance(narrow), Value::Instance(wide)) => {
                match self.distance(narrow.scope, wide.scope) {
                    Some(steps) => Fit::Sure(steps),
                    None if self.lineage(narrow.scope).has_unknown => Fit::Unknown,
                    None if self.may_convert(narrow.scope) || self.may_convert(wide.scope) => {
                        Fit::Unknown
                    }
                    None => Fit::No,
                }
            }
            (Value::Instance(narrow), Value::Foreign(wide)) => {
                let lineage = self.lineage(narrow.scope);
                match lineage.foreign.iter().any(|base| base.name.name() == wide.name.name()) {
                    true => Fit::Sure(FAR / 2),
                    false if self.may_convert(narrow.scope) => Fit::Unknown,
                    false if is_closed(wide) && !is_number(wide) => Fit::No,
                    false if lineage.has_unknown || !lineage.foreign.is_empty() => Fit::Unknown,
                    false => Fit::No,
                }
            }
            (Value::Foreign(_), Value::Instance(wide)) if !self.may_convert(wide.scope) => Fit::No,
            (Value::Foreign(given), Value::Foreign(wanted)) => {
                self.fit_foreign(library, given, wanted)
            }
            (Value::Declared(function), Value::Foreign(wanted))
                if self.declaration(function.symbols[0]).kind == DeclarationKind::Function
                    && is_closed(wanted) =>
            {
                Fit::No
            }
            (Value::Foreign(given), Value::Declared(_)) if is_closed(given) => Fit::No,
            _ => Fit::Unknown,
        }
    }

    /// Whether the type at `scope` may declare a conversion that needs no cast.
    fn may_convert(&self, scope: ScopeRef) -> bool {
        let File { rules, text, .. } = self.file(scope.file);
        rules.conversion_mark.is_some_and(|mark| self.scope(scope).range.of(text).contains(mark))
    }

    fn fit_foreign(&self, library: &Library, given: &Foreign, wanted: &Foreign) -> Fit {
        let is_closed =
            |foreign: &Foreign| rank(library, foreign).is_some() || foreign.is(library.closed);
        let is_box = |number: &Foreign| number.name.name().starts_with(char::is_uppercase);
        match (rank(library, given), rank(library, wanted)) {
            _ if given.name.name() == wanted.name.name() => {
                match (given.arguments.first(), wanted.arguments.first()) {
                    // An array of numbers converts to no other.
                    (Some(Value::Foreign(held)), Some(Value::Foreign(typed)))
                        if given.is(library.closed)
                            && held.name.name() != typed.name.name()
                            && (rank(library, held).is_some()
                                || rank(library, typed).is_some()) =>
                    {
                        Fit::No
                    }
                    (Some(held), Some(typed)) if given.is(library.closed) => {
                        self.fit(library, held, typed)
                    }
                    _ => Fit::Sure(0),
                }
            }
            // A box is opened only if nothing takes it as it is.
            (Some(from), Some(to))
                if from <= to && library.has_primitives && is_box(given) && !is_box(wanted) =>
            {
                Fit::Sure(FAR + 1 + to - from)
            }
            // A number is boxed only if no wider one will do.
            (Some(from), Some(to)) if from <= to => {
                Fit::Sure(1 + to - from + if is_box(wanted) { FAR / 4 } else { 0 })
            }
            (Some(_), Some(_)) if library.narrows_numbers => Fit::Sure(FAR / 2),
            _ if is_closed(wanted) && (is_closed(given) || !library.narrows_numbers) => Fit::No,
            _ => Fit::Unknown,
        }
    }

    /// Of `extensions`, those that are added to the nearest type of `value`, and whether that is sure.
    pub(super) fn nearest_extensions(
        &self,
        extensions: impl Iterator<Item = Symbol>,
        value: &Value,
    ) -> (Vec<Symbol>, bool) {
        let rate = |symbol: Symbol| {
            let extended = self.extended(symbol).unwrap_or_default();
            // What a block adds to any type with some bounds gives way to that type's own members.
            let is_blanket = matches!(extended, Value::Parameter(_))
                && self.declaration(symbol).extends.is_none();
            (
                symbol,
                if is_blanket {
                    Fit::Unknown
                } else {
                    self.fit(&self.rules(symbol.file).library, value, &extended)
                },
            )
        };
        let rated: Vec<(Symbol, Fit)> = extensions.map(rate).collect();
        let sure = rated.iter().filter_map(|&(symbol, fit)| {
            if let Fit::Sure(steps) = fit { Some((steps, symbol)) } else { None }
        });
        let nearest = sure.clone().map(|(steps, _)| steps).min();
        let symbols =
            sure.filter(|&(steps, _)| Some(steps) == nearest).map(|(_, symbol)| symbol).collect();
        (symbols, nearest.is_some() || rated.iter().all(|&(_, fit)| fit == Fit::No))
    }

    /// What an arithmetic operator gives: a string, or the wider of two numbers, and at least an `int`.
    pub(super) fn arithmetic(&self, file: usize, operands: Vec<Value>) -> Value {
        let library = &self.rules(file).library;
        let string = library.closed.split(' ').next().unwrap_or("");
        if let Some(text) = operands
            .iter()
            .find(|operand| matches!(operand, Value::Foreign(foreign) if foreign.is(string)))
        {
            return text.clone();
        }
        let ranked = operands.into_iter().map(|operand| {
            Some((
                if let Value::Foreign(foreign) = &operand {
                    rank(library, foreign)?
                } else {
                    None?
                },
                operand,
            ))
        });
        let widest = ranked
            .collect::<Option<Vec<_>>>()
            .and_then(|all| all.into_iter().max_by_key(|&(rank, _)| rank));
        let narrowest = library
            .numbers
            .split_whitespace()
            .enumerate()
            .find(|(_, names)| names.split('/').any(|name| name == "int"));
        match (widest, narrowest) {
            (Some((rank, _)), Some((least, names))) if rank < least => {
                Value::builtin(names.split('/').next().unwrap_or(names), [])
            }
            (widest, _) => widest.map_or(Value::Unknown, |(_, value)| value),
        }
    }
}

/// The position of a number's type among the library's.
fn rank(library: &Library, foreign: &Foreign) -> Option<usize> {
    library
        .numbers
        .split_whitespace()
        .position(|names| names.split('/').any(|name| name == foreign.name.name()))
}

/// An overload, with how each argument suits it.
struct Rated {
    function: Symbol,
    fits: Vec<Fit>,
    types: Vec<Value>,
    /// It needs defaults, or takes further arguments.
    is_padded: bool,
}

impl Rated {
    /// Whether no argument can suit `other` better, and one at least suits it worse.
    fn beats(&self, other: &Rated) -> bool {
        let mut is_better = other.is_padded && !self.is_padded;
        for (at, pair) in self.fits.iter().zip(&other.fits).enumerate() {
            match pair {
                (Fit::Sure(own), Fit::Sure(others)) if own <= others => is_better |= own < others,
                (Fit::Sure(0), Fit::Unknown) => is_better = true,
                (Fit::Unknown, Fit::Unknown)
                    if self.types[at].is_known() && self.types[at] == other.types[at] => {}
                _ => return false,
            }
        }
        is_better
    }
}
