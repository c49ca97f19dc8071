//! Ranks the files that a change did not touch: the tests for it, and the source that it may need.

use foldhash::HashSet;

use super::evidence::{Evidence, Seed, seeds, stem};
use super::reach::{Reach, Reached};
use crate::change::FileChange;
use crate::engine::corpus::Corpus;
use crate::files::{Class, FileId};
use crate::languages::is_code;
use crate::text::{count, for_each_subword, for_each_word, term};

const SIGNALS: usize = 19;
/// On the logarithm of a file's odds, for tests and for source. `python -m eval.train.companions` writes them.
const WEIGHTS: [[f32; SIGNALS]; 2] = include!("companions.weights");
const MOST_LIKELY: usize = 5;
/// After this many tests, those that the change may break go before likelier ones.
const LEADING_TESTS: usize = 3;

pub(super) struct Companion {
    pub file: FileId,
    pub reason: String,
}

fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |it| it.0)
}

fn subwords(name: &str) -> HashSet<String> {
    let mut all = HashSet::default();
    for_each_word(name, |_, word| for_each_subword(word, |part| _ = all.insert(term(part))));
    all
}

fn overlap(a: &HashSet<String>, b: &HashSet<String>) -> f32 {
    a.intersection(b).count() as f32 / a.union(b).count().max(1) as f32
}

impl Evidence {
    /// The test files, then the source files, each likeliest first.
    pub fn rank(
        &self,
        corpus: &Corpus,
        files: &[FileChange],
        reach: &Reach,
    ) -> (Vec<Companion>, Vec<Companion>) {
        let _span = tracing::debug_span!("companions").entered();
        let seeds: Vec<Seed> = seeds(files).map(|it| self.seed(it)).collect();
        let changed: HashSet<&str> = files
            .iter()
            .flat_map(|it| [&*it.path].into_iter().chain(it.old.as_ref().map(|it| &*it.path)))
            .collect();
        let (likeness, nothing) = (self.likeness(corpus), Reached::default());
        let best = [0, 1, 2].map(|at| likeness.values().map(|it| it[at]).fold(1e-6, f32::max));
        let names: Vec<_> =
            seeds.iter().map(|it| (subwords(stem(it.path)), subwords(folder(it.path)))).collect();
        let stem_terms: Vec<usize> = seeds
            .iter()
            .filter_map(|seed| {
                self.question.terms.iter().position(|it| it.text == term(stem(seed.path)))
            })
            .collect();
        let mut ranked: [Vec<(f32, bool, Companion)>; 2] = Default::default();
        for file in 0..corpus.tree.files.len() {
            let path = corpus.tree.project_path(file);
            if !is_code(&path) || changed.contains(&*path) || corpus.tree.files[file].size == 0 {
                continue;
            }
            let (class, reached, commits) =
                (Class::of(&path), reach.files.get(&file).unwrap_or(&nothing), self.commits(&path));
            let most = |of: &dyn Fn(usize, &Seed) -> f32| {
                seeds.iter().enumerate().map(|(at, it)| of(at, it)).fold(0.0, f32::max)
            };
            let any = |holds: &dyn Fn(&Seed) -> bool| f32::from(seeds.iter().any(holds));
            let together = |kind: usize| {
                most(&|_, seed| {
                    commits
                        .iter()
                        .filter_map(|it| seed.commits.get(it))
                        .map(|it| it[kind])
                        .sum::<f32>()
                        / seed.totals[kind]
                })
            };
            let shared = most(&|_, seed| {
                commits.iter().filter(|it| seed.commits.contains_key(it)).count() as f32
            }) as usize;
            let (is_namesake, is_named) = (
                any(&|it| stem(it.path).eq_ignore_ascii_case(stem(&path))),
                any(&|it| it.words.contains(stem(&path))),
            );
            let names_it = stem_terms.iter().any(|&term| self.scan.count(file, term).is_some());
            let reason = match &reached.way {
                _ if class == Class::Vendor => continue,
                Some(way) if !way.is_doubtful && (class == Class::Test || shared < 2) => {
                    format!(
                        "{} {}",
                        if way.depth == 0 { "uses" } else { "reaches it through" },
                        way.name
                    )
                }
                _ if shared > 0 => {
                    format!("{} shared with a changed file", count(shared, "commit"))
                }
                _ if is_namesake > 0.0 => "named like it".into(),
                Some(way) => format!("may use {}", way.name),
                _ if names_it => "mentions a changed file".into(),
                _ if is_named > 0.0 && class != Class::Test => "named in a changed file".into(),
                _ => continue,
            };
            let churn =
                |half_life| commits.iter().map(|&it| self.weight(it, half_life)).sum::<f32>();
            let (like, own) = (
                likeness.get(&file).unwrap_or(&[0.0; 3]),
                (subwords(stem(&path)), subwords(folder(&path))),
            );
            let signals: [f32; SIGNALS] = [
                // How often it changed with the changed files, and at all.
                (together(0) + 0.003).ln(),
                together(1).sqrt(),
                together(2).sqrt(),
                (churn(300.0) + 0.1).ln(),
                churn(10.0).sqrt(),
                // How alike the paths are.
                is_namesake,
                most(&|at, _| overlap(&names[at].0, &own.0)),
                any(&|it| folder(it.path) == folder(&path)),
                most(&|at, _| overlap(&names[at].1, &own.1)),
                any(&|it| it.path.rsplit('.').next() == path.rsplit('.').next()),
                // How much it uses the change, and shares its words.
                reached.direct.ln_1p(),
                reached.indirect.ln_1p(),
                like[0] / best[0],
                like[1] / best[1],
                like[2] / best[2],
                f32::from(names_it),
                is_named,
                // What kind of file it is.
                (corpus.tree.files[file].size as f32 + 500.0).ln(),
                f32::from(class == Class::Example),
            ];
            let kind = usize::from(class != Class::Test);
            // `eval/train/companions.py` reads this.
            tracing::debug!("companion {kind} {signals:?} {path}");
            let score =
                signals.iter().zip(WEIGHTS[kind]).map(|(value, weight)| value * weight).sum();
            let is_sure = reached.way.as_ref().is_some_and(|it| !it.is_doubtful);
            if kind == 1 && !reached.tests.is_empty() && is_sure {
                ranked[0].push((
                    f32::MIN,
                    true,
                    Companion { file, reason: "has inline tests that reach it".into() },
                ));
            }
            let is_kept = is_sure && kind == 0 && !reached.is_helper;
            ranked[kind].push((score, is_kept, Companion { file, reason }));
        }
        // A test that surely reaches the change is always kept.
        let [mut tests, related]: [Vec<Companion>; 2] = ranked.map(|mut all| {
            all.sort_by(|a, b| b.0.total_cmp(&a.0));
            all.into_iter()
                .enumerate()
                .filter(|(at, it)| *at < MOST_LIKELY || it.1)
                .map(|(_, it)| it.2)
                .collect()
        });
        if let Some(rest) = tests.get_mut(LEADING_TESTS..) {
            rest.sort_by_key(|it| !reach.files.get(&it.file).is_some_and(|it| it.may_break));
        }
        (if corpus.request.counting.no_tests { Vec::new() } else { tests }, related)
    }
}
