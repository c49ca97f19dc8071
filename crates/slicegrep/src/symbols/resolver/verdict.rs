//! Whether a reference means a symbol. To rule one out takes a [`Meaning`], which only a
//! declaration or an outside name that the resolver has reached can give.

use std::cell::RefCell;

use foldhash::HashMap;

use super::value::Found;
use super::{ExpressionRef, Known, OutsideName, Resolver, Symbol, Value};
use crate::symbols::rules::{BareMembers, Typing};
use crate::syntax::facts::{DeclarationKind, Expression, Reference, UseKind, Wanted};

/// Of targets that a member is not known to inherit from, this many are tried.
pub(super) const MOST_UNRELATED: usize = 8;
/// With more targets than this, a member is not compared with each: it may be tied to any.
const MOST_COMPARED: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    Yes,
    Maybe,
    No,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Certain,
    Possible,
    Other(Meaning),
}

/// What a name was followed to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Declaration(Symbol),
    /// A file of the project.
    Module(usize),
    Outside(OutsideName),
}

pub(crate) struct Judgement {
    pub verdict: Verdict,
    /// The position of the target that it certainly means.
    pub target: Option<usize>,
    /// It has the name of an alias, even if that is spelled the same.
    pub is_aliased: bool,
}

/// Symbols whose references are sought together. They have one name, and so cost little more than one.
pub(crate) struct Targets {
    pub symbols: Vec<Symbol>,
    /// Of their languages.
    pub families: Vec<&'static str>,
    /// One of them is declared in syntax that was not understood, and so may be the twin of any other.
    pub(super) is_misread: bool,
    pub(super) is_global: bool,
    /// Those that a type can implement without saying so.
    shapes: std::cell::OnceCell<Vec<Symbol>>,
    /// By canonical symbol.
    positions: HashMap<Symbol, usize>,
    /// Those that may be called through a value of an outside type.
    pub(super) implementers: std::cell::OnceCell<Vec<Symbol>>,
    has_trait_member: std::cell::OnceCell<bool>,
    is_mixed_in: std::cell::OnceCell<bool>,
    /// Those whose types have bases.
    pub(super) with_bases: std::cell::OnceCell<Vec<Symbol>>,
    /// For other declarations: whether a use of each can reach a target.
    reached_through: RefCell<HashMap<Symbol, bool>>,
}

impl Verdict {
    pub fn certainty(&self) -> Certainty {
        match self {
            Verdict::Certain => Certainty::Yes,
            Verdict::Possible => Certainty::Maybe,
            Verdict::Other(_) => Certainty::No,
        }
    }
}

impl From<Verdict> for Judgement {
    fn from(verdict: Verdict) -> Judgement {
        Judgement { verdict, target: None, is_aliased: false }
    }
}

impl Resolver<'_> {
    pub fn targets(&self, symbols: &[Symbol]) -> Targets {
        let positions = symbols
            .iter()
            .enumerate()
            .rev()
            .map(|(at, &symbol)| (self.canonical(symbol), at))
            .collect();
        let mut families: Vec<&str> =
            symbols.iter().map(|symbol| self.file(symbol.file).family).collect();
        families.sort_unstable();
        families.dedup();
        Targets {
            symbols: symbols.to_vec(),
            families,
            is_misread: symbols.iter().any(|&symbol| self.is_misread(symbol)),
            is_global: symbols.iter().any(|&symbol| self.is_global(symbol)),
            shapes: Default::default(),
            positions,
            implementers: Default::default(),
            with_bases: Default::default(),
            has_trait_member: Default::default(),
            is_mixed_in: Default::default(),
            reached_through: RefCell::default(),
        }
    }

    /// The position of the target that `symbol` is a declaration of.
    pub fn position(&self, targets: &Targets, symbol: Symbol) -> Option<usize> {
        targets.positions.get(&self.canonical(symbol)).copied()
    }

    pub(super) fn follow_reference(
        &self,
        file: usize,
        reference: &Reference,
        wants_constructor: bool,
    ) -> Known<Value> {
        let mut known = self.apart(|| match reference.call.map(|id| ExpressionRef { file, id }) {
            Some(call) if wants_constructor => self.constructor(call),
            Some(call) if self.may_call_library(call) || self.may_call_extension(call) => {
                Value::Unknown
            }
            // With type arguments the callee is a value of the type, and the name still the type.
            Some(call) if let found @ Value::Declared(_) = self.callee(call) => found,
            _ => self.resolve(file, reference.expression, reference.wanted),
        });
        if let Value::Declared(found) = &known.value
            && self.may_mean_own_member(file, reference, found)
        {
            known.value = Value::Unknown;
        }
        known.is_doubtful |= self.facts(file).is_unsure(reference.at.start);
        known
    }

    /// The declarations that `reference` may mean. `None` if that is not known; empty if it is outside the project.
    pub fn meaning(&self, file: usize, reference: &Reference) -> Option<Vec<Symbol>> {
        match self.follow_reference(file, reference, false).value {
            Value::Declared(found) => Some(self.definitions(&found.symbols)),
            value => value.is_known().then(Vec::new),
        }
    }

    pub fn judge(&self, file: usize, reference: &Reference, targets: &Targets) -> Judgement {
        let wants_constructor = targets
            .symbols
            .first()
            .is_some_and(|&target| self.declaration(target).kind == DeclarationKind::Constructor);
        let Known { value, is_doubtful } =
            self.follow_reference(file, reference, wants_constructor);
        let meaning = match value {
            Value::Declared(found) => match self.judge_found(file, reference, &found, targets) {
                Judgement { verdict: Verdict::Other(meaning), .. } => Some(meaning),
                judgement => return judgement,
            },
            Value::Outside(_) | Value::ForeignMember(_)
                if self.may_be_added_outside(file, reference, targets) =>
            {
                None
            }
            // What an outside variable holds in turn may be the project's own.
            Value::Outside(name)
                if self.rules(file).typing == Typing::Dynamic
                    && name.path.split('.').count() > 2 =>
            {
                None
            }
            Value::Outside(name) => Some(Meaning::Outside(OutsideName::clone(&name))),
            Value::Foreign(foreign) => Some(Meaning::Outside(OutsideName::clone(&foreign.name))),
            Value::ForeignMember(member) => self.outside_meaning(file, reference, &member, targets),
            Value::Package(path) => self.package_meaning(file, &path),
            Value::Module(module) => match self.judge_default_export(module.file, targets) {
                Some(judgement) => return judgement,
                None => Some(Meaning::Module(module.file)),
            },
            _ => None,
        };
        self.rule_out(meaning.filter(|_| !is_doubtful), targets).into()
    }

    fn rule_out(&self, meaning: Option<Meaning>, targets: &Targets) -> Verdict {
        match meaning {
            Some(Meaning::Outside(name))
                if targets
                    .symbols
                    .first()
                    .is_some_and(|&target| self.may_be_behind(&name, target)) =>
            {
                Verdict::Possible
            }
            other => other.map_or(Verdict::Possible, Verdict::Other),
        }
    }

    /// A name for a whole module means what that exports as a whole.
    fn judge_default_export(&self, module: usize, targets: &Targets) -> Option<Judgement> {
        let Value::Declared(found) =
            self.resolve(module, self.facts(module).default_export, Wanted::Any)
        else {
            return None;
        };
        let target = Some(found.symbols.iter().find_map(|&symbol| self.position(targets, symbol))?);
        Some(Judgement { verdict: Verdict::Certain, target, is_aliased: true })
    }

    fn package_meaning(&self, file: usize, path: &str) -> Option<Meaning> {
        if path.contains('/')
            || self.rules(file).packages != crate::symbols::rules::Packages::ByPath
        {
            return Some(Meaning::Outside(OutsideName {
                module: path.to_owned(),
                path: String::new(),
            }));
        }
        let Value::Outside(outside) = self.outside_package(file, path) else { return None };
        Some(Meaning::Outside(OutsideName::clone(&outside)))
    }

    fn judge_found(
        &self,
        file: usize,
        reference: &Reference,
        found: &Found,
        targets: &Targets,
    ) -> Judgement {
        let positions: Vec<Option<usize>> =
            found.symbols.iter().map(|&symbol| self.position(targets, symbol)).collect();
        if positions.iter().all(Option::is_some) {
            let kind = self.declaration(found.symbols[0]).kind;
            // A derive macro may only be named like a type.
            let is_macro = kind.is_type()
                && reference.wanted == Wanted::Function
                && reference.kind == UseKind::Read;
            let is_of_self = kind.is_callable() && self.is_member(found.symbols[0]);
            if is_macro
                || self.may_be_hidden_outside(file, reference, found.symbols[0])
                || (is_of_self && self.is_run_with_other_self(file, reference))
            {
                return Verdict::Possible.into();
            }
            let target =
                positions[0].filter(|_| positions.iter().all(|position| *position == positions[0]));
            return Judgement { verdict: Verdict::Certain, target, is_aliased: found.is_aliased };
        }
        if let Some(judgement) = self.judge_fixture(found.symbols[0], targets) {
            return judgement;
        }
        if let [key] = found.symbols[..]
            && let Some(target) = self.target_under_key(key, targets)
        {
            return Judgement { verdict: Verdict::Certain, target: Some(target), is_aliased: true };
        }
        let may_be_twin = |&symbol: &Symbol| self.may_be_twin(symbol, targets);
        let may_reach = |&symbol: &Symbol| self.may_dispatch(file, reference, symbol, targets);
        // An assignment that was followed to a getter calls the setter.
        let written = reference.at.of(&self.file(file).text);
        let may_set = reference.kind == UseKind::Write
            && self.declaration(found.symbols[0]).kind.is_callable()
            && (self.rules(file).other_members)(written)
                .iter()
                .any(|name| name == self.key(targets.symbols[0]));
        let may_be_hidden = || {
            let outer = self
                .behind_inherited(file, reference.expression, found.symbols[0], reference.wanted);
            matches!(outer, Value::Declared(outer) if outer.symbols.iter().any(|&symbol| self.position(targets, symbol).is_some()))
        };
        if may_set
            || positions.iter().any(Option::is_some)
            || found.symbols.iter().any(|symbol| may_be_twin(symbol) || may_reach(symbol))
            || may_be_hidden()
        {
            return Verdict::Possible.into();
        }
        Verdict::Other(Meaning::Declaration(found.symbols[0])).into()
    }

    /// The function or class that `key` of a literal holds, as in `export default { fire }`.
    fn target_under_key(&self, key: Symbol, targets: &Targets) -> Option<usize> {
        let given = Some(self.declaration(key).value).filter(|_| self.is_in_literal(key))?;
        let Value::Declared(held) =
            self.apart(|| self.resolve(key.file, given, Wanted::Value)).value
        else {
            return None;
        };
        let is_code = self.declaration(held.symbols[0]).kind != DeclarationKind::Variable
            && !self.is_member(held.symbols[0]);
        self.position(targets, held.symbols[0]).filter(|_| is_code)
    }

    /// Whether `reference`, which means the member `found`, can reach a target when it runs.
    fn may_dispatch(
        &self,
        file: usize,
        reference: &Reference,
        found: Symbol,
        targets: &Targets,
    ) -> bool {
        if !self.is_member(found) {
            return self.is_stray(found) && self.is_member(targets.symbols[0]);
        }
        if *targets.is_mixed_in.get_or_init(|| self.is_mixed_in_from_outside(targets.symbols[0])) {
            return true;
        }
        if self.is_fixed(file, reference) {
            return false;
        }
        if let Some(&is_reached) = targets.reached_through.borrow().get(&found) {
            return is_reached;
        }
        let reaches = |&target: &Symbol| self.overrides(target, found) != Certainty::No;
        let related = self.may_be_related(found, targets);
        let is_reached = related.len() > MOST_COMPARED || related.iter().any(reaches);
        targets.reached_through.borrow_mut().insert(found, is_reached);
        is_reached
    }

    /// Whether the receiver of `reference` is a variable that only ever holds one new object.
    pub(super) fn is_fixed(&self, file: usize, reference: &Reference) -> bool {
        let Expression::Member { of, .. } = self.facts(file).expression(reference.expression)
        else {
            return false;
        };
        let is_new = |file: usize, id| self.is_construction(ExpressionRef { file, id });
        match self.resolve(file, of, Wanted::Value) {
            // With several bases, what follows a class depends on the class below it.
            _ if let Expression::Super(_) = self.facts(file).expression(of) => {
                self.rules(file).typing != Typing::Dynamic
            }
            Value::Declared(found) if let [variable] = found.symbols[..] => {
                let declaration = self.declaration(variable);
                self.is_local(variable)
                    && !declaration.is_reassigned
                    && (declaration.is_exact
                        || (!declaration.is_typed && is_new(variable.file, declaration.value)))
            }
            _ => is_new(file, of),
        }
    }

    /// Whether `reference` is to a member, and a target is of a trait that any type may be given, or of a built-in class that the project has opened.
    fn may_be_added_outside(&self, file: usize, reference: &Reference, targets: &Targets) -> bool {
        let is_of_trait =
            |&target: &Symbol| self.owner_of(target).is_some_and(|owner| self.is_interface(owner));
        let rules = self.rules(file);
        if rules.reopens_types && rules.typing == Typing::Dynamic {
            return targets
                .symbols
                .first()
                .and_then(|&target| self.owner_of(target))
                .is_some_and(|owner| self.is_reserved(owner));
        }
        rules.extension_keyword.is_some()
            && reference.wanted == Wanted::Function
            && !matches!(self.facts(file).expression(reference.expression), Expression::Name { .. })
            && *targets.has_trait_member.get_or_init(|| targets.symbols.iter().any(is_of_trait))
    }

    /// Whether the import or export `link` stands for a target.
    pub fn judge_link(&self, link: Symbol, targets: &Targets) -> Judgement {
        let Known { value, is_doubtful } = self.apart(|| self.follow(vec![link], Wanted::Any));
        let meaning = match value {
            Value::Declared(found) => {
                match found.symbols.iter().find_map(|&symbol| self.position(targets, symbol)) {
                    Some(target) => {
                        return Judgement {
                            verdict: Verdict::Certain,
                            target: Some(target),
                            is_aliased: found.is_aliased,
                        };
                    }
                    None => Some(Meaning::Declaration(found.symbols[0])),
                }
            }
            Value::Module(module)
                if let Some(judgement) = self.judge_default_export(module.file, targets) =>
            {
                return judgement;
            }
            Value::Module(module) => Some(Meaning::Module(module.file)),
            Value::Outside(name) => Some(Meaning::Outside(OutsideName::clone(&name))),
            Value::Package(path) => self.package_meaning(link.file, &path),
            _ => None,
        };
        self.rule_out(meaning.filter(|_| !is_doubtful), targets).into()
    }

    /// What `symbol` stands for: itself, unless it is an import or an export that can be followed.
    pub fn linked(&self, symbol: Symbol) -> Vec<Symbol> {
        match self.follow(vec![symbol], Wanted::Any) {
            Value::Declared(found) => found.symbols.clone(),
            _ => Vec::new(),
        }
    }

    /// The position of a target that `member` overrides, with how sure that is.
    pub fn overridden(&self, member: Symbol, targets: &Targets) -> Option<(usize, Certainty)> {
        let is_shape = |&target: &Symbol| self.is_of_shape(target);
        let shapes = targets
            .shapes
            .get_or_init(|| targets.symbols.iter().copied().filter(is_shape).collect());
        // A base that was not found may be the type of any target.
        let bases = self
            .namesakes_above(member)
            .into_iter()
            .chain(shapes.iter().copied().take(MOST_COMPARED))
            .chain(targets.symbols.iter().copied().take(MOST_UNRELATED));
        let rated = bases
            .filter_map(|base| Some((self.position(targets, base)?, self.overrides(member, base))));
        rated
            .filter(|&(_, certainty)| certainty != Certainty::No)
            .min_by_key(|&(_, certainty)| certainty)
            .or((shapes.len() > MOST_COMPARED).then_some((0, Certainty::Maybe)))
    }

    /// Whether the call at `reference`, which could not be followed, has a form that suits `symbol`.
    pub fn could_call(&self, file: usize, reference: &Reference, symbol: Symbol) -> bool {
        let callee = self.facts(file).expression(reference.expression);
        let suits_receiver = self.is_member(symbol) != matches!(callee, Expression::Name { .. })
            || matches!(callee, Expression::Scoped { .. })
            || self.rules(file).bare_members == BareMembers::Everywhere;
        let takes = |id| self.may_take(symbol, self.call(ExpressionRef { file, id }));
        suits_receiver && !self.is_in_literal(symbol) && reference.call.is_none_or(takes)
    }

    /// Whether the file `file` exports a target as its default.
    pub fn exports_by_default(&self, file: usize, targets: &Targets) -> bool {
        self.source.file(file).is_some() && self.judge_default_export(file, targets).is_some()
    }

    /// The name that the alias `symbol` is given for. Empty for a default export or a module.
    pub fn aliased_name(&self, symbol: Symbol) -> Option<&str> {
        let declaration =
            Some(self.declaration(symbol)).filter(|declaration| declaration.is_alias)?;
        match self.facts(symbol.file).expression(declaration.value) {
            Expression::Name { name, .. }
            | Expression::Member { name, .. }
            | Expression::Scoped { name, .. } => Some(self.text_of(symbol.file, name)),
            Expression::Declared(index) => Some(self.name(Symbol { index, ..symbol })),
            _ => Some(""),
        }
    }
}
