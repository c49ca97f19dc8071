//! Signals from history: churn, age, commits like the query, and what changes together.

use super::bm25;
use crate::document::Document;
use crate::history::{FileHistory, History, HistoryMode, line_key, term_key};
use crate::query::Question;
use crate::span::Span;
use crate::text;

/// In commits.
const HALF_LIVES: [f32; 3] = [4.0, 40.0, 400.0];
/// A line that stands more often in its file belongs to no commit in particular.
const MOST_REPEATS: usize = 4;

/// History as one query sees it.
pub(crate) struct HistorySignals<'a> {
    history: &'a History,
    /// For each commit, how like the query its message is, from 0 to about 1.
    likeness: Vec<f32>,
    /// For each commit, the sum over its words of their weight, shared among the commits that have them.
    words: Vec<f32>,
    /// For each commit, what is left of it at each half-life.
    decay: Vec<[f32; 3]>,
}

/// A commit's bearing on a place.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub commit: u16,
    /// Below 1 if the line that shows it repeats, or is only beside the change.
    weight: f32,
    wrote: bool,
}

/// What a set of commits amounts to.
#[derive(Clone, Copy, Default)]
pub(super) struct Activity {
    pub churn: [f32; 3],
    pub recency: f32,
    pub written: f32,
    pub likeness: f32,
    pub like_commits: f32,
    pub like_lately: f32,
}

/// The touches on a document's lines, in line order, and the lines edited since HEAD.
#[derive(Default)]
pub(super) struct LineHistory {
    touches: Vec<(usize, Touch)>,
    edited: Vec<usize>,
}

impl<'a> HistorySignals<'a> {
    pub fn new(history: &'a History, question: &Question) -> HistorySignals<'a> {
        let tables = &history.tables;
        let commits = tables.focus.len();
        let (mut likeness, mut words) = (vec![0.0; commits], vec![0.0; commits]);
        if matches!(history.mode, HistoryMode::Full | HistoryMode::Shuffled) {
            let mut total = 0.0;
            for term in &question.terms {
                let holders = tables.with_term(term_key(&term.text));
                let weight = term.weight * bm25::rarity(holders.len().max(1), commits);
                total += if holders.is_empty() { 0.3 * weight } else { weight };
                for commit in holders.iter().map(|&commit| usize::from(commit)) {
                    words[commit] += weight / (holders.len() as f32 + 3.0);
                    likeness[commit] += weight
                        * bm25::frequency(
                            1.0,
                            f32::from(tables.message_lengths[commit]) / 8.0,
                            0.25,
                        );
                }
            }
            likeness.iter_mut().for_each(|likeness| *likeness /= total.max(f32::MIN_POSITIVE));
        }
        let steps = HALF_LIVES.map(|half| 0.5_f32.powf(1.0 / half));
        let older = |left: &[f32; 3]| {
            Some([0, 1, 2].map(|at| if left[at] < 1e-12 { 0.0 } else { left[at] * steps[at] }))
        };
        HistorySignals {
            history,
            likeness,
            words,
            decay: std::iter::successors(Some([1.0; 3]), older).take(commits).collect(),
        }
    }

    fn of_path(&self, path: &str) -> FileHistory<'_> {
        self.history.tables.of_file(path, self.history.mode == HistoryMode::Shuffled)
    }

    /// About the chance that a commit with one of the query's words changes this file.
    pub(super) fn words(&self, path: &str) -> f32 {
        let worth = |&commit: &u16| {
            self.words[usize::from(commit)] * self.history.tables.focus[usize::from(commit)].powi(2)
        };
        self.of_path(path).commits.iter().map(worth).sum()
    }

    pub(super) fn of_file(&self, path: &str) -> impl Iterator<Item = Touch> {
        self.of_path(path).commits.iter().map(|&commit| Touch { commit, weight: 1.0, wrote: true })
    }

    /// `committed` has the sorted keys of the file's lines at HEAD.
    pub(super) fn of_lines(&self, document: &Document, committed: Option<&[u32]>) -> LineHistory {
        let line_changes = self.of_path(&document.project_path).line_changes;
        let lines = text::lines(document.text.as_str()).enumerate();
        let mut keyed: Vec<(u32, usize)> = lines
            .filter_map(|(line, (_, text))| Some((line_key(text.as_bytes())?, line)))
            .collect();
        keyed.sort_unstable();
        let (mut history, mut line_changes, mut committed) =
            (LineHistory::default(), line_changes, committed);
        for same in keyed.chunk_by(|(a, _), (b, _)| a == b) {
            let (key, _) = same[0];
            if let Some(rest) = &mut committed {
                *rest = &rest[rest.iter().take_while(|&&other| other < key).count()..];
                history.edited.extend(
                    same.iter().filter(|_| rest.first() != Some(&key)).map(|&(_, line)| line),
                );
            }
            line_changes =
                &line_changes[line_changes.iter().take_while(|change| change.key < key).count()..];
            for change in line_changes
                .iter()
                .take_while(|change| change.key == key && same.len() <= MOST_REPEATS)
            {
                let weight = if change.wrote { 1.0 } else { 0.7 } / same.len() as f32;
                history.touches.extend(same.iter().map(|&(_, line)| {
                    (line, Touch { commit: change.commit, weight, wrote: change.wrote })
                }));
            }
        }
        history.touches.sort_by_key(|&(line, _)| line);
        history.edited.sort_unstable();
        history
    }

    /// An edit that is not committed yet counts as a commit of its own, the newest.
    pub(super) fn activity(
        &self,
        touches: impl IntoIterator<Item = Touch>,
        is_edited: bool,
    ) -> Activity {
        let mut sum = Activity::default();
        if self.history.mode == HistoryMode::CochangeOnly {
            return sum;
        }
        if is_edited {
            (sum.churn, sum.recency, sum.written) = ([1.0; 3], 1.0, 1.0);
        }
        for Touch { commit, weight, wrote } in touches {
            let commit = usize::from(commit);
            let (focus, recency) = (self.history.tables.focus[commit], 1.0 / (1.0 + commit as f32));
            for (churn, left) in sum.churn.iter_mut().zip(self.decay[commit]) {
                *churn += weight * focus * left;
            }
            sum.recency = sum.recency.max(weight * recency);
            sum.written = sum.written.max(if wrote { weight * focus * recency } else { 0.0 });
            sum.likeness = sum.likeness.max(weight * self.likeness[commit]);
            sum.like_commits +=
                weight * focus * self.likeness[commit].powi(3) * (0.3 + self.decay[commit][2]);
            sum.like_lately += weight * focus * self.likeness[commit] * self.decay[commit][1];
        }
        sum
    }

    /// For each commit, how much it bears on the `places` that have a weight.
    fn pulls(&self, places: &[(f32, &[Touch])]) -> Vec<f32> {
        let mut pulls = vec![0.0; self.likeness.len()];
        let is_on = self.history.mode != HistoryMode::ChurnOnly;
        for &(weight, touches) in places.iter().filter(|(weight, _)| is_on && *weight > 0.0) {
            touches.iter().for_each(|touch| {
                pulls[usize::from(touch.commit)] += pull(weight, touches) * touch.weight
            });
        }
        pulls
    }

    /// For each of `places`, how much it changed together with the others that have a weight.
    pub(super) fn cochange(&self, places: &[(f32, &[Touch])]) -> Vec<f32> {
        let pulls = self.pulls(places);
        let together = |&(weight, touches): &(f32, &[Touch])| {
            let others = |touch: &Touch| {
                let commit = usize::from(touch.commit);
                let pulled = (pulls[commit] - pull(weight, touches) * touch.weight).max(0.0);
                pulled * touch.weight * self.history.tables.focus[commit].powi(2)
            };
            touches.iter().map(others).sum::<f32>() / (1.0 + touches.len() as f32).sqrt()
        };
        places.iter().map(together).collect()
    }
}

fn pull(weight: f32, touches: &[Touch]) -> f32 {
    weight / (touches.len() as f32).sqrt()
}

impl LineHistory {
    /// Each commit that touched `span`, once.
    pub fn touches(&self, span: Span) -> Vec<Touch> {
        let from = |line| self.touches.partition_point(|&(other, _)| other < line);
        let mut touches: Vec<Touch> = self.touches[from(span.start)..from(span.end)]
            .iter()
            .map(|&(_, touch)| touch)
            .collect();
        touches.sort_unstable_by_key(|touch| touch.commit);
        touches.dedup_by(|next, kept| {
            let is_same = next.commit == kept.commit;
            if is_same {
                (kept.weight, kept.wrote) =
                    (kept.weight.max(next.weight), kept.wrote || next.wrote);
            }
            is_same
        });
        touches
    }

    pub fn is_edited(&self, span: Span) -> bool {
        self.edited
            .get(self.edited.partition_point(|&line| line < span.start))
            .is_some_and(|&line| line < span.end)
    }
}
