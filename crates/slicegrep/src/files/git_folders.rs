//! Where a worktree's repository keeps its files.

use std::fs;
use std::path::{Path, PathBuf};

/// Of clones of clones.
const LONGEST_CHAIN: usize = 4;

pub(crate) struct GitFolders {
    /// This worktree's own, which holds its HEAD.
    pub own: PathBuf,
    /// The one that all worktrees of the repository share.
    pub common: PathBuf,
}

impl GitFolders {
    pub fn of(worktree: &Path) -> GitFolders {
        let dot_git = worktree.join(".git");
        let own = pointer(&dot_git).unwrap_or(dot_git);
        GitFolders { common: pointer(&own.join("commondir")).unwrap_or_else(|| own.clone()), own }
    }

    /// The last value of `key` in the repository's own settings. The keys that are asked for here
    /// stand in one section only.
    pub(super) fn setting(&self, key: &str) -> Option<String> {
        self.values(key).next_back()
    }

    fn values(&self, key: &str) -> impl DoubleEndedIterator<Item = String> + use<> {
        let file = self.common.join("config");
        let text =
            file.is_file().then(|| fs::read_to_string(file).ok()).flatten().unwrap_or_default();
        let value = |line: &str| {
            let (name, value) = line.split_once('=').unwrap_or((line, "true"));
            let quoted = value.trim().strip_prefix('"').and_then(|rest| rest.split('"').next());
            let value = quoted.or(value.split(['#', ';']).next())?.trim();
            name.trim().eq_ignore_ascii_case(key).then(|| value.replace(r"\\", r"\"))
        };
        text.lines().filter_map(value).collect::<Vec<_>>().into_iter()
    }

    /// What all worktrees and clones of the repository have in common: the address that they were
    /// cloned from, or else the folder of the first.
    pub fn origin(&self) -> Vec<u8> {
        let mut common = self.common.clone();
        for _ in 0..LONGEST_CHAIN {
            let Some(url) =
                GitFolders { own: common.clone(), common: common.clone() }.values("url").next()
            else {
                break;
            };
            let path = Path::new(url.strip_prefix("file://").unwrap_or(&url));
            match path.is_absolute() {
                true if path.join(".git").exists() => common = GitFolders::of(path).common,
                true => common = path.to_owned(),
                // A name and password may stand before the host.
                false => {
                    return url.rsplit('@').next().unwrap_or(&url).trim_end_matches(".git").into();
                }
            }
        }
        common.canonicalize().unwrap_or(common).into_os_string().into_encoded_bytes()
    }

    /// Whether this is a further checkout of a repository, and not a submodule or a clone.
    pub fn is_linked_worktree(&self) -> bool {
        self.own.parent().is_some_and(|above| above.ends_with("worktrees"))
            && !self.own.ends_with(".git")
    }
}

/// The folder that a one-line file such as `.git` or `commondir` points to.
fn pointer(file: &Path) -> Option<PathBuf> {
    let text = file.is_file().then(|| fs::read_to_string(file).ok())??;
    Some(file.parent()?.join(text.trim_start_matches("gitdir:").trim()))
}
