//! Stage two's reading: turns the chosen files into documents, each once.

use std::sync::Arc;

use super::{Corpus, Project, large_files};
use crate::document::{Document, Text};
use crate::error::{Error, Result};
use crate::files::{Class, FileId, LARGEST_WHOLE};
use crate::languages;
use crate::parallel::largest_first;
use crate::query::{LineMatcher, Question};
use crate::span::{self, Span};
use crate::symbols::Source;
use crate::text::printable;

/// Beyond this a file has no outline of its own, which needs all of it in memory.
const LARGEST_OUTLINED: u64 = 32 << 20;
const LONGEST_LINE: usize = 1000;

pub(crate) struct Loader<'a> {
    corpus: &'a Corpus<'a>,
    /// Finds each document's `hits`.
    matcher: Option<&'a dyn LineMatcher>,
    /// Finds each document's `terms`, and without a matcher its `hits` too.
    question: Option<&'a Question>,
    /// The facts of some of the documents may be asked for.
    pub may_resolve: bool,
    pub documents: Vec<Document>,
}

impl<'a> Loader<'a> {
    pub fn new(
        corpus: &'a Corpus,
        matcher: Option<&'a dyn LineMatcher>,
        question: Option<&'a Question>,
    ) -> Self {
        Loader { corpus, matcher, question, may_resolve: false, documents: Vec::new() }
    }

    /// Adds those of `files` that are new and not secret.
    pub fn load(&mut self, files: &[FileId]) -> Result<()> {
        self.load_around(files, self.question.map(|question| question as _).or(self.matcher))
    }

    /// As `load`. Of a very large file, the stretches around what `sought` finds are kept.
    pub fn load_around(
        &mut self,
        files: &[FileId],
        sought: Option<&dyn LineMatcher>,
    ) -> Result<()> {
        let _span = tracing::debug_span!("load", files = files.len()).entered();
        let (corpus, cancel) = (self.corpus, &self.corpus.request.files.cancel);
        let mut seen: foldhash::HashSet<FileId> =
            self.documents.iter().map(|document| document.file).collect();
        let is_question = self.question.is_some() && self.matcher.is_none();
        let most_parsed = if is_question {
            corpus.limits.parsed_for_question
        } else {
            corpus.limits.parsed_bytes
        };
        let (mut plan, mut spent) = (Vec::new(), 0);
        for &file in
            files.iter().filter(|&&file| !corpus.tree.files[file].secret && seen.insert(file))
        {
            plan.push((file, spent < most_parsed));
            spent += corpus.tree.files[file].size.min(LARGEST_WHOLE);
        }
        // A file that cannot be read any more gives no document, and its matches count as not shown.
        let read = |&(file, parse): &(FileId, bool)| match corpus.whole_text(file) {
            Some(text) => vec![self.document(file, (0, text), parse)],
            None => self.stretches(file, large_files::around_hits(corpus, file, sought)),
        };
        let size = |&(file, _): &(FileId, bool)| corpus.tree.files[file].size;
        let documents = largest_first(&plan, size, |planned| {
            if cancel.check().is_ok() { read(planned) } else { Vec::new() }
        });
        self.documents.extend(documents.into_iter().flatten());
        cancel.check()
    }

    /// Adds a file of an installed package, in which nothing counts as a match. Returns its position.
    pub fn load_installed(&mut self, project: &Project, file: FileId) -> Option<usize> {
        if let Some(known) =
            self.documents.iter().position(|document| document.path == project.shown_path(file))
        {
            return Some(known);
        }
        let (tree, in_tree) = project.place(file);
        self.documents.push(Document {
            file,
            path: tree.shown_path(in_tree),
            project_path: tree.project_path(in_tree),
            package: tree.package_of(in_tree).map(str::to_owned),
            class: Class::Source,
            is_named: false,
            is_parsed: true,
            has_crlf: tree.has_crlf(in_tree),
            offset: 0,
            text: Text::new(project.text(file)?.to_owned()),
            outline: project.outline(file),
            hits: Vec::new(),
            terms: Vec::new(),
            excluded: Vec::new(),
            longest_line: LONGEST_LINE,
        });
        Some(self.documents.len() - 1)
    }

    /// Adds `lines` of a very large file.
    pub fn load_lines(&mut self, file: FileId, lines: Span) {
        self.documents.extend(self.stretches(file, vec![lines]));
    }

    /// Adds all of `file`, for an outline.
    pub fn load_whole(&mut self, file: FileId) -> Result<()> {
        let path = self.corpus.tree.shown_path(file);
        let refuse = |cause| {
            Error::InvalidOption(format!("'{}' {cause}; search it instead", printable(&path)))
        };
        if self.corpus.tree.files[file].secret {
            return Err(refuse("holds secrets, so it has no outline"));
        }
        let text = self.corpus.tree.text(file, LARGEST_OUTLINED);
        let text =
            text.map_err(|_| refuse("is unreadable, or over the limit of 32 MB for an outline"))?;
        self.documents.push(self.document(file, (0, text), true));
        Ok(())
    }

    fn stretches(&self, file: FileId, wanted: Vec<Span>) -> Vec<Document> {
        let stretches = large_files::stretches(self.corpus, file, wanted).into_iter();
        let mut left = self.corpus.request.counting.max_count;
        let document = |stretch| {
            let mut document = self.document(file, stretch, false);
            document.hits.truncate(left);
            left -= document.hits.len();
            document
        };
        stretches.map(document).collect()
    }

    /// `text` is the part of `file` after `offset` lines.
    fn document(&self, file: FileId, (offset, text): (usize, String), parse: bool) -> Document {
        let Corpus { tree, caches, store, .. } = self.corpus;
        let (project_path, text) = (tree.project_path(file), Text::new(text));
        let terms = self.question.map(|question| question.hits(text.as_str())).unwrap_or_default();
        let outline = if parse && self.may_resolve {
            caches.parses.outline_before_facts(&project_path, text.as_str(), store.as_ref())
        } else if parse {
            caches.parses.outline(&project_path, text.as_str(), store.as_ref())
        } else {
            Arc::new(languages::parse(&project_path, text.as_str()).rough_outline())
        };
        let counting = self.corpus.request.counting;
        let excluded = counting.excluded(&project_path, text.as_str());
        let mut hits =
            self.matcher.map_or_else(|| terms.clone(), |matcher| matcher.hits(text.as_str()));
        hits.retain(|hit| !span::holds(&excluded, hit.line));
        hits.truncate(counting.max_count);
        Document {
            path: tree.shown_path(file),
            package: tree.package_of(file).map(str::to_owned),
            class: Class::of(&project_path).refine(text.as_str()),
            is_parsed: parse,
            is_named: tree.is_named(file),
            has_crlf: tree.has_crlf(file),
            longest_line: LONGEST_LINE,
            file,
            offset,
            outline,
            hits,
            terms,
            excluded,
            project_path,
            text,
        }
    }
}
