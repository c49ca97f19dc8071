//! Ruby's gems, at the versions in `Gemfile.lock`. An import is the path of a constant, such as `Rack.Test`.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{
    Ecosystem, Import, Importer, Listed, Memo, Site, children, found, inside, name_of,
    not_installed, read, variable,
};
use crate::files::{FileTree, Package, Parts};

/// Where gems are kept. `*` stands for any folder, which is mostly a version of Ruby.
const IN_PROJECT: [&str; 2] = ["vendor/bundle/*/*", ".bundle/*/*"];
const IN_HOME: [&str; 5] = [
    ".gem/*/*",
    ".local/share/gem/*/*",
    ".rbenv/versions/*/lib/ruby/gems/*",
    ".asdf/installs/ruby/*/lib/ruby/gems/*",
    ".local/share/mise/installs/ruby/*/lib/ruby/gems/*",
];
/// Below the prefix of the `ruby` on the `PATH`. Debian and Fedora have places of their own.
const IN_PREFIX: [&str; 4] =
    ["lib/ruby/gems/*", "../var/lib/gems/*", "share/rubygems-integration/*", "share/gems"];

pub(super) struct Gems<'a> {
    tree: &'a FileTree,
    bundles: Memo<Vec<Gem>>,
}

/// One that the project depends on.
struct Gem {
    name: String,
    version: String,
    folder: Option<PathBuf>,
}

impl<'a> Gems<'a> {
    pub fn new(tree: &'a FileTree) -> Gems<'a> {
        Gems { tree, bundles: Memo::default() }
    }

    fn bundle(&self, site: &Site, origin: &Path) -> Arc<Vec<Gem>> {
        let gems = |folder: &Path| {
            let installed = installed(site, folder);
            let mut gems = match read(&folder.join("Gemfile.lock")) {
                Some(lock) => locked(&lock, &installed),
                None => named(folder, installed),
            };
            // A copy of one of the project's own gems may be installed too.
            let is_own = |gem: &Gem| {
                let spec = format!("{}.gemspec", gem.name);
                self.tree.files.iter().any(|file| file.path.ends_with(&spec))
            };
            gems.retain(|gem| !is_own(gem));
            Some(gems)
        };
        let folder = site.nearest(origin, "Gemfile");
        folder.and_then(|folder| self.bundles.get(folder, || gems(folder))).unwrap_or_default()
    }
}

impl Ecosystem for Gems<'_> {
    /// By convention `rack-test` holds `Rack::Test`, and `activerecord` holds `ActiveRecord`.
    fn find(&self, site: &Site, importer: &Importer, import: &str) -> Import {
        let (bundle, parts) =
            (self.bundle(site, importer.origin), Vec::from_iter(import.split('.')));
        let holder = (1..=parts.len()).rev().find_map(|count| {
            let start = parts[..count].concat();
            bundle.iter().find(|gem| gem.name.replace(['-', '_'], "").eq_ignore_ascii_case(&start))
        });
        holder.map_or(Import::Other, |gem| gem.open(""))
    }

    fn list(&self, site: &Site, folder: &Path, listed: &mut Listed) {
        self.bundle(site, folder).iter().for_each(|gem| listed.add(gem.open("")));
    }

    fn has_any(&self, site: &Site, folder: &Path) -> bool {
        self.bundle(site, folder).iter().any(|gem| gem.folder.is_some())
    }

    fn file_at(&self, site: &Site, origin: &Path, path: &str) -> Import {
        let place = || {
            let (folder, inner) = path.rsplit_once("/gems/")?.1.split_once('/')?;
            let (name, bundle) = (Gem::in_folder(folder.into())?.name, self.bundle(site, origin));
            Some(bundle.iter().find(|gem| gem.name == name)?.open(inner))
        };
        place().unwrap_or(Import::Other)
    }
}

impl Gem {
    /// Its folder is named as `net-http-0.4.1` or `ffi-1.17.0-x86_64-linux`.
    fn in_folder(folder: PathBuf) -> Option<Gem> {
        let whole = name_of(&folder);
        let starts_version = |&at: &usize| {
            let first = whole[at + 1..].split(['.', '-']).next();
            first.is_some_and(|number| number.parse::<u64>().is_ok())
        };
        let at = whole.match_indices('-').map(|(at, _)| at).find(starts_version)?;
        Some(Gem {
            name: whole[..at].into(),
            version: whole[at + 1..].into(),
            folder: Some(folder),
        })
    }

    fn open(&self, inner: &str) -> Import {
        let label = format!("{} {}", self.name, self.version);
        let Some(folder) = self.folder.clone() else { return not_installed(&label) };
        let (home, parts) = (format!("vendor/{}", self.name), Parts::Named(vec!["lib".into()]));
        found(Package { label, folder, home, parts }, inner)
    }

    fn numbers(&self) -> Vec<u64> {
        self.version.split(['.', '-']).map_while(|number| number.parse().ok()).collect()
    }
}

/// The gems that a lock takes from a registry. It has one line for each platform of each.
fn locked(lock: &str, installed: &[Gem]) -> Vec<Gem> {
    let (mut gems, mut section) = (Vec::<Gem>::new(), "");
    for line in lock.lines() {
        section = if line.starts_with(' ') { section } else { line };
        let entry = line.strip_prefix("    ").filter(|_| section == "GEM");
        let Some((name, version)) = entry.and_then(|entry| entry.split_once(" (")) else {
            continue;
        };
        let release = |version: &'_ str| version.split(['-', ')']).next().unwrap_or("").to_owned();
        if name.starts_with(' ') || gems.last().is_some_and(|last| last.name == name) {
            continue;
        }
        let version = release(version);
        let copy =
            installed.iter().find(|gem| gem.name == name && release(&gem.version) == version);
        gems.push(Gem {
            name: name.into(),
            version,
            folder: copy.and_then(|gem| gem.folder.clone()),
        });
    }
    gems
}

/// Without a lock, the newest of each installed gem that the `Gemfile` or a gemspec in `folder` names.
fn named(folder: &Path, mut installed: Vec<Gem>) -> Vec<Gem> {
    let is_manifest =
        |file: &PathBuf| name_of(file) == "Gemfile" || name_of(file).ends_with(".gemspec");
    let text: String =
        children(folder).into_iter().filter(is_manifest).filter_map(|file| read(&file)).collect();
    let lines = text
        .lines()
        .map(str::trim_start)
        .filter(|line| line.starts_with("gem") || line.contains("_dependency"));
    let names: Vec<&str> = lines.filter_map(|line| line.split(['"', '\'']).nth(1)).collect();
    installed.retain(|gem| names.contains(&&*gem.name));
    installed.sort_by_cached_key(|gem| (gem.name.clone(), std::cmp::Reverse(gem.numbers())));
    installed.dedup_by(|a, b| a.name == b.name);
    installed
}

/// All gems on this machine that the project in `folder` can load, its own first.
fn installed(site: &Site, folder: &Path) -> Vec<Gem> {
    let below = |base: Option<PathBuf>, patterns: &[&str]| -> Vec<PathBuf> {
        base.iter()
            .flat_map(|base| patterns.iter().flat_map(|pattern| matching(base, pattern)))
            .collect()
    };
    let listed = |name| Vec::from_iter(variable(name).iter().flat_map(env::split_paths));
    let program =
        listed("PATH").into_iter().find(|bin| bin.is_absolute() && bin.join("ruby").is_file());
    let own = below(Some(folder.to_owned()), &IN_PROJECT);
    let others = [
        below(variable("BUNDLE_PATH").filter(|path| path.is_absolute()), &["*/*"]),
        listed("GEM_HOME"),
        listed("GEM_PATH"),
        below(dirs::home_dir(), &IN_HOME),
        below(program.and_then(|bin| Some(bin.parent()?.to_owned())), &IN_PREFIX),
    ];
    let stores = own.iter().filter_map(|home| inside(&site.top, home.join("gems")));
    let stores = stores.chain(others.concat().into_iter().map(|home| home.join("gems")));
    let gems = |store: PathBuf| {
        children(&store).into_iter().filter_map(move |gem| Gem::in_folder(inside(&store, gem)?))
    };
    stores.flat_map(gems).collect()
}

fn matching(base: &Path, pattern: &str) -> Vec<PathBuf> {
    pattern.split('/').fold(vec![base.to_owned()], |folders, part| {
        let below =
            |folder: &PathBuf| if part == "*" { children(folder) } else { vec![folder.join(part)] };
        folders.iter().flat_map(below).collect()
    })
}
