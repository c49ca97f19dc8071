//! A document's units as vectors of bytes, kept by the hash of its text and of the model.

use xxhash_rust::xxh3::Xxh3;

use super::{Embeddings, Model};
use crate::cache::Store;
use crate::document::Document;
use crate::rank::Unit;

impl Embeddings {
    /// The cosine between `question` and each of `units`.
    pub fn nearness(
        &self,
        model: &Model,
        question: &[f32],
        document: &Document,
        units: &[Unit],
        store: Option<&Store>,
    ) -> Vec<f32> {
        let name = |unit: &Unit| {
            unit.definition.map_or("", |at| &document.outline.definitions[at].qualified)
        };
        let texts = |unit| [name(unit), document.lines(unit.span)];
        let mut hash = Xxh3::with_seed(model.key);
        for text in units.iter().flat_map(texts) {
            hash.update(text.as_bytes());
            hash.update(&[0xFF]);
        }
        let key = hash.digest128();
        let vectors = self.vectors.get_or(key, || {
            let name = format!("vectors-{key:032x}");
            let vectors = store.and_then(|store| store.get(&name)).unwrap_or_else(|| {
                let vectors: Vec<u8> =
                    units.iter().flat_map(|unit| quantise(model.embed(texts(unit)))).collect();
                store.inspect(|store| store.put(&name, &vectors));
                vectors
            });
            let bytes = vectors.len() + 100;
            (vectors, bytes)
        });
        let question: Vec<u8> = quantise(question.to_vec()).collect();
        let own = dot(&question, &question);
        vectors
            .chunks(model.width)
            .map(|unit| dot(&question, unit) / (own * dot(unit, unit)).sqrt().max(1.0))
            .collect()
    }
}

/// Signed bytes, scaled so that the largest is 127. A cosine does not depend on the scale.
fn quantise(vector: Vec<f32>) -> impl Iterator<Item = u8> {
    let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, value| value.abs().max(largest));
    vector.into_iter().map(move |value| (value / largest * 127.0).round() as i8 as u8)
}

fn dot(a: &[u8], b: &[u8]) -> f32 {
    let product = |(&a, &b): (&u8, &u8)| i32::from(i16::from(a as i8) * i16::from(b as i8));
    a.iter().zip(b).map(product).fold(0, i32::wrapping_add) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_keep_a_cosine_to_a_hundredth() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..50 {
            let a: Vec<f32> = (0..256).map(|_| rng.f32() - 0.5).collect();
            let b: Vec<f32> = a.iter().map(|value| 9.0 * (value + rng.f32() - 0.5)).collect();
            let exact = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
            let wanted = exact(&a, &b) / (exact(&a, &a) * exact(&b, &b)).sqrt();
            let [a, b] = [a, b].map(|vector| quantise(vector).collect::<Vec<u8>>());
            assert!((dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt() - wanted).abs() < 0.01);
        }
    }
}
