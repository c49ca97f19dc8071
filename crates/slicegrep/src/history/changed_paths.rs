//! Which files differ between two commits, or between a commit and the working tree.

use super::Repository;
use crate::error::{Error, Result};

pub(crate) struct ChangedPath {
    /// Below the top of the repository.
    pub path: String,
    pub old: Option<Version>,
    pub new: Option<Version>,
    pub has_new_mode: bool,
}

pub(crate) enum Version {
    Blob(String),
    /// It may differ in its times alone.
    OnDisk,
    /// A symbolic link or a submodule.
    Link,
}

impl Repository {
    /// No `old` is an empty tree, and no `new` is the working tree's tracked files.
    pub fn changed_paths(&self, old: Option<&str>, new: Option<&str>) -> Result<Vec<ChangedPath>> {
        let empty = || self.git.output(&["hash-object", "-t", "tree", "--stdin"]);
        let old = old.map_or_else(
            || empty().map(|it| String::from_utf8_lossy(&it).trim().to_owned()),
            |it| Ok(it.to_owned()),
        )?;
        let filters = if new.is_none() { self.without_filters()? } else { Vec::new() };
        let mut arguments: Vec<&str> = filters.iter().flat_map(|it| ["-c", it]).collect();
        arguments.extend(if new.is_some() { &["diff-tree", "-r"][..] } else { &["diff-index"] });
        arguments.extend([
            "--raw",
            "-z",
            "--no-abbrev",
            "--no-renames",
            "--ignore-submodules=dirty",
            &old,
        ]);
        arguments.extend(new.into_iter().chain(["--"]));
        let output = self.git.output(&arguments)?;
        let output = String::from_utf8_lossy(&output);
        let fields: Vec<&str> = output.split('\0').collect();
        let changed = |record: &[&str]| {
            let [old_mode, new_mode, old_id, new_id, _] =
                *record[0].get(1..)?.split(' ').collect::<Vec<_>>()
            else {
                return None;
            };
            let (old, new) = (version(old_mode, old_id), version(new_mode, new_id));
            let has_new_mode = old.is_some() && new.is_some() && old_mode != new_mode;
            Some(ChangedPath { path: record[1].to_owned(), old, new, has_new_mode })
        };
        Ok(fields.chunks_exact(2).filter_map(changed).collect())
    }

    /// The files that are neither tracked nor ignored.
    pub fn untracked(&self) -> Result<Vec<String>> {
        let output = self.git.output(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        Ok(String::from_utf8_lossy(&output).split_terminator('\0').map(str::to_owned).collect())
    }

    pub fn is_merging(&self) -> bool {
        self.git.is_merging()
    }

    /// Settings that switch off each filter, which git would run on a file that was written
    /// in the same instant as its index.
    fn without_filters(&self) -> Result<Vec<String>> {
        let names = self.git.output(&["config", "--list", "--name-only", "-z"])?;
        let names = String::from_utf8_lossy(&names);
        let filters = names.split('\0').filter(|name| name.starts_with("filter."));
        let switch_off = |name: &str| {
            match name {
            _ if name.contains(['=', '\u{fffd}']) => Err(Error::System(
                "the repository has a filter whose name git cannot take on its command line, so it cannot be switched off; rename it, or give a patch".into(),
            )),
            _ if name.ends_with(".required") => Ok(format!("{name}=false")),
            _ => Ok(format!("{name}=")),
        }
        };
        filters.map(switch_off).collect()
    }
}

fn version(mode: &str, id: &str) -> Option<Version> {
    match mode {
        "000000" => None,
        _ if !mode.starts_with("100") => Some(Version::Link),
        _ if id.bytes().all(|digit| digit == b'0') => Some(Version::OnDisk),
        _ => Some(Version::Blob(id.to_owned())),
    }
}
