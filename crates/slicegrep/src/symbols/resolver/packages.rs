//! Finds the declarations of a name in other files, and parses as few of them as it can.

use std::rc::Rc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Resolver, ScopeRef, Sought, Symbol, Value};
use crate::symbols::layout::folder;
use crate::symbols::rules::Packages;
use crate::symbols::source::{find_word, is_name_part};
use crate::syntax::facts::{ByteRange, DeclarationKind, TOP, Wanted};
use crate::syntax::nodes::is_among;
use crate::syntax::{defined_name, may_define};

/// If no more files than this have a name, all are parsed.
const FEW_FILES: usize = 3;
/// How far before and behind a word its line is read.
const REACH: usize = 300;
/// Words that a declared name may follow, in one language or another.
const INTRODUCERS: &str = "class struct union enum interface trait protocol record object module mixin actor type typealias using define fn fun func function def val var let const";

/// The declarations of one name, by the path of their scope.
pub(super) type ByPackage = HashMap<String, Vec<Symbol>>;

impl<'a> Resolver<'a> {
    /// From now on, every file that has `name` is read for its declarations.
    pub fn seek_everywhere(&self, name: &str) {
        self.memos.sought_everywhere.borrow_mut().push(name.to_owned());
    }

    /// Parses `files` side by side, as the resolver will go on to read them one after another.
    pub fn read_ahead(&self, files: &[usize]) {
        let source = self.source;
        files
            .par_iter()
            .with_max_len(1)
            .filter(|_| !source.is_cancelled())
            .for_each(|&file| _ = source.file(file));
    }

    /// The files of the family of `from` that have `name`.
    pub(super) fn having(&self, from: usize, name: &str) -> Vec<usize> {
        let own = self.file(from);
        let word = name.trim_matches(|letter| !is_name_part(letter));
        let mut files = self.source.having(word, own.rules.ignores_case, Some(own.family)).to_vec();
        files.retain(|&file| self.source.families(file).split(' ').next() == Some(own.family));
        files
    }

    /// Those of `files` in which `name` stands once at least where `is_wanted`, given the text
    /// around it and its place in that. They are parsed.
    pub(super) fn sift(
        &self,
        mut files: Vec<usize>,
        name: &str,
        is_wanted: impl Fn(&str, std::ops::Range<usize>) -> bool + Sync,
    ) -> Vec<usize> {
        let (source, word) = (self.source, name.trim_matches(|letter| !is_name_part(letter)));
        let is_near = |text: &str, at: ByteRange| {
            let start = text.ceil_char_boundary((at.start as usize).saturating_sub(REACH));
            let near = &text[start..text.floor_char_boundary(at.end as usize + REACH)];
            is_wanted(near, at.start as usize - start..at.end as usize - start)
        };
        let has = |&file: &usize| {
            source.text(file).is_some_and(|text| {
                find_word(text, word, false).into_iter().any(|at| is_near(text, at))
            })
        };
        files = files.into_par_iter().filter(has).collect();
        self.read_ahead(&files);
        files
    }

    /// Those of `files` that may declare `name`. They are parsed.
    pub(super) fn declaring(&self, files: Vec<usize>, name: &str) -> Vec<usize> {
        let is_sought = self
            .memos
            .sought_everywhere
            .borrow()
            .iter()
            .any(|sought| sought.eq_ignore_ascii_case(name));
        if is_sought || files.len() <= FEW_FILES {
            self.read_ahead(&files);
            return files;
        }
        self.sift_declared(files, name)
    }

    fn sift_declared(&self, files: Vec<usize>, name: &str) -> Vec<usize> {
        let first = files.first().and_then(|&file| self.source.file(file));
        let has_type_first = first.is_some_and(|read| read.rules.has_overloads)
            && name.starts_with(char::is_uppercase);
        self.sift(files, name, |near, word| looks_declared(near, word, has_type_first))
    }

    /// The declarations of `name` in `file`, in any scope.
    pub(super) fn named(&self, file: usize, name: &str) -> Vec<Symbol> {
        let Some(read) = self.source.file(file) else { return Vec::new() };
        let all = read.facts.named(name, &read.text).iter().map(|&index| Symbol { file, index });
        let may_differ = |symbol| {
            read.rules.ignores_case && self.declaration(symbol).kind != DeclarationKind::Variable
        };
        all.filter(|&symbol| self.key(symbol) == name || may_differ(symbol)).collect()
    }

    /// The declarations of `name` that another file could reach. A file that could not be read leaves an empty entry.
    fn by_package(&self, from: usize, name: &str) -> Rc<ByPackage> {
        let is_sought = self.memos.sought_everywhere.borrow().iter().any(|sought| sought == name);
        let key = (self.file(from).family, name.to_owned(), is_sought);
        self.once(&self.memos.in_packages, key, Rc::default(), || {
            let mut packages = ByPackage::default();
            for file in self.declaring(self.having(from, name), name) {
                if self.source.file(file).is_none() {
                    packages.entry(UNREACHED.to_owned()).or_default();
                }
                for symbol in self.named(file, name) {
                    let declaration = self.declaration(symbol);
                    let is_local = self.is_local(symbol) && !declaration.kind.is_callable();
                    if declaration.kind != DeclarationKind::Import && !is_local {
                        let path = self
                            .scope(self.home(symbol))
                            .path
                            .map_or(UNREACHED, |path| self.text_of(file, path));
                        packages.entry(path.to_owned()).or_default().push(symbol);
                    }
                }
            }
            packages.into()
        })
    }

    /// Whether some file of the project may declare what is sought, wherever that is.
    pub(super) fn may_be_declared(&self, sought: Sought) -> bool {
        let packages = self.by_package(sought.from, sought.name);
        let may_fit = |&symbol: &Symbol| {
            sought.wanted != Wanted::Type || !self.narrow(vec![symbol], Wanted::Type).is_empty()
        };
        self.source.is_partial()
            || packages.values().any(|symbols| symbols.is_empty() || symbols.iter().any(may_fit))
    }

    /// The declarations in the scopes whose path, or folder, is `package`.
    pub(super) fn in_package(&self, package: &str, sought: Sought) -> Vec<Symbol> {
        let mut found = match self.rules(sought.from).packages {
            Packages::None if !package.is_empty() => Vec::new(),
            Packages::ByFolder => self.in_folder(package, sought).to_vec(),
            _ => {
                self.by_package(sought.from, sought.name).get(package).cloned().unwrap_or_default()
            }
        };
        found.retain(|&symbol| {
            symbol.file == sought.from || !self.is_private(symbol) || self.is_member(symbol)
        });
        self.narrow(found, sought.wanted)
    }

    /// The same, where `end` is only the last parts of the path.
    pub(super) fn in_package_ending(&self, end: &str, sought: Sought) -> Vec<Symbol> {
        let packages = self.by_package(sought.from, sought.name);
        let mut paths = packages
            .keys()
            .filter(|path| path.strip_suffix(end).is_some_and(|start| start.ends_with('.')));
        match (paths.next(), paths.next()) {
            (Some(only), None) => self.in_package(only, sought),
            _ => Vec::new(),
        }
    }

    fn in_folder(&self, path: &str, sought: Sought) -> Rc<[Symbol]> {
        self.once(
            &self.memos.in_folders,
            (path.into(), sought.name.to_owned()),
            Rc::default(),
            || {
                let files =
                    self.declaring(self.beside(path, sought.from, sought.name), sought.name);
                let all = files.into_iter().flat_map(|file| self.named(file, sought.name));
                all.filter(|&symbol| {
                    self.declaration(symbol).scope == TOP
                        && self.declaration(symbol).kind != DeclarationKind::Import
                })
                .collect()
            },
        )
    }

    /// The files in the folder `path`, of the family of `from`, that have `name`.
    pub(super) fn beside(&self, path: &str, from: usize, name: &str) -> Vec<usize> {
        let (source, family) = (self.source, self.file(from).family);
        let has = |&file: &usize| {
            source.families(file).starts_with(family)
                && source.text(file).is_some_and(|text| !find_word(text, name, false).is_empty())
        };
        self.layout.in_folder(path).par_iter().copied().filter(has).collect()
    }

    /// The path of what is sought in `package`, if the seeking file's own package is that or below it. Many files
    /// have a variable with the name of such a part, and need not be parsed to tell.
    pub(super) fn above_own_package(&self, package: &str, sought: Sought) -> Option<String> {
        let is_qualifier = matches!(sought.wanted, Wanted::Value | Wanted::Type)
            && self.rules(sought.from).packages == Packages::ByPath;
        let own =
            self.scope(ScopeRef { file: sought.from, scope: TOP }).path.filter(|_| is_qualifier)?;
        let path = if package.is_empty() {
            sought.name.to_owned()
        } else {
            format!("{package}.{}", sought.name)
        };
        let rest = self.text_of(sought.from, own).strip_prefix(&path)?;
        (sought.name.starts_with(char::is_lowercase) && (rest.is_empty() || rest.starts_with('.')))
            .then_some(path)
    }

    /// What other files declare in the package of the scope `at`.
    pub(super) fn in_own_package(&self, at: ScopeRef, sought: Sought) -> Vec<Symbol> {
        let path_of = |at: ScopeRef| self.scope(at).path.map(|path| self.text_of(at.file, path));
        let Some(path) = path_of(at)
            .filter(|_| !self.scope(at).kind.has_members() || self.rules(at.file).reopens_types)
        else {
            return Vec::new();
        };
        if self.rules(at.file).packages != Packages::ByFolder {
            return self.in_package(path, sought);
        }
        // A folder may also hold a package of tests, or a program.
        let mut found = self.in_package(folder(self.source.path(at.file)), sought);
        found.retain(|&symbol| path_of(self.home(symbol)) == Some(path));
        found
    }

    /// A path that was taken for a package, and that has turned out to be a type or a value.
    pub(super) fn outside_package(&self, from: usize, path: &str) -> Value {
        let (module, name) = path.rsplit_once('.').unwrap_or(("", path));
        let is_generated = |suffix| path.split('.').any(|part| part.ends_with(suffix));
        let may_be_own = match module {
            _ if self.rules(from).generated_suffix.is_some_and(is_generated) => true,
            "" => self.may_be_declared(Sought { name, wanted: Wanted::Any, from }),
            // What was taken for a package may be a type or a variable that was not found.
            _ => {
                self.has_namespace(from, module, name)
                    || (!module.contains('.')
                        && module.contains(char::is_uppercase)
                        && !self.outside_package(from, module).is_known())
            }
        };
        if may_be_own { Value::Unknown } else { Value::outside(module, name) }
    }

    /// Whether `path` may be a package of the project, or a part of the path of one, as far as
    /// that matters: some file has a declaration of `name` in such a package.
    pub(super) fn has_namespace(&self, from: usize, path: &str, name: &str) -> bool {
        let last = path.rsplit('.').next().unwrap_or(path);
        let packages = self.by_package(from, name);
        self.source.is_partial()
            || packages
                .iter()
                .any(|(own, symbols)| symbols.is_empty() || own.split('.').any(|part| part == last))
    }

    /// Those of `files`, of the family of `from`, that may declare `name`. They are parsed.
    pub(super) fn among(&self, mut files: Vec<usize>, from: usize, name: &str) -> Vec<usize> {
        if files.len() > FEW_FILES && self.rules(from).packages != Packages::ByFolder {
            let having = self.having(from, name);
            files.retain(|file| having.binary_search(file).is_ok());
        }
        self.sift_declared(files, name)
    }
}

/// Stands for the path of a scope that has none.
const UNREACHED: &str = "?";

/// Generous, as a declaration that it misses can only be found in a name that is sought everywhere.
fn looks_declared(near: &str, word: std::ops::Range<usize>, has_type_first: bool) -> bool {
    let start = near[..word.start].rfind('\n').map_or(0, |feed| feed + 1);
    let line = near[start..].lines().next().unwrap_or("");
    let word = word.start - start..word.end - start;
    let before = line[..word.start].trim();
    let mut words = before.rsplit(|letter| !is_name_part(letter)).filter(|word| !word.is_empty());
    let introduced = match words.next() {
        // A macro may stand between.
        Some(mark) if mark.len() > 2 && !mark.contains(char::is_lowercase) => {
            words.next().is_some_and(|word| is_among(word, INTRODUCERS))
        }
        previous => {
            previous.is_some_and(|word| is_among(word, INTRODUCERS) && before.ends_with(word))
        }
    };
    // The receiver of an extension may, too.
    let is_extension = before.ends_with(['.', ':'])
        && ["fun ", "val ", "var ", "class ", "module "].iter().any(|start| before.contains(start))
        && !before.contains('=');
    let is_named = || defined_name(line).is_some_and(|defined| defined.end == word.end);
    let behind = &line[word.end..];
    // Nearly every file has the parts of its packages' paths, and many call a common method.
    if ["import ", "package "]
        .iter()
        .any(|start| before.starts_with(start) || before == start.trim())
    {
        return behind.trim_start().starts_with('=');
    }
    // As in `String name`, or `Map<K, V> names` at the start of a line.
    let is_type_of_another =
        behind.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_lowercase))
            || (before.is_empty() && behind.starts_with('<'));
    if behind.starts_with('.')
        || (has_type_first && is_type_of_another && !is_extension && !before.contains("typedef "))
    {
        return introduced;
    }
    if before.ends_with('.') && behind.starts_with('(') {
        return is_extension || is_named();
    }
    introduced
        || is_extension
        || before.starts_with('}')
        || before.contains("typedef ")
        || before.contains("delegate ")
        || before.ends_with("JvmName(\"")
        || is_named()
        || may_define(line, word.clone())
}
