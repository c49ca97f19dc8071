//! What history and shared words say about the files of a change.

use foldhash::{HashMap, HashSet};

use crate::change::{DefinitionChange, FileChange};
use crate::engine::corpus::Corpus;
use crate::error::Result;
use crate::files::{Class, FileId, subject_of_test};
use crate::history::{History, line_key};
use crate::languages::{is_code, is_folder_module};
use crate::query::Question;
use crate::rank::{frequency, rarity};
use crate::scan::TermScan;
use crate::text::for_each_word;

/// Of a larger change, the first files stand for all.
const MOST_FILES: usize = 30;
const MOST_LINES: usize = 300;

pub(super) struct Evidence {
    history: Option<History>,
    /// The changed names as its title, and the changed lines as its code.
    pub question: Question,
    pub scan: TermScan,
    /// The keys of the old lines of the changed definitions.
    line_keys: HashSet<u32>,
}

/// A changed file, and what each commit weighs for it: lastingly, lately, and for its changed definitions.
pub(super) struct Seed<'a> {
    pub path: &'a str,
    pub words: HashSet<String>,
    pub commits: HashMap<u16, [f32; 3]>,
    /// Their sums, and a little more, so that a single commit proves little.
    pub totals: [f32; 3],
}

pub(super) fn stem(path: &str) -> &str {
    let mut parts = path.rsplit('/');
    let name = parts.next().map_or(path, |it| it.rsplit_once('.').map_or(it, |it| it.0));
    let name = subject_of_test(name).unwrap_or(name);
    if is_folder_module(name) { parts.next().unwrap_or(name) } else { name }
}

pub(super) fn seeds(files: &[FileChange]) -> impl Iterator<Item = &FileChange> {
    let code = || files.iter().filter(|it| it.skip_reason.is_none() && is_code(&it.path));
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

    pub fn commits(&self, path: &str) -> &[u16] {
        self.history.as_ref().map_or(&[], |it| it.tables.of_file(path, false).0)
    }

    /// A commit counts less the more files it changed, and by half after `half_life` later ones.
    pub fn weight(&self, commit: u16, half_life: f32) -> f32 {
        let focus = self.history.as_ref().map_or(0.0, |it| it.tables.focus[usize::from(commit)]);
        focus * focus * (-f32::from(commit) / half_life).exp2()
    }

    pub fn seed<'a>(&self, file: &'a FileChange) -> Seed<'a> {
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
        let commits: Vec<(u16, [f32; 3])> = self.commits(old_path).iter().map(weights).collect();
        let totals = [0, 1, 2].map(|at| commits.iter().map(|it| it.1[at]).sum::<f32>() + 0.3);
        Seed { path: &file.path, words, commits: commits.into_iter().collect(), totals }
    }

    /// For each file: how well it matches the changed lines, the changed names, and defines what the lines use.
    pub fn likeness(&self, corpus: &Corpus) -> HashMap<FileId, [f32; 3]> {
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
}
