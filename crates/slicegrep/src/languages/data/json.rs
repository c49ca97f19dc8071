//! The keys of JSON, which may have comments.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::Key;

pub(super) fn keys(text: &str) -> Option<Vec<Key>> {
    let root =
        parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default()).ok()?.value?;
    let (mut keys, mut waiting) = (Vec::new(), vec![(&root, false)]);
    while let Some((value, is_in_list)) = waiting.pop() {
        match value {
            Value::Array(list) => waiting.extend(list.elements.iter().map(|entry| (entry, true))),
            Value::Object(object) => {
                for property in &object.properties {
                    let (name, whole) = (
                        property.name.start()..property.name.end(),
                        property.start()..property.end(),
                    );
                    keys.push(Key { name, owner: 0..0, whole, is_in_list });
                    waiting.push((&property.value, is_in_list));
                }
            }
            _ => {}
        }
    }
    Some(keys)
}
