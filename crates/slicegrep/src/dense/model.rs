//! A Model2Vec model, and how code is put to it.

use std::fs;
use std::path::Path;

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

impl Model {
    /// The error is the cause, in words.
    pub fn load(folder: &Path) -> Result<Model, String> {
        let read =
            |file: &str| fs::read(folder.join(file)).map_err(|error| format!("{file}: {error}"));
        let [config, tokenizer, weights] = MODEL_FILES.map(read);
        let (config, tokenizer, weights) = (config?, tokenizer?, weights?);
        let key = || {
            [&config, &tokenizer, &weights]
                .iter()
                .fold(0, |key, bytes| xxh3_64_with_seed(bytes, key))
        };
        let (encoder, (key, is_covered)) = rayon::join(
            || StaticModel::from_bytes(&tokenizer, &weights, &config, None),
            || (key(), shape::covers_vocabulary(&tokenizer, &weights)),
        );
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
