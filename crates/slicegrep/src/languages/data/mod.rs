//! Settings and data. The keys of YAML, TOML and JSON name their parts, and define no symbol.

mod json;
mod toml;
mod yaml;

use std::ops::Range;

use super::Language;
use crate::span::Span;
use crate::syntax::outline::{LineClass, RawDefinition, RawOutline};
use crate::syntax::{Kind, Syntax};
use crate::text::lines;

/// In bytes. A larger file is a dump, whose keys tell a reader little.
const LARGEST_OUTLINED: usize = 512 << 10;

/// In lines. The fields of a list's entries repeat, and short ones would only lengthen an outline.
const SHORTEST_IN_LIST: usize = 6;

pub(super) static LANGUAGES: [Language; 4] = [
    keyed("json", |text| outline(text, json::keys)),
    keyed("yaml yml", |text| outline(text, yaml::keys)),
    keyed("toml", |text| outline(text, toml::keys)),
    Language { suffixes: "xml ini cfg", ..Language::DATA },
];

const fn keyed(suffixes: &'static str, read: for<'a> fn(&'a str) -> RawOutline<'a>) -> Language {
    Language { suffixes, syntax: Syntax::Custom(read), ..Language::DATA }
}

/// In bytes of the text.
struct Key {
    name: Range<usize>,
    /// What TOML spells out before the name, without the last dot.
    owner: Range<usize>,
    /// From the key to the end of its value.
    whole: Range<usize>,
    is_in_list: bool,
}

/// A text that `read` cannot parse has no keys, as their ends would be guesses.
fn outline(text: &str, read: fn(&str) -> Option<Vec<Key>>) -> RawOutline<'_> {
    let mut raw = RawOutline::plain(text);
    let Some(mut keys) = (text.len() <= LARGEST_OUTLINED).then(|| read(text)).flatten() else {
        return raw;
    };
    let starts: Vec<usize> = lines(text).map(|(start, _)| start).collect();
    let line_of =
        |offset: usize| starts.partition_point(|&start| start <= offset).saturating_sub(1);
    keys.sort_by_key(|key| key.whole.start);
    keys.dedup_by_key(|key| line_of(key.whole.start));
    for (class, (_, line)) in raw.classes.iter_mut().zip(lines(text)) {
        *class = if line.trim_ascii_start().starts_with('#') { LineClass::Comment } else { *class };
    }
    for Key { name, owner, whole, is_in_list } in keys {
        let (Some(name), Some(owner)) = (text.get(name), text.get(owner)) else { continue };
        let span = Span::new(line_of(whole.start), line_of(whole.end.saturating_sub(1)) + 1);

        if !is_in_list || span.len() >= SHORTEST_IN_LIST {
            let definition =
                RawDefinition::new(name.trim_matches(['"', '\'']), Kind::Key, span.start, whole);
            raw.definitions.push(RawDefinition { owner, span, ..definition });
        }
    }
    raw
}
