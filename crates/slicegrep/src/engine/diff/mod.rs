//! The review of a change: its definitions, their uses, the tests to run and the files that it may have missed.

mod breaks;
mod changed_files;
mod definitions;
mod folding;
mod hunks;
mod lists;
mod reach;
mod runnable;
mod tests_to_run;
mod untested;
mod versions;

use self::breaks::Checker;
use self::folding::Folded;
use self::reach::Reach;
use self::versions::Versions;
use super::change_reader::ChangeReader;
use super::corpus::Corpus;
use super::coverage;
use super::revisions::Comparison;
use crate::change::{DefinitionChange, FileChange, changed_definitions};
use crate::error::Result;
use crate::history::Depth;
use crate::rank::related::{self, Evidence, Related, RelatedFile};
use crate::report::{RelatedRow, Review};
use crate::scan::Skips;
use crate::symbols::References;

/// A change, in the project around it.
struct Change<'a> {
    corpus: &'a Corpus<'a>,
    reader: &'a ChangeReader<'a>,
    versions: Versions<'a>,
    definitions: &'a [DefinitionChange],
    /// How the report prints a path of the project.
    shown: &'a (dyn Fn(&str) -> String + Sync),
}

/// Reviews what changed in `searched`, and looks for its effects in `whole`, the project around it.
pub(super) fn find(searched: &Corpus, whole: &Corpus, comparison: &Comparison) -> Result<Review> {
    let (reader, request) = (ChangeReader::new(whole), searched.request);
    let mut review =
        Review { summary: coverage::summary(searched, Skips::default()), ..Review::default() };
    let files = changed_files::read(searched, &reader, comparison, &mut review.summary)?;
    review.summary.files_matched = files.len();
    let shown = |path: &str| {
        let in_project = || whole.tree.show_if_covered(path, &request.files.without_filter());
        searched
            .tree
            .show_if_covered(path, &request.files)
            .or_else(in_project)
            .unwrap_or_else(|| path.to_owned())
    };
    let (definitions, mut untested) = (changed_definitions(&files), Vec::new());
    if files.iter().any(|file| file.skip_reason.is_none()) {
        let versions = Versions::new(whole, &reader, &files);
        let change = Change {
            corpus: whole,
            reader: &reader,
            versions,
            definitions: &definitions,
            shown: &shown,
        };
        untested = change.add_effects(&mut review)?;
    }
    let (rows, mut folded) = (
        definitions::Rows { files: &files, changes: &definitions, path: &shown },
        Folded::default(),
    );
    (review.files, review.changes) = (rows.of_files(), rows.of_changes(&untested, &mut folded));
    review.definitions = review.changes.iter().filter(|row| row.changed.symbol.is_some()).count();
    review.is_large = folding::is_large(&review, request.report.budget);
    if review.is_large {
        folded.fold(&mut review);
    }
    review.summary.notes.extend(folded.note(review.is_large));
    Ok(review)
}

/// What the ranker of related files would choose from.
#[cfg(feature = "training")]
pub(super) fn measure_related(
    corpus: &Corpus,
    comparison: &Comparison,
) -> Result<Vec<related::MeasuredFile>> {
    let reader = ChangeReader::new(corpus);
    let files = changed_files::read(corpus, &reader, comparison, &mut Default::default())?;
    let (definitions, versions) =
        (changed_definitions(&files), Versions::new(corpus, &reader, &files));
    let reach =
        reach::follow(&versions, &References::new(&versions.before.project), &reader, &definitions);
    Ok(related::measure(
        &evidence(corpus, &files, &definitions)?,
        corpus.tree,
        &files,
        &reach.files,
    ))
}

fn evidence(
    corpus: &Corpus,
    files: &[FileChange],
    changes: &[DefinitionChange],
) -> Result<Evidence> {
    let question = Evidence::question(files, changes);
    let scan = corpus.scan_terms(&question)?;
    Ok(Evidence::new(files, changes, question, scan, corpus.history(&Depth::LONG)))
}

impl Change<'_> {
    /// Returns the positions of the definitions that no test reaches.
    fn add_effects(&self, review: &mut Review) -> Result<Vec<usize>> {
        let Change { corpus, versions, definitions, shown, .. } = self;
        let ((reach, untested), (evidence, lists)) = rayon::join(
            || self.follow(review),
            || {
                (
                    evidence(corpus, versions.files, definitions),
                    lists::find(versions, definitions, shown),
                )
            },
        );
        corpus.request.files.cancel.check()?;
        let _span = tracing::debug_span!("related").entered();
        let measured = related::measure(&evidence?, corpus.tree, versions.files, &reach.files);
        let Related { tests, source } = related::rank(measured, &reach.files);
        let tests = if corpus.request.counting.no_tests { Vec::new() } else { tests };
        review.tests =
            tests_to_run::rows(corpus, versions.files, definitions, &reach, tests, shown);
        let row = |related: RelatedFile| RelatedRow {
            path: shown(&corpus.tree.project_path(related.file)),
            reason: related.reason,
        };
        let lists = lists?;
        (review.related, review.lists) = (source.into_iter().map(row).collect(), lists.rows);
        review.summary.absences.extend(untested::statement(versions, definitions, &untested));
        review.summary.notes.extend(breaks::notes_on_limits(versions.files).chain(lists.note));
        review.summary.notes.extend(reach.note().into_iter().chain(self.note_on_unread()));
        Ok(untested)
    }

    fn follow(&self, review: &mut Review) -> (Reach, Vec<usize>) {
        let Change { versions, definitions, shown, .. } = self;
        let (before, after) =
            (References::new(&versions.before.project), References::new(&versions.after.project));
        let reach = reach::follow(versions, &before, self.reader, definitions);
        review.uses = Checker { versions, before: &before, after: &after, shown }
            .rows(&reach.uses, definitions);
        (reach, untested::find(versions, &after, definitions))
    }

    fn note_on_unread(&self) -> Option<String> {
        let may_break = self.definitions.iter().any(|change| change.status.may_break_uses());
        may_break.then(|| {
            coverage::note_on_unread_code(self.corpus, &|file| {
                (self.shown)(&self.corpus.tree.project_path(file))
            })
        })?
    }
}
