//! Refuses to rename a polyfill: what only some builds declare, though all of them use its name.

use super::refusal;
use crate::engine::uses::{Context, describe};
use crate::error::Result;
use crate::files::FileId;
use crate::symbols::{Form, Occurrence, Source, Subject, Symbol, Verdict};

pub(super) fn check(context: Context, subject: &Subject, occurrences: &[Occurrence]) -> Result<()> {
    let resolver = &context.references.resolver;
    if !resolver.rules(subject.symbols[0].file).has_build_conditions {
        return Ok(());
    }
    if let [symbol] = subject.symbols[..] {
        check_one(context, symbol, occurrences)?;
    }
    // The members of a polyfill have their names from outside too, wherever they are used or overridden.
    let shared = subject.symbols.iter().filter(|&&symbol| !resolver.declaration(symbol).is_private);
    let is_first = |&&symbol: &&Symbol| {
        subject.symbols.len() == 1 || resolver.namesakes_above(symbol).is_empty()
    };
    let owners = shared.filter(is_first).filter_map(|&symbol| resolver.owner_of(symbol));
    for owner in owners.filter(|&owner| !conditions_of(context, owner).is_empty()) {
        let typed = Subject { name: resolver.name(owner).to_owned(), symbols: vec![owner] };
        check_one(context, owner, &context.references.uses(&typed))?;
    }
    Ok(())
}

fn conditions_of<'a>(context: Context<'a>, symbol: Symbol) -> Vec<&'a str> {
    conditions_at(context, symbol.file, context.references.resolver.line(symbol))
}

fn conditions_at<'a>(context: Context<'a>, file: FileId, line: usize) -> Vec<&'a str> {
    let lines = conditions_by_line(context.project.text(file).unwrap_or(""));
    lines.into_iter().nth(line).unwrap_or_default()
}

fn check_one(context: Context, symbol: Symbol, occurrences: &[Occurrence]) -> Result<()> {
    let (project, own) = (context.project, conditions_of(context, symbol));
    // With a declaration under another condition, as behind `#else`, the other builds have the project's own too.
    let is_twin = |found: &Occurrence| {
        found.form == Form::Declaration && conditions_at(context, found.file, found.line) != own
    };
    if own.is_empty() || occurrences.iter().any(is_twin) {
        return Ok(());
    }
    let in_other_builds = occurrences.chunk_by(|a, b| a.file == b.file).find_map(|in_file| {
        let lines = conditions_by_line(project.text(in_file[0].file).unwrap_or(""));
        in_file.iter().find(|found| {
            found.verdict == Verdict::Certain
                && lines.get(found.line).is_some_and(|used| is_wider(used, &own))
        })
    });
    in_other_builds.map_or(Ok(()), |found| {
        Err(refusal(format!(
            "{} is declared under #if, but used without that at {}:{}; in other builds it may mean something outside the repository",
            describe(context, symbol),
            project.shown_path(found.file),
            found.line + 1
        )))
    })
}

/// Whether a use is in more builds than its declaration. One condition may imply another, but hardly that a feature is missing.
fn is_wider(used: &[&str], declared: &[&str]) -> bool {
    let lacks = |condition: &&str| {
        condition.starts_with('!') && !used.iter().any(|own| own.contains(condition))
    };
    used.is_empty() || declared.iter().any(lacks)
}

/// For each line, the conditions of the `#if`s around it.
fn conditions_by_line(text: &str) -> Vec<Vec<&str>> {
    let (mut open, mut all) = (Vec::new(), Vec::new());
    for (_, line) in crate::text::lines(text) {
        let directive = line.trim_start().strip_prefix('#').map_or("", str::trim);
        if directive.starts_with("el") || directive.starts_with("endif") {
            open.pop();
        }
        if let Some(condition) =
            ["if", "elif", "else"].iter().find_map(|word| directive.strip_prefix(word))
        {
            open.push(condition.trim());
        }
        all.push(open.clone());
    }
    all
}
