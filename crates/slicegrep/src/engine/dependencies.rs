//! What installed packages add to a search: their files, the frames of a trace, and a hint to search them.

use rayon::prelude::*;

use super::corpus::{Corpus, Loader, Project};
use super::question::stack_trace;
use crate::error::{Error, Result};
use crate::files::{FileOptions, FileTree};
use crate::installed::Installed;
use crate::query::Question;
use crate::rank::{Candidate, Role};
use crate::report::Findings;
use crate::text::count;

/// Of a trace's frames in packages, the innermost say most.
const MOST_FRAMES: usize = 2;
const MOST_NAMED: usize = 3;

pub(super) struct Joined {
    pub tree: FileTree,
    /// Says which dependencies are not in it.
    pub note: Option<String>,
}

/// `project` with the files of its dependencies.
pub(super) fn join(project: FileTree, options: &FileOptions) -> Result<Joined> {
    let cause = "what is installed now is no part of a commit; leave out deps or the revision";
    let listed =
        Installed::new(&project, options).ok_or(Error::InvalidOption(cause.into()))?.list();
    let mut trees: Vec<FileTree> =
        listed.packages.par_iter().map(|package| FileTree::of_package(package, options)).collect();
    options.cancel.check()?;
    let mut causes: Vec<String> = listed.missing.iter().take(MOST_NAMED).cloned().collect();
    causes.extend((listed.missing.len() > MOST_NAMED).then(|| {
        format!("{} not searched", count(listed.missing.len() - MOST_NAMED, "more package"))
    }));
    causes.extend(
        (trees.is_empty() && causes.is_empty())
            .then(|| "no installed dependencies were found".into()),
    );
    trees.insert(0, project);
    Ok(Joined {
        tree: FileTree::join(trees),
        note: (!causes.is_empty()).then(|| causes.join("; ")),
    })
}

/// Adds the innermost frames that are in installed packages, and not in what was searched.
pub(super) fn add_frames(corpus: &Corpus, question: &Question, findings: &mut Findings) {
    if question.frames.is_empty() {
        return;
    }
    let (project, ranking) = (Project::new(corpus).with_packages(), &mut findings.ranking);
    let mut loader = Loader::new(corpus, None, None);
    loader.documents = std::mem::take(&mut ranking.documents);
    let own = ranking.required.primary.iter().filter(|candidate| candidate.role == Role::Frame);
    let own: Vec<String> =
        own.map(|frame| loader.documents[frame.document].project_path.clone()).collect();
    // The project may be the very package that the trace ran from its installed copy.
    let is_own = |path: &str| {
        own.iter().any(|own| {
            own.rsplit('/').zip(path.rsplit('/')).take(2).filter(|(a, b)| a == b).count() == 2
        })
    };
    let mut added = Vec::new();
    for (depth, frame) in
        question.frames.iter().enumerate().filter(|(_, frame)| !is_own(&frame.path))
    {
        match project.installed_file(&frame.path).filter(|_| added.len() < MOST_FRAMES) {
            Some(Ok(file)) => {
                added.extend(loader.load_installed(&project, file).and_then(|document| {
                    let line = stack_trace::frame_line(&loader.documents[document], frame, true)?;
                    Some(stack_trace::candidate(document, line, depth as f32 - 0.5))
                }))
            }
            Some(Err(cause)) if depth == 0 => findings.summary.notes.push(cause),
            _ => {}
        }
    }
    ranking.documents = loader.documents;
    ranking.required.is_certain |= !added.is_empty() && !question.is_written_up;
    let is_certain = ranking.required.is_certain;
    ranking.required.primary.extend(
        added
            .into_iter()
            .map(|frame| Candidate { score: if is_certain { frame.score } else { 0.0 }, ..frame }),
    );
    ranking.required.primary.sort_by(|a, b| b.score.total_cmp(&a.score));
}

/// A note for `text` that is not in the project, if it could be a message of an installed package.
pub(super) fn hint(
    corpus: &Corpus,
    text: &str,
    question: &Question,
    findings: &Findings,
) -> Option<String> {
    let intent = question.intent;
    let has_values = text.contains(|c: char| c.is_ascii_digit() || ":'\"`".contains(c));
    let is_message = !intent.opens_as_question
        && !intent.is_report
        && !intent.asks_how
        && (!findings.summary.absences.is_empty() || (has_values && !intent.asks_for_change));
    let has_any = || {
        Installed::new(corpus.tree, &corpus.request.files)
            .is_some_and(|installed| installed.has_any())
    };
    let is_near_miss =
        findings.ranking.candidates.iter().any(|found| found.role == Role::Suggestion);
    (is_message && !is_near_miss && !corpus.request.deps && has_any()).then(|| {
        "this text is not in the searched files; --deps searches the installed dependencies too"
            .into()
    })
}
