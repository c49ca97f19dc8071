//! Which files on the disk differ from a commit's, found without running the repository's filters.

use std::fs;
use std::io::BufRead;

use foldhash::{HashMap, HashSet};

use super::changed_paths::Record;
use super::{ChangedPath, Repository, Version};
use crate::error::{Error, Result};
use crate::files::{resized, submodules};

impl Repository {
    /// Among the tracked files. No `old` is an empty tree.
    pub fn edited_paths(&self, old: Option<&str>) -> Result<Vec<ChangedPath>> {
        let filters = self.filter_settings()?;
        let off = filters.iter().map(|name| switched_off(name)).collect::<Result<Vec<_>>>()?;
        let settings: Vec<&str> = off.iter().flat_map(|setting| ["-c", setting]).collect();
        let mut records = self.records(&[&settings[..], &["diff-index"]].concat(), old, None)?;
        let unchanged = self.only_touched(&records, &settings);
        records.retain(|record| !unchanged.contains(&record.path));
        let mut paths: Vec<ChangedPath> = records.into_iter().map(Into::into).collect();
        self.mark_filtered(&mut paths, &filters);
        self.add_edited_submodules(&mut paths);
        Ok(paths)
    }

    /// The files that are neither tracked nor ignored.
    pub fn untracked(&self) -> Result<Vec<String>> {
        let output = self.git.output(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        Ok(String::from_utf8_lossy(&output).split_terminator('\0').map(str::to_owned).collect())
    }

    /// What git has stopped in the middle of, such as `a merge`.
    pub fn operation(&self) -> Option<&'static str> {
        self.git.operation()
    }

    /// git lists whatever has other times than in its index, which after a copy is everything.
    /// These are the files and links that it would store as they were.
    fn only_touched(&self, records: &[Record], settings: &[&str]) -> HashSet<String> {
        let doubtful = records
            .iter()
            .filter(|record| record.modes[0] == record.modes[1] && record.is_unread(1));
        let (links, mut files): (Vec<_>, Vec<_>) =
            doubtful.partition(|record| record.modes[0] == "120000");
        let has_same_target = |link: &&Record| {
            let target = fs::read_link(self.top.join(&link.path)).ok();
            target.is_some_and(|path| {
                self.blob(&link.ids[0]) == Some(path.into_os_string().into_encoded_bytes())
            })
        };
        let mut same: HashSet<_> =
            links.into_iter().filter(has_same_target).map(|record| record.path.clone()).collect();
        files.retain(|record| {
            self.top.join(&record.path).is_file() && !record.path.contains(['"', '\n', '\r'])
        });
        if !files.is_empty() {
            let input: String = files.iter().flat_map(|record| [&record.path, "\n"]).collect();
            self.git.run(&[settings, &["hash-object", "--stdin-paths"]].concat(), &input, |out| {
                for (file, id) in files.iter().zip(out.lines()) {
                    same.extend((id? == file.ids[0]).then(|| file.path.clone()));
                }
                Ok(())
            });
        }
        same
    }

    /// The names of the settings of filters, such as `filter.lfs.clean`.
    fn filter_settings(&self) -> Result<Vec<String>> {
        let names = self.git.output(&["config", "--list", "--name-only", "-z"])?;
        let names = String::from_utf8_lossy(&names);
        Ok(names.split('\0').filter(|name| name.starts_with("filter.")).map(Into::into).collect())
    }

    /// Behind a filter the blob is not the file, so the two cannot be compared.
    fn mark_filtered(&self, paths: &mut [ChangedPath], settings: &[String]) {
        let is_edited = |changed: &ChangedPath| {
            changed.old.is_some() && matches!(changed.new, Some(Version::OnDisk))
        };
        let edited = paths.iter().filter(|changed| is_edited(changed) && !settings.is_empty());
        let input: String = edited.flat_map(|changed| [&changed.path, "\0"]).collect();
        if input.is_empty() {
            return;
        }
        let mut output = String::new();
        self.git.run(&["check-attr", "--stdin", "-z", "filter"], &input, |out| {
            out.read_to_string(&mut output).map(drop)
        });
        let is_set_up = |filter: &str| {
            ["clean", "process"]
                .iter()
                .any(|way| settings.contains(&format!("filter.{filter}.{way}")))
        };
        let fields: Vec<&str> = output.split('\0').collect();
        let filtered = fields.as_chunks().0.iter().filter(|[_, _, filter]| is_set_up(filter));
        let filters: HashMap<&str, &str> =
            filtered.map(|&[path, _, filter]| (path, filter)).collect();
        if filters.is_empty() {
            return;
        }
        let resized = resized(&self.top, &Vec::from_iter(filters.keys().copied()));
        for changed in paths {
            if let Some(&filter) = filters.get(&*changed.path) {
                let is_resized = resized.contains(&changed.path);
                changed.new = Some(Version::Filtered { filter: filter.to_owned(), is_resized });
            }
        }
    }

    fn add_edited_submodules(&self, paths: &mut Vec<ChangedPath>) {
        for path in submodules(&self.top) {
            let top = self.top.join(&path);
            // A link in its place could lead anywhere.
            if !top.join(".git").exists() || top.canonicalize().ok().as_ref() != Some(&top) {
                continue;
            }
            let inner = Repository::at(&top);
            let head = inner.head();
            let is_edited = inner.edited_paths(head.as_deref()).is_ok_and(|all| !all.is_empty())
                || inner.untracked().is_ok_and(|all| !all.is_empty());
            let new = is_edited.then_some(Version::EditedSubmodule);
            match paths.iter_mut().find(|changed| changed.path == path) {
                Some(moved) => moved.new = new.or(Some(Version::Submodule(head))),
                None if is_edited => {
                    let old = Some(Version::Submodule(head));
                    paths.push(ChangedPath { path, old, new, has_new_mode: false });
                }
                None => {}
            }
        }
    }
}

/// git would run a filter on a file that was written in the same instant as its index.
fn switched_off(setting: &str) -> Result<String> {
    if setting.contains(['=', '\u{fffd}']) {
        let cause = "the repository has a filter whose name git cannot take on its command line, so it cannot be switched off; rename it, or give a patch";
        return Err(Error::System(cause.into()));
    }
    Ok(format!("{setting}={}", if setting.ends_with(".required") { "false" } else { "" }))
}
