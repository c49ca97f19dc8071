//! Follows what a pasted report points at outright: stack frames, paths and error messages.

use std::cmp::Reverse;
use std::ffi::OsStr;

use foldhash::HashMap;

use crate::document::Document;
use crate::engine::corpus::{Corpus, Loader};
use crate::error::Result;
use crate::files::{Class, FileId, FileTree};
use crate::query::{LineMatcher, Message, Question, StackFrame};
use crate::rank::{Boost, Candidate, Extent, Reason, Role};
use crate::span::Span;
use crate::syntax::{Definition, Kind};

const MOST_FRAMES: usize = 8;
/// Files of one name that are tried for a frame or a path.
const NAMESAKES: usize = 3;
/// Added to the logarithm of a unit's odds. A frame's fades with its depth.
const FRAME_BOOST: f32 = 1.5;
const PATH_BOOST: f32 = 1.0;
const ERROR_BOOST: f32 = 1.0;

/// Also returns a candidate for each frame that is in the searched files, innermost first.
pub(in crate::engine) fn find(
    corpus: &Corpus,
    question: &Question,
    loader: &mut Loader,
) -> Result<(Vec<Boost>, Vec<Candidate>)> {
    let paths = question.frames.iter().map(|frame| &frame.path).chain(&question.paths);
    let namesakes = Namesakes::new(corpus.tree, paths);
    let (mut boosts, mut candidates) = (Vec::new(), Vec::<Candidate>::new());
    for frame in &question.frames {
        if candidates.len() == MOST_FRAMES {
            break;
        }
        let files = namesakes.ending(&frame.path);
        loader.load(&files.iter().map(|&(file, _)| file).collect::<Vec<_>>())?;
        let documents = &loader.documents;
        let place = files.iter().find_map(|&(file, is_sure)| {
            let mut parts =
                documents.iter().enumerate().filter(|(_, document)| document.file == file);
            parts.find_map(|(index, document)| Some((index, frame_line(document, frame, is_sure)?)))
        });
        let Some((document, line)) = place.filter(|&place| {
            candidates.iter().all(|candidate| (candidate.document, candidate.line) != place)
        }) else {
            continue;
        };
        let depth = candidates.len() as f32;
        let span = documents[document]
            .outline
            .owner(line)
            .map_or(Span::line(line), |owner| owner.span)
            .within(Span::line(line).widen(40, 40));
        boosts.push(Boost {
            document,
            span,
            boost: FRAME_BOOST / (1.0 + depth / 3.0),
            reason: Reason::StackFrame,
        });
        candidates.push(candidate(document, line, depth));
    }

    let mut mentioned: Vec<FileId> = question
        .paths
        .iter()
        .flat_map(|path| namesakes.ending(path))
        .map(|(file, _)| file)
        .collect();
    mentioned.truncate(MOST_FRAMES);
    loader.load(&mentioned)?;
    let messages: Vec<Message> =
        question.errors.iter().filter_map(|error| Message::new(error)).collect();
    for (index, document) in loader.documents.iter().enumerate() {
        if mentioned.contains(&document.file) {
            boosts.push(Boost {
                document: index,
                span: document.all_lines(),
                boost: PATH_BOOST,
                reason: Reason::PathMentioned,
            });
        }
        for hit in messages
            .iter()
            .filter(|_| document.class == Class::Source)
            .flat_map(|message| message.hits(document.text.as_str()))
        {
            let span = Span::line(hit.line).widen(8, 2);
            boosts.push(Boost {
                document: index,
                span,
                boost: ERROR_BOOST,
                reason: Reason::FormatString,
            });
        }
    }
    Ok((boosts, candidates))
}

/// The innermost frame has the `depth` 0.
pub(in crate::engine) fn candidate(document: usize, line: usize, depth: f32) -> Candidate {
    Candidate {
        extent: Extent::Holder,
        role: Role::Frame,
        score: 1.0 + 1.0 / (1.0 + depth),
        ..Candidate::at(document, line, vec![Reason::StackFrame])
    }
}

/// The trace may be of another version of the code, so the function's name outranks the line's number.
pub(in crate::engine) fn frame_line(
    document: &Document,
    frame: &StackFrame,
    is_sure: bool,
) -> Option<usize> {
    let line = frame
        .line
        .checked_sub(document.offset + 1)
        .filter(|&line| document.all_lines().contains(line));
    let is_named = |definition: &&Definition| {
        !matches!(definition.kind, Kind::Heading | Kind::Key)
            && Some(&definition.name) == frame.function.as_ref()
    };
    let named = document.outline.definitions.iter().filter(is_named);
    let distance = |definition: &&Definition| {
        let inside = line.is_some_and(|line| definition.span.contains(line));
        if inside { 0 } else { 1 + (document.offset + definition.line).abs_diff(frame.line) }
    };
    match named.min_by_key(distance) {
        Some(definition) => {
            line.filter(|&line| definition.span.contains(line)).or(Some(definition.line))
        }
        None => line.filter(|_| is_sure),
    }
}

/// The searched files that have the last name of one of some paths.
struct Namesakes<'a> {
    tree: &'a FileTree,
    files: HashMap<&'a OsStr, Vec<FileId>>,
}

impl<'a> Namesakes<'a> {
    fn new(tree: &'a FileTree, paths: impl Iterator<Item = &'a String>) -> Namesakes<'a> {
        let mut files: HashMap<_, _> = paths.map(|path| (last_name(path), Vec::new())).collect();
        for (file, entry) in
            tree.files.iter().enumerate().take(if files.is_empty() { 0 } else { usize::MAX })
        {
            if let Some(namesakes) = entry.path.file_name().and_then(|name| files.get_mut(name)) {
                namesakes.push(file);
            }
        }
        Namesakes { tree, files }
    }

    /// The files that share the longest end with `path`, and for each whether that alone is proof.
    fn ending(&self, path: &str) -> Vec<(FileId, bool)> {
        let parts: Vec<&str> =
            path.split('/').filter(|part| !["", ".", ".."].contains(part)).collect();
        let namesakes = self.files.get(last_name(path)).map_or(&[][..], Vec::as_slice);
        let compare = |&file: &FileId| {
            let own = self.tree.project_path(file);
            let shared =
                own.rsplit('/').zip(parts.iter().rev()).take_while(|(a, b)| a == *b).count();
            let is_whole =
                shared == own.split('/').count() || (shared == parts.len() && namesakes.len() == 1);
            (Reverse(shared), file, shared > 1 || is_whole)
        };
        let mut found: Vec<_> = namesakes.iter().map(compare).collect();
        found.sort_unstable();
        let longest = found.iter().take_while(|(shared, ..)| *shared == found[0].0);
        longest.take(NAMESAKES).map(|&(_, file, is_sure)| (file, is_sure)).collect()
    }
}

fn last_name(path: &str) -> &OsStr {
    path.rsplit('/').next().unwrap_or(path).as_ref()
}
