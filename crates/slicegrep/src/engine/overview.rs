//! Gathers what an outline is made from: the named files, or a folder's most used ones.

use foldhash::HashMap;
use rayon::prelude::*;

use super::corpus::{Corpus, LARGEST_OUTLINED};
use super::evidence;
use super::route::route;
use crate::document::Document;
use crate::error::{Error, Result};
use crate::files::{Class, FileId, Skip};
use crate::query::{Matcher, Query};
use crate::rank::{Mentions, References, Relevance, file_items, map_items};
use crate::report::{Findings, Overview, SearchSummary};
use crate::scan::Skips;
use crate::text::printable;

/// References are counted in this much of a folder's code, the files nearest to its top first.
const MAPPED_BYTES: u64 = 32 << 20;
const LARGEST_MAPPED: u64 = 1 << 20;
/// A map has a file for about this many tokens; with no budget, this many files.
const TOKENS_FOR_FILE: usize = 70;
const UNCAPPED_FILES: usize = 50;

pub(super) fn overview(corpus: &Corpus, query: Option<&Query>) -> Result<Overview> {
    let findings = query.map(|query| route(corpus, query)).transpose()?;
    let relevance = findings.as_ref().map(|findings| Relevance::new(&findings.ranking));
    let mut summary = findings.map_or_else(
        || evidence::open(corpus, Skips::default()),
        |Findings { summary, .. }| summary,
    );
    let matched = query.map(|_| summary.files_matched > 0);
    if corpus.tree.roots().all(|root| root.file.is_some()) {
        let documents = (0..corpus.tree.files.len())
            .map(|file| whole(corpus, file))
            .collect::<Result<Vec<_>>>()?;
        let items = file_items(&documents, relevance.as_ref());
        return Ok(Overview { documents, items, summary, matched, mapped: None });
    }

    let (references, mapped) = count_references(corpus, relevance.as_ref(), &mut summary)?;
    let most = if corpus.options.is_capped() {
        (corpus.options.budget / TOKENS_FOR_FILE).clamp(1, 500)
    } else {
        UNCAPPED_FILES
    };
    let mut documents = Vec::new();
    corpus.load(
        &mut documents,
        &references.best_files(relevance.as_ref(), most),
        &Matcher::new(Vec::new()),
    )?;
    let items = map_items(&documents, &references, relevance.as_ref());
    Ok(Overview { documents, items, summary, matched, mapped: Some(mapped) })
}

pub(super) fn whole(corpus: &Corpus, file: FileId) -> Result<Document> {
    let refuse = |cause| {
        Error::InvalidOption(format!(
            "'{}' {cause}; search it instead",
            printable(&corpus.tree.shown_path(file))
        ))
    };
    if corpus.tree.files[file].secret {
        return Err(refuse("holds secrets, so it has no outline"));
    }
    let text = corpus
        .text_up_to(file, LARGEST_OUTLINED)
        .ok_or_else(|| refuse("is unreadable, or over the limit of 32 MB for an outline"))?;
    Ok(corpus.document(file, (0, text), true, &Matcher::new(Vec::new())))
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
            relevance.is_some_and(|it| it.of_file(file) == 0.0),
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
        corpus.options.check_cancelled().map_err(|_| Skip::Unreadable)?;
        let mut text = String::new();
        tree.read(file, |block| {
            text += block;
            std::ops::ControlFlow::Continue(())
        })?;
        Ok(Mentions::new(file, &tree.project_path(file), &text))
    };
    let outcomes: Vec<std::result::Result<Mentions, Skip>> = chosen.par_iter().map(read).collect();
    corpus.options.check_cancelled()?;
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
