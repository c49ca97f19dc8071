//! The scripts inside a page or a component.

use std::borrow::Cow;
use std::ffi::OsStr;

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
pub(crate) fn component_name(path: &(impl AsRef<OsStr> + ?Sized)) -> Option<&str> {
    // Every look-up asks this of every file, so most are turned away by their last bytes.
    let path = path.as_ref();
    let is_suffix = |it: &&str| path.as_encoded_bytes().ends_with(it.as_bytes());
    let suffix = [".vue", ".svelte", ".astro"].into_iter().find(is_suffix)?;
    let mut parts = path.to_str()?.strip_suffix(suffix)?.rsplit(['/', '\\']);
    parts.next().filter(|stem| *stem != "index").or_else(|| parts.next())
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
