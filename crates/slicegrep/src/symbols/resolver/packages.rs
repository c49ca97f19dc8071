//! Finds the declarations of a name in a package, whichever files hold them.

use std::rc::Rc;

use foldhash::HashMap;

use super::likeness::Expected;
use super::{Resolver, ScopeRef, Sought, Symbol, Value};
use crate::symbols::layout::folder;
use crate::symbols::rules::Packages;
use crate::syntax::facts::{DeclarationKind, TOP, Wanted};

/// The declarations of one name, by the path of their scope.
pub(super) type ByPackage = HashMap<String, Vec<Symbol>>;

/// What a `ByPackage` was made for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Declared {
    family: &'static str,
    name: String,
    /// The first file of the installed package that it was sought in.
    installed: Option<usize>,
    /// `None` if every file with the name was read.
    expected: Option<Expected>,
}

impl<'a> Resolver<'a> {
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
    fn by_package(&self, sought: Sought) -> Rc<ByPackage> {
        let Sought { name, from, .. } = sought;
        let expected = (!self.is_sought_everywhere(name)).then(|| self.expected_kind(sought));
        let installed = self.source.package_at(self.source.path(from)).map(|files| files.start);
        let key =
            Declared { family: self.file(from).family, name: name.to_owned(), installed, expected };
        self.once(&self.memos.in_packages, key, Rc::default(), || {
            let files = match self.named_after(sought) {
                // Most such names are parts of a package's path, which nearly every file has.
                Some(files) if name.starts_with(char::is_lowercase) => files.to_vec(),
                _ => self.declaring(self.having(from, name), sought),
            };
            self.group_by_package(&files, name).into()
        })
    }

    fn group_by_package(&self, files: &[usize], name: &str) -> ByPackage {
        let mut packages = ByPackage::default();
        for &file in files {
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
        packages
    }

    /// Whether some file of the project may declare what is sought, wherever that is.
    pub(super) fn may_be_declared(&self, sought: Sought) -> bool {
        let packages = self.by_package(sought);
        let may_fit = |&symbol: &Symbol| {
            sought.wanted != Wanted::Type
                || !self.narrow(vec![symbol], Wanted::Type).is_empty()
                || self.is_misread(symbol)
        };
        self.source.is_partial()
            || packages.values().any(|symbols| symbols.is_empty() || symbols.iter().any(may_fit))
    }

    /// What is sought, as a member of a package.
    fn in_any_package<'s>(&self, sought: Sought<'s>) -> Sought<'s> {
        let is_type = self.rules(sought.from).type_file_suffix.is_some();
        Sought { wanted: if is_type { Wanted::Type } else { sought.wanted }, ..sought }
    }

    /// The declarations in the scopes whose path, or folder, is `package`.
    pub(super) fn in_package(&self, package: &str, sought: Sought) -> Vec<Symbol> {
        let own = self.in_own_files(package, sought);
        if own.is_empty() { self.in_installed(package, sought) } else { own }
    }

    /// The same, without those of another project than the seeking file's.
    pub(super) fn in_own_files(&self, package: &str, sought: Sought) -> Vec<Symbol> {
        let mut found = match self.rules(sought.from).packages {
            Packages::None if !package.is_empty() => Vec::new(),
            Packages::ByFolder => self.in_folder(package, sought).to_vec(),
            _ => {
                let sought = self.in_any_package(sought);
                let in_own_file = self
                    .named_after(sought)
                    .and_then(|files| self.group_by_package(files, sought.name).remove(package));
                in_own_file
                    .or_else(|| self.by_package(sought).get(package).cloned())
                    .unwrap_or_default()
            }
        };
        found.retain(|&symbol| {
            symbol.file == sought.from || !self.is_private(symbol) || self.is_member(symbol)
        });
        self.narrow(found, sought.wanted)
    }

    /// The same, where `end` is only the last parts of the path.
    pub(super) fn in_package_ending(&self, end: &str, sought: Sought) -> Vec<Symbol> {
        let packages = self.by_package(self.in_any_package(sought));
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
                let files = self.declaring(self.beside(path, sought.from, sought.name), sought);
                let all = files.into_iter().flat_map(|file| self.named(file, sought.name));
                all.filter(|&symbol| {
                    self.declaration(symbol).scope == TOP
                        && self.declaration(symbol).kind != DeclarationKind::Import
                })
                .collect()
            },
        )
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

    /// Whether two files declare one package. A folder may also hold a package of tests.
    pub(crate) fn share_a_package(&self, a: usize, b: usize) -> bool {
        let package = |file: usize| {
            let declared = self
                .source
                .file(file)
                .and_then(|read| read.facts.scopes.iter().find_map(|scope| scope.path));
            (folder(self.source.path(file)), declared.map(|path| self.text_of(file, path)))
        };
        package(a) == package(b)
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
        let packages =
            self.by_package(self.in_any_package(Sought { name, wanted: Wanted::Any, from }));
        let may_be_in_any = |symbol: &Symbol| {
            let file = self.file(symbol.file);
            file.rules.namespace_macro.is_some_and(|word| file.text.contains(word))
        };
        self.source.is_partial()
            || packages.get("").is_some_and(|outermost| outermost.iter().any(may_be_in_any))
            || packages
                .iter()
                .any(|(own, symbols)| symbols.is_empty() || own.split('.').any(|part| part == last))
    }
}

/// Stands for the path of a scope that has none.
const UNREACHED: &str = "?";
