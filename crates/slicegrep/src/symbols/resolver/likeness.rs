//! Tells from one line whether it may declare a name, so that most files need not be parsed.

use std::ops::Range;

use crate::symbols::source::is_name_part;
use crate::syntax::{defined_name, may_define};
use crate::text::is_among;

/// Words that a declared name may follow, in one language or another.
const INTRODUCERS: &str = "class struct union enum interface trait protocol record object module mixin actor type typealias using define fn fun func function def val var let const";
/// Words that only an expression follows.
const OPERATORS: &str = "new return throw await yield in";

/// What kind of declaration is sought.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Expected {
    Any,
    /// The name is likely a type's, in a language that writes a type before what has it.
    Capitalized,
    /// A type, in a language that declares those by a keyword.
    Type,
    /// A member that is added from outside, behind one of its language's marks.
    Extension,
}

/// The text of a line on both sides of a word.
struct Around<'a> {
    before: &'a str,
    behind: &'a str,
}

/// Generous, as a declaration that it misses can only be found in a name that is sought everywhere.
pub(super) fn looks_declared(near: &str, word: Range<usize>, expected: Expected) -> bool {
    let start = near[..word.start].rfind('\n').map_or(0, |feed| feed + 1);
    let line = near[start..].lines().next().unwrap_or("");
    let word = word.start - start..word.end - start;
    let around = Around { before: line[..word.start].trim(), behind: &line[word.end..] };
    let Around { before, behind } = around;
    let is_named = || defined_name(line).is_some_and(|defined| defined.end == word.end);
    // Nearly every file has the parts of its packages' paths.
    if ["import ", "package "]
        .iter()
        .any(|start| before.starts_with(start) || before == start.trim())
    {
        return behind.trim_start().starts_with('=');
    }
    if around.is_introduced() {
        return true;
    }
    if behind.starts_with('.') {
        return false;
    }
    if around.is_extension() || around.names_type() {
        return true;
    }
    let may_be_type = matches!(expected, Expected::Capitalized | Expected::Type);
    if around.is_call() || (may_be_type && around.is_type_of_another()) {
        return false;
    }
    if expected == Expected::Type && behind.trim_start().starts_with(['(', '=']) {
        return false;
    }
    if before.ends_with('.') && behind.starts_with('(') {
        return is_named();
    }
    before.starts_with('}') || may_define(line, word)
}

impl Around<'_> {
    fn words_before(&self) -> impl Iterator<Item = &str> {
        self.before.rsplit(|letter| !is_name_part(letter)).filter(|word| !word.is_empty())
    }

    fn follows(&self, words: &str) -> bool {
        self.words_before()
            .next()
            .is_some_and(|word| self.before.ends_with(word) && is_among(word, words))
    }

    fn is_introduced(&self) -> bool {
        let mut words = self.words_before();
        match words.next() {
            // A macro may stand between.
            Some(mark) if mark.len() > 2 && !mark.contains(char::is_lowercase) => {
                words.next().is_some_and(|word| is_among(word, INTRODUCERS))
            }
            _ => self.follows(INTRODUCERS),
        }
    }

    /// The receiver of an extension stands between the keyword and the name.
    fn is_extension(&self) -> bool {
        self.before.ends_with(['.', ':'])
            && ["fun ", "val ", "var ", "class ", "module "]
                .iter()
                .any(|start| self.before.contains(start))
            && !self.before.contains('=')
    }

    /// In these forms a type's name is far from its keyword.
    fn names_type(&self) -> bool {
        self.before.contains("typedef ")
            || self.before.contains("delegate ")
            || self.before.ends_with("JvmName(\"")
    }

    fn is_call(&self) -> bool {
        self.behind.starts_with(['(', '<'])
            && (self.before.ends_with(['=', '!']) || self.follows(OPERATORS))
    }

    /// As in `String name`, `String[] names`, or `Map<K, V> names` at the start of a line.
    fn is_type_of_another(&self) -> bool {
        self.behind.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_lowercase))
            || self.behind.starts_with("[] ")
            || (self.before.is_empty() && self.behind.starts_with('<'))
    }
}
