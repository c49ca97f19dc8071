//! Each file's chance of holding what was asked about.
//!
//! The trees learn mostly from commits, which touch tests and whichever file holds the words. One
//! who asks how something works wants the file that is named for it.

use super::measure::RankInput;
use super::signals::Row;

/// On the logarithm of a file's odds, for: the logarithm of its units' chances, being a test, its
/// name, and the best name that it defines. `python -m eval.train --file-prior` writes them.
const WEIGHTS: [f32; 4] = include!("file_prior.weights");

/// By document. `units` are rows with their chances.
pub(super) fn chances(input: &RankInput, units: &[(&Row, f32)]) -> Vec<f32> {
    let intent = input.question.intent;
    // For each file: its units' chances, the best of their names, and one of them.
    let mut files: Vec<(f32, f32, Option<&Row>)> = vec![(0.0, 0.0, None); input.documents.len()];
    for &(row, chance) in units {
        let (sum, name, _) = files[row.document];
        files[row.document] = (sum + chance, name.max(row.signals.name_coverage), Some(row));
    }
    let odds = |&(sum, name, row): &(f32, f32, Option<&Row>)| match row.map(|row| &row.signals) {
        Some(it) if intent.explores() => {
            let is_test = if intent.asks_for_tests { 0.0 } else { it.file_is_test };
            let features =
                [sum.ln(), is_test, it.name_file_coverage.sqrt() * it.name_file_share, name];
            features.iter().zip(WEIGHTS).map(|(value, weight)| value * weight).sum::<f32>().exp()
        }
        _ => sum,
    };
    let all = files.iter().map(odds).sum::<f32>().max(f32::MIN_POSITIVE);
    files.iter().map(|file| odds(file) / all).collect()
}
