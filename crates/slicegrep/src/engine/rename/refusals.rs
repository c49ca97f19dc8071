//! The renames that are refused for what they name, or for where they reach.

use super::edits::{Edits, beside};
use super::patch::path_of;
use super::refusal;
use crate::engine::uses::{Context, Named, describe};
use crate::error::Result;

use crate::symbols::{Family, Rules, Source, Subject, Symbol, is_name_part};
use crate::syntax::facts::DeclarationKind;
use crate::text::{is_among, shorten};

/// How many definitions a message names.
const NAMED: usize = 4;

/// All that is renamed with what the query `named`.
pub(super) fn family_of(context: Context, named: &Named, new: &str) -> Result<Family> {
    let Named { subject: named, alias } = named;
    let (references, resolver) = (context.references, &context.references.resolver);
    let Some(&first) = named.symbols.first() else {
        let cause = "it is defined outside the repository, in a form or a language that is not resolved, or not at all";
        return Err(refusal(format!(
            "no definition of '{}' could be resolved; {cause}",
            named.name
        )));
    };
    check_name(resolver.rules(first.file), &named.name, new)?;
    let described = || describe(context, first);
    if let Some(alias) = alias {
        return Err(refusal(format!(
            "'{alias}' is an alias of {}; rename that, or change the alias by hand",
            described()
        )));
    }
    if resolver.declaration(first).kind == DeclarationKind::Constructor {
        return Err(refusal(format!("{} is a constructor; rename its type", described())));
    }
    if resolver.declaration(first).at.bytes().is_empty() {
        return Err(refusal(format!("{} is named by its file; move that", described())));
    }
    // Overloads are renamed together unless one was picked.
    let is_overload = |&symbol: &Symbol| {
        symbol == first
            || (resolver.declaration(symbol).kind.is_callable()
                && resolver.declaration(first).kind.is_callable()
                && resolver.are_neighbours(symbol, first))
    };
    let family =
        references.family(&named.symbols.iter().copied().filter(is_overload).collect::<Vec<_>>());
    let targets = resolver.targets(&family.members);
    let unrelated: Vec<Symbol> = named
        .symbols
        .iter()
        .copied()
        .filter(|&symbol| resolver.position(&targets, symbol).is_none())
        .collect();
    if !unrelated.is_empty() {
        let some: Vec<String> = [first]
            .iter()
            .chain(&unrelated)
            .take(NAMED)
            .map(|&symbol| describe(context, symbol))
            .collect();
        let more = if unrelated.len() < NAMED { "" } else { ", ..." };
        return Err(refusal(format!(
            "'{}' has unrelated definitions: {}{more}; give one as FILE:LINE",
            named.name,
            some.join(", ")
        )));
    }
    match family.members.iter().find(|&&member| resolver.is_bound_outside(member)) {
        Some(&bound) => Err(refusal(format!(
            "{} has its name from the language, or from what it overrides outside the repository or in a base that was not resolved",
            describe(context, bound)
        ))),
        None => Ok(family),
    }
}

fn check_name(rules: &Rules, old: &str, new: &str) -> Result<()> {
    // A mark that only starts or ends a name must be where the old one has it.
    let bare = new.trim_start_matches('#').trim_end_matches(['?', '!']);
    let is_name = bare.starts_with(|letter: char| !letter.is_numeric())
        && bare.chars().all(|letter| is_name_part(letter) || letter == '$')
        && new.len() <= bare.len() + 1
        && new.chars().all(|letter| is_name_part(letter) || rules.name_marks.contains(letter))
        && new.starts_with('#') == old.starts_with('#');
    let is_keyword = is_among(new, rules.keywords)
        || (rules.ignores_case && is_among(&new.to_lowercase(), rules.keywords));
    let cause = match () {
        () if !is_name => "is no identifier here",
        () if is_keyword => "is a keyword",
        () if new == old => "is its name already",
        () => return Ok(()),
    };
    Err(refusal(format!("'{}' {cause}", shorten(new, 200))))
}

/// Whether all of `edits` can be made from the working folder, and still see the symbol.
pub(super) fn check_reach(
    context: Context,
    subject: &Subject,
    edits: &Edits,
    new: &str,
) -> Result<()> {
    let (project, resolver, home) =
        (context.project, &context.references.resolver, subject.symbols[0].file);
    let (tree, files) = (project.corpus.tree, || edits.by_file.keys().copied());
    let here = project.corpus.request.files.working_folder_in(tree.repository());
    let is_beyond = |path: &String| {
        !path.starts_with(&here) || path.starts_with("../") || path.starts_with('/')
    };
    if let Some(path) = files().map(|file| path_of(project, file)).find(is_beyond) {
        return Err(refusal(format!(
            "the patch reaches {path}, outside the current folder, which git apply would skip; run it from the project's root"
        )));
    }
    let is_hidden = resolver.rules(home).exports_by_case
        && !new.starts_with(char::is_uppercase)
        && subject.name.starts_with(char::is_uppercase);
    if let Some(file) = files().find(|&file| is_hidden && !resolver.share_a_package(file, home)) {
        return Err(refusal(format!(
            "without a capital, '{new}' would be hidden from {}",
            tree.shown_path(file)
        )));
    }
    if is_hidden && has_tag(context, subject.symbols[0]) {
        return Err(refusal(format!(
            "without a capital, '{new}' would be hidden from what reads its tag"
        )));
    }
    let is_tag = |file| project.text(file).is_some_and(|text| is_jsx_tag(text, &subject.name));
    let mut scripts = files()
        .filter(|&file| project.path(file).ends_with("sx") && new.starts_with(char::is_lowercase));
    if let Some(file) = scripts.find(|&file| is_tag(file)) {
        return Err(refusal(format!(
            "without a capital, '{new}' would be an HTML tag in {}",
            tree.shown_path(file)
        )));
    }
    let mut new_paths = edits.moved.iter().map(|(&file, name)| beside(project.path(file), name));
    match new_paths.find(|path| resolver.layout().at(path).is_some()) {
        Some(path) => Err(refusal(format!("its file would replace {path}"))),
        None => Ok(()),
    }
}

/// Whether `field` has a Go tag, such as `json:"heat"`.
fn has_tag(Context { references, .. }: Context, field: Symbol) -> bool {
    let resolver = &references.resolver;
    resolver.is_member(field)
        && resolver.declaration(field).whole.of(&resolver.file(field.file).text).ends_with('`')
}

/// A type argument has a name before its bracket.
fn is_jsx_tag(text: &str, name: &str) -> bool {
    let start = format!("<{name}");
    let mut places = text.match_indices(&start).map(|(at, _)| at);
    name.starts_with(char::is_uppercase)
        && places.any(|at| {
            !text[..at].ends_with(is_name_part)
                && text[at + start.len()..].starts_with([' ', '\n', '\r', '/', '>'])
        })
}
