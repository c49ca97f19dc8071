//! How running one piece of code leads to another: between two symbols, up from one, or for a question.

mod between;
mod end;
mod for_question;
mod graph;
mod steps;
mod topic;
mod upward;
mod weights;
mod words;

use std::path::Path;

use self::end::End;
pub(super) use self::for_question::beside_slices;
use self::graph::Graph;
use self::steps::{Writer, shown_path};
use super::corpus::{Corpus, Project};
use super::coverage;
use crate::error::Result;
use crate::files::{FileId, readings};
use crate::query::{Name, reads_as_prose};
use crate::report::{FlowRow, Flows};
use crate::scan::Skips;
use crate::symbols::{Direction, Node, References};

/// Of each end, where no way was found.
const NEAREST: usize = 6;

pub(super) enum Answer {
    Flows(Box<Flows>),
    /// This symbol occurs nowhere.
    Absent(String),
}

/// `searched` picks the symbols, or the files that words are sought in. A flow runs anywhere in `whole`.
pub(super) fn find(searched: &Corpus, whole: &Corpus, query: &str) -> Result<Answer> {
    let to = searched.request.to.as_deref();
    if is_words(query) && to.is_none() {
        return Ok(Answer::Flows(for_question::find(searched, whole, query)?.into()));
    }
    let mut ends = Vec::new();
    for symbol in [query].into_iter().chain(to) {
        let Some(end) = End::find(searched, whole, symbol)? else {
            return Ok(Answer::Absent(symbol.into()));
        };
        ends.push(end);
    }
    let has_tests = ends.iter().any(|end| end.is_test);
    let project = Project::new(whole).with_tests(has_tests);
    let references = References::new(&project);
    let mut graph = Graph::new(&references, has_tests);
    let path = shown_path(searched, whole);
    let mut flows = match &ends[..] {
        [start, end] => between(&mut graph, start, end, &path),
        _ => upward(&mut graph, &ends[0], &path),
    };
    let notes =
        std::mem::replace(&mut flows.summary, coverage::summary(searched, Skips::default())).notes;
    flows.summary.notes.extend(notes);
    if to.is_none() || flows.flows.is_empty() {
        flows.summary.notes.extend(coverage::note_on_unread_code(whole, &path));
    }
    flows.query = [query].into_iter().chain(to).map(str::to_owned).collect();
    Ok(Answer::Flows(flows.into()))
}

fn is_words(query: &str) -> bool {
    let is_phrase = query.trim().contains(' ')
        && Name::parse(query).is_none()
        && readings(Path::new(query)).next().is_none();
    is_phrase || (reads_as_prose(query) && !query.contains(['#', ':']))
}

fn between(graph: &mut Graph, start: &End, end: &End, path: &dyn Fn(FileId) -> String) -> Flows {
    let starts = [&start.nodes[..], &start.members].concat();
    graph.has_loops = start.nodes == end.nodes;
    let search = between::find(graph, &starts, &end.nodes);
    let writer = Writer { graph, path };
    let mut flows = Flows {
        flows: search.ways.iter().map(|way| writer.flow(way)).collect(),
        ..Flows::default()
    };
    let ends = format!("from {} to {}", start.described, end.described);
    if !flows.flows.is_empty() {
        flows.summary.notes.push(ends);
        return flows;
    }
    let limit = if search.is_cut { " before the search reached its limit" } else { "" };
    flows.summary.notes.push(format!("no way was found {ends}{limit}; one may yet pass through events, reflection or other projects"));
    let nearest = |nodes: &[Node], direction| -> Vec<FlowRow> {
        let edges = nodes.iter().flat_map(|&node| writer.graph.neighbours(node, direction));
        let mut hops: Vec<_> = edges.map(|(_, edge)| (edge.cost, edge.hops[0])).collect();
        hops.sort_by_key(|&(cost, hop)| (cost, hop.from, hop.line));
        hops.dedup_by_key(|(_, hop)| (hop.from, hop.line));
        hops.iter().take(NEAREST).map(|(_, hop)| writer.hop(hop)).collect()
    };
    Flows {
        leaving: nearest(&starts, Direction::Callees),
        arriving: nearest(&end.nodes, Direction::Callers),
        ..flows
    }
}

fn upward(graph: &mut Graph, end: &End, path: &dyn Fn(FileId) -> String) -> Flows {
    let ways = upward::find(graph, &end.nodes);
    let writer = Writer { graph, path };
    let mut flows = Flows {
        flows: ways.iter().map(|way| writer.flow_from_above(way)).collect(),
        ..Flows::default()
    };
    flows.summary.notes.push(match &ways[..] {
        [] => format!(
            "no caller of {} was found{}; it may be an entry point, or be called through events, reflection or other projects",
            end.described,
            if end.is_test { "" } else { " outside tests" }
        ),
        _ => format!("the likeliest ways to {}; --uses lists every caller", end.described),
    });
    flows
}
