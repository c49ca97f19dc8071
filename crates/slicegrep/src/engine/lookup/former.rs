//! A name that used to exist: the commit that removed it, and what it is called now.

use crate::change::{DefinitionId, successors};
use crate::engine::change_reader::ChangeReader;
use crate::engine::corpus::{Corpus, Loader};
use crate::error::Result;
use crate::history::Repository;
use crate::languages::is_code;
use crate::query::{Matcher, Name};
use crate::rank::{self, Candidate};
use crate::report::SearchSummary;
use crate::syntax::Definition;
use crate::text::short_id;
use crate::text::shorten;

const MOST_RENAMES: usize = 4;
/// Commits that are read in full, of those that seem to remove a name.
const MOST_CHECKED: usize = 4;
const FILES: usize = 8;

struct Removal {
    commit: String,
    path: String,
    old: Definition,
    /// Its file and definition after the commit, if it was renamed.
    new: Option<(String, Definition)>,
}

/// A note on what became of `name`, with today's definition if it was renamed.
pub(super) fn find(
    corpus: &Corpus,
    number: usize,
    name: &Name,
    loader: &mut Loader,
) -> Result<Option<(String, Option<Candidate>)>> {
    let _span = tracing::debug_span!("former_name").entered();
    let Some(repository) =
        corpus.tree.repository().filter(|_| corpus.uses_history()).map(Repository::at)
    else {
        return Ok(None);
    };
    let Some(first) = removal(corpus, &repository, name) else { return Ok(None) };
    let Ok((date, subject)) = repository.describe(&first.commit) else { return Ok(None) };
    let (old, commit) = (
        SearchSummary::quote(&first.old.qualified),
        format!(
            "{} ({date}, {})",
            short_id(&first.commit),
            SearchSummary::quote(&shorten(&subject, 80))
        ),
    );
    let Some((_, renamed)) = &first.new else {
        return Ok(Some((format!("{old} was removed from {} in {commit}", first.path), None)));
    };
    let note =
        format!("{old} was renamed to {} in {commit}", SearchSummary::quote(&renamed.qualified));
    let mut latest = first.new.clone();
    for _ in 0..MOST_RENAMES {
        let Some((path, definition)) = latest else { break };
        let name = Name { owner: None, member: definition.name.clone() };
        if let Some(candidate) = today(corpus, (&path, &definition), &name, loader)? {
            let since = if definition.name == renamed.name {
                String::new()
            } else {
                format!(", and is now {}", SearchSummary::quote(&definition.qualified))
            };
            return Ok(Some((note + &since, Some(Candidate { alternative: number, ..candidate }))));
        }
        latest = removal(corpus, &repository, &name)
            .filter(|removal| removal.old.qualified == definition.qualified)
            .and_then(|removal| removal.new);
    }
    Ok(Some((note, None)))
}

/// The definition as it stands, in its file or else under the same owner.
fn today(
    corpus: &Corpus,
    (path, then): (&str, &Definition),
    name: &Name,
    loader: &mut Loader,
) -> Result<Option<Candidate>> {
    let matcher = Matcher::whole_word(&then.name, true)?;
    let scan = corpus.scan_matches(&matcher)?;
    let mut files = rank::lookup_files(corpus.tree, &scan, false, FILES);
    files.truncate(FILES);
    files.extend(
        scan.files
            .iter()
            .map(|found| found.file)
            .filter(|&file| corpus.tree.project_path(file) == path),
    );
    loader.load_around(&files, Some(&matcher))?;
    let all = loader.documents.iter().enumerate().flat_map(|(index, document)| {
        let same = document
            .outline
            .definitions
            .iter()
            .enumerate()
            .filter(|(_, definition)| definition.qualified == then.qualified);
        same.map(move |(at, definition)| {
            (document.project_path != path, definition.declaration, index, at)
        })
    });
    Ok(all.min().map(|(.., index, at)| rank::suggestion(index, &loader.documents[index], at, name)))
}

/// The newest commit that took `name` out of the searched paths.
fn removal(corpus: &Corpus, repository: &Repository, name: &Name) -> Option<Removal> {
    let head = corpus
        .tree
        .snapshot()
        .map(|snapshot| snapshot.commit.clone())
        .or_else(|| repository.head())?;
    let (reader, mut checked) = (std::cell::LazyCell::new(|| ChangeReader::new(corpus)), 0);
    let check = |commit: &str| {
        checked += 1;
        let mut paths = (checked <= MOST_CHECKED)
            .then(|| repository.changed_paths(Some(&format!("{commit}^")), commit).ok())??;
        paths.retain(|changed| {
            is_code(&changed.path)
                && corpus.tree.show_if_covered(&changed.path, &corpus.request.files).is_some()
        });
        let files = reader.read(repository, paths).ok()?;
        let (successors, mut found) = (successors(&files), Vec::new());
        for (number, old) in
            files.iter().enumerate().filter_map(|(at, file)| Some((at, file.old.as_ref()?)))
        {
            let named = old.outline.definitions.iter().enumerate().filter(|(_, definition)| {
                definition.name == name.member && name.is_defined_by(definition, &old.path)
            });
            for (at, definition) in named {
                let new = successors.get(&DefinitionId { file: number, definition: at }).and_then(
                    |&DefinitionId { file, definition: at }| {
                        files[file].new.as_ref().map(|version| {
                            (version.path.clone(), version.outline.definitions[at].clone())
                        })
                    },
                );
                let is_kept = new.as_ref().is_some_and(|(_, new)| new.name == definition.name);
                found.extend((!is_kept).then(|| Removal {
                    commit: commit.to_owned(),
                    path: old.path.clone(),
                    old: definition.clone(),
                    new,
                }));
            }
        }
        found.into_iter().min_by_key(|removal| (removal.new.is_none(), removal.old.test))
    };
    repository.find_removal(&head, &name.member, corpus.store.as_ref(), check)
}
