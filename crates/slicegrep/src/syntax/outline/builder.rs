//! From definitions as found to an outline: nesting, qualified names, docs and decorators.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Definition, Kind, LineKind, Outline};
use crate::span::Span;
use crate::text::lines;

/// Definitions nested deeper are left out.
pub(crate) const MAX_DEPTH: usize = 32;
/// In bytes. Longer names are cut.
pub(crate) const MAX_NAME: usize = 200;
/// In bytes. A longer qualified name gives way to the bare one.
const MAX_QUALIFIED: usize = 512;

/// What a line holds. Of several things on one line, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LineClass {
    Blank,
    /// Describes what follows it.
    Comment,
    /// Describes what encloses it.
    Docstring,
    Decorator,
    Import,
    Code,
}

pub(crate) struct RawDefinition<'a> {
    pub name: &'a str,
    /// An owner that is spelled out instead of enclosing, as in `A::b`. Often empty.
    pub owner: &'a str,
    pub kind: Kind,
    /// Decides the nesting, which lines cannot: one line may hold siblings.
    pub bytes: Range<usize>,
    /// Does not hold the comments and decorators above.
    pub span: Span,
    pub line: usize,
    /// The offset behind the name.
    pub name_end: u32,
    /// The line that opens the body.
    pub opening: usize,
    pub declaration: bool,
    /// A variable: of no interest if it turns out to lie in a function.
    pub variable: bool,
    /// Lends its name to the qualified names of its children.
    pub owns: bool,
    pub test: bool,
    pub guessed: bool,
    /// A field that a constructor sets: its owner is the class.
    pub is_field: bool,
}

impl<'a> RawDefinition<'a> {
    /// A definition that so far covers one line.
    pub fn new(name: &'a str, kind: Kind, line: usize, bytes: Range<usize>) -> Self {
        RawDefinition {
            name,
            owner: "",
            kind,
            bytes,
            span: Span::line(line),
            line,
            name_end: 0,
            opening: line,
            declaration: false,
            variable: false,
            owns: true,
            test: false,
            guessed: false,
            is_field: false,
        }
    }
}

pub(crate) struct RawOutline<'a> {
    pub definitions: Vec<RawDefinition<'a>>,
    /// One for each line.
    pub classes: Vec<LineClass>,
}

/// A definition that may yet get children.
struct Open {
    index: usize,
    end: usize,
    /// What the qualified names of its children begin with.
    prefix: Option<usize>,
}

impl RawOutline<'_> {
    /// No definitions, and nothing known of any line.
    pub fn plain(text: &str) -> Self {
        RawOutline { definitions: Vec::new(), classes: vec![LineClass::Blank; lines(text).count()] }
    }

    pub fn finish(mut self, text: &str) -> Outline {
        let lines: Vec<&str> = lines(text).map(|(_, line)| line.trim_ascii()).collect();
        self.definitions.sort_by_key(|raw| (raw.bytes.start, Reverse(raw.bytes.end)));
        let mut definitions: Vec<Definition> = Vec::with_capacity(self.definitions.len());
        let mut open: Vec<Open> = Vec::new();
        let mut fields = foldhash::HashSet::default();
        for raw in &self.definitions {
            while open.pop_if(|top| top.end <= raw.bytes.start).is_some() {}
            let parent = open.last().map(|top| &definitions[top.index]);
            let local = raw.variable && parent.is_some_and(|p| p.kind == Kind::Function);
            if local || open.len() >= MAX_DEPTH {
                continue;
            }
            let bounds = parent.map_or(Span::new(0, lines.len()), |parent| parent.span);
            let Some(mut definition) = self.place(raw, bounds, definitions.last(), &lines) else {
                continue;
            };
            if raw.is_field
                && !(parent.is_some_and(|definition| is_constructor(&definition.name))
                    && fields
                        .insert((open.len().checked_sub(2).map(|at| open[at].index), raw.name)))
            {
                continue;
            }
            let prefix =
                open.iter().rev().nth(usize::from(raw.is_field)).and_then(|outer| outer.prefix);
            let owners = prefix.map_or("", |at| &definitions[at].qualified);
            definition.qualified = qualify(owners, raw.owner, &definition.name);
            definition.parent = open.last().map(|top| top.index);
            definition.test |= parent.is_some_and(|parent| parent.test);
            let index = definitions.len();
            open.push(Open {
                index,
                end: open.last().map_or(raw.bytes.end, |top| top.end.min(raw.bytes.end)),
                prefix: if raw.owns { Some(index) } else { prefix },
            });
            definitions.push(definition);
        }
        let kinds = self.classes.iter().zip(&lines).map(|(class, line)| match class {
            _ if line.is_empty() => LineKind::Blank,
            LineClass::Comment | LineClass::Docstring => LineKind::Comment,
            LineClass::Import => LineKind::Import,
            LineClass::Blank | LineClass::Decorator | LineClass::Code => LineKind::Code,
        });
        Outline { definitions, lines: kinds.collect() }
    }

    /// Settles the lines of `raw` inside `bounds`, its parent's.
    fn place(
        &self,
        raw: &RawDefinition,
        bounds: Span,
        previous: Option<&Definition>,
        lines: &[&str],
    ) -> Option<Definition> {
        let (classes, line) = (&self.classes, raw.line);
        let earliest = previous.map_or(0, |previous| previous.signature.start);
        let mut span = raw.span.within(bounds).within(Span::new(earliest, lines.len()));
        if raw.name.is_empty() || !span.contains(line) || lines[line].is_empty() {
            return None;
        }
        while lines[span.end - 1].is_empty() {
            span.end -= 1;
        }

        // Of several definitions on a line, the first takes what stands above it.
        let leads = |at: usize| matches!(classes[at], LineClass::Comment | LineClass::Decorator);
        let first = (span.start..line).find(|&at| !leads(at)).unwrap_or(line);
        let floor = previous.map_or(0, |previous| previous.signature.start + 1);
        while span.start > floor && leads(span.start - 1) {
            span.start -= 1;
        }
        let signature = Span::new(first, raw.opening.clamp(first, span.end - 1) + 1);

        let above = self.run(LineClass::Comment, Span::new(span.start, first));
        let below = (signature.end..span.end)
            .find(|&at| classes[at] > LineClass::Comment)
            .filter(|&at| classes[at] == LineClass::Docstring)
            .and_then(|at| self.run(LineClass::Docstring, Span::new(at, span.end)));
        let decorators = || {
            let own_lines = (span.start..first).filter(|&at| classes[at] == LineClass::Decorator);
            own_lines.chain([first]).map(|at| lines[at])
        };
        let name = &raw.name[..raw.name.floor_char_boundary(MAX_NAME)];
        Some(Definition {
            name: if name.contains('\n') { name.replace('\n', " ") } else { name.to_owned() },
            qualified: String::new(),
            kind: raw.kind,
            parent: None,
            span,
            signature,
            line,
            name_end: raw.name_end,
            doc: below.or(above).unwrap_or(Span::new(first, first)),
            guessed: raw.guessed,
            declaration: raw.declaration || decorators().any(marks_stub),
            test: raw.test || (raw.kind != Kind::Heading && decorators().any(marks_test)),
        })
    }

    /// The first run of lines marked `class` in `span`.
    fn run(&self, class: LineClass, span: Span) -> Option<Span> {
        let start = span.lines().find(|&at| self.classes[at] == class)?;
        let end = (start..span.end).find(|&at| self.classes[at] != class).unwrap_or(span.end);
        Some(Span::new(start, end))
    }
}

fn qualify(owners: &str, owner: &str, name: &str) -> String {
    let length = owners.len() + owner.len() + name.len() + 2;
    if length > MAX_QUALIFIED {
        return name.to_owned();
    }
    let mut qualified = String::with_capacity(length);
    let spelled = owner
        .split(['.', ':', '\\'])
        .map(|part| part.split(['<', '[']).next().unwrap_or(part).trim())
        .filter(|part| !matches!(*part, "prototype" | "self" | "this" | "module" | "exports"));
    for part in [owners].into_iter().chain(spelled).filter(|part| !part.is_empty()) {
        qualified.extend([part, "."]);
    }
    qualified + name
}

/// The dotted name of the decorator that `line` begins with, and what follows it.
fn decorator(line: &str) -> Option<(&str, &str)> {
    let line = ["@", "#[", "["].iter().find_map(|sigil| line.strip_prefix(sigil))?;
    let line = &line[..line.floor_char_boundary(MAX_NAME)];
    let end = line.find(|c: char| !c.is_alphanumeric() && !"_.:".contains(c));
    Some(line.split_at(end.unwrap_or(line.len())))
}

fn marks_test(line: &str) -> bool {
    let Some((path, rest)) = decorator(line) else { return false };
    match path.rsplit(['.', ':']).next().unwrap_or(path) {
        "cfg" => rest.starts_with("(test)") || rest.starts_with("(all(test,"),
        "test" | "bench" | "rstest" | "test_case" | "Test" | "ParameterizedTest" | "TestCase"
        | "TestMethod" | "TestClass" | "TestFixture" | "Fact" | "Theory" => true,
        _ => path.starts_with("pytest."),
    }
}

fn marks_stub(line: &str) -> bool {
    decorator(line).is_some_and(|(path, _)| {
        matches!(path.rsplit('.').next(), Some("overload" | "abstractmethod"))
    })
}

pub(crate) fn is_constructor(name: &str) -> bool {
    ["__init__", "__new__", "__construct", "constructor", "init", "initialize", "new"]
        .contains(&name)
}

/// The offset behind `part`, which is a slice of `text`.
pub(super) fn end_of(part: &str, text: &str) -> u32 {
    (part.as_ptr().addr() + part.len()).wrapping_sub(text.as_ptr().addr()) as u32
}
