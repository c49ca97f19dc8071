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
        self.values("", key).pop()
    }

    /// In each section whose name starts with `section`.
    fn values(&self, section: &str, key: &str) -> Vec<String> {
        let file = self.common.join("config");
        let text =
            file.is_file().then(|| fs::read_to_string(file).ok()).flatten().unwrap_or_default();
        let value = |line: &str| {
            let (name, value) = line.split_once('=').unwrap_or((line, "true"));
            let quoted = value.trim().strip_prefix('"').and_then(|rest| rest.split('"').next());
            let value = quoted.or(value.split(['#', ';']).next())?.trim();
            name.trim().eq_ignore_ascii_case(key).then(|| value.replace(r"\\", r"\"))
        };
        let mut is_inside = section.is_empty();
        let is_in_section = |line: &&str| {
            is_inside = line
                .trim()
                .strip_prefix('[')
                .map_or(is_inside, |heading| heading.starts_with(section));
            is_inside
        };
        text.lines().filter(is_in_section).filter_map(value).collect()
    }

    /// What all worktrees and clones of the repository have in common: the address that they were
    /// cloned from, or else the folder of the first.
    pub fn origin(&self) -> Vec<u8> {
        let mut common = self.common.clone();
        for _ in 0..LONGEST_CHAIN {
            let Some(url) = GitFolders { own: common.clone(), common: common.clone() }
                .values("remote", "url")
                .into_iter()
                .next()
            else {
                break;
            };
            let path = Path::new(url.strip_prefix("file://").unwrap_or(&url));
            match path.is_absolute() {
                true if path.join(".git").exists() => common = GitFolders::of(path).common,
                true => common = path.to_owned(),
                // Without a scheme or a user, SSH and HTTPS give the same address.
                false if url.contains(':') => {
                    let rest = url.split_once("://").map_or(&*url, |(_, rest)| rest);
                    let rest = rest.rsplit('@').next().unwrap_or(rest).trim_end_matches('/');
                    return rest.trim_end_matches(".git").replace(':', "/").into();
                }
                false => break,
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
