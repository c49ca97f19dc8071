//! Go's module cache and `vendor`, at the versions in `go.mod`.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{
    Ecosystem, Import, Importer, Listed, Memo, Site, children, found, inside, name_of,
    not_followed, not_installed, read, variable,
};
use crate::files::{Package, Parts};
use crate::symbols::layout::below;
use crate::text::is_among;

/// At the end of a file's name, these keep it to one kind of build.
const FILE_TAGS: &str = "test aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1
    windows zos 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc ppc64 ppc64le riscv64 s390x sparc64 wasm";
/// Of brackets in a build constraint.
const DEEPEST: usize = 16;

#[derive(Default)]
pub(super) struct Modules(Memo<Manifest>);

/// A `go.mod`.
struct Manifest {
    folder: PathBuf,
    required: Vec<Required>,
}

struct Required {
    path: String,
    /// What is used for it, which a `replace` may change. A folder has no version.
    source: String,
    version: Option<String>,
    is_indirect: bool,
}

impl Modules {
    fn manifest(&self, site: &Site, origin: &Path) -> Option<Arc<Manifest>> {
        let folder = site.nearest(origin, "go.mod")?;
        self.0.get(folder, || {
            Some(Manifest {
                folder: folder.to_owned(),
                required: parse(&read(&folder.join("go.mod"))?),
            })
        })
    }
}

impl Ecosystem for Modules {
    fn find(&self, site: &Site, importer: &Importer, import: &str) -> Import {
        let Some(manifest) = self.manifest(site, importer.origin) else { return Import::Other };
        let mut fitting: Vec<(&Required, &str)> = manifest
            .required
            .iter()
            .filter_map(|module| Some((module, below(&module.path, import)?)))
            .collect();
        fitting.sort_by_key(|(_, rest)| rest.len());
        fitting.first().map_or(Import::Other, |(module, rest)| {
            manifest.locate(site, module, rest, built_files)
        })
    }

    fn list(&self, site: &Site, folder: &Path, listed: &mut Listed) {
        let Some(manifest) = self.manifest(site, folder) else { return };
        for module in manifest.required.iter() {
            match manifest.locate(site, module, "", |_| Parts::All) {
                Import::Missing(_) if module.is_indirect => {}
                import => listed.add(import),
            }
        }
    }

    fn has_any(&self, site: &Site, folder: &Path) -> bool {
        self.manifest(site, folder).is_some_and(|manifest| !manifest.required.is_empty())
            && cache().is_dir()
    }

    fn file_at(&self, site: &Site, origin: &Path, path: &str) -> Import {
        let place = path
            .split_once("@v")
            .and_then(|(module, rest)| Some((module, rest.split_once('/')?.1)));
        let (Some((start, inner)), Some(manifest)) =
            (place, place.and_then(|_| self.manifest(site, origin)))
        else {
            return Import::Other;
        };
        let is_meant = |module: &&Required| {
            start.ends_with(&escaped(&module.source)) || start.ends_with(&module.source)
        };
        let (folder, file) = inner.rsplit_once('/').unwrap_or(("", inner));
        match manifest
            .required
            .iter()
            .find(is_meant)
            .map(|module| manifest.locate(site, module, folder, built_files))
        {
            Some(Import::Found { package, .. }) => {
                Import::Found { package, inner: file.to_owned() }
            }
            other => other.unwrap_or(Import::Other),
        }
    }
}

impl Manifest {
    /// The folder `rest` of `module`.
    fn locate(
        &self,
        site: &Site,
        module: &Required,
        rest: &str,
        parts: fn(&Path) -> Parts,
    ) -> Import {
        let label = format!(
            "{} {}",
            module.version.as_ref().map_or(&module.path, |_| &module.source),
            module.version.as_deref().unwrap_or("(replaced)")
        );
        let is_vendored = self.folder.join("vendor/modules.txt").is_file();
        let folder = match &module.version {
            _ if is_vendored => {
                inside(&site.top, self.folder.join("vendor").join(&module.path).join(rest))
            }
            Some(version) => inside(
                &cache(),
                Path::new(&escaped(&format!("{}@{version}", module.source))).join(rest),
            ),
            None => match inside(&site.top, self.folder.join(&module.source).join(rest)) {
                None => return not_followed(&module.path),
                folder => folder,
            },
        };
        let home = format!("vendor/{}/{rest}", module.path).trim_end_matches('/').to_owned();
        folder.map_or_else(
            || not_installed(&label),
            |folder| {
                found(Package { label: label.clone(), parts: parts(&folder), folder, home }, "")
            },
        )
    }
}

/// The files of the package in `folder` that a build for this machine takes.
fn built_files(folder: &Path) -> Parts {
    let system = if env::consts::OS == "macos" { "darwin" } else { env::consts::OS };
    let processor = match env::consts::ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        other => other,
    };
    let holds = |tag: &str| {
        [system, processor, env::consts::FAMILY, "gc", "cgo"].contains(&tag)
            || tag.starts_with("go1")
    };
    let is_built = |file: &PathBuf| {
        let Some(stem) = name_of(file).strip_suffix(".go") else { return false };
        let endings = stem
            .split('_')
            .skip(1)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .take_while(|ending| is_among(ending, FILE_TAGS));
        let is_allowed = || {
            read(file).is_some_and(|text| {
                constraint(&text)
                    .is_none_or(|tags| evaluate(&mut tags.iter().map(String::as_str), &holds, 0))
            })
        };
        { endings }.all(holds) && is_allowed()
    };
    Parts::Named(
        children(folder)
            .iter()
            .filter(|file| is_built(file))
            .map(|file| name_of(file).into())
            .collect(),
    )
}

/// The words of a file's `//go:build` line.
fn constraint(text: &str) -> Option<Vec<String>> {
    let line = text
        .lines()
        .take_while(|line| !line.starts_with("package "))
        .find_map(|line| line.strip_prefix("//go:build "))?;
    Some(
        line.replace('(', " ( ")
            .replace(')', " ) ")
            .replace('!', " ! ")
            .split_whitespace()
            .map(str::to_owned)
            .collect(),
    )
}

/// Whether the `words` up to a closing bracket are true.
fn evaluate<'a>(
    words: &mut impl Iterator<Item = &'a str>,
    holds: &impl Fn(&str) -> bool,
    depth: usize,
) -> bool {
    let (mut any, mut all, mut is_negated) = (false, true, false);
    while let Some(word) = words.next().filter(|&word| word != ")") {
        match word {
            "||" => (any, all) = (any || all, true),
            "&&" => {}
            "!" => is_negated = !is_negated,
            "(" => {
                all &= (depth < DEEPEST && evaluate(words, holds, depth + 1))
                    != std::mem::take(&mut is_negated)
            }
            tag => all &= holds(tag) != std::mem::take(&mut is_negated),
        }
    }
    any || all
}

fn parse(text: &str) -> Vec<Required> {
    let (mut required, mut replacements, mut block) = (Vec::new(), Vec::new(), None);
    for line in text.lines() {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let words: Vec<&str> = block
            .into_iter()
            .chain(code.split_whitespace().map(|word| word.trim_matches('"')))
            .collect();
        match words[..] {
            [verb, "("] => block = Some(verb),
            [_, ")"] => block = None,
            ["require", path, version] => required.push(Required {
                path: path.into(),
                source: path.into(),
                version: Some(version.into()),
                is_indirect: comment.contains("indirect"),
            }),
            ["replace", ..] => replacements.push(words),
            _ => {}
        }
    }
    for words in replacements {
        let mut sides = words[1..].split(|word| *word == "=>");
        let (Some([path, only @ ..]), Some([source, version @ ..])) = (sides.next(), sides.next())
        else {
            continue;
        };
        let is_meant = |module: &&mut Required| {
            module.path == *path
                && only.first().is_none_or(|only| module.version.as_deref() == Some(only))
        };
        for module in required.iter_mut().filter(is_meant) {
            (module.source, module.version) =
                ((*source).to_owned(), version.first().map(|&version| version.to_owned()));
        }
    }
    required
}

/// The cache writes a capital as `!` and its small letter.
fn escaped(path: &str) -> String {
    path.chars()
        .flat_map(|c| {
            c.is_ascii_uppercase().then_some('!').into_iter().chain([c.to_ascii_lowercase()])
        })
        .collect()
}

fn cache() -> PathBuf {
    let file = variable("GOENV").or_else(|| Some(dirs::config_dir()?.join("go/env")));
    let written = file.and_then(|file| read(&file)).unwrap_or_default();
    let setting = |name| {
        variable(name).or_else(|| {
            written
                .lines()
                .find_map(|line| Some(line.strip_prefix(name)?.strip_prefix('=')?.into()))
        })
    };
    let workspace = || {
        setting("GOPATH")
            .and_then(|all| env::split_paths(&all).next())
            .or_else(|| Some(dirs::home_dir()?.join("go")))
    };
    setting("GOMODCACHE").or_else(|| Some(workspace()?.join("pkg/mod"))).unwrap_or_default()
}
