//! Reads the files, holds their edits, and then saves each once, as its owner had saved it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use slicegrep::internal::real_path;

use crate::entry::{Edited, Refusal};

const BOM: &str = "\u{feff}";
/// The folders that are made only to hold a file of ours.
const OWN_FOLDERS: &[&str] = &["policies", "rules"];

pub struct Files {
    /// No file outside this folder is touched.
    project: Option<PathBuf>,
    edits: Vec<Change>,
}

pub struct Change {
    /// As the client names it.
    path: PathBuf,
    /// Where that leads.
    real: PathBuf,
    /// `None` if there was no file.
    before: Option<String>,
    after: String,
    pub parts: Vec<&'static str>,
}

impl Files {
    pub fn within(project: Option<PathBuf>) -> Files {
        Files { project, edits: Vec::new() }
    }

    /// The file's text with the edits so far, if it can be read.
    pub fn text(&self, path: &Path) -> Option<String> {
        let real = real_path(path);
        let edited = self.edits.iter().find(|change| change.real == real);
        let text = edited.map(|change| change.after.clone()).or_else(|| read(&real).ok()?)?;
        Some(text.trim_start_matches(BOM).to_owned())
    }

    pub fn may_mention(&self, path: &Path, word: &str) -> bool {
        path.is_file()
            && fs::read(path).map_or(true, |bytes| String::from_utf8_lossy(&bytes).contains(word))
    }

    /// `edit` gets and gives text with no byte-order mark, and a plain line feed after each line.
    pub fn edit(
        &mut self,
        path: &Path,
        part: &'static str,
        edit: impl Fn(&str) -> Edited,
    ) -> Result<(), Refusal> {
        let real = self.resolve(path)?;
        let known = self.edits.iter().position(|change| change.real == real);
        let before = match known {
            Some(index) => Some(self.edits[index].after.clone()),
            None => read(&real)?,
        };
        let after = in_own_style(before.as_deref().unwrap_or_default(), edit)?;
        if after == before.as_deref().unwrap_or_default() {
            return Ok(());
        }
        // A rename would replace it all the same.
        if fs::metadata(&real).is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err("it is read-only".into());
        }
        match known.map(|index| &mut self.edits[index]) {
            None => self.edits.push(Change {
                path: path.to_owned(),
                real,
                before,
                after,
                parts: vec![part],
            }),
            Some(change) => {
                change.after = after;
                change.parts.retain(|known| *known != part);
                change.parts.push(part);
            }
        }
        Ok(())
    }

    fn resolve(&self, path: &Path) -> Result<PathBuf, Refusal> {
        if let Some(link) = path.ancestors().find(|path| path.is_symlink() && !path.exists()) {
            return Err(format!("the link {} leads nowhere", link.display()).into());
        }
        let real = real_path(path);
        let is_inside = |project: &PathBuf| {
            real.strip_prefix(project)
                .is_ok_and(|below| !below.iter().any(|part| part.eq_ignore_ascii_case(".git")))
        };
        if !self.project.as_ref().is_none_or(is_inside) {
            return Err(
                format!("it leads to {}, outside the repository's files", real.display()).into()
            );
        }
        Ok(real)
    }

    /// Returns the changes that were made, or would be.
    pub fn save(self, is_dry_run: bool, errors: &mut Vec<String>) -> Vec<Change> {
        let mut changes = self.edits;
        changes.retain(|change| {
            let saved = if is_dry_run { Ok(()) } else { change.save(self.project.as_deref()) };
            saved
                .inspect_err(|error| {
                    errors.push(format!("cannot write {}: {error}", change.path.display()))
                })
                .is_ok()
        });
        changes
    }
}

impl Change {
    pub fn describe(&self, is_dry_run: bool) -> String {
        let verb = match &self.before {
            None => "create",
            Some(_) if self.is_deletion() => "delete",
            Some(_) => "update",
        };
        let verb = if is_dry_run { format!("would {verb}") } else { format!("{verb}d") };
        format!("{verb} {}: {}", self.path.display(), self.parts.join(", "))
    }

    /// What a link leads to is kept, though nothing is left in it.
    fn is_deletion(&self) -> bool {
        self.after.is_empty() && !self.path.is_symlink() && !has_other_names(&self.real)
    }

    fn save(&self, project: Option<&Path>) -> io::Result<()> {
        if read(&self.real)? != self.before {
            return Err(io::Error::other("another program has just changed it; try again"));
        }
        if !self.is_deletion() {
            let is_json =
                self.path.extension().is_some_and(|suffix| suffix == "json" || suffix == "jsonc");
            let text = if self.after.is_empty() && is_json { "{}\n" } else { &self.after };
            return write(&self.real, text, project.is_none());
        }
        fs::remove_file(&self.real)?;
        let is_ours = |folder: &&Path| match project {
            Some(project) => *folder != project,
            None => OWN_FOLDERS.iter().any(|name| folder.ends_with(name)),
        };
        // Only an empty folder can be removed.
        let _ = self.path.ancestors().skip(1).take_while(is_ours).try_for_each(fs::remove_dir);
        Ok(())
    }
}

fn read(path: &Path) -> io::Result<Option<String>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        _ => fs::read_to_string(path).map(Some),
    }
}

fn in_own_style(text: &str, edit: impl Fn(&str) -> Edited) -> Edited {
    let body = text.strip_prefix(BOM).unwrap_or(text);
    let is_crlf = body.contains('\n') && body.matches("\r\n").count() == body.matches('\n').count();
    let is_open_ended = !body.is_empty() && !body.ends_with('\n');
    let plain = if is_crlf { body.replace("\r\n", "\n") } else { body.to_owned() };
    let mut edited = edit(&(plain + if is_open_ended { "\n" } else { "" }))?;
    if is_open_ended && edited.ends_with('\n') {
        edited.pop();
    }
    let edited = if is_crlf { edited.replace('\n', "\r\n") } else { edited };
    Ok(if edited.is_empty() {
        edited
    } else {
        format!("{}{edited}", &text[..text.len() - body.len()])
    })
}

/// A client adds secrets to its settings, so the user's own new files are private.
#[cfg_attr(not(unix), expect(unused_variables, unused_mut))]
fn write(path: &Path, text: &str, is_private: bool) -> io::Result<()> {
    // A rename would part it from its hard links.
    if has_other_names(path) {
        return fs::write(path, text);
    }
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if !is_private && !path.exists() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut file = builder.tempfile_in(folder)?;
    file.write_all(text.as_bytes())?;
    if let Ok(old) = fs::metadata(path) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            fchown(file.as_file(), Some(old.uid()), Some(old.gid()))?;
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

#[cfg(unix)]
fn has_other_names(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| std::os::unix::fs::MetadataExt::nlink(&metadata) > 1)
}

#[cfg(not(unix))]
fn has_other_names(_path: &Path) -> bool {
    false
}
