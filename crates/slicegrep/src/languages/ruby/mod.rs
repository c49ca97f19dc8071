//! Ruby.

mod declarations;
mod facts;
mod outline;
mod rules;

use crate::languages::language::Language;
use crate::syntax::lexicon::{DOUBLE, Dollar, HASH, Lexicon, SINGLE, comment};
use crate::syntax::{Grammar, Syntax};

pub(super) static LANGUAGES: [Language; 2] = [
    Language {
        file_names: "Rakefile Gemfile Podfile Vagrantfile Guardfile Capfile Thorfile Fastfile Dangerfile",
        interpreters: "ruby",
        ..Language::resolved(
            "rb rake gemspec ru thor podspec builder rabl rbw",
            Syntax::Grammar(&LEXICON, &GRAMMAR),
            "ruby",
            &rules::RULES,
        )
    },
    // Crystal is laid out alike.
    Language::code("cr", Syntax::Layout(&LEXICON)),
];

pub(super) const LEXICON: Lexicon = Lexicon {
    quotes: &[HASH, comment("=begin", "=end"), DOUBLE, SINGLE],
    imports: &["require ", "require_relative "],
    dollar: Dollar::Sigil,
    heredocs: true,
    ..Lexicon::BARE
};

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_ruby::LANGUAGE.into(), &[outline::RULES], &[facts::ROLES])
        .guarded_by(has_small_heredocs)
        .with_bodies("block");

/// Ruby saves the length of a heredoc's name in one byte, and underrates the room that an open
/// heredoc takes: four bytes and its name, after five bytes for each open string. Which of them
/// are open at once cannot be told without parsing, so all count.
fn has_small_heredocs(text: &str) -> bool {
    const MAX_NAME: usize = 255;
    const MAX_STATE: usize = 1000;
    let mut state = 0;
    for at in memchr::memchr_iter(b'<', text.as_bytes()) {
        let Some(rest) = text[at..].strip_prefix("<<") else { continue };
        let mut name = rest.strip_prefix(['-', '~']).unwrap_or(rest).chars().take(MAX_NAME + 2);
        let is_word = |c: &char| c.is_ascii_alphanumeric() || *c == '_' || !c.is_ascii();
        let length = match name.next() {
            Some(quote @ ('\'' | '"' | '`')) => name.take_while(|c| *c != quote).count(),
            Some(first) if is_word(&first) => 1 + name.take_while(is_word).count(),
            _ => continue,
        };
        state += 4 + length;
        if length > MAX_NAME || state > MAX_STATE {
            return false;
        }
    }
    state == 0 || state + 5 * text.matches("#{").count() <= MAX_STATE
}
