//! Turns ways through the graph into the lines that a report shows.

use super::graph::{Graph, Way};
use crate::engine::corpus::Corpus;
use crate::engine::uses;
use crate::files::FileId;
use crate::layout::{ShownLine, symbol};
use crate::report::{Flow, FlowRow, FlowStep};
use crate::span::Span;
use crate::symbols::{Direction, Hop, Node, Via};

const LONGEST_LINE: usize = 240;
const EXCERPT_MARGIN: usize = 80;
/// Where a function leads to the next on several lines, so many more are shown.
const FURTHER_LINES: usize = 2;

pub(super) struct Writer<'g, 'a> {
    pub graph: &'g Graph<'a>,
    pub path: &'g dyn Fn(FileId) -> String,
}

impl Writer<'_, '_> {
    pub fn flow(&self, way: &Way) -> Flow {
        let leading = way.array_windows().map(|&[from, to]| {
            let hops = &self.graph.edge(from, to).hops;
            let further = hops[1..].iter().take(FURTHER_LINES).map(|hop| self.hop(hop)).collect();
            FlowRow { further, ..self.hop(&hops[0]) }
        });
        Flow {
            rows: leading.chain(way.last().map(|&last| self.definition(last))).collect(),
            origin: None,
        }
    }

    /// The same, saying whether it starts where nothing leads to.
    pub fn flow_from_above(&self, way: &Way) -> Flow {
        let origin = match self.graph.neighbours(way[0], Direction::Callers).len() {
            0 if way[0].definition.is_none() => "from the file's own code",
            0 if self.graph.is_expanded(way[0], Direction::Callers) => "no caller found above",
            0 => "callers above not sought",
            _ => "more callers above",
        };
        Flow { origin: Some(origin), ..self.flow(way) }
    }

    pub fn definition(&self, node: Node) -> FlowRow {
        let outline = self.graph.references.source.outline(node.file);
        self.row(node, node.definition.map_or(0, |at| outline.definitions[at].line), node)
    }

    pub fn hop(&self, hop: &Hop) -> FlowRow {
        let resolver = &self.graph.references.resolver;
        let through = |base| match resolver.owner_of(base) {
            Some(owner) => format!("{}.{}", resolver.name(owner), resolver.name(base)),
            None => resolver.name(base).to_owned(),
        };
        let mark = match hop.via {
            Via::Call => None,
            Via::Value => Some("as a value".into()),
            Via::Dispatch { base, among: 1 } => {
                Some(format!("possible, through {}", through(base)))
            }
            Via::Dispatch { base, among } => {
                Some(format!("possible, 1 of {among} for {}", through(base)))
            }
            Via::Name { .. } => Some("possible".into()),
        };
        let mut row = self.row(hop.from, hop.line, hop.to);
        row.step.certain = matches!(hop.via, Via::Call | Via::Value);
        FlowRow { mark, ..row }
    }

    /// A long line is cut around the name of `named`.
    fn row(&self, node: Node, line: usize, named: Node) -> FlowRow {
        let references = self.graph.references;
        let (source, outline) = (references.source, references.source.outline(node.file));
        let text = source
            .file(node.file)
            .map_or("", |read| read.bytes_of(Span::line(line)).of(&read.text))
            .trim();
        let name =
            references.symbol_of(named).map_or("", |symbol| references.resolver.name(symbol));
        let found = text.find(name).map(|at| at..at + name.len());
        let symbol = node.definition.map(|at| symbol(&outline.definitions[at]).into_owned());
        FlowRow {
            step: FlowStep { file: (self.path)(node.file), line: line + 1, symbol, certain: true },
            node,
            text: ShownLine::excerpt(text, found, LONGEST_LINE, EXCERPT_MARGIN).text.into_owned(),
            mark: None,
            further: Vec::new(),
        }
    }
}

/// As it was typed, for a file that was searched.
pub(super) fn shown_path<'a>(
    searched: &'a Corpus,
    whole: &'a Corpus,
) -> impl Fn(FileId) -> String + 'a {
    let in_searched = uses::positions_in(searched, whole);
    move |file| {
        in_searched(file)
            .map_or_else(|| whole.tree.shown_path(file), |file| searched.tree.shown_path(file))
    }
}
