//! Which declarations are of one thing: a prototype and its definition, an overload's stub and its
//! body, the parts of a partial class, or twins for two platforms.

use super::{Resolver, ScopeRef, Sought, Symbol, Value};
use crate::symbols::layout::folder;
use crate::symbols::rules::{Packages, Typing};
use crate::syntax::facts::{DeclarationKind, Expression, ScopeKind, TOP, Wanted};

/// Of the overloads before it, a declaration is compared with this many.
const MOST_COMPARED: usize = 200;

/// What declarations of one thing have in common, but for their parameters.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Key<'a> {
    home: Home<'a>,
    name: &'a str,
    /// Left out where a name means one thing in its scope, whatever its kinds.
    kind: Option<DeclarationKind>,
    is_static: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Home<'a> {
    Scope(ScopeRef),
    Type(Symbol),
    /// The object without a name that holds a type's shared members.
    Companion(Symbol),
    Module(&'a str),
    Package {
        family: &'static str,
        folder: &'a str,
        path: &'a str,
    },
}

impl<'a> Resolver<'a> {
    pub fn is_same(&self, a: Symbol, b: Symbol) -> bool {
        a == b || (self.key(a) == self.key(b) && self.canonical(a) == self.canonical(b))
    }

    pub(super) fn is_same_type(&self, a: ScopeRef, b: ScopeRef) -> bool {
        a == b
            || self
                .owner_of_scope(a)
                .zip(self.owner_of_scope(b))
                .is_some_and(|(a, b)| self.is_same(a, b))
    }

    /// One declaration that stands for all those of its thing.
    pub fn canonical(&self, symbol: Symbol) -> Symbol {
        let declaration = self.declaration(symbol);
        if self.key(symbol).is_empty() || (self.is_local(symbol) && !declaration.kind.is_callable())
        {
            return symbol;
        }
        let find = || {
            // To assign to an inherited field makes no new one.
            if declaration.is_forward
                && declaration.kind == DeclarationKind::Variable
                && let Some(&base) = self.namesakes_above(symbol).iter().find(|&&base| {
                    !self.declaration(base).is_static
                        && self.fits(base, Wanted::Value)
                        && !self.differ_by_mark(symbol, base)
                })
            {
                return self.canonical(base);
            }
            if let Some(code) = self.described_by(symbol) {
                return self.canonical(code);
            }
            let key = self.identity(symbol);
            let known = self.memos.identities.borrow().get(&key).cloned();
            known
                .into_iter()
                .flatten()
                .rev()
                .take(MOST_COMPARED)
                .find(|&other| self.are_twins(symbol, other))
                .unwrap_or_else(|| {
                    self.memos.identities.borrow_mut().entry(key).or_default().push(symbol);
                    symbol
                })
        };
        self.apart(|| self.once(&self.memos.canonical, symbol, symbol, find)).value
    }

    /// What a stub's declaration stands for, which its module may have imported from elsewhere.
    fn described_by(&self, stub: Symbol) -> Option<Symbol> {
        let declaration = self.declaration(stub);
        let is_own = declaration.scope == TOP && !declaration.kind.is_link();
        let path =
            (self.rules(stub.file).described)(self.source.path(stub.file)).filter(|_| is_own)?;
        let file =
            self.layout_at(&path).at(&path).filter(|&file| self.source.file(file).is_some())?;
        let sought = Sought { name: self.key(stub), wanted: Wanted::Any, from: stub.file };
        let Value::Declared(found) = self.in_module(ScopeRef { file, scope: TOP }, sought)? else {
            return None;
        };
        found
            .symbols
            .iter()
            .copied()
            .find(|&code| code.file != stub.file && self.key(code) == sought.name)
    }

    fn identity(&self, symbol: Symbol) -> Key<'a> {
        let (declaration, read, home) =
            (self.declaration(symbol), self.file(symbol.file), self.home(symbol));
        let scope = self.scope(home);
        let is_trait_impl = matches!(scope.kind, ScopeKind::Extension(_))
            && !scope.bases.is_empty()
            && !read.rules.has_overloads;
        // In Ruby, `class Shop::Kiln` opens the class that `module Shop` holds, so only the path tells.
        let goes_by_path =
            read.rules.runs_class_bodies && declaration.kind.is_type() && scope.path.is_some();
        let home = match (self.owner_of(symbol).filter(|_| !goes_by_path), scope.path) {
            (Some(owner), _) if !is_trait_impl => Home::Type(self.canonical(owner)),
            (None, None) if let Some(owner) = self.type_of_companion(home) => {
                Home::Companion(self.canonical(owner))
            }
            // The blocks of one TypeScript namespace are merged, and Rust may have a module for each platform.
            (None, None)
                if scope.kind == ScopeKind::Module
                    && let Some(owner) = self.owner_of_scope(home) =>
            {
                Home::Type(self.canonical(owner))
            }
            (None, Some(path))
                if !self.is_private(symbol) && read.rules.packages != Packages::None =>
            {
                let folder = if read.rules.packages == Packages::ByFolder {
                    folder(self.source.path(symbol.file))
                } else {
                    ""
                };
                Home::Package { family: read.family, folder, path: self.text_of(symbol.file, path) }
            }
            _ if home.scope == TOP => {
                Home::Module((read.rules.module_stem)(self.source.path(symbol.file)))
            }
            _ => Home::Scope(home),
        };
        let is_loose = read.rules.typing != Typing::Nominal && !read.rules.separates_members;
        let kind = if declaration.kind == DeclarationKind::TypeAlias {
            DeclarationKind::Type
        } else {
            declaration.kind
        };
        Key {
            home,
            name: self.key(symbol),
            kind: Some(kind).filter(|kind| !is_loose || kind.is_link()),
            is_static: declaration.is_static && !read.rules.has_overloads,
        }
    }

    /// The type that has all members of the object at `scope` as its own.
    pub(super) fn type_of_companion(&self, scope: ScopeRef) -> Option<Symbol> {
        let facts = self.facts(scope.file);
        let outer = facts.outwards(scope.scope).nth(2)?;
        let is_it = |&id: &u32| matches!(facts.expression(id), Expression::Inside(own) if own == scope.scope);
        facts.scope(outer).wildcards.iter().any(is_it).then_some(())?;
        self.owner_of_scope(ScopeRef { scope: outer, ..scope })
    }

    pub(super) fn is_same_home(&self, a: Symbol, b: Symbol) -> bool {
        self.identity(a).home == self.identity(b).home
    }

    /// Of two declarations with one key.
    fn are_twins(&self, a: Symbol, b: Symbol) -> bool {
        let [first, second] = [a, b].map(|symbol| self.declaration(symbol));
        let overloads = |symbol: Symbol| self.rules(symbol.file).has_overloads;
        let specializes = self.rules(a.file).specializes;
        if self.are_of_own_files(a, b) {
            return false;
        }
        if first.kind.is_type()
            && overloads(a)
            && first.kind == second.kind
            && !first.is_forward
            && !second.is_forward
        {
            return specializes || first.type_parameters.length == second.type_parameters.length;
        }
        if !first.kind.is_callable() || !overloads(a) || !overloads(b) {
            return !self.differ_by_mark(a, b);
        }
        let are_cases =
            specializes && first.type_parameters.length > 0 && second.type_parameters.length > 0;
        let is_beside =
            self.home(a) == self.home(b) && !first.is_forward && !second.is_forward && !are_cases;
        let extends_same = self.declaration(a).extends.is_none()
            || self.extended(a).zip(self.extended(b)).is_some_and(|(a, b)| self.is_like(&a, &b));
        extends_same
            && if is_beside {
                self.has_identical_parameters(a, b)
            } else {
                self.has_same_parameters(a, b)
            }
    }

    /// Each C file may define a struct of its own under one name, and each program a function.
    fn are_of_own_files(&self, a: Symbol, b: Symbol) -> bool {
        let is_defined = |&symbol: &Symbol| {
            let rules = self.rules(symbol.file);
            rules.compiles_files_apart
                && !self.declaration(symbol).is_forward
                && !(rules.is_header)(self.source.path(symbol.file))
        };
        let is_struct = |&symbol: &Symbol| {
            self.inside(symbol).is_some_and(|inside| self.scope(inside).kind.has_members())
        };
        let is_program = |symbol: &Symbol| {
            self.declared(ScopeRef { file: symbol.file, scope: TOP }, "main")
                .iter()
                .next()
                .is_some()
        };
        let both = [a, b];
        a.file != b.file
            && both.iter().all(is_defined)
            && (both.iter().all(is_struct) || both.iter().all(is_program))
    }

    /// One of `symbols` for each thing, and a definition where there is one.
    pub fn definitions(&self, symbols: &[Symbol]) -> Vec<Symbol> {
        if symbols.len() < 2 {
            return symbols.to_vec();
        }
        let (mut kept, mut positions) = (Vec::new(), foldhash::HashMap::default());
        let is_weak = |symbol: Symbol| {
            self.declaration(symbol).is_forward
                || self.declaration(symbol).kind == DeclarationKind::TypeAlias
        };
        for &symbol in symbols {
            let position = *positions.entry(self.canonical(symbol)).or_insert(kept.len());
            match kept.get_mut(position) {
                Some(known) if is_weak(*known) && !is_weak(symbol) => *known = symbol,
                Some(_) => {}
                None => kept.push(symbol),
            }
        }
        kept
    }

    pub(super) fn parameters(
        &self,
        function: Symbol,
    ) -> impl ExactSizeIterator<Item = Symbol> + Clone + use<'a> {
        self.symbols(function.file, self.declaration(function).parameters)
    }

    /// As far as is known.
    pub(super) fn has_same_parameters(&self, a: Symbol, b: Symbol) -> bool {
        self.compare_parameters(a, b, |a, b| self.is_like(a, b))
    }

    /// For Go, in which a method of an interface is matched by its results too.
    pub(super) fn has_same_signature(&self, a: Symbol, b: Symbol) -> bool {
        let agree = || match (self.content(a), self.content(b)) {
            (Value::Tuple(own), Value::Tuple(other)) => {
                own.len() == other.len()
                    && own.iter().zip(other.iter()).all(|(a, b)| self.is_like(a, b))
            }
            (own, other) => self.is_like(&own, &other),
        };
        self.has_same_parameters(a, b) && self.apart(agree).value
    }

    /// In C++, two outside names may be of one type, as `int32_t` and `int` are.
    pub(super) fn may_have_same_parameters(&self, a: Symbol, b: Symbol) -> bool {
        let are_outside =
            |a: &Value, b: &Value| matches!((a, b), (Value::Foreign(_), Value::Foreign(_)));
        self.rules(a.file).library.narrows_numbers
            && self.compare_parameters(a, b, |a, b| are_outside(a, b) || self.is_like(a, b))
    }

    fn has_identical_parameters(&self, a: Symbol, b: Symbol) -> bool {
        self.compare_parameters(a, b, |a, b| a.is_known() && a == b)
    }

    fn compare_parameters(
        &self,
        a: Symbol,
        b: Symbol,
        agree: impl Fn(&Value, &Value) -> bool,
    ) -> bool {
        let (own, other) = (self.parameters(a), self.parameters(b));
        let label = |parameter| self.name(parameter);
        if self.rules(a.file).has_labels && !own.clone().map(label).eq(other.clone().map(label)) {
            return false;
        }
        let compare = || {
            own.len() == other.len()
                && own.zip(other).all(|(a, b)| agree(&self.content(a), &self.content(b)))
        };
        self.apart(compare).value
    }

    /// Whether two values may be of one type. A type parameter may be of any.
    pub(super) fn is_like(&self, a: &Value, b: &Value) -> bool {
        match (a, b) {
            (Value::Instance(a), Value::Instance(b)) => {
                self.is_same_type(a.scope, b.scope)
                    || (self.owner_of_scope(a.scope).is_none()
                        && self.owner_of_scope(b.scope).is_none())
            }
            (Value::Foreign(a), Value::Foreign(b)) => {
                // Kindred languages name their built-in types alike, but for case.
                a.name.name().eq_ignore_ascii_case(b.name.name())
                    && a.arguments.iter().zip(b.arguments.iter()).all(|(a, b)| self.is_like(a, b))
            }
            (Value::Instance(_), Value::Foreign(_)) | (Value::Foreign(_), Value::Instance(_)) => {
                false
            }
            _ => true,
        }
    }
}
