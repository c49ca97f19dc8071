//! A Model2Vec model, and how code is put to it.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use model2vec_rs::model::StaticModel;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{MODEL_FILES, shape};
use crate::text::{Part, for_each_part, for_each_word};

/// A model reads only the start of a text, so no more is prepared.
const LONGEST_TEXT: usize = 3000;

pub(crate) struct Model {
    encoder: StaticModel,
    /// A hash of its files.
    pub(super) key: u64,
    pub(super) width: usize,
}

/// The bytes of a file that another thread may still be reading; none if it fails to.
struct Awaited<'a, F>(&'a LazyLock<Result<Vec<u8>, String>, F>);

impl<F: FnOnce() -> Result<Vec<u8>, String>> AsRef<[u8]> for Awaited<'_, F> {
    fn as_ref(&self) -> &[u8] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl Model {
    /// The error is the cause, in words.
    pub fn load(folder: &Path) -> Result<Model, String> {
        let read =
            |file: &str| fs::read(folder.join(file)).map_err(|error| format!("{file}: {error}"));
        let [config, tokenizer, weights] = MODEL_FILES;
        let (config, tokenizer) = (read(config)?, read(tokenizer)?);
        // The encoder builds its tokenizer before it asks for the weights, and each takes as long.
        let weights = LazyLock::new(|| read(weights));
        let check = || {
            let weights = weights.as_ref().map_err(String::clone)?;
            let hash = |key, bytes: &Vec<u8>| xxh3_64_with_seed(bytes, key);
            let key = [&config, &tokenizer, weights].into_iter().fold(0, hash);
            Ok::<_, String>((key, shape::covers_vocabulary(&tokenizer, weights)))
        };
        let (encoder, checked) = rayon::join(
            || StaticModel::from_bytes(&tokenizer, Awaited(&weights), &config, None),
            check,
        );
        let (key, is_covered) = checked?;
        let encoder = encoder.map_err(|error| format!("{error:#}"))?;
        match encoder.encode_single("").len() {
            _ if !is_covered => Err("its tokenizer has tokens for which it has no vector".into()),
            0 => Err("its vectors are empty".into()),
            width => Ok(Model { encoder, key, width }),
        }
    }

    /// The vector that Model2Vec gives `text`.
    pub fn encode(&self, text: &str) -> Vec<f32> {
        self.encoder.encode_single(text)
    }

    /// The vector of the words in `texts`, with identifiers split as a reader would.
    pub fn embed<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Vec<f32> {
        let mut words = String::new();
        for text in texts {
            for_each_word(&text[..text.floor_char_boundary(LONGEST_TEXT)], |_, word| {
                for_each_part(word, |part, kind| {
                    if kind == Part::Subword {
                        words.extend([part, " "]);
                    }
                });
            });
        }
        words.make_ascii_lowercase();
        let mut vector = self.encode(&words);
        vector.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
        vector
    }
}
