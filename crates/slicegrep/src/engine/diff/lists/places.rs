//! Finds where a file has the neighbours of an entry, written alike.

use std::collections::BTreeMap;

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};

use super::entries::Entry;
use super::words::{LONGEST_LINE, indent, is_edge, is_in_sentence, lead};
use crate::span::Span;
use crate::text::{lines, word_around};

/// The items of one list are at most this many lines apart.
const WIDEST_GAP: usize = 40;

/// The keys that are sought, with their subwords joined in each usual way.
pub(super) struct Keys {
    numbers: HashMap<String, usize>,
    finder: AhoCorasick,
    /// For each of the finder's patterns.
    keys: Vec<usize>,
}

/// A key, within a word of a line.
pub(super) struct Hit<'a> {
    key: usize,
    line: usize,
    /// What stands before it in its item, and behind it in its word. The items of a list have these in common.
    shape: [&'a str; 2],
    indent: usize,
}

/// Where some neighbours of an entry stand as a list.
pub(super) struct Place<'a> {
    hits: Vec<&'a Hit<'a>>,
    pub span: Span,
}

impl Keys {
    pub fn of(entries: &[Entry]) -> Option<Keys> {
        let (mut numbers, mut spellings) = (HashMap::default(), BTreeMap::new());
        for key in entries.iter().flat_map(|entry| entry.neighbours.iter().chain([&entry.key])) {
            let next = numbers.len();
            let number = *numbers.entry(key.concat()).or_insert(next);
            spellings.extend(["", "_", "-"].map(|joint| (key.join(joint), number)));
        }
        let finder =
            AhoCorasick::builder().ascii_case_insensitive(true).build(spellings.keys()).ok()?;
        Some(Keys { numbers, finder, keys: spellings.into_values().collect() })
    }

    pub fn number(&self, key: &[String]) -> usize {
        self.numbers[&key.concat()]
    }

    /// In line order.
    pub fn hits<'a>(&self, text: &'a str) -> Vec<Hit<'a>> {
        let mut hits = Vec::new();
        for (number, (_, line)) in
            lines(text).enumerate().filter(|(_, (_, line))| line.len() <= LONGEST_LINE)
        {
            let found = self.finder.find_overlapping_iter(line);
            for found in found.filter(|found| {
                is_edge(line, found.start())
                    && is_edge(line, found.end())
                    && !is_in_sentence(line, word_around(line, found.range()))
            }) {
                let rest = &line[found.end()..word_around(line, found.range()).end];
                let shape = [lead(line, found.start()), rest];
                hits.push(Hit {
                    key: self.keys[found.pattern()],
                    line: number,
                    shape,
                    indent: indent(line),
                });
            }
        }
        hits
    }
}

/// The runs of `hits` that have one shape, stand in one block, and are among the `neighbours`.
pub(super) fn places<'a>(
    hits: &'a [Hit<'a>],
    neighbours: &[usize],
    lines: &[&str],
) -> Vec<Place<'a>> {
    let mut own: Vec<&Hit> = hits.iter().filter(|hit| neighbours.contains(&hit.key)).collect();
    own.sort_by_key(|hit| (hit.shape, hit.indent));
    let continues = |a: &&Hit, b: &&Hit| {
        (a.shape, a.indent) == (b.shape, b.indent)
            && b.line - a.line <= WIDEST_GAP
            && (a.line..b.line).all(|at| a.is_beside(lines[at]))
    };
    own.chunk_by(continues).flat_map(tightest).collect()
}

impl Hit<'_> {
    /// Whether its list may go on past `line`. Behind a key, such as `name:`, each entry may be a block of its own.
    fn is_beside(&self, line: &str) -> bool {
        let has_key =
            self.shape[0].contains([':', '=']) && self.shape[0].contains(char::is_alphabetic);
        line.trim().is_empty()
            || indent(line) >= if has_key { self.indent.min(1) } else { self.indent }
    }
}

/// The shortest stretch of `run` that has all of its keys.
fn tightest<'a>(run: &[&'a Hit<'a>]) -> Option<Place<'a>> {
    let all = run.iter().map(|hit| hit.key).collect::<HashSet<_>>().len();
    let mut last_seen: HashMap<usize, usize> = HashMap::default();
    let stretches = run.iter().enumerate().filter(|_| all > 1).filter_map(|(end, hit)| {
        last_seen.insert(hit.key, end);
        Some(&run[*last_seen.values().min().filter(|_| last_seen.len() == all)?..=end])
    });
    let hits = stretches.min_by_key(|hits| hits[hits.len() - 1].line - hits[0].line)?;
    Some(Place {
        span: Span::new(hits[0].line, hits[hits.len() - 1].line + 1),
        hits: hits.to_vec(),
    })
}

impl Place<'_> {
    pub fn line_of(&self, key: usize) -> Option<usize> {
        self.hits.iter().find(|hit| hit.key == key).map(|hit| hit.line)
    }

    /// Whether one of `hits` has `key` as an item of this list, anywhere in its block.
    pub fn block_has(&self, key: usize, hits: &[Hit], lines: &[&str]) -> bool {
        let reach = if self.span.len() == 1 { 1 } else { usize::MAX };
        let is_inside = |line: &&&str| self.hits[0].is_beside(line);
        let above = lines[..self.span.start].iter().rev().take(reach).take_while(is_inside).count();
        let below = lines[self.span.end..].iter().take(reach).take_while(is_inside).count();
        let block = self.span.widen(above, below);
        hits.iter().any(|hit| {
            hit.key == key && hit.shape == self.hits[0].shape && block.contains(hit.line)
        })
    }

    /// Whether its items are more than bare words.
    pub fn has_lead(&self) -> bool {
        self.hits[0].shape != ["", ""]
    }
}
