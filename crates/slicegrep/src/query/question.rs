//! The weighted terms of a question or a word list, and the symbols that it names.

use smallvec::SmallVec;

use super::{Hit, Marker, Name};
use crate::text::{
    self, Part, TermSet, for_each_part, for_each_word, is_compound, is_stop_word, is_unspaced,
    word_around,
};

const MOST_TERMS: usize = 400;
const MOST_NAMES: usize = 8;

#[derive(Default)]
pub(crate) struct Question {
    pub terms: Vec<Term>,
    pub set: TermSet,
    /// Symbols that it names, likeliest first.
    pub names: Vec<Name>,
    /// The first of `names` is the whole question, typed as words.
    pub spells_a_name: bool,
}

pub(crate) struct Term {
    pub text: String,
    pub weight: f32,
    /// The content word as it was typed; `None` for a term that was derived.
    pub word: Option<String>,
}

/// Three content words or more, with spaces between them unless their script has none.
pub(super) fn reads_as_prose(text: &str) -> bool {
    let mut words = 0;
    for_each_word(text, |_, word| {
        if word.starts_with(is_unspaced) {
            words += word.chars().count().div_ceil(2);
        } else {
            words += usize::from(word.len() > 1 && !is_stop_word(&word.to_lowercase()));
        }
    });
    words >= 3 && text.contains(|c: char| c == ' ' || is_unspaced(c))
}

impl Question {
    pub fn parse(text: &str) -> Question {
        let mut question = Question::default();
        if let Some(name) = Name::from_words(text) {
            question.add(&name.member, 1.0, None);
            question.names.push(name);
            question.spells_a_name = true;
        }
        for_each_word(text, |_, word| {
            if is_compound(word) && question.names.len() < MOST_NAMES {
                question
                    .names
                    .extend(Name::parse(word).filter(|name| !question.names.contains(name)));
            }
            for_each_part(word, |part, kind| {
                if kind == Part::Compound || !is_stop_word(&part.to_lowercase()) {
                    let typed = (part.len() == word.trim_matches('_').len()
                        || word.starts_with(is_unspaced))
                    .then_some(word);
                    question.add(part, 1.0, typed);
                }
            });
        });
        question
    }

    fn add(&mut self, part: &str, weight: f32, word: Option<&str>) {
        if self.terms.len() == MOST_TERMS {
            return;
        }
        let text = text::term(part);
        let number = self.set.add(text.clone());
        if number == self.terms.len() {
            self.terms.push(Term { text, weight: 0.0, word: None });
        }
        let term = &mut self.terms[number];
        term.weight = term.weight.max(weight);
        term.word = term.word.take().or(word.map(str::to_owned));
    }

    /// The number of the term that stands for all of `name`.
    pub fn term_of(&self, name: &Name) -> Option<usize> {
        let text = text::term(&name.member);
        self.terms.iter().position(|term| term.text == text)
    }
}

impl Marker for Question {
    /// A term is listed once for each time that it occurs.
    fn hits(&self, text: &str) -> Vec<Hit> {
        let mut finder = self.set.finder();
        let mut hits = Vec::new();
        for (line, (_, content)) in text::lines(text).enumerate() {
            let (mut patterns, mut first) = (SmallVec::new(), None);
            finder.find(content, |term, offset| {
                patterns.push(term as u16);
                first.get_or_insert(offset);
            });
            hits.extend(first.map(|at| Hit {
                line,
                range: word_around(content, at..at),
                patterns,
            }));
        }
        hits
    }
}
