//! Ranks whole files for a question, to choose the few dozen that are parsed.

use super::bm25;
use super::history_signals::{Activity, HistorySignals};
use super::lexical::{Overlap, Weights};
use crate::files::{Class, FileId, FileTree};
use crate::languages::is_package_front;
use crate::query::Question;
use crate::scan::TermScan;

/// Paths and history are looked at for this many files, the best by their text.
const POOL: usize = 600;
/// How a file's signals add up, each taken as a share of the best file's.
const DEFINITIONS_WEIGHT: f32 = 0.35;
const NAME_WEIGHT: f32 = 0.6;
const FOLDER_WEIGHT: f32 = 0.2;
const CHURN_WEIGHT: f32 = 0.3;
const LIKE_COMMITS_WEIGHT: f32 = 0.3;

pub(crate) struct FileRanking {
    /// Best first.
    pub files: Vec<FileScore>,
    pub(super) weights: Weights,
}

#[derive(Clone)]
pub(crate) struct FileScore {
    pub file: FileId,
    pub class: Class,
    pub(super) path: String,
    pub(super) text: f32,
    pub(super) definitions: f32,
    /// As the signals `file_title`, `file_names` and `file_title_definitions`.
    pub(super) by_field: [f32; 3],
    pub(super) coverage: f32,
    /// Coverage of the title by its name, and by its folders.
    pub(super) titled: [f32; 2],
    pub(super) words: f32,
    pub(super) name: Overlap,
    pub(super) folder: Overlap,
    pub(super) history: Activity,
    /// Without history, so that a signal of text stays one.
    pub(super) lexical: f32,
    score: f32,
}

impl FileRanking {
    /// Each term's share of the question, by its weight and its rarity.
    pub fn shares_of_terms(&self) -> Vec<f32> {
        self.weights.each.iter().map(|weight| weight / self.weights.total).collect()
    }

    pub fn new(
        tree: &FileTree,
        term_scan: &TermScan,
        question: &Question,
        history: Option<&HistorySignals>,
    ) -> FileRanking {
        let mut holders = vec![0; question.terms.len()];
        for count in term_scan.files.iter().flat_map(|found| &found.counts) {
            holders[count.term as usize] += 1;
        }
        let weights = Weights::new(question, &holders, tree.files.len());
        let size = |file: FileId| tree.files[file].size as f32;
        let mean = (term_scan.files.iter().map(|found| tree.files[found.file].size).sum::<u64>()
            / term_scan.files.len().max(1) as u64) as f32;

        let mut pool: Vec<(FileId, [f32; 6])> = Vec::with_capacity(term_scan.files.len());
        for found in &term_scan.files {
            let (mut sums, length) = ([0.0; 6], size(found.file) / mean.max(1.0));
            for count in &found.counts {
                let (term, weight) =
                    (&question.terms[count.term as usize], weights.each[count.term as usize]);
                let text = weight
                    * bm25::frequency(
                        count.uses as f32 + 2.0 * count.definitions as f32,
                        length,
                        0.35,
                    );
                let defined = weight * bm25::frequency(count.definitions as f32, length, 0.2);
                let (in_title, is_name) = (f32::from(term.in_title), f32::from(term.is_name));
                let parts = [
                    text,
                    defined,
                    weight / weights.total,
                    in_title * text,
                    is_name * text,
                    in_title * defined,
                ];
                sums.iter_mut().zip(parts).for_each(|(sum, part)| *sum += part);
            }
            pool.push((found.file, sums));
        }
        if pool.len() > POOL {
            let text = |sums: &[f32; 6]| sums[0] + sums[3] + DEFINITIONS_WEIGHT * sums[1];
            pool.select_nth_unstable_by(POOL, |a, b| {
                text(&b.1).total_cmp(&text(&a.1)).then(a.0.cmp(&b.0))
            });
            pool.truncate(POOL);
        }

        let mut finder = question.set.finder();
        let title = weights.of(question, |term| term.in_title);
        let describe =
            |(file, [text, definitions, coverage, by_field @ ..]): (FileId, [f32; 6])| {
                let path = tree.project_path(file);
                let (folder, name) = module_name(&path);
                FileScore {
                    file,
                    class: Class::of(&path),
                    text,
                    definitions,
                    by_field,
                    coverage,
                    titled: [name, folder].map(|part| title.overlap(&mut finder, part).coverage),
                    words: history.map_or(0.0, |history| history.words(&path)),
                    name: weights.overlap(&mut finder, name),
                    folder: weights.overlap(&mut finder, folder),
                    history: history
                        .map(|history| history.activity(history.of_file(&path), false))
                        .unwrap_or_default(),
                    path,
                    lexical: 0.0,
                    score: 0.0,
                }
            };
        let mut files: Vec<FileScore> = pool.into_iter().map(describe).collect();
        combine(&mut files, question.intent.asks_for_tests);
        files.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.file.cmp(&b.file)));
        FileRanking { files, weights }
    }
}

fn combine(files: &mut [FileScore], asks_for_tests: bool) {
    let best = |signal: fn(&FileScore) -> f32| {
        files
            .iter()
            .map(|file| signal(file) * class_factor(file.class, asks_for_tests))
            .fold(f32::MIN_POSITIVE, f32::max)
    };
    let (text, definitions) = (best(|file| file.text), best(|file| file.definitions));
    let (churn, like_commits) =
        (best(|file| file.history.churn[1]), best(|file| file.history.like_commits));
    let by_field = [
        best(|file| file.by_field[0]),
        best(|file| file.by_field[1]),
        best(|file| file.by_field[2]),
    ];
    let words = best(|file| file.words);
    for file in files {
        file.by_field.iter_mut().zip(by_field).for_each(|(value, best)| *value /= best);
        file.words /= words;
        (file.text, file.definitions) = (file.text / text, file.definitions / definitions);
        let factor = class_factor(file.class, asks_for_tests);
        let names = NAME_WEIGHT * file.name.coverage.max(file.titled[0]).sqrt() * file.name.share
            + FOLDER_WEIGHT * file.folder.coverage;
        let text = (file.text + file.by_field[0]) / 2.0;
        let history = CHURN_WEIGHT * (file.history.churn[1] / churn).sqrt()
            + LIKE_COMMITS_WEIGHT
                * (file.history.like_commits / like_commits).sqrt().max(file.words);
        file.lexical = factor * (text + DEFINITIONS_WEIGHT * file.definitions + names);
        file.score = file.lexical + factor * history;
    }
}

pub(super) fn class_factor(class: Class, asks_for_tests: bool) -> f32 {
    match class {
        Class::Source => 1.0,
        Class::Test if asks_for_tests => 1.0,
        Class::Test => 0.6,
        Class::Example => 0.5,
        Class::Prose | Class::Data => 0.35,
        Class::Vendor => 0.25,
    }
}

fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// A path's folders and the name of the module that it is: `json` for `json/__init__.py` too.
pub(super) fn module_name(path: &str) -> (&str, &str) {
    let folders = path.rsplit_once('/').map_or("", |(folders, _)| folders);
    if is_package_front(stem(path)) {
        folders.rsplit_once('/').unwrap_or(("", folders))
    } else {
        (folders, stem(path))
    }
}
