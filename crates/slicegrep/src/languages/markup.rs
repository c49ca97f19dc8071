//! Pages and components: markup with scripts in it.

use super::javascript;
use crate::languages::language::{Colon, Content, Language};
use crate::syntax::Syntax;

pub(super) static LANGUAGES: [Language; 3] = [
    Language {
        is_component: true,
        scripts: Some(scripts),
        colon: Colon::ResultType,
        ..Language::code("vue svelte", SCRIPTS)
    },
    // A page may have scripts, but is no source code by its name.
    Language {
        content: Content::Data,
        scripts: Some(scripts),
        ..Language::code("html htm", SCRIPTS)
    },
    Language {
        is_component: true,
        ..Language::code("astro", Syntax::Layout(&javascript::LEXICON))
    },
];

const SCRIPTS: Syntax = Syntax::Grammar(&javascript::LEXICON, &javascript::TYPESCRIPT);

/// `text` with spaces in the place of all markup, so that every offset stays.
fn scripts(text: &str) -> String {
    let (lower, mut code) = (text.to_ascii_lowercase(), String::with_capacity(text.len()));
    let blank = |code: &mut String, end: usize| {
        let markup = &text.as_bytes()[code.len()..end];
        code.extend(markup.iter().map(|&byte| if byte == b'\n' { '\n' } else { ' ' }));
    };
    let mut at = 0;
    while let Some(tag) = lower[at..].find("<script").map(|found| at + found) {
        let mut quote = None;
        let closes_tag = |c: char| {
            quote = if quote == Some(c) {
                None
            } else {
                quote.or(Some(c).filter(|c| "\"'".contains(*c)))
            };
            quote.is_none() && c == '>'
        };
        let Some(start) = lower[tag..].find(closes_tag).map(|found| tag + found + 1) else { break };
        at = lower[start..].find("</script").map_or(text.len(), |found| start + found);
        if !["json", "template", "importmap"].iter().any(|kind| lower[tag..start].contains(kind)) {
            blank(&mut code, start);
            code += &text[start..at];
        }
    }
    blank(&mut code, text.len());
    code
}
