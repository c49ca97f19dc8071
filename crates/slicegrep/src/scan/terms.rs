//! How often each of a question's terms occurs in each file.

use super::{Skips, each_file};
use crate::error::{Cancel, Result};
use crate::files::{FileId, FileTree, Skip};
use crate::syntax::defined_name;
use crate::text::{self, TermFinder, TermSet};

pub(crate) struct TermScan {
    /// The files that hold a term, in path order.
    pub files: Vec<FileTerms>,
    pub skips: Skips,
    /// Occurrences that were left out for being in test files.
    pub in_tests: usize,
}

pub(crate) struct FileTerms {
    pub file: FileId,
    /// By term number.
    pub counts: Vec<TermCount>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct TermCount {
    pub term: u32,
    pub uses: u32,
    /// How many of the uses are in a name that seems to be defined there.
    pub definitions: u32,
}

impl TermScan {
    pub fn run(
        tree: &FileTree,
        files: &[FileId],
        set: &TermSet,
        cancel: &Cancel,
    ) -> Result<TermScan> {
        let look =
            |finder: &mut TermFinder, file| FileTerms::run(tree, file, finder, set.len(), cancel);
        let (files, skips) = each_file(files, cancel, || set.finder(), look)?;
        Ok(TermScan { files, skips, in_tests: 0 })
    }

    pub fn count(&self, file: FileId, term: usize) -> Option<&TermCount> {
        let found = &self.files[self.files.binary_search_by_key(&file, |found| found.file).ok()?];
        found.counts.iter().find(|count| count.term as usize == term)
    }
}

impl FileTerms {
    fn run(
        tree: &FileTree,
        file: FileId,
        finder: &mut TermFinder,
        terms: usize,
        cancel: &Cancel,
    ) -> std::result::Result<Option<FileTerms>, Skip> {
        let mut counts: Vec<TermCount> =
            (0..terms as u32).map(|term| TermCount { term, ..TermCount::default() }).collect();
        tree.read(file, |block| {
            for (_, line) in text::lines(block) {
                let mut defined = None;
                finder.find(line, |term, offset| {
                    let name = defined.get_or_insert_with(|| defined_name(line));
                    counts[term].uses = counts[term].uses.saturating_add(1);
                    counts[term].definitions +=
                        u32::from(name.as_ref().is_some_and(|name| name.start == offset));
                });
            }
            cancel.flow()
        })?;
        counts.retain(|count| count.uses > 0);
        counts.shrink_to_fit();
        Ok((!counts.is_empty()).then_some(FileTerms { file, counts }))
    }
}
