//! Finds the entries that a change adds to lists, each with its neighbours.

use std::ops::Range;

use foldhash::HashSet;

use super::words::{LONGEST_LINE, indent, is_in_sentence, is_listed, lead, parts, words};
use crate::change::{DiffLine, FileChange};
use crate::languages::Language;
use crate::span::Span;
use crate::syntax::{Definition, Kind};
use crate::text::is_among;

/// The lines each side of an entry in which its neighbours are sought, and how many of the nearest count.
const REACH: usize = 150;
const MOST_NEIGHBOURS: usize = 12;
const FEWEST_NEIGHBOURS: usize = 2;
/// An entry's name is among the first words of its line.
const FIRST_WORDS: usize = 6;

pub(super) struct Entry {
    /// A position in the change.
    pub file: usize,
    /// From 0, in the new version.
    pub line: usize,
    /// The lines of its list.
    pub span: Span,
    pub word: String,
    /// The subwords by which it differs from its neighbours, in lower case.
    pub key: Vec<String>,
    /// The same for each of those, the nearest first.
    pub neighbours: Vec<Vec<String>>,
    /// It is a statement, a function or an argument, which are seldom the entries of a list.
    pub is_doubtful: bool,
}

/// A word that stands as an entry's does, on the line at this position.
struct Neighbour<'a> {
    at: usize,
    word: &'a str,
}

pub(super) fn added_to(number: usize, file: &FileChange) -> Vec<Entry> {
    let old = file.old.as_ref().map_or("", |old| old.text.as_str());
    let old_words: HashSet<&str> = words(old).map(|word| &old[word]).collect();
    let keywords = Language::of_path(&file.path).rules.map_or("", |rules| rules.keywords);
    let mut entries = Vec::new();
    for run in file.runs() {
        let removed = file.lines[run.clone()]
            .iter()
            .filter(|line| line.new.is_none())
            .map(|&line| file.text_of(line));
        let removed: HashSet<&str> =
            removed.flat_map(|text| words(text).map(|word| &text[word])).collect();
        for at in run
            .take(REACH)
            .filter(|&at| file.lines[at].old.is_none() && is_code(file, file.lines[at]))
        {
            let text = file.text_of(file.lines[at]);
            let is_name = |word: Range<usize>| {
                let is_quoted = text[..word.start].ends_with(['"', '\'']);
                !is_in_sentence(text, word.clone())
                    && (is_quoted || !is_among(&text[word], keywords))
            };
            if words(text).all(|word| old_words.contains(&text[word])) {
                continue;
            }
            let found =
                on_own_line(file, at, &is_name).into_iter().chain(within_line(text, at, &removed));
            let new = found.filter(|(word, _)| !old_words.contains(word));
            entries.extend(
                new.filter_map(|(word, neighbours)| entry(number, file, at, word, &neighbours)),
            );
        }
    }
    entries
}

fn is_code(file: &FileChange, line: DiffLine) -> bool {
    file.new
        .as_ref()
        .zip(line.new)
        .is_some_and(|(new, line)| is_listed(&new.outline, |at| new.text.line(at), line))
        && file.text_of(line).len() <= LONGEST_LINE
}

/// The first word in which the line `at` differs from the similar lines of its block, with their words at that place.
fn on_own_line<'a>(
    file: &'a FileChange,
    at: usize,
    is_name: &dyn Fn(Range<usize>) -> bool,
) -> Option<(&'a str, Vec<Neighbour<'a>>)> {
    let text = file.text_of(file.lines[at]);
    let blocks = [1, 2].map(|levels| block(file, at, levels));
    let mark = |rest: &str| {
        rest.trim_start()
            .chars()
            .next()
            .filter(|&mark| mark != ',')
            .map(|mark| if mark.is_alphanumeric() { 'a' } else { mark })
    };
    words(text).take(FIRST_WORDS).enumerate().filter(|(_, word)| is_name(word.clone())).find_map(
        |(count, word)| {
            let neighbour = |&other: &usize| {
                let rest = file.text_of(file.lines[other]).strip_prefix(&text[..word.start])?;
                let own = words(rest).next().filter(|own| own.start == 0)?;
                (mark(&rest[own.end..]) == mark(&text[word.end..]))
                    .then_some(Neighbour { at: other, word: &rest[own] })
            };
            // The entries of a table may each be a block, in which a key gives their name.
            let blocks = &blocks[..if count == 0 { 1 } else { 2 }];
            let mut found =
                blocks.iter().map(|block| block.iter().filter_map(neighbour).collect::<Vec<_>>());
            let neighbours = found.find(|all| all.len() >= FEWEST_NEIGHBOURS)?;
            let word = &text[word];
            let is_new = neighbours.iter().all(|other| other.word != word);
            is_new.then_some((word, neighbours))
        },
    )
}

/// The older lines of code around the one `at`, as far as this many `levels` of indentation out, the nearest first.
fn block(file: &FileChange, at: usize, levels: usize) -> Vec<usize> {
    let side = |positions: &mut dyn Iterator<Item = usize>| -> Vec<usize> {
        let (mut depth, mut left) = (indent(file.text_of(file.lines[at])), levels);
        let is_inside = |&other: &usize| {
            let own = indent(file.text_of(file.lines[other]));
            left -= usize::from(own < depth);
            depth = depth.min(own);
            left > 0
        };
        let code = positions
            .take(REACH)
            .filter(|&other| file.lines[other].new.is_some() && is_code(file, file.lines[other]));
        code.take_while(is_inside).filter(|&other| !file.lines[other].is_changed()).collect()
    };
    let mut all = [side(&mut (0..at).rev()), side(&mut (at + 1..file.lines.len()))].concat();
    all.sort_by_key(|other| other.abs_diff(at));
    all
}

/// The new items of a line whose other items the `removed` lines had.
fn within_line<'a>(
    text: &'a str,
    at: usize,
    removed: &HashSet<&str>,
) -> Vec<(&'a str, Vec<Neighbour<'a>>)> {
    let is_item = |word: &Range<usize>| {
        let rest = text[word.end..].trim_start_matches(['"', '\'', '`', ' ']);
        rest.is_empty() || rest.starts_with([',', '|', ')', ']', '}', ':', ';'])
    };
    let items: Vec<_> = words(text).filter(is_item).collect();
    let with_neighbours = |new: &Range<usize>| {
        let is_alike = |other: &&Range<usize>| {
            removed.contains(&text[(*other).clone()])
                && lead(text, other.start) == lead(text, new.start)
        };
        let mut others: Vec<_> = items.iter().filter(is_alike).collect();
        others.sort_by_key(|other| other.start.abs_diff(new.start));
        (
            &text[new.clone()],
            others.into_iter().map(|other| Neighbour { at, word: &text[other.clone()] }).collect(),
        )
    };
    items
        .iter()
        .filter(|item| !removed.contains(&text[(*item).clone()]))
        .map(with_neighbours)
        .collect()
}

fn entry(
    number: usize,
    file: &FileChange,
    at: usize,
    word: &str,
    neighbours: &[Neighbour],
) -> Option<Entry> {
    let mut seen = HashSet::default();
    let is_name = |word: &str| {
        word.len() > 1
            && !word.starts_with(|first: char| first.is_ascii_digit())
            && !parts(word).is_empty()
    };
    let neighbours: Vec<&Neighbour> =
        neighbours.iter().filter(|other| is_name(other.word) && seen.insert(other.word)).collect();
    if neighbours.len() < FEWEST_NEIGHBOURS || !is_name(word) {
        return None;
    }
    let nearest = neighbours.iter().take(MOST_NEIGHBOURS).map(|other| other.word);
    let mut keys = without_affixes([word].into_iter().chain(nearest));
    let lines = neighbours.iter().filter_map(|other| file.lines[other.at].new);
    let line = file.lines[at].new?;
    let span = lines.map(Span::line).fold(Span::line(line), Span::join);
    let owner = file.new.as_ref()?.outline.owner(line);
    let function = owner.filter(|owner| owner.kind == Kind::Function);
    let is_helper = function.is_some_and(|own| own.line == line) && word.starts_with('_');
    let is_item =
        |own: &Definition| own.line != line && file.text_of(file.lines[at]).ends_with(',');
    let is_doubtful = neighbours[0].at == at || function.is_some_and(|own| !is_item(own));
    let key = keys.remove(0);
    let is_entry = !key.is_empty() && !is_helper && !owner.is_some_and(|owner| owner.test);
    is_entry.then(|| Entry {
        file: number,
        line,
        span,
        word: word.to_owned(),
        key,
        neighbours: keys,
        is_doubtful,
    })
}

/// The subwords of each of `words`, but for those that all of them start or end with.
fn without_affixes<'a>(words: impl Iterator<Item = &'a str>) -> Vec<Vec<String>> {
    let mut keys: Vec<Vec<String>> =
        words.map(|word| parts(word).into_iter().map(str::to_lowercase).collect()).collect();
    while keys.iter().all(|key| key.len() > 1 && key.first() == keys[0].first()) {
        keys.iter_mut().for_each(|key| _ = key.remove(0));
    }
    while keys.iter().all(|key| key.len() > 1 && key.last() == keys[0].last()) {
        keys.iter_mut().for_each(|key| _ = key.pop());
    }
    keys
}
