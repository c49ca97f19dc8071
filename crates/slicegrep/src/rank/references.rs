//! How much the rest of a folder uses each name that a file defines, going by spelling alone.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::Relevance;
use crate::files::FileId;
use crate::languages;
use crate::syntax::{Definition, Kind, LineKind};
use crate::text::{self, for_each_word, is_compound};

/// A file stands for its most used names, so that size alone does not win.
const NAMES_OF_FILE: usize = 8;
/// A map leads with at most this many files that have an entry point.
const MOST_ENTRY_FILES: usize = 3;
/// A name that a package exports counts as used by this many files.
const FACADE_WEIGHT: u32 = 4;
/// In the decorator of a route or a command.
const ENTRY_MARKS: &[&str] = &[
    ".route(", ".command(", ".group(", ".get(", ".post(", "Mapping(", "@Get(", "@Post(", "#[get(",
    "#[post(", "[HttpGet", "[HttpPost",
];

/// The names that one file defines, each with its `distinctness`, and the words of its code.
pub(crate) struct Mentions {
    file: FileId,
    defined: Vec<(u64, f32)>,
    words: Vec<u64>,
    /// The names of its `main`, its routes and its commands.
    entry_points: Vec<u64>,
    is_facade: bool,
}

impl Mentions {
    pub fn new(file: FileId, path: &str, text: &str) -> Mentions {
        let outline = languages::parse(path, text).rough_outline();
        let mut words = Vec::new();
        let code =
            text::lines(text).zip(&outline.lines).filter(|(_, kind)| **kind != LineKind::Comment);
        for ((_, line), _) in code {
            for_each_word(line, |_, word| words.push(xxh3_64(word.as_bytes())));
        }
        words.sort_unstable();
        words.dedup();
        words.shrink_to_fit();
        let named = outline.definitions.iter().filter(|definition| definition.kind != Kind::Block);
        let mut defined: Vec<(u64, f32)> = named
            .map(|definition| (xxh3_64(definition.name.as_bytes()), distinctness(definition)))
            .collect();
        defined.sort_by(|(a, a_weight), (b, b_weight)| a.cmp(b).then(b_weight.total_cmp(a_weight)));
        defined.dedup_by_key(|(name, _)| *name);
        let lines: Vec<&str> = text::lines(text).map(|(_, line)| line).collect();
        let is_entry = |definition: &&Definition| {
            let mut decorators = lines[definition.span.start..definition.line]
                .iter()
                .filter(|line| line.trim_start().starts_with(['@', '#', '[']));
            definition.kind == Kind::Function
                && !definition.test
                && (definition.name.eq_ignore_ascii_case("main")
                    || decorators.any(|line| ENTRY_MARKS.iter().any(|mark| line.contains(mark))))
        };
        let entry_points = outline
            .definitions
            .iter()
            .filter(is_entry)
            .map(|definition| xxh3_64(definition.name.as_bytes()))
            .collect();
        let is_facade = languages::is_facade(path);
        Mentions { file, defined, words, entry_points, is_facade }
    }
}

/// How likely the same word elsewhere is to mean this definition.
fn distinctness(definition: &Definition) -> f32 {
    let name = &definition.name;
    let of_spelling = match name.len() {
        ..3 => 0.01,
        _ if name.starts_with("__") => 0.01,
        _ if is_compound(name)
            || (definition.kind == Kind::Type && name.starts_with(char::is_uppercase)) =>
        {
            1.0
        }
        _ => 0.08,
    };
    let of_kind = match (definition.kind, definition.parent) {
        (Kind::Type, _) => 1.0,
        (Kind::Value | Kind::Module, Some(_)) => 0.05,
        (Kind::Value | Kind::Module, None) | (_, Some(_)) => 0.3,
        _ => 1.0,
    };
    of_spelling * of_kind
}

pub(crate) struct References {
    files: Vec<Mentions>,
    names: HashMap<u64, Spread>,
}

/// How many files define a name, and how many have it.
#[derive(Default)]
struct Spread {
    definers: u32,
    holders: u32,
}

impl References {
    pub fn new(files: Vec<Mentions>) -> References {
        let mut names: HashMap<u64, Spread> = HashMap::default();
        for (name, _) in files.iter().flat_map(|file| &file.defined) {
            names.entry(*name).or_default().definers += 1;
        }
        for file in &files {
            let weight = if file.is_facade { FACADE_WEIGHT } else { 1 };
            for word in &file.words {
                names.entry(*word).and_modify(|spread| spread.holders += weight);
            }
        }
        References { files, names }
    }

    /// The other files that have a name are shared out between those that define it.
    fn uses(&self, name: u64) -> f32 {
        self.names.get(&name).map_or(0.0, |&Spread { definers, holders }| {
            holders.saturating_sub(definers) as f32 / definers as f32
        })
    }

    pub(super) fn entry_points(&self, file: FileId) -> impl Fn(&Definition) -> bool {
        let names = self
            .files
            .iter()
            .find(|mentions| mentions.file == file)
            .map_or(&[][..], |mentions| &mentions.entry_points);
        |definition| names.contains(&xxh3_64(definition.name.as_bytes()))
    }

    pub(super) fn of_definition(&self, definition: &Definition) -> f32 {
        distinctness(definition) * (0.1 + self.uses(xxh3_64(definition.name.as_bytes())))
    }

    /// With `relevance`, only files that it knows.
    pub fn best_files(&self, relevance: Option<&Relevance>, most: usize) -> Vec<FileId> {
        let score = |file: &Mentions| {
            let mut uses: Vec<f32> = file
                .defined
                .iter()
                .map(|&(name, weight)| weight * (0.1 + self.uses(name)))
                .collect();
            uses.sort_by(|a, b| b.total_cmp(a));
            let used: f32 = uses.iter().take(NAMES_OF_FILE).sum();
            (
                relevance
                    .map_or(used, |relevance| relevance.of_file(file.file) * (6.0 + used).ln()),
                file.file,
            )
        };
        let mut scored: Vec<(f32, FileId)> =
            self.files.iter().map(score).filter(|&(score, _)| score > 0.0).collect();
        scored.sort_by(|(a, a_file), (b, b_file)| b.total_cmp(a).then(a_file.cmp(b_file)));
        let entries = self
            .files
            .iter()
            .filter(|mentions| relevance.is_none() && !mentions.entry_points.is_empty());
        let mut files: Vec<FileId> =
            entries.map(|mentions| mentions.file).take(MOST_ENTRY_FILES.min(most / 3)).collect();
        scored.retain(|(_, file)| !files.contains(file));
        files.extend(scored.into_iter().take(most - files.len()).map(|(_, file)| file));
        files
    }
}
