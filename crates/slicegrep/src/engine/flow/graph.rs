//! The part of the call graph that has been looked at so far.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use foldhash::{HashMap, HashSet};

use crate::files::Class;
use crate::symbols::{Direction, Hop, Node, References, Via};
use crate::syntax::Kind;
use crate::text::is_compound;

/// A plain call costs this much. The less likely a hop is to be the main way, the more it costs.
pub(super) const CALL: u32 = 100;

/// The lines by which one node leads to another.
#[derive(Clone)]
pub(super) struct Edge {
    /// The likeliest first.
    pub hops: Vec<Hop>,
    pub cost: u32,
}

/// The nodes of a flow, in the order of execution.
pub(super) type Way = Vec<Node>;

pub(super) struct Graph<'a> {
    pub references: &'a References<'a>,
    has_tests: bool,
    /// A call of a function by itself is an edge.
    pub has_loops: bool,
    callees: HashMap<Node, BTreeMap<Node, Edge>>,
    callers: HashMap<Node, Vec<Node>>,
    expanded: HashSet<(Node, Direction)>,
}

/// The cheapest known way between a node and the nearest of some others.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub cost: u32,
    /// The next node on that way.
    pub back: Option<Node>,
}

impl<'a> Graph<'a> {
    pub fn new(references: &'a References<'a>, has_tests: bool) -> Graph<'a> {
        Graph {
            references,
            has_tests,
            has_loops: false,
            callees: HashMap::default(),
            callers: HashMap::default(),
            expanded: HashSet::default(),
        }
    }

    pub fn is_expanded(&self, node: Node, direction: Direction) -> bool {
        self.expanded.contains(&(node, direction))
    }

    /// Finds all the edges on one side of `node`, once.
    pub fn expand(&mut self, node: Node, direction: Direction) {
        if !self.expanded.insert((node, direction)) || self.references.source.is_cancelled() {
            return;
        }
        let hops = match direction {
            Direction::Callees => self.references.hops_from(node),
            Direction::Callers => self.references.hops_to(node),
        };
        for hop in hops {
            let is_in_test =
                || is_test(self.references, hop.from) || is_test(self.references, hop.to);
            if (hop.from != hop.to || self.has_loops) && (self.has_tests || !is_in_test()) {
                self.add(hop);
            }
        }
    }

    fn add(&mut self, hop: Hop) {
        let class = |node: Node| Class::of(self.references.source.path(node.file));
        let is_aside = class(hop.from) != class(hop.to) || class(hop.from) == Class::Example;
        let references = self.references;
        let name =
            references.symbol_of(hop.to).map_or("", |symbol| references.resolver.name(symbol));
        let is_wild_guess = matches!(hop.via, Via::Name { .. }) && !is_compound(name);
        // Most who read a variable run nothing of what made it.
        let is_variable = hop.to.definition.is_some_and(|at| {
            references.source.outline(hop.to.file).definitions[at].kind == Kind::Value
        });
        let doubts = [is_aside, is_wild_guess, is_variable && hop.via == Via::Value];
        let cost = cost_of(hop.via) + doubts.map(u32::from).iter().sum::<u32>() * CALL;
        let edge = self.callees.entry(hop.from).or_default().entry(hop.to).or_insert_with(|| {
            self.callers.entry(hop.to).or_default().push(hop.from);
            Edge { hops: Vec::new(), cost }
        });
        if edge.hops.iter().all(|known| known.line != hop.line) {
            edge.hops.push(hop);
            edge.hops.sort_by_key(|hop| (cost_of(hop.via), hop.line));
            edge.cost = edge.cost.min(cost);
        }
    }

    pub fn edge(&self, from: Node, to: Node) -> &Edge {
        &self.callees[&from][&to]
    }

    /// The known callers or callees of `node`, each with its edge.
    pub fn neighbours(&self, node: Node, direction: Direction) -> Vec<(Node, &Edge)> {
        match direction {
            Direction::Callees => self
                .callees
                .get(&node)
                .into_iter()
                .flatten()
                .map(|(&to, edge)| (to, edge))
                .collect(),
            Direction::Callers => self
                .callers
                .get(&node)
                .into_iter()
                .flatten()
                .map(|&from| (from, self.edge(from, node)))
                .collect(),
        }
    }

    /// All that the known edges lead to from `starts`.
    pub fn reach(&self, starts: &[Node], direction: Direction) -> BTreeMap<Node, Reach> {
        let mut reached = BTreeMap::new();
        let mut waiting: BinaryHeap<_> =
            starts.iter().map(|&node| Reverse((0, node, None))).collect();
        while let Some(Reverse((cost, node, back))) = waiting.pop() {
            if reached.contains_key(&node) {
                continue;
            }
            reached.insert(node, Reach { cost, back });
            let onward = self
                .neighbours(node, direction)
                .into_iter()
                .filter(|(next, _)| !reached.contains_key(next));
            waiting
                .extend(onward.map(|(next, edge)| Reverse((cost + edge.cost, next, Some(node)))));
        }
        reached
    }
}

/// `node` and those that `reached` leads back through.
pub(super) fn trace_back(reached: &BTreeMap<Node, Reach>, node: Node) -> Vec<Node> {
    std::iter::successors(Some(node), |node| reached[node].back).collect()
}

pub(super) fn is_test(references: &References, node: Node) -> bool {
    let source = references.source;
    Class::of(source.path(node.file)) == Class::Test
        || node.definition.is_some_and(|at| source.outline(node.file).definitions[at].test)
}

fn cost_of(via: Via) -> u32 {
    let doubt = |among: usize| (among as f32).ln();
    let calls = match via {
        Via::Call => 1.0,
        Via::Value => 1.3,
        Via::Dispatch { among, .. } => 1.0 + 0.3 * doubt(among),
        Via::Name { among } => 2.0 + 0.7 * doubt(among),
    };
    (calls * CALL as f32) as u32
}
