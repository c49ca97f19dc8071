//! Puts the lines of a list of uses in order, and makes rows of them.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::sections::{Line, Section, Turn};
use super::{Context, target};
use crate::files::{Class, FileId, is_changelog};
use crate::layout::{ShownLine, symbol};
use crate::options::View;
use crate::report::{FileCount, Listing, Row, Usage};
use crate::symbols::{Meaning, Source, Subject, find_word, is_name_part};
use crate::syntax::facts::UseKind;
use crate::text::{is_compound, printable};

const LONGEST_LINE: usize = 200;
const EXCERPT_MARGIN: usize = 60;

/// The rows under one header. Its fields are in the order of their weight for the sorting.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Group {
    /// Text that is unlikely to be about the symbol.
    is_unlikely: bool,
    is_possible: bool,
    is_text: bool,
    section: usize,
    is_test: bool,
    file: FileId,
}

/// A line, by the order of its fields.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Placed {
    /// Its section and its turn there, where the lines have an order of their own.
    turn: Option<(usize, Turn)>,
    group: Group,
    line: usize,
    usage: Usage,
}

/// Makes the rows of a project's lines.
struct Writer<'a, 'n> {
    context: Context<'a>,
    name: &'n str,
    lines: HashMap<FileId, Vec<&'a str>>,
}

/// The certain lines first, then the possible ones, then text; in each, source before tests.
/// Last comes the text that is unlikely to matter.
pub(in crate::engine) fn add(
    listing: &mut Listing,
    context: Context,
    sections: &[Section],
    subject: &Subject,
    path: &dyn Fn(FileId) -> String,
) {
    let (Context { project, references }, name) = (context, &*subject.name);
    let resolver = &references.resolver;
    let owners: Option<Vec<&str>> = subject
        .symbols
        .iter()
        .map(|&symbol| Some(resolver.name(resolver.owner_of(symbol)?)))
        .collect();
    // A member that is named by a plain word shares its spelling with any amount of prose.
    let owners = owners.filter(|owners| !owners.is_empty() && !is_compound(name));
    let homes: foldhash::HashSet<FileId> =
        subject.symbols.iter().map(|symbol| symbol.file).collect();
    let mut writer = Writer { context, name, lines: HashMap::default() };
    let mut rows: Vec<Placed> = Vec::new();
    for (section, Section { lines, order, .. }) in sections.iter().enumerate() {
        for (&place, &usage) in lines {
            let (Line { file, line }, is_text) = (place, usage.kind == UseKind::Text);
            let mut is_prose = |owners: &Vec<&str>| {
                !homes.contains(&file) && !has_member(writer.text(place), name, owners)
            };
            let is_unlikely = is_text
                && (is_changelog(project.path(file)) || owners.as_ref().is_some_and(&mut is_prose));
            let is_test = Class::of(project.path(file)) == Class::Test;
            let group = Group {
                is_unlikely,
                is_possible: usage.is_possible,
                is_text,
                section,
                is_test,
                file,
            };
            rows.push(Placed {
                turn: order.get(&place).map(|&turn| (section, turn)),
                group,
                line,
                usage,
            });
        }
    }
    rows.sort_unstable();
    for run in rows.chunk_by(|a, b| a.group == b.group) {
        let Group { is_unlikely, is_possible, is_text, section, file, .. } = run[0].group;
        listing.break_before = listing.break_before.or(is_unlikely.then_some(listing.rows.len()));
        let doubt = is_possible.then(|| if is_text { "text" } else { "possible" }.to_owned());
        let relation = if project.corpus.request.view == View::Calls { "by" } else { "of" };
        let whose = sections[section]
            .symbol
            .map(|symbol| format!("{relation} {}", target::qualified_name(context, symbol)));
        let package = project.package_of(file).map(|package| format!("in {package}"));
        let rows = run.iter().map(|&Placed { line, usage, .. }| Row {
            usage: Some(usage),
            ..writer.row(Line { file, line })
        });
        listing.add_group(
            path(file),
            doubt.into_iter().chain(whose).chain(package).collect::<Vec<_>>().join(" "),
            rows.collect(),
        );
    }
}

/// The lines that were left out, under what they mean.
pub(super) fn add_others(
    listing: &mut Listing,
    context: Context,
    others: &BTreeMap<Line, Meaning>,
    subject: &Subject,
    path: &dyn Fn(FileId) -> String,
) {
    let mut writer = Writer { context, name: &subject.name, lines: HashMap::default() };
    let mut groups: BTreeMap<(FileId, String), Vec<Row>> = BTreeMap::new();
    for (&place, meaning) in others {
        let means = in_words(context, meaning);
        let row = Row { means: Some(means.clone()), ..writer.row(place) };
        groups.entry((place.file, means)).or_default().push(row);
    }
    // Whoever asks for these wants them before prose.
    listing.break_before = None;
    listing.summary.others = others.len();
    for ((file, means), rows) in groups {
        listing.add_group(path(file), format!("means {means}"), rows);
    }
}

fn in_words(context: Context, meaning: &Meaning) -> String {
    match meaning {
        Meaning::Declaration(symbol) if context.references.resolver.is_local(*symbol) => {
            format!("the local {}", target::describe(context, *symbol))
        }
        Meaning::Declaration(symbol) => target::describe(context, *symbol),
        Meaning::Module(file) => format!("the module {}", printable(context.project.path(*file))),
        Meaning::Outside(name) => match (&*name.module, &*name.path) {
            ("", path) => format!("{path}, from outside the project"),
            (module, "") => format!("the package {module}"),
            (module, path) => format!("{path} of the package {module}"),
        },
    }
}

impl<'a> Writer<'a, '_> {
    fn text(&mut self, Line { file, line }: Line) -> &'a str {
        let project = self.context.project;
        let lines = self
            .lines
            .entry(file)
            .or_insert_with(|| project.text(file).unwrap_or("").lines().collect());
        lines.get(line).copied().unwrap_or("")
    }

    fn row(&mut self, place: Line) -> Row {
        let (text, outline) = (self.text(place), self.context.project.outline(place.file));
        let owner = outline.owner(place.line);
        let found = text.find(self.name).map(|at| at..at + self.name.len());
        let shown = ShownLine::excerpt(text, found, LONGEST_LINE, EXCERPT_MARGIN);
        Row {
            line: place.line + 1,
            is_match: true,
            is_cut: shown.is_cut(),
            symbol: owner.map(|owner| symbol(owner).into_owned()),
            names_symbol: owner
                .is_some_and(|owner| owner.line == place.line && !owner.qualified.contains('.')),
            text: shown.text.into_owned(),
            ..Row::default()
        }
    }
}

/// Whether `line` has `name` behind one of `owners`, or behind what could be a variable.
fn has_member(line: &str, name: &str, owners: &[&str]) -> bool {
    find_word(line, name, false).into_iter().any(|at| {
        let before = [".", "::", "#", "->"]
            .iter()
            .find_map(|mark| line[..at.start as usize].strip_suffix(mark));
        let word = before.and_then(|before| before.rsplit(|letter| !is_name_part(letter)).next());
        word.is_some_and(|word| owners.contains(&word) || !word.starts_with(char::is_uppercase))
    })
}

impl Listing {
    fn add_group(&mut self, file: String, label: String, rows: Vec<Row>) {
        let position = self.counts.len();
        self.counts.push(FileCount { file, count: rows.len() });
        self.labels.push(label);
        self.rows.extend(rows.into_iter().map(|row| Row { file: position, ..row }));
    }
}
