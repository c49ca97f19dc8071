//! Measures the files that a change did not touch. Training reads the signals from here too.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::Reached;
use super::evidence::{ChangedFile, CommitWeights, Evidence, Likeness, folder, stem, subwords};
use crate::change::FileChange;
use crate::files::{Class, FileId, FileTree};
use crate::languages::is_code;
use crate::text::{count, term};

pub(super) const SIGNALS: usize = 19;

pub(crate) struct MeasuredFile {
    pub file: FileId,
    pub is_test: bool,
    /// What the report says of it.
    pub reason: String,
    /// In the order of the weights.
    pub signals: [f32; SIGNALS],
}

struct Measurer<'a> {
    evidence: &'a Evidence,
    tree: &'a FileTree,
    changed: Vec<ChangedFile<'a>>,
    likeness: HashMap<FileId, Likeness>,
    best: Likeness,
    /// The question's terms that are the stems of changed files.
    stem_terms: Vec<usize>,
}

/// What ties a file to the change, other than a use.
struct Ties {
    shared_commits: usize,
    is_namesake: bool,
    /// It has the stem of a changed file.
    mentions: bool,
    /// A changed file has its stem.
    is_mentioned: bool,
}

/// The unchanged code that anything ties to the change, in the order of the tree.
pub(crate) fn measure(
    evidence: &Evidence,
    tree: &FileTree,
    files: &[FileChange],
    reached: &BTreeMap<FileId, Reached>,
) -> Vec<MeasuredFile> {
    let old_paths = files.iter().filter_map(|file| Some(&*file.old.as_ref()?.path));
    let touched: HashSet<&str> = files.iter().map(|file| &*file.path).chain(old_paths).collect();
    let (measurer, nothing) = (Measurer::new(evidence, tree, files), Reached::default());
    let measure = |file: FileId| {
        let path = tree.project_path(file);
        let is_candidate = is_code(&path) && !touched.contains(&*path) && tree.files[file].size > 0;
        is_candidate
            .then(|| measurer.measure(file, &path, reached.get(&file).unwrap_or(&nothing)))?
    };
    (0..tree.files.len()).filter_map(measure).collect()
}

impl<'a> Measurer<'a> {
    fn new(evidence: &'a Evidence, tree: &'a FileTree, files: &'a [FileChange]) -> Self {
        let (changed, likeness) = (evidence.changed_files(files), evidence.likeness(tree));
        let most = |part: fn(&Likeness) -> f32| likeness.values().map(part).fold(1e-6, f32::max);
        let best = Likeness {
            to_lines: most(|like| like.to_lines),
            to_names: most(|like| like.to_names),
            defines: most(|like| like.defines),
        };
        let position = |file: &ChangedFile| {
            let stem = term(stem(file.path));
            evidence.question.terms.iter().position(|term| term.text == stem)
        };
        let stem_terms = changed.iter().filter_map(position).collect();
        Measurer { evidence, tree, changed, likeness, best, stem_terms }
    }

    /// The most that `measure` gives for a changed file.
    fn most(&self, measure: impl Fn(&ChangedFile) -> f32) -> f32 {
        self.changed.iter().map(measure).fold(0.0, f32::max)
    }

    fn any(&self, holds: impl Fn(&ChangedFile) -> bool) -> bool {
        self.changed.iter().any(holds)
    }

    fn measure(&self, file: FileId, path: &str, reached: &Reached) -> Option<MeasuredFile> {
        let class = Some(Class::of(path)).filter(|&class| class != Class::Vendor)?;
        let commits = self.evidence.commits(path);
        let shared = |changed: &ChangedFile| {
            commits.iter().filter(|commit| changed.commits.contains_key(commit)).count()
        };
        let ties = Ties {
            shared_commits: self.changed.iter().map(shared).max().unwrap_or(0),
            is_namesake: self.any(|changed| stem(changed.path).eq_ignore_ascii_case(stem(path))),
            mentions: self
                .stem_terms
                .iter()
                .any(|&term| self.evidence.scan.count(file, term).is_some()),
            is_mentioned: self.any(|changed| changed.words.contains(stem(path))),
        };
        let reason = reason(class, reached, &ties)?;
        let together = |part: fn(&CommitWeights) -> f32| {
            self.most(|changed| {
                commits
                    .iter()
                    .filter_map(|commit| changed.commits.get(commit))
                    .map(part)
                    .sum::<f32>()
                    / part(&changed.totals)
            })
        };
        let churn = |half_life| {
            commits.iter().map(|&commit| self.evidence.weight(commit, half_life)).sum::<f32>()
        };
        let like = self.likeness.get(&file).copied().unwrap_or_default();
        let (stem_words, folder_words) = (subwords(stem(path)), subwords(folder(path)));
        let signals = [
            // How often it changed with the changed files, and at all.
            (together(|weights| weights.lasting) + 0.003).ln(),
            together(|weights| weights.recent).sqrt(),
            together(|weights| weights.on_changed_lines).sqrt(),
            (churn(300.0) + 0.1).ln(),
            churn(10.0).sqrt(),
            // How alike the paths are.
            f32::from(ties.is_namesake),
            self.most(|changed| overlap(&changed.stem_words, &stem_words)),
            f32::from(self.any(|changed| folder(changed.path) == folder(path))),
            self.most(|changed| overlap(&changed.folder_words, &folder_words)),
            f32::from(
                self.any(|changed| changed.path.rsplit('.').next() == path.rsplit('.').next()),
            ),
            // How much it uses the change, and shares its words.
            reached.direct.ln_1p(),
            reached.indirect.ln_1p(),
            like.to_lines / self.best.to_lines,
            like.to_names / self.best.to_names,
            like.defines / self.best.defines,
            f32::from(ties.mentions),
            f32::from(ties.is_mentioned),
            // What kind of file it is.
            (self.tree.files[file].size as f32 + 500.0).ln(),
            f32::from(class == Class::Example),
        ];
        Some(MeasuredFile { file, is_test: class == Class::Test, reason, signals })
    }
}

/// The strongest tie, in words. `None` if there is none.
fn reason(class: Class, reached: &Reached, ties: &Ties) -> Option<String> {
    Some(match &reached.way {
        Some(way) if !way.is_doubtful && (class == Class::Test || ties.shared_commits < 2) => {
            format!("{} {}", if way.depth == 0 { "uses" } else { "reaches it through" }, way.name)
        }
        _ if ties.shared_commits > 0 => {
            format!("{} shared with a changed file", count(ties.shared_commits, "commit"))
        }
        _ if ties.is_namesake => "named like it".into(),
        Some(way) => format!("may use {}", way.name),
        _ if ties.mentions => "mentions a changed file".into(),
        _ if ties.is_mentioned && class != Class::Test => "named in a changed file".into(),
        _ => return None,
    })
}

fn overlap(a: &HashSet<String>, b: &HashSet<String>) -> f32 {
    a.intersection(b).count() as f32 / a.union(b).count().max(1) as f32
}
