//! A symbol's name as a query spells it, and how close a defined name comes.

use regex_syntax::escape;

use crate::syntax::Definition;
use crate::text::{for_each_subword, is_identifier};

const KEYWORDS: &[&str] = &[
    "abstract", "async", "class", "const", "def", "enum", "export", "fn", "fun", "func",
    "function", "interface", "module", "protocol", "pub", "static", "struct", "trait", "type",
    "#define",
];
const MOST_WORDS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name {
    /// `Context` in `Context.invoke`.
    pub owner: Option<String>,
    pub member: String,
}

impl Name {
    /// Reads `make_context`, `class Context`, `Walk::new`, `\bmain\(` and the like.
    pub fn parse(text: &str) -> Option<Name> {
        let plain =
            text.replace("\\b", "").replace("\\.", ".").replace("\\(", "(").replace("\\)", ")");
        // Go's `(*Dial).Rotate`.
        let plain =
            plain.replacen("(*", "", 1).replacen(").", ".", usize::from(plain.contains("(*")));
        // Swift spells a function with its labels, and Ruby ends some names with a mark.
        let plain = plain
            .strip_suffix(":)")
            .and_then(|rest| rest.split_once('('))
            .map_or(&*plain, |(name, _)| name);
        // An Objective-C method is known by the first part of its selector.
        let plain = super::syntax::of_selector(plain).and(plain.split(':').next()).unwrap_or(plain);
        let marked = plain.strip_suffix(['?', '!']).filter(|rest| rest.contains(['_', '.', '#']));
        let mut words = marked.unwrap_or(plain).trim_end_matches(['(', ')']).split(' ').rev();
        let mut path = words.next()?.replace("::", ".").replace("->", ".").replace(['#', ':'], ".");
        let is_namespace = |part: &str| part.len() > 2 && part.starts_with(char::is_uppercase);
        if path.trim_start_matches('\\').split('\\').all(is_namespace) {
            path = path.trim_start_matches('\\').replace('\\', ".");
        }
        let parts: Vec<&str> = path.split('.').collect();
        if !words.all(|word| KEYWORDS.contains(&word))
            || !parts.iter().all(|part| is_identifier(part))
        {
            return None;
        }
        let (member, owners) = parts.split_last()?;
        let owner = owners.last().filter(|owner| !["self", "this", "cls"].contains(owner));
        Some(Name { owner: owner.map(ToString::to_string), member: member.to_string() })
    }

    /// The name that `make context` or `make-context` would be in code.
    pub fn from_words(text: &str) -> Option<Name> {
        let words: Vec<&str> = text.split([' ', '-']).collect();
        let is_word = |word: &&str| !word.is_empty() && word.chars().all(char::is_alphanumeric);
        ((2..=MOST_WORDS).contains(&words.len())
            && words.iter().all(is_word)
            && is_identifier(words[0]))
        .then(|| Name { owner: None, member: words.join("_") })
    }

    pub fn spelling(&self) -> String {
        self.owner
            .as_ref()
            .map_or_else(|| self.member.clone(), |owner| format!("{owner}.{}", self.member))
    }

    /// A regex for the member as a whole word, however its subwords are joined.
    pub(super) fn respelt(&self) -> String {
        format!(r"(?-u:\b{{start-half}})_*(?i:{})_*(?-u:\b{{end-half}})", any_joining(&self.member))
    }

    /// A regex for a part of every name that `distance` accepts: one slip leaves most of it whole.
    pub(super) fn fragments(&self) -> String {
        let letters: Vec<char> = self.member.trim_matches('_').chars().collect();
        if self.allowed_slips() == 0 {
            return self.respelt();
        }
        // Two thirds rule out far more files than a half.
        if let (third @ 3.., all) = (letters.len() / 3, letters.len()) {
            let [head, tail, first, last] =
                [0..all - third - 1, third + 1..all, 0..third, all - third..all]
                    .map(|part| any_joining(&String::from_iter(&letters[part])));
            // The gap must not reach into the next word, as in `parse_url(url)`.
            let gap = format!("[[:word:][:^ascii:]]{{0,{}}}", all - 2 * third + 4);
            return format!("(?i:{head}|{tail}|{first}{gap}{last})");
        }
        let half = (letters.len() - 1) / 2;
        let ends = [&letters[..half], &letters[half + 1..]]
            .map(|end| any_joining(&String::from_iter(end)));
        format!("(?i:{})", ends.join("|"))
    }

    /// Whether `definition`, in the file at `path`, is of this name.
    pub fn is_defined_by(&self, definition: &Definition, path: &str) -> bool {
        definition.is_symbol()
            && self.is_member(&definition.name)
            && self.is_owned(&definition.qualified, path)
    }

    /// Whether `defined` is this name's member, whatever its case and with or without Ruby's marks.
    pub fn is_member(&self, defined: &str) -> bool {
        defined.trim_end_matches(['?', '!']).eq_ignore_ascii_case(&self.member)
    }

    /// The number of slips between this name and `defined`, if few enough to be a mistyping.
    pub fn distance(&self, defined: &str) -> Option<usize> {
        let allowed = self.allowed_slips();
        let letters = |name: &str| name.chars().filter(|&c| c != '_').count();
        if letters(&self.member).abs_diff(letters(defined)) > allowed {
            return None;
        }
        Some(strsim::osa_distance(&fold(&self.member), &fold(defined)))
            .filter(|&slips| slips <= allowed)
    }

    fn allowed_slips(&self) -> usize {
        match self.member.chars().filter(|&c| c != '_').count() {
            0..5 => 0,
            5..12 => 1,
            _ => 2,
        }
    }

    /// Whether the definition `qualified` in the file at `path` belongs to this name's owner:
    /// a class or the like, or the module that the file or its folder is.
    pub fn is_owned(&self, qualified: &str, path: &str) -> bool {
        let Some(owner) = &self.owner else { return true };
        match qualified.rsplit('.').nth(1) {
            Some(parent) => parent.eq_ignore_ascii_case(owner),
            None => path.split('/').any(|part| {
                part.split('.').next().is_some_and(|stem| stem.eq_ignore_ascii_case(owner))
            }),
        }
    }
}

fn fold(name: &str) -> String {
    name.chars().filter(|c| !"_?!".contains(*c)).flat_map(char::to_lowercase).collect()
}

/// A regex for `name` with any underscores between its subwords.
fn any_joining(name: &str) -> String {
    let mut parts = Vec::new();
    for_each_subword(name, |part| parts.extend((!part.is_empty()).then(|| escape(part))));
    parts.join("_*")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_through_their_dress() {
        let spelling = |text| Name::parse(text).map(|name| name.spelling());
        for text in [
            "Walk::new", r"Walk\.new\(", "pub fn Walk.new", "ignore::Walk::new()", "Walk#new!",
            r"Files\Walk::new", "Walk.new(at:depth:)",
        ] {
            assert_eq!(spelling(text).as_deref(), Some("Walk.new"), "{text}");
        }
        for text in [r"retry_\w+", "make context", "404", "a..b"] {
            assert_eq!(spelling(text), None, "{text}");
        }
    }

    #[test]
    fn one_slip_anywhere_leaves_a_fragment() {
        let defined = "make_widget";
        for at in 0..defined.len() - 1 {
            let mut letters: Vec<char> = defined.chars().collect();
            letters.swap(at, at + 1);
            let name = Name::parse(&String::from_iter(letters)).unwrap();
            assert!(name.distance(defined).is_some(), "{name:?}");
            assert!(regex::Regex::new(&name.fragments()).unwrap().is_match(defined), "{name:?}");
        }
    }
}
