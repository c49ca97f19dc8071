//! Gathers what an outline is made from: the named files, or a folder's most used ones.

use foldhash::HashMap;
use rayon::prelude::*;

use super::corpus::{Corpus, Loader};
use super::coverage;
use crate::error::Result;
use crate::files::{Class, FileId, Skip};
use crate::rank::{Mentions, References, Relevance, file_items, map_items};
use crate::report::{Findings, Overview, SearchSummary};
use crate::scan::Skips;

/// References are counted in this much of a folder's code, the files nearest to its top first.
const MAPPED_BYTES: u64 = 32 << 20;
const LARGEST_MAPPED: u64 = 1 << 20;
/// A map has a file for about this many tokens; with no budget, this many files.
const TOKENS_FOR_FILE: usize = 70;
const UNCAPPED_FILES: usize = 50;

/// With `findings`, the outline keeps what is near to them.
pub(super) fn overview(corpus: &Corpus, findings: Option<Findings>) -> Result<Overview> {
    let relevance = findings.as_ref().map(|findings| Relevance::new(&findings.ranking));
    let matched = findings.as_ref().map(|findings| findings.summary.files_matched > 0);
    let mut summary = findings
        .map_or_else(|| coverage::summary(corpus, Skips::default()), |findings| findings.summary);
    let mut loader = Loader::new(corpus, None, None);
    let (items, mapped) = if corpus.tree.roots().all(|root| root.file.is_some()) {
        (0..corpus.tree.files.len()).try_for_each(|file| loader.load_whole(file))?;
        (file_items(&loader.documents, relevance.as_ref()), None)
    } else {
        let (references, mapped) = count_references(corpus, relevance.as_ref(), &mut summary)?;
        let cap = corpus.request.report.budget.cap();
        let most = cap.map_or(UNCAPPED_FILES, |cap| (cap / TOKENS_FOR_FILE).clamp(1, 500));
        loader.load(&references.best_files(relevance.as_ref(), most))?;
        (map_items(&loader.documents, &references, relevance.as_ref()), Some(mapped))
    };
    if matched.is_none() {
        coverage::note_bare_returns(&loader.documents, &mut summary);
    }
    Ok(Overview { documents: loader.documents, items, summary, matched, mapped })
}

/// Also returns the number of files that were read.
fn count_references(
    corpus: &Corpus,
    relevance: Option<&Relevance>,
    summary: &mut SearchSummary,
) -> Result<(References, usize)> {
    let tree = corpus.tree;
    let mut by_class: HashMap<Class, Vec<FileId>> = HashMap::default();
    for file in (0..tree.files.len()).filter(|&file| !tree.files[file].secret) {
        by_class.entry(Class::of(&tree.project_path(file))).or_default().push(file);
    }
    // A folder of nothing but tests or documents is mapped too.
    let classes = [Class::Source, Class::Test, Class::Example, Class::Vendor, Class::Prose];
    let mut files = classes.iter().find_map(|class| by_class.remove(class)).unwrap_or_default();
    files.extend(relevance.into_iter().flat_map(Relevance::files));
    files.sort_by_cached_key(|&file| {
        (
            relevance.is_some_and(|relevance| relevance.of_file(file) == 0.0),
            tree.files[file].path.components().count(),
            file,
        )
    });
    files.dedup();
    let chosen = corpus.within(
        files.iter().copied().filter(|&file| tree.files[file].size <= LARGEST_MAPPED),
        MAPPED_BYTES,
    );
    if chosen.len() < files.len() {
        summary.notes.push(format!("names were counted in {} of {} files, those under 1 MB nearest to the top; map a subfolder for the rest", chosen.len(), files.len()));
    }
    let read = |&file: &FileId| {
        corpus.request.files.cancel.check().map_err(|_| Skip::Unreadable)?;
        let text = corpus.tree.text(file, LARGEST_MAPPED)?;
        Ok(Mentions::new(file, &tree.project_path(file), &text))
    };
    let outcomes: Vec<std::result::Result<Mentions, Skip>> = chosen.par_iter().map(read).collect();
    corpus.request.files.cancel.check()?;
    // A search has counted them already.
    for skip in
        outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).filter(|_| relevance.is_none())
    {
        *if *skip == Skip::Binary {
            &mut summary.skipped.binary
        } else {
            &mut summary.skipped.unreadable
        } += 1;
    }
    let mentions: Vec<Mentions> = outcomes.into_iter().flatten().collect();
    let count = mentions.len();
    Ok((References::new(mentions), count))
}
