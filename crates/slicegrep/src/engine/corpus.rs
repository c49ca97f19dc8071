//! The walked files, as the routes ask about them.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::meaning::Dense;
use super::{Searcher, excerpts};
use crate::cache::{self, Store};
use crate::document::{Document, Text};
use crate::error::Result;
use crate::files::{Class, FileId, FileTree};
use crate::history::{History, Mode};
use crate::index::{Index, Unindexed};
use crate::options::{Boundary, Options};
use crate::outline::Outline;
use crate::query::{LineMatcher, Matcher, Question};
use crate::scan::{MatchScan, TermScan};
use crate::text::count_line_feeds;

/// A larger file is never held whole: only stretches around its matches are.
pub(super) const LARGEST_WHOLE: u64 = 4 << 20;
/// Beyond this a file has no outline of its own, which needs all of it in memory.
pub(super) const LARGEST_OUTLINED: u64 = 32 << 20;
const LONGEST_LINE: usize = 1000;
/// The bytes of one batch that get a grammar. Later files get the heuristic outline.
const PARSED_BYTES: u64 = 1500 << 10;

pub(super) struct Corpus<'a> {
    pub tree: &'a FileTree,
    pub options: &'a Options,
    pub searcher: &'a Searcher,
    /// Set once a route has asked for the model, which a look-up never does.
    pub dense: OnceLock<Dense>,
    pub store: Option<Store>,
    pub index: Option<Index>,
    /// Multiplies each limit on what stage two reads. It is 1 until later pages have used that up.
    pub depth: usize,
    history_mode: Mode,
}

impl<'a> Corpus<'a> {
    pub fn new(
        tree: &'a FileTree,
        options: &'a Options,
        searcher: &'a Searcher,
    ) -> Result<Corpus<'a>> {
        let (store, history_mode) = (cache::open(tree, options)?, Mode::from_environment()?);
        let index =
            store.as_ref().filter(|_| !tree.has_named_file()).map(|store| Index::open(store, tree));
        Ok(Corpus {
            tree,
            options,
            searcher,
            store,
            index,
            history_mode,
            dense: OnceLock::new(),
            depth: 1,
        })
    }

    pub fn dense(&self) -> Result<&Dense> {
        match self.dense.get() {
            Some(dense) => Ok(dense),
            None => Dense::open(self).map(|dense| self.dense.get_or_init(|| dense)),
        }
    }

    fn everything(&self) -> Unindexed {
        Unindexed { files: (0..self.tree.files.len()).collect(), binary: 0 }
    }

    pub fn preload_history(&self) {
        if let Some(worktree) = self.tree.repository().filter(|_| self.history_mode != Mode::Off) {
            History::preload(worktree, self.store.as_ref(), &self.searcher.histories);
        }
    }

    pub fn history(&self) -> Option<History> {
        let worktree = self.tree.repository()?;
        History::load(worktree, self.history_mode, self.store.as_ref(), &self.searcher.histories)
    }

    /// For each of `paths` in the project, the keys of its lines at HEAD.
    pub fn committed_lines(&self, history: &History, paths: &[&str]) -> Vec<Option<Vec<u32>>> {
        history.committed_lines(paths, self.store.as_ref())
    }

    pub fn scan_matches(&self, matcher: &Matcher) -> Result<MatchScan> {
        let rest =
            self.index.as_ref().map_or_else(|| self.everything(), |index| index.narrow(matcher));
        let mut scan = MatchScan::take(self.tree, &rest.files, matcher, self.options)?;
        scan.skips.binary += rest.binary;
        Ok(scan)
    }

    /// Looks only at the files that matched in `earlier`.
    pub fn scan_among(&self, matcher: &Matcher, earlier: &MatchScan) -> Result<MatchScan> {
        let files: Vec<FileId> = earlier.files.iter().map(|found| found.file).collect();
        MatchScan::take(self.tree, &files, matcher, self.options)
    }

    pub fn scan_terms(&self, question: &Question) -> Result<TermScan> {
        let (counted, rest) = self
            .index
            .as_ref()
            .map_or_else(|| (Vec::new(), self.everything()), |index| index.count(&question.terms));
        let mut term_scan = TermScan::take(self.tree, &rest.files, &question.set, self.options)?;
        term_scan.skips.binary += rest.binary;
        term_scan.files.extend(counted);
        term_scan.files.sort_by_key(|found| found.file);
        Ok(term_scan)
    }

    /// As many of `files` as `bytes` hold, and always the first. Secret files are never among them.
    pub fn within(&self, files: impl IntoIterator<Item = FileId>, bytes: u64) -> Vec<FileId> {
        let mut spent = 0;
        let fits = |&file: &FileId| {
            let size = self.tree.files[file].size.min(LARGEST_WHOLE);
            let fits = spent == 0 || spent + size <= bytes;
            spent += if fits { size } else { 0 };
            fits
        };
        files.into_iter().filter(|&file| !self.tree.files[file].secret).filter(fits).collect()
    }

    /// Adds those of `files` that `documents` lacks, with the hits of `line_matcher`.
    pub fn load(
        &self,
        documents: &mut Vec<Document>,
        files: &[FileId],
        line_matcher: &dyn LineMatcher,
    ) -> Result<()> {
        let mut seen: foldhash::HashSet<FileId> =
            documents.iter().map(|document| document.file).collect();
        let parses_all = self.options.boundary == Boundary::Function && !self.options.is_capped();
        let mut spent = 0;
        let wanted =
            files.iter().filter(|&&file| !self.tree.files[file].secret && seen.insert(file));
        let plan: Vec<(FileId, bool)> = wanted
            .map(|&file| {
                let parse = spent < PARSED_BYTES || parses_all;
                spent += self.tree.files[file].size.min(LARGEST_WHOLE);
                (file, parse)
            })
            .collect();
        let read = |&(file, parse): &(FileId, bool)| match self.options.check_cancelled() {
            Ok(()) => self.read(file, parse, line_matcher),
            Err(_) => Vec::new(),
        };
        documents.par_extend(plan.par_iter().with_max_len(1).flat_map_iter(read));
        self.options.check_cancelled()
    }

    /// A file that cannot be read any more gives no document, and its matches count as not shown.
    fn read(&self, file: FileId, parse: bool, line_matcher: &dyn LineMatcher) -> Vec<Document> {
        match self.whole_text(file) {
            Some(text) => vec![self.document(file, (0, text), parse, line_matcher)],
            None => {
                let stretches = excerpts::around_hits(self, file, line_matcher);
                stretches
                    .into_iter()
                    .map(|stretch| self.document(file, stretch, false, line_matcher))
                    .collect()
            }
        }
    }

    /// `text` is the part of `file` after `offset` lines.
    pub fn document(
        &self,
        file: FileId,
        (offset, text): (usize, String),
        parse: bool,
        line_matcher: &dyn LineMatcher,
    ) -> Document {
        let (project_path, text) = (self.tree.project_path(file), Text::new(text));
        Document {
            file,
            path: self.tree.shown_path(file),
            class: Class::of(&project_path).refine(text.as_str()),
            offset,
            outline: self.outline(&project_path, text.as_str(), parse),
            hits: line_matcher.hits(text.as_str()),
            project_path,
            text,
            longest_line: LONGEST_LINE,
        }
    }

    fn outline(&self, path: &str, text: &str, parse: bool) -> Arc<Outline> {
        if parse {
            self.searcher.outlines.parse(path, text, self.store.as_ref())
        } else {
            Arc::new(Outline::heuristic(path, text))
        }
    }

    /// The first line of `file` that `line_matcher` picks.
    pub fn first_hit(&self, file: FileId, line_matcher: &dyn LineMatcher) -> Option<usize> {
        let (mut before, mut first) = (0, None);
        let look = |block: &str| {
            first = line_matcher.hits(block).first().map(|hit| before + hit.line);
            before += count_line_feeds(block);
            if first.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.tree.read(file, look).ok().and(first)
    }

    /// `None` if the file is too large to hold, or unreadable.
    pub fn whole_text(&self, file: FileId) -> Option<String> {
        self.text_up_to(file, LARGEST_WHOLE)
    }

    pub fn text_up_to(&self, file: FileId, largest: u64) -> Option<String> {
        let size = Some(self.tree.files[file].size).filter(|&size| size <= largest)?;
        let mut text = String::with_capacity(size as usize + 1);
        // Decoding can triple a file's size. Any more, and it has grown since the walk.
        let is_whole = |text: &str| text.len() as u64 <= 3 * largest;
        let append = |block: &str| {
            text += block;
            if is_whole(&text) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        self.tree.read(file, append).ok()?;
        is_whole(&text).then_some(text)
    }
}
