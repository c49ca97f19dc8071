//! The ways from one symbol to another. The search grows from both ends until they meet.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use foldhash::{HashMap, HashSet};

use super::graph::{CALL, Edge, Graph, Reach, Way, trace_back};
use crate::symbols::{Direction, Node};

/// A search ends after reading about this many files, counted again for each name.
const MOST_WORK: usize = 6000;
/// The same, once one side has nothing left to follow.
const MOST_WORK_ALONE: usize = 800;
/// What finding the callees of a function counts as.
const CALLEES_WORK: usize = 8;
/// Once a way is known, this much more is spent on finding others.
const FURTHER_WORK: usize = 400;
/// A way that costs this much more than the best is not shown.
const DETOUR: u32 = 4 * CALL + CALL / 2;
const MOST_WAYS: usize = 8;

pub(super) struct Search {
    pub ways: Vec<Way>,
    /// It stopped at its limit, and not for want of anything to follow.
    pub is_cut: bool,
}

struct Side {
    direction: Direction,
    waiting: BinaryHeap<Reverse<(u32, Node)>>,
    costs: HashMap<Node, u32>,
    work: usize,
}

impl Side {
    fn new(starts: &[Node], direction: Direction) -> Side {
        let waiting = starts.iter().map(|&node| Reverse((0, node))).collect();
        Side { direction, waiting, costs: starts.iter().map(|&node| (node, 0)).collect(), work: 0 }
    }

    /// Its work once it has taken its next step, if it has one.
    fn work_after_step(&self, graph: &Graph) -> Option<usize> {
        let &Reverse((_, node)) = self.waiting.peek()?;
        Some(
            self.work
                + match self.direction {
                    Direction::Callees => CALLEES_WORK,
                    Direction::Callers => 1 + graph.references.cost_of_hops_to(node),
                },
        )
    }

    /// Returns the nodes that it reached.
    fn step(&mut self, graph: &mut Graph) -> Vec<Node> {
        let work = self.work_after_step(graph);
        let Some(Reverse((cost, node))) =
            self.waiting.pop().filter(|&Reverse((cost, node))| cost == self.costs[&node])
        else {
            return Vec::new();
        };
        self.work = work.unwrap_or(self.work);
        graph.expand(node, self.direction);
        let mut reached = Vec::new();
        for (next, edge) in graph.neighbours(node, self.direction) {
            if self.costs.get(&next).is_none_or(|&known| cost + edge.cost < known) {
                self.costs.insert(next, cost + edge.cost);
                self.waiting.push(Reverse((cost + edge.cost, next)));
                reached.push(next);
            }
        }
        reached
    }
}

pub(super) fn find(graph: &mut Graph, starts: &[Node], ends: &[Node]) -> Search {
    let mut sides = [Side::new(starts, Direction::Callees), Side::new(ends, Direction::Callers)];
    let (mut limit, mut best) = (MOST_WORK, u32::MAX);
    // Each side finds some edges that the other cannot, so either may go on alone.
    let next = |sides: &[Side; 2], graph: &Graph| {
        (0..2).filter_map(|at| Some((sides[at].work_after_step(graph)?, at))).min()
    };
    while let Some((work, at)) =
        next(&sides, graph).filter(|_| !graph.references.source.is_cancelled())
    {
        let total = work + sides[1 - at].work;
        let is_alone = sides[1 - at].waiting.is_empty();
        let radii: u32 = sides
            .iter()
            .filter_map(|side| side.waiting.peek().map(|&Reverse((cost, _))| cost))
            .sum();
        if total > limit
            || (is_alone && total > MOST_WORK_ALONE)
            || radii > best.saturating_add(DETOUR)
        {
            break;
        }
        for node in sides[at].step(graph) {
            if let Some(rest) = sides[1 - at].costs.get(&node) {
                best = best.min(sides[at].costs[&node] + rest);
                limit = limit.min(total + total / 2 + FURTHER_WORK);
            }
        }
    }
    Search {
        ways: likeliest(graph, starts, ends),
        is_cut: sides.iter().any(|side| !side.waiting.is_empty()),
    }
}

/// The best way, and then the best through each edge that those before it lack.
fn likeliest(graph: &Graph, starts: &[Node], ends: &[Node]) -> Vec<Way> {
    let (before, after) =
        (graph.reach(starts, Direction::Callees), graph.reach(ends, Direction::Callers));
    let (mut ways, mut shown, mut best) = (Vec::new(), HashSet::default(), None);
    for (cost, from, to) in edges_by_cost(graph, &before, &after) {
        let way: Way =
            trace_back(&before, from).into_iter().rev().chain(trace_back(&after, to)).collect();
        // A way from a function to itself has it at both ends.
        let inner = &way[usize::from(way.first() == way.last())..];
        let has_circle = inner.iter().collect::<HashSet<_>>().len() < inner.len();
        if has_circle || shown.contains(&[from, to]) {
            continue;
        }
        if ways.len() == MOST_WAYS || cost > *best.get_or_insert(cost) + DETOUR {
            break;
        }
        shown.extend(way.array_windows().copied());
        ways.push(way);
    }
    ways
}

/// Each edge that is on a way, with the cost of the best one through it.
fn edges_by_cost(
    graph: &Graph,
    before: &BTreeMap<Node, Reach>,
    after: &BTreeMap<Node, Reach>,
) -> Vec<(u32, Node, Node)> {
    let mut edges = Vec::new();
    for (&from, reach) in before {
        let through = |(to, edge): (Node, &Edge)| {
            Some((reach.cost + edge.cost + after.get(&to)?.cost, from, to))
        };
        edges.extend(graph.neighbours(from, Direction::Callees).into_iter().filter_map(through));
    }
    edges.sort_unstable();
    edges
}
