//! Signals from references: what the best units use, what uses them, and a file's test or subject.

use foldhash::HashMap;
use memchr::memmem::Finder;
use rayon::prelude::*;

use super::files::{FileRanking, module_name};
use super::signals::MeasuredUnit;
use crate::document::Document;
use crate::files::{Class, subject_of_test};
use crate::span::Span;
use crate::syntax::{Definition, LineKind};
use crate::text::{for_each_word, word_around};

/// Callers are sought for this many names.
const SOUGHT: usize = 4;
const SHORTEST_NAME: usize = 4;

/// Lines that the search starts from. `own` is the name of their definition.
pub(super) struct Origin<'a> {
    pub document: usize,
    pub span: Span,
    pub own: &'a str,
    pub weight: f32,
}

/// How much some seeds name each definition, and what each other file defines.
pub(super) struct Callees<'a> {
    names: HashMap<&'a str, f32>,
    files: Vec<f32>,
}

fn is_named(definition: &&Definition) -> bool {
    definition.name.len() >= SHORTEST_NAME && definition.is_symbol()
}

fn name_of<'a>(row: &MeasuredUnit, documents: &'a [Document]) -> &'a str {
    let definition = row.unit.definition.map(|at| &documents[row.document].outline.definitions[at]);
    definition.filter(is_named).map_or("", |definition| &definition.name)
}

impl<'a> Callees<'a> {
    pub fn new(seeds: &[Origin], documents: &'a [Document]) -> Callees<'a> {
        // Each word of the seeds, with its weight and the document that it is from.
        let mut used: HashMap<&str, Vec<(usize, f32)>> = HashMap::default();
        for seed in seeds {
            let (document, mut words) = (&documents[seed.document], Vec::new());
            for line in
                seed.span.lines().filter(|&line| document.outline.lines[line] == LineKind::Code)
            {
                for_each_word(document.line(line), |_, word| {
                    words.extend((word != seed.own).then_some(word))
                });
            }
            words.sort_unstable();
            words.dedup();
            words
                .into_iter()
                .for_each(|word| used.entry(word).or_default().push((seed.document, seed.weight)));
        }
        let all = documents.iter().enumerate().flat_map(|(at, document)| {
            document
                .outline
                .definitions
                .iter()
                .filter(is_named)
                .map(move |definition| (at, definition.name.as_str()))
        });
        let in_use: Vec<(usize, &str)> = all.filter(|(_, name)| used.contains_key(name)).collect();
        // A name that many define is shared out between them.
        let mut definers: HashMap<&str, f32> = HashMap::default();
        in_use.iter().for_each(|&(_, name)| *definers.entry(name).or_default() += 1.0);
        let from = |name: &str, except: Option<usize>| {
            used[name]
                .iter()
                .filter(|(document, _)| Some(*document) != except)
                .map(|(_, weight)| weight)
                .sum::<f32>()
                / definers[name]
        };
        let mut files = vec![0.0; documents.len()];
        in_use.iter().for_each(|&(document, name)| files[document] += from(name, Some(document)));
        Callees { names: definers.keys().map(|&name| (name, from(name, None))).collect(), files }
    }

    /// For the row's definition, and for its file.
    pub fn of(&self, row: &MeasuredUnit, documents: &[Document]) -> [f32; 2] {
        [self.names.get(name_of(row, documents)).copied().unwrap_or(0.0), self.files[row.document]]
    }
}

/// `seeds` are the best rows, each with a weight, best first.
pub(super) fn describe(rows: &mut [MeasuredUnit], seeds: &[(usize, f32)], documents: &[Document]) {
    let seed = |&(at, weight): &(usize, f32)| {
        let row = &rows[at];
        Origin { document: row.document, span: row.unit.span, own: name_of(row, documents), weight }
    };
    let seeds: Vec<Origin> = seeds.iter().map(seed).collect();
    let (callees, mut sought) = (Callees::new(&seeds, documents), Vec::<(&str, f32)>::new());
    for seed in seeds.iter().filter(|origin| !origin.own.is_empty()) {
        if sought.len() < SOUGHT && sought.iter().all(|(name, _)| *name != seed.own) {
            sought.push((seed.own, seed.weight));
        }
    }
    let finders: Vec<Finder> = sought.iter().map(|(name, _)| Finder::new(name)).collect();
    rows.par_iter_mut().with_min_len(256).for_each(|row| {
        let own = name_of(row, documents);
        let text = documents[row.document].lines(row.unit.span);
        for (&(name, weight), finder) in
            sought.iter().zip(&finders).filter(|((name, _), _)| *name != own)
        {
            if finder
                .find_iter(text.as_bytes())
                .any(|at| word_around(text, at..at + name.len()).len() == name.len())
            {
                row.signals.graph_caller += weight;
            }
        }
        [row.signals.graph_callee, row.signals.graph_file_callee] = callees.of(row, documents);
    });
}

/// The text score of the best test of the file at `path`, or of the best subject if it is a test.
pub(super) fn twin(path: &str, class: Class, files: &FileRanking) -> f32 {
    fn subject(path: &str) -> &str {
        let (_, name) = module_name(path);
        subject_of_test(name).unwrap_or(name).trim_start_matches('_')
    }
    let (wanted, own) =
        (if class == Class::Test { Class::Source } else { Class::Test }, subject(path));
    let others = files
        .files
        .iter()
        .take(120)
        .filter(|file| file.class == wanted && subject(&file.path) == own);
    others.map(|file| file.text).fold(0.0, f32::max)
}
