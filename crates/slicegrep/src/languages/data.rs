//! Settings and data.

use super::Language;

pub(super) static LANGUAGES: [Language; 1] =
    [Language { suffixes: "json yaml yml toml xml ini cfg", ..Language::DATA }];
