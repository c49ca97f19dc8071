//! The keys of YAML.

use saphyr_parser::{Event, Parser};

use super::Key;

/// A mapping or a list that has begun.
struct Collection {
    is_mapping: bool,
    /// It is a list, or inside one.
    is_in_list: bool,
    /// How many keys and values it has had.
    nodes: usize,
    /// The position of the key whose value is being read.
    key: Option<usize>,
}

pub(super) fn keys(text: &str) -> Option<Vec<Key>> {
    // The parser counts characters.
    let offsets: Vec<usize> = text.char_indices().map(|(at, _)| at).collect();
    let offset = |index: usize| offsets.get(index).copied().unwrap_or(text.len());
    let (mut keys, mut open, mut end) = (Vec::<Key>::new(), Vec::<Collection>::new(), 0);
    for step in Parser::new_from_str(text) {
        let (event, span) = step.ok()?;
        let bytes = offset(span.start.index())..offset(span.end.index());
        let written = text.get(bytes.clone()).unwrap_or("").trim_ascii_end();
        match event {
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                let is_mapping = matches!(event, Event::MappingStart(..));
                let is_in_list = !is_mapping || open.last().is_some_and(|outer| outer.is_in_list);
                open.push(Collection { is_mapping, is_in_list, nodes: 0, key: None });
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => {
                open.pop();
                // Without a bracket, it is placed at what follows.
                end = if written.starts_with([']', '}']) { bytes.start + 1 } else { end };
            }
            // So is a value that is left out.
            Event::Scalar(ref value, ..)
                if value.is_empty() && !written.starts_with(['"', '\'']) => {}
            Event::Scalar(..) | Event::Alias(_) => end = bytes.start + written.len(),
            _ => continue,
        }
        let Some(holder) = open.last_mut().filter(|holder| holder.is_mapping) else { continue };
        holder.nodes += 1;
        if let Some(key) = holder.key.take() {
            keys[key].whole.end = end;
        } else if holder.nodes % 2 == 1 && matches!(event, Event::Scalar(..)) && bytes.start < end {
            holder.key = Some(keys.len());
            keys.push(Key {
                name: bytes.start..end,
                owner: 0..0,
                whole: bytes.start..end,
                is_in_list: holder.is_in_list,
            });
        }
    }
    Some(keys)
}
