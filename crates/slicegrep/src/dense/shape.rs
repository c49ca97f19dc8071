//! Checks that a model has a vector for every token. model2vec-rs finds out by panicking.

use std::fmt;

use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// False too if either file cannot be read.
pub(super) fn covers_vocabulary(tokenizer: &[u8], weights: &[u8]) -> bool {
    tokens(tokenizer).zip(vectors(weights)).is_some_and(|(tokens, vectors)| tokens <= vectors)
}

/// One more than the highest token.
fn tokens(tokenizer: &[u8]) -> Option<u64> {
    let tokenizer: Tokenizer = serde_json::from_slice(tokenizer).ok()?;
    let added = tokenizer.added_tokens.iter().map(|token| token.id.saturating_add(1));
    Some(added.fold(tokenizer.model.vocab, u64::max))
}

#[derive(Deserialize)]
struct Tokenizer {
    model: Vocabulary,
    #[serde(default)]
    added_tokens: Vec<Added>,
}

#[derive(Deserialize)]
struct Vocabulary {
    #[serde(deserialize_with = "count")]
    vocab: u64,
}

#[derive(Deserialize)]
struct Added {
    id: u64,
}

/// Counts a list of pieces, or a map from pieces to numbers. Keeping them would double a load's work.
fn count<'de, D: Deserializer<'de>>(pieces: D) -> Result<u64, D::Error> {
    struct Counter;
    impl<'de> Visitor<'de> for Counter {
        type Value = u64;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("a vocabulary")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut pieces: A) -> Result<u64, A::Error> {
            let mut count = 0;
            while pieces.next_element::<IgnoredAny>()?.is_some() {
                count += 1;
            }
            Ok(count)
        }

        fn visit_map<A: MapAccess<'de>>(self, mut pieces: A) -> Result<u64, A::Error> {
            let mut count = 0;
            while let Some((IgnoredAny, number)) = pieces.next_entry::<_, u64>()? {
                count = number.saturating_add(1).max(count);
            }
            Ok(count)
        }
    }
    pieces.deserialize_any(Counter)
}

/// How many tokens have a vector: a row each, or a place in a mapping to rows that exist.
fn vectors(weights: &[u8]) -> Option<u64> {
    let (length, rest) = weights.split_first_chunk()?;
    let (header, data) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    let header: Value = serde_json::from_slice(header).ok()?;
    let rows = ["embeddings", "0", "embedding.weight"]
        .iter()
        .find_map(|name| header[name]["shape"][0].as_u64())?;
    let Some(mapping) = header.get("mapping") else { return Some(rows) };
    let [start, end] =
        [0, 1].map(|at| mapping["data_offsets"][at].as_u64().map(|offset| offset as usize));
    let mut places = data.get(start?..end?)?.chunks(if mapping["dtype"] == "I64" { 8 } else { 4 });
    let count = places.len() as u64;
    places
        .all(|place| place.iter().rfold(0, |row, &byte| row << 8 | u64::from(byte)) < rows)
        .then_some(count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_of_vocabulary_are_counted_with_their_added_tokens() {
        assert_eq!(tokens(br#"{"model": {"vocab": {"a": 7, "b": 0}}}"#), Some(8));
        assert_eq!(tokens(br#"{"model": {"vocab": [["a", 0.5], ["b", 1]]}}"#), Some(2));
        assert_eq!(tokens(br#"{"added_tokens": [{"id": 4}], "model": {"vocab": []}}"#), Some(5));
        assert_eq!(tokens(br#"{"model": {}}"#), None);
    }
}
