//! Ranks the files that a change did not touch: the tests for it, and the source that it may need.

mod evidence;
mod reached;
mod signals;

use std::collections::BTreeMap;

pub(crate) use self::evidence::Evidence;
pub(crate) use self::reached::{Reached, ReachingTest, Way};
use self::signals::SIGNALS;
pub(crate) use self::signals::{MeasuredFile, measure};
use crate::files::FileId;

/// On the logarithm of a file's odds.
struct Weights {
    tests: [f32; SIGNALS],
    source: [f32; SIGNALS],
}

/// `python -m eval.train.related` writes them.
const WEIGHTS: Weights = include!("related.weights");
const MOST_LIKELY: usize = 5;
/// After this many tests, those that the change may break go before likelier ones.
const LEADING_TESTS: usize = 3;

pub(crate) struct RelatedFile {
    pub file: FileId,
    pub reason: String,
    score: f32,
    /// It is listed however it ranks, as it has a test that surely reaches the change.
    is_kept: bool,
}

/// Each list has its likeliest first.
pub(crate) struct Related {
    pub tests: Vec<RelatedFile>,
    pub source: Vec<RelatedFile>,
}

pub(crate) fn rank(measured: Vec<MeasuredFile>, reached: &BTreeMap<FileId, Reached>) -> Related {
    let (mut tests, mut source) = (Vec::new(), Vec::new());
    for MeasuredFile { file, is_test, reason, signals } in measured {
        let weights = if is_test { WEIGHTS.tests } else { WEIGHTS.source };
        let score = signals.iter().zip(weights).map(|(value, weight)| value * weight).sum();
        let sure = reached
            .get(&file)
            .filter(|reached| reached.way.as_ref().is_some_and(|way| !way.is_doubtful));
        if is_test {
            tests.push(RelatedFile {
                file,
                reason,
                score,
                is_kept: sure.is_some_and(|reached| !reached.is_helper),
            });
            continue;
        }
        source.push(RelatedFile { file, reason, score, is_kept: false });
        if sure.is_some_and(|reached| !reached.tests.is_empty()) {
            let reason = "has inline tests that reach it".into();
            tests.push(RelatedFile { file, reason, score: f32::MIN, is_kept: true });
        }
    }
    let mut tests = likeliest(tests);
    if let Some(rest) = tests.get_mut(LEADING_TESTS..) {
        rest.sort_by_key(|test| !reached.get(&test.file).is_some_and(|reached| reached.may_break));
    }
    Related { tests, source: likeliest(source) }
}

fn likeliest(mut files: Vec<RelatedFile>) -> Vec<RelatedFile> {
    files.sort_by(|a, b| b.score.total_cmp(&a.score));
    let unlikely = files.split_off(files.len().min(MOST_LIKELY));
    files.extend(unlikely.into_iter().filter(|file| file.is_kept));
    files
}
