//! Looks a name up in the scopes around it.

use super::{Resolver, ScopeRef, Sought, Symbol, Value};
use crate::symbols::layout::Located;
use crate::symbols::rules::{BareMembers, Packages, Typing};
use crate::syntax::facts::{DeclarationKind, ScopeKind, TOP, Wanted};
use crate::text::is_among;

/// The search of one name through the scopes around it.
struct Search<'a> {
    sought: Sought<'a>,
    /// Where the name stands.
    offset: u32,
    /// It has left a function, so what is declared later is there by the time that the name is used.
    has_left_function: bool,
    /// It has passed a place that may have the name, and that it could not look into.
    has_passed_unknown: bool,
    /// It has passed a type with a base outside the project, whose members are not known.
    has_passed_outside: bool,
    /// It has passed a receiver that may have any member.
    has_passed_open: bool,
    /// It has left a function, a class or a comprehension, none of which sees into a Python class around it.
    has_left_body: bool,
    /// It has left a companion object or a nested type, which has no instance of the type around it.
    has_left_instance: bool,
    /// A base's member that it has passed, which counts only if nothing further out has the name.
    inherited: Option<Value>,
}

impl<'a> Search<'a> {
    fn new(sought: Sought<'a>, offset: u32) -> Search<'a> {
        Search {
            sought,
            offset,
            has_left_function: false,
            has_passed_unknown: false,
            has_passed_outside: false,
            has_passed_open: false,
            has_left_body: false,
            has_left_instance: false,
            inherited: None,
        }
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn look_up(&self, from: ScopeRef, sought: Sought<'a>, offset: u32) -> Value {
        self.search(from, &mut Search::new(sought, offset))
    }

    /// Whether the way to a name leads past a receiver whose members are not all known, and may include it.
    pub(super) fn passes_open_receiver(
        &self,
        from: ScopeRef,
        sought: Sought<'a>,
        offset: u32,
    ) -> bool {
        let mut search = Search::new(sought, offset);
        self.apart(|| self.search(from, &mut search));
        search.has_passed_open
    }

    fn search(&self, from: ScopeRef, search: &mut Search<'a>) -> Value {
        let (sought, offset) = (search.sought, search.offset);
        for scope in self.facts(from.file).outwards(from.scope) {
            let at = ScopeRef { scope, ..from };
            if let Some(found) = self.in_scope(at, search) {
                if search.has_passed_unknown
                    && !matches!(&found, Value::Declared(found) if self.is_local(found.symbols[0]))
                {
                    self.doubt();
                }
                return found;
            }
            self.leave(at, search);
        }
        if let Some(inherited) = search.inherited.take() {
            return inherited;
        }
        // Behind `extends` or `instanceof`, a variable may stand where a type is read.
        let is_variable = sought.wanted == Wanted::Type
            && self.rules(from.file).typing == Typing::ByShape
            && matches!(
                self.look_up(from, Sought { wanted: Wanted::Value, ..sought }, offset),
                Value::Declared(_)
            );
        if is_variable { Value::Unknown } else { self.undeclared(search) }
    }

    fn leave(&self, at: ScopeRef, search: &mut Search) {
        let (scope, owner) = (self.scope(at), self.owner_of_scope(at));
        search.has_left_function |= scope.kind == ScopeKind::Function;
        // The block with an owner is where a class names its bases.
        search.has_left_body |= scope.kind != ScopeKind::Block || owner.is_none();
        search.has_passed_unknown |=
            self.may_run_elsewhere(at) && !search.sought.name.starts_with(char::is_uppercase);
        search.has_left_instance |= scope.is_static;
        search.has_left_instance |= scope.kind.has_members()
            && (owner.is_some_and(|owner| self.declaration(owner).is_nested)
                || self.type_of_companion(at).is_some());
    }

    /// Whether `at` is a Ruby block, which whatever is given it may run with another `self`. That leaves constants as they are.
    pub(super) fn may_run_elsewhere(&self, at: ScopeRef) -> bool {
        self.rules(at.file).runs_class_bodies
            && self.scope(at).kind == ScopeKind::Function
            && self.owner_of_scope(at).is_none_or(|own| self.name(own).is_empty())
    }

    fn in_scope(&self, at: ScopeRef, search: &mut Search<'a>) -> Option<Value> {
        let (scope, sought) = (self.scope(at), search.sought);
        if scope.kind.has_members() {
            match self.rules(at.file).bare_members {
                BareMembers::Everywhere
                    if self.rules(at.file).runs_class_bodies && !search.has_left_function =>
                {
                    if let Some(found) = self.in_class_body(at, search) {
                        return Some(found);
                    }
                }
                BareMembers::Everywhere => {
                    if let Some(found) = self.in_receiver(&self.this(at), search) {
                        return self.within_reach(found, at, search);
                    }
                }
                BareMembers::InBody if !search.has_left_body => {}
                _ => return None,
            }
        }
        // The body of `class Shop::Kiln` is not inside that of `Shop`.
        if self.rules(at.file).runs_class_bodies
            && scope.kind == ScopeKind::Module
            && at.scope != TOP
        {
            return None;
        }
        let own = self.visible(at, search);
        // A package has the declarations of this file too, and their overloads in others.
        let is_shared = |&symbol: &Symbol| {
            !self.declaration(symbol).kind.is_link() && !self.declaration(symbol).is_private
        };
        let is_overloadable = self.rules(at.file).has_overloads
            && sought.wanted != Wanted::Type
            && own.iter().all(is_shared);
        let shared = if own.is_empty() || is_overloadable {
            self.in_own_package(at, sought)
        } else {
            Vec::new()
        };
        let found = if shared.is_empty() { own } else { shared };
        if !found.is_empty() {
            self.doubt_if_replaced(at, sought, Some(search.offset));
            return Some(self.follow(found, sought.wanted));
        }
        if self.may_be_in_other_block(at, sought.name) {
            return Some(Value::Unknown);
        }
        let receiver = scope.receiver.map(|receiver| self.value(at.file, receiver));
        receiver.and_then(|receiver| self.in_receiver(&receiver, search)).or_else(|| {
            let found = self.in_wildcards(at, sought, Some(search.offset))?;
            search.has_passed_unknown |= !found.is_known();
            found.is_known().then_some(found)
        })
    }

    /// Whether `at` is one block of a TypeScript namespace, and another declares `name`.
    fn may_be_in_other_block(&self, at: ScopeRef, name: &str) -> bool {
        let is_merged = self.scope(at).kind == ScopeKind::Module
            && self.rules(at.file).typing == Typing::ByShape;
        let Some(owner) = self.owner_of_scope(at).filter(|_| is_merged) else { return false };
        self.named(at.file, name).into_iter().any(|symbol| {
            let block = self.home(symbol);
            block != at
                && self.scope(block).kind == ScopeKind::Module
                && self.owner_of_scope(block).is_some_and(|other| self.is_same(owner, other))
        })
    }

    /// The member that was `found` for the type at `at`, unless the search is to go on.
    fn within_reach(&self, found: Value, at: ScopeRef, search: &mut Search<'a>) -> Option<Value> {
        let Value::Declared(members) = &found else { return Some(found) };
        if search.has_left_instance
            && members.symbols.iter().all(|&member| self.needs_instance(member, at))
        {
            return self
                .in_wildcards(at, search.sought, Some(search.offset))
                .filter(Value::is_known);
        }
        if members.symbols.iter().all(|&member| self.gives_way(member, at)) {
            search.inherited.get_or_insert(found);
            return None;
        }
        Some(found)
    }

    /// Among the local variables of the body of a class, and then what the class itself can be asked.
    fn in_class_body(&self, at: ScopeRef, search: &mut Search<'a>) -> Option<Value> {
        let mut locals = self.visible(at, search);
        locals.retain(|&symbol| self.is_local_to_class_body(symbol));
        if !locals.is_empty() {
            return Some(Value::declared(locals));
        }
        let (this, name) = (self.this(at), search.sought.name);
        let is_method = !name.starts_with(char::is_uppercase);
        self.in_receiver(&if is_method { self.type_of(&this) } else { this }, search)
    }

    /// Among the members of a value that need not be written.
    fn in_receiver(&self, receiver: &Value, search: &mut Search<'a>) -> Option<Value> {
        if self.is_generated(receiver, search.sought.name) {
            return Some(self.member(receiver, search.sought));
        }
        match self.member_for_bare_name(receiver, search.sought) {
            found @ Value::Declared(_) => return Some(found),
            _ if search.sought.wanted == Wanted::Type || *receiver == Value::Null => {}
            _ if let Value::Instance(instance) = receiver => {
                let lineage = self.lineage(instance.scope);
                search.has_passed_unknown |= lineage.has_unknown;
                search.has_passed_outside |= !lineage.foreign.is_empty();
                let roots = self.rules(search.sought.from).library.roots;
                search.has_passed_open |=
                    lineage.has_unknown || lineage.foreign.iter().any(|base| !base.is(roots));
            }
            _ => (search.has_passed_unknown, search.has_passed_open) = (true, true),
        }
        None
    }

    /// What the scope `at` has declared by the time that the search's name is used.
    fn visible(&self, at: ScopeRef, search: &Search) -> Vec<Symbol> {
        let is_local = self.scope(at).kind.is_local();
        let is_there = |symbol: &Symbol| {
            let declaration = self.declaration(*symbol);
            match declaration.kind {
                DeclarationKind::Export => false,
                _ if search.has_left_function && self.is_local_to_class_body(*symbol) => false,
                // The body of a Python class has a method only below its definition.
                DeclarationKind::Function
                    if self.scope(at).kind.has_members()
                        && self.rules(at.file).bare_members == BareMembers::InBody =>
                {
                    declaration.whole.end <= search.offset
                }
                // `use time::time` does not start from itself.
                DeclarationKind::Import
                    if declaration.whole.bytes().contains(&(search.offset as usize)) =>
                {
                    false
                }
                _ => {
                    declaration.visible_from <= search.offset
                        || (search.has_left_function
                            && !is_local
                            && declaration.visible_from != u32::MAX)
                }
            }
        };
        let all = self.declared(at, search.sought.name);
        // Of local variables the last hides the others, which need not be looked at.
        let shadows = |symbol: &Symbol| is_local && self.declaration(*symbol).visible_from > 0;
        let earlier = all.partition_point(|symbol| !shadows(&symbol) || is_there(&symbol));
        if let Some(last) = earlier.checked_sub(1).map(|at| all.at(at)).filter(|last| {
            shadows(last) && is_there(last) && self.fits(*last, search.sought.wanted)
        }) {
            // C# declares a variable again only for another build.
            let other = earlier.checked_sub(2).filter(|_| self.rules(at.file).has_build_conditions);
            let meant = other.map(|at| all.at(at)).into_iter().chain([last]);
            let found = self.narrow(meant.collect(), search.sought.wanted);
            if !found.is_empty() {
                return found;
            }
        }
        let mut found = self.narrow(all.iter().filter(is_there).collect(), search.sought.wanted);
        if let Some(&last) = found.iter().rfind(|symbol| shadows(symbol)) {
            found = vec![last];
        }
        found
    }

    /// What a name means that no scope has.
    fn undeclared(&self, search: &Search<'a>) -> Value {
        let Sought { name, wanted, from } = search.sought;
        let rules = self.rules(from);
        if wanted != Wanted::Function {
            let path = self.source.path(from);
            let located = (rules.find_global)(&self.layout_at(path), path, name);
            match if rules.has_global_packages {
                self.or_installed(located, from, name)
            } else {
                located
            } {
                Located::Unknown => {}
                located => return self.located(located, name),
            }
        }
        if let Some(found) = self.in_global_imports(search.sought) {
            return found;
        }
        if is_among(name, rules.library.globals) {
            if search.has_passed_unknown && self.may_be_declared(search.sought) {
                self.doubt();
            }
            return Value::outside("", name);
        }
        // However it is imported, what no file of the project declares is from outside.
        match rules.packages {
            Packages::ByPath
                if wanted == Wanted::Value
                    && !name.starts_with(char::is_uppercase)
                    && !self.starts_own_package(from, name) =>
            {
                Value::Unknown
            }
            Packages::ByPath if wanted != Wanted::Function => {
                if wanted == Wanted::Value
                    && (search.has_passed_unknown || search.has_passed_outside)
                {
                    self.doubt();
                }
                Value::Package(name.into())
            }
            // A global variable may be set anywhere or come from a macro, and hold anything.
            _ if wanted == Wanted::Value => Value::Unknown,
            _ if wanted == Wanted::Type
                && rules.typing == Typing::Dynamic
                && !name.starts_with(char::is_uppercase) =>
            {
                Value::Unknown
            }
            _ if self.may_be_declared(search.sought) => Value::Unknown,
            _ => Value::outside("", name),
        }
    }

    fn starts_own_package(&self, file: usize, name: &str) -> bool {
        let path = self.facts(file).scope(TOP).path.map_or("", |path| self.text_of(file, path));
        path.split('.').next() == Some(name)
    }

    /// Through the imports that one file makes for all.
    fn in_global_imports(&self, sought: Sought<'a>) -> Option<Value> {
        let keyword = self.rules(sought.from).global_import?;
        let find = || {
            let files = self.having(sought.from, keyword);
            self.read_ahead(&files);
            let scopes = |file| {
                (0..self.facts(file).scopes.len() as u32).map(move |scope| ScopeRef { file, scope })
            };
            let all =
                files.into_iter().filter(|&file| self.source.file(file).is_some()).flat_map(scopes);
            all.filter(|&at| {
                self.scope(at).path.is_some_and(|path| self.text_of(at.file, path) == keyword)
            })
            .collect()
        };
        let mut scopes =
            self.once(&self.memos.global_imports, keyword, Default::default(), find).to_vec();
        // They hold within one project of a solution, which is that of the nearest file.
        let folders = |file| self.source.path(file).split('/');
        let shared =
            |file| folders(file).zip(folders(sought.from)).take_while(|(a, b)| a == b).count();
        scopes.sort_by_key(|at| std::cmp::Reverse(shared(at.file)));
        scopes.iter().find_map(|&at| {
            let aliases = self.declared(at, sought.name).iter().collect();
            Some(
                self.follow(aliases, sought.wanted)
                    .or_else(|| self.in_wildcards(at, sought, None).unwrap_or_default()),
            )
            .filter(Value::is_known)
        })
    }
}
