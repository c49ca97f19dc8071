//! The scripts inside a page or a component.

use std::borrow::Cow;

use super::Kind;
use super::builder::{RawDefinition, RawOutline};
use crate::span::Span;

fn suffix(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, suffix)| suffix)
}

/// Markup that may have scripts, but is no source code by its name.
pub(super) fn is_page(path: &str) -> bool {
    matches!(suffix(path), "html" | "htm")
}

/// The name of the component that the file at `path` is.
pub(crate) fn component_name(path: &str) -> Option<&str> {
    let mut parts = path.rsplit(['/', '\\']);
    let (stem, _) = parts
        .next()?
        .rsplit_once('.')
        .filter(|(_, it)| matches!(*it, "vue" | "svelte" | "astro"))?;
    if stem == "index" { parts.next() } else { Some(stem) }
}

/// `text` with spaces in the place of all markup, so that every offset stays.
pub(super) fn code<'a>(path: &str, text: &'a str) -> Cow<'a, str> {
    if !is_page(path) && !matches!(suffix(path), "vue" | "svelte") {
        return Cow::Borrowed(text);
    }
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
    Cow::Owned(code)
}

/// A component is defined by its whole file.
pub(super) fn with_component<'a>(
    mut outline: RawOutline<'a>,
    path: &'a str,
    text: &str,
) -> RawOutline<'a> {
    let first = crate::text::lines(text).position(|(_, line)| !line.trim_ascii().is_empty());
    if let Some((name, line)) = component_name(path).zip(first) {
        let whole = RawDefinition::new(name, Kind::Module, line, 0..text.len() + 1);
        outline.definitions.push(RawDefinition {
            span: Span::new(line, outline.classes.len()),
            owns: false,
            ..whole
        });
    }
    outline
}
