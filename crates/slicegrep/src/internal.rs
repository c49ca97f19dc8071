//! What slicegrep's own commands need beyond a search. No part of the stable API.

use std::path::{Path, PathBuf};

pub use crate::cache::{Cached, Progress};
pub use crate::dense::{DEFAULT_MODEL, MODEL_FILES, hub_folder, hub_token};
pub use crate::engine::{Prepared, prepare};
pub use crate::files::real_path;
use crate::files::{FileOptions, FileTree, locate, readings};
use crate::history::Repository;
use crate::languages::Language;
use crate::{Cache, Error, Options, Report, cache};

/// A folder of caches.
pub struct CacheUsage {
    /// Its folder.
    pub home: PathBuf,
    /// The bytes that it may take.
    pub cap: u64,
    /// The one used longest ago comes first.
    pub projects: Vec<Cached>,
}

/// Measures the default cache, and then the temporary one if a search has made it.
pub fn cache_usage() -> Result<Vec<CacheUsage>, Error> {
    let missing = || Error::System("there is no cache folder; set SLICEGREP_CACHE_DIR".into());
    let home = cache::home(&Cache::Default).ok_or_else(missing)?;
    let cap = cache::cap()?;
    let usage = |home: PathBuf| CacheUsage { cap, projects: cache::projects(&home), home };
    let temporary = cache::temporary_home().map(usage).filter(|usage| !usage.projects.is_empty());
    Ok([usage(home)].into_iter().chain(temporary).collect())
}

/// Why the model in `folder` cannot be used, if it cannot.
pub fn check_model(folder: &Path) -> Result<(), String> {
    crate::dense::Model::load(folder).map(drop)
}

/// Whether `path` names lines or a definition in a file.
pub fn is_location(path: &Path) -> bool {
    // Resolving a pipe would drain it.
    if path.exists() {
        return false;
    }
    let located =
        FileOptions::new(&Options::default()).and_then(|options| locate(path, "", &options));
    located.is_ok_and(|(_, location)| !location.is_empty())
}

/// Whether `revisions` name commits of the repository around the working folder.
pub fn is_revision(revisions: &str) -> bool {
    Repository::holding(Path::new(".")).is_ok_and(|repository| repository.range(revisions).is_ok())
}

/// Whether the commit `revision` has a file or folder at `path`.
pub fn is_in_commit(revision: &str, path: &Path) -> bool {
    let has = |repository: Repository| {
        let real = real_path(path);
        let parts: Vec<_> = real
            .strip_prefix(&repository.top)
            .ok()?
            .iter()
            .map(|part| part.to_string_lossy())
            .collect();
        repository.blob(&format!("{revision}:{}", parts.join("/")))
    };
    Repository::holding(path).ok().and_then(has).is_some()
}

/// As [`is_location`], in the commit `revision`.
pub fn is_location_in_commit(revision: &str, path: &Path) -> bool {
    readings(path).any(|(file, _)| is_in_commit(revision, file)) && !is_in_commit(revision, path)
}

/// `text` with its control characters escaped, but for line feeds.
pub fn for_terminal(text: &str) -> String {
    text.lines().map(|line| format!("{}\n", crate::text::printable(line))).collect()
}

/// For a list of files or a rename: its lines or its patch, and what else there is to say.
pub fn render_apart(report: &Report) -> (String, String) {
    report.render_apart()
}

/// Whether `path` is named like source code.
pub fn is_code(path: &Path) -> bool {
    crate::languages::is_code(&path.to_string_lossy())
}

/// Notes `event` in the cache of the project that `file` is in. True only if it was not noted
/// before and now is, so that a cache that keeps nothing never says "first time" twice.
pub fn note_first_time(file: &Path, event: &str) -> bool {
    let Ok(options) = FileOptions::new(&Options::default()) else { return false };
    let tree = locate(file, "", &options).and_then(|(root, _)| FileTree::walk(root, &options));
    let Ok(Some(store)) = tree.and_then(|tree| cache::open(&tree, &Cache::Default)) else {
        return false;
    };
    let name = format!("event-{:032x}", xxhash_rust::xxh3::xxh3_128(event.as_bytes()));
    let is_noted = || store.get::<bool>(&name).is_some();
    !is_noted() && {
        store.put(&name, &true);
        is_noted()
    }
}

/// Has the report say `note`, inside its budget.
pub fn add_note(options: &mut Options, note: String) {
    options.note = Some(note);
}

/// Whether `path` has the form of a location in a file of a known kind, whether or not there is one.
pub fn is_written_as_location(path: &Path) -> bool {
    let is_plain = |file: &str| file.chars().all(|c| c.is_alphanumeric() || "_-./@".contains(c));
    let mut files = readings(path).map(|(file, _)| file.to_string_lossy());
    files.any(|file| !Language::of_path(&file).suffixes.is_empty() && is_plain(&file))
}

/// Holds named places to the size of any other report under `auto`.
pub fn keep_replies_short(options: &mut Options) {
    options.has_short_replies = true;
}

/// Ranks without git's history.
pub fn skip_history(options: &mut Options) {
    options.history = false;
}

/// `bytes` as text: UTF-8, unless a byte-order mark says otherwise.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// A patch has each file's lines in that file's encoding, so each part is decoded as its file is.
pub fn decode_patch(bytes: &[u8]) -> String {
    let starts = memchr::memmem::find_iter(bytes, b"\n+++ ").map(|at| at + 1);
    let edges: Vec<usize> = [0].into_iter().chain(starts).chain([bytes.len()]).collect();
    let parts = edges.windows(2).map(|edge| &bytes[edge[0]..edge[1]]);
    parts.map(|part| crate::files::text_of("", part).unwrap_or_else(|_| decode(part))).collect()
}

/// A report for a reply that cannot be over `limit` tokens.
pub struct Limited {
    /// Made with the budget as given, if that fits.
    pub report: Report,
    /// Whether the budget had to be lowered to the limit.
    pub is_cut: bool,
}

/// Has `search` answer within `limit` tokens.
pub fn within_limit(
    limit: usize,
    options: &Options,
    search: impl Fn(&Options) -> Result<Report, Error>,
) -> Result<Limited, Error> {
    let report = search(options)?;
    if report.fits(limit) {
        return Ok(Limited { report, is_cut: false });
    }
    if report.patch.is_some() {
        let cause = "the patch is too large for one reply; in a shell, run slicegrep SYMBOL --rename NEW | git apply";
        return Err(Error::InvalidOption(cause.into()));
    }
    let lowered =
        Options { budget: limit, auto_budget: false, is_largest_budget: true, ..options.clone() };
    Ok(Limited { report: search(&lowered)?, is_cut: true })
}
