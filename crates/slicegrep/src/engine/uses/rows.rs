//! Puts the lines of a list of uses in order, and makes rows of them.

use super::Section;
use super::project::occurrences;
use super::relations::Relations;
use super::target::Target;
use crate::files::{Class, FileId, is_changelog};
use crate::layout::{ShownLine, symbol};
use crate::report::{FileCount, Listing, Row};
use crate::symbols::{Source, UseKind, Verdict};
use crate::text::is_compound;

const LONGEST_LINE: usize = 200;
const EXCERPT_MARGIN: usize = 60;

/// The certain lines first, then the possible ones, then text; in each, source before tests.
/// Last comes the text that is unlikely to matter.
pub(super) fn add(
    listing: &mut Listing,
    relations: Relations,
    sections: &[Section],
    target: &Target,
    path: impl Fn(FileId) -> String,
) {
    let (Relations { project, resolver }, name) = (relations, &*target.name);
    let owners: Option<Vec<&str>> =
        target.symbols.iter().map(|&it| Some(resolver.name(resolver.owner_of(it)?))).collect();
    // A member that is named by a plain word shares its spelling with any amount of prose.
    let owners = owners.filter(|it| !it.is_empty() && !is_compound(name));
    let mut all = Vec::new();
    for (at, section) in sections.iter().enumerate() {
        let lines: Vec<_> = section.lines.iter().collect();
        for of_file in lines.chunk_by(|a, b| a.0.0 == b.0.0) {
            let file = of_file[0].0.0;
            let path = &project.paths()[file];
            let texts: Vec<&str> = project.text(file).unwrap_or("").lines().collect();
            let is_home = target.symbols.iter().any(|it| it.file == file);
            for &(&(_, line), &(verdict, kind)) in of_file {
                let is_text = kind == UseKind::Text;
                let is_prose = |owners: &Vec<&str>| {
                    !is_home && !has_member(texts.get(line).unwrap_or(&""), name, owners)
                };
                let is_unlikely =
                    is_text && (is_changelog(path) || owners.as_ref().is_some_and(is_prose));
                let is_test = Class::of(path) == Class::Test;
                all.push(((is_unlikely, verdict, is_text, at, is_test, file), line, kind));
            }
        }
    }
    all.sort();
    listing.break_before = all.iter().position(|it| it.0.0);
    for group in all.chunk_by(|(a, ..), (b, ..)| a == b) {
        let (_, verdict, is_text, at, _, file) = group[0].0;
        let doubt =
            (verdict == Verdict::Possible).then_some(if is_text { "text" } else { "possible" });
        let label: Vec<&str> = doubt.into_iter().chain(sections[at].label.as_deref()).collect();
        let (outline, lines) =
            (project.outline(file), project.text(file).unwrap_or("").lines().collect::<Vec<_>>());
        for &(_, line, kind) in group {
            let (text, owner) = (lines.get(line).copied().unwrap_or(""), outline.owner(line));
            let shown = ShownLine::excerpt(
                text,
                text.find(name).map(|at| at..at + name.len()),
                LONGEST_LINE,
                EXCERPT_MARGIN,
            );
            listing.rows.push(Row {
                file: listing.counts.len(),
                line: line + 1,
                is_match: true,
                is_cut: shown.is_cut(),
                symbol: owner.map(|it| symbol(it).into_owned()),
                names_symbol: owner
                    .is_some_and(|it| it.line == line && !it.qualified.contains('.')),
                usage: Some((verdict == Verdict::Certain, kind)),
                text: shown.text.into_owned(),
                ..Row::default()
            });
        }
        listing.counts.push(FileCount { file: path(file), count: group.len() });
        listing.labels.push(label.join(" "));
    }
}

/// Whether `line` has `name` behind one of `owners`, or behind what could be a variable.
fn has_member(line: &str, name: &str, owners: &[&str]) -> bool {
    occurrences(line, name).any(|at| {
        let before = [".", "::", "#", "->"].iter().find_map(|it| line[..at].strip_suffix(it));
        let word =
            before.and_then(|it| it.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next());
        word.is_some_and(|it| owners.contains(&it) || !it.starts_with(char::is_uppercase))
    })
}
