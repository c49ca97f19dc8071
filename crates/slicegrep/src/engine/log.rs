//! The commits that shaped a location. git traces its lines through one file; where they came
//! from elsewhere, the trace starts again there.

use foldhash::HashSet;

use super::change_reader::ChangeReader;
use super::corpus::Corpus;
use super::location;
use crate::change::{DefinitionId, FileChange, align, successors};
use crate::error::{Error, Result};
use crate::files::{FileId, Location, text_of};
use crate::history::is_trailer;
use crate::history::{LineCommit, Repository};
use crate::layout::{location as place, symbol};
use crate::rank::Extent;
use crate::report::{Commit, CommitRow, Log};
use crate::span::Span;
use crate::text::{count, printable};

const MOST_COMMITS: usize = 200;
const MOST_MOVES: usize = 10;

pub(super) fn find(corpus: &Corpus, locations: &[(FileId, Location)]) -> Result<Log> {
    let tree = corpus.tree;
    let whole_file = [(0, Location::Lines(1, usize::MAX))];
    let locations = match locations {
        [_] => locations,
        [] if tree.has_named_file() => &whole_file,
        _ => {
            return Err(Error::InvalidOption(
                "a log is of one file or location, such as FILE#name or FILE:1-40".into(),
            ));
        }
    };
    let repository = Repository::holding(&tree.first_root().folder)?;
    let head = tree
        .snapshot()
        .map_or_else(|| repository.commit("HEAD"), |snapshot| Ok(snapshot.commit.clone()))?;
    let findings = location::find(corpus, locations)?;
    let mut log = Log { summary: findings.summary, ..Log::default() };
    let Some((candidate, Extent::Lines(span))) =
        findings.ranking.candidates.first().map(|candidate| (candidate, candidate.extent))
    else {
        return Ok(log);
    };
    let document = &findings.ranking.documents[candidate.document];
    let text = corpus.whole_text(document.file).filter(|_| !document.path.ends_with(".ipynb"));
    let text = text.ok_or_else(|| {
        Error::InvalidOption(format!(
            "'{}' is a notebook or too large, so its lines cannot be traced; use git log",
            printable(&document.path)
        ))
    })?;
    let name = document
        .outline
        .owner(candidate.line)
        .filter(|definition| definition.span == span)
        .map(|definition| format!(" {}", printable(&symbol(definition))));
    log.place = place(&document.path, span.start + 1, span.end) + &name.unwrap_or_default();

    let committed = repository
        .blob(&format!("{head}:{}", document.project_path))
        .and_then(|bytes| text_of(&document.project_path, &bytes).ok());
    let lines = align(committed.as_deref().unwrap_or(""), &text);
    let (first, last) = (
        lines.iter().position(|line| line.new == Some(span.start)),
        lines.iter().position(|line| line.new == Some(span.end - 1)),
    );
    let (first, last) = (first.unwrap_or(0), last.unwrap_or(0));
    // An edited line stands for those that it replaced.
    let replaced = lines[..first].iter().rev().take_while(|line| line.is_changed()).count()
        * usize::from(lines[first].is_changed());
    let edited = lines[first..=last].iter().filter(|line| line.old.is_none()).count();
    let advice = if committed.is_none() { repository.advice_on_clone() } else { "" };
    let state = if advice.is_empty() { "not committed yet" } else { "in no commit of this clone" };
    log.summary
        .notes
        .extend((edited > 0).then(|| format!("{state}: {}{advice}", count(edited, "line"))));
    if let Some(old) = hull(lines[first - replaced..=last].iter().filter_map(|line| line.old)) {
        let today =
            document.lines(span).lines().map(str::trim).filter(|line| line.len() > 3).collect();
        trace(corpus, &repository, (head, document.project_path.clone(), old), today, &mut log)?;
    }
    Ok(log)
}

fn hull(lines: impl Iterator<Item = usize>) -> Option<Span> {
    lines.map(Span::line).reduce(Span::join)
}

/// `unexplained` are today's lines that no newer commit has written.
fn trace(
    corpus: &Corpus,
    repository: &Repository,
    start: (String, String, Span),
    mut unexplained: HashSet<&str>,
    log: &mut Log,
) -> Result<()> {
    let mut next = Some(start);
    for _ in 0..MOST_MOVES {
        let Some((commit, path, span)) = next.take() else { return Ok(()) };
        corpus.request.files.cancel.check()?;
        let mut commits = repository.line_log(&commit, &path, span, MOST_COMMITS)?;
        let is_whole = commits.len() < MOST_COMMITS;
        fill_in_merges(repository, &mut commits, &path, &unexplained);
        commits.retain(|commit| !commit.lines.is_empty() || !commit.removed.is_empty());
        for (at, commit) in commits.iter().enumerate() {
            let is_first = is_whole && at + 1 == commits.len();
            // Lines that are mostly new may have come from elsewhere, with git's trace going on among strangers.
            let is_fresh = is_first || 4 * commit.added.len() >= 3 * commit.lines.len().max(4);
            let is_merge = commit.parents.len() > 1;
            let source =
                (is_fresh && !is_merge).then(|| source_of(corpus, repository, commit)).flatten();
            let removed: HashSet<&str> = commit.removed.iter().map(|line| line.trim()).collect();
            let is_written = |line: &&String| {
                source.is_none()
                    && !removed.contains(line.trim())
                    && unexplained.remove(line.trim())
            };
            let written = commit.added.iter().filter(is_written).count();
            let (label, weight) = match &source {
                Some((from, _)) if *from == commit.path => ("moved them within the file".into(), 1),
                Some((from, _)) => (format!("moved them from {from}"), 1),
                None if is_merge => (
                    format!("a merge that wrote {}", count(commit.added.len(), "line")),
                    2 * written + 1,
                ),
                None if is_first && repository.is_cut_off(&commit.id) => {
                    (format!("had them already{}", repository.advice_on_clone()), usize::MAX)
                }
                None if is_first => ("added these lines".into(), usize::MAX),
                None => (
                    format!("+{} -{}", commit.added.len(), commit.removed.len()),
                    2 * written + usize::from(log.commits.is_empty()),
                ),
            };
            let LineCommit { id, date, message, .. } = commit;
            log.commits.push(CommitRow {
                commit: Commit {
                    id: id.clone(),
                    date: date.clone(),
                    message: without_trailers(message),
                },
                label,
                weight,
            });
            if let Some((path, span)) = source {
                next = Some((commit.first_parent(), path, span));
                break;
            }
        }
        if !is_whole && next.is_none() {
            break;
        }
    }
    log.summary.notes.push("older commits were not read".into());
    Ok(())
}

/// git names a merge whose lines differ from those of all its parents, but not what it wrote.
/// That is what no parent has, of the lines that stand `today` or that a newer commit removed.
fn fill_in_merges(
    repository: &Repository,
    commits: &mut [LineCommit],
    path: &str,
    today: &HashSet<&str>,
) {
    let mut traced: HashSet<String> = today.iter().map(|&line| line.to_owned()).collect();
    let mut path = path.to_owned();
    for commit in commits {
        let text = |id: &String| text_of(&path, &repository.blob(&format!("{id}:{path}"))?).ok();
        if commit.parents.len() < 2 {
            traced.extend(commit.removed.iter().map(|line| line.trim().to_owned()));
            path.clone_from(&commit.path);
        } else if let Some(merged) = text(&commit.id) {
            let mut own: Vec<(usize, &str)> = merged.lines().enumerate().collect();
            for parent in commit.parents.iter().filter_map(text) {
                let kept = align(&parent, &merged).into_iter().filter(|line| !line.is_changed());
                let kept: HashSet<usize> = kept.filter_map(|line| line.new).collect();
                own.retain(|(at, line)| !kept.contains(at) && traced.contains(line.trim()));
            }
            commit.added = own.into_iter().map(|(_, line)| line.to_owned()).collect();
            (commit.lines, commit.path) = (commit.added.clone(), path.clone());
        }
    }
}

fn without_trailers(message: &str) -> String {
    let lines = message.lines().enumerate().filter(|(at, line)| *at == 0 || !is_trailer(line));
    lines.map(|(_, line)| line).collect::<Vec<_>>().join("\n").trim().to_owned()
}

/// The path and the lines, in its parent, of what `commit` moved to the traced lines.
fn source_of(
    corpus: &Corpus,
    repository: &Repository,
    commit: &LineCommit,
) -> Option<(String, Span)> {
    let mut paths = repository.changed_paths(Some(&commit.first_parent()), &commit.id).ok()?;
    paths.retain(|changed| changed.path.rsplit('.').next() == commit.path.rsplit('.').next());
    let files = ChangeReader::new(corpus).read(repository, paths).ok()?;
    let traced: HashSet<&str> =
        commit.lines.iter().map(|line| line.trim()).filter(|line| line.len() > 3).collect();
    // Each old definition that lives on, by how many of the traced lines it lost.
    let lost = |&DefinitionId { file, definition: at }: &DefinitionId| {
        let (change, old): (&FileChange, _) = (&files[file], files[file].old.as_ref()?);
        let lines = old.outline.definitions[at].span.lines();
        let found: Vec<usize> =
            lines.filter(|&line| traced.contains(old.text.line(line).trim())).collect();
        let gone = found.iter().filter(|&&line| change.kept(line).is_none()).count();
        let span = old.outline.definitions[at].span;
        let span = if 2 * found.len() >= span.len() { span } else { hull(found.iter().copied())? };
        (2 * gone >= traced.len().max(1)).then(|| {
            (gone, std::cmp::Reverse((span.len(), span.start)), old.path.clone(), span.end)
        })
    };
    let (.., std::cmp::Reverse((_, start)), path, end) =
        successors(&files).keys().filter_map(lost).max()?;
    let is_in_place = path == commit.path
        && 2 * commit.removed.iter().filter(|line| traced.contains(line.trim())).count()
            >= traced.len();
    (!is_in_place).then(|| (path, Span::new(start, end)))
}
