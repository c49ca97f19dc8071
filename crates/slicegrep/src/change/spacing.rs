//! Which whitespace says nothing.

use crate::languages::{Colon, Language};
use crate::text::is_word_char;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spacing {
    /// Only that inside quotes and between two words counts.
    Free,
    /// So does indentation.
    Indented,
    /// None counts, as for `git diff -w`.
    Ignored,
}

impl Spacing {
    /// Where a language is not known well, its indentation may matter.
    pub fn of(path: &str) -> Spacing {
        let language = Language::of_path(path);
        let is_free = language.rules.is_some() && language.colon != Colon::Body;
        if is_free { Spacing::Free } else { Spacing::Indented }
    }

    /// Equal for lines that mean the same.
    pub(super) fn key(self, line: &str) -> String {
        if self == Spacing::Ignored {
            return line.split_whitespace().collect();
        }
        let code = line.trim();
        let is_indented = self == Spacing::Indented && !code.is_empty();
        let mut key = if is_indented {
            line[..line.len() - line.trim_start().len()].to_owned()
        } else {
            String::new()
        };
        let (mut quote, mut is_escaped, mut is_apart) = (None, false, false);
        for letter in code.chars() {
            if quote.is_none() && letter.is_whitespace() {
                is_apart = true;
                continue;
            }
            // In a shell or in YAML, any space may separate.
            let needs_space = key.ends_with(is_word_char) && is_word_char(letter);
            if std::mem::take(&mut is_apart) && (needs_space || self == Spacing::Indented) {
                key.push(' ');
            }
            key.push(letter);
            quote = match quote {
                Some(open) if open == letter && !is_escaped => None,
                None if matches!(letter, '"' | '\'' | '`') => Some(letter),
                open => open,
            };
            is_escaped = letter == '\\' && !is_escaped;
        }
        key
    }

    /// Whether `added` are the lines `removed`, broken in other places or with other blank lines.
    pub(super) fn is_rewrapped(self, removed: &[&str], added: &[&str]) -> bool {
        let filled = |lines: &[&str]| -> Vec<String> {
            lines.iter().map(|line| self.key(line)).filter(|key| !key.is_empty()).collect()
        };
        let (removed, added) = (filled(removed), filled(added));
        // A formatter adds a comma before a bracket on a line of its own.
        let joined = |keys: &[String]| {
            let marks = [")", "]", "}"];
            let text = keys.iter().fold(String::new(), |mut text, key| {
                if text.ends_with(',') && marks.iter().any(|mark| key.starts_with(mark)) {
                    text.pop();
                }
                text + key
            });
            // A comment would take in what is joined to it.
            Some(text).filter(|text| !text.contains("//") && !text.contains('#'))
        };
        removed == added
            || (self == Spacing::Free
                && joined(&removed).is_some_and(|text| Some(text) == joined(&added)))
    }
}
