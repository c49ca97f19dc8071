//! The files of one search: their index, their history and their text.

mod caches;
mod large_files;
mod limits;
mod loader;
mod packages;
mod project;

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use tracing::debug_span;

pub(super) use caches::Caches;
pub(super) use limits::Limits;
pub(super) use loader::Loader;
pub(super) use packages::is_in_package;
pub(super) use project::Project;

use crate::cache::{self, SegmentSet, Store};
use crate::dense::{Model, Sketcher};
use crate::error::Result;
use crate::files::{Class, FileId, FileTree, LARGEST_WHOLE};
use crate::history::{Depth, History, HistoryMode};
use crate::index::{Index, Unindexed};
use crate::languages::is_code;
use crate::query::{LineMatcher, Matcher, Question};
use crate::request::Request;
use crate::scan::{Counting, FileTerms, MatchScan, TermScan};
use crate::text::count_line_feeds;

pub(super) struct Corpus<'a> {
    pub tree: &'a FileTree,
    pub request: &'a Request,
    pub caches: &'a Caches,
    pub limits: Limits,
    pub store: Option<Store>,
    pub index: Option<Index>,
    /// Set once a route has asked for the model, which a look-up never does.
    pub dense: OnceLock<Dense>,
    pub history_warning: OnceLock<String>,
    history_mode: HistoryMode,
}

/// The embedding model as one search has it.
pub(super) struct Dense {
    pub model: Option<Arc<Model>>,
    pub sketches: Option<SegmentSet>,
    pub warning: Option<String>,
}

impl<'a> Corpus<'a> {
    pub fn new(tree: &'a FileTree, request: &'a Request, caches: &'a Caches) -> Result<Corpus<'a>> {
        let store = cache::open(tree, &request.cache)?;
        let history_mode =
            if request.history { HistoryMode::from_environment()? } else { HistoryMode::Off };
        let index =
            store.as_ref().filter(|_| !tree.has_named_file()).map(|store| Index::open(store, tree));
        let (limits, dense) = (Limits::new(&request.report, 1), OnceLock::new());
        Ok(Corpus {
            tree,
            request,
            caches,
            limits,
            store,
            index,
            dense,
            history_mode,
            history_warning: OnceLock::new(),
        })
    }

    pub fn dense(&self) -> Result<&Dense> {
        if let Some(dense) = self.dense.get() {
            return Ok(dense);
        }
        let (model, warning) =
            if self.request.semantic { self.caches.embeddings.model()? } else { (None, None) };
        let store = self.store.as_ref().filter(|_| !self.tree.has_named_file());
        let sketches = model
            .as_deref()
            .zip(store)
            .map(|(model, store)| Sketcher(model).segments(store, self.tree));
        Ok(self.dense.get_or_init(|| Dense { model, sketches, warning }))
    }

    pub fn uses_history(&self) -> bool {
        self.history_mode != HistoryMode::Off
    }

    pub fn preload_history(&self) {
        if let Some(worktree) = self
            .tree
            .repository()
            .filter(|_| self.history_mode != HistoryMode::Off && self.tree.snapshot().is_none())
        {
            History::preload(worktree, self.store.as_ref(), &self.caches.histories);
        }
    }

    pub fn history(&self, depth: &Depth) -> Option<History> {
        let (worktree, _span) = (self.tree.repository()?, debug_span!("history").entered());
        let history = History::load(
            worktree,
            self.tree.snapshot().map(|snapshot| &*snapshot.commit),
            self.history_mode,
            depth,
            self.store.as_ref(),
            &self.caches.histories,
        );
        history.unwrap_or_else(|refusal| {
            self.history_warning.get_or_init(|| refusal);
            None
        })
    }

    fn everything(&self) -> Unindexed {
        Unindexed { files: (0..self.tree.files.len()).collect(), binary: 0 }
    }

    /// The files in which `matcher` is not ruled out by the index.
    pub fn may_match(&self, matcher: &Matcher) -> Vec<FileId> {
        self.index.as_ref().map_or_else(|| self.everything(), |index| index.narrow(matcher)).files
    }

    /// Stage one of the query itself, of whose matches the caller may have left some out.
    pub fn scan_query(&self, matcher: &Matcher) -> Result<MatchScan> {
        self.scan(matcher, self.request.counting, |_| true)
    }

    /// For the engine's own questions, which need every line of a file.
    pub fn scan_matches(&self, matcher: &Matcher) -> Result<MatchScan> {
        self.scan_matches_in(matcher, |_| true)
    }

    /// The same, in the files that are `wanted`.
    pub fn scan_matches_in(
        &self,
        matcher: &Matcher,
        wanted: impl Fn(FileId) -> bool,
    ) -> Result<MatchScan> {
        self.scan(matcher, Counting { max_count: usize::MAX, ..self.request.counting }, wanted)
    }

    fn scan(
        &self,
        matcher: &Matcher,
        counting: Counting,
        wanted: impl Fn(FileId) -> bool,
    ) -> Result<MatchScan> {
        let _span = debug_span!("scan_matches").entered();
        let mut rest =
            self.index.as_ref().map_or_else(|| self.everything(), |index| index.narrow(matcher));
        rest.files.retain(|&file| wanted(file));
        let mut scan =
            MatchScan::run(self.tree, &rest.files, matcher, counting, &self.request.files.cancel)?;
        scan.skips.binary += rest.binary;
        Ok(scan)
    }

    /// Looks only at the files that matched in `earlier`.
    pub fn scan_among(&self, matcher: &Matcher, earlier: &MatchScan) -> Result<MatchScan> {
        let files: Vec<FileId> = earlier.files.iter().map(|found| found.file).collect();
        MatchScan::run(
            self.tree,
            &files,
            matcher,
            self.request.counting,
            &self.request.files.cancel,
        )
    }

    pub fn scan_terms(&self, question: &Question) -> Result<TermScan> {
        let _span = debug_span!("scan_terms").entered();
        let counted = self.index.as_ref().map(|index| index.count(&question.terms));
        let (counted, rest) = counted.unwrap_or_else(|| (Vec::new(), self.everything()));
        let mut scan =
            TermScan::run(self.tree, &rest.files, &question.set, &self.request.files.cancel)?;
        scan.skips.binary += rest.binary;
        scan.files.extend(counted);
        if self.request.counting.no_tests {
            let is_test = |found: &mut FileTerms| {
                Class::of(&self.tree.project_path(found.file)) == Class::Test
            };
            let tests = scan.files.extract_if(.., is_test).flat_map(|found| found.counts);
            scan.in_tests = tests.map(|count| count.uses as usize).sum();
        }
        scan.files.sort_by_key(|found| found.file);
        Ok(scan)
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

    /// The files that are named like code, and are binary, unreadable or too large to parse.
    pub fn unreadable_code(&self) -> Vec<FileId> {
        let is_large = |&file: &FileId| self.tree.files[file].size > LARGEST_WHOLE;
        let mut files =
            self.index.as_ref().map_or_else(|| self.everything().files, Index::not_known_as_text);
        files.extend((0..self.tree.files.len()).filter(is_large));
        files.sort_unstable();
        files.dedup();
        files.retain(|file| {
            is_code(&self.tree.project_path(*file))
                && (is_large(file) || self.tree.read(*file, |_| ControlFlow::Break(())).is_err())
        });
        files
    }

    /// `None` if the file is too large to hold, or unreadable.
    pub fn whole_text(&self, file: FileId) -> Option<String> {
        self.tree.text(file, LARGEST_WHOLE).ok()
    }
}
