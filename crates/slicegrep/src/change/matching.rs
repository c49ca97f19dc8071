//! Finds what each old definition has become: the same in place, or renamed, or moved.

use foldhash::{HashMap, HashSet};

use super::signature::signature;
use super::similarity::{likeness, replacements, runs_by_word, subwords, word_pairs};
use super::{FileChange, FileVersion};
use crate::syntax::{Definition, LineKind};

/// A body of fewer words could be alike by chance, so it needs a use that was renamed with it.
const FEWEST_WORDS: usize = 12;
const ALIKE: f32 = 0.75;
/// What is enough where the new name took the old one's place in a use, or in the definition.
const ALIKE_IF_REPLACED: f32 = 0.3;
/// By this much the best candidate must beat the next.
const LEAD: f32 = 0.1;
/// Beyond this many pairs, only namesakes and replaced names are compared.
const MOST_PAIRS: usize = 250_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct DefinitionId {
    /// The file's position in the change.
    pub file: usize,
    /// The definition's position in one of that file's outlines.
    pub definition: usize,
}

/// A definition that has no counterpart in its own place.
struct Unpaired<'a> {
    id: DefinitionId,
    definition: &'a Definition,
    words: Vec<u64>,
}

struct Pair<'a> {
    score: f32,
    old: &'a Unpaired<'a>,
    new: &'a Unpaired<'a>,
}

pub(super) fn defined(
    version: &Option<FileVersion>,
    at: usize,
) -> Option<(&FileVersion, &Definition)> {
    version.as_ref().map(|version| (version, &version.outline.definitions[at]))
}

pub(super) fn definitions(version: &Option<FileVersion>) -> &[Definition] {
    version.as_ref().map_or(&[], |version| &version.outline.definitions)
}

/// What each old definition has become, unless it is gone.
pub(crate) fn successors(files: &[FileChange]) -> HashMap<DefinitionId, DefinitionId> {
    let mut successors = HashMap::default();
    for (number, file) in files.iter().enumerate() {
        let id = |definition| DefinitionId { file: number, definition };
        successors.extend(in_place(file).into_iter().map(|(old, new)| (id(old), id(new))));
    }
    add_renamed_and_moved(files, &mut successors);
    successors
}

/// The pairs of old and new definitions that kept their name and their owner.
fn in_place(file: &FileChange) -> HashMap<usize, usize> {
    let (old, new) = (definitions(&file.old), definitions(&file.new));
    let kept: HashMap<usize, usize> =
        file.lines.iter().filter_map(|line| line.old.zip(line.new)).collect();
    let mut by_name: HashMap<&str, Vec<usize>> = HashMap::default();
    new.iter()
        .enumerate()
        .for_each(|(at, definition)| by_name.entry(&definition.name).or_default().push(at));
    let head = |version: &Option<FileVersion>, definition: &Definition| {
        version.as_ref().map(|version| signature(version, definition))
    };
    // Overloads share a name, so the closest likeness is tried first.
    type Test<'a> = &'a dyn Fn(&Definition, &Definition) -> bool;
    let ways: [Test; 4] = [
        &|a, b| a.qualified == b.qualified && kept.get(&a.line) == Some(&b.line),
        &|a, b| a.qualified == b.qualified && head(&file.old, a) == head(&file.new, b),
        &|a, b| a.qualified == b.qualified,
        &|a, b| kept.get(&a.line) == Some(&b.line),
    ];
    let mut pairs = HashMap::default();
    for way in ways {
        for (at, definition) in old.iter().enumerate() {
            if let Some(free) =
                by_name.get_mut(&*definition.name).filter(|_| !pairs.contains_key(&at))
                && let Some(found) = free.iter().position(|&other| way(definition, &new[other]))
            {
                pairs.insert(at, free.remove(found));
            }
        }
    }
    pairs
}

/// The definitions on one `side` of the change that are not `paired`.
fn unpaired(
    files: &[FileChange],
    side: fn(&FileChange) -> &Option<FileVersion>,
    is_paired: impl Fn(&DefinitionId) -> bool,
) -> Vec<Unpaired<'_>> {
    let ids = |file| {
        (0..definitions(side(&files[file])).len())
            .map(move |definition| DefinitionId { file, definition })
    };
    let with_words = |id: DefinitionId| {
        let (version, definition) = defined(side(&files[id.file]), id.definition)
            .filter(|(_, definition)| definition.is_symbol())?;
        let code = definition
            .span
            .lines()
            .filter(|&line| version.outline.lines[line] != LineKind::Comment);
        let text = code.map(|line| version.text.line(line)).collect::<Vec<_>>().join("\n");
        Some(Unpaired { id, definition, words: word_pairs(&text, &definition.name) })
    };
    (0..files.len()).flat_map(ids).filter(|id| !is_paired(id)).filter_map(with_words).collect()
}

/// Pairs what is gone with what is new, where each is clearly the other's best match.
fn add_renamed_and_moved(
    files: &[FileChange],
    successors: &mut HashMap<DefinitionId, DefinitionId>,
) {
    let taken: HashSet<DefinitionId> = successors.values().copied().collect();
    let gone = unpaired(files, |file| &file.old, |id| successors.contains_key(id));
    let new = if gone.is_empty() {
        Vec::new()
    } else {
        unpaired(files, |file| &file.new, |id| taken.contains(id))
    };
    if new.is_empty() {
        return;
    }
    let mut pairs = matches(files, &gone, &new);
    pairs.sort_by(|a, b| b.score.total_cmp(&a.score));
    let (mut settled_old, mut settled_new) = (HashSet::default(), HashSet::default());
    let mut by_old: HashMap<DefinitionId, Vec<&Pair>> = HashMap::default();
    pairs.iter().for_each(|pair| by_old.entry(pair.old.id).or_default().push(pair));
    for &Pair { score, old, new } in &pairs {
        if settled_old.contains(&old.id) || settled_new.contains(&new.id) {
            continue;
        }
        let mut close = by_old[&old.id].iter().take_while(|other| other.score > score - LEAD);
        let is_rival = |other: &&Pair| {
            other.new.definition.name != new.definition.name && !settled_new.contains(&other.new.id)
        };
        let has_rival = old.definition.name != new.definition.name && close.any(is_rival);
        settled_old.insert(old.id);
        if !has_rival {
            settled_new.insert(new.id);
            successors.insert(old.id, new.id);
        }
    }
}

/// The pairs that are alike enough for one to have become the other.
fn matches<'a>(files: &[FileChange], gone: &'a [Unpaired], added: &'a [Unpaired]) -> Vec<Pair<'a>> {
    let (replaced, runs) = (replacements(files), runs_by_word(files));
    // A rewritten definition counts if it keeps half its name and took the old one's place twice.
    let took_its_place = |old: &str, new: &str| {
        let Some(([removed, _], [_, added])) = runs.get(old).zip(runs.get(new)) else {
            return false;
        };
        let places = removed.iter().filter(|run| added.binary_search(run).is_ok()).count();
        places >= 2
            && 2 * places >= removed.len()
            && likeness(&subwords(old), &subwords(new)) >= 0.5
    };
    let pair = |old: &'a Unpaired, new: &'a Unpaired| {
        let (before, after) = (&*old.definition.name, &*new.definition.name);
        let uses = if replaced.is_empty() {
            0
        } else {
            replaced.get(&(before, after)).copied().unwrap_or(0)
        };
        let score = score(old, new, uses, before != after && took_its_place(before, after))?;
        Some(Pair { score, old, new })
    };
    let mut by_name: HashMap<&str, Vec<&Unpaired>> = HashMap::default();
    added.iter().for_each(|new| by_name.entry(&new.definition.name).or_default().push(new));
    let mut new_names: HashMap<&str, Vec<&str>> = HashMap::default();
    replaced.keys().for_each(|&(old, new)| new_names.entry(old).or_default().push(new));
    new_names.values_mut().for_each(|names| names.sort_unstable());
    let candidates = |old: &Unpaired| -> Vec<&'a Unpaired> {
        if gone.len() * added.len() <= MOST_PAIRS {
            return added.iter().collect();
        }
        let name = &*old.definition.name;
        let names = new_names.get(name).into_iter().flatten().copied().chain([name]);
        names.filter_map(|name| by_name.get(name)).flatten().copied().collect()
    };
    let all = gone.iter().flat_map(|old| candidates(old).into_iter().map(move |new| (old, new)));
    all.filter(|(old, new)| old.definition.kind == new.definition.kind)
        .filter_map(|(old, new)| pair(old, new))
        .collect()
}

/// `uses` counts the lines in which the new name replaced the old.
fn score(old: &Unpaired, new: &Unpaired, uses: usize, took_its_place: bool) -> Option<f32> {
    let (before, after) = (old.definition, new.definition);
    let (alike, is_long) = (likeness(&old.words, &new.words), old.words.len() >= FEWEST_WORDS);
    let is_namesake = before.name == after.name;
    let is_match = match uses {
        _ if took_its_place => true,
        _ if is_namesake => {
            alike >= ALIKE_IF_REPLACED
                && (is_long || before.qualified == after.qualified || alike >= ALIKE)
        }
        0 => is_long && alike >= ALIKE,
        1 => alike >= if is_long { ALIKE_IF_REPLACED } else { ALIKE },
        _ => alike >= ALIKE_IF_REPLACED,
    };
    is_match.then(|| {
        let spelling = strsim::normalized_levenshtein(&before.qualified, &after.qualified) as f32;
        alike
            + 0.3 * (uses.min(3) as f32 + spelling + f32::from(took_its_place))
            + f32::from(is_namesake)
    })
}
