//! Which files differ between a commit and another, or git's index.

use super::Repository;
use crate::error::Result;

pub(crate) struct ChangedPath {
    /// Below the top of the repository.
    pub path: String,
    pub old: Option<Version>,
    pub new: Option<Version>,
    pub has_new_mode: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Version {
    Blob(String),
    OnDisk,
    Link,
    /// At this commit, if git has said which.
    Submodule(Option<String>),
    /// A submodule whose own files have changed.
    EditedSubmodule,
    /// In the index, with a version for each side of a merge.
    Conflict,
    /// On the disk, where only this filter could make of it what git would store. Without `is_resized`,
    /// nothing shows that it has changed.
    Filtered {
        filter: String,
        is_resized: bool,
    },
}

/// One entry of git's raw diff. Each pair has the old side first.
pub(super) struct Record {
    pub path: String,
    pub modes: [String; 2],
    pub ids: [String; 2],
    is_unmerged: bool,
}

impl Record {
    fn parse(fields: &[&str]) -> Option<Record> {
        let [old_mode, new_mode, old_id, new_id, status] =
            *fields[0].get(1..)?.split(' ').collect::<Vec<_>>()
        else {
            return None;
        };
        Some(Record {
            path: fields[1].to_owned(),
            modes: [old_mode, new_mode].map(str::to_owned),
            ids: [old_id, new_id].map(str::to_owned),
            is_unmerged: status == "U",
        })
    }

    /// git gives no id for a file on the disk that it has not read.
    pub fn is_unread(&self, side: usize) -> bool {
        self.ids[side].bytes().all(|digit| digit == b'0')
    }

    fn version(&self, side: usize) -> Option<Version> {
        let id = (!self.is_unread(side)).then(|| self.ids[side].clone());
        match &*self.modes[side] {
            _ if self.is_unmerged && side == 1 => Some(Version::Conflict),
            "000000" => None,
            "160000" => Some(Version::Submodule(id)),
            "120000" => Some(Version::Link),
            _ => Some(id.map_or(Version::OnDisk, Version::Blob)),
        }
    }
}

impl From<Record> for ChangedPath {
    fn from(record: Record) -> ChangedPath {
        let [old, new] = [0, 1].map(|side| record.version(side));
        let has_new_mode = old.is_some() && new.is_some() && record.modes[0] != record.modes[1];
        ChangedPath { path: record.path, old, new, has_new_mode }
    }
}

impl Repository {
    /// No `old` is an empty tree.
    pub fn changed_paths(&self, old: Option<&str>, new: &str) -> Result<Vec<ChangedPath>> {
        Ok(self
            .records(&["diff-tree", "-r"], old, Some(new))?
            .into_iter()
            .map(Into::into)
            .collect())
    }

    pub fn staged_paths(&self, old: Option<&str>) -> Result<Vec<ChangedPath>> {
        let command = ["diff-index", "--cached", "--ita-invisible-in-index"];
        Ok(self.records(&command, old, None)?.into_iter().map(Into::into).collect())
    }

    pub(super) fn records(
        &self,
        command: &[&str],
        old: Option<&str>,
        new: Option<&str>,
    ) -> Result<Vec<Record>> {
        let empty = || self.git.output(&["hash-object", "-t", "tree", "--stdin"]);
        let old = old.map_or_else(
            || empty().map(|id| String::from_utf8_lossy(&id).trim().to_owned()),
            |id| Ok(id.to_owned()),
        )?;
        // To look into a submodule, git would run what that configures.
        let options = ["--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=dirty"];
        let output =
            self.git.output(&[command, &options, &[&old], new.as_slice(), &["--"]].concat())?;
        let output = String::from_utf8_lossy(&output);
        let fields: Vec<&str> = output.split('\0').collect();
        Ok(fields.chunks_exact(2).filter_map(Record::parse).collect())
    }
}
