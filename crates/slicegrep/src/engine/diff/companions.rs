//! Ranks the files that a change did not touch: the tests for it, and the source that it may need.

use foldhash::{HashMap, HashSet};

use super::reach::{Reach, Reached};
use crate::change::{DefinitionChange, FileChange};
use crate::engine::corpus::Corpus;
use crate::error::Result;
use crate::files::{Class, FileId, subject_of_test};
use crate::history::{History, line_key};
use crate::outline::is_code;
use crate::query::Question;
use crate::rank::{frequency, rarity};
use crate::scan::TermScan;
use crate::text::{count, for_each_subword, for_each_word, term};

const SIGNALS: usize = 19;
/// On the logarithm of a file's odds, for tests and for source. `python -m eval.train.companions` writes them.
const WEIGHTS: [[f32; SIGNALS]; 2] = include!("companions.weights");
const MOST_LIKELY: usize = 5;
/// Of a larger change, the first files stand for all.
const MOST_FILES: usize = 30;
const MOST_LINES: usize = 300;

pub(super) struct Companion {
    pub file: FileId,
    pub reason: String,
}

pub(super) struct Evidence {
    history: Option<History>,
    /// The changed names as its title, and the changed lines as its code.
    question: Question,
    scan: TermScan,
    /// The keys of the old lines of the changed definitions.
    line_keys: HashSet<u32>,
}

/// A changed file, and what each commit weighs for it: lastingly, lately, and for its changed definitions.
struct Seed<'a> {
    path: &'a str,
    words: HashSet<String>,
    commits: HashMap<u16, [f32; 3]>,
}

fn stem(path: &str) -> &str {
    let mut parts = path.rsplit('/');
    let name = parts.next().map_or(path, |it| it.rsplit_once('.').map_or(it, |it| it.0));
    let name = subject_of_test(name).unwrap_or(name);
    if ["index", "mod", "__init__"].contains(&name) { parts.next().unwrap_or(name) } else { name }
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

fn seeds(files: &[FileChange]) -> impl Iterator<Item = &FileChange> {
    let code = || files.iter().filter(|it| it.summary.is_none() && is_code(&it.path));
    let is_test = |file: &FileChange| Class::of(&file.path) == Class::Test;
    let has_only_tests = code().all(is_test);
    code().filter(move |it| has_only_tests || !is_test(it)).take(MOST_FILES)
}

impl Evidence {
    pub fn gather(
        corpus: &Corpus,
        files: &[FileChange],
        changes: &[DefinitionChange],
    ) -> Result<Evidence> {
        let changes = || changes.iter().filter(|it| is_code(&files[it.file].path));
        let names =
            changes().filter_map(|it| Some(&*it.after(files).or(it.before(files))?.1.qualified));
        let title: Vec<&str> =
            seeds(files).map(|it| stem(&it.path)).chain(names).take(MOST_FILES).collect();
        let lines = changes().flat_map(|it| {
            it.lines.iter().map(|&at| files[it.file].text_of(files[it.file].lines[at]))
        });
        let code: Vec<&str> = lines.filter(|it| it.len() < 400).take(MOST_LINES).collect();
        let question =
            Question::parse(&format!("{}\n```\n{}\n```", title.join(" "), code.join("\n")));
        let old = changes()
            .filter_map(|it| it.before(files))
            .flat_map(|(version, it)| version.text.lines(it.span).lines());
        let line_keys = old.filter_map(|line| line_key(line.as_bytes())).collect();
        Ok(Evidence {
            scan: corpus.scan_terms(&question)?,
            history: corpus.history(),
            question,
            line_keys,
        })
    }

    fn commits(&self, path: &str) -> &[u16] {
        self.history.as_ref().map_or(&[], |it| it.tables.of_file(path, false).0)
    }

    /// A commit counts less the more files it changed, and by half after `half_life` later ones.
    fn weight(&self, commit: u16, half_life: f32) -> f32 {
        let focus = self.history.as_ref().map_or(0.0, |it| it.tables.focus[usize::from(commit)]);
        focus * focus * (-f32::from(commit) / half_life).exp2()
    }

    fn seed<'a>(&self, file: &'a FileChange) -> Seed<'a> {
        let old_path = file.old.as_ref().map_or(&file.path, |it| &it.path);
        let line_changes = self.history.iter().flat_map(|it| it.tables.of_file(old_path, false).1);
        let near: HashSet<u16> = line_changes
            .filter(|it| self.line_keys.contains(&it.key))
            .map(|it| it.commit)
            .collect();
        let weights = |&commit: &u16| {
            let lasting = self.weight(commit, 600.0);
            (
                commit,
                [
                    lasting,
                    self.weight(commit, 30.0),
                    if near.contains(&commit) { lasting } else { 0.0 },
                ],
            )
        };
        let mut words = HashSet::default();
        file.new
            .iter()
            .for_each(|it| for_each_word(it.text.as_str(), |_, word| _ = words.insert(word)));
        let words = words.into_iter().map(str::to_owned).collect();
        Seed {
            path: &file.path,
            words,
            commits: self.commits(old_path).iter().map(weights).collect(),
        }
    }

    /// For each file: how well it matches the changed lines, the changed names, and defines what the lines use.
    fn likeness(&self, corpus: &Corpus) -> HashMap<FileId, [f32; 3]> {
        let (mut holders, files) = (vec![0; self.question.terms.len()], &corpus.tree.files);
        self.scan
            .files
            .iter()
            .flat_map(|it| &it.counts)
            .for_each(|it| holders[it.term as usize] += 1);
        let score = |found: &crate::scan::FileTerms| {
            let mut sums = [0.0; 3];
            for count in &found.counts {
                let (term, rarity) = (
                    &self.question.terms[count.term as usize],
                    rarity(holders[count.term as usize], files.len()),
                );
                let worth = rarity
                    * rarity
                    * frequency(count.uses as f32, files[found.file].size as f32 / 12_000.0, 0.5);
                sums[usize::from(term.in_title)] += term.weight * worth;
                sums[2] +=
                    if count.definitions > 0 && term.is_name { rarity * rarity } else { 0.0 };
            }
            (found.file, sums)
        };
        self.scan.files.iter().map(score).collect()
    }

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
        let totals: Vec<[f32; 3]> = seeds
            .iter()
            .map(|seed| {
                [0, 1, 2].map(|at| {
                    self.commits(seed.path)
                        .iter()
                        .filter_map(|it| seed.commits.get(it))
                        .map(|it| it[at])
                        .sum::<f32>()
                        + 0.3
                })
            })
            .collect();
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
                most(&|at, seed| {
                    commits
                        .iter()
                        .filter_map(|it| seed.commits.get(it))
                        .map(|it| it[kind])
                        .sum::<f32>()
                        / totals[at][kind]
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
                    format!("{} {}", if way.depth == 0 { "uses" } else { "by way of" }, way.name)
                }
                _ if shared > 0 => format!("changed with it in {}", count(shared, "commit")),
                _ if is_namesake > 0.0 => "named like it".into(),
                Some(way) => format!("may use {}", way.name),
                _ if names_it => "has a changed file's name".into(),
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
                (together(0) + 0.003).ln(),
                together(1).sqrt(),
                together(2).sqrt(),
                (churn(300.0) + 0.1).ln(),
                churn(10.0).sqrt(),
                is_namesake,
                most(&|at, _| overlap(&names[at].0, &own.0)),
                any(&|it| folder(it.path) == folder(&path)),
                most(&|at, _| overlap(&names[at].1, &own.1)),
                any(&|it| it.path.rsplit('.').next() == path.rsplit('.').next()),
                reached.direct.ln_1p(),
                reached.indirect.ln_1p(),
                like[0] / best[0],
                like[1] / best[1],
                like[2] / best[2],
                f32::from(names_it),
                is_named,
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
            ranked[kind].push((score, is_sure && kind == 0, Companion { file, reason }));
        }
        // A test that surely reaches the change is always kept.
        let [tests, related] = ranked.map(|mut all| {
            all.sort_by(|a, b| b.0.total_cmp(&a.0));
            all.into_iter()
                .enumerate()
                .filter(|(at, it)| *at < MOST_LIKELY || it.1)
                .map(|(_, it)| it.2)
                .collect()
        });
        (if corpus.request.counting.no_tests { Vec::new() } else { tests }, related)
    }
}
