//! Signals from embeddings.

use super::signals::MeasuredUnit;

/// Short texts are near to anything by chance, so a unit's cosine counts in full only from this size.
const TELLING_BYTES: f32 = 200.0;
/// What a standard deviation of nearness adds to the logarithm of a unit's odds, if none of the
/// question's words occurs anywhere.
const WORDLESS_BOOST: f32 = 3.0;
/// The share of the odds that the nearest unit keeps, though it has none of the words.
const LEAST_SHARE: f32 = 0.08;

/// Takes each row's `dense_unit` as a cosine.
pub(super) fn describe(rows: &mut [MeasuredUnit]) {
    let count = rows.len().max(1) as f32;
    let mean = rows.iter().map(|row| row.signals.dense_unit).sum::<f32>() / count;
    let spread = (rows.iter().map(|row| (row.signals.dense_unit - mean).powi(2)).sum::<f32>()
        / count)
        .sqrt();
    for signals in rows.iter_mut().map(|row| &mut row.signals) {
        signals.dense_unit = (signals.dense_unit - mean) / spread.max(1e-6)
            * (signals.place_bytes / TELLING_BYTES).min(1.0).sqrt();
    }
    let mut order: Vec<(f32, usize)> =
        rows.iter().map(|row| row.signals.dense_unit).zip(0..).collect();
    order.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    for (rank, (_, at)) in order.into_iter().enumerate() {
        rows[at].signals.dense_rank = 1.0 / (1.0 + (rank as f32 + 1.0).ln());
    }
}

/// The trees are trained without embeddings, which add nothing while a query's words are in its code.
/// Meaning must still stand in for words that are missing. This and the next function see to that.
pub(super) fn boost(row: &MeasuredUnit) -> f32 {
    WORDLESS_BOOST * row.signals.query_missing.powi(2) * row.signals.dense_unit
}

pub(super) fn keep_nearest_in_reach(scored: &mut [(&MeasuredUnit, f32)]) {
    let best = scored.iter().map(|&(_, score)| score).fold(f32::MIN, f32::max);
    let odds: f32 = scored.iter().map(|(_, score)| (score - best).exp()).sum();
    for (row, score) in scored {
        let signals = &row.signals;
        if signals.dense_rank == 1.0
            && signals.text_hit_lines == 0.0
            && signals.file_is_source > 0.0
            && signals.query_is_list == 0.0
        {
            *score = score.max(best + (LEAST_SHARE * odds).ln());
        }
    }
}
