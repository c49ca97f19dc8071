//! The chains of calls that a question is about: the graph is explored around the functions that
//! bear on it most, and the connected chains that cover most of its words are chosen.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::graph::{CALL, Graph, Way};
use super::topic::Topic;
use super::weights::WEIGHTS;
use crate::symbols::{Direction, Node};

const LONGEST: usize = 8;
/// So many functions are looked at.
const STEPS: usize = 40;
/// The callers of a function are sought if no more files than this have its name.
const MOST_HOLDERS: usize = 20;
/// The chains that are kept for each last function and length, and in all.
const BEAM: usize = 3;
const MOST_CHAINS: usize = 1500;
/// Beyond so many lines, a function is no likelier to be a step.
const LONG_FUNCTION: f32 = 60.0;

#[derive(Clone)]
pub(super) struct Chain {
    pub way: Way,
    /// For each term, the most that any of its functions has.
    covered: Vec<f32>,
    /// What its functions are worth, less what its hops cost.
    balance: f32,
}

impl Chain {
    pub fn coverage(&self) -> f32 {
        self.covered.iter().sum()
    }

    fn score(&self) -> f32 {
        self.coverage() + self.balance
    }
}

/// The likeliest first.
pub(super) fn find(
    graph: &mut Graph,
    topic: &mut Topic,
    functions: &[Node],
    most: usize,
) -> Vec<Chain> {
    let nodes = explore(graph, topic, functions);
    let mut chains = chains(graph, topic, &nodes);
    let (mut chosen, mut shown) = (Vec::<Chain>::new(), HashSet::default());
    // The chance that an edge is on the chain that was meant.
    let mut chances: HashMap<[Node; 2], f32> = HashMap::default();
    let best = chains.first().map_or(0.0, Chain::score);
    for chain in &chains {
        let odds = ((chain.score() - best) / WEIGHTS.spread).exp();
        for &edge in chain.way.array_windows() {
            let known = chances.entry(edge).or_default();
            *known = known.max(odds) + WEIGHTS.support * known.min(odds);
        }
    }
    while chosen.len() < most {
        let gain = |chain: &Chain| {
            let new: Vec<f32> = chain
                .way
                .array_windows()
                .filter(|edge| !shown.contains(*edge))
                .map(|edge| chances[edge])
                .collect();
            if chosen.is_empty() {
                chain.score()
            } else {
                new.iter().sum::<f32>() / (new.len() as f32 + WEIGHTS.heading)
            }
        };
        let gains = chains.iter().map(gain).enumerate().filter(|&(_, gain)| gain > 0.0);
        let Some((at, _)) = gains.min_by(|(_, a), (_, b)| b.total_cmp(a)) else { break };
        let chain = chains.remove(at);
        shown.extend(chain.way.array_windows().copied());
        chosen.push(chain);
    }
    chosen
}

/// Looks at both sides of the functions that are worth most, or are beside such. Returns all that it met.
fn explore(graph: &mut Graph, topic: &mut Topic, functions: &[Node]) -> Vec<Node> {
    let mut promise: BTreeMap<Node, f32> =
        functions.iter().map(|&node| (node, topic.of(node).worth)).collect();
    for _ in 0..STEPS {
        let waiting =
            promise.iter().filter(|(node, _)| !graph.is_expanded(**node, Direction::Callees));
        let Some((&node, &own)) = waiting.min_by(|(_, a), (_, b)| b.total_cmp(a)) else { break };
        graph.expand(node, Direction::Callees);
        if graph.references.cost_of_hops_to(node) <= MOST_HOLDERS {
            graph.expand(node, Direction::Callers);
        }
        for direction in [Direction::Callees, Direction::Callers] {
            let neighbours = graph.neighbours(node, direction);
            let share = WEIGHTS.passed_on / (neighbours.len() as f32).cbrt();
            for (next, edge) in neighbours {
                let passed = topic.of(next).worth + own * share * CALL as f32 / edge.cost as f32;
                let known = promise.entry(next).or_default();
                *known = known.max(passed);
            }
        }
    }
    promise.into_keys().collect()
}

/// A beam search, a hop at a time. The best first.
fn chains(graph: &Graph, topic: &mut Topic, nodes: &[Node]) -> Vec<Chain> {
    let mut grow = |chain: &Chain, node: Node, cost: u32| {
        let bearing = topic.of(node);
        let covered = bearing
            .terms
            .iter()
            .enumerate()
            .map(|(at, &own)| chain.covered.get(at).map_or(own, |&known| own.max(known)));
        // What everything calls is a tool, and no step of the story.
        let callers = graph.neighbours(node, Direction::Callers).len().max(1) as f32;
        let crosses = chain.way.last().is_some_and(|last| last.file != node.file);
        let toll = WEIGHTS.hop * cost as f32 / CALL as f32
            + if cost > 0 { WEIGHTS.popularity * callers.ln() } else { 0.0 };
        Chain {
            way: [&chain.way[..], &[node]].concat(),
            covered: covered.collect(),
            balance: chain.balance
                + WEIGHTS.each * bearing.worth
                + WEIGHTS.size * bearing.lines.min(LONG_FUNCTION).ln()
                + if crosses { WEIGHTS.crossing } else { 0.0 }
                - toll,
        }
    };
    let nothing = Chain { way: Vec::new(), covered: Vec::new(), balance: 0.0 };
    let mut beam: Vec<Chain> = nodes.iter().map(|&node| grow(&nothing, node, 0)).collect();
    let mut all = Vec::new();
    for _ in 1..LONGEST {
        let mut longer: BTreeMap<Node, Vec<Chain>> = BTreeMap::new();
        for chain in &beam {
            let onward = graph.neighbours(chain.way[chain.way.len() - 1], Direction::Callees);
            for (next, edge) in onward.into_iter().filter(|(next, _)| !chain.way.contains(next)) {
                longer.entry(next).or_default().push(grow(chain, next, edge.cost));
            }
        }
        // A few for each last function, so that no one stretch crowds out the others.
        beam = longer.into_values().flat_map(|chains| best_of(chains, BEAM)).collect();
        all.extend(beam.iter().cloned());
    }
    best_of(all, MOST_CHAINS)
}

fn best_of(mut chains: Vec<Chain>, most: usize) -> Vec<Chain> {
    chains.sort_by(|a, b| b.score().total_cmp(&a.score()));
    chains.truncate(most);
    chains
}
