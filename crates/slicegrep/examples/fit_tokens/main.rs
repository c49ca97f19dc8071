//! Fits the token estimator to o200k and rewrites the tables in `src/tokens`.
//!
//! ```sh
//! cargo run --release --example fit_tokens -- CHECKOUTS/*
//! ```
//!
//! The committed tables come from checkouts of click, cobra, flask, gson, libuv, requests, rich,
//! ripgrep, serde, sympy, werkzeug and zod. The same files always give the same tables.

mod corpus;
#[path = "../../src/tokens/features.rs"]
mod features;
#[path = "../../src/tokens/symbols.rs"]
mod symbols;
mod synthetic;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use bpe_openai::o200k_base;
use fastrand::Rng;
use features::{ONE, WEIGHT_COUNT};
use symbols::{CharTokens, LISTED_CHARS};

/// Slices to learn from. More gain little.
const STEPS: usize = 90_000;
const LEARNING_RATE: f32 = 0.02;

fn main() -> io::Result<()> {
    let folders: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let corpus = corpus::Corpus::read(&folders)?;
    let char_tokens = list_char_tokens();
    let mut rng = Rng::with_seed(1);
    let mut weights = vec![0.0; WEIGHT_COUNT];
    for step in 0..STEPS {
        let text = synthetic::vary(corpus.slice(&mut rng), &mut rng);
        let rate = LEARNING_RATE * (1.0 - step as f32 / STEPS as f32).powi(2);
        learn(&mut weights, &text, CharTokens(&char_tokens), rate);
    }

    let weights: Vec<u8> = weights
        .iter()
        .map(|weight| ((weight * ONE as f32).round() as i8).cast_unsigned())
        .collect();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tokens");
    fs::write(folder.join("weights.bin"), weights)?;
    fs::write(folder.join("char_tokens.bin"), char_tokens)
}

fn list_char_tokens() -> [u8; LISTED_CHARS / 4] {
    let mut table = [0; LISTED_CHARS / 4];
    for c in ('\0'..).take_while(|&c| (c as usize) < LISTED_CHARS) {
        let extra = o200k_base().bpe.count(c.to_string().as_bytes()) as u8 - 1;
        table[c as usize / 4] |= extra << (c as usize % 4 * 2);
    }
    table
}

/// Takes one step of gradient descent for each char of `text`, which ends in a line feed.
fn learn(weights: &mut [f32], text: &str, char_tokens: CharTokens, rate: f32) {
    let mut targets = targets(text).into_iter();
    for line in text.split_terminator('\n') {
        features::for_each_char(line, char_tokens, |slots, extra_tokens| {
            let target = targets.next().expect("a target for each char") - extra_tokens as f32;
            let chance: f32 = slots.iter().map(|&slot| weights[slot]).sum();
            let change = rate * (target.clamp(0.0, 1.0) - chance.clamp(0.0, 1.0));
            for slot in slots {
                weights[slot] += change;
            }
        });
    }
}

/// The tokens to charge for each char of `text`: those that start in it, or the margin.
fn targets(text: &str) -> Vec<f32> {
    let mut starts = vec![0.0; text.len()];
    let mut offset = 0;
    for token in o200k_base().encode(text) {
        starts[offset] = 1.0;
        offset += o200k_base().bpe.token_len(token);
    }
    let target = |(offset, c): (usize, char)| {
        let tokens: f32 = starts[offset..offset + c.len_utf8()].iter().sum();
        tokens.max(margin(c, &text[..offset]))
    };
    text.char_indices().map(target).collect()
}

/// What `c` is charged when it starts no token, where other texts split more than the corpus does.
fn margin(c: char, before: &str) -> f32 {
    match c {
        // Constants are full of each project's own abbreviations.
        'A'..='Z' if before.ends_with(|c: char| c.is_ascii_uppercase()) => 0.06,
        _ if c.is_ascii() || !c.is_alphabetic() => 0.0,
        // Traditional Chinese merges far less than simplified, and the symbols are the same.
        '\u{4e00}'..='\u{9fff}' => 0.4,
        // The corpus has little text in other scripts, and on few subjects.
        '\u{3040}'.. => 0.2,
        _ => 0.08,
    }
}
