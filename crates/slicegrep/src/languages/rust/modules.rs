//! Finds the file of a module, and the crates that `Cargo.toml` names.

use crate::files::Class;
use crate::symbols::has_word;
use crate::symbols::layout::{Layout, Located, file_name, folder, folders_around, join};
use crate::text::is_among;

/// Bounds a circle of modules that each declare the other.
const DEEPEST: usize = 32;

struct Manifest {
    folder: String,
    toml: toml::Table,
}

fn manifests(layout: &Layout) -> std::rc::Rc<Vec<Manifest>> {
    layout.manifests("Cargo.toml", |folder, text| {
        Some(Manifest { folder: folder.to_owned(), toml: text.parse().ok()? })
    })
}

impl Manifest {
    fn text(&self, table: &str, key: &str) -> Option<&str> {
        self.toml.get(table)?.get(key)?.as_str()
    }

    fn library(&self, layout: &Layout) -> Option<usize> {
        layout.at(&join(&self.folder, self.text("lib", "path").unwrap_or("src/lib.rs")))
    }

    fn has_library_name(&self, name: &str) -> bool {
        self.text("lib", "name")
            .or(self.text("package", "name"))
            .is_some_and(|own| own.replace('-', "_") == name)
    }
}

/// The package behind the dependency `name`, for any target.
pub(crate) fn cargo_dependency<'a>(manifest: &'a toml::Table, name: &str) -> Option<&'a str> {
    dependencies(manifest, name).next().map(|dependency| dependency.package)
}

struct Dependency<'a> {
    package: &'a str,
    path: Option<&'a str>,
}

fn dependencies<'a>(manifest: &'a toml::Table, name: &str) -> impl Iterator<Item = Dependency<'a>> {
    let targets = manifest
        .get("target")
        .and_then(toml::Value::as_table)
        .into_iter()
        .flat_map(toml::Table::values);
    let tables = targets
        .chain(manifest.get("workspace"))
        .filter_map(toml::Value::as_table)
        .chain([manifest]);
    let lists = tables
        .flatten()
        .filter(|(key, _)| key.ends_with("dependencies"))
        .filter_map(|(_, list)| list.as_table());
    lists.flatten().filter(move |(key, _)| key.replace('-', "_") == name).map(|(key, details)| {
        let text = |field| details.get(field).and_then(toml::Value::as_str);
        Dependency { package: text("package").unwrap_or(key), path: text("path") }
    })
}

pub(crate) fn is_rust_library(name: &str) -> bool {
    is_among(name, "std core alloc proc_macro")
}

pub(super) fn find_entry(layout: &Layout, root: &str, _inner: &str) -> Located {
    manifests(layout)
        .iter()
        .find(|manifest| manifest.folder == root)
        .and_then(|manifest| manifest.library(layout))
        .into()
}

/// A `pub use` may stand in a macro's body.
pub(super) fn passed_on_from<'t>(text: &'t str, name: &str) -> Option<&'t str> {
    let mut paths =
        text.split("pub use ").skip(1).filter_map(|rest| rest.split(';').next()?.split_once("::"));
    paths.find(|(_, names)| has_word(names, name, false)).map(|(package, _)| package)
}

/// The crate that `name` means in `from`.
pub(super) fn find_global(layout: &Layout, from: &str, name: &str) -> Located {
    if is_rust_library(name) {
        return Located::Outside;
    }
    let all = manifests(layout);
    let at = |folder: &str| all.iter().find(|manifest| manifest.folder == folder);
    let around: Vec<&Manifest> = folders_around(from).filter_map(at).collect();
    // The workspace may be what renames it, or has its path.
    let (mut packages, mut by_path) = (Vec::new(), None);
    for manifest in &around {
        for Dependency { package, path } in dependencies(&manifest.toml, name) {
            packages.push(package);
            by_path = by_path.or_else(|| at(&join(&manifest.folder, path?)));
        }
    }
    let is_depended_on = |manifest: &&Manifest| {
        manifest.text("package", "name").is_some_and(|package| packages.contains(&package))
    };
    // A test's fixture may have the name of any crate.
    let is_real = |manifest: &&Manifest| {
        packages.is_empty() || Class::of(&join(&manifest.folder, "lib.rs")) != Class::Test
    };
    let candidates = || around.iter().copied().chain(all.iter().filter(is_real));
    let own = by_path
        .or_else(|| candidates().find(is_depended_on))
        .or_else(|| candidates().find(|manifest| manifest.has_library_name(name)));
    match own {
        Some(manifest) => manifest.library(layout).into(),
        None if packages.is_empty() => Located::Unknown,
        None => Located::Outside,
    }
}

/// `import` is `crate`, `..` for the parent, `./a/b` for a child, `/a.rs` for one with a path, or the name of a crate.
pub(super) fn find_module(layout: &Layout, from: &str, import: &str) -> Located {
    let at = |path: String| {
        layout.at(&format!("{path}.rs")).or_else(|| layout.at(&join(&path, "mod.rs")))
    };
    match import {
        "crate" => root(layout, from).into(),
        ".." => parent(layout, from).into(),
        _ if import.starts_with("./") => at(join(from.trim_end_matches(".rs"), import))
            .or_else(|| at(join(folder(from), import)))
            .into(),
        _ if import.starts_with('/') => layout.at(&join(folder(from), import)).into(),
        _ => find_global(layout, from, import),
    }
}

/// The file that declares the module in `path`.
fn parent(layout: &Layout, path: &str) -> Option<usize> {
    let module = path.strip_suffix("/mod.rs").unwrap_or(path.trim_end_matches(".rs"));
    let (declaration, named) =
        (format!("mod {};", file_name(module)), format!("{}.rs\"", file_name(module)));
    let declares = |&file: &usize| {
        let has_it = |text: &str| {
            text.contains(&declaration) || (text.contains("#[path") && text.contains(&named))
        };
        layout.path(file) != path && layout.text(file).is_some_and(has_it)
    };
    let around = folder(module);
    let usual = [
        format!("{around}.rs"),
        join(around, "mod.rs"),
        join(around, "lib.rs"),
        join(around, "main.rs"),
    ];
    let beside =
        layout.in_folder(around).iter().copied().filter(|&file| layout.path(file).ends_with(".rs"));
    usual
        .iter()
        .filter_map(|path| layout.at(path))
        .chain(beside)
        .find(|file| !is_among(file_name(path), "lib.rs main.rs") && declares(file))
}

fn root(layout: &Layout, from: &str) -> Option<usize> {
    let top = std::iter::successors(layout.at(from), |&file| parent(layout, layout.path(file)))
        .take(DEEPEST)
        .last()?;
    let path = layout.path(top);
    // A module that a macro declares, or one inside a block, is still in the library.
    let library = folders_around(path).find_map(|around| layout.at(&join(around, "lib.rs")));
    Some(library.filter(|_| file_name(path) != "main.rs" && !path.contains("/bin/")).unwrap_or(top))
}
