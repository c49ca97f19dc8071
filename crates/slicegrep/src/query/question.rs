//! The weighted terms of a question, a word list or a pasted report, and what else it names.

use foldhash::HashMap;
use smallvec::SmallVec;
use unicode_normalization::UnicodeNormalization;

use super::intent::{Intent, opens_a_question, read_intent};
use super::passages::{Field, passages};
use super::stack_trace::{StackFrame, frames};
use super::{Hit, LineMatcher, Name, lexicon};
use crate::languages::is_code;
use crate::text::{
    self, Part, TermSet, for_each_part, for_each_word, is_compound, is_stop_word, is_unspaced,
    word_around,
};

const MOST_TERMS: usize = 160;
const MOST_NAMES: usize = 6;
const MOST_PATHS: usize = 20;
const MOST_ERRORS: usize = 3;
/// Plain words, beyond its title, that make a text more than the output of a program.
const WRITTEN_UP: usize = 15;
/// What a term is worth beside the word that it was derived from.
const SUBWORD: f32 = 0.7;
const DERIVED: f32 = 0.5;

#[derive(Default)]
pub(crate) struct Question {
    /// Weightiest first.
    pub terms: Vec<Term>,
    pub set: TermSet,
    /// Terms that follow each other in the title, sorted.
    pub pairs: Vec<(u16, u16)>,
    /// The title's first two terms.
    pub lead: Vec<u16>,
    /// Symbols that it names, likeliest first.
    pub names: Vec<Name>,
    /// The first of `names` is the whole question, typed as words.
    pub spells_a_name: bool,
    pub frames: Vec<StackFrame>,
    /// Source files that it mentions outside frames.
    pub paths: Vec<String>,
    /// Error messages that it quotes.
    pub errors: Vec<String>,
    pub intent: Intent,
    /// It has a title and some sentences, so that a stack trace in it is one clue among others.
    pub is_written_up: bool,
    /// Each word in its very spelling, and how surely it is meant as a name, from 0 to 1.
    pub spellings: HashMap<String, Spelling>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Spelling {
    pub as_name: f32,
    pub in_title: bool,
    pub count: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Term {
    pub text: String,
    pub weight: f32,
    /// The content word as it was typed; `None` for a term that was derived.
    pub word: Option<String>,
    pub in_title: bool,
    /// Typed as an identifier, quoted as code, or called.
    pub is_name: bool,
    mentions: usize,
}

/// Three content words or more, with spaces between them unless their script has none. A word such
/// as `how` at the start counts as one.
pub(crate) fn reads_as_prose(text: &str) -> bool {
    let opening = text.split(' ').next().unwrap_or(text).to_lowercase();
    let mut words = usize::from(["how", "what", "where", "which", "why"].contains(&&*opening));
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
        let text = &text.nfc().collect::<String>();
        let (frames, frame_lines) = frames(text);
        let intent = Intent::new(text);
        let mut builder = QuestionBuilder {
            question: Question { intent, ..Question::default() },
            ..QuestionBuilder::default()
        };
        if let Some(name) = Name::from_words(text) {
            builder.add(&name.member, 1.0).is_name = true;
            builder.question.names.push(name);
            builder.question.spells_a_name = true;
        }
        let passages = passages(text, &frame_lines);
        let words = |field| {
            let of_field = passages
                .iter()
                .filter(|(own, _)| *own == field)
                .flat_map(|(_, text)| text.split(' '));
            of_field.filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic)).count()
        };
        builder.question.is_written_up =
            words(Field::Title) >= 2 && words(Field::Prose) >= WRITTEN_UP;
        for (field, passage) in passages {
            builder.read(field, passage);
        }
        for (depth, frame) in frames.iter().enumerate().take(12) {
            let stem = frame.path.rsplit('/').next().and_then(|name| name.split('.').next());
            for name in
                frame.function.as_deref().into_iter().chain(stem).filter(|name| name.len() > 1)
            {
                builder.add(name, 0.6 / (1.0 + depth as f32 / 3.0)).is_name = true;
            }
        }
        let lines = text
            .lines()
            .enumerate()
            .filter(|(number, _)| frame_lines.binary_search(number).is_err());
        let tokens = lines.flat_map(|(_, line)| {
            line.split(|c: char| !c.is_alphanumeric() && !"_-./\\".contains(c))
        });
        let paths = tokens
            .map(|token| token.trim_end_matches('.'))
            .filter(|token| token.contains('.') && is_code(token));
        builder.question.paths =
            paths.take(MOST_PATHS).map(|path| path.replace('\\', "/")).collect();
        Question { frames, ..builder.finish() }
    }

    /// The number of the term that stands for all of `name`.
    pub fn term_of(&self, name: &Name) -> Option<usize> {
        let text = text::term(&name.member);
        self.terms.iter().position(|term| term.text == text)
    }
}

#[derive(Default)]
struct QuestionBuilder {
    question: Question,
    numbers: HashMap<String, usize>,
    /// The title's terms in order.
    title: Vec<String>,
}

impl QuestionBuilder {
    fn add(&mut self, part: &str, weight: f32) -> &mut Term {
        let (text, terms) = (text::term(part), &mut self.question.terms);
        let number = *self.numbers.entry(text.clone()).or_insert(terms.len());
        if number == terms.len() {
            terms.push(Term { text, ..Term::default() });
        }
        terms[number].weight = terms[number].weight.max(weight);
        &mut terms[number]
    }

    fn read(&mut self, field: Field, passage: &str) {
        if field == Field::Error && self.question.errors.len() < MOST_ERRORS {
            self.question.errors.push(passage.to_owned());
        }
        let mut previous: Option<(&str, usize)> = None;
        for_each_word(passage, |at, word| {
            let lower = word.to_lowercase();
            if field == Field::Title {
                let intent = &mut self.question.intent;
                intent.opens_as_question |=
                    at == 0 && self.title.is_empty() && opens_a_question(&lower);
                read_intent(&lower, intent);
            }
            let is_called = passage[at + word.len()..].starts_with('(');
            let is_name = is_compound(word) || is_called || field == Field::Quoted;
            let weight = match field {
                Field::Title => 1.0,
                Field::Quoted => 0.6,
                Field::Prose if is_name => 0.6,
                Field::Code if is_name => 0.45,
                Field::Prose | Field::Error => 0.3,
                Field::Code => 0.2,
            };
            if is_compound(word) && field == Field::Title && self.question.names.len() < MOST_NAMES
            {
                let name = Name::parse(word).filter(|name| !self.question.names.contains(name));
                self.question.names.extend(name);
            }
            let is_member = passage[..at].ends_with(['.', '#']) || passage[..at].ends_with("::");
            let is_capital = at > 1 && word.starts_with(char::is_uppercase);
            let spelling = self.question.spellings.entry(word.to_owned()).or_default();
            let as_name = if is_name || is_member {
                1.0
            } else if is_capital || field == Field::Code {
                0.5
            } else {
                0.2
            };
            spelling.as_name = spelling.as_name.max(as_name);
            spelling.in_title |= field == Field::Title;
            spelling.count += 1;
            self.read_word(word, weight, is_name, field == Field::Title);

            let is_plain =
                field == Field::Title && !is_name && word.is_ascii() && !is_stop_word(&lower);
            // `help text` may be `help_text` in the code.
            if let Some((before, _)) = previous.filter(|&(_, end)| is_plain && end + 1 == at) {
                self.add(&format!("{before}{word}"), DERIVED);
            }
            previous = is_plain.then_some((word, at + word.len()));
        });
    }

    fn read_word(&mut self, word: &str, weight: f32, is_name: bool, in_title: bool) {
        for_each_part(word, |part, kind| {
            let lower = part.to_lowercase();
            if kind == Part::Subword && is_stop_word(&lower) {
                return;
            }
            let is_whole =
                part.len() == word.trim_matches('_').len() || word.starts_with(is_unspaced);
            let weight = if is_whole { weight } else { weight * SUBWORD };
            let term = self.add(part, weight);
            term.mentions += 1;
            term.in_title |= in_title;
            term.is_name |= is_name && is_whole;
            if is_whole && term.word.is_none() {
                term.word = Some(word.to_owned());
            }
            if in_title && kind == Part::Subword {
                let text = term.text.clone();
                self.title.push(text);
                for form in lexicon::other_forms(&lower) {
                    self.add(form, weight * DERIVED);
                }
            }
        });
    }

    fn finish(self) -> Question {
        let QuestionBuilder { mut question, title, .. } = self;
        for term in &mut question.terms {
            term.weight *= 1.0 + 0.25 * (term.mentions.max(1) as f32).ln().min(2.0);
        }
        question.terms.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        question.terms.truncate(MOST_TERMS);
        for term in &question.terms {
            question.set.add(term.text.clone());
        }
        let number = |text: &String| {
            question.terms.iter().position(|term| term.text == *text).map(|at| at as u16)
        };
        let numbers: Vec<u16> = title.iter().take(MOST_TERMS).filter_map(number).collect();
        question.pairs = numbers.windows(2).map(|pair| (pair[0], pair[1])).collect();
        question.lead = numbers.iter().take(2).copied().collect();
        question.pairs.sort_unstable();
        question.pairs.dedup();
        question
    }
}

impl LineMatcher for Question {
    /// A term is listed once for each time that it occurs, in order.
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
