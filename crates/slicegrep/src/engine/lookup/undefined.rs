//! Decides whether a report may say that nothing defines a name. An outline can miss a definition,
//! so it takes more than that: no line that has the name may look as if it could bind it.

use crate::document::Document;
use crate::engine::corpus::Corpus;
use crate::error::Result;
use crate::files::Class;
use crate::outline::LineKind;
use crate::outline::may_define;
use crate::query::{Fit, LineMatcher, Matcher, Name, Pattern, PatternOptions};
use crate::text::word_around;

pub(crate) fn is_undefined(corpus: &Corpus, name: &Name, documents: &[Document]) -> Result<bool> {
    if documents.iter().any(|document| {
        document.outline.definitions.iter().any(|it| name.is_defined_by(it, &document.project_path))
    }) {
        return Ok(false);
    }
    let members = member_matcher(name, corpus)?;
    let mut scan = corpus.scan_matches(&members)?;
    let is_prose = |file| Class::of(&corpus.tree.project_path(file)) == Class::Prose;
    scan.files.retain(|found| {
        (found.counts[0].may_define || found.counts[0].defines >= Fit::Whole)
            && !is_prose(found.file)
    });
    if let Some(owner) = &name.owner {
        let owners = corpus.scan_among(
            &member_matcher(&Name { owner: None, member: owner.clone() }, corpus)?,
            &scan,
        )?;
        scan.files.retain(|found| {
            owners.of_file(found.file).is_some()
                || name.is_owned("", &corpus.tree.project_path(found.file))
        });
    }
    Ok(scan.files.iter().all(|found| {
        let mut parts = documents.iter().filter(|document| document.file == found.file);
        let seen: usize =
            parts.clone().map(|document| members.hits(document.text.as_str()).len()).sum();
        seen >= found.lines
            && !parts.any(|document| unexplained_binding(document, name, &members).is_some())
    }))
}

pub(crate) fn member_matcher(name: &Name, corpus: &Corpus) -> Result<Matcher> {
    let options = PatternOptions {
        case_sensitive: corpus.request.pattern.case_sensitive,
        ..Default::default()
    };
    Ok(Matcher::new(vec![Pattern::literal(&name.member, options)?]))
}

/// A line of code that may bind the name, and is not known to define it for another owner.
pub(crate) fn unexplained_binding(
    document: &Document,
    name: &Name,
    members: &Matcher,
) -> Option<usize> {
    let lines = members.hits(document.text.as_str()).into_iter().map(|hit| hit.line);
    lines.filter(|&line| document.outline.lines[line] == LineKind::Code).find(|&number| {
        let line = document.line(number);
        let is_another_s = name.owner.is_some()
            && document
                .outline
                .around(number)
                .any(|it| it.line == number && it.parent.is_some() && name.is_member(&it.name));
        !is_another_s
            && members.patterns[0]
                .matches(line)
                .any(|found| word_around(line, found.clone()) == found && may_define(line, found))
    })
}
