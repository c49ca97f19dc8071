//! Runs tree-sitter within limits. They count work, never time, so results are repeatable.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::{Grammar, guards};

/// A file with longer lines on average is minified or generated.
const MAX_MEAN_LINE: usize = 500;
/// Unless it only lists names, as a package's front does, and is no larger than this.
const LARGEST_LIST: usize = 64 << 10;
/// The parser gets its text in pieces this small, so that reading it again shows.
const CHUNK: usize = 256;
const RECOVERY_COST: usize = 60;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// `None` if `text` is not safe or not worth parsing, or takes too much work for its size.
pub(crate) fn parse(grammar: &Grammar, text: &str) -> Option<Tree> {
    parse_within(grammar, text, RECOVERY_COST)
}

/// `None` also if `text` has an error, at which it gives up.
pub(crate) fn parse_sound(grammar: &Grammar, text: &str) -> Option<Tree> {
    parse_within(grammar, text, usize::MAX).filter(|tree| !tree.root_node().has_error())
}

fn parse_within(grammar: &Grammar, text: &str, recovery_cost: usize) -> Option<Tree> {
    let is_list = || text.len() <= LARGEST_LIST && !text.contains(['(', '[', '=']);
    if (text.len() > MAX_MEAN_LINE * (crate::text::lines(text).count() + 4) && !is_list())
        || !guards::is_shallow(text)
        || !(grammar.guard)(text)
    {
        return None;
    }
    // Kotlin's scanner looks for white space behind an annotation without minding the end.
    let text = if text.ends_with('\n') { Cow::from(text) } else { Cow::from(format!("{text}\n")) };
    // Scanners take a zero byte for the end of the text.
    let text = if text.contains('\0') { Cow::from(text.replace('\0', " ")) } else { text };
    let bytes = text.as_bytes();

    // The parser reports every 100 steps, but not from inside a scanner, and some scanners read
    // far ahead again and again: so both steps and chunks are counted.
    let mut reports_left = 1000 + bytes.len() / 20;
    let chunks_left = Cell::new(20_000 + bytes.len() / 4);
    let mut read = |at: usize, _| {
        chunks_left.set(chunks_left.get().saturating_sub(1));
        &bytes[at.min(bytes.len())..bytes.len().min(at + CHUNK)]
    };
    let mut progress = |state: &ParseState| {
        // A step of error recovery takes many times as long as another.
        reports_left =
            reports_left.saturating_sub(if state.has_error() { recovery_cost } else { 1 });
        let spent = reports_left == 0 || chunks_left.get() == 0;
        if spent { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(&(grammar.language)()).ok()?;
        let options = ParseOptions::new().progress_callback(&mut progress);
        let tree = parser.parse_with_options(&mut read, None, Some(options));
        // A parse that was stopped would otherwise be resumed on the next text.
        parser.reset();
        tree
    })
}
