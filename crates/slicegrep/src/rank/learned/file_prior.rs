//! Each file's chance of holding what was asked about.
//!
//! The trees learn mostly from commits, which touch tests and whichever file holds the words. One
//! who asks how something works wants the file that is named for it, and a bug report points at
//! source by its frames, paths and messages.

use super::input::RankInput;
use super::signals::MeasuredUnit;

const FEATURES: usize = 9;
/// On the logarithm of a file's odds, for a question and for a report. `python -m eval.train` writes them.
const WEIGHTS: [[f32; FEATURES]; 2] = include!("file_prior.weights");

/// By document. `units` are rows with their chances.
pub(super) fn chances(input: &RankInput, units: &[(&MeasuredUnit, f32)]) -> Vec<f32> {
    let intent = input.question.intent;
    // The sum of a file's units' chances, and then the most that one of them has of each other feature.
    let mut files = vec![[0.0_f32; FEATURES]; input.documents.len()];
    for &(MeasuredUnit { document, signals, .. }, chance) in units {
        let is_test = if intent.asks_for_tests { 0.0 } else { signals.file_is_test };
        let is_source = if intent.asks_for_tests { 0.0 } else { signals.file_is_source };
        let named = signals.name_file_coverage.sqrt() * signals.name_file_share;
        let own = [
            chance, is_test, is_source, named, signals.name_coverage, signals.pointed_frame,
            signals.pointed_path, signals.pointed_error,
        ];
        files[*document][0] += chance;
        files[*document][1..].iter_mut().zip(own).for_each(|(most, value)| *most = most.max(value));
    }
    let odds = |&(mut features): &[f32; FEATURES]| {
        if features[1] == 0.0 || !(intent.explores() || intent.is_report) {
            return features[0];
        }
        (features[0], features[1]) = (features[0].ln(), features[1].ln());
        let weights = WEIGHTS[usize::from(intent.is_report)];
        features.iter().zip(weights).map(|(value, weight)| value * weight).sum::<f32>().exp()
    };
    let all = files.iter().map(odds).sum::<f32>().max(f32::MIN_POSITIVE);
    files.iter().map(|file| odds(file) / all).collect()
}
