//! Whether a member of an outside type rules a use out. The members of such a type are not known, so
//! nothing shows when the type was inferred wrongly. Only one that the source states counts.

use super::library::SEQUENCE;
use super::value::{Foreign, ForeignMember};
use super::verdict::{MOST_UNRELATED, Meaning, Targets};
use super::{ExpressionRef, OutsideName, Resolver, Symbol, Value};
use crate::symbols::rules::{Gives, Typing};
use crate::syntax::facts::{Expression, ExpressionId, Reference, Wanted};
use crate::text::is_among;

impl Resolver<'_> {
    /// `None` if a target may be what runs for this member of an outside type.
    pub(super) fn outside_meaning(
        &self,
        file: usize,
        reference: &Reference,
        member: &ForeignMember,
        targets: &Targets,
    ) -> Option<Meaning> {
        let library = &self.rules(file).library;
        let Value::Foreign(foreign) = &member.of else { return None };
        let may_be_own = targets.is_misread && foreign.name.module.is_empty();
        // A pointer has no members, so a wrapper was taken for one.
        if foreign.is("*")
            || !self.has_stated_receiver(file, reference)
            || (!foreign.is(library.closed) && (may_be_own || self.may_pass_on(foreign, member)))
        {
            return None;
        }
        let is_closed = foreign.is_concrete
            || foreign.is(library.closed)
            || foreign.name.name().starts_with('<')
            || self.is_fixed(file, reference);
        let may_implement = |&target: &Symbol| {
            let rules = self.rules(target.file);
            let is_implicit = match rules.typing {
                Typing::Nominal => false,
                Typing::ByMethods => self.declaration(target).kind.is_callable(),
                _ => true,
            };
            self.is_member(target)
                && (is_implicit
                    || self.has_unseen_base(target)
                    || is_among(self.name(target), rules.library.protocol))
        };
        let implementers = targets
            .implementers
            .get_or_init(|| targets.symbols.iter().copied().filter(may_implement).collect());
        let is_open = !is_closed
            && (implementers.len() > MOST_UNRELATED
                || implementers
                    .iter()
                    .any(|&target| self.may_run_for(file, reference, foreign, target)));
        (!is_open).then(|| {
            Meaning::Outside(
                if foreign.name.name().starts_with('<') {
                    OutsideName::default()
                } else {
                    OutsideName::clone(&foreign.name)
                }
                .member(&member.name),
            )
        })
    }

    /// Whether the outside `name` may get its meaning from `target`.
    pub(super) fn may_be_behind(&self, name: &OutsideName, target: Symbol) -> bool {
        let (rules, is_member) = (self.rules(target.file), self.is_member(target));
        let is_qualified = name.path.split('.').count() == 2;
        // An object such as Django's `settings` has the constants of one of the project's modules.
        let is_setting = rules.typing == Typing::Dynamic
            && name.path.starts_with(char::is_lowercase)
            && !self.name(target).contains(char::is_lowercase);
        let is_generated = |owner: Symbol| {
            let mut names = rules
                .generated_types
                .split_whitespace()
                .map(|form| form.replace('*', self.name(owner)));
            names.any(|made| {
                name.module.split('.').chain(name.path.split('.')).any(|part| part == made)
            })
        };
        // TypeScript can describe an outside module, and add to an outside type.
        let is_ambient = rules.typing == Typing::ByShape
            && (self.is_misread(target)
                || (self.facts(target.file).is_script
                    && (rules.described)(self.source.path(target.file)).is_some()));
        is_ambient
            || (is_qualified && !is_member && (rules.has_unread_modules || is_setting))
            || self.owner_of(target).is_some_and(is_generated)
    }

    /// Whether `target` may be what runs when `reference` takes its name from a value of the type `foreign`.
    fn may_run_for(
        &self,
        file: usize,
        reference: &Reference,
        foreign: &Foreign,
        target: Symbol,
    ) -> bool {
        let rules = self.rules(target.file);
        let is_checked = matches!(rules.typing, Typing::Nominal | Typing::ByMethods);
        let call =
            reference.call.filter(|_| is_checked && self.declaration(target).kind.is_callable());
        if call.is_some_and(|id| !self.accepts(target, self.call(ExpressionRef { file, id }))) {
            return false;
        }
        let Some(lineage) = self.implementer(target).map(|scope| self.lineage(scope)) else {
            return true;
        };
        let may_be_below = |base: &std::rc::Rc<Foreign>| {
            base.name.name() == foreign.name.name() || !base.is(rules.library.roots)
        };
        rules.typing != Typing::Nominal
            || lineage.has_unknown
            || is_among(self.name(target), rules.library.protocol)
            || lineage.foreign.iter().any(may_be_below)
    }

    /// Whether the outside type `wrapper` holds a type of the project with this member, and so may pass it on.
    fn may_pass_on(&self, wrapper: &Foreign, member: &ForeignMember) -> bool {
        let has = |held: &Value| match held {
            Value::Instance(held) => {
                !self.own_members(held.scope, &member.name).is_empty()
                    || !self.members_above(held.scope, &member.name).is_empty()
            }
            // In C++, the wrapper may only be another name for it.
            Value::Parameter(_) => self.rules(member.from).specializes,
            _ => false,
        };
        wrapper.arguments.iter().any(has)
    }

    fn has_stated_receiver(&self, file: usize, reference: &Reference) -> bool {
        match self.facts(file).expression(reference.expression) {
            Expression::Member { of, .. } => self.apart(|| self.is_stated(file, of)).value,
            _ => true,
        }
    }

    /// Whether the source names the outside type of the expression `id`, or shows it by a literal.
    fn is_stated(&self, file: usize, id: ExpressionId) -> bool {
        let is_outside = |value: &Value| matches!(value, Value::Foreign(_) | Value::Null);
        let at = ExpressionRef { file, id };
        self.once(&self.memos.stated, at, false, || match self.facts(file).expression(id) {
            Expression::Super(_) | Expression::Null => true,
            _ if !self.value(file, id).alternatives().iter().all(is_outside) => false,
            Expression::Builtin { .. }
            | Expression::Instance(_)
            | Expression::Concrete(_)
            | Expression::Generic { .. }
            | Expression::This(_)
            | Expression::Call { is_new: true, .. } => true,
            Expression::Held(of)
            | Expression::Pointee(of)
            | Expression::Awaited(of)
            | Expression::Narrowed { to: of, .. } => self.is_stated(file, of),
            Expression::Element(of) | Expression::Indexed(of) => {
                self.is_stated_collection(file, of)
            }
            Expression::Either(parts) => {
                self.facts(file).list(parts).iter().all(|&part| self.is_stated(file, part))
            }
            Expression::Call { callee, .. } => match self.callee(at) {
                Value::ForeignMember(_) => self.is_of_stated_collection(file, callee),
                callee => self.gives_stated(file, &callee),
            },
            _ => self.gives_stated(file, &self.resolve(file, id, Wanted::Value)),
        })
    }

    /// The same, for a collection of the standard library, of which the tables know what it gives.
    fn is_stated_collection(&self, file: usize, id: ExpressionId) -> bool {
        let library = &self.rules(file).library;
        let is_known =
            |all: &Foreign| all.is(library.closed) || all.is(library.maps) || all.is(SEQUENCE);
        matches!(self.value(file, id), Value::Foreign(all) if is_known(&all))
            && self.is_stated(file, id)
    }

    fn is_of_stated_collection(&self, file: usize, member: ExpressionId) -> bool {
        matches!(self.facts(file).expression(member), Expression::Member { of, .. } if self.is_stated_collection(file, of))
    }

    /// As `is_stated`, for what the variable or function `named` holds or returns.
    fn gives_stated(&self, file: usize, named: &Value) -> bool {
        let is_stated =
            |&symbol: &Symbol| self.is_stated(symbol.file, self.declaration(symbol).value);
        match named {
            Value::Declared(found) => found.symbols.iter().all(is_stated),
            Value::Outside(function) => matches!(
                self.helper(file, function),
                Some(
                    Gives::Type(_)
                        | Gives::Keys
                        | Gives::Values
                        | Gives::Entries
                        | Gives::Sequence
                        | Gives::SequenceOfIt
                )
            ),
            _ => false,
        }
    }
}
