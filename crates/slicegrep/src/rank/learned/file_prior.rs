//! Each file's chance of being the home of what was asked about.
//!
//! The trees learn mostly from commits, which touch tests and whichever file holds the words. One
//! who asks how something works wants the file that is named for it. The weights here were fitted
//! to labelled questions: see docs/ranking.md.

use super::measure::RankInput;
use super::signals::Row;

/// On the logarithm of the file's odds.
const UNITS: f32 = 0.5;
const TEST: f32 = -2.5;
const FILE_NAME: f32 = 3.0;
const DEFINED_NAME: f32 = 3.0;
const NEARNESS: f32 = 0.3;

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
            let as_test = if intent.asks_for_tests { 0.0 } else { TEST * it.file_is_test };
            let as_home =
                FILE_NAME * it.name_file_coverage.sqrt() * it.name_file_share + DEFINED_NAME * name;
            sum.powf(UNITS) * (as_test + as_home + NEARNESS * it.dense_file).exp()
        }
        _ => sum,
    };
    let all = files.iter().map(odds).sum::<f32>().max(f32::MIN_POSITIVE);
    files.iter().map(|file| odds(file) / all).collect()
}
