//! The two halves of BM25.

const SATURATION: f32 = 1.2;

/// How telling a term is that occurs in `holders` of `all` texts.
pub(crate) fn rarity(holders: usize, all: usize) -> f32 {
    (1.0 + (all.saturating_sub(holders) as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

/// What `count` occurrences are worth in a text `length` times the mean, for a `slope` of 0 to 1.
pub(crate) fn frequency(count: f32, length: f32, slope: f32) -> f32 {
    count * (SATURATION + 1.0) / (count + SATURATION * (1.0 - slope + slope * length))
}
