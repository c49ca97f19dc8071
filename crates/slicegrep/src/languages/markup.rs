//! Pages and components: markup with scripts in it.

use std::sync::LazyLock;

use regex::Regex;

use super::javascript;
use crate::languages::language::{Colon, Content, Language};
use crate::syntax::facts::reader::{Reader, Wrapper};
use crate::syntax::facts::{ByteRange, ScopeKind, TOP};
use crate::syntax::{Grammar, Syntax};
use crate::text::for_each_word;

pub(super) static LANGUAGES: [Language; 3] = [
    Language {
        is_component: true,
        scripts: Some(scripts),
        colon: Colon::ResultType,
        ..javascript::script("vue svelte", &GRAMMAR)
    },
    // A page may have scripts, but is no source code by its name.
    Language {
        content: Content::Data,
        scripts: Some(scripts),
        ..javascript::script("html htm", &GRAMMAR)
    },
    Language {
        is_component: true,
        families: "script",
        ..Language::code("astro", Syntax::Layout(&javascript::LEXICON))
    },
];

static GRAMMAR: Grammar = javascript::typescript().with_rest(read_markup);

/// Styles and comments, then what a template evaluates, and the names of components and their properties.
const IN_MARKUP: &str = r#"(?sx) (?<prose> <style.*?</style | <!--.*?--> )
    | \{ [^{}]* (?: \{ [^{}]* \} [^{}]* )* \}
    | \s (?: [@:\#(\[*] | on | v- | x- | ng- ) [^\s=<>]* \s* = \s* (?: "[^"]*" | '[^']*' )
    | </? (?: [A-Z] | \w+- ) [\w.-]*
    | \s [\w-]+ ="#;

/// Takes for prose all markup that no template evaluates. A name in the rest is a possible use.
fn read_markup(reader: &mut Reader, code: &str) {
    static PARTS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(IN_MARKUP).expect("a valid pattern"));
    let text = reader.whole_text();
    let evaluated = PARTS
        .captures_iter(text)
        .filter(|part| part.name("prose").is_none())
        .map(|part| part.get_match().range());
    let mut start = 0;
    for next in evaluated.chain(std::iter::once(text.len()..text.len())) {
        for_each_word(&text[start..next.start], |at, word| {
            if code.as_bytes()[start + at] == b' ' {
                reader.prose(ByteRange::new(start + at, word.len()));
            }
        });
        start = next.end;
    }
    // Other templates name the members of an object, and not what the script declares.
    if text.contains("<script setup")
        || text.contains(" setup>")
        || (text.contains("{#") && !text.contains("<template"))
    {
        let parts = PARTS
            .captures_iter(text)
            .filter(|part| part.name("prose").is_none())
            .map(|part| part.get_match().range());
        let in_markup = parts.filter(|part| code[part.clone()].trim().is_empty());
        read_template(
            reader,
            in_markup.map(|part| ByteRange::new(part.start, part.len())).collect(),
        );
    }
}

/// Reads the expressions and the tags among `parts`. A name that the template may declare is not followed.
fn read_template(reader: &mut Reader, parts: Vec<ByteRange>) {
    let text = reader.whole_text();
    reader.within(TOP, |reader| {
        reader.open(ScopeKind::Block, ByteRange::default());
        for part in parts {
            let written = part.of(text);
            let start = written.trim_start();
            if ["v-for", "v-slot", "#", "{#", "{:", "{@const"]
                .iter()
                .any(|binding| start.starts_with(binding))
            {
                let declared = written
                    .split(" in ")
                    .next()
                    .and_then(|head| head.rsplit(" as ").next())
                    .filter(|_| !start.starts_with("{#if"));
                for_each_word(declared.unwrap_or(""), |_, word| reader.hide(word));
            } else if let Some(tag) =
                written.strip_prefix('<').map(|tag| tag.trim_start_matches('/'))
            {
                let at = part.trim(written.len() - tag.len(), 0);
                tag.chars().all(char::is_alphanumeric).then(|| reader.name_at(at, at.into()));
            } else if let Some(quote) = written.find(['"', '\'', '{']) {
                let marks = if written.starts_with("{{") { 2 } else { 1 };
                reader.fragment(part.trim(quote + marks, marks), BRACKETS, |reader, inner| {
                    Some(reader.read(inner))
                });
            }
        }
    });
}

const BRACKETS: &[Wrapper] = &[Wrapper { before: "(", after: ")" }];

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
