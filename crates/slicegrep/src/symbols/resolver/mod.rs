//! Follows a name through scopes, imports and types. What it cannot follow is `Unknown`, and an
//! unknown reference is never ruled out.

mod members;
mod modules;
mod names;
mod values;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::facts::{
    Declaration, DeclarationKind, Expression, Facts, Index, Reference, Scope, ScopeKind, TOP,
    Wanted,
};
use super::language::Language;

/// The files of a project, by number.
pub(crate) trait Source {
    /// Below the project's root, with forward slashes.
    fn paths(&self) -> &[String];
    fn text(&self, file: usize) -> Option<&str>;
    /// `None` unless the resolver reads its language.
    fn file(&self, file: usize) -> Option<&File>;
    /// The files that have `word`, in order; of `among`, if that is given.
    fn having(&self, word: &str, among: Option<&[usize]>) -> Vec<usize>;
}

pub(crate) struct File {
    pub text: Arc<str>,
    pub facts: Arc<Facts>,
}

/// A declaration in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Symbol {
    pub file: usize,
    pub index: Index,
}

/// A scope in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Place {
    file: usize,
    scope: Index,
}

#[derive(Clone, Debug, PartialEq)]
enum Value {
    Unknown,
    Null,
    Builtin,
    /// A module, type or function of another project.
    External,
    /// A value of such a type.
    Foreign,
    /// A member of such a value, which a type of this project may implement.
    ForeignMember,
    /// With dots; in Go and Python, a folder.
    Package(Rc<str>),
    Module(Place),
    /// Several are overloads, or declarations of which any may be meant.
    Declared(Rc<[Symbol]>),
    Instance(Place),
    /// A foreign collection of these.
    List(Rc<Value>),
    Tuple(Rc<[Value]>),
}

/// Whether a reference means a given symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Certain,
    Possible,
    Other,
}

type Memo<K, V> = RefCell<HashMap<K, V>>;

pub(crate) struct Resolver<'a> {
    source: &'a dyn Source,
    layout: modules::Layout<'a>,
    depth: Cell<usize>,
    /// Since `depth` was last 0.
    steps: Cell<usize>,
    resolved: Memo<(usize, Index, Wanted), Value>,
    in_packages: Memo<(Rc<str>, &'a str), Vec<Symbol>>,
    in_modules: Memo<(Place, &'a str, Wanted), Option<Value>>,
    parts: Memo<Place, Rc<[Place]>>,
    held: Memo<Rc<[Symbol]>, Value>,
}

impl<'a> Resolver<'a> {
    pub fn new(source: &'a dyn Source) -> Resolver<'a> {
        Resolver {
            source,
            layout: modules::Layout::new(source),
            depth: Cell::new(0),
            steps: Cell::new(0),
            resolved: Memo::default(),
            in_packages: Memo::default(),
            in_modules: Memo::default(),
            parts: Memo::default(),
            held: Memo::default(),
        }
    }

    /// The declarations that `reference` may mean. `None` if that is not known; empty if it is outside the project.
    pub fn meaning(&self, file: usize, reference: &Reference) -> Option<Vec<Symbol>> {
        match self.resolve(file, reference.expression, reference.wanted) {
            Value::Declared(symbols) => Some(symbols.to_vec()),
            Value::Unknown => None,
            _ => Some(Vec::new()),
        }
    }

    pub fn judge(&self, file: usize, reference: &Reference, target: Symbol) -> Verdict {
        let language = self.facts(target.file).language;
        let is_possible = match self.resolve(file, reference.expression, reference.wanted) {
            Value::Declared(found) if found.iter().all(|it| self.is_same(*it, target)) => {
                return Verdict::Certain;
            }
            Value::Declared(found) => found.iter().any(|&it| {
                // Where types are not checked, the declared one is only a hint.
                let is_hint = language.declares_by_assigning()
                    && self.overrides(it, target) != Verdict::Other;
                self.is_same(it, target)
                    || is_hint
                    || (self.overrides(target, it) != Verdict::Other
                        && self.may_dispatch(file, reference, target))
            }),
            Value::Unknown | Value::Null => self.is_in_reach(file, reference, target),
            Value::ForeignMember
                if !self.fits(reference, target) || !self.may_dispatch(file, reference, target) =>
            {
                false
            }
            Value::ForeignMember => {
                self.owner(target).is_some_and(|owner| {
                    language.is_structural()
                        || language.has_extensions()
                        || self.has_unseen_base(owner)
                        || self.is_of_object(target)
                }) || (language.has_extensions() && language != Language::Rust)
            }
            _ => false,
        };
        if is_possible { Verdict::Possible } else { Verdict::Other }
    }

    /// Whether a reference that could not be followed has a form that could mean `target`.
    fn is_in_reach(&self, file: usize, reference: &Reference, target: Symbol) -> bool {
        let (facts, declaration) = (self.facts(file), self.declaration(target));
        let is_member = self.is_member(target);
        if facts.language != self.facts(target.file).language {
            return true;
        }
        self.fits(reference, target)
            && match facts.expressions[reference.expression as usize] {
                Expression::Key => {
                    declaration.kind == DeclarationKind::Value || facts.language == Language::Java
                }
                Expression::Member(of, _)
                    if !is_member
                        && matches!(facts.language, Language::Python | Language::Script)
                        && !self.may_be_module(file, of) =>
                {
                    false
                }
                Expression::Name(..) if is_member => {
                    facts.language.has_implicit_this() || facts.language == Language::Rust
                }
                // Only a package has a function as a member, and only a name stands for a package.
                Expression::Member(of, _) if !is_member && facts.language == Language::Go => {
                    matches!(facts.expressions[of as usize], Expression::Name(..))
                        && self.resolve(file, of, Wanted::Value) == Value::Unknown
                }
                _ => {
                    !self.is_local(target)
                        || (file == target.file && declaration.line <= reference.line)
                }
            }
    }

    /// Whether `target` takes the arguments of `reference`, in a language that counts them.
    fn fits(&self, reference: &Reference, target: Symbol) -> bool {
        let language = self.facts(target.file).language;
        match reference.wanted {
            // One call may give all the arguments of another.
            Wanted::Function(Some(1)) if language == Language::Go => {
                self.declaration(target).arity.1 > 0
            }
            Wanted::Function(count) if language.has_overloads() || language == Language::Go => {
                self.takes(target, count)
            }
            _ => true,
        }
    }

    /// Whether the receiver of `reference` can be of a type that has `target`.
    fn may_dispatch(&self, file: usize, reference: &Reference, target: Symbol) -> bool {
        let Expression::Member(of, _) = self.facts(file).expressions[reference.expression as usize]
        else {
            return true;
        };
        match self.exact_type(file, of) {
            Some(Value::Instance(exact)) => {
                !matches!(self.in_type(exact, self.name(target), reference.wanted), Value::Declared(found) if !found.iter().any(|it| self.is_same(*it, target)))
            }
            Some(Value::Foreign | Value::List(_)) => self.facts(file).language.has_extensions(),
            _ => true,
        }
    }

    /// Every Java or C# object has these, whatever its declared type.
    fn is_of_object(&self, symbol: Symbol) -> bool {
        ["toString", "equals", "hashCode", "ToString", "Equals", "GetHashCode"]
            .contains(&self.name(symbol))
    }

    /// Whether two declarations are of one thing: a prototype and its definition, an overload's stub
    /// and its body, or two assignments.
    pub fn is_same(&self, a: Symbol, b: Symbol) -> bool {
        let (first, second, language) =
            (self.declaration(a), self.declaration(b), self.facts(a.file).language);
        if a == b || self.name(a) != self.name(b) || language != self.facts(b.file).language {
            return a == b;
        }
        let are_functions = first.kind == DeclarationKind::Function && second.kind == first.kind;
        if are_functions
            && language.has_overloads()
            && (language != Language::C || first.arity.1 != second.arity.1)
        {
            return false;
        }
        if a.file == b.file && first.scope == second.scope {
            let shadows = language.declares_in_order() && self.is_local(a);
            return !shadows && (first.kind == second.kind || language.is_structural());
        }
        let is_shared = |it: Symbol| !self.declaration(it).is_private || a.file == b.file;
        language.reopens_types()
            && is_shared(a)
            && is_shared(b)
            && match (self.owner(a), self.owner(b)) {
                (Some(x), Some(y)) => self.is_same_type(x, y),
                _ => {
                    first.scope == TOP
                        && second.scope == TOP
                        && self.facts(a.file).package == self.facts(b.file).package
                }
            }
    }

    /// Whether no other function can name it.
    pub fn is_local(&self, symbol: Symbol) -> bool {
        self.scope(self.home(symbol)).kind.is_local()
    }

    pub fn is_member(&self, symbol: Symbol) -> bool {
        let scope = self.scope(self.home(symbol));
        // Such a type may be a namespace.
        scope.kind.has_members()
            && (self.declaration(symbol).kind != DeclarationKind::Type
                || scope.kind != ScopeKind::Type)
    }

    pub fn is_default_export(&self, symbol: Symbol) -> bool {
        matches!(self.resolve(symbol.file, self.facts(symbol.file).default, Wanted::Any), Value::Declared(found) if found.contains(&symbol))
    }

    /// The imports and exports in `file` that rename `name`, or give a default export a name.
    pub fn aliases(&self, file: usize, name: &str) -> Vec<Symbol> {
        let Some(File { text, facts }) = self.source.file(file) else { return Vec::new() };
        let renames = |it: &Declaration| match facts.expressions[it.value as usize] {
            Expression::Name(old, _) | Expression::Member(_, old) => old.of(text) == name,
            Expression::Default(_) => true,
            _ => false,
        };
        let all = (0..)
            .zip(&facts.declarations)
            .filter(|it| matches!(it.1.kind, DeclarationKind::Import | DeclarationKind::Export));
        all.filter(|it| it.1.name.of(text) != name && renames(it.1))
            .map(|(index, _)| Symbol { file, index })
            .collect()
    }

    /// Whether the import or export `alias` is another name for `target`.
    pub fn is_alias_of(&self, alias: Symbol, target: Symbol) -> bool {
        matches!(self.follow(vec![alias], Wanted::Any), Value::Declared(found) if found.iter().any(|it| self.is_same(*it, target)))
    }

    pub fn name(&self, symbol: Symbol) -> &'a str {
        self.declaration(symbol).name.of(&self.file(symbol.file).text)
    }

    pub fn declaration(&self, symbol: Symbol) -> &'a Declaration {
        &self.facts(symbol.file).declarations[symbol.index as usize]
    }

    /// Every declaration of `name` in `file`, imports too.
    pub fn named(&self, file: usize, name: &str) -> Vec<Symbol> {
        let Some(File { text, facts }) = self.source.file(file) else { return Vec::new() };
        let all = (0..).zip(&facts.declarations);
        all.filter(|it| it.1.name.of(text) == name)
            .map(|(index, _)| Symbol { file, index })
            .collect()
    }

    fn file(&self, file: usize) -> &'a File {
        self.source.file(file).expect("a place is made only for a file that was read")
    }

    fn facts(&self, file: usize) -> &'a Facts {
        &self.file(file).facts
    }

    fn scope(&self, place: Place) -> &'a Scope {
        &self.facts(place.file).scopes[place.scope as usize]
    }

    fn home(&self, symbol: Symbol) -> Place {
        Place { file: symbol.file, scope: self.declaration(symbol).scope }
    }

    fn inside(&self, symbol: Symbol) -> Option<Place> {
        self.declaration(symbol).inside.map(|scope| Place { file: symbol.file, scope })
    }

    /// `find()`, or `otherwise` if the search has gone too deep, as it does in a circle, or too
    /// wide, as it does in a circle that branches.
    fn deeper<T>(&self, otherwise: T, find: impl FnOnce() -> T) -> T {
        const DEEPEST: usize = 120;
        const MOST_STEPS: usize = 200_000;
        self.steps.set(if self.depth.get() == 0 { 0 } else { self.steps.get() + 1 });
        if self.depth.get() >= DEEPEST || self.steps.get() >= MOST_STEPS {
            return otherwise;
        }
        self.depth.set(self.depth.get() + 1);
        let found = find();
        self.depth.set(self.depth.get() - 1);
        found
    }

    /// What `find` gives for `key`, once. A search that comes back to itself gets `meanwhile`.
    fn once<K: std::hash::Hash + Eq + Clone, V: Clone>(
        &self,
        memo: &Memo<K, V>,
        key: K,
        meanwhile: V,
        find: impl FnOnce() -> V,
    ) -> V {
        if let Some(known) = memo.borrow().get(&key) {
            return known.clone();
        }
        self.deeper(meanwhile.clone(), || {
            memo.borrow_mut().insert(key.clone(), meanwhile);
            let found = find();
            memo.borrow_mut().insert(key, found.clone());
            found
        })
    }
}
