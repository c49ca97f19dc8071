//! The names that a file may define: all but those whose every occurrence is known to be a use.
//! It is a digest of the file's facts, small enough to read for every file that has a name.

use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::facts::{ByteRange, Facts};
use crate::text::for_each_word;

/// Hashes of the names as they are written and in lower case. A collision only makes for silence.
#[derive(bitcode::Encode, bitcode::Decode)]
pub(crate) struct Bindings(Vec<u32>);

impl Bindings {
    /// `code` is the file's text without its markup.
    pub(super) fn new(facts: &Facts, code: &str) -> Bindings {
        let own = facts
            .declarations
            .iter()
            .filter(|declaration| !declaration.kind.is_link() || declaration.is_alias);
        let declared: HashSet<u32> = own.map(|declaration| declaration.at.end).collect();
        let mut words = HashSet::default();
        for_each_word(code, |start, word| {
            let at = ByteRange::new(start, word.len());
            let may_define = match &facts.references_at(at).collect::<Vec<_>>()[..] {
                // A string that is nothing but a name may define it, as in `setattr(x, "name", 1)`.
                [] => facts
                    .text_around(at.start)
                    .is_none_or(|text| text.of(code).trim_matches(['"', '\'', '`', ':']) == word),
                references => {
                    declared.contains(&at.end)
                        || references.iter().any(|reference| reference.may_define)
                }
            };
            if may_define {
                words.insert(word);
            }
        });
        let mut keys: Vec<u32> =
            words.into_iter().flat_map(|word| [key(word, true), key(word, false)]).collect();
        keys.sort_unstable();
        Bindings(keys)
    }

    pub fn has(&self, name: &str, case_sensitive: bool) -> bool {
        self.0.binary_search(&key(name, case_sensitive)).is_ok()
    }

    pub fn bytes(&self) -> usize {
        4 * self.0.len()
    }
}

fn key(name: &str, case_sensitive: bool) -> u32 {
    let hash = if case_sensitive {
        xxh3_64(name.as_bytes())
    } else {
        !xxh3_64(name.to_lowercase().as_bytes())
    };
    hash as u32
}
