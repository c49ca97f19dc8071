//! Estimates o200k token counts, because an exact tokenizer takes too long to start.
//!
//! A small linear model gives each char the chance that a token starts there, judged by the chars
//! around it. `examples/fit_tokens` writes both tables.

mod features;
mod symbols;
#[cfg(test)]
mod tests;

use features::{ONE, WEIGHT_COUNT};
use symbols::CharTokens;

/// Costs are in units of `1 / SCALE` token.
pub(crate) const SCALE: u32 = 256;

/// The cost of each chance from 0 to `ONE`. Doubtful ones are charged extra, because unfamiliar
/// names repeat throughout a file and so their errors do not cancel out.
static CHANCE_COSTS: [u32; ONE as usize + 1] = {
    let mut costs = [0; ONE as usize + 1];
    let mut index = 0;
    while index < costs.len() {
        let chance = index as f32 / ONE as f32;
        costs[index] = ((chance + 0.25 * chance * (1.0 - chance)) * SCALE as f32) as u32;
        index += 1;
    }
    costs
};

/// Long blank stretches cost too little per char for the weights to express.
const MIN_BYTE_COST: u64 = SCALE as u64 / 16;

static WEIGHTS: &[u8; WEIGHT_COUNT] = include_bytes!("weights.bin");
static CHAR_TOKENS: CharTokens = CharTokens(include_bytes!("char_tokens.bin"));

/// The estimated cost of `line` and of the line feed after it. A text costs the sum of its lines.
pub(crate) fn line_cost(line: &str) -> u32 {
    let mut cost = 0;
    features::for_each_char(line, CHAR_TOKENS, |slots, extra_tokens| {
        let chance: i32 = slots.iter().map(|&slot| i32::from(WEIGHTS[slot].cast_signed())).sum();
        cost += u64::from(CHANCE_COSTS[chance.clamp(0, ONE) as usize] + extra_tokens * SCALE);
    });
    let floor = (line.len() as u64 + 1) * MIN_BYTE_COST;
    u32::try_from(cost.max(floor)).unwrap_or(u32::MAX)
}
