//! Finds the file that an import names, from the paths of the project and its manifests.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::names::folder;
use super::{Language, Place, Resolver, Source, Symbol, Value};
use crate::symbols::facts::{ScopeKind, TOP};

const SCRIPT_ENDINGS: &[&str] = &[
    ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts", "", "/index.ts",
    "/index.tsx", "/index.js", "/index.jsx",
];

type Files<'a> = HashMap<&'a str, Vec<usize>>;

pub(super) struct Layout<'a> {
    source: &'a dyn Source,
    by_folder: OnceCell<Files<'a>>,
    by_stem: OnceCell<Files<'a>>,
    /// The name that each manifest declares, with the manifest's path.
    manifests: OnceCell<Vec<(String, &'a str)>>,
}

impl<'a> Layout<'a> {
    pub fn new(source: &'a dyn Source) -> Layout<'a> {
        Layout {
            source,
            by_folder: OnceCell::new(),
            by_stem: OnceCell::new(),
            manifests: OnceCell::new(),
        }
    }

    pub fn in_folder(&self, name: &str) -> &[usize] {
        self.by_folder.get_or_init(|| self.group(folder)).get(name).map_or(&[], Vec::as_slice)
    }

    pub fn with_stem(&self, name: &str) -> &[usize] {
        self.by_stem.get_or_init(|| self.group(stem)).get(name).map_or(&[], Vec::as_slice)
    }

    fn group(&self, key: fn(&str) -> &str) -> Files<'a> {
        let mut groups = Files::default();
        self.source
            .paths()
            .iter()
            .enumerate()
            .for_each(|(file, path)| groups.entry(key(path)).or_default().push(file));
        groups
    }

    /// The module that is the file at `path`.
    fn at(&self, path: &str) -> Option<Value> {
        let &file =
            self.in_folder(folder(path)).iter().find(|&&it| self.source.paths()[it] == path)?;
        Some(self.module(file))
    }

    fn module(&self, file: usize) -> Value {
        self.source.file(file).map_or(Value::Unknown, |_| Value::Module(Place { file, scope: TOP }))
    }

    /// The packages that files named `manifest` declare, each with its folder.
    fn packages(&self, manifest: &'static str) -> impl Iterator<Item = (&str, &'a str)> {
        let all = self.manifests.get_or_init(|| {
            let files = ["go", "package", "Cargo"].into_iter().flat_map(|it| self.with_stem(it));
            let named = |&file: &usize| {
                Some((
                    declared_name(&self.source.paths()[file], || self.source.text(file))?,
                    &*self.source.paths()[file],
                ))
            };
            files.filter_map(named).collect()
        });
        all.iter()
            .filter(move |it| it.1.ends_with(manifest))
            .map(|(name, path)| (&**name, folder(path)))
    }

    /// The folder of the package that `path` starts with, and the rest of the path.
    fn package_of<'p>(&self, manifest: &'static str, path: &'p str) -> Option<(&'a str, &'p str)> {
        let split = |(name, folder): (&str, &'a str)| {
            Some((
                folder,
                path.strip_prefix(name).filter(|it| it.is_empty() || it.starts_with('/'))?,
            ))
        };
        self.packages(manifest).filter_map(split).min_by_key(|it| it.1.len())
    }
}

impl Resolver<'_> {
    /// The module that `path` names at `from`.
    pub(super) fn module(&self, from: Place, path: &str) -> Value {
        let own = &*self.source.paths()[from.file];
        let found = match self.facts(from.file).language {
            Language::Python => self.python(own, path),
            Language::Script => self.script(own, path),
            Language::Rust => self.rust(from, path),
            Language::Go => Some(match self.layout.package_of("go.mod", path) {
                Some((folder, rest)) => Value::Package(join(folder, rest).into()),
                None if path.contains('.') && self.layout.packages("go.mod").next().is_none() => {
                    Value::Unknown
                }
                None => Value::External,
            }),
            _ => None,
        };
        found.unwrap_or(Value::Unknown)
    }

    /// The module `name` in the Python package `module`.
    pub(super) fn submodule(&self, module: Place, name: &str) -> Option<Value> {
        let package = self.source.paths()[module.file].strip_suffix("__init__.py")?;
        self.python_at(&join(package, name))
    }

    /// The pytest fixture `name`, in `file` or in the nearest `conftest.py` that has it.
    pub(super) fn fixture(&self, file: usize, name: &str) -> Option<Symbol> {
        let paths = self.source.paths();
        let mut shared = self.layout.with_stem("conftest").to_vec();
        shared.retain(|&it| paths[file].starts_with(paths[it].trim_end_matches("conftest.py")));
        shared.sort_by_key(|&it| std::cmp::Reverse(paths[it].len()));
        let is_fixture = |it: &Symbol| {
            let above = &self.file(it.file).text[..self.declaration(*it).whole.0 as usize];
            above.trim_end().rsplit('\n').next().is_some_and(|it| it.contains("fixture"))
        };
        [file]
            .into_iter()
            .chain(shared)
            .find_map(|file| self.named(file, name).into_iter().find(is_fixture))
    }

    /// A folder of modules is a package even without an `__init__.py`.
    pub(super) fn python_at(&self, path: &str) -> Option<Value> {
        let files = [format!("{path}.py"), join(path, "__init__.py"), format!("{path}.pyi")];
        let has_modules = || {
            self.layout.in_folder(path).iter().any(|&it| self.source.paths()[it].ends_with(".py"))
        };
        files
            .iter()
            .find_map(|it| self.layout.at(it))
            .or_else(|| has_modules().then(|| Value::Package(path.into())))
    }

    fn python(&self, own: &str, dotted: &str) -> Option<Value> {
        let (name, paths) = (dotted.trim_start_matches('.'), self.source.paths());
        let path = name.replace('.', "/");
        if let Some(up) = (dotted.len() - name.len()).checked_sub(1) {
            return self.python_at(&join(folder(own), &("../".repeat(up) + &path)));
        }
        // A path starts at a folder that is no package itself.
        let top = name.split('.').next()?;
        let packages = self
            .layout
            .with_stem("__init__")
            .iter()
            .map(|&it| folder(&paths[it]))
            .filter(|it| stem(it) == top);
        let modules = self
            .layout
            .with_stem(top)
            .iter()
            .map(|&it| &*paths[it])
            .filter(|it| it.ends_with(".py"));
        let mut roots: Vec<&str> = packages.chain(modules).map(folder).collect();
        roots.retain(|root| self.layout.at(&join(root, "__init__.py")).is_none());
        let around =
            std::iter::successors(Some(folder(own)), |it| (!it.is_empty()).then(|| folder(it)));
        let mut near = around.filter(|root| self.layout.at(&join(root, "__init__.py")).is_none());
        near.find_map(|root| self.python_at(&join(root, &path))).or_else(|| match roots[..] {
            [] if paths
                .iter()
                .any(|it| it.ends_with(".py") && folder(it).split('/').any(|it| it == top)) =>
            {
                None
            }
            [] => Some(Value::External),
            [root] => self.python_at(&join(root, &path)),
            _ => None,
        })
    }

    fn script(&self, own: &str, path: &str) -> Option<Value> {
        let at = |path: String| {
            let bare = [".js", ".jsx", ".mjs", ".cjs"]
                .iter()
                .find_map(|it| path.strip_suffix(it))
                .unwrap_or(&path);
            SCRIPT_ENDINGS.iter().find_map(|ending| {
                self.layout.at(format!("{bare}{ending}").trim_start_matches('/'))
            })
        };
        if path.starts_with('.') {
            return at(join(folder(own), path));
        }
        let in_package = |folder: &str, rest: &str| {
            at(join(&join(folder, "src"), rest)).or_else(|| at(join(folder, rest)))
        };
        if let Some((folder, rest)) = self.layout.package_of("package.json", path) {
            return in_package(folder, rest);
        }
        let (top, rest) = path.split_once('/').unwrap_or((path, ""));
        if top == "@" || top == "~" {
            let around = self
                .layout
                .packages("package.json")
                .map(|it| it.1)
                .filter(|it| own.starts_with(it));
            return in_package(around.max_by_key(|it| it.len())?, rest);
        }
        // Any other name may be an alias that a bundler's settings give.
        let is_dependency = |&file: &usize| {
            self.source.paths()[file].ends_with("package.json")
                && self.source.text(file).is_some_and(|it| it.contains(&format!("\"{path}\":")))
        };
        (path.starts_with("node:") || self.layout.with_stem("package").iter().any(is_dependency))
            .then_some(Value::External)
    }

    fn rust(&self, from: Place, name: &str) -> Option<Value> {
        let (own, facts) = (&*self.source.paths()[from.file], self.facts(from.file));
        let mut modules = facts
            .outwards(from.scope)
            .filter(|it| it.1.kind == ScopeKind::Module)
            .map(|(scope, _)| Value::Module(Place { scope, ..from }));
        let is_root = ["mod", "lib", "main"].contains(&stem(own));
        let of_folder = |folder: &str| {
            [
                format!("{folder}.rs"),
                join(folder, "mod.rs"),
                join(folder, "lib.rs"),
                join(folder, "main.rs"),
            ]
            .iter()
            .find_map(|it| self.layout.at(it))
        };
        let declares = || {
            self.named(from.file, name).iter().any(|it| {
                self.declaration(*it).whole.of(&self.file(from.file).text).contains("mod ")
            })
        };
        match name {
            "self" => modules.next(),
            "super" => modules
                .nth(1)
                .or_else(|| of_folder(if is_root { folder(folder(own)) } else { folder(own) })),
            "crate" if stem(own) == "main" => modules.last(),
            "crate" => {
                let mut around = std::iter::successors(Some(folder(own)), |it| {
                    (!it.is_empty()).then(|| folder(it))
                });
                around.find_map(|it| {
                    self.layout
                        .at(&join(it, "lib.rs"))
                        .or_else(|| self.layout.at(&join(it, "main.rs")))
                })
            }
            _ if declares() => of_folder(&join(own.trim_end_matches(".rs"), name))
                .or_else(|| of_folder(&join(folder(own), name))),
            _ => match self.layout.packages("Cargo.toml").find(|it| it.0 == name) {
                Some((_, folder)) => self.layout.at(&join(folder, "src/lib.rs")),
                // A macro is in scope without an import, and a workspace's crate may have another name.
                None if self.file(from.file).text.contains(&format!("{name}!")) => None,
                None => Some(Value::External),
            },
        }
    }
}

fn declared_name<'t>(path: &str, text: impl Fn() -> Option<&'t str>) -> Option<String> {
    match path.rsplit('/').next()? {
        "go.mod" => {
            Some(text()?.lines().find_map(|it| it.strip_prefix("module "))?.trim().to_owned())
        }
        "package.json" => Some(
            serde_json::from_str::<serde_json::Value>(text()?).ok()?["name"].as_str()?.to_owned(),
        ),
        "Cargo.toml" => Some(
            text()?
                .split_once("[package]")?
                .1
                .lines()
                .find(|it| it.starts_with("name"))?
                .split('"')
                .nth(1)?
                .replace('-', "_"),
        ),
        _ => None,
    }
}

fn stem(path: &str) -> &str {
    path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or(path)
}

/// `path` below `folder`, without `.` and `..`.
fn join(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
