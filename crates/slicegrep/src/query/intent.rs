//! The kind of work that a query asks for.

use crate::text::{for_each_part, for_each_word};

#[derive(Clone, Copy, Default)]
pub(crate) struct Intent {
    pub is_list: bool,
    pub is_report: bool,
    pub opens_as_question: bool,
    pub asks_for_change: bool,
    pub asks_for_tests: bool,
    /// As in "how does it get there" or "what happens when".
    pub asks_how: bool,
    /// One short sentence, with no `scope:` before it and no issue number.
    is_plain: bool,
}

impl Intent {
    /// What the shape of `text` says. `read_intent` adds what the words of its title do.
    pub(super) fn new(text: &str) -> Intent {
        Intent {
            is_list: !text.contains([' ', '\n']) && text.contains('|'),
            is_report: text.contains('\n'),
            is_plain: is_plain(text),
            asks_for_tests: asks_for_tests(text),
            asks_how: !text.contains('\n') && asks_how(text),
            ..Intent::default()
        }
    }

    /// It asks where or how something is done, and not for anything to be changed.
    pub fn explores(self) -> bool {
        !self.is_list
            && !self.is_report
            && (self.opens_as_question || (self.is_plain && !self.asks_for_change))
    }
}

fn asks_how(text: &str) -> bool {
    let lower = text.to_lowercase();
    let words: Vec<&str> = lower.split_whitespace().collect();
    words.windows(3).any(|words| match words {
        // "How do I" asks for advice.
        ["how", "does" | "do" | "is" | "are" | "did", subject] => {
            !["i", "we", "you"].contains(subject)
        }
        _ => words[..2] == ["what", "happens"],
    })
}

fn is_plain(text: &str) -> bool {
    let words = || text.split(' ');
    let is_number = |word: &str| {
        word.split_once('#').is_some_and(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    words().count() <= 20
        && !text.contains(". ")
        && !words().take(2).any(|word| word.ends_with(':'))
        && !words().any(is_number)
}

pub(super) fn opens_a_question(word: &str) -> bool {
    "how what where which why when who does is are find show".split(' ').any(|known| known == word)
}

/// Notes what `word`, in lower case, says of the kind of work that is asked for.
#[rustfmt::skip]
pub(super) fn read_intent(word: &str, intent: &mut Intent) {
    const ADDING: &[&str] = &["add", "allow", "expose", "feat", "implement", "introduce", "support"];
    const REMOVING: &[&str] = &["delete", "deprecate", "drop", "eliminate", "remove"];
    const CHANGING: &[&str] = &[
        "avoid", "bug", "change", "clean", "cleanup", "correct", "don", "ensure", "fix", "improve", "instead", "make", "move",
        "now", "prevent", "refactor", "rename", "replace", "revert", "should", "simplify", "tweak", "update", "use",
        "adding", "better", "correctly", "fixing", "made", "reduce", "removing", "restore", "simplified", "switch",
    ];
    let is_one_of = |words: &[&str]| {
        words.iter().any(|known| word.strip_prefix(known).is_some_and(|end| ["", "s", "es", "d", "ed", "ped"].contains(&end)))
    };
    intent.asks_for_change |= is_one_of(ADDING) || is_one_of(REMOVING) || is_one_of(CHANGING);
}

/// Whether the query is after tests, which then lose no rank for being tests.
pub(crate) fn asks_for_tests(text: &str) -> bool {
    let mut asks = false;
    for_each_word(text.lines().next().unwrap_or(""), |_, word| {
        for_each_part(word, |part, _| {
            asks |= ["test", "tests", "fixture", "fixtures"]
                .iter()
                .any(|other| part.eq_ignore_ascii_case(other));
        });
    });
    asks
}
