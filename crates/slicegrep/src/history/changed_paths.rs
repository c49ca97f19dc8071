//! Which files differ between two commits, or between a commit and the working tree.

use std::fs;
use std::io::BufRead;

use foldhash::HashSet;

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
    OnDisk,
    /// A symbolic link or a submodule.
    Link,
}

/// One entry of git's raw diff. Each pair has the old side first.
struct Record<'a> {
    path: &'a str,
    modes: [&'a str; 2],
    ids: [&'a str; 2],
}

impl<'a> Record<'a> {
    fn parse(fields: &[&'a str]) -> Option<Record<'a>> {
        let [old_mode, new_mode, old_id, new_id, _] =
            *fields[0].get(1..)?.split(' ').collect::<Vec<_>>()
        else {
            return None;
        };
        Some(Record { path: fields[1], modes: [old_mode, new_mode], ids: [old_id, new_id] })
    }
}

impl Repository {
    /// No `old` is an empty tree, and no `new` is the working tree's tracked files.
    pub fn changed_paths(&self, old: Option<&str>, new: Option<&str>) -> Result<Vec<ChangedPath>> {
        let empty = || self.git.output(&["hash-object", "-t", "tree", "--stdin"]);
        let old = old.map_or_else(
            || empty().map(|id| String::from_utf8_lossy(&id).trim().to_owned()),
            |id| Ok(id.to_owned()),
        )?;
        let filters = if new.is_none() { self.without_filters()? } else { Vec::new() };
        let settings: Vec<&str> = filters.iter().flat_map(|filter| ["-c", filter]).collect();
        let mut arguments = settings.clone();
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
        let records: Vec<Record> = fields.chunks_exact(2).filter_map(Record::parse).collect();
        let unchanged = self.only_touched(&records, &settings);
        let changed = |record: &Record| {
            let [old, new] = [0, 1].map(|side| version(record.modes[side], record.ids[side]));
            let has_new_mode = old.is_some() && new.is_some() && record.modes[0] != record.modes[1];
            ChangedPath { path: record.path.to_owned(), old, new, has_new_mode }
        };
        Ok(records.iter().filter(|record| !unchanged.contains(record.path)).map(changed).collect())
    }

    /// git lists whatever has other times than in its index, which after a copy is everything.
    /// These are the files and links that it would store as they were.
    fn only_touched<'a>(&self, records: &[Record<'a>], settings: &[&str]) -> HashSet<&'a str> {
        let doubtful = records
            .iter()
            .filter(|record| record.modes[0] == record.modes[1] && is_null(record.ids[1]));
        let (links, mut files): (Vec<_>, Vec<_>) =
            doubtful.partition(|record| record.modes[0] == "120000");
        let has_same_target = |link: &&Record| {
            let target = fs::read_link(self.top.join(link.path)).ok();
            target.is_some_and(|path| {
                self.blob(link.ids[0]) == Some(path.into_os_string().into_encoded_bytes())
            })
        };
        let mut same: HashSet<_> =
            links.into_iter().filter(has_same_target).map(|record| record.path).collect();
        files.retain(|record| {
            self.top.join(record.path).is_file() && !record.path.contains(['"', '\n', '\r'])
        });
        if !files.is_empty() {
            let input: String = files.iter().flat_map(|record| [record.path, "\n"]).collect();
            self.git.run(&[settings, &["hash-object", "--stdin-paths"]].concat(), &input, |out| {
                for (file, id) in files.iter().zip(out.lines()) {
                    same.extend((id? == file.ids[0]).then_some(file.path));
                }
                Ok(())
            });
        }
        same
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
        _ if is_null(id) => Some(Version::OnDisk),
        _ => Some(Version::Blob(id.to_owned())),
    }
}

/// git gives this for a file on the disk that it has not read.
fn is_null(id: &str) -> bool {
    id.bytes().all(|digit| digit == b'0')
}
