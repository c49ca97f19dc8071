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
        values(&self.common.join("config"), "", key).pop()
    }

    /// Every file outside the tree's folders that may give its files attributes.
    pub(super) fn attribute_files(&self, worktree: &Path) -> Vec<PathBuf> {
        let named = |variable| std::env::var_os(variable).map(PathBuf::from);
        let home = dirs::home_dir().unwrap_or_default();
        let user = named("XDG_CONFIG_HOME").filter(|folder| folder.is_absolute());
        let user = user.unwrap_or_else(|| home.join(".config")).join("git");
        let settings = [
            self.common.join("config"),
            self.own.join("config.worktree"),
            named("GIT_CONFIG_GLOBAL").unwrap_or_else(|| home.join(".gitconfig")),
            user.join("config"),
            named("GIT_CONFIG_SYSTEM").unwrap_or_else(|| "/etc/gitconfig".into()),
        ];
        let below = |folder: &Path, file: String| {
            file.strip_prefix("~/").map_or_else(|| folder.join(&file), |rest| home.join(rest))
        };
        let included = settings.iter().flat_map(|file| {
            let paths = values(file, "include", "path").into_iter();
            paths.map(|path| below(file.parent().unwrap_or(file), path))
        });
        let all = included.chain(settings.clone());
        let chosen = all.flat_map(|file| values(&file, "", "attributesfile"));
        let usual = [
            self.common.join("info/attributes"),
            worktree.join(".gitattributes"),
            user.join("attributes"),
            "/etc/gitattributes".into(),
        ];
        chosen.map(|file| below(worktree, file)).chain(usual).collect()
    }

    /// What all worktrees and clones of the repository have in common: the address that they were
    /// cloned from, or else the folder of the first.
    pub fn origin(&self) -> Vec<u8> {
        let mut common = self.common.clone();
        for _ in 0..LONGEST_CHAIN {
            let Some(url) = values(&common.join("config"), "remote", "url").into_iter().next()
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

/// The values of `key` in each section of `file` whose name starts with `section`.
fn values(file: &Path, section: &str, key: &str) -> Vec<String> {
    let text = file.is_file().then(|| fs::read_to_string(file).ok()).flatten().unwrap_or_default();
    let value = |line: &str| {
        let (name, value) = line.split_once('=').unwrap_or((line, "true"));
        let quoted = value.trim().strip_prefix('"').and_then(|rest| rest.split('"').next());
        let value = quoted.or(value.split(['#', ';']).next())?.trim();
        name.trim().eq_ignore_ascii_case(key).then(|| value.replace(r"\\", r"\"))
    };
    let mut is_inside = section.is_empty();
    let is_in_section = |line: &&str| {
        is_inside =
            line.trim().strip_prefix('[').map_or(is_inside, |heading| heading.starts_with(section));
        is_inside
    };
    text.lines().filter(is_in_section).filter_map(value).collect()
}

/// The folder that a one-line file such as `.git` or `commondir` points to.
fn pointer(file: &Path) -> Option<PathBuf> {
    let text = file.is_file().then(|| fs::read_to_string(file).ok())??;
    Some(file.parent()?.join(text.trim_start_matches("gitdir:").trim()))
}
