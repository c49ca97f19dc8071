//! Decides whether a report may say that nothing defines a name. An outline can miss a definition,
//! so it takes more than that: a grammar must show every occurrence to be a use.

use rayon::prelude::*;

use crate::engine::corpus::Corpus;
use crate::error::Result;
use crate::files::FileId;
use crate::languages::{is_code, is_prose};
use crate::query::{Fit, Matcher, Name};
use crate::scan::MatchScan;
use crate::syntax::may_define;
use crate::text::lines;

/// Of a name that is in more code than this, nothing is claimed: a grammar reads 5 MB/s.
const MOST_PARSED: u64 = 6 << 20;

/// The owner of a qualified name is of no help, since a base class may define the member.
/// `earlier` is a scan that has found every file with the name.
pub(super) fn is_undefined(
    corpus: &Corpus,
    name: &Name,
    earlier: Option<&MatchScan>,
) -> Result<bool> {
    let scan_for = |case_sensitive| {
        let matcher = Matcher::whole_word(&name.member, case_sensitive)?;
        earlier.map_or_else(
            || corpus.scan_matches(&matcher),
            |earlier| corpus.scan_among(&matcher, earlier),
        )
    };
    // Whoever types a capital means that spelling, if it occurs.
    let mut case_sensitive =
        corpus.request.pattern.case_sensitive || name.member.contains(char::is_uppercase);
    let mut scan = scan_for(case_sensitive)?;
    if scan.files.is_empty() && case_sensitive != corpus.request.pattern.case_sensitive {
        case_sensitive = false;
        scan = scan_for(false)?;
    }
    scan.files.retain(|found| !is_prose(&corpus.tree.project_path(found.file)));
    let sizes = scan.files.iter().map(|found| corpus.tree.files[found.file].size);
    if scan.files.iter().any(|found| corpus.tree.files[found.file].secret)
        || sizes.sum::<u64>() > MOST_PARSED
        || names_a_file(corpus, name)
    {
        return Ok(false);
    }
    // A line that looks like a definition most likely is one, which spares the other files.
    scan.files.sort_by_key(|found| found.counts[0].defines < Fit::Whole);
    let matcher = Matcher::whole_word(&name.member, case_sensitive)?;
    let has_only_uses = |file| has_only_uses(corpus, file, &matcher, name, case_sensitive);
    Ok(scan.files.first().is_none_or(|found| has_only_uses(found.file))
        && scan.files.par_iter().skip(1).all(|found| has_only_uses(found.file)))
}

fn has_only_uses(
    corpus: &Corpus,
    file: FileId,
    matcher: &Matcher,
    name: &Name,
    case_sensitive: bool,
) -> bool {
    let (path, outlines, store) =
        (corpus.tree.project_path(file), &corpus.caches.parses, corpus.store.as_ref());
    let Some(text) = corpus.whole_text(file) else { return false };
    // Data has no grammar here. It may define what it has as a key.
    if !is_code(&path) && !text.starts_with("#!") && !text.contains("<script") {
        return !lines(&text)
            .any(|(_, line)| matcher.patterns[0].matches(line).any(|word| may_define(line, word)));
    }
    let is_named = |defined: &str| {
        name.is_member(defined) && (!case_sensitive || defined.starts_with(&name.member))
    };
    (*outlines.bindings(&path, &text, store))
        .as_ref()
        .is_some_and(|bindings| !bindings.has(&name.member, case_sensitive))
        && !outlines
            .outline(&path, &text, store)
            .definitions
            .iter()
            .any(|definition| definition.is_symbol() && is_named(&definition.name))
}

/// A module, a package or a component is defined by its file or folder.
fn names_a_file(corpus: &Corpus, name: &Name) -> bool {
    let is_named = |part: &std::ffi::OsStr| {
        let stem = part.as_encoded_bytes().split(|&byte| byte == b'.').next().unwrap_or_default();
        stem == name.member.as_bytes()
    };
    corpus
        .tree
        .files
        .iter()
        .any(|entry| entry.path.iter().any(is_named) && is_code(&entry.path.to_string_lossy()))
}
