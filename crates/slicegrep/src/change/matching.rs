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

/// A file's position in the change, and a definition's in one of that file's outlines.
pub(super) type DefinitionId = (usize, usize);

pub(super) fn defined(
    version: &Option<FileVersion>,
    at: usize,
) -> Option<(&FileVersion, &Definition)> {
    version.as_ref().map(|it| (it, &it.outline.definitions[at]))
}

pub(super) fn definitions(version: &Option<FileVersion>) -> &[Definition] {
    version.as_ref().map_or(&[], |it| &it.outline.definitions)
}

/// What each old definition has become, unless it is gone.
pub(crate) fn successors(files: &[FileChange]) -> HashMap<DefinitionId, DefinitionId> {
    let mut successors = HashMap::default();
    for (number, file) in files.iter().enumerate() {
        successors
            .extend(in_place(file).into_iter().map(|(old, new)| ((number, old), (number, new))));
    }
    add_renamed_and_moved(files, &mut successors);
    successors
}

/// The pairs of old and new definitions that kept their name and their owner.
fn in_place(file: &FileChange) -> HashMap<usize, usize> {
    let (old, new) = (definitions(&file.old), definitions(&file.new));
    let kept: HashMap<usize, usize> =
        file.lines.iter().filter_map(|it| it.old.zip(it.new)).collect();
    let mut by_name: HashMap<&str, Vec<usize>> = HashMap::default();
    new.iter().enumerate().for_each(|(at, it)| by_name.entry(&it.name).or_default().push(at));
    let head = |version: &Option<FileVersion>, it: &Definition| {
        version.as_ref().map(|version| signature(version, it))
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
                && let Some(found) = free.iter().position(|&it| way(definition, &new[it]))
            {
                pairs.insert(at, free.remove(found));
            }
        }
    }
    pairs
}

/// Pairs what is gone with what is new, where each is clearly the other's best match.
fn add_renamed_and_moved(
    files: &[FileChange],
    successors: &mut HashMap<DefinitionId, DefinitionId>,
) {
    let taken: HashSet<DefinitionId> = successors.values().copied().collect();
    let loose = |side: fn(&FileChange) -> &Option<FileVersion>,
                 is_paired: &dyn Fn(&DefinitionId) -> bool| {
        let all = files
            .iter()
            .enumerate()
            .flat_map(|(file, it)| (0..definitions(side(it)).len()).map(move |at| (file, at)));
        let with_words = |id: DefinitionId| {
            let (version, it) = defined(side(&files[id.0]), id.1).filter(|it| it.1.is_symbol())?;
            let code =
                it.span.lines().filter(|&line| version.outline.lines[line] != LineKind::Comment);
            let text = code.map(|line| version.text.line(line)).collect::<Vec<_>>().join("\n");
            Some((id, it, word_pairs(&text, &it.name)))
        };
        all.filter(|id| !is_paired(id)).filter_map(with_words).collect::<Vec<_>>()
    };
    let gone = loose(|it| &it.old, &|id| successors.contains_key(id));
    let new =
        if gone.is_empty() { Vec::new() } else { loose(|it| &it.new, &|id| taken.contains(id)) };
    if new.is_empty() {
        return;
    }
    let (replaced, runs) = (replacements(files), runs_by_word(files));
    let mut pairs = Vec::new();
    for (old, new_one) in gone
        .iter()
        .flat_map(|old| new.iter().map(move |it| (old, it)))
        .filter(|(a, b)| a.1.kind == b.1.kind)
    {
        let ((old_id, a, old_words), (new_id, b, new_words)) = (old, new_one);
        let uses = if replaced.is_empty() {
            0
        } else {
            replaced.get(&(&*a.name, &*b.name)).copied().unwrap_or(0)
        };
        if a.name != b.name && uses == 0 && gone.len() * new.len() > MOST_PAIRS {
            continue;
        }
        let (alike, is_long) = (likeness(old_words, new_words), old_words.len() >= FEWEST_WORDS);
        // A rewritten definition counts if it keeps half its name and took the old one's place twice.
        let is_successor = || {
            let Some(([removed, _], [_, added])) = runs.get(&*a.name).zip(runs.get(&*b.name))
            else {
                return false;
            };
            let places = removed.iter().filter(|it| added.binary_search(it).is_ok()).count();
            places >= 2
                && 2 * places >= removed.len()
                && likeness(&subwords(&a.name), &subwords(&b.name)) >= 0.5
        };
        let is_successor = a.name != b.name && is_successor();
        let is_match = is_successor
            || match uses {
                _ if a.name == b.name => {
                    alike >= ALIKE_IF_REPLACED
                        && (is_long || a.qualified == b.qualified || alike >= ALIKE)
                }
                0 => is_long && alike >= ALIKE,
                1 => alike >= if is_long { ALIKE_IF_REPLACED } else { ALIKE },
                _ => alike >= ALIKE_IF_REPLACED,
            };
        let spelling = strsim::normalized_levenshtein(&a.qualified, &b.qualified) as f32;
        let score = alike
            + 0.3 * (uses.min(3) as f32 + spelling + f32::from(is_successor))
            + if a.name == b.name { 1.0 } else { 0.0 };
        pairs.extend(is_match.then_some((score, (*old_id, &a.name), (*new_id, &b.name))));
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut settled_old, mut settled_new) = (HashSet::default(), HashSet::default());
    for (at, &(score, old, new)) in pairs.iter().enumerate() {
        if settled_old.contains(&old.0) || settled_new.contains(&new.0) {
            continue;
        }
        let mut close = pairs[at + 1..].iter().take_while(|it| it.0 > score - LEAD);
        let has_rival = old.1 != new.1
            && close.any(|it| it.1.0 == old.0 && it.2.1 != new.1 && !settled_new.contains(&it.2.0));
        settled_old.insert(old.0);
        if !has_rival {
            settled_new.insert(new.0);
            successors.insert(old.0, new.0);
        }
    }
}
