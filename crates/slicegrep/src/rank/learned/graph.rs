//! Signals from references: what the best units use, what uses them, and a file's test or subject.

use foldhash::HashMap;
use memchr::memmem::Finder;
use rayon::prelude::*;

use super::files::{FileRanking, module_name};
use super::signals::Row;
use crate::document::Document;
use crate::files::{Class, subject_of_test};
use crate::outline::{Definition, LineKind};
use crate::text::{for_each_word, word_around};

/// Callers are sought for this many names.
const SOUGHT: usize = 4;
const SHORTEST_NAME: usize = 4;

/// `seeds` are the best rows, each with a weight, best first.
pub(super) fn describe(rows: &mut [Row], seeds: &[(usize, f32)], documents: &[Document]) {
    let definition =
        |row: &Row| row.unit.definition.map(|at| &documents[row.document].outline.definitions[at]);
    let is_named = |it: &&Definition| it.name.len() >= SHORTEST_NAME && it.is_symbol();

    // Each word of the seeds, with its weight and the document that it is from.
    let mut used: HashMap<&str, Vec<(usize, f32)>> = HashMap::default();
    let mut sought: Vec<(&str, f32)> = Vec::new();
    for &(seed, weight) in seeds {
        let (row, document) = (&rows[seed], &documents[rows[seed].document]);
        let own = definition(row).filter(is_named).map(|it| it.name.as_str());
        let mut words = Vec::new();
        for line in
            row.unit.span.lines().filter(|&line| document.outline.lines[line] == LineKind::Code)
        {
            for_each_word(document.line(line), |_, word| {
                words.extend((Some(word) != own).then_some(word))
            });
        }
        words.sort_unstable();
        words.dedup();
        words
            .into_iter()
            .for_each(|word| used.entry(word).or_default().push((row.document, weight)));
        sought.extend(
            own.filter(|own| sought.len() < SOUGHT && sought.iter().all(|(name, _)| name != own))
                .map(|own| (own, weight)),
        );
    }

    // A name that many define is shared out between them.
    let mut definers: HashMap<&str, f32> = HashMap::default();
    let all = || {
        documents.iter().enumerate().flat_map(|(at, it)| {
            it.outline.definitions.iter().filter(is_named).map(move |it| (at, it))
        })
    };
    let in_use: Vec<(usize, &str)> = all()
        .map(|(at, it)| (at, it.name.as_str()))
        .filter(|(_, name)| used.contains_key(name))
        .collect();
    in_use.iter().for_each(|&(_, name)| *definers.entry(name).or_default() += 1.0);
    let mut of_files = vec![0.0; documents.len()];
    for &(document, name) in &in_use {
        of_files[document] += used[name]
            .iter()
            .filter(|(from, _)| *from != document)
            .map(|(_, weight)| weight)
            .sum::<f32>()
            / definers[name];
    }

    let finders: Vec<Finder> = sought.iter().map(|(name, _)| Finder::new(name)).collect();
    rows.par_iter_mut().with_min_len(256).for_each(|row| {
        let own = definition(row).map_or("", |it| it.name.as_str());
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
        if let Some(definers) = definers.get(own) {
            row.signals.graph_callee =
                used[own].iter().map(|(_, weight)| weight).sum::<f32>() / definers;
        }
        row.signals.graph_file_callee = of_files[row.document];
    });
}

/// The text score of the best test of the file at `path`, or of the best subject if it is a test.
pub(super) fn twin(path: &str, class: Class, files: &FileRanking) -> f32 {
    fn subject(path: &str) -> &str {
        let name = module_name(path).1;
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
