//! The `.gitignore` and `.ignore` rules in force in one folder. The first are read as git reads them,
//! and the second as ripgrep does, which lets them overrule the first.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::GitFolders;
use super::tracked::Tracked;
use crate::error::Logged;

/// Which of the files that bear on ignoring a folder holds.
#[derive(Clone, Copy, Default)]
pub(super) struct IgnoreFiles {
    pub git: bool,
    pub gitignore: bool,
    pub ignore: bool,
}

/// Each list runs from the weakest rules to the strongest.
#[derive(Clone, Default)]
pub(super) struct Ignores {
    git: Vec<Arc<Rules>>,
    plain: Vec<Arc<Rules>>,
    /// Set inside a repository.
    tracked: Option<Arc<Tracked>>,
    ignores_case: bool,
    /// The file of rules that ignores this folder, which was entered for its tracked files.
    ignored_by: Option<Arc<Path>>,
}

pub(super) enum Inclusion {
    Kept,
    /// By this file of rules.
    Ignored(Arc<Path>),
    /// An ignored folder with tracked files, and the rules in force inside it.
    TrackedOnly(Ignores),
}

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Git { ignores_case: bool },
    Ripgrep,
}

/// One file's rules.
struct Rules {
    globs: Gitignore,
    file: Arc<Path>,
    /// A hash of its folder and text.
    key: u64,
}

impl Ignores {
    /// The rules in force in `root`, a folder that the caller named. Those that are unchanged
    /// since `earlier` are not compiled again.
    pub fn at_root(root: &Path, earlier: Option<&Ignores>) -> Ignores {
        let mut ignores = Ignores::default();
        for folder in root.ancestors().collect::<Vec<_>>().into_iter().rev() {
            let has = |name| folder.join(name).exists();
            let markers = IgnoreFiles {
                git: has(".git"),
                gitignore: has(".gitignore"),
                ignore: has(".ignore"),
            };
            ignores = ignores.enter(folder, markers, earlier).unwrap_or(ignores);
        }
        // A named folder is always searched, so a file that ignores all it holds (`build/*`) is void.
        // That does not hold for the top of a repository, whose tracked files are what is meant.
        if root.join(".git").exists() {
            return ignores;
        }
        let anything = root.join("\u{1}");
        for list in [&mut ignores.git, &mut ignores.plain] {
            list.retain(|rules| {
                let rules = &rules.globs;
                let makes_exceptions_here =
                    rules.num_whitelists() > 0 && rules.matched(root, true).is_whitelist();
                let is_allow_list = rules.num_whitelists() > 0 && rules.path() == root;
                makes_exceptions_here
                    || is_allow_list
                    || !rules.matched(&anything, false).is_ignore()
            });
        }
        ignores
    }

    /// The rules in force in `folder`, if they differ from its parent's.
    pub fn enter(
        &self,
        folder: &Path,
        markers: IgnoreFiles,
        earlier: Option<&Ignores>,
    ) -> Option<Ignores> {
        if !(markers.git || markers.ignore || (markers.gitignore && self.tracked.is_some())) {
            return None;
        }
        let mut inner = self.clone();
        if markers.git {
            let folders = GitFolders::of(folder);
            let own = folders.setting("excludesfile").map(|file| match file.strip_prefix("~/") {
                Some(below) => dirs::home_dir().unwrap_or_default().join(below),
                None => folder.join(file),
            });
            let files: [Option<PathBuf>; 2] = [
                own.or_else(ignore::gitignore::gitconfig_excludes_path),
                Some(folders.common.join("info/exclude")),
            ];
            inner.ignores_case = folders
                .setting("ignorecase")
                .is_some_and(|value| ["true", "yes", "on", "1"].contains(&&*value.to_lowercase()));
            (inner.tracked, inner.ignored_by) =
                (Some(Arc::new(Tracked::new(folder, folders))), None);
            let dialect = Dialect::Git { ignores_case: inner.ignores_case };
            inner.git = files
                .iter()
                .flatten()
                .filter_map(|file| load(folder, file, dialect, earlier))
                .collect();
        }
        // git follows no link to a `.gitignore`.
        let file = folder.join(".gitignore");
        if markers.gitignore && inner.tracked.is_some() && !file.is_symlink() {
            inner.git.extend(load(
                folder,
                &file,
                Dialect::Git { ignores_case: inner.ignores_case },
                earlier,
            ));
        }
        if markers.ignore {
            inner.plain.extend(load(folder, &folder.join(".ignore"), Dialect::Ripgrep, earlier));
        }
        Some(inner)
    }

    /// Equal for equal rules.
    pub fn key(&self) -> u64 {
        let start = self.tracked.as_ref().map_or(0, |shared| shared.stamp | 1)
            ^ ((self.git.len() as u64) << 2 | u64::from(self.ignored_by.is_some()) << 1);
        self.git
            .iter()
            .chain(&self.plain)
            .fold(start, |key, rules| xxh3_64_with_seed(&rules.key.to_le_bytes(), key))
    }

    pub fn is_empty(&self) -> bool {
        self.git.is_empty() && self.plain.is_empty()
    }

    /// `path` is absolute.
    pub fn verdict(&self, path: &Path, is_dir: bool) -> Inclusion {
        let strongest = |list: &[Arc<Rules>]| {
            let found = list
                .iter()
                .rev()
                .map(|rules| (rules.globs.matched(path, is_dir), rules))
                .find(|(found, _)| !found.is_none());
            found.map(|(found, rules)| found.is_ignore().then(|| Arc::clone(&rules.file)))
        };
        if let Some(by) = strongest(&self.plain) {
            return by.map_or(Inclusion::Kept, Inclusion::Ignored);
        }
        match self.ignored_by.clone().or_else(|| strongest(&self.git).flatten()) {
            Some(by) if !self.tracked.as_ref().is_some_and(|shared| shared.holds(path)) => {
                Inclusion::Ignored(by)
            }
            Some(by) if is_dir => {
                Inclusion::TrackedOnly(Ignores { ignored_by: Some(by), ..self.clone() })
            }
            _ => Inclusion::Kept,
        }
    }
}

/// A line that is no valid glob excludes nothing, as in git.
fn load(
    folder: &Path,
    file: &Path,
    dialect: Dialect,
    earlier: Option<&Ignores>,
) -> Option<Arc<Rules>> {
    let ignores_case = dialect == Dialect::Git { ignores_case: true };
    // Opening a pipe that stands in the file's place would block.
    let bytes = file.is_file().then(|| fs::read(file).logged(file))??;
    let key = xxh3_64_with_seed(
        &bytes,
        xxh3_64(file.as_os_str().as_encoded_bytes()) ^ u64::from(ignores_case),
    );
    if let Some(rules) = earlier.and_then(|ignores| {
        ignores.git.iter().chain(&ignores.plain).find(|shared| shared.key == key)
    }) {
        return Some(Arc::clone(rules));
    }
    let mut builder = GitignoreBuilder::new(folder);
    builder
        .case_insensitive(ignores_case)
        .logged(file)?
        .allow_unclosed_class(dialect == Dialect::Ripgrep);
    for line in encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0.lines() {
        let line = if dialect == Dialect::Ripgrep { line.to_owned() } else { as_git_reads(line) };
        builder.add_line(None, &line).logged(file);
    }
    builder
        .build()
        .logged(file)
        .filter(|globs| !globs.is_empty())
        .map(|globs| Arc::new(Rules { globs, file: file.into(), key }))
}

/// git stops at a zero byte, takes braces and a last tab as text, and knows classes by name.
fn as_git_reads(line: &str) -> String {
    const CLASSES: &[(&str, &str)] = &[
        ("[:alnum:]", "0-9A-Za-z"),
        ("[:alpha:]", "A-Za-z"),
        ("[:digit:]", "0-9"),
        ("[:lower:]", "a-z"),
        ("[:upper:]", "A-Z"),
        ("[:xdigit:]", "0-9A-Fa-f"),
        ("[:space:]", " \t"),
        ("[:blank:]", " \t"),
        ("[:punct:]", "!-/:-@^-`"),
    ];
    let line = line.split('\0').next().unwrap_or("");
    let line =
        CLASSES.iter().fold(line.to_owned(), |line, (name, range)| line.replace(name, range));
    let (mut glob, mut is_escaped, mut in_class) = (String::new(), false, false);
    for c in line.chars() {
        match c {
            '{' | '}' | '\t' if !is_escaped && !in_class => glob.extend(['[', c, ']']),
            _ => glob.push(c),
        }
        in_class = if is_escaped { in_class } else { c == '[' || (in_class && c != ']') };
        is_escaped = c == '\\' && !is_escaped;
    }
    glob
}
