//! What history and shared words say about the files of a change.

use foldhash::{HashMap, HashSet};

use crate::change::{DefinitionChange, FileChange};
use crate::files::{Class, FileId, FileTree, subject_of_test};
use crate::history::{History, line_key};
use crate::languages::{is_code, is_folder_module};
use crate::query::Question;
use crate::rank::{frequency, rarity};
use crate::scan::{FileTerms, TermScan};
use crate::text::{for_each_subword, for_each_word, term};

/// Of a larger change, the first files stand for all.
const MOST_FILES: usize = 30;
const MOST_LINES: usize = 300;
/// A commit counts half after this many later ones.
const LONG_HALF_LIFE: f32 = 600.0;
const SHORT_HALF_LIFE: f32 = 30.0;
/// Added to the sum of a file's commits, so that a single one proves little.
const DOUBT: f32 = 0.3;

pub(crate) struct Evidence {
    history: Option<History>,
    /// The changed names as its title, and the changed lines as its code.
    pub(super) question: Question,
    pub(super) scan: TermScan,
    /// The keys of the old lines of the changed definitions.
    line_keys: HashSet<u32>,
}

/// What a commit weighs for a changed file.
#[derive(Clone, Copy)]
pub(super) struct CommitWeights {
    pub lasting: f32,
    pub recent: f32,
    /// As `lasting`, if it touched a definition that has changed now.
    pub on_changed_lines: f32,
}

pub(super) struct ChangedFile<'a> {
    pub path: &'a str,
    pub words: HashSet<&'a str>,
    pub stem_words: HashSet<String>,
    pub folder_words: HashSet<String>,
    pub commits: HashMap<u16, CommitWeights>,
    pub totals: CommitWeights,
}

/// How well a file's words match those of the change.
#[derive(Clone, Copy, Default)]
pub(super) struct Likeness {
    pub to_lines: f32,
    pub to_names: f32,
    /// It defines what the changed lines use.
    pub defines: f32,
}

pub(super) fn stem(path: &str) -> &str {
    let mut parts = path.rsplit('/');
    let name = parts.next().unwrap_or(path);
    let name = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let name = subject_of_test(name).unwrap_or(name);
    if is_folder_module(name) { parts.next().unwrap_or(name) } else { name }
}

pub(super) fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(super) fn subwords(name: &str) -> HashSet<String> {
    let mut all = HashSet::default();
    for_each_word(name, |_, word| for_each_subword(word, |part| _ = all.insert(term(part))));
    all
}

/// The changed code, without its tests unless it has nothing else.
fn main_files(files: &[FileChange]) -> impl Iterator<Item = &FileChange> {
    let code = || files.iter().filter(|file| file.skip_reason.is_none() && is_code(&file.path));
    let is_test = |file: &FileChange| Class::of(&file.path) == Class::Test;
    let has_only_tests = code().all(is_test);
    code().filter(move |file| has_only_tests || !is_test(file)).take(MOST_FILES)
}

impl Evidence {
    /// The question whose terms `new` needs counted.
    pub fn question(files: &[FileChange], changes: &[DefinitionChange]) -> Question {
        let changes = || changes.iter().filter(|change| is_code(&files[change.file].path));
        let definitions =
            changes().filter_map(|change| change.after(files).or(change.before(files)));
        let names = definitions.map(|(_, definition)| &*definition.qualified);
        let title: Vec<&str> =
            main_files(files).map(|file| stem(&file.path)).chain(names).take(MOST_FILES).collect();
        let lines = changes().flat_map(|change| {
            let file = &files[change.file];
            change.lines.iter().map(|&at| file.text_of(file.lines[at]))
        });
        let code: Vec<&str> = lines.filter(|line| line.len() < 400).take(MOST_LINES).collect();
        Question::parse(&format!("{}\n```\n{}\n```", title.join(" "), code.join("\n")))
    }

    pub fn new(
        files: &[FileChange],
        changes: &[DefinitionChange],
        question: Question,
        scan: TermScan,
        history: Option<History>,
    ) -> Evidence {
        let in_code = changes.iter().filter(|change| is_code(&files[change.file].path));
        let old = in_code.filter_map(|change| change.before(files));
        let lines =
            old.flat_map(|(version, definition)| version.text.lines(definition.span).lines());
        let line_keys = lines.filter_map(|line| line_key(line.as_bytes())).collect();
        Evidence { history, question, scan, line_keys }
    }

    pub(super) fn commits(&self, path: &str) -> &[u16] {
        self.history.as_ref().map_or(&[], |history| history.tables.of_file(path, false).commits)
    }

    /// A commit counts less the more files it changed, and by half after `half_life` later ones.
    pub(super) fn weight(&self, commit: u16, half_life: f32) -> f32 {
        let focus =
            self.history.as_ref().map_or(0.0, |history| history.tables.focus[usize::from(commit)]);
        focus * focus * (-f32::from(commit) / half_life).exp2()
    }

    pub(super) fn changed_files<'a>(&self, files: &'a [FileChange]) -> Vec<ChangedFile<'a>> {
        main_files(files).map(|file| self.changed_file(file)).collect()
    }

    fn changed_file<'a>(&self, file: &'a FileChange) -> ChangedFile<'a> {
        let old_path = file.old.as_ref().map_or(&file.path, |old| &old.path);
        let histories = self.history.iter().map(|history| history.tables.of_file(old_path, false));
        let touching: HashSet<u16> = histories
            .flat_map(|history| history.line_changes)
            .filter(|change| self.line_keys.contains(&change.key))
            .map(|change| change.commit)
            .collect();
        let weigh = |&commit: &u16| {
            let (lasting, recent) =
                (self.weight(commit, LONG_HALF_LIFE), self.weight(commit, SHORT_HALF_LIFE));
            CommitWeights {
                lasting,
                recent,
                on_changed_lines: if touching.contains(&commit) { lasting } else { 0.0 },
            }
        };
        let commits = self.commits(old_path);
        let weights: Vec<CommitWeights> = commits.iter().map(weigh).collect();
        let total = |part: fn(&CommitWeights) -> f32| weights.iter().map(part).sum::<f32>() + DOUBT;
        let mut words = HashSet::default();
        if let Some(new) = &file.new {
            for_each_word(new.text.as_str(), |_, word| _ = words.insert(word));
        }
        ChangedFile {
            path: &file.path,
            words,
            stem_words: subwords(stem(&file.path)),
            folder_words: subwords(folder(&file.path)),
            totals: CommitWeights {
                lasting: total(|weights| weights.lasting),
                recent: total(|weights| weights.recent),
                on_changed_lines: total(|weights| weights.on_changed_lines),
            },
            commits: commits.iter().copied().zip(weights).collect(),
        }
    }

    pub(super) fn likeness(&self, tree: &FileTree) -> HashMap<FileId, Likeness> {
        let mut holders = vec![0; self.question.terms.len()];
        self.scan
            .files
            .iter()
            .flat_map(|found| &found.counts)
            .for_each(|count| holders[count.term as usize] += 1);
        let score = |found: &FileTerms| {
            let (mut likeness, length) =
                (Likeness::default(), tree.files[found.file].size as f32 / 12_000.0);
            for count in &found.counts {
                let term = &self.question.terms[count.term as usize];
                let rarity = rarity(holders[count.term as usize], tree.files.len());
                let worth = rarity * rarity * frequency(count.uses as f32, length, 0.5);
                *if term.in_title { &mut likeness.to_names } else { &mut likeness.to_lines } +=
                    term.weight * worth;
                if count.definitions > 0 && term.is_name {
                    likeness.defines += rarity * rarity;
                }
            }
            (found.file, likeness)
        };
        self.scan.files.iter().map(score).collect()
    }
}
