//! Evaluates the boosted trees that `python -m eval.train` writes.
//!
//! The file is a line of signal names, then the trees. Each is padded to full depth, so that
//! walking one takes no branch: for each inner node, breadth first, a signal's number (one byte),
//! then their thresholds, then the mean output below every node (little-endian 32-bit floats).

use std::sync::LazyLock;

use super::signals::Signals;

const DEPTH: usize = 5;
const INNER: usize = (1 << DEPTH) - 1;
const NODES: usize = 2 * INNER + 1;
const TREE_BYTES: usize = INNER + 4 * INNER + 4 * NODES;
/// Rows that walk a tree side by side, which hides the wait for each load.
const LANES: usize = 8;

pub(super) type Values = [f32; Signals::NAMES.len()];

pub(super) static MODEL: LazyLock<Model> =
    LazyLock::new(|| Model::read(include_bytes!("model.bin")));

pub(super) struct Model {
    pub trees: Vec<DecisionTree>,
}

pub(super) struct DecisionTree {
    signals: [u8; INNER],
    thresholds: [f32; INNER],
    outputs: [f32; NODES],
}

impl Model {
    /// Signals go by name, so one can be added or dropped before the model is trained again.
    fn read(bytes: &[u8]) -> Model {
        let (names, trees) =
            bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
        let number = |name: &[u8]| {
            Signals::NAMES.iter().position(|known| known.as_bytes() == name).unwrap_or(0) as u8
        };
        let numbers: Vec<u8> =
            names.trim_ascii_end().split(|&byte| byte == b' ').map(number).collect();
        let tree = |bytes: &[u8; TREE_BYTES]| {
            let floats = bytes[INNER..].as_chunks().0;
            DecisionTree {
                signals: std::array::from_fn(|at| numbers[usize::from(bytes[at])]),
                thresholds: std::array::from_fn(|at| f32::from_le_bytes(floats[at])),
                outputs: std::array::from_fn(|at| f32::from_le_bytes(floats[INNER + at])),
            }
        };
        Model { trees: trees.as_chunks().0.iter().map(tree).collect() }
    }

    /// What each signal added to the score of `values` on its way down the trees.
    pub fn contributions(&self, values: &Values) -> Values {
        let mut sums = [0.0; Signals::NAMES.len()];
        for tree in &self.trees {
            (0..DEPTH).fold(0, |node, _| {
                let child = tree.step(node, values);
                sums[usize::from(tree.signals[node])] += tree.outputs[child] - tree.outputs[node];
                child
            });
        }
        sums
    }
}

impl DecisionTree {
    #[inline]
    fn step(&self, node: usize, values: &Values) -> usize {
        2 * node + 1 + usize::from(values[usize::from(self.signals[node])] > self.thresholds[node])
    }
}

/// Adds the outputs of `trees` to the score of each row.
pub(super) fn add_scores(trees: &[DecisionTree], rows: &[Values], scores: &mut [f32]) {
    for (rows, scores) in rows.chunks(LANES).zip(scores.chunks_mut(LANES)) {
        let lanes: [&Values; LANES] = std::array::from_fn(|lane| &rows[lane.min(rows.len() - 1)]);
        for tree in trees {
            let mut nodes = [0; LANES];
            for _ in 0..DEPTH {
                nodes = std::array::from_fn(|lane| tree.step(nodes[lane], lanes[lane]));
            }
            scores.iter_mut().zip(nodes).for_each(|(score, node)| *score += tree.outputs[node]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_was_trained_on_today_s_signals() {
        let names = format!("{}\n", Signals::NAMES.join(" "));
        let trees = include_bytes!("model.bin")
            .strip_prefix(names.as_bytes())
            .expect("run `python -m eval.train`");
        assert!(!trees.is_empty() && trees.len() % TREE_BYTES == 0);
    }

    #[test]
    fn contributions_add_up_to_the_score() {
        let mut rng = fastrand::Rng::with_seed(1);
        let rows: Vec<Values> = (0..11).map(|_| std::array::from_fn(|_| rng.f32())).collect();
        let mut scores = vec![0.0; rows.len()];
        add_scores(&MODEL.trees, &rows, &mut scores);
        let base: f32 = MODEL.trees.iter().map(|tree| tree.outputs[0]).sum();
        for (row, score) in rows.iter().zip(scores) {
            assert!((base + MODEL.contributions(row).iter().sum::<f32>() - score).abs() < 1e-3);
        }
    }
}
