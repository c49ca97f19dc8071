//! The tables and keys of TOML.

use std::ops::Range;

use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};
use toml_parser::{ParseError, Source};

use super::Key;

const MOST_DEPTH: u32 = 64;

pub(super) fn keys(text: &str) -> Option<Vec<Key>> {
    let (mut events, mut error) = (Vec::<Event>::new(), None::<ParseError>);
    let tokens = Source::new(text).lex().into_vec();
    parse_document(&tokens, &mut RecursionGuard::new(&mut events, MOST_DEPTH), &mut error);
    error.is_none().then_some(())?;
    events.retain(|event| !matches!(event.kind(), EventKind::Whitespace | EventKind::Comment));

    let mut depth = 0;
    let ends_entry = |event: &Event| {
        match event.kind() {
            EventKind::ArrayOpen | EventKind::InlineTableOpen => depth += 1,
            EventKind::ArrayClose | EventKind::InlineTableClose => depth -= 1,
            _ => {}
        }
        depth == 0 && event.kind() == EventKind::Newline
    };
    let (mut keys, mut table, mut is_in_list) = (Vec::<Key>::new(), None, false);
    for entry in events.split(ends_entry).filter(|entry| !entry.is_empty()) {
        let key = key_of(entry)?;
        if matches!(entry[0].kind(), EventKind::StdTableOpen | EventKind::ArrayTableOpen) {
            (table, is_in_list) = (Some(keys.len()), entry[0].kind() == EventKind::ArrayTableOpen);
            keys.push(key);
        } else {
            table.into_iter().for_each(|table| keys[table].whole.end = key.whole.end);
            keys.push(Key { is_in_list, ..key });
        }
    }
    Some(keys)
}

/// `entry` is a table's header, or a key with its value.
fn key_of(entry: &[Event]) -> Option<Key> {
    let head = entry.iter().take_while(|event| event.kind() != EventKind::KeyValSep);
    let parts: Vec<Range<usize>> =
        head.filter(|event| event.kind() == EventKind::SimpleKey).map(bytes).collect();
    let (name, owners) = parts.split_last()?;
    let owner = owners.last().map_or(0..0, |last| owners[0].start..last.end);
    Some(Key {
        name: name.clone(),
        owner,
        whole: bytes(entry.first()?).start..bytes(entry.last()?).end,
        is_in_list: false,
    })
}

fn bytes(event: &Event) -> Range<usize> {
    event.span().start()..event.span().end()
}
