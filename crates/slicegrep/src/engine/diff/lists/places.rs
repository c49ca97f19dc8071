//! Finds where a file has the neighbours of an entry, written alike.

use foldhash::{HashMap, HashSet};

use super::entries::Entry;
use super::words::{LONGEST_LINE, lead, parts, words};
use crate::span::Span;

/// The items of one list are at most this many lines apart.
const WIDEST_GAP: usize = 40;
const LONGEST_KEY: usize = 6;

/// The keys that are sought, each joined into one word, with their numbers.
pub(super) struct Keys(HashMap<String, usize>);

/// A key, within a word of a line.
pub(super) struct Hit<'a> {
    pub key: usize,
    pub line: usize,
    /// What stands before it in its item, and behind it in its word. The items of a list have these in common.
    shape: [&'a str; 2],
    pub is_first: bool,
}

/// Where some neighbours of an entry stand as a list.
pub(super) struct Place<'a> {
    pub hits: Vec<&'a Hit<'a>>,
    pub span: Span,
}

impl Keys {
    pub fn of(entries: &[Entry]) -> Keys {
        let mut keys = HashMap::default();
        for key in entries.iter().flat_map(|entry| entry.neighbours.iter().chain([&entry.key])) {
            let next = keys.len();
            keys.entry(key.concat()).or_insert(next);
        }
        Keys(keys)
    }

    pub fn number(&self, key: &[String]) -> usize {
        self.0[&key.concat()]
    }

    /// In line order.
    pub fn hits<'a>(&self, text: &'a str) -> Vec<Hit<'a>> {
        let (mut hits, mut key) = (Vec::new(), String::new());
        for (number, line) in
            text.lines().enumerate().filter(|(_, line)| line.len() <= LONGEST_LINE)
        {
            let offset = |part: &str| part.as_ptr().addr() - line.as_ptr().addr();
            for (count, word) in words(line).enumerate() {
                let parts = parts(&line[word.clone()]);
                for (at, first) in parts.iter().enumerate() {
                    key.clear();
                    for last in parts[at..].iter().take(LONGEST_KEY) {
                        key.extend(last.chars().flat_map(char::to_lowercase));
                        if let Some(&key) = self.0.get(&key) {
                            let shape = [
                                lead(line, offset(first)),
                                &line[offset(last) + last.len()..word.end],
                            ];
                            hits.push(Hit { key, line: number, shape, is_first: count == 0 });
                        }
                    }
                }
            }
        }
        hits
    }
}

/// The runs of `hits` that have one shape, and are among the `neighbours`.
pub(super) fn places<'a>(hits: &'a [Hit<'a>], neighbours: &[usize]) -> Vec<Place<'a>> {
    let mut own: Vec<&Hit> = hits.iter().filter(|hit| neighbours.contains(&hit.key)).collect();
    own.sort_by_key(|hit| hit.shape);
    let runs = own.chunk_by(|a, b| a.shape == b.shape && b.line - a.line <= WIDEST_GAP);
    runs.flat_map(tightest).collect()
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
    pub fn has(&self, key: usize) -> bool {
        self.hits.iter().any(|hit| hit.key == key)
    }

    pub fn shape(&self) -> String {
        self.hits[0].shape.join("~")
    }
}
