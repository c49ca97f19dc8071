//! What decides the chain for a question. `scripts/flows.py --fit` writes the numbers.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Weights {
    /// The length at which a word must be in a function twice to count half.
    pub usual_lines: f32,
    /// What a word counts for in each place, where one in the name counts 1.
    pub in_body: f32,
    pub in_owner: f32,
    pub in_path: f32,
    pub in_doc: f32,
    /// Of the ranker's chance, in a function's worth.
    pub ranker: f32,
    /// The share of its promise that a function passes to its neighbours in the search.
    pub passed_on: f32,
    /// What a plain call costs a chain.
    pub hop: f32,
    /// What it costs more, by the logarithm of the number of callers.
    pub popularity: f32,
    /// Of each function's worth, beside the words that the chain covers.
    pub each: f32,
    /// A chain that scores this much less is less likely by a factor of e.
    pub spread: f32,
    /// What a further chain through an edge adds to its chance.
    pub support: f32,
    /// What a further flow's heading costs, in lines.
    pub heading: f32,
    /// What a function adds to a chain, by the logarithm of its lines.
    pub size: f32,
    /// What a hop into another file adds.
    pub crossing: f32,
    /// Of the share of a function's name that the question has, in its worth.
    pub named: f32,
}

pub(super) static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    let tried =
        cfg!(feature = "training").then(|| std::env::var("SLICEGREP_FLOW_WEIGHTS").ok()).flatten();
    toml::from_str(tried.as_deref().unwrap_or(include_str!("weights.toml")))
        .expect("a number for each weight")
});
