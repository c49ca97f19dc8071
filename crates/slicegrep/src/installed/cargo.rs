//! Cargo's registry and git checkouts, at the versions in `Cargo.lock`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::{
    Ecosystem, Import, Importer, Listed, Memo, Site, children, found, inside, name_of,
    not_installed, read, variable,
};
use crate::files::{Package, Parts};
use crate::languages::{cargo_dependency, is_rust_library};

/// How deep a git checkout is searched for one of its crates.
const DEEPEST: usize = 4;

#[derive(Default)]
pub(super) struct Locks {
    locks: Memo<Lock>,
    manifests: Memo<toml::Table>,
}

#[derive(Deserialize)]
struct Lock {
    #[serde(default)]
    package: Vec<Locked>,
}

#[derive(Deserialize)]
struct Locked {
    name: String,
    version: String,
    /// None for a crate that is found by its path.
    source: Option<String>,
    /// Each is a name, and a version if the lock has several.
    #[serde(default)]
    dependencies: Vec<String>,
}

impl Locks {
    fn lock(&self, site: &Site, origin: &Path) -> Option<Arc<Lock>> {
        let folder = site.nearest(origin, "Cargo.lock")?;
        self.locks.get(folder, || toml::from_str(&read(&folder.join("Cargo.lock"))?).ok())
    }

    /// The innermost first: a crate's own, and then its workspace's.
    fn manifests(&self, site: &Site, folder: &Path) -> Vec<Arc<toml::Table>> {
        site.around(folder)
            .filter_map(|folder| self.manifests.get(folder, || manifest(folder)))
            .collect()
    }
}

/// Why no lock was read for `origin`, if it has one.
fn invalid_lock(site: &Site, origin: &Path) -> Option<String> {
    site.nearest(origin, "Cargo.lock")
        .map(|_| "Cargo.lock is not valid, so no crate was found".into())
}

impl Ecosystem for Locks {
    fn find(&self, site: &Site, importer: &Importer, import: &str) -> Import {
        let manifests = self.manifests(site, importer.folder);
        let names: Vec<&str> =
            manifests.iter().filter_map(|manifest| cargo_dependency(manifest, import)).collect();
        // The workspace may be what renames it.
        let name = names.iter().find(|name| name.replace('-', "_") != import).or(names.first());
        let (Some(name), false) = (name, is_rust_library(import)) else { return Import::Other };
        let Some(lock) = self.lock(site, importer.origin) else {
            return Import::Missing(invalid_lock(site, importer.origin).unwrap_or_else(|| {
                format!("there is no Cargo.lock to give the version of the package {name}")
            }));
        };
        let own = manifests.first().and_then(|manifest| lock.entry_for(manifest));
        let mut fitting: Vec<&Locked> = own
            .into_iter()
            .flat_map(|own| lock.dependencies(own))
            .filter(|locked| locked.name == *name)
            .collect();
        // A crate may have two versions of one package, under two names.
        if fitting.len() > 1 {
            fitting.retain(|locked| {
                manifests.iter().any(|manifest| is_required(manifest, import, &locked.version))
            });
        }
        if let [only] = fitting[..] { only.locate("") } else { not_installed(name) }
    }

    fn list(&self, site: &Site, folder: &Path, listed: &mut Listed) {
        let Some(lock) = self.lock(site, folder) else {
            return listed.missing.extend(invalid_lock(site, folder));
        };
        let Some(own) =
            self.manifests(site, folder).first().and_then(|manifest| lock.entry_for(manifest))
        else {
            return;
        };
        let (mut waiting, mut seen) = (vec![own], foldhash::HashSet::default());
        while let Some(from) = waiting.pop() {
            for locked in
                lock.dependencies(from).filter(|&locked| seen.insert(std::ptr::from_ref(locked)))
            {
                waiting.push(locked);
                let is_known =
                    listed.packages.iter().any(|package| package.label == locked.label());
                // Those for other platforms are never fetched.
                match locked.source.as_ref().filter(|_| !is_known).map(|_| locked.locate("")) {
                    Some(Import::Missing(_)) if !std::ptr::eq(from, own) => {}
                    import => import.into_iter().for_each(|import| listed.add(import)),
                }
            }
        }
    }

    fn has_any(&self, site: &Site, folder: &Path) -> bool {
        let has_sources = |folder: &Path| {
            read(&folder.join("Cargo.lock")).is_some_and(|text| text.contains("\nsource = "))
        };
        home().join("registry/src").is_dir()
            && site.nearest(folder, "Cargo.lock").is_some_and(has_sources)
    }

    fn file_at(&self, site: &Site, origin: &Path, path: &str) -> Import {
        let rest = path
            .split_once("/registry/src/")
            .and_then(|(_, rest)| rest.split_once('/')?.1.split_once('/'));
        let (Some((folder, inner)), Some(lock)) =
            (rest, rest.and_then(|_| self.lock(site, origin)))
        else {
            return Import::Other;
        };
        let version = |locked: &Locked| {
            folder
                .strip_prefix(&locked.name)?
                .strip_prefix('-')
                .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        let fitting = lock.package.iter().filter(|locked| version(locked).is_some());
        let best = fitting.max_by_key(|locked| version(locked) == Some(&locked.version));
        best.map_or_else(|| not_installed(folder), |locked| locked.locate(inner))
    }
}

impl Lock {
    fn entry_for(&self, manifest: &toml::Table) -> Option<&Locked> {
        let text = |key| manifest.get("package")?.get(key)?.as_str();
        let named = self.package.iter().filter(|locked| Some(&*locked.name) == text("name"));
        named.max_by_key(|locked| {
            text("version").map_or(locked.source.is_none(), |version| version == locked.version)
        })
    }

    fn dependencies<'a>(&'a self, of: &'a Locked) -> impl Iterator<Item = &'a Locked> {
        of.dependencies.iter().filter_map(|entry| {
            let mut words = entry.split(' ');
            let (name, version, source) = (words.next()?, words.next(), words.next());
            let has_source = |locked: &Locked, source: &str| {
                locked
                    .source
                    .as_ref()
                    .is_some_and(|own| own.starts_with(source.trim_matches(['(', ')'])))
            };
            self.package.iter().find(|locked| {
                locked.name == name
                    && version.is_none_or(|version| version == locked.version)
                    && source.is_none_or(|source| has_source(locked, source))
            })
        })
    }
}

impl Locked {
    fn label(&self) -> String {
        format!("{} {}", self.name, self.version)
    }

    fn locate(&self, inner: &str) -> Import {
        let Some(source) = &self.source else { return Import::Other };
        let name = format!("{}-{}", self.name, self.version);
        let folder = match source.strip_prefix("git+").and_then(|address| address.rsplit_once('#'))
        {
            Some((_, commit)) => {
                let checkouts = children(&home().join("git/checkouts"))
                    .into_iter()
                    .flat_map(|repository| children(&repository));
                let mut at_commit = checkouts.filter(|checkout| {
                    name_of(checkout).len() >= 7 && commit.starts_with(name_of(checkout))
                });
                at_commit.find_map(|checkout| {
                    crate_in(&dunce::canonicalize(checkout).ok()?, &self.name, DEEPEST)
                })
            }
            None => children(&home().join("registry/src"))
                .iter()
                .find_map(|registry| inside(registry, &name)),
        };
        match folder {
            Some(folder) => found(
                Package {
                    label: self.label(),
                    folder,
                    home: format!("vendor/{name}"),
                    parts: Parts::All,
                },
                inner,
            ),
            None => not_installed(&self.label()),
        }
    }
}

fn home() -> PathBuf {
    variable("CARGO_HOME").or_else(|| Some(dirs::home_dir()?.join(".cargo"))).unwrap_or_default()
}

fn manifest(folder: &Path) -> Option<toml::Table> {
    read(&folder.join("Cargo.toml"))?.parse().ok()
}

fn crate_in(folder: &Path, name: &str, depth: usize) -> Option<PathBuf> {
    let own = manifest(folder)
        .and_then(|manifest| Some(manifest.get("package")?.get("name")?.as_str()? == name));
    if own == Some(true) {
        return Some(folder.to_owned());
    }
    let depth = depth.checked_sub(1)?;
    let mut below = children(folder)
        .into_iter()
        .filter(|child| child.is_dir() && !child.is_symlink() && !name_of(child).starts_with('.'));
    below.find_map(|child| crate_in(&child, name, depth))
}

/// Whether `manifest` asks, under the name `import`, for a version that `version` is compatible with.
fn is_required(manifest: &toml::Table, import: &str, version: &str) -> bool {
    let series = |version: &str| {
        let parts: Vec<&str> =
            version.trim_start_matches(['^', '=', '~', ' ']).split('.').collect();
        parts[..parts.len().min(1 + parts.iter().take_while(|part| **part == "0").count())]
            .join(".")
    };
    let lists = [
        manifest.get("dependencies"),
        manifest.get("dev-dependencies"),
        manifest.get("workspace").and_then(|all| all.get("dependencies")),
    ];
    let mut entries = lists.into_iter().flatten().filter_map(toml::Value::as_table).flatten();
    entries.any(|(key, entry)| {
        let asked = entry.as_str().or_else(|| entry.get("version")?.as_str());
        key.replace('-', "_") == import
            && asked.is_some_and(|asked| series(asked) == series(version))
    })
}
