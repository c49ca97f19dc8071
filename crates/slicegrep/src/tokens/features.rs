//! Picks the weights that apply to each char of a line. Any change here needs a new fit.

use super::symbols::{self, CharTokens, EDGE, SHAPES};

const SLOT_BITS: u32 = 16;
pub(super) const WEIGHT_COUNT: usize = 1 << SLOT_BITS;

/// The sum of weights at which a token is certain to start.
pub(super) const ONE: i32 = 64;

/// Indexes of the weights to add up for one char.
pub(super) type Slots = [usize; 8];

/// How many chars after the one being judged are in view.
const AHEAD: u32 = 2;

/// The latest symbols and their shapes, newest in the lowest bits.
#[derive(Default)]
struct Window {
    symbols: u64,
    shapes: u64,
}

impl Window {
    #[inline]
    fn push(&mut self, symbol: u8) {
        self.symbols = self.symbols << 8 | u64::from(symbol);
        self.shapes = self.shapes << 4 | u64::from(SHAPES[usize::from(symbol)]);
    }

    #[inline]
    fn slots(&self) -> Slots {
        let mask = |bits: u32, before: u32, after: u32| {
            u64::MAX >> (64 - bits * (before + 1 + after)) << (bits * (AHEAD - after))
        };
        let symbols = |before, after| self.symbols & mask(8, before, after);
        let shapes = |before, after| self.shapes & mask(4, before, after);
        let slot = |key: u64, odd: u64| (key.wrapping_mul(odd) >> (64 - SLOT_BITS)) as usize;
        [
            slot(symbols(1, 0), 0x9e37_79b9_7f4a_7c15),
            slot(symbols(1, 1), 0xbf58_476d_1ce4_e5b9),
            slot(symbols(3, 0), 0x94d0_49bb_1331_11eb),
            slot(symbols(2, 1), 0xff51_afd7_ed55_8ccd),
            slot(symbols(1, 2), 0xc4ce_b9fe_1a85_ec53),
            slot(symbols(3, 2), 0xc2b2_ae3d_27d4_eb4f),
            slot(shapes(1, 1), 0xd6e8_feb8_6659_fd93),
            slot(shapes(4, 1), 0xa076_1d64_78bd_642f),
        ]
    }
}

/// Calls `visit` for each char of `line` and then for its line feed, with the char's slots and the
/// number of tokens it takes beyond the one that may start there.
#[inline]
pub(super) fn for_each_char(
    line: &str,
    char_tokens: CharTokens,
    mut visit: impl FnMut(Slots, u32),
) {
    let mut window = Window::default();
    let mut chars = line.chars();
    let mut tail = [b'\n', EDGE, EDGE].into_iter();
    loop {
        let symbol = chars.next().map(|c| symbols::symbol(c, window.symbols as u8, char_tokens));
        let Some(symbol) = symbol.or_else(|| tail.next()) else { return };
        window.push(symbol);
        let judged = (window.symbols >> (8 * AHEAD)) as u8;
        if judged != EDGE {
            visit(window.slots(), symbols::extra_tokens(judged));
        }
    }
}
