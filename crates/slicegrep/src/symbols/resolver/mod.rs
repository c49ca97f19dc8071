//! Follows a name through scopes, imports and types, only as far as it is asked to. What it cannot
//! follow is unknown, and an unknown reference is never ruled out: see `verdict`.

mod arguments;
mod blocks;
mod calls;
mod contents;
mod declared;
mod evaluate;
mod extensions;
mod files;
mod fixtures;
mod hiding;
mod hierarchy;
mod identity;
mod installed;
mod leftovers;
mod library;
mod likeness;
mod members;
mod mixins;
mod modules;
mod names;
mod outside;
mod overloads;
mod packages;
mod running;
mod subtypes;
mod ties;
mod twins;
mod value;
mod verdict;

use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

pub(crate) use self::arguments::{Arguments, Misfit};
use self::hierarchy::Lineage;
pub(crate) use self::leftovers::Fate;
pub(crate) use self::value::OutsideName;
use self::value::Value;
pub(crate) use self::verdict::{Certainty, Judgement, Meaning, Targets, Verdict};
use super::layout::Layout;
use super::{File, Rules, Source};
use crate::syntax::Facts;
use crate::syntax::facts::{
    ByteRange, Declaration, DeclarationId, DeclarationKind, ExpressionId, List, Name, Scope,
    ScopeId, ScopeKind, Wanted,
};

/// Bound one search, which a circle makes deep and a circle that branches makes wide.
const DEEPEST: usize = 160;
const MOST_STEPS: usize = 200_000;
/// Of the things that one name means in different builds, no more than this many are followed.
const MOST_TWINS: usize = 8;

/// A declaration in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Symbol {
    pub file: usize,
    pub index: DeclarationId,
}

/// A scope in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct ScopeRef {
    file: usize,
    scope: ScopeId,
}

/// An expression in a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ExpressionRef {
    file: usize,
    id: ExpressionId,
}

/// A name that is sought from a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sought<'a> {
    name: &'a str,
    wanted: Wanted,
    from: usize,
}

#[derive(Clone)]
struct Known<V> {
    value: V,
    is_doubtful: bool,
}

type Memo<K, V> = RefCell<HashMap<K, Known<V>>>;

#[derive(Default)]
struct Memos<'a> {
    resolved: Memo<(ExpressionRef, Wanted), Value>,
    candidates: Memo<ExpressionRef, Value>,
    callees: Memo<ExpressionRef, Value>,
    held: Memo<Symbol, Value>,
    in_modules: Memo<(ScopeRef, &'a str, Wanted), Option<Value>>,
    lineages: Memo<ScopeRef, Rc<Lineage>>,
    own_members: Memo<(ScopeRef, String), Rc<[Symbol]>>,
    extensions: Memo<(&'static str, String), Rc<[Symbol]>>,
    in_packages: Memo<packages::Declared, Rc<packages::ByPackage>>,
    in_folders: Memo<(Rc<str>, String), Rc<[Symbol]>>,
    beside: Memo<files::Beside, Rc<[usize]>>,
    /// For a name, whether each file that was looked at may declare it.
    sifted: RefCell<HashMap<(String, likeness::Expected), HashMap<usize, bool>>>,
    global_imports: Memo<&'static str, Rc<[ScopeRef]>>,
    canonical: Memo<Symbol, Symbol>,
    identities: RefCell<HashMap<identity::Key<'a>, Vec<Symbol>>>,
    stated: Memo<ExpressionRef, bool>,
    subtypes: Memo<(ScopeRef, ScopeRef), Certainty>,
    /// Names for which every file that has them is read, and not only the likely ones.
    sought_everywhere: RefCell<Vec<String>>,
}

pub(crate) struct Resolver<'a> {
    pub source: &'a dyn Source,
    layout: Rc<Layout<'a>>,
    /// By the first of each package's files.
    package_layouts: RefCell<HashMap<usize, Rc<Layout<'a>>>>,
    memos: Memos<'a>,
    depth: Cell<usize>,
    /// Since `depth` was last 0.
    steps: Cell<usize>,
    /// The current search has passed something that it could not look into, and that may have had its name.
    is_doubtful: Cell<bool>,
}

impl<'a> Resolver<'a> {
    pub fn new(source: &'a dyn Source) -> Resolver<'a> {
        Resolver {
            source,
            layout: Layout::new(source, 0..source.count()).into(),
            package_layouts: RefCell::default(),
            memos: Memos::default(),
            depth: Cell::new(0),
            steps: Cell::new(0),
            is_doubtful: Cell::new(false),
        }
    }

    pub fn file(&self, file: usize) -> &'a File {
        self.source.file(file).expect("a symbol or scope is made only for a file that was read")
    }

    pub fn layout(&self) -> &Layout<'a> {
        &self.layout
    }

    pub fn rules(&self, file: usize) -> &'static Rules {
        self.file(file).rules
    }

    pub fn declaration(&self, symbol: Symbol) -> &'a Declaration {
        self.facts(symbol.file).declaration(symbol.index)
    }

    /// As it is written. A component has that of its file.
    pub fn name(&self, symbol: Symbol) -> &'a str {
        match self.declaration(symbol).at.of(&self.file(symbol.file).text) {
            "" if self.declaration(symbol).kind == DeclarationKind::Type => self.key(symbol),
            written => written,
        }
    }

    /// The line of its name, from 0.
    pub fn line(&self, symbol: Symbol) -> usize {
        self.file(symbol.file).line_of(self.declaration(symbol).at.start)
    }

    pub fn symbols_in(&self, file: usize) -> impl Iterator<Item = Symbol> + use<> {
        let count = self.source.file(file).map_or(0, |read| read.facts.declarations.len());
        (0..count as DeclarationId).map(move |index| Symbol { file, index })
    }

    /// Those of `symbols_in` whose names, as written, have one of these `lengths` or none.
    pub fn symbols_by_length(
        &self,
        file: usize,
        lengths: Range<usize>,
    ) -> impl Iterator<Item = Symbol> + use<'a> {
        let declarations = self.source.file(file).map_or(&[][..], |read| &read.facts.declarations);
        let fits = move |at: ByteRange| at.start == at.end || lengths.contains(&at.bytes().len());
        (0..)
            .zip(declarations)
            .filter(move |(_, declaration)| fits(declaration.at))
            .map(move |(index, _)| Symbol { file, index })
    }

    /// Whether no other function can name it.
    pub fn is_local(&self, symbol: Symbol) -> bool {
        self.scope(self.home(symbol)).kind.is_local() || self.is_local_to_class_body(symbol)
    }

    fn is_local_to_class_body(&self, symbol: Symbol) -> bool {
        self.rules(symbol.file).runs_class_bodies
            && self.declaration(symbol).visible_from > 0
            && self.scope(self.home(symbol)).kind.has_members()
    }

    /// Whether it is a field with no accessor, which only its mark names.
    fn is_marked_field(&self, symbol: Symbol) -> bool {
        let declaration = self.declaration(symbol);
        self.rules(symbol.file).field_mark.is_some()
            && declaration.kind == DeclarationKind::Variable
            && declaration.is_forward
    }

    /// Whether one is such a field and the other a method.
    fn differ_by_mark(&self, a: Symbol, b: Symbol) -> bool {
        let differ = |field, method| {
            self.is_marked_field(field) && self.declaration(method).kind.is_callable()
        };
        differ(a, b) || differ(b, a)
    }

    pub fn is_member(&self, symbol: Symbol) -> bool {
        self.scope(self.home(symbol)).kind.has_members() && !self.is_local_to_class_body(symbol)
    }

    /// Whether it is a key of a literal.
    pub fn is_in_literal(&self, symbol: Symbol) -> bool {
        self.scope(self.home(symbol)).kind == ScopeKind::Object
    }

    /// Whether no other file can name it.
    fn is_private(&self, symbol: Symbol) -> bool {
        self.declaration(symbol).is_private
            && !(self.rules(symbol.file).is_header)(self.source.path(symbol.file))
    }

    /// The name by which it is looked up.
    pub fn key(&self, symbol: Symbol) -> &'a str {
        self.text_of(symbol.file, self.declaration(symbol).name)
    }

    fn text_of(&self, file: usize, name: Name) -> &'a str {
        let File { facts, text, .. } = self.file(file);
        facts.name(name, text)
    }

    fn facts(&self, file: usize) -> &'a Facts {
        &self.file(file).facts
    }

    fn scope(&self, at: ScopeRef) -> &'a Scope {
        self.facts(at.file).scope(at.scope)
    }

    fn home(&self, symbol: Symbol) -> ScopeRef {
        ScopeRef { file: symbol.file, scope: self.declaration(symbol).scope }
    }

    fn inside(&self, symbol: Symbol) -> Option<ScopeRef> {
        self.declaration(symbol).inside.map(|scope| ScopeRef { file: symbol.file, scope })
    }

    /// The declaration whose inside `at` is.
    fn owner_of_scope(&self, at: ScopeRef) -> Option<Symbol> {
        self.scope(at).owner.map(|index| Symbol { file: at.file, index })
    }

    fn symbols(
        &self,
        file: usize,
        list: List,
    ) -> impl ExactSizeIterator<Item = Symbol> + Clone + use<'a> {
        self.facts(file).list(list).iter().map(move |&index| Symbol { file, index })
    }

    fn doubt(&self) {
        self.is_doubtful.set(true);
    }

    /// `find()`, or `otherwise` if the search has gone too deep or too wide.
    fn deeper<T>(&self, otherwise: T, find: impl FnOnce() -> T) -> T {
        self.steps.set(if self.depth.get() == 0 { 0 } else { self.steps.get() + 1 });
        if self.depth.get() >= DEEPEST || self.steps.get() >= MOST_STEPS {
            self.doubt();
            return otherwise;
        }
        self.depth.set(self.depth.get() + 1);
        let found = find();
        self.depth.set(self.depth.get() - 1);
        found
    }

    /// What `find` gives, and whether that is in doubt, which leaves the current search as it was.
    fn apart<V>(&self, find: impl FnOnce() -> V) -> Known<V> {
        let outer = self.is_doubtful.replace(false);
        let value = find();
        Known { value, is_doubtful: self.is_doubtful.replace(outer) }
    }

    /// What `find` gives for `key`, once. A search that comes back to itself gets `meanwhile`.
    fn once<K: Hash + Eq + Clone, V: Clone>(
        &self,
        memo: &Memo<K, V>,
        key: K,
        meanwhile: V,
        find: impl FnOnce() -> V,
    ) -> V {
        let known = memo.borrow().get(&key).cloned();
        let known = known.unwrap_or_else(|| {
            let meanwhile = Known { value: meanwhile, is_doubtful: false };
            self.deeper(meanwhile.clone(), || {
                memo.borrow_mut().insert(key.clone(), meanwhile);
                let found = self.apart(find);
                memo.borrow_mut().insert(key, found.clone());
                found
            })
        });
        if known.is_doubtful {
            self.doubt();
        }
        known.value
    }
}
