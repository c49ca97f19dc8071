//! Ranks whole files for a question, to choose the few dozen that are parsed.

use super::bm25;
use crate::files::{Class, FileId, Tree};
use crate::query::Question;
use crate::scan::Census;

pub(crate) struct FileRanking {
    /// Best first.
    pub files: Vec<FileScore>,
    /// Each term's weight in the question times its rarity among files.
    pub(super) weights: Vec<f32>,
}

#[derive(Clone, Copy)]
pub(crate) struct FileScore {
    pub file: FileId,
    pub class: Class,
    pub(super) score: f32,
}

impl FileRanking {
    pub fn new(
        tree: &Tree,
        census: &Census,
        question: &Question,
        asks_for_tests: bool,
    ) -> FileRanking {
        let mut holders = vec![0; question.terms.len()];
        for count in census.files.iter().flat_map(|found| &found.counts) {
            holders[count.term as usize] += 1;
        }
        let weights: Vec<f32> = question
            .terms
            .iter()
            .zip(holders)
            .map(|(term, n)| term.weight * bm25::rarity(n, tree.files.len()))
            .collect();
        let size = |file: FileId| tree.files[file].size as f32;
        let mean = census.files.iter().map(|found| size(found.file)).sum::<f32>()
            / census.files.len() as f32;
        let mut files: Vec<FileScore> = census
            .files
            .iter()
            .map(|found| {
                let class = Class::of(&tree.project_path(found.file));
                let text: f32 = found
                    .counts
                    .iter()
                    .map(|count| {
                        let uses = (count.uses + 3 * count.definitions) as f32;
                        weights[count.term as usize]
                            * bm25::frequency(uses, size(found.file) / mean, 0.4)
                    })
                    .sum();
                FileScore {
                    file: found.file,
                    class,
                    score: text * class_factor(class, asks_for_tests),
                }
            })
            .collect();
        files.sort_by(|a, b| b.score.total_cmp(&a.score));
        FileRanking { files, weights }
    }
}

pub(super) fn class_factor(class: Class, asks_for_tests: bool) -> f32 {
    match class {
        Class::Source => 1.0,
        Class::Test if asks_for_tests => 1.0,
        Class::Test | Class::Example => 0.55,
        Class::Prose | Class::Data => 0.35,
        Class::Vendor => 0.25,
    }
}
