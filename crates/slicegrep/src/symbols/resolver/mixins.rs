//! Ruby's modules, where they give a class more than its own body shows.

use super::value::{Found, Instance};
use super::{Resolver, Sought, Symbol};

/// What stands before a module that is given to a class or an object from outside its body.
const MARKS: [&str; 6] = [".include", ".prepend", ".extend", ":include", ":prepend", ":extend"];

impl Resolver<'_> {
    /// Adds what a module may have put before the class method that `instance` was `found` to inherit. The reader
    /// does not keep `extend` and `include` apart.
    pub(super) fn with_extended(
        &self,
        mut found: Found,
        instance: &Instance,
        sought: Sought,
    ) -> Found {
        let is_inherited = |&method: &Symbol| {
            self.declaration(method).is_static
                && self.declaration(method).kind.is_callable()
                && self.owner(method).is_some_and(|owner| !self.is_same_type(owner, instance.scope))
        };
        if self.rules(sought.from).runs_class_bodies && found.symbols.iter().all(is_inherited) {
            let above = self.members_above(instance.scope, sought.name).into_iter();
            found.symbols.extend(above.filter(|&member| self.stands_behind(member, &["extend"])));
        }
        found
    }

    /// Whether the module of `member` is given to something as in `Kiln.prepend Timed`, and so may come before any method.
    pub(super) fn is_mixed_in_from_outside(&self, member: Symbol) -> bool {
        self.stands_behind(member, &MARKS)
    }

    /// Whether some line has one of `marks`, and then the module of `member`.
    fn stands_behind(&self, member: Symbol, marks: &[&str]) -> bool {
        let Some(name) = self.module_of(member).map(|module| self.name(module)) else {
            return false;
        };
        let is_given = |near: &str, word: std::ops::Range<usize>| {
            let line = near[..word.start].rsplit('\n').next().unwrap_or("");
            marks.iter().any(|mark| line.contains(mark))
        };
        !self.sift(self.having(member.file, name), name, is_given).is_empty()
    }

    /// The module that has `member` to give.
    fn module_of(&self, member: Symbol) -> Option<Symbol> {
        let is_given =
            self.rules(member.file).runs_class_bodies && !self.declaration(member).is_static;
        let owner = self.owner_of(member).filter(|_| is_given)?;
        self.declaration(owner)
            .whole
            .of(&self.file(owner.file).text)
            .starts_with("module")
            .then_some(owner)
    }
}
