//! Finds the definitions that a query names: `fire`, `Kiln.fire`, `FILE#Kiln.fire` or `FILE:LINE`.

use std::path::Path;

use super::project::Project;
use crate::error::{Error, Result};
use crate::files::{FileId, Location, readings};
use crate::layout::symbol as qualified;
use crate::query::Name;
use crate::symbols::{DeclarationKind, Resolver, Source, Symbol};
use crate::text::{is_identifier, printable};

/// Named in a message about a place that defines nothing.
const NEAREST: usize = 3;
const MOST_DECLARATIONS: usize = 8;

pub(super) struct Target {
    pub name: String,
    /// Empty if the resolver knows of no definition, so that only the spelling can be sought.
    pub symbols: Vec<Symbol>,
}

pub(super) fn find(
    project: &Project,
    resolver: &Resolver,
    query: &str,
    is_searched: impl Fn(FileId) -> bool,
) -> Result<Target> {
    if let Some((file, location)) = readings(Path::new(query))
        .find_map(|(path, mut it)| Some((file_at(project, path)?, it.pop()?)))
    {
        return at(project, resolver, file, &location);
    }
    let name = name_in(query).ok_or_else(|| {
        let query = printable(query);
        Error::InvalidPattern(format!("'{query}' is no symbol; give a name, Class.name, or FILE#Class.name or FILE:LINE of a file in the project"))
    })?;
    let mut symbols = defined(resolver, &project.having(&name.member, None), &name.member);
    if let Some(owner) = &name.owner {
        let mut all = symbols.clone();
        symbols.retain(|&it| is_owned(project, resolver, it, &name));
        if symbols.is_empty() {
            let owners = defined(resolver, &project.having(owner, None), owner);
            symbols = owners.iter().flat_map(|it| resolver.member_of(*it, &name.member)).collect();
            if symbols.is_empty() && all.is_empty() {
                all = nearest_members(project, resolver, &owners, &name.member);
            }
        }
        if symbols.is_empty() && !all.is_empty() {
            let near: Vec<String> =
                all.iter().take(NEAREST).map(|it| describe(project, resolver, *it)).collect();
            return Err(Error::InvalidPattern(format!(
                "'{owner}' has no '{}'; the nearest: {}",
                name.member,
                near.join(", ")
            )));
        }
    }
    if symbols.iter().any(|it| is_searched(it.file)) {
        symbols.retain(|it| is_searched(it.file));
    }
    Ok(Target { name: name.member, symbols: distinct(resolver, symbols) })
}

/// The definitions of `name` in `files`. A local variable is none.
pub(super) fn defined(resolver: &Resolver, files: &[FileId], name: &str) -> Vec<Symbol> {
    let mut all: Vec<Symbol> = files.iter().flat_map(|&file| resolver.named(file, name)).collect();
    all.retain(|&it| {
        !matches!(resolver.declaration(it).kind, DeclarationKind::Import | DeclarationKind::Export)
    });
    all.retain(|&it| {
        !resolver.is_local(it) || resolver.declaration(it).kind == DeclarationKind::Function
    });
    all
}

pub(super) fn distinct(resolver: &Resolver, symbols: Vec<Symbol>) -> Vec<Symbol> {
    let mut kept: Vec<Symbol> = Vec::new();
    for symbol in symbols {
        if !kept.iter().any(|it| resolver.is_same(*it, symbol)) {
            kept.push(symbol);
        }
    }
    kept
}

/// The members that the files of `owners` give them, by their likeness to `name`.
fn nearest_members(
    project: &Project,
    resolver: &Resolver,
    owners: &[Symbol],
    name: &str,
) -> Vec<Symbol> {
    let mut members = Vec::new();
    for &owner in owners {
        let count = project.file(owner.file).map_or(0, |it| it.facts.declarations.len() as u32);
        let all = (0..count).map(|index| Symbol { index, ..owner });
        members.extend(
            all.filter(|&it| resolver.owner_of(it) == Some(owner) && !resolver.name(it).is_empty()),
        );
    }
    members.sort_by_key(|it| strsim::osa_distance(name, resolver.name(*it)));
    distinct(resolver, members)
}

fn is_owned(project: &Project, resolver: &Resolver, symbol: Symbol, name: &Name) -> bool {
    match resolver.owner_of(symbol) {
        Some(owner) => Some(resolver.name(owner)) == name.owner.as_deref(),
        None => {
            name.is_owned(&qualified_name(project, resolver, symbol), &project.paths()[symbol.file])
        }
    }
}

/// `path` as a report printed it, or below the project's root.
fn file_at(project: &Project, path: &Path) -> Option<FileId> {
    let (path, tree) = (path.strip_prefix(".").unwrap_or(path), project.corpus.tree);
    let real = project.corpus.request.files.real(path);
    let files = || 0..tree.files.len();
    let is_real = |&file: &FileId| {
        real.as_ref()
            .is_some_and(|it| it.ends_with(&tree.files[file].path) && *it == tree.full_path(file))
    };
    files()
        .find(is_real)
        .or_else(|| files().find(|&file| Path::new(&project.paths()[file]) == path))
}

fn at(project: &Project, resolver: &Resolver, file: FileId, location: &Location) -> Result<Target> {
    let outline = project.outline(file);
    let definitions = || outline.definitions.iter().filter(|it| it.is_symbol());
    let (lines, missing): (Vec<usize>, _) = match location {
        Location::Line(line) | Location::Lines(line, _) => {
            (vec![line.saturating_sub(1)], format!("line {line} defines nothing"))
        }
        Location::Name(text) => {
            let name = Name::parse(text);
            let is_named = |it: &&crate::syntax::Definition| {
                name.as_ref().is_some_and(|name| name.is_defined_by(it, &project.paths()[file]))
            };
            (
                definitions().filter(is_named).map(|it| it.line).collect(),
                format!("'{}' is not defined", printable(text)),
            )
        }
    };
    // A line of a definition's head, with its decorators and doc comment, stands for it.
    let definition = |&line: &usize| {
        definitions()
            .find(|it| it.line == line)
            .or_else(|| definitions().rfind(|it| it.span.start <= line && line < it.signature.end))
    };
    let declared = |line: usize, name: Option<&str>| {
        let all = (0..project.file(file)?.facts.declarations.len() as u32)
            .map(|index| Symbol { file, index });
        all.filter(|&it| {
            resolver.declaration(it).line as usize == line && !resolver.name(it).is_empty()
        })
        .filter(|&it| {
            name.is_none_or(|name| resolver.name(it) == name)
                && !matches!(
                    resolver.declaration(it).kind,
                    DeclarationKind::Import | DeclarationKind::Export
                )
        })
        .min_by_key(|&it| {
            resolver.is_local(it) && resolver.declaration(it).kind != DeclarationKind::Function
        })
    };
    let found = |line: &usize| {
        definition(line)
            .and_then(|it| declared(it.line, Some(&it.name)))
            .or_else(|| declared(*line, None))
    };
    let symbols = distinct(resolver, lines.iter().filter_map(found).collect());
    let name = symbols
        .first()
        .map(|it| resolver.name(*it))
        .or_else(|| Some(&*definition(lines.first()?)?.name));
    if let Some(name) = name {
        return Ok(Target { name: name.to_owned(), symbols });
    }
    let mut near: Vec<_> = definitions().collect();
    near.sort_by_key(|it| match location {
        Location::Name(text) => {
            (false, strsim::osa_distance(text.rsplit('.').next().unwrap_or(text), &it.name))
        }
        _ => (!it.span.contains(lines[0]), it.line.abs_diff(lines[0])),
    });
    let near: Vec<String> = near
        .iter()
        .take(NEAREST)
        .map(|it| format!("{} at line {}", printable(&it.qualified), it.line + 1))
        .collect();
    let advice = if near.is_empty() {
        "it has no definitions".to_owned()
    } else {
        format!("the nearest: {}", near.join(", "))
    };
    Err(Error::InvalidPattern(format!(
        "{missing} in {}; {advice}",
        printable(&project.corpus.tree.shown_path(file))
    )))
}

/// With its owners, as outlines have it.
pub(super) fn qualified_name(project: &Project, resolver: &Resolver, symbol: Symbol) -> String {
    let (line, name, outline) = (
        resolver.declaration(symbol).line as usize,
        resolver.name(symbol),
        project.outline(symbol.file),
    );
    outline
        .around(line)
        .find(|it| it.name == name)
        .map_or_else(|| name.to_owned(), |it| qualified(it).into_owned())
}

pub(super) fn describe(project: &Project, resolver: &Resolver, symbol: Symbol) -> String {
    let (path, line) =
        (project.corpus.tree.shown_path(symbol.file), resolver.declaration(symbol).line + 1);
    printable(&format!("{} ({path}:{line})", qualified_name(project, resolver, symbol)))
        .into_owned()
}

/// A note on the prototypes and overloads' stubs of `target`: no uses, but a rename must change them.
pub(super) fn further_declarations(
    project: &Project,
    resolver: &Resolver,
    target: &Target,
) -> Option<String> {
    let is_further = |&symbol: &Symbol| {
        resolver.declaration(symbol).kind == DeclarationKind::Function
            && target.symbols.iter().any(|&it| it != symbol && resolver.is_same(it, symbol))
    };
    let place = |it: Symbol| {
        format!("{}:{}", project.corpus.tree.shown_path(it.file), resolver.declaration(it).line + 1)
    };
    let all = defined(resolver, &project.having(&target.name, None), &target.name);
    let places: Vec<String> = all.into_iter().filter(is_further).map(place).collect();
    let (named, rest) = places.split_at(places.len().min(MOST_DECLARATIONS));
    let rest = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    (!named.is_empty()).then(|| format!("also declared at {}{rest}", printable(&named.join(", "))))
}

/// Unlike a look-up, this keeps the marks that are part of a name: `$store`, `empty?`.
fn name_in(query: &str) -> Option<Name> {
    let is_plain = |part: &str| is_identifier(&part.trim_end_matches(['?', '!']).replace('$', "_"));
    let (owner, member) =
        query.rsplit_once(['.', '#']).map_or((None, query), |it| (Some(it.0), it.1));
    if is_plain(member) && owner.is_none_or(|it| is_plain(it) && !["self", "this"].contains(&it)) {
        return Some(Name { owner: owner.map(str::to_owned), member: member.to_owned() });
    }
    Name::parse(query).filter(|_| !query.contains('/'))
}
