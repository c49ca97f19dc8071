//! Checks that a model has a vector for every token. model2vec-rs finds out by panicking.

use serde_json::Value;

/// False too if either file cannot be read.
pub(super) fn covers_vocabulary(tokenizer: &[u8], weights: &[u8]) -> bool {
    tokens(tokenizer).zip(vectors(weights)).is_some_and(|(tokens, vectors)| tokens <= vectors)
}

/// One more than the highest token.
fn tokens(tokenizer: &[u8]) -> Option<u64> {
    let tokenizer: Value = serde_json::from_slice(tokenizer).ok()?;
    let in_vocabulary = match &tokenizer["model"]["vocab"] {
        Value::Array(pieces) => pieces.len() as u64,
        tokens => tokens.as_object()?.values().filter_map(Value::as_u64).max()?.saturating_add(1),
    };
    let added = tokenizer["added_tokens"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|token| token["id"].as_u64());
    Some(added.map(|id| id.saturating_add(1)).fold(in_vocabulary, u64::max))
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
