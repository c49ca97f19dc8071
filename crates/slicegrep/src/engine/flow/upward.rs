//! The ways by which a program gets to a symbol. Each function shares its chance of being on the
//! way that was meant among its callers, and the search follows the largest shares.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::graph::{CALL, Edge, Graph, Way};
use crate::symbols::{Direction, Node};

const MOST_WAYS: usize = 40;
/// Of the first way, which goes on to an entry point.
const LONGEST: usize = 24;
/// A later way goes up until it has only this share left of the chance that it started with.
const LEAST_SHARE: f32 = 0.2;
/// The further a hop is from the symbol, the less it says about it.
const FADE: f32 = 0.8;
/// About so many files are read, and twice as many for the first way.
const MOST_WORK: usize = 500;

struct Climb<'g, 'a> {
    graph: &'g mut Graph<'a>,
    /// About how many files were read, counted again for each name.
    work: usize,
    /// Of each node that is on a way: its chance, and the rest of its way.
    shown: BTreeMap<Node, Placed>,
    edges: HashSet<[Node; 2]>,
}

#[derive(Clone)]
struct Placed {
    chance: f32,
    way: Way,
}

pub(super) fn find(graph: &mut Graph, ends: &[Node]) -> Vec<Way> {
    let placed = |&end: &Node| (end, Placed { chance: 1.0, way: vec![end] });
    let mut climb = Climb {
        graph,
        work: 0,
        shown: ends.iter().map(placed).collect(),
        edges: HashSet::default(),
    };
    ends.iter().for_each(|&end| climb.graph.expand(end, Direction::Callers));
    let mut ways = Vec::new();
    while let Some(start) = climb.likeliest_branch().filter(|_| ways.len() < MOST_WAYS) {
        let least = if ways.is_empty() { 0.0 } else { start.chance * LEAST_SHARE };
        ways.push(climb.extend(start, least));
    }
    ways
}

impl Climb<'_, '_> {
    /// Each known caller of the head of `below`, as a way.
    fn branches(&self, below: &Placed) -> Vec<Placed> {
        let mut callers = self.graph.neighbours(below.way[0], Direction::Callers);
        callers.retain(|(caller, _)| !below.way.contains(caller));
        let weight = |cost: u32| (1.0 - cost as f32 / CALL as f32).exp();
        // A lone caller that is only a guess does not get it all.
        let total = callers.iter().map(|(_, edge)| weight(edge.cost)).sum::<f32>().max(0.5);
        let branch = |(caller, edge): (Node, &Edge)| Placed {
            chance: below.chance * FADE * weight(edge.cost) / total,
            way: [&[caller][..], &below.way].concat(),
        };
        callers.into_iter().map(branch).collect()
    }

    fn likeliest_branch(&self) -> Option<Placed> {
        let all = self.shown.values().flat_map(|below| self.branches(below));
        all.filter(|branch| !self.edges.contains(&[branch.way[0], branch.way[1]]))
            .min_by(|a, b| b.chance.total_cmp(&a.chance))
    }

    /// Goes up from `placed` until it meets another way or an entry point, or its chance is under `least`.
    fn extend(&mut self, mut placed: Placed, least: f32) -> Way {
        loop {
            let head = placed.way[0];
            self.edges.insert([head, placed.way[1]]);
            if let Some(known) = self.shown.get_mut(&head) {
                known.chance += placed.chance;
                return placed.way;
            }
            self.shown.insert(head, placed.clone());
            self.look_above(head, least == 0.0);
            let best =
                self.branches(&placed).into_iter().min_by(|a, b| b.chance.total_cmp(&a.chance));
            match best.filter(|best| best.chance >= least && best.way.len() <= LONGEST) {
                Some(best) => placed = best,
                None => return placed.way,
            }
        }
    }

    fn look_above(&mut self, node: Node, is_first_way: bool) {
        let limit = MOST_WORK * if is_first_way { 2 } else { 1 };
        let work = self.work + 1 + self.graph.references.cost_of_hops_to(node);
        if work <= limit {
            self.graph.expand(node, Direction::Callers);
            self.work = work;
        }
    }
}
