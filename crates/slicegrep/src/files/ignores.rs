//! The `.gitignore` and `.ignore` rules in force in one folder, with ripgrep's precedence.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::GitFolders;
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
    in_repository: bool,
}

/// One file's rules.
struct Rules {
    globs: Gitignore,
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
        if !(markers.git || markers.ignore || (markers.gitignore && self.in_repository)) {
            return None;
        }
        let mut inner = self.clone();
        let load = |folder, file: &Path| load(folder, file, earlier);
        if markers.git {
            inner.in_repository = true;
            let files = [
                ignore::gitignore::gitconfig_excludes_path(),
                Some(GitFolders::of(folder).common.join("info/exclude")),
            ];
            inner.git = files.iter().flatten().filter_map(|file| load(folder, file)).collect();
        }
        if markers.gitignore && inner.in_repository {
            inner.git.extend(load(folder, &folder.join(".gitignore")));
        }
        if markers.ignore {
            inner.plain.extend(load(folder, &folder.join(".ignore")));
        }
        Some(inner)
    }

    /// Equal for equal rules.
    pub fn key(&self) -> u64 {
        let start = (self.git.len() as u64) << 1 | u64::from(self.in_repository);
        self.git
            .iter()
            .chain(&self.plain)
            .fold(start, |key, rules| xxh3_64_with_seed(&rules.key.to_le_bytes(), key))
    }

    pub fn is_empty(&self) -> bool {
        self.git.is_empty() && self.plain.is_empty()
    }

    /// `path` is absolute.
    pub fn excludes(&self, path: &Path, is_dir: bool) -> bool {
        let strongest_first = self.git.iter().chain(&self.plain).rev();
        strongest_first
            .map(|rules| rules.globs.matched(path, is_dir))
            .find(|found| !found.is_none())
            .is_some_and(|found| found.is_ignore())
    }
}

/// A line that is no valid glob excludes nothing, as in git.
fn load(folder: &Path, file: &Path, earlier: Option<&Ignores>) -> Option<Arc<Rules>> {
    // Opening a pipe that stands in the file's place would block.
    let bytes = file.is_file().then(|| fs::read(file).logged(file))??;
    let key = xxh3_64_with_seed(&bytes, xxh3_64(folder.as_os_str().as_encoded_bytes()));
    if let Some(rules) =
        earlier.and_then(|it| it.git.iter().chain(&it.plain).find(|it| it.key == key))
    {
        return Some(Arc::clone(rules));
    }
    let mut builder = GitignoreBuilder::new(folder);
    for line in encoding_rs::UTF_8.decode(&bytes).0.lines() {
        builder.add_line(None, line).logged(file);
    }
    builder
        .build()
        .logged(file)
        .filter(|globs| !globs.is_empty())
        .map(|globs| Arc::new(Rules { globs, key }))
}
