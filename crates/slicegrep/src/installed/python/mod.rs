//! The packages of a Python environment, editable ones too.

mod environment;

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::{
    Ecosystem, Import, Importer, Listed, Memo, Site, children, found, name_of, not_followed, read,
};
use crate::files::{Package, Parts, is_tracked};
use crate::text::is_among;

const STANDARD_LIBRARY: &str = "abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb
    binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections
    colorsys compileall compression concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes
    curses dataclasses datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno
    faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass
    gettext glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib inspect io
    ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math
    mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers
    opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib
    poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri
    random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil
    signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl
    stat statistics string stringprep struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile
    telnetlib tempfile termios textwrap this threading time timeit tkinter token tokenize tomllib trace
    traceback tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uu uuid venv warnings
    wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo";

#[derive(Default)]
pub(super) struct Environments(Memo<Vec<PathBuf>>);

/// A folder that an editable install adds to Python's path.
struct Editable {
    folder: PathBuf,
    /// The only name that it provides, if it is not on the path as a whole.
    only: Option<String>,
    /// The file in `site-packages` that leads to it.
    pointer: PathBuf,
}

impl Environments {
    fn folders(&self, site: &Site, origin: &Path) -> Arc<Vec<PathBuf>> {
        self.0.get(origin, || Some(environment::folders(site, origin))).unwrap_or_default()
    }
}

impl Ecosystem for Environments {
    fn find(&self, site: &Site, importer: &Importer, import: &str) -> Import {
        let top = import.split('.').next().unwrap_or(import);
        if top.is_empty() || is_among(top, STANDARD_LIBRARY) {
            return Import::Other;
        }
        let path = import.replace('.', "/");
        // A search of one part of the project does not know the others.
        let mut roots =
            site.around(importer.origin).filter(|root| !root.join("__init__.py").exists());
        if importer.folder == importer.origin
            && roots.any(|root| {
                [root, &root.join("src")].iter().any(|root| parts_of(root, &path).is_some())
            })
        {
            return Import::Other;
        }
        let folders = self.folders(site, importer.origin);
        if let Some(import) = folders.iter().find_map(|folder| installed(folder, &path)) {
            return import;
        }
        let mut editables = folders.iter().flat_map(|folder| editables(folder));
        match editables.find_map(|editable| editable.package(site, &path)) {
            Some(import) => import,
            // A folder with no `__init__.py` may be shared by several packages.
            None if top.starts_with('_')
                || folders.iter().any(|folder| folder.join(&path).is_dir()) =>
            {
                Import::Other
            }
            None => Import::Missing(match folders.first() {
                Some(folder) => {
                    format!("the package {top} is not installed in {}", folder.display())
                }
                None => format!(
                    "the package {top} is not installed, as no Python environment was found"
                ),
            }),
        }
    }

    fn list(&self, site: &Site, folder: &Path, listed: &mut Listed) {
        let folders = self.folders(site, folder);
        listed.missing.extend(folders.is_empty().then(|| "no Python environment was found".into()));
        for folder in folders.iter() {
            if listed.packages.iter().any(|package| package.folder == *folder) {
                continue;
            }
            for distribution in distributions(folder) {
                let files = recorded(&distribution)
                    .into_iter()
                    .filter(|file| !file.starts_with(name_of(&distribution)));
                listed.add(found(package(label(&distribution), folder, files.collect()), ""));
            }
            // The project's own editable install is searched as the project.
            for editable in editables(folder)
                .into_iter()
                .filter(|editable| !editable.folder.starts_with(&site.top))
            {
                let names = children(&editable.folder)
                    .into_iter()
                    .map(|child| name_of(&child).trim_end_matches(".py").to_owned());
                names
                    .filter_map(|name| editable.package(site, &name))
                    .for_each(|import| listed.add(import));
            }
        }
    }

    fn has_any(&self, site: &Site, folder: &Path) -> bool {
        self.folders(site, folder).iter().any(|folder| !distributions(folder).is_empty())
    }

    fn file_at(&self, site: &Site, origin: &Path, path: &str) -> Import {
        let Some((_, inner)) =
            path.rsplit_once("site-packages/").or_else(|| path.rsplit_once("dist-packages/"))
        else {
            return Import::Other;
        };
        match self.find(
            site,
            &Importer { folder: origin, origin },
            &inner.trim_end_matches(".py").replace('/', "."),
        ) {
            Import::Found { package, .. } => Import::Found { package, inner: inner.to_owned() },
            other => other,
        }
    }
}

fn package(label: String, folder: &Path, parts: Vec<PathBuf>) -> Package {
    Package {
        label,
        folder: folder.to_owned(),
        home: "site-packages".into(),
        parts: Parts::Named(parts),
    }
}

/// The files or the folder of the outermost package or module along `path`.
fn parts_of(folder: &Path, path: &str) -> Option<Vec<PathBuf>> {
    let mut outermost_first: Vec<&Path> =
        Path::new(path).ancestors().filter(|start| !start.as_os_str().is_empty()).collect();
    outermost_first.reverse();
    outermost_first.into_iter().find_map(|start| {
        let is_package = ["__init__.py", "__init__.pyi"]
            .iter()
            .any(|name| folder.join(start).join(name).is_file());
        let mut files = ["py", "pyi"].map(|suffix| start.with_extension(suffix)).to_vec();
        files.retain(|file| folder.join(file).is_file());
        if is_package { Some(vec![start.to_owned()]) } else { (!files.is_empty()).then_some(files) }
    })
}

fn installed(folder: &Path, path: &str) -> Option<Import> {
    let top = path.split('/').next()?;
    let is_compiled = |file: &PathBuf| {
        name_of(file).split('.').next() == Some(top)
            && file.extension().is_some_and(|suffix| suffix == "so" || suffix == "pyd")
    };
    let Some(parts) = parts_of(folder, path) else {
        return children(folder)
            .iter()
            .any(is_compiled)
            .then(|| Import::Missing(format!("the package {top} is compiled, and has no source")));
    };
    let is_own = |file: &PathBuf| file.starts_with(&parts[0]) || parts[0].starts_with(file);
    let label = owner(folder, &normalized(path), is_own).unwrap_or_else(|| top.to_owned());
    Some(found(package(label, folder, parts), path))
}

/// The name and version of the distribution that has such a file. One named like `path` is tried first.
fn owner(folder: &Path, path: &str, is_own: impl Fn(&PathBuf) -> bool) -> Option<String> {
    let mut all = distributions(folder);
    all.sort_by_cached_key(|distribution| {
        let name = normalized(name_of(distribution).split('-').next().unwrap_or(""));
        std::cmp::Reverse((
            path.starts_with(&name).then_some(name.len()),
            name.contains(path.split('_').next().unwrap_or("")),
        ))
    });
    all.iter()
        .find(|distribution| recorded(distribution).iter().any(&is_own))
        .map(|distribution| label(distribution))
}

fn normalized(name: &str) -> String {
    name.to_lowercase().replace(['-', '.', '/'], "_")
}

fn distributions(folder: &Path) -> Vec<PathBuf> {
    let mut all = children(folder);
    all.retain(|child| {
        child.extension().is_some_and(|suffix| suffix == "dist-info" || suffix == "egg-info")
    });
    all
}

/// Its files below `site-packages`. An older install names only its top folders and modules.
fn recorded(distribution: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = match read(&distribution.join("RECORD")) {
        Some(record) => record
            .lines()
            .filter_map(|line| Some(line.rsplitn(3, ',').nth(2)?.trim_matches('"').into()))
            .collect(),
        None => {
            let names = read(&distribution.join("top_level.txt")).unwrap_or_default();
            names
                .split_whitespace()
                .flat_map(|name| [name.into(), format!("{name}.py").into()])
                .collect()
        }
    };
    files.retain(|file| {
        file.components()
            .all(|part| matches!(part, Component::Normal(name) if name != "__pycache__"))
    });
    files
}

fn label(distribution: &Path) -> String {
    let metadata = ["METADATA", "PKG-INFO"]
        .iter()
        .find_map(|name| read(&distribution.join(name)))
        .unwrap_or_default();
    let field = |name| metadata.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
    match (field("Name:"), field("Version:")) {
        (Some(name), Some(version)) => format!("{name} {version}"),
        _ => distribution.file_stem().unwrap_or_default().to_string_lossy().replacen('-', " ", 1),
    }
}

/// A `.pth` file has folders, and setuptools' finder a map from names to folders.
fn editables(folder: &Path) -> Vec<Editable> {
    static MAPPED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"'(\w+)': '([^']+)'").expect("a valid regex"));
    let mut all = Vec::new();
    for pointer in children(folder) {
        let name = name_of(&pointer);
        let is_finder = name.starts_with("__editable__") && name.ends_with("_finder.py");
        let text = (is_finder || name.ends_with(".pth"))
            .then(|| read(&pointer))
            .flatten()
            .unwrap_or_default();
        let editable = |path: &Path, only| {
            Some(Editable {
                folder: dunce::canonicalize(folder.join(path)).ok()?,
                only,
                pointer: pointer.clone(),
            })
        };
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            if !is_finder {
                all.extend(editable(line.as_ref(), None));
            } else if line.starts_with("MAPPING") {
                all.extend(MAPPED.captures_iter(line).filter_map(|entry| {
                    editable(Path::new(&entry[2]).parent()?, Some(entry[1].to_owned()))
                }));
            }
        }
    }
    all
}

impl Editable {
    fn package(&self, site: &Site, path: &str) -> Option<Import> {
        let top = path.split('/').next()?;
        let parts = parts_of(&self.folder, path)
            .filter(|_| self.only.as_ref().is_none_or(|only| only == top))?;
        // An environment that came with the repository was not made by its user.
        let may_be_planted = self.pointer.starts_with(&site.top)
            && (!site.is_repository || is_tracked(&site.top, &self.pointer));
        let is_project = self.folder.ancestors().take(2).any(|folder| {
            ["pyproject.toml", "setup.py"].iter().any(|name| folder.join(name).is_file())
        });
        if !self.folder.starts_with(&site.top) && (may_be_planted || !is_project) {
            return Some(not_followed(top));
        }
        let label = owner(self.pointer.parent()?, top, |file| self.pointer.ends_with(file))
            .unwrap_or_else(|| top.to_owned());
        Some(found(package(format!("{label} (editable)"), &self.folder, parts), path))
    }
}
