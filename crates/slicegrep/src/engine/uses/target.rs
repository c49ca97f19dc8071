//! Finds the definitions that a query names: `fire`, `Kiln.fire`, `FILE#Kiln.fire` or `FILE:LINE`.

use std::path::Path;

use super::Context;
use crate::error::{Error, Result};
use crate::files::{FileId, Location, may_be_ending, readings};
use crate::layout::symbol as qualified;
use crate::query::Name;
use crate::symbols::{Source, Subject, Symbol};
use crate::syntax::facts::DeclarationKind;
use crate::syntax::{Definition, Outline};
use crate::text::{first_of, is_identifier, printable, shorten};

/// Named in a message about a place that defines nothing.
const NEAREST: usize = 3;
const MOST_DECLARATIONS: usize = 8;
/// How much of a query an error repeats.
const LONGEST_QUOTE: usize = 200;

/// What a query names.
pub(in crate::engine) struct Named {
    pub subject: Subject,
    /// The other name by which the query has reached it.
    pub alias: Option<String>,
}

/// Where the name has definitions in files that are `is_searched`, only those count.
pub(in crate::engine) fn find(
    context: Context,
    query: &str,
    is_searched: impl Fn(FileId) -> bool,
) -> Result<Named> {
    let Context { references, .. } = context;
    let located = readings(Path::new(query))
        .find_map(|(path, mut places)| Some((file_at(context, path)?, places.pop()?)));
    if let Some((file, location)) = located {
        return at(context, file, &location);
    }
    if let Some((ending, mut places)) =
        readings(Path::new(query)).find(|(file, _)| may_be_ending(file))
        && let Some(file) = context.project.corpus.tree.file_ending_in(ending)?
        && let Some(location) = places.pop()
    {
        return at(context, file, &location);
    }
    let name = name_in(query).ok_or_else(|| {
        let advice =
            "give a name, Class.name, or FILE#Class.name or FILE:LINE of a file in the project";
        Error::InvalidPattern(format!(
            "'{}' is no symbol; {advice}",
            printable(&shorten(query, LONGEST_QUOTE))
        ))
    })?;
    let mut symbols = references.defined(&name.member);
    if let Some(owner) = &name.owner {
        symbols = members(context, symbols, owner, &name)?;
        prefer(&mut symbols, |symbol| has_outer_qualifiers(context, symbol, query));
    }
    // A type's name means the type, and a key of a literal counts only if nothing else has the name.
    let resolver = &references.resolver;
    let is_constructor = |symbol| resolver.declaration(symbol).kind == DeclarationKind::Constructor;
    prefer(&mut symbols, |symbol| !is_constructor(symbol));
    // A constructor does not stand for a type whose head was not understood.
    symbols.retain(|&symbol| !is_constructor(symbol) || resolver.owner_of(symbol).is_some());
    prefer(&mut symbols, |symbol| {
        !resolver.is_in_literal(symbol) || resolver.declaration(symbol).definition.is_some()
    });
    prefer(&mut symbols, |symbol| is_searched(symbol.file));
    let is_other = |&symbol: &Symbol| !resolver.name(symbol).eq_ignore_ascii_case(&name.member);
    let alias = symbols.first().is_some_and(is_other).then(|| name.member.clone());
    let subject = Subject { name: name.member, symbols: resolver.definitions(&symbols) };
    Ok(Named { subject, alias })
}

fn prefer(symbols: &mut Vec<Symbol>, is_better: impl Fn(Symbol) -> bool) {
    if symbols.iter().any(|&symbol| is_better(symbol)) {
        symbols.retain(|&symbol| is_better(symbol));
    }
}

/// Whether the namespaces or the path of `symbol` have what `query` names before the owner, as `shop` in `shop.Cart.add`.
fn has_outer_qualifiers(context: Context, symbol: Symbol, query: &str) -> bool {
    const SEPARATORS: [char; 5] = ['.', ':', '#', '/', '\\'];
    let mut outer = query.rsplit(SEPARATORS).filter(|part| !part.is_empty()).skip(2);
    outer.all(|part| {
        let whole =
            format!("{}/{}", context.project.path(symbol.file), qualified_name(context, symbol));
        whole.split(SEPARATORS).any(|own| own == part)
    })
}

/// Those of `namesakes` that belong to `owner`, or else what it inherits.
fn members(
    context: Context,
    namesakes: Vec<Symbol>,
    owner: &str,
    name: &Name,
) -> Result<Vec<Symbol>> {
    let resolver = &context.references.resolver;
    let is_owned = |&symbol: &Symbol| match resolver.owner_of(symbol) {
        Some(own) if resolver.name(own) == owner => true,
        _ => name.is_owned(
            &qualified_name(context, symbol),
            if resolver.is_member(symbol) { "" } else { context.project.path(symbol.file) },
        ),
    };
    let mut own: Vec<Symbol> = namesakes.iter().copied().filter(is_owned).collect();
    // A class and its package often differ only in case.
    prefer(&mut own, |symbol| {
        qualified_name(context, symbol).contains(owner)
            || (!resolver.is_member(symbol) && context.project.path(symbol.file).contains(owner))
    });
    if !own.is_empty() {
        return Ok(own);
    }
    let owners = context.references.defined(owner);
    let inherited: Vec<Symbol> =
        owners.iter().flat_map(|&owner| resolver.member_of(owner, &name.member)).collect();
    let near = if namesakes.is_empty() {
        nearest_members(context, &owners, &name.member)
    } else {
        namesakes
    };
    if !inherited.is_empty() || near.is_empty() {
        return Ok(inherited);
    }
    let near: Vec<String> =
        near.iter().take(NEAREST).map(|&symbol| describe(context, symbol)).collect();
    Err(Error::InvalidPattern(format!(
        "'{owner}' has no '{}'; the nearest: {}",
        name.member,
        near.join(", ")
    )))
}

/// The members that the files of `owners` give them, by their likeness to `name`.
fn nearest_members(context: Context, owners: &[Symbol], name: &str) -> Vec<Symbol> {
    let resolver = &context.references.resolver;
    let of_owner = |&owner: &Symbol| {
        resolver
            .symbols_in(owner.file)
            .filter(move |&symbol| resolver.owner_of(symbol) == Some(owner))
    };
    let mut members: Vec<Symbol> = owners
        .iter()
        .flat_map(of_owner)
        .filter(|&symbol| !resolver.name(symbol).is_empty())
        .collect();
    members.sort_by_key(|&symbol| strsim::osa_distance(name, resolver.name(symbol)));
    resolver.definitions(&members)
}

/// `path` as a report printed it, or below the project's root.
fn file_at(Context { project, .. }: Context, path: &Path) -> Option<FileId> {
    let (path, tree) = (path.strip_prefix(".").unwrap_or(path), project.corpus.tree);
    let real = project.corpus.request.files.real(path);
    let is_real = |&file: &FileId| {
        real.as_ref().is_some_and(|real| {
            real.ends_with(&tree.files[file].path) && *real == tree.full_path(file)
        })
    };
    let files = || 0..tree.files.len();
    files().find(is_real).or_else(|| files().find(|&file| Path::new(project.path(file)) == path))
}

/// The positions in `outline` of the definitions that `location` names.
fn definitions_at(outline: &Outline, path: &str, location: &Location) -> Vec<usize> {
    let symbols =
        || (0..outline.definitions.len()).filter(|&at| outline.definitions[at].is_symbol());
    match location {
        Location::Name(text) => {
            let name = name_in(text);
            symbols()
                .filter(|&at| {
                    name.as_ref()
                        .is_some_and(|name| name.is_defined_by(&outline.definitions[at], path))
                })
                .collect()
        }
        Location::Line(number) | Location::Lines(number, _) => {
            // A line of a definition's head, with its decorators and doc comment, stands for it.
            let line = number.saturating_sub(1);
            let is_in_head = |&at: &usize| {
                (outline.definitions[at].span.start..outline.definitions[at].signature.end)
                    .contains(&line)
            };
            let on_line = symbols().find(|&at| outline.definitions[at].line == line);
            Vec::from_iter(on_line.or_else(|| symbols().rfind(is_in_head)))
        }
    }
}

/// What `location` declares though the outline lacks it, such as a local variable.
fn declaration_at(context: Context, file: FileId, location: &Location) -> Option<Symbol> {
    let resolver = &context.references.resolver;
    let is_there = |&symbol: &Symbol| match location {
        Location::Line(number) | Location::Lines(number, _) => resolver.line(symbol) + 1 == *number,
        Location::Name(text) => {
            !resolver.is_local(symbol)
                && (resolver.name(symbol) == text || qualified_name(context, symbol) == *text)
        }
    };
    let is_own = |&symbol: &Symbol| {
        !resolver.name(symbol).is_empty()
            && !resolver.declaration(symbol).kind.is_link()
            && resolver.declaration(symbol).kind != DeclarationKind::Unclassified
    };
    let all = resolver.symbols_in(file).filter(is_own).filter(is_there);
    all.min_by_key(|&symbol| {
        (
            resolver.is_local(symbol) && !resolver.declaration(symbol).kind.is_callable(),
            resolver.declaration(symbol).at,
        )
    })
}

/// The declarations that `location` stands for, given the `positions` that it has in the outline.
fn symbols_at(
    context: Context,
    file: FileId,
    location: &Location,
    positions: &[usize],
) -> Vec<Symbol> {
    let Context { project, references } = context;
    let (outline, resolver) = (project.outline(file), &references.resolver);
    let mut symbols: Vec<Symbol> =
        positions.iter().filter_map(|&position| references.of_definition(file, position)).collect();
    if symbols.is_empty() {
        let meant = |&position: &usize| references.meant_by(file, &outline.definitions[position]);
        symbols = positions.iter().flat_map(meant).collect();
    }
    let is_on_line = |&position: &usize| !matches!(location, Location::Line(number) if outline.definitions[position].line + 1 != *number);
    if !symbols.is_empty() && positions.iter().any(is_on_line) {
        return symbols;
    }
    // The outline lacks some declarations. The parameters in a definition's head are not what a line stands for.
    declaration_at(context, file, location)
        .filter(|&symbol| positions.is_empty() || !resolver.is_local(symbol))
        .map_or(symbols, |symbol| vec![symbol])
}

fn at(context: Context, file: FileId, location: &Location) -> Result<Named> {
    let Context { project, references } = context;
    let outline = project.outline(file);
    let positions = definitions_at(&outline, project.path(file), location);
    let symbols = symbols_at(context, file, location, &positions);
    let alias = symbols.first().filter(|&&symbol| references.resolver.declaration(symbol).is_alias);
    let alias = alias.map(|&symbol| references.resolver.name(symbol));
    let symbols = references.resolver.definitions(
        &symbols
            .into_iter()
            .flat_map(|symbol| references.resolver.linked(symbol))
            .collect::<Vec<_>>(),
    );
    let outlined = || Some(&*outline.definitions[*positions.first()?].name);
    match symbols.first().map(|&symbol| references.resolver.name(symbol)).or_else(outlined) {
        Some(name) => Ok(Named {
            alias: alias.filter(|&alias| alias != name).map(str::to_owned),
            subject: Subject { name: name.to_owned(), symbols },
        }),
        None => Err(nothing_at(&outline, &project.corpus.tree.shown_path(file), location)),
    }
}

fn nothing_at(outline: &Outline, path: &str, location: &Location) -> Error {
    let mut near: Vec<&Definition> =
        outline.definitions.iter().filter(|definition| definition.is_symbol()).collect();
    let missing = match location {
        Location::Name(text) => {
            near.sort_by_key(|definition| {
                strsim::osa_distance(text.rsplit('.').next().unwrap_or(text), &definition.name)
            });
            format!("'{}' is not defined", printable(&shorten(text, LONGEST_QUOTE)))
        }
        Location::Line(number) | Location::Lines(number, _) => {
            let line = number.saturating_sub(1);
            near.sort_by_key(|definition| {
                (!definition.span.contains(line), definition.line.abs_diff(line))
            });
            format!("line {number} defines nothing")
        }
    };
    let near: Vec<String> = near
        .iter()
        .take(NEAREST)
        .map(|definition| {
            format!("{} at line {}", printable(&definition.qualified), definition.line + 1)
        })
        .collect();
    let advice = if near.is_empty() {
        "it has no definitions".to_owned()
    } else {
        format!("the nearest: {}", near.join(", "))
    };
    Error::InvalidPattern(format!("{missing} in {}; {advice}", printable(path)))
}

/// With its owners, as outlines have it.
pub(super) fn qualified_name(Context { project, references }: Context, symbol: Symbol) -> String {
    let (resolver, name) = (&references.resolver, references.resolver.name(symbol));
    match (resolver.declaration(symbol).definition, resolver.owner_of(symbol)) {
        (Some(position), _) => {
            qualified(&project.outline(symbol.file).definitions[position as usize]).into_owned()
        }
        (None, Some(owner)) => format!("{}.{name}", resolver.name(owner)),
        (None, None) => name.to_owned(),
    }
}

fn place(Context { project, references }: Context, symbol: Symbol) -> String {
    format!("{}:{}", project.shown_path(symbol.file), references.resolver.line(symbol) + 1)
}

pub(in crate::engine) fn describe(context: Context, symbol: Symbol) -> String {
    printable(&format!("{} ({})", qualified_name(context, symbol), place(context, symbol)))
        .into_owned()
}

/// A note on the prototypes and overloads' stubs of `subject`: no uses, but a rename must change them.
pub(super) fn further_declarations(context: Context, subject: &Subject) -> Option<String> {
    let resolver = &context.references.resolver;
    let targets = resolver.targets(&subject.symbols);
    let is_further = |&symbol: &Symbol| {
        resolver.declaration(symbol).kind.is_callable()
            && resolver.position(&targets, symbol).is_some_and(|at| subject.symbols[at] != symbol)
    };
    let further = context.references.defined(&subject.name).into_iter().filter(is_further);
    let places: Vec<String> = further.map(|symbol| place(context, symbol)).collect();
    first_of(&places, MOST_DECLARATIONS)
        .map(|named| format!("also declared at {}", printable(&named)))
}

/// Unlike a look-up, this keeps the marks that are part of a name: `$store`, `empty?`.
fn name_in(query: &str) -> Option<Name> {
    let is_plain = |part: &str| is_identifier(&part.trim_end_matches(['?', '!']).replace('$', "_"));
    let (owner, member) = query
        .rsplit_once(['.', '#'])
        .map_or((None, query), |(owner, member)| (Some(owner), member));
    if is_plain(member)
        && owner.is_none_or(|owner| is_plain(owner) && !["self", "this"].contains(&owner))
    {
        return Some(Name { owner: owner.map(str::to_owned), member: member.to_owned() });
    }
    Name::parse(query).filter(|_| !query.contains('/'))
}
