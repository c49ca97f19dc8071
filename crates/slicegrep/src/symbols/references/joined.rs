//! The macros and strings that may give a symbol's name to the code, whole or joined from parts.

use std::collections::BTreeSet;

use super::{Form, Occurrence, References, Subject};
use crate::symbols::{File, Symbol, Verdict, is_name_part};
use crate::syntax::facts::{ByteRange, UseKind};
use crate::text::{for_each_subword, is_among};

const QUOTES: [char; 3] = ['"', '\'', '`'];
/// How a value is put into a string.
const PLACEHOLDERS: [&str; 5] = ["{", "#{", "$", "%s", "\\("];

impl References<'_> {
    pub fn joined_names(&self, subject: &Subject) -> Vec<Occurrence> {
        let Some(&first) = subject.symbols.first() else { return Vec::new() };
        let home = self.resolver.file(first.file);
        if let Some(operator) = home.rules.joins_names {
            return self.joined_by_macros(&subject.name, operator, home.family);
        }
        let mut found = self.joined_to_owner(first, home.family);
        if !self.resolver.declaration(first).kind.is_callable() {
            if let Some(separator) =
                home.rules.joins_fields.filter(|_| self.resolver.is_member(first))
            {
                let is_joined = |line: &str| is_part_of_lookup(line, &subject.name, separator);
                found.extend(self.lines_with(&subject.name, home.family, is_joined));
            }
            return found;
        }
        for Parts { start, end } in splits(&subject.name) {
            let is_long = |part: &str| part.trim_matches('_').len() > 1;
            if is_long(start) {
                found.extend(self.lines_with(start, home.family, |line| starts_name(line, start)));
            }
            if is_long(end) {
                found.extend(self.lines_with(end, home.family, |line| ends_name(line, end)));
            }
        }
        found
    }

    /// The strings that have the type of `member` and then a value for the member, as in `constant("Level::" . $name)`.
    fn joined_to_owner(&self, member: Symbol, family: &'static str) -> Vec<Occurrence> {
        let Some(owner) =
            self.resolver.owner_of(member).filter(|_| self.resolver.declaration(member).is_static)
        else {
            return Vec::new();
        };
        let lines = |word: &str| {
            let start = format!("{word}::");
            let is_joined = |line: &str| {
                line.match_indices(&start).any(|(at, _)| {
                    let before = &line[..at];
                    let is_quoted = before.matches(QUOTES).count() % 2 == 1;
                    is_quoted
                        && !before.ends_with(is_name_part)
                        && is_value_added(&line[at + start.len()..])
                })
            };
            self.lines_with(word, family, is_joined)
        };
        let mut found: Vec<Occurrence> = ["self", "static"].into_iter().flat_map(lines).collect();
        found.retain(|line| line.file == member.file);
        found.extend(lines(self.resolver.name(owner)));
        found
    }

    /// The lines of the macros that may join `name` with `operator`, and those that give a macro the missing part.
    fn joined_by_macros(
        &self,
        name: &str,
        operator: &str,
        family: &'static str,
    ) -> Vec<Occurrence> {
        let mut parts = BTreeSet::new();
        // What a macro is given must be written somewhere.
        let is_written = |word: &&str| !self.source.having(word, false, Some(family)).is_empty();
        // This reads every file of the language, as the index cannot find an operator.
        let mut found = self.lines_with(operator, family, |line| {
            let chains = chains(line, operator);
            let missing: Vec<&str> = chains
                .iter()
                .filter_map(|chain| argument(chain, name))
                .filter(is_written)
                .collect();
            parts.extend(&missing);
            !missing.is_empty()
        });
        for part in parts {
            found.extend(self.lines_with(part, family, |line| gives_to_macro(line, part)));
        }
        found
    }

    /// A string that is a member's name and nothing more may be a key, or be given to reflection.
    pub fn count_strings_as_uses(&self, subject: &Subject, occurrences: &mut [Occurrence]) {
        let Some(&first) = subject.symbols.first().filter(|&&own| self.resolver.is_member(own))
        else {
            return;
        };
        let family = self.resolver.file(first.file).family;
        for mention in occurrences.iter_mut().filter(|found| found.kind == UseKind::Text) {
            let is_related = is_among(family, self.source.families(mention.file));
            let read = is_related.then(|| self.source.file(mention.file)).flatten();
            // Ruby has strings without quotes, but a word of markup or of a style is none.
            let is_string = |read: &&File| {
                read.rules.runs_class_bodies
                    || read.text[..mention.range.start as usize].ends_with(QUOTES)
            };
            let text =
                read.filter(is_string).and_then(|read| read.facts.text_around(mention.range.start));
            if text == Some(mention.range) {
                mention.kind = UseKind::Read;
            }
        }
    }

    /// The lines that are `wanted`, in the files that have `word`, as possible uses.
    fn lines_with(
        &self,
        word: &str,
        family: &'static str,
        mut wanted: impl FnMut(&str) -> bool,
    ) -> Vec<Occurrence> {
        let mut found = Vec::new();
        for &file in self.source.having(word, false, Some(family)).iter() {
            let lines = crate::text::lines(self.source.text(file).unwrap_or("")).enumerate();
            found.extend(lines.filter(|(_, (_, text))| wanted(text)).map(
                |(line, (start, text))| Occurrence {
                    file,
                    range: ByteRange::new(start, text.len()),
                    line,
                    verdict: Verdict::Possible,
                    kind: UseKind::Read,
                    form: Form::Name,
                    target: None,
                },
            ));
        }
        found
    }
}

/// A name, cut between two subwords. Both parts have the underscore between them.
struct Parts<'a> {
    start: &'a str,
    end: &'a str,
}

fn splits(name: &str) -> Vec<Parts<'_>> {
    let (mut splits, mut end) = (Vec::new(), 0);
    for_each_subword(name, |part| {
        let at = end + name[end..].find(part).unwrap_or(0);
        if !part.is_empty() && end > 0 {
            splits.push(Parts { start: &name[..at], end: &name[end..] });
        }
        end = at + part.len();
    });
    splits
}

/// Whether `line` has a word that `separator` joins of `name` and others.
fn is_part_of_lookup(line: &str, name: &str, separator: &str) -> bool {
    let mut words = line.split(|letter| !is_name_part(letter));
    words.any(|word| {
        word != name
            && !word.starts_with(separator)
            && word.split(separator).any(|part| part == name)
    })
}

/// Whether `line` has a string of `start` and then a value, as in `f"visit_{kind}"` or `"visit_" + kind`.
fn starts_name(line: &str, start: &str) -> bool {
    line.match_indices(start)
        .any(|(at, _)| line[..at].ends_with(QUOTES) && is_value_added(&line[at + start.len()..]))
}

/// Whether a string that goes on as `rest` gets a value at once.
fn is_value_added(rest: &str) -> bool {
    // PHP adds with a dot.
    let is_added_to = |rest: &str| {
        rest.trim_start().starts_with('+') || rest.starts_with(" .") || rest.starts_with(".$")
    };
    PLACEHOLDERS.iter().any(|mark| rest.starts_with(mark))
        || rest.strip_prefix(QUOTES).is_some_and(is_added_to)
}

/// Whether `line` has a string of a value and then `end`, as in `f"{kind}_added"` or `kind + "_added"`.
fn ends_name(line: &str, end: &str) -> bool {
    line.match_indices(end).any(|(at, _)| {
        let before = &line[..at];
        let is_added_to = |before: &str| before.trim_end().ends_with(['+', '.']);
        line[at + end.len()..].starts_with(QUOTES)
            && (before.ends_with('}')
                || before.ends_with("%s")
                || before.strip_suffix(QUOTES).is_some_and(is_added_to))
    })
}

/// Whether `line` has `word` alone as an argument of something whose name is in capitals.
fn gives_to_macro(line: &str, word: &str) -> bool {
    line.match_indices('(').any(|(at, _)| {
        let called =
            line[..at].trim_end().rsplit(|letter| !is_name_part(letter)).next().unwrap_or("");
        let list = line[at + 1..].split(')').next().unwrap_or("");
        called.contains(char::is_uppercase)
            && !called.contains(char::is_lowercase)
            && list.split(',').any(|given| given.trim() == word)
    })
}

/// The runs of words that `operator` joins on `line`.
fn chains<'a>(line: &'a str, operator: &str) -> Vec<Vec<&'a str>> {
    let (mut chains, mut chain) = (Vec::new(), Vec::new());
    for piece in line.split(operator).map(str::trim) {
        let mut words = piece.split(|letter| !is_name_part(letter));
        chain.extend(words.next());
        if let Some(last) = words.next_back() {
            chains.push(std::mem::replace(&mut chain, vec![last]));
        }
    }
    chains.push(chain);
    chains.retain(|chain| chain.len() > 1);
    chains
}

/// What one word of `chain` would have to stand for, for the whole to be `name`.
fn argument<'a>(chain: &[&str], name: &'a str) -> Option<&'a str> {
    let standing_for = |at: usize| {
        name.strip_prefix(&chain[..at].concat())?.strip_suffix(&chain[at + 1..].concat())
    };
    (0..chain.len()).filter_map(standing_for).find(|word| !word.is_empty() && *word != name)
}
