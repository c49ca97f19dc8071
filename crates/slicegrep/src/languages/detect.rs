//! Which language a file is in. Nothing else looks at a suffix.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::ALL;
use super::language::{Content, Language};
use crate::syntax::Parse;
use crate::text::is_among;

type Lookup = HashMap<&'static str, &'static Language>;

static BY_SUFFIX: LazyLock<Lookup> = LazyLock::new(|| lookup(|language| language.suffixes));
static BY_NAME: LazyLock<Lookup> = LazyLock::new(|| lookup(|language| language.file_names));
static COMPONENT_ENDINGS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let components = all().filter(|language| language.is_component);
    let suffixes = components.flat_map(|language| language.suffixes.split(' '));
    suffixes.map(|suffix| format!(".{suffix}")).collect()
});

pub(super) fn all() -> impl Iterator<Item = &'static Language> {
    ALL.iter().copied().flatten()
}

fn lookup(keys: fn(&Language) -> &'static str) -> Lookup {
    all()
        .flat_map(|language| keys(language).split_whitespace().map(move |key| (key, language)))
        .collect()
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl Language {
    /// `text` settles what the name leaves open: a script's interpreter, a header's language.
    pub fn of(path: &str, text: &str) -> &'static Language {
        let name = file_name(path);
        let found = BY_NAME.get(name).copied().or_else(|| match name.rsplit_once('.') {
            Some((_, suffix)) => by_claim(suffix, text).or_else(|| by_suffix(suffix)),
            None => by_interpreter(text),
        });
        found.unwrap_or(&Language::DATA)
    }

    /// Going by the name alone.
    pub fn of_path(path: &str) -> &'static Language {
        Language::of(path, "")
    }
}

fn by_claim(suffix: &str, text: &str) -> Option<&'static Language> {
    let claims = |language: &&Language| language.claims.is_some_and(|claims| claims(suffix, text));
    (!text.is_empty()).then(|| all().find(claims))?
}

fn by_suffix(suffix: &str) -> Option<&'static Language> {
    let in_lower_case = || {
        suffix.contains(char::is_uppercase).then(|| BY_SUFFIX.get(&*suffix.to_ascii_lowercase()))
    };
    BY_SUFFIX.get(suffix).or_else(|| in_lower_case()?).copied()
}

fn by_interpreter(text: &str) -> Option<&'static Language> {
    let line = text.strip_prefix("#!")?.lines().next()?;
    all().find(|language| language.interpreters.split_whitespace().any(|name| line.contains(name)))
}

/// The parse of `text`, whose lines end in a bare line feed, as the file at `path`.
pub(crate) fn parse<'a>(path: &'a str, text: &'a str) -> Parse<'a> {
    let language = Language::of(path, text);
    let code = language.scripts.map_or(Cow::Borrowed(text), |scripts| Cow::Owned(scripts(text)));
    Parse::new(language.syntax, text, code, component_name(path))
}

/// Whether `path` is named like source in a programming language, with or without a grammar.
pub(crate) fn is_code(path: &str) -> bool {
    Language::of_path(path).content == Content::Code
}

/// Whether `path` is named like documentation.
pub(crate) fn is_prose(path: &str) -> bool {
    Language::of_path(path).content == Content::Prose
}

/// Whether a file with this stem stands for its folder, in some language.
pub(crate) fn is_folder_module(stem: &str) -> bool {
    all().any(|language| language.folder_module == Some(stem))
}

/// Whether the file at `path` holds what its package exports.
pub(crate) fn is_facade(path: &str) -> bool {
    is_among(file_name(path), Language::of_path(path).facades)
}

/// Whether a file with this stem is either of those, so that its folder names it better.
pub(crate) fn is_package_front(stem: &str) -> bool {
    static STEMS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let facades = all().flat_map(|language| language.facades.split_whitespace());
        let stems = facades.filter_map(|name| name.split('.').next());
        stems.chain(all().filter_map(|language| language.folder_module)).collect()
    });
    STEMS.contains(&stem)
}

/// The name of the component that the file at `path` is.
pub(crate) fn component_name(path: &(impl AsRef<OsStr> + ?Sized)) -> Option<&str> {
    // Every look-up asks this of every file, so most are turned away by their last bytes.
    let path = path.as_ref();
    let is_ending = |ending: &&String| path.as_encoded_bytes().ends_with(ending.as_bytes());
    let ending = COMPONENT_ENDINGS.iter().find(is_ending)?;
    let mut parts = path.to_str()?.strip_suffix(ending.as_str())?.rsplit(['/', '\\']);
    parts.next().filter(|stem| *stem != "index").or_else(|| parts.next())
}
